"""The lands of a format that are worth trying in a deck, and which of two lands is the better."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Set

from deckopt.cards.card import BASIC_LANDS, LAND_TYPES, Card
from deckopt.cards.effects.conditions import fits
from deckopt.cards.effects.fine_print import Played
from deckopt.cards.effects.symbols import mana_value, read_mana
from deckopt.cards.legality import Format, is_legal
from deckopt.cards.load import find_lands
from deckopt.cards.real_deck import RealDeck
from deckopt.errors import InputError

_ENOUGH_ALIKE = 0.35  # Of a deck's lands: more that play alike, or that another beats, are no use.
# Of the spells, that must be able to use a land's restricted mana.
_FOR_RESTRICTED, _FOR_TRIBAL, _FOR_BIG = 0.6, 0.55, 0.2
_LIKED = 0.13  # Of the deck, that gains from fetch lands.
_TRIBAL = 0.75  # Of the creatures, of one type.
_ASKED_FOR = 0.04  # Of the deck, for a land type that its spells name to matter.
CREATIVITY = "Destroy X target artifacts and/or creatures"
_COUNTS_ARTIFACTS = (
    r"(?i)affinity for artifacts|metalcraft|improvise|each artifact you"
    r"|(?:more|number of) artifacts|enchant artifact\n|spell, sacrifice an artifact\."
    r"|bargain|sacrifice an artifact:|unless you return an artifact"
)
_LIKES_FETCHES = re.compile(
    r"Landfall|Delirium|Delve|Revolt|Threshold|Escape|land you control enters|card types among"
    r"|lands?(?: cards?)? (?:in|from) (?:your|a) graveyard|hand on top of your library"
    r"|permanent cards? (?:is|are) put into your graveyard|cards in your graveyard"
)
_CREATURE_LAND = re.compile(r"(?m)^((?:\{[\dWUBRG]\})+): .*becomes an? [2-9]/\d .*creature")
# A line that was not read, but that the player can leave unused.
_OPTIONAL = re.compile(r"\{|Channel|Whenever ~ attacks|\w*[Cc]ycling")
_HELPS_OPPONENT = re.compile(r"opponents? (?:creates?|gains?|draws?|may)|[Aa]ny player may")
# What a land does on the side, best first. It only breaks ties.
_PERKS = (
    "surveil",
    "[Cc]hannel",
    "becomes? a",
    "can't be countered",
    "scry",
    "[Dd]raw a card|[Cc]ycling",
    "deals 1",
    "gain 1",
    "can't be blocked",
)


def asked_types(real: RealDeck) -> dict[str, float]:
    """The kinds of land that the spells care about, each with the share of the deck that does."""
    patterns = {
        kind: rf"\b{kind.title()}s?\b|[Dd]omain|basic land types? among" for kind in LAND_TYPES
    }
    patterns |= {"artifact": _COUNTS_ARTIFACTS, "snow": r"\bsnow\b|\{S\}", "gate": r"\bGates?\b"}
    patterns["mountain"] += f"|{CREATIVITY}"  # For Dwarven Mine.
    patterns["basic"] = r"Nonbasic lands (?:are|don't)"
    shares: Counter[str] = Counter()
    for name, count in real.list.played.items():
        front = real.card(name).faces[0]
        # Landcycling and other searches name land types too, but the game plays those.
        text = re.sub(
            r"\(.*?\)|[Ss]earch your library[^.]*|(?<=lands are) \w+", "", front.oracle_text or ""
        )
        found = (
            kind for kind, pattern in patterns.items() if re.search(pattern, text + front.mana_cost)
        )
        shares.update(dict.fromkeys(found, count * (not real.is_land(name))))
    size = real.full_size
    return {kind: count / size for kind, count in shares.items() if count >= _ASKED_FOR * size}


def fetch_share(real: RealDeck) -> float:
    """The share of the deck that gains from a land that is sacrificed, and from its shuffle."""
    spells = {name: count for name, count in real.list.played.items() if not real.is_land(name)}
    texts = {name: real.card(name).faces[0].oracle_text or "" for name in spells}
    return (
        sum(n for name, n in spells.items() if _LIKES_FETCHES.search(texts[name])) / real.full_size
    )


def likes_fetches(real: RealDeck) -> bool:
    return fetch_share(real) >= _LIKED


def legal_lands(real: RealDeck, format: Format) -> list[Card]:
    lands = find_lands(real.list.cards_file)
    legal = [card for card in lands if is_legal(card, format) and card.name not in BASIC_LANDS]
    if legal:
        return legal
    file = real.list.cards_file
    remedy = (
        "Give --cards a Scryfall file" if file else "Run `deckopt cards fetch`, which gets them"
    )
    if any(card.legalities is not None for card in lands):
        remedy += ", or name another format"
    raise InputError(
        f"The card data has no legalities for {format.title}: it does not say which lands are "
        f"legal there. {remedy}."
    )


def worth_trying(
    real: RealDeck,
    legal: Iterable[Card],
    colours: Set[str],
    lands: int,
    copies: Callable[[str], int],
    price: Callable[[str], float],
) -> list[str]:
    """The few that make up each way in which a land can play, the most attractive first.

    `copies` says how many of a land can be had, and `price` what it would cost where that matters.
    """
    asked = asked_types(real).keys()
    has_domain = asked >= LAND_TYPES.keys()
    types = {kind for kind, colour in LAND_TYPES.items() if colour in colours or has_domain}
    # A basic has its type already, so only domain makes a land of another colour worth a look.
    rarer = asked if has_domain else asked - LAND_TYPES.keys()
    likely = [card for card in legal if _may_serve(real, card, colours, rarer)]
    real.know(likely)
    groups: dict[Hashable, list[str]] = defaultdict(list)
    for name in sorted(
        (card.name for card in likely), key=lambda n: (price(n), _appeal(real, n, colours))
    ):
        if copies(name) and is_safe(real, name) and _is_of_use(real, name, colours, asked):
            way = _how_it_plays(real.played(name), colours, types | asked)
            groups[way, has_a_use(real, name)].append(name)
    enough, chosen = _ENOUGH_ALIKE * lands, []
    for names in groups.values():
        worst = real.played(names[0])
        better = [
            name
            for others in groups.values()
            if others is not names and beats(real.played(others[0]), worst, colours, types | asked)
            for name in others
            if price(name) <= price(names[0])
        ]
        # No count of mana shows what an ability is worth, so one such land always has its chance.
        room = 1 if has_a_use(real, names[0]) else enough - sum(map(copies, better))
        if better and worst.entering_life and not real.is_singleton:
            room = 0  # With fetch lands, no deck needs a shock land beside its true dual.
        room = max(room, surveils(real.card(names[0])))
        for name in names:
            chosen += [name] * (room > 0)
            room -= copies(name)
    return chosen


def _may_serve(real: RealDeck, card: Card, colours: Set[str], asked: Set[str]) -> bool:
    """A quick look, since reading every land's text would take seconds."""
    if real.is_singleton and not card.colour_identity <= real.colours:
        return False
    own, front = card.colour_identity & colours, card.faces[0]
    if "C" in colours and own == card.colour_identity and "Add {C}." in (front.oracle_text or ""):
        return True  # Hashep Oasis is a dual for green Eldrazi.
    is_special = "Channel" in (front.oracle_text or "") or asked & set(
        front.type_line.lower().split()
    )
    is_creature = card.colour_identity <= colours and creature_cost(card) is not None
    return len(own) > 1 or not card.colour_identity or bool(own and is_special) or is_creature


