"""A land or a few of a colour that no counted spell needs, such as the sideboard's."""

import re
from collections import Counter
from collections.abc import Callable

from deckopt.cards.card import BASIC_TYPES, COLOURS
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.archetype import PLAYSET, Archetype, full_text, own_words
from deckopt.decklists.tuning.land_pool import is_quick_fetch
from deckopt.decklists.tuning.staples.staple import Chosen

_DUALS = 3  # Of such a colour, in a deck that cannot search for one.
_ROOM_FOR_THOSE = 19  # Lands in all.
_CHEAP = 4  # Mana.
_FREE = "rather than pay|opening hand|\nDiscard this card:"


def for_further_colours(
    real: RealDeck,
    deck: Archetype,
    lands_with: Callable[[str], list[str]],
    most: Callable[[str], int],
) -> list[Chosen]:
    """`lands_with` names the lands on offer if the deck had one colour more."""
    return [
        each._replace(copies=min(each.copies, sum(map(most, each.names))))
        for colour, (cards, purpose) in _further_colours(real, deck).items()
        for each in _lands_for(real, deck, colour, cards, purpose, lands_with(colour))
    ]


def _further_colours(real: RealDeck, deck: Archetype) -> dict[str, tuple[int, str]]:
    """Those that are not counted and yet of some use, each with its cards and what for."""
    if real.is_singleton:
        return {}
    further = dict.fromkeys(_spared_colours(real), (2, "a card or two"))
    if deck.filters < PLAYSET:
        further |= {c: (cards, "your sideboard") for c, cards in _sideboard_colours(real).items()}
    if not further and deck.colour_count == 2 and deck.saying("Converge") >= 3:
        return {next(c for c in "RUBGW" if c not in real.spell_colours): (2, "converge")}
    return further


def _spared_colours(real: RealDeck) -> list[str]:
    """Those of cheap spells that are not counted. They are drawn too, and one dual casts them."""
    spared = [
        real.played(name)
        for name in real.counts
        if real.played(name).counted is False and not real.played(name).is_land
        if real.card(name).mana_value <= _CHEAP
        if not re.search("Cycling|this card from your graveyard", own_words(real.card(name)))
    ]
    return [c for c in COLOURS if c not in real.spell_colours and any(s.needs(c) for s in spared)]


def _sideboard_colours(real: RealDeck) -> Counter[str]:
    """Those that the deck pays for only after sideboarding, each with the cards that need it."""
    side = {
        name: count
        for name, count in real.list.sideboard.items()
        if not (real.is_land(name) or re.search(_FREE, full_text(real.card(name))))
    }
    if not side:
        return Counter()
    boarded = real.with_counts(Counter(real.counts) + Counter(side))
    made = [
        colour
        for name in Counter(real.counts).elements()
        for colour in real.played(name).mana_colours
        if not real.played(name).uses
    ]
    return Counter(
        colour
        for colour in sorted(boarded.spell_colours - real.spell_colours - {"C"})
        for name in Counter(side).elements()
        if real.played(name).needs(colour) and made.count(colour) < _DUALS
    )


def _lands_for(
    real: RealDeck, deck: Archetype, colour: str, cards: int, purpose: str, pool: list[str]
) -> list[Chosen]:
    """One land that the deck can search for, or else a few duals, if enough cards need them."""
    lands = {name: real.played(name) for name in pool}
    duals = [n for n, land in lands.items() if {colour, deck.first_colour} <= land.mana_colours]
    quick = [land.finds for land in lands.values() if land.finds and is_quick_fetch(land)]
    found = [name for name in duals if any(search.can_find(lands[name]) for search in quick)]
    if not found and deck.finds_basics and deck.lands >= _ROOM_FOR_THOSE:
        basic = next(name for name, made in BASIC_TYPES.items() if made == colour)
        found = real.look_up([basic])
    copies = 1 if found else _DUALS * (deck.lands >= _ROOM_FOR_THOSE)
    chosen = Chosen(found or duals, copies, purpose, f"with {COLOURS[colour].lower()}")
    if not (0 < copies < cards and chosen.names):
        return []
    fetches = [name for name, land in lands.items() if is_quick_fetch(land)]
    if found and fetches and deck.colour_count == 1:  # One colour alone would play none.
        return [chosen, Chosen(fetches, deck.lands // 3, "finding it", "fetch lands")]
    return [chosen]
