"""Which lands may come and go in a tuned deck, and the base from which its search starts."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from deckopt.cards.card import BASIC_LANDS, COLOURS, Card
from deckopt.cards.effects.behaviour import lands_for
from deckopt.cards.load import find_prices
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning import land_pool
from deckopt.decklists.tuning.archetype import full_text
from deckopt.decklists.tuning.first_base import Floor, Purse
from deckopt.decklists.tuning.staples.choose import choose_staples
from deckopt.decklists.tuning.staples.staple import Chosen
from deckopt.decklists.tuning.wishes import Collection, Named, Wishes
from deckopt.errors import InputError
from deckopt.study.from_list import Ranges, land_ranges, sensible_most

_MOST_SOUGHT = 0.25  # Of the lands: no game searches for more.
_SOUGHT_IN_COMMANDER = 0.4  # Its games are longer.
_SEEKS_BASICS = r"[Ss]earch your library for (?:up to (two|three)|an?) basic land"
_SOME_FIXING = 0.35  # Of the lands of two colours. One-drops alone would trade it for basics.


class LandRules(NamedTuple):
    ranges: Ranges  # Of every land that the deck may play.
    floors: list[Floor]
    purse: Purse | None
    remarks: list[str]
    illegal: list[str]  # Which lands must go.


def land_rules(
    real: RealDeck, wishes: Wishes, named: Named, count: int, prices_life: bool
) -> LandRules:
    """`count` is the number of lands."""
    listed = {name: n for name, n in real.counts.items() if real.is_land(name)}
    owned = Collection(wishes.collection, real.list.cards_file) if wishes.collection else None
    remarks: list[str] = []
    ranges = {name: [n, n] for name, n in listed.items()} | land_ranges(real, prices_life)
    for name, most in named.offered.items():
        if real.is_land(name):
            ranges[name] = [ranges.get(name, [0])[0], most]
    ranges |= {name: [0, sensible_most(real, name)] for name in named.free if real.is_land(name)}

    def at_hand(name: str) -> int:
        has = real.counts.get(name, 0) + real.list.sideboard.get(name, 0) * real.is_limited
        return max(has, owned.copies(name) if owned else 0)

    def available(name: str) -> int:
        if name in named.locked:
            return listed.get(name, 0)
        is_limited = owned and name not in BASIC_LANDS
        return named.offered.get(
            name, min(real.legal_copies(name), at_hand(name) if is_limited else count)
        )

    legal = _legal_lands(real, wishes, owned, remarks)
    worth_trying = cache(partial(_worth_trying, real, legal, wishes, count, owned))
    pool = worth_trying(frozenset(real.spell_colours))
    wanted: list[Chosen] = []
    if legal and not listed and not wishes.is_priced:
        wanted = choose_staples(real, legal, worth_trying, count, available)
        remarks += _said_of(wanted)
    for name in pool:
        most = sensible_most(real, name)
        ranges.setdefault(name, [0, min(most, 1) if real.played(name).cycled else most])
    for each in wanted:
        for name in each.names:
            ranges.setdefault(name, [0, min(sensible_most(real, name), each.copies)])
    ranges |= {each.names[0]: [each.copies] * 2 for each in wanted if not each.kind}
    if owned and wishes.spend is None:
        for name in ranges.keys() - BASIC_LANDS.keys() - named.offered.keys():
            ranges[name] = [min(count, at_hand(name)) for count in ranges[name]]
    ranges |= {name: [n, n] for name, n in listed.items() if name in named.locked}
    ranges |= {name: [0, 0] for name in named.locked - listed.keys() if real.is_land(name)}
    illegal = _drop_illegal(real, ranges, listed)
    _check_count(ranges, count)
    purse = _purse(
        real,
        wishes,
        ranges,
        named.offered,
        {name: at_hand(name) for name in [*ranges, *named.offered]},
    )
    floors = _floors(real, ranges, count, named.free)
    floors += [Floor(each.names, each.copies) for each in wanted if each.kind]
    remarks += _held_back(real, ranges, named)
    return LandRules(ranges, floors, purse, remarks, illegal)


def _legal_lands(
    real: RealDeck, wishes: Wishes, owned: Collection | None, remarks: list[str]
) -> list[Card]:
    format = real.format
    if not format and (owned or (wishes.spend is not None and not wishes.add)):
        if not (format := real.likely_format):
            raise InputError("Which lands are legal in this deck? Name its format with --format.")
        remarks.append(f"The lands of {format.title} were considered. For others, give --format.")
    if not format:
        remarks += ["To consider every legal land, give --format."] * (not real.is_limited)
        return []
    legal = land_pool.legal_lands(real, format)
    if owned and wishes.spend is None:
        legal = [card for card in legal if owned.copies(card.name)]
        remarks += ["The collection has no other land that is legal here."] * (not legal)
    barred = real.missing_colours
    if real.list.commanders:  # A stray spell of another colour allows no land of that colour.
        barred = barred | (COLOURS.keys() - real.colours)
    return [card for card in legal if not card.colour_identity & barred]


def _worth_trying(
    real: RealDeck,
    legal: list[Card],
    wishes: Wishes,
    count: int,
    owned: Collection | None,
    colours: frozenset[str],
) -> list[str]:
    def copies(name: str) -> int:
        most = sensible_most(real, name)
        return min(most, owned.copies(name)) if owned and wishes.spend is None else most

    def price(name: str) -> float:
        is_free = not wishes.is_priced or (owned and owned.copies(name)) or name in real.counts
        known = real.card(name).price
        return 0 if is_free else np.inf if known is None else known

    return land_pool.worth_trying(real, legal, colours - real.missing_colours, count, copies, price)


def _said_of(wanted: list[Chosen]) -> list[str]:
    named = "; ".join(
        f"{'at least ' * bool(each.kind)}{each.copies} {each.kind or each.names[0]}, "
        f"for {each.purpose}"
        for each in wanted
    )
    return [f"Chosen by rule of thumb: {named}."] * bool(wanted) + [
        "If you know which lands the deck is built around, list those with the spells."
    ]


def _drop_illegal(real: RealDeck, ranges: Ranges, listed: Mapping[str, int]) -> list[str]:
    """Lowers the ranges of the listed lands to what the format allows, and says what goes."""
    barred = [name for name in listed if real.format and listed[name] > real.legal_copies(name)]
    if not (real.format and barred):
        return []
    for name in barred:
        ranges[name] = [min(count, real.legal_copies(name)) for count in ranges[name]]
    going = "; ".join(f"{listed[name] - ranges[name][1]} {name}" for name in barred)
    return [f"Not legal in {real.format.title}, so they go: {going}."]


def _check_count(ranges: Ranges, count: int) -> None:
    fewest, most = np.sum([[0, 0], *ranges.values()], axis=0)
    if not fewest <= count <= most:
        raise InputError(
            f"The deck needs {count} lands, but with those that stay it can have {fewest} to "
            f"{most}. Lock fewer, or use --add or --free."
        )


def _purse(
    real: RealDeck,
    wishes: Wishes,
    ranges: Ranges,
    offered: Iterable[str],
    at_hand: Mapping[str, int],
) -> Purse | None:
    """Also caps the lands that have no price, since they would be the cheapest to add."""
    if not wishes.is_priced:
        return None
    names = [*ranges, *offered, *(real.counts if wishes.spend is None else ())]
    prices = {name: price for name in names if (price := real.card(name).price) is not None}
    unpriced = [name for name in names if name not in prices and name not in BASIC_LANDS]
    prices |= find_prices(unpriced, real.list.cards_file)
    if not prices and (unpriced or wishes.spend is None):
        option = "--budget" if wishes.spend is None else "--spend"
        raise InputError(f"{option} needs prices, and the card data has none. Use Scryfall's data.")
    for name in ranges.keys() & unpriced - prices.keys():
        ranges[name][1] = min(ranges[name][1], at_hand[name])
    wished = [
        n
        for n in dict.fromkeys(unpriced)
        if n not in prices and (n in real.counts or not real.format)
    ]
    if wished:
        real.notes.append(
            f"These have no price, so no copy is bought, and those that stay cost nothing: "
            f"{'; '.join(wished)}."
        )
    if wishes.spend is not None:
        for_sale = {name: price for name, price in prices.items() if name not in BASIC_LANDS}
        return Purse(wishes.spend, for_sale, at_hand, is_shopping=True)
    return Purse(wishes.budget or 0, prices, {})


def _floors(real: RealDeck, ranges: Ranges, count: int, free: list[str]) -> list[Floor]:
    """What the list has now, of the lands that it searches for, asks for, or needs for fixing."""
    lands = {name: real.played(name) for name in ranges}
    groups: list[tuple[list[str], int]] = []
    demand: dict[str, int] = {}
    for name, copies in real.counts.items():
        card = real.played(name)
        for search in (use.finds for use in card.every_use if use.finds):
            demand[search.lands] = demand.get(search.lands, 0) + copies * (
                search.play + search.hand
            )
            found = [other for other, land in lands.items() if search.can_find(land)]
            groups.append((found, min(demand[search.lands], round(_MOST_SOUGHT * count))))
    groups.append(([name for name in lands if name in BASIC_LANDS], _basics_sought(real, count)))
    if not real.land_count:  # With no lands to go by, each search gets its targets.
        possible = [(names, min(n, sum(ranges[name][1] for name in names))) for names, n in groups]
        return [Floor(names, least) for names, least in possible if least]
    for kind in land_pool.asked_types(real):
        having = [name for name, land in lands.items() if kind in land.words]
        finding = [
            n
            for n, land in lands.items()
            if land.finds and any(land.finds.can_find(lands[o]) for o in having if o in real.counts)
        ]
        groups.append(([*having, *finding], count))
    colours = real.spell_colours - {"C"}
    fixing = [n for n, land in lands.items() if land.finds or len(land.mana_colours & colours) > 1]
    if len(colours) > 1:
        groups.append((fixing, count if len(colours) > 2 else round(_SOME_FIXING * count)))
    # A player has reasons for fetch lands that no count of mana shows: graveyards, shuffles.
    fetches = [n for n, land in lands.items() if land_pool.is_quick_fetch(land)]
    groups.append((fetches, count))
    floors: dict[tuple[str, ...], int] = {}
    for names, wanted in groups:
        # A list that is to lose lands may have to lose these too.
        listed = sum(
            min(real.counts.get(name, 0), ranges[name][1]) for name in names if name not in free
        )
        least = min(wanted, listed - max(real.land_count - count, 0))
        floors[tuple(names)] = max(least, floors.get(tuple(names), 0))
    return [
        Floor(list(names), least)
        for names, least in floors.items()
        if least > sum(ranges[name][0] for name in names)
    ]


def _basics_sought(real: RealDeck, count: int) -> int:
    """By the spells' own words, since the game does not play every search, such as Harrow's."""
    spells = (name for name in real.counts if not real.is_land(name))
    found = {name: re.search(_SEEKS_BASICS, full_text(real.card(name))) for name in spells}
    sought = sum(
        real.counts[name] * {"two": 2, "three": 3}.get(m[1], 1) for name, m in found.items() if m
    )
    return min(sought, round((_SOUGHT_IN_COMMANDER if real.is_singleton else _MOST_SOUGHT) * count))


def _held_back(real: RealDeck, ranges: Ranges, named: Named) -> list[str]:
    """Which lands were held back without being asked, and how to let them go."""
    lands = [name for name in real.counts if name in ranges and name not in named.locked]
    kept = [name for name in lands if ranges[name] == [real.counts[name]] * 2]
    remarks = [f"Kept as they are (see --free): {'; '.join(kept)}."] * bool(kept)
    possible = [real.played(name) for name, (_, most) in ranges.items() if most]
    for colour in sorted(real.missing_colours & COLOURS.keys()):
        if not lands_for(colour, possible, [1] * len(possible)):
            needy = "; ".join(n for n in real.list.played if real.played(n).needs(colour))
            remarks.append(
                f"No land makes {COLOURS[colour].lower()}, for {needy}. To allow some, use --add."
            )
    return remarks