def is_safe(real: RealDeck, name: str) -> bool:
    """Whether the game knows every drawback that it has."""
    land, card = real.played(name), real.card(name)
    is_odd = (
        land.partly or land.uses or land.turns or land.until_land or land.bounces or land.reflects
    )
    is_narrow = not land.choices and land.instead and land.instead.only
    if is_odd or is_narrow or land.cost or land.lands_make or "creature" in land.words:
        return False
    steps = [
        step for row in land.effects if row.when != "activated" for step in (*row.do, *row.costs)
    ]
    takes_cards = any(step.action == "move" and step.source in ("play", "hand") for step in steps)
    is_read = all(_OPTIONAL.match(line) for line in land.unread)
    return (
        is_read and not takes_cards and not _HELPS_OPPONENT.search(card.faces[0].oracle_text or "")
    )


def _is_of_use(real: RealDeck, name: str, colours: Set[str], asked: Set[str]) -> bool:
    land, text = real.played(name), real.card(name).faces[0].oracle_text or ""
    if land.instead and land.instead.only and not _suits_restricted(real, land.instead.only, text):
        return False
    if land.life > 2:
        return False  # Tarnished Citadel.
    if land.life and not land.without and len(land.mana_colours) > len(colours) <= 2:
        return False  # Mana Confluence pays for colours that the deck does not have.
    if land.life and land.instead and land.instead.only and len(colours - {"C"}) <= 2:
        return False  # So does Great Hall of the Biblioplex, and for only some of the spells.
    if land.finds and not colours - {"C"}:
        return False
    if land.finds and re.match(r"[^.]* enters (the battlefield )?tapped\.", text):
        return False  # Rocky Tar Pit would pass for a fetch land, yet is a turn late.
    made = [*land.choices, read_mana(land.instead.makes if land.instead else "")]
    is_filter = land.instead and land.instead.pay
    if is_filter and len(made[-1]) == 1 and not has_a_use(real, name):
        return False  # Shimmering Grotto takes a mana for its colour.
    is_big = max(map(len, made)) > 1 and not is_filter
    fixes = len(land.mana_colours & colours) > 1 or land.finds
    return bool(fixes or is_big or asked & land.words or has_a_use(real, name))


