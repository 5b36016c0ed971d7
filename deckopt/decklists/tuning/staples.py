"""Chooses the lands that a list of spells alone gets by rule of thumb, before any search."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from deckopt.cards.card import BASIC_TYPES, COLOURS, Card
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.archetype import Archetype, full_text
from deckopt.decklists.tuning.land_pool import (
    asked_types,
    has_a_use,
    is_quick_fetch,
    is_safe,
    likes_fetches,
)
from deckopt.decklists.tuning.staple_rules import FIXING_LANDS, UTILITY_LANDS, Staple, basics_needed

_SOUGHT_AFTER = 1.0  # Dollars. The price is the one hint in the data of what an ability is worth.
_WORTH_A_SLOT = r"Draw a card|[Cc]reate|\+1/\+1 counter|Earthbend|Return target"
_FOR_SIDEBOARD, _ROOM_FOR_THOSE = 3, 19  # Lands of a colour that only the sideboard needs; in all.
_FREE = "rather than pay|opening hand"


class Chosen(NamedTuple):
    names: list[str]
    copies: int
    purpose: str
    kind: str = ""  # With a kind, at least so many of any of the names. Without, just so many.


def staples(
    real: RealDeck,
    legal: Sequence[Card],
    worth_trying: Callable[[frozenset[str]], list[str]],
    lands: int,
    most: Callable[[str], int],
) -> list[Chosen]:
    """`worth_trying` names the likely lands for some colours, and `most` how many can be had."""
    colours, basics = frozenset(real.spell_colours), real.basics()
    pool = [*worth_trying(colours), *basics]
    deck = Archetype(real, lands, pool)
    legal = sorted([*legal, *map(real.card, basics)], key=lambda c: (-(c.price or 0), c.name))
    real.know(legal)
    legal = [card for card in legal if most(card.name)]
    fitting = [card for card in legal if card.colour_identity <= colours]

    def matches(staple: Staple) -> list[str]:
        cards = legal if staple.any_colour and not deck.is_singleton else fitting
        cards = cards if staple.copies(deck) else []
        return [card.name for card in cards if re.search(staple.text, full_text(card))]

    chosen, spare, left = list[Chosen](), deck.spare_lands, lands
    for staple in UTILITY_LANDS:
        names = [name for name in matches(staple) if all([name] != c.names for c in chosen)]
        is_colourless = not all(_is_a_source(real, name) for name in names)
        room = spare if is_colourless else left // 2 + 1
        wanted = min(int(staple.copies(deck)), min(room, 1) if deck.is_singleton else room)
        if staple.is_set and min(wanted, sum(map(most, names))) < staple.copies(deck):
            continue
        for name in names:
            if (copies := min(wanted, most(name), staple.each)) > 0:
                chosen.append(Chosen([name], copies, staple.purpose))
                wanted, left = wanted - copies, left - copies
                spare = min(spare - copies * is_colourless, left)
    taken = {each.names[0] for each in chosen}
    chosen += _better_basics(real, [card for card in fitting if card.name not in taken], deck, left)
    for kind, staple in FIXING_LANDS.items():
        names = [name for name in matches(staple) if name in pool or _makes_ours(real, name)]
        if copies := min(staple.copies(deck), sum(map(most, names)), left * 5 // 6):
            chosen.append(Chosen(names, copies, staple.purpose, kind))
    for name in basics if basics_needed(deck) else ():
        if all(map(deck.is_main, real.played(name).mana_colours)):
            chosen.append(Chosen([name], 2, "those too", name))
    for colour, cards in _sideboard_colours(real).items():
        names = [*worth_trying(colours | {colour}), *(n for each in chosen for n in each.names)]
        chosen += _for_sideboard(real, deck, colour, cards, [name for name in names if most(name)])
    return chosen


def _is_a_source(real: RealDeck, name: str) -> bool:
    """As good as a basic for the deck's colours."""
    made = {colour for mana in real.played(name).choices for unit in mana for colour in unit}
    return bool(made & real.spell_colours - {"C"}) and not real.played(name).partly


def _makes_ours(real: RealDeck, name: str) -> bool:
    land = real.played(name)
    return bool(land.mana_colours & real.spell_colours - {"C"}) and not land.partly


def _better_basics(
    real: RealDeck, fitting: Sequence[Card], deck: Archetype, lands: int
) -> list[Chosen]:
    """Such as Karakas or Castle Locthwain. The search itself weighs channel and creature lands."""
    if deck.colour_count > 2 or asked_types(real).keys() - {"artifact"} or likes_fetches(real):
        return []
    room = min(lands // 7, 3) if deck.colour_count == 1 else lands >= 15
    main = {deck.first_colour} if deck.is_main(deck.first_colour) else set()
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


def _sideboard_colours(real: RealDeck) -> Counter[str]:
    """Those that the deck pays for only after sideboarding, each with the cards that need it."""
    side = {
        name: count
        for name, count in real.list.sideboard.items()
        if not (real.is_land(name) or re.search(_FREE, full_text(real.card(name))))
    }
    if real.is_singleton or not side:
        return Counter()
    boarded = real.with_counts(Counter(real.counts) + Counter(side))
    made = [
        colour
        for name in Counter(real.counts).elements()
        for colour in real.played(name).mana_colours
    ]
    return Counter(
        colour
        for colour in sorted(boarded.spell_colours - real.spell_colours - {"C"})
        for name in Counter(side).elements()
        if real.played(name).needs(colour) and made.count(colour) < _FOR_SIDEBOARD
    )


def _for_sideboard(
    real: RealDeck, deck: Archetype, colour: str, cards: int, pool: list[str]
) -> list[Chosen]:
    """One dual that the fetch lands find, or else a few, if enough cards need them."""
    lands = {name: real.played(name) for name in pool}
    duals = [n for n, land in lands.items() if {colour, deck.first_colour} <= land.mana_colours]
    quick = [land.finds for land in lands.values() if land.finds and is_quick_fetch(land)]
    found = [name for name in duals if any(search.can_find(lands[name]) for search in quick)]
    copies = 1 if found else _FOR_SIDEBOARD * (deck.lands >= _ROOM_FOR_THOSE)
    chosen = Chosen(found or duals, copies, "your sideboard", f"with {COLOURS[colour].lower()}")
    return [chosen] * (0 < copies < cards and bool(duals))


def leave_out_splashes(real: RealDeck) -> list[str]:
    """Count no colour that only a card or two need, if tutors put those into play. Says which."""
    texts = {name: full_text(real.card(name)) for name in real.counts}

    def is_tutored(card: Card) -> bool:
        kinds = "|".join(sorted(card.types & {"Creature", "Artifact"})).lower()
        tutor = rf"[Ss]earch your library[^.]* for an? ({kinds}) card[^.]* onto the battlefield"
        return sum(real.counts[name] for name in texts if re.search(tutor, texts[name])) >= 3

    left_out = []
    for colour in () if real.is_singleton else sorted(real.spell_colours):
        needy = [name for name in real.counts if real.played(name).needs(colour)]
        is_slight = sum(real.counts[name] for name in needy) <= 2
        if is_slight and all(is_tutored(real.card(name)) for name in needy):
            left_out += needy
    for name in left_out:
        real.overrule(name, counted=False)
    return [f"Left to your tutors, with no lands for them: {'; '.join(left_out)}."] * bool(left_out)
