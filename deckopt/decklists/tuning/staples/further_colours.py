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
_ROOM_FOR_HALVES = 22  # A deck with fewer is too quick to cast both halves of a card.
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
    side = _sideboard_colours(real) if deck.filters < PLAYSET else Counter()
    further |= {colour: (cards, "your sideboard") for colour, cards in side.items()}
    if deck.has_fetch_lands or deck.lands >= _ROOM_FOR_HALVES:
        further |= {c: (n + side[c], "a card's other half") for c, n in _other_halves(real).items()}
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


def _other_halves(real: RealDeck) -> Counter[str]:
    """Those of cheap cards that are counted as their Adventure, each with its cards."""
    return Counter(
        colour
        for name in Counter(real.counts).elements()
        if any("Adventure" in face.type_line for face in real.card(name).faces)
        if real.card(name).mana_value <= _CHEAP
        for colour in sorted(real.card(name).colour_identity - real.spell_colours)
    )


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
    needed = Counter(
        colour
        for colour in sorted(boarded.spell_colours - real.spell_colours - {"C"})
        for name in Counter(side).elements()
        if real.played(name).needs(colour)
    )
    # Spells that make the colour will do, if they outnumber the cards that need it.
    return Counter({c: cards for c, cards in needed.items() if made.count(c) < max(cards, _DUALS)})


def _lands_for(
    real: RealDeck, deck: Archetype, colour: str, cards: int, purpose: str, pool: list[str]
) -> list[Chosen]:
    """One land that the deck can search for, or else a few duals, if enough cards need them."""
    lands = {name: real.played(name) for name in pool}
    duals = [n for n, land in lands.items() if {colour, deck.first_colour} <= land.mana_colours]
    quick = [land.finds for land in lands.values() if land.finds and is_quick_fetch(land)]
    cycled = (real.played(name).cycled for name in real.counts if deck.lands >= 2 * PLAYSET)
    searches = [*quick, *(use.finds for use in cycled if use and use.finds)]
    found = [name for name in duals if any(search.can_find(lands[name]) for search in searches)]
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
