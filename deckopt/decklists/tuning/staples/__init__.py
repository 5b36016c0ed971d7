"""Chooses the lands that a list of spells alone gets by rule of thumb, before any search.

No game without an opponent shows what Wasteland is worth. So each rule knows its lands by their
rules text, and its decks by their spells. The names that the rules are listed under are examples.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from deckopt.cards.card import BASIC_TYPES, COLOURS, Card
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.archetype import PLAYSET, Archetype, full_text, own_words
from deckopt.decklists.tuning.land_pool import (
    asked_types,
    has_a_use,
    is_quick_fetch,
    is_safe,
    likes_fetches,
)
from deckopt.decklists.tuning.staples.abilities import ABILITIES
from deckopt.decklists.tuning.staples.big_mana import BIG_MANA, MORE_BIG_MANA
from deckopt.decklists.tuning.staples.fixing import FIXING_LANDS, basics_needed
from deckopt.decklists.tuning.staples.staple import Staple

_SOUGHT_AFTER = 1.0  # Dollars. The price is the one hint in the data of what an ability is worth.
_WORTH_A_SLOT = r"Draw a card|[Cc]reate|\+1/\+1 counter|Earthbend|Return target"
_FOR_SIDEBOARD, _ROOM_FOR_THOSE = 3, 19  # Lands of a colour that only the sideboard needs; in all.
_TWO_BASICS = 0.25  # Of the spells, for a colour to get them where basics are searched for.
_CHEAP = 4  # Mana.
_FREE = "rather than pay|opening hand|\nDiscard this card:"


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

    chosen, used, left = list[Chosen](), {""}, lands
    spare = min(deck.spare_lands, lands - basics_needed(deck))
    # They take the place of coloured lands, in this order of claim.
    for key, staple in (BIG_MANA | ABILITIES | MORE_BIG_MANA).items():
        if staple.beside not in used:
            continue
        names = [name for name in matches(staple) if all([name] != c.names for c in chosen)]
        is_colourless = not all(_is_a_source(real, name, deck) for name in names)
        room = spare if is_colourless else min(left // 2 + 1, left)
        wanted = min(int(staple.copies(deck)), min(room, 1) if deck.is_singleton else room)
        if staple.is_set and min(wanted, sum(map(most, names))) < staple.copies(deck):
            continue
        for name in names:
            if (copies := min(wanted, most(name), staple.each)) > 0:
                chosen.append(Chosen([name], copies, staple.purpose))
                used.add(key)
                wanted, left = wanted - copies, left - copies
                spare = min(spare - copies * is_colourless, left)
    taken = {each.names[0] for each in chosen}
    others = [card for card in fitting if card.name not in taken]
    chosen += _better_basics(real, others, deck, left, most)
    for kind, staple in FIXING_LANDS.items():
        names = [name for name in matches(staple) if name in pool or _makes_ours(real, name)]
        if copies := min(staple.copies(deck), sum(map(most, names)), left - left // 10):
            chosen.append(Chosen(names, copies, staple.purpose, kind))
    for name in basics if basics_needed(deck) else ():
        if all(deck.is_main(colour, _TWO_BASICS) for colour in real.played(name).mana_colours):
            chosen.append(Chosen([name], 2, "those too", name))
    for colour, (cards, purpose) in _further_colours(real, deck).items():
        names = [*worth_trying(colours | {colour}), *(n for each in chosen for n in each.names)]
        names = [name for name in names if most(name)]
        for each in _of_a_further_colour(real, deck, colour, cards, purpose, names):
            chosen.append(each._replace(copies=min(each.copies, sum(map(most, each.names)))))
    return chosen


def _is_a_source(real: RealDeck, name: str, deck: Archetype) -> bool:
    """As good as a basic for the deck's colours."""
    made = {colour for mana in real.played(name).choices for unit in mana for colour in unit}
    needed = {deck.first_colour} if deck.has_fetch_lands else real.spell_colours
    return bool(made & needed - {"C"}) and not real.played(name).partly


def _makes_ours(real: RealDeck, name: str) -> bool:
    land = real.played(name)
    return bool(land.mana_colours & real.spell_colours - {"C"}) and not land.partly


def _better_basics(
    real: RealDeck, fitting: Sequence[Card], deck: Archetype, lands: int, most: Callable[[str], int]
) -> list[Chosen]:
    """Such as Karakas or Castle Locthwain. The search itself weighs channel and creature lands."""
    needs_fetches = deck.has_fetch_lands and likes_fetches(real)
    if deck.colour_count > 2 or asked_types(real).keys() - {"artifact"} or needs_fetches:
        return []
    room = min(lands // 6, 3) if deck.colour_count == 1 else lands >= 15
    main = {deck.first_colour} if deck.is_main(deck.first_colour) else set()
    names = [
        card.name
        for card in fitting
        if card.colour_identity and card.colour_identity <= main and _is_a_better_basic(real, card)
    ]
    if deck.fast_mana >= PLAYSET or lands < 12:  # It has too few basics, or no turn to lose.
        names = [name for name in names if not real.played(name).enters_tapped]
    seconds = [n for n in names if "Legendary" not in full_text(real.card(n)) and most(n) > 1]
    copies = Counter([*names, *seconds][:room])
    return [Chosen([name], count, "an ability at little cost") for name, count in copies.items()]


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
        card
        for name, card in zip(real.counts, map(real.played, real.counts), strict=True)
        if card.counted is False and real.card(name).mana_value <= _CHEAP
        if not re.search("Cycling|this card from your graveyard", own_words(real.card(name)))
        if not card.is_land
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
        if real.played(name).needs(colour) and made.count(colour) < _FOR_SIDEBOARD
    )


def _of_a_further_colour(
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
    copies = 1 if found else _FOR_SIDEBOARD * (deck.lands >= _ROOM_FOR_THOSE)
    chosen = Chosen(found or duals, copies, purpose, f"with {COLOURS[colour].lower()}")
    if not (0 < copies < cards and chosen.names):
        return []
    fetches = [name for name, land in lands.items() if is_quick_fetch(land)]
    needs_fetches = found and fetches and deck.colour_count == 1
    return [chosen, Chosen(fetches, deck.lands // 3, "finding it", "fetch lands")][
        : 1 + bool(needs_fetches)
    ]