def _suits_restricted(real: RealDeck, only: str, text: str) -> bool:
    """Most spells must be able to use its mana. One that names a type is for a single tribe."""
    spells = {name: count for name, count in real.list.played.items() if not real.is_land(name)}
    fitting = sum(count for name, count in spells.items() if fits(only, real.played(name).words))
    # Two mana for some spells are worth more than a colour for them.
    is_tribal, is_big = "chosen type" in text, "{C}{C}" in text
    least = _FOR_BIG if is_big else _FOR_TRIBAL if is_tribal else _FOR_RESTRICTED
    is_enough = fitting >= least * sum(spells.values())
    if not (is_enough and is_tribal):
        return is_enough
    creatures = {n: c for n, c in real.list.played.items() if "Creature" in real.card(n).types}
    of_tribe = sum(
        c for n, c in creatures.items() if real.tribe in real.card(n).faces[0].type_line.split()
    )
    return of_tribe >= _TRIBAL * sum(creatures.values()) > 0


def has_a_use(real: RealDeck, name: str) -> bool:
    return is_channel_land(real, name) or creature_cost(real.card(name)) is not None


def is_channel_land(real: RealDeck, name: str) -> bool:
    """It is as good as a basic, and a spell when there are lands enough."""
    land = real.played(name)
    is_plain = land.enters_tapped is False and not land.life and land.mana_colours != {"C"}
    return is_plain and "Channel —" in (real.card(name).faces[0].oracle_text or "")


def is_quick_fetch(land: Played) -> bool:
    """What it finds enters untapped."""
    return bool(land.finds and land.finds.tapped is False)


def is_typed_dual(land: Played) -> bool:
    """A fetch land can find it, and it can enter untapped."""
    return len(land.words & LAND_TYPES.keys()) > 1 and not land.enters_tapped


def is_of_a_set(land: Played) -> bool:
    """As an Urza land is."""
    return bool(land.instead and " and " in (land.instead.needs or ""))


def surveils(card: Card) -> bool:
    """And can be fetched, which makes a fetch land a little more than a land."""
    front = card.faces[0]
    return "surveil" in (front.oracle_text or "") and "—" in front.type_line


def creature_cost(card: Card) -> int | None:
    """The mana that makes a creature of a land, if it takes nothing else."""
    text = card.faces[0].oracle_text or ""
    found = _CREATURE_LAND.search(text)
    return mana_value(found[1]) if found and "Activate only" not in text else None


def _appeal(real: RealDeck, name: str, colours: Set[str]) -> tuple[object, ...]:
    card = real.card(name)
    text = card.faces[0].oracle_text or ""
    perk = next((rank for rank, word in enumerate(_PERKS) if re.search(word, text)), len(_PERKS))
    is_on_colour = card.colour_identity <= colours
    return (
        name not in real.counts,
        not is_on_colour,
        perk,
        creature_cost(card) or 0,
        card.price or 0,
        name,
    )


def _how_it_plays(land: Played, colours: Set[str], types: Set[str]) -> Hashable:
    def mana(made: Iterable[frozenset[str]]) -> Hashable:
        return tuple(unit & colours for unit in made)

    search, better = land.finds, land.instead
    sought = search and (frozenset(search.lands.split()) & {*types, "basic"}, search.tapped)
    second = better and (mana(read_mana(better.makes)), better.needs, better.only, better.pay)
    life = land.life, land.entering_life, land.search_life, land.life and land.without
    made = frozenset(map(mana, land.choices))
    return made, land.enters_tapped, sought, second, life, land.words & {*types, "legendary"}


def beats(land: Played, other: Played, colours: Set[str], types: Set[str]) -> bool:
    """Whether it is no worse for these colours in any way, where these types of land matter."""
    if land.finds != other.finds or (other.instead and land.instead != other.instead):
        return False

    def covers(
        choices: Iterable[tuple[frozenset[str], ...]], made: tuple[frozenset[str], ...]
    ) -> bool:
        return any(
            len(own) >= len(made) and all(a >= b & colours for a, b in zip(own, made, strict=False))
            for own in choices
        )

    painless = [read_mana(land.without)] if land.life else land.choices
    theirs = [read_mana(other.without)] if other.life else other.choices
    is_as_fast = land.enters_tapped in (False, other.enters_tapped) or other.enters_tapped is True
    is_as_free = land.entering_life <= other.entering_life or other.enters_tapped is True
    is_as_free &= land.life <= other.life and land.search_life <= other.search_life
    lasts = not (land.uses or land.turns or land.until_land) and land.bounces == other.bounces
    return (
        all(covers(land.choices, made) for made in other.choices)
        and all(covers(painless, made) for made in theirs)
        and is_as_fast
        and is_as_free
        and lasts
        and land.words >= other.words & types
    )
