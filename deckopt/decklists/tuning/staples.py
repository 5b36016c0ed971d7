"""Lands that a kind of deck plays for their abilities, such as Wasteland or Urza's Saga.

No game without an opponent shows what they are worth, so these are rules of thumb. Each knows its
lands by their rules text, and its decks by their spells.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from deckopt.cards.card import BASIC_TYPES, Card
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.archetype import PLAYSET, Archetype, full_text, symbols
from deckopt.decklists.tuning.land_pool import asked_types, has_a_use, is_safe, likes_fetches

_SOUGHT_AFTER = 1.0  # Dollars. The price is the one hint in the data of what an ability is worth.
_LOTUS = r"sacrifice two lands\.\n.*three mana of any one"
_STAGE = "becomes a copy of target land, except it has this"
_BOUNCE = r"return a land you control to its owner's hand\.\n\{T\}: Add \{[WUBRG]\}\{"
_WORTH_A_SLOT = r"Draw a card|[Cc]reate|\+1/\+1 counter|Earthbend|Return target"


def _sol_lands(deck: Archetype) -> int:
    is_stompy = deck.mostly_generic >= 4 * PLAYSET and deck.one_drops <= PLAYSET
    # Such as Show and Tell, which wins by coming a turn early.
    if deck.giants >= PLAYSET and deck.mostly_generic >= 2 * PLAYSET and deck.lands >= 10:
        return 4
    is_eager = is_stompy or deck.fast_mana >= (2 if deck.is_singleton else PLAYSET)
    has_uses = deck.is_singleton or deck.mostly_generic >= max(deck.one_drops * 0.8, 6)
    has_room = (deck.colour_count <= 2 + is_stompy or deck.is_turbo) and deck.lands >= 10
    return 4 * (is_eager and has_uses and has_room)


def _brief_sol_lands(deck: Archetype) -> int:
    """They leave when the next land comes, so only a deck that needs no next one wants four."""
    if deck.is_singleton:
        return _sol_lands(deck) * (deck.is_turbo and deck.colour_count <= 3)
    is_all_in = deck.mostly_generic >= 4 * PLAYSET and deck.fast_mana >= PLAYSET
    copies = 4 if is_all_in and deck.coloured >= PLAYSET else int(deck.coloured >= PLAYSET + 2)
    return min(_sol_lands(deck), copies) * (deck.mostly_generic >= deck.one_drops)


def _artifact_finders(deck: Archetype) -> int:
    targets = deck.count(lambda card: "Artifact" in card.types and card.mana_value <= 1)
    if deck.is_singleton:
        return deck.artifacts >= 3 * PLAYSET and targets >= 2
    is_grinding = (_recurs_lands(deck) or _untaps_new_lands(deck)) and targets >= 2
    return 4 * (is_grinding or (deck.artifacts >= 13 and targets >= 6 and deck.rituals < PLAYSET))


def _for_big_colourless(deck: Archetype) -> int:
    return 4 * (deck.count(lambda card: card.mana_value >= 7 and not card.colours) >= 6)


def _for_creatures(deck: Archetype) -> int:
    swarm = 11 if deck.is_singleton else 21
    return 3 * (deck.cheap_creatures >= swarm and deck.mana_creatures >= swarm / 5)


def _for_devotion(deck: Archetype) -> int:
    permanents = deck.count(lambda card: symbols(card) and not {"Instant", "Sorcery"} & card.types)
    is_ramp = min(deck.mana_creatures, deck.count(lambda card: symbols(card) > 1)) >= 7
    is_suited = is_ramp or deck.saying("devotion") >= PLAYSET - 1 or deck.is_singleton
    return 4 * (deck.colour_count == 1 and permanents >= deck.spells / 2 and is_suited)


def _for_one_big_turn(deck: Archetype) -> int:
    is_storm = deck.fast_mana >= 2.5 * PLAYSET and deck.rituals >= 2 * PLAYSET
    is_eager = is_storm or deck.saying("[Pp]roliferate") >= 2 * PLAYSET > deck.cheap_creatures
    return 8 * (is_eager and deck.one_drops <= 2 * PLAYSET and deck.lands >= 14)


def _recurs_lands(deck: Archetype) -> bool:
    loam = r"land cards? from your graveyard to your hand"
    return deck.saying(rf"{loam}|^Artifact\n.*play land(s| cards) from your graveyard") >= 3


def _land_destroyers(deck: Archetype) -> int:
    free_counters = deck.saying(r"rather than pay(?s:.*)Counter target spell unless")
    is_tempo = deck.cheap_creatures >= max(deck.colour_count, 2) * PLAYSET and deck.one_drops >= 4
    is_tempo = (is_tempo or free_counters >= 3) and not (deck.is_combo or _sol_lands(deck))
    is_prison = deck.colour_count == 0 and deck.saying(r"cost \{1\} more to cast") >= PLAYSET
    is_suited = (
        (is_tempo or is_prison or _recurs_lands(deck))
        and deck.lands >= 16
        and not deck.is_singleton
    )
    return is_suited * {0: 4, 1: 4, 2: 4, 3: 3}.get(deck.colour_count, 0)


def _for_ponza(deck: Archetype) -> int:
    """An opponent whose lands are swapped for basics soon has none left to find."""
    swaps = deck.saying(r"may search (their|his or her) library for a basic land")
    return 8 * (swaps >= 2.5 * PLAYSET and deck.colour_count <= 2)


def _for_own_land_destruction(deck: Archetype) -> int:
    """Cleansing Wildfire on an indestructible land ramps and draws."""
    swaps = deck.saying(r"Destroy target land\. Its controller may search(?s:.*)Draw a card")
    return 8 * (swaps >= 3 and not _for_ponza(deck))


def _for_creature_types(deck: Archetype) -> int:
    asking = r"you control a Demon|Ninjutsu|(?m:^Other [A-Z]\w+( creature)?s you control get)"
    return 3 * (deck.saying(asking) >= PLAYSET - 1 and deck.colour_count <= 2 and deck.lands >= 21)


def _for_fodder(deck: Archetype) -> int:
    fodder = r"^Creature(?s:.*)(When [^,.]* dies|cast this card from your grav)"
    return 3 * (deck.count(lambda c: c.mana_value <= 1 and re.search(fodder, full_text(c))) >= 6)


def _for_untappers(deck: Archetype) -> int:
    untappers = deck.saying(r"[Uu]ntap (up to two (target )?lands|target permanent)")
    return 4 * (untappers >= PLAYSET and deck.lands >= 18)


def _for_copied_lotus(deck: Archetype) -> int:
    """Three mana from one land repay whatever untaps it."""
    return 2 * _for_untappers(deck) * (deck.cheap_creatures < 2 * PLAYSET)


def _for_artifacts(copies: int) -> Callable[[Archetype], int]:
    return lambda deck: copies * (deck.artifacts >= 0.7 * deck.spells)


def _untaps_new_lands(deck: Archetype) -> bool:
    return deck.saying("enters (the battlefield )?tapped.*, untap it") >= 3


def _for_land_drops(deck: Archetype) -> int:
    """A land that returns another gives each further land drop something to play."""
    drops = deck.saying("put a land card from your hand onto")
    return max(_for_untappers(deck), 4 * (drops >= PLAYSET and deck.lands >= 18))


def _for_dark_depths(deck: Archetype) -> int:
    is_suited = deck.land_tutors > PLAYSET and deck.lands >= 24
    return 8 * (is_suited and not (deck.is_tron or deck.is_singleton))


def _for_gates(deck: Archetype) -> bool:
    """Where every dual enters tapped anyway, Gates give small creatures a late game for nothing."""
    is_suited = deck.cheap_creatures >= 2 * PLAYSET and deck.colour_count >= 2
    return is_suited and deck.lands >= 21 and not _for_own_land_destruction(deck)


def _for_searches(deck: Archetype) -> int:
    """The staples above search for basics, beside what the spells themselves search for."""
    return max(6 * bool(_for_ponza(deck) or _for_own_land_destruction(deck)), _for_landfall(deck))


def _for_landfall(deck: Archetype) -> int:
    return 7 * (deck.saying("Landfall") >= 2 * PLAYSET)


def _if_saying(pattern: str, least: int, copies: int) -> Callable[[Archetype], int]:
    return lambda deck: copies * (deck.saying(pattern) >= least)


def _in_commander(most_colours: int) -> Callable[[Archetype], int]:
    """A long game has the time for a slow ability."""
    return lambda deck: deck.is_singleton and deck.colour_count <= most_colours and deck.lands >= 32


class Staple(NamedTuple):
    text: str  # A pattern for the land's type line and rules text.
    copies: Callable[[Archetype], int]  # Of all the lands that fit, the most expensive first.
    purpose: str
    is_slow: bool = False  # Only for a format whose duals all enter tapped.
    is_set: bool = False  # Then fewer copies are of no use.
    any_colour: bool = False  # It is worth a second colour that no spell needs.


# They take the place of coloured lands, in this order of claim.
_UTILITY_LANDS = [
    Staple(
        r"^Land — Urza's (Mine|Power-Plant|Tower)",
        lambda d: 12 * d.is_tron,
        "big mana",
        is_set=True,
    ),
    Staple(r"is every nonbasic land type", lambda d: 2 * d.is_tron, "completing those"),
    Staple(
        r"Add \{C\}\{C\}\{C\}\. Spend this mana only to cast artifact", _for_artifacts(4), "speed"
    ),
    Staple(r"\n\{T\}: Add \{.\} for each artifact you", _for_artifacts(1), "your artifacts"),
    Staple(r"\n\{T\}: Add \{C\}\{C\}\. [^.]* deals \d damage to you\.$", _sol_lands, "speed"),
    Staple(r"exile a colorless card with mana value 7", _for_big_colourless, "speed"),
    Staple(f"ten ice counters|{_STAGE}", _for_dark_depths, "your land tutors", is_set=True),
    Staple(f"{_LOTUS}|{_STAGE}", _for_copied_lotus, "your untappers", is_set=True),
    Staple(_LOTUS, _if_saying("Lands you control enter untapped", 2 * PLAYSET, 4), "big mana"),
    Staple(r"III — Search your library for an artifact", _artifact_finders, "your artifacts"),
    Staple(r"When you play another land, .*\n\{T\}: Add \{C\}\{C\}", _brief_sol_lands, "speed"),
    Staple(r"\n\{T\}: Add \{.\} for each creature you control", _for_creatures, "your creatures"),
    Staple(r"mana of that color equal to your devotion", _for_devotion, "your devotion"),
    Staple(r"depletion counter from [^:]*: Add \{.\}\{.\}", _for_one_big_turn, "one big turn"),
    Staple(
        r"\{T\}, Sacrifice a creature: Add \{.\}\{.\}", _for_fodder, "creatures that gladly die"
    ),
    Staple(r"draws three cards, then discards three", _if_saying(r"Dredge \d", 6, 4), "dredging"),
    Staple(
        r"at least five other Mountains",
        _if_saying(
            r"an additional land(?s:.*)every basic|Sacrifice any number of lands", PLAYSET, 4
        ),
        "the kill",
    ),
    Staple(
        r"^Land Creature — Forest",
        _if_saying(r"for a (green )?creature card with mana value X", 3, 1),
        "your creature tutors",
    ),
    Staple(r"^Artifact Land\nIndestructible", _if_saying("Enchant artifact\n", 3, 4), "your Auras"),
    Staple(
        r"\n\{T\}, Sacrifice [^:]*: Destroy target (nonbasic )?land\.$", _land_destroyers, "tempo"
    ),
    Staple(
        r"\{2\}, \{T\}, Sacrifice [^:]*: Destroy target nonbasic land an opp.* for a basic land",
        _for_ponza,
        "running the opponent out of basics",
    ),
    Staple(r"\n\{\d\}: .* all creature types", _for_creature_types, "its creature types"),
    Staple(r"number of Gates you control", lambda d: 4 * _for_gates(d), "the late game", True),
    Staple(r"\n\{2\}, \{T\}: Add \{.\} for each \w+ you control\.$", _in_commander(1), "big mana"),
    Staple(
        r"^Land\n\{T\}: Add \{C\}\.\n\{\d\}, \{T\}(, Pay [^:]*)?: Draw a card\.$",
        _in_commander(2),
        "the late game",
    ),
    Staple(r"enters, exile target player's graveyard", _in_commander(2), "graveyards"),
    Staple(
        r"^Land\n.* tapped\.\n\{T\}: Add \{.\}\.\nCycling \{[WUBRG]\} ", _in_commander(1), "floods"
    ),
    Staple(
        r"\{T\}: Add \{C\}\.\n\{\d\}, \{T\}, Sacrifice [^:]*: Search your library for an artifact",
        lambda deck: deck.is_singleton and deck.colour_count <= 2 and _artifact_finders(deck),
        "your artifacts",
    ),
]

# They fix colours too, so the search says which of them.
_FIXING_LANDS = {
    "indestructible lands": Staple(
        r"\nIndestructible", _for_own_land_destruction, "your own Wildfires"
    ),
    "Gates": Staple(r"^Land — Gate", lambda d: 10 * _for_gates(d), "that ability", True),
    "bounce lands": Staple(_BOUNCE, _for_land_drops, "your untappers and land drops"),
    "lands that tap for two": Staple(
        _BOUNCE, lambda deck: 8 * _untaps_new_lands(deck), "what untaps them", any_colour=True
    ),
    "cycling lands": Staple(
        r"\nCycling \{", _if_saying(r"Whenever you cycle|you cycle each turn", 2, 7), "your payoffs"
    ),
    "fetch lands": Staple(
        r"Sacrifice [^:]*: Search your library for an? [^.]* onto the battlefield",
        _for_landfall,
        "landfall",
    ),
    "untapped fetch lands": Staple(
        r"Pay 1 life, Sacrifice [^:]*: Search your library",
        _if_saying("two cards from your hand on top of your library", PLAYSET, 6),
        "shuffling",
    ),
    "basic lands": Staple(r"^Basic", _for_searches, "those searches"),
}


class Chosen(NamedTuple):
    names: list[str]
    copies: int
    purpose: str
    kind: str = ""  # With a kind, at least so many of any of the names. Without, just so many.


def staples(
    real: RealDeck,
    legal: Sequence[Card],
    pool: Sequence[str],
    lands: int,
    most: Callable[[str], int],
) -> list[Chosen]:
    """For spells alone, which are to have that many lands.

    `pool` has the lands that are worth trying anyway, and `most` says how many of one can be had.
    """
    deck, colours = Archetype(real, lands), real.spell_colours
    pool, legal = [*pool, *real.basics()], [*legal, *map(real.card, real.basics())]
    legal.sort(key=lambda card: (-(card.price or 0), card.name))
    fitting = [card for card in legal if card.colour_identity <= colours]
    related = [card for card in legal if card.colour_identity & colours and not deck.is_singleton]
    real.know(fitting + related)
    has_quick_duals = any(_is_a_quick_dual(real, name) for name in pool)

    def matches(staple: Staple) -> list[str]:
        if (staple.is_slow and has_quick_duals) or not staple.copies(deck):
            return []
        cards = related if staple.any_colour else fitting
        return [c.name for c in cards if re.search(staple.text, full_text(c)) and most(c.name)]

    chosen, spare = list[Chosen](), deck.spare_lands
    for staple in _UTILITY_LANDS:
        wanted = min(int(staple.copies(deck)), 1 if deck.is_singleton else lands, spare)
        names = [name for name in matches(staple) if all([name] != c.names for c in chosen)]
        if staple.is_set and min(wanted, sum(map(most, names))) < staple.copies(deck):
            continue
        for name in names:
            if (copies := min(wanted, most(name))) > 0:
                chosen.append(Chosen([name], copies, staple.purpose))
                spare, wanted = spare - copies, wanted - copies
    left = lands - sum(each.copies for each in chosen)
    chosen += _better_basics(real, [card for card in fitting if most(card.name)], deck, left)
    for kind, staple in _FIXING_LANDS.items():
        names = [name for name in matches(staple) if name in pool or _makes_ours(real, name)]
        if copies := min(staple.copies(deck), sum(map(most, names)), left * 2 // 3):
            chosen.append(Chosen(names, copies, staple.purpose, kind))
    return chosen


def _makes_ours(real: RealDeck, name: str) -> bool:
    land = real.played(name)
    return bool(land.mana_colours & real.spell_colours - {"C"}) and not (
        land.instead or land.partly
    )


def _is_a_quick_dual(real: RealDeck, name: str) -> bool:
    land = real.played(name)
    is_dual = len(land.mana_colours & real.spell_colours) > 1 and not land.instead
    return is_dual and land.enters_tapped is not True


def _better_basics(
    real: RealDeck, fitting: Sequence[Card], deck: Archetype, lands: int
) -> list[Chosen]:
    """Such as Karakas or Castle Locthwain. The search itself weighs channel and creature lands."""
    if deck.colour_count > 2 or asked_types(real).keys() - {"artifact"} or likes_fetches(real):
        return []
    room = min(lands // 7, 3) if deck.colour_count == 1 else lands >= 15
    main = set(filter(deck.is_main, real.spell_colours))
    names = [
        card.name
        for card in fitting
        if card.colour_identity and card.colour_identity <= main and _is_a_better_basic(real, card)
    ]
    return [Chosen([name], 1, "an ability at little cost") for name in names[:room]]


def _is_a_better_basic(real: RealDeck, card: Card) -> bool:
    has_ability = re.search(rf"\n(\{{.\}})*(, )?\{{T\}}: .*({_WORTH_A_SLOT})", full_text(card))
    if not has_ability or (card.price or 0) < _SOUGHT_AFTER or has_a_use(real, card.name):
        return False
    land = real.played(card.name)
    is_plain = land.mana_colours == card.colour_identity and not (land.life or land.instead)
    return is_plain and _enters_untapped(real, land.enters_tapped) and is_safe(real, card.name)


def _enters_untapped(real: RealDeck, tapped: bool | str) -> bool:
    """Always, or beside lands of which the deck is sure to have many."""
    if isinstance(tapped, bool):
        return not tapped
    common = [kind.lower() for kind, c in BASIC_TYPES.items() if c in real.spell_colours]
    return any(kind in tapped.lower() for kind in common + ["basic"] * (len(common) == 1))
