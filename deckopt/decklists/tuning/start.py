"""Where the search of `tune` starts, and how far from there it may go."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from deckopt.cards.card import BASIC_LANDS
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.as_listed import as_listed
from deckopt.decklists.tuning.first_base import Builder, Purse
from deckopt.decklists.tuning.land_pool import asked_types, is_of_a_set
from deckopt.decklists.tuning.land_rules import LandRules
from deckopt.decklists.tuning.slots import Slots
from deckopt.decklists.tuning.wishes import Wishes
from deckopt.errors import InputError
from deckopt.objectives.real.on_curve.objective import OnCurve
from deckopt.study.from_list import Ranges, spell_out
from deckopt.study.load import load_study
from deckopt.study.point import Context, Point

_REACH = 2  # How far the search may take a count from the first base's.
_RUNNERS_UP = 4
_FEW = 10  # New lands. With no more on offer, the search may try any number of each.
_TRIAL_GAMES = range(2**40, 2**40 + 10_000)  # Far from those that the search and its check play.
_WORTH_A_SET = 0.01  # Several times the noise of the trial.
_ON_CURVE = {"name": "on-curve"}

Base = dict[str, int]
Settings = Mapping[str, Any]


class Start(NamedTuple):
    base: Base
    ranges: Ranges
    unspent: str  # Why the money buys nothing.


def choose_start(
    real: RealDeck, slots: Slots, rules: LandRules, wishes: Wishes, settings: Settings
) -> Start:
    """`settings` are those of `on-curve`."""
    listed = {name: count for name, count in real.counts.items() if real.is_land(name)}
    deck, purse = real.with_counts({**slots.spells, **listed}), _for_lands(rules, slots, wishes)

    def builder_with(lands: Base) -> Builder:
        whole = real.with_counts({**slots.spells, **lands})
        objective = as_listed(whole, OnCurve, _ON_CURVE, settings).objective
        return Builder(deck, objective, rules.ranges, rules.floors, slots.lands)

    builder = builder_with(listed or {real.basics()[0]: slots.lands})
    if not listed and asked_types(real):  # What a spell costs may depend on the lands.
        builder = builder_with(builder.best(purse))
    base = builder.best(purse)
    # The Urza lands gain nothing one at a time, so no swap would ever find them.
    pieces = [name for name in rules.ranges if is_of_a_set(real.played(name))]
    is_partial = any(base[name] < rules.ranges[name][1] for name in pieces)
    if is_partial and builder.has_room_for(pieces) and not real.is_singleton:
        other = builder.best(purse, pieces)
        if builder.affords(other, purse) and _is_better(real, slots, other, base, settings):
            base = other
    ranges, unspent = _around(base, listed, rules.ranges, builder), ""
    for name in ranges.keys() & pieces if not listed else ():
        ranges[name] = [base[name]] * 2  # Part of a set is of no use.
    for name in base.keys() & BASIC_LANDS.keys() if real.format else ():
        if base[name] and (name in listed or not listed):  # One stays, for Blood Moon and Path.
            ranges[name][0] = max(ranges[name][0], 1)
    if purse and wishes.spend is not None:
        for name in ranges.keys() - BASIC_LANDS.keys():  # So no deck costs more than the base.
            ranges[name][1] = min(ranges[name][1], max(base[name], purse.owned[name]))
        if builder.affords(base, purse._replace(dollars=0)):
            unspent = builder.out_of_reach(base, purse)
    return Start({name: count for name, count in base.items() if count}, ranges, unspent)


def _for_lands(rules: LandRules, slots: Slots, wishes: Wishes) -> Purse | None:
    """Spells are paid for first: all under a budget, and else the offered ones that come in."""
    purse = rules.purse
    if not purse:
        return None
    if wishes.budget is None:
        new = slots.spells - +slots.placeholders - Counter(purse.owned)
        new = Counter({name: count for name, count in new.items() if name in purse.owned})
        if (dollars := sum(purse.prices.get(n, 0) * c for n, c in new.items())) > purse.dollars:
            raise InputError(
                f"The spells that would come in cost ${dollars:,.2f}, which is more than --spend. "
                "Raise it, offer fewer, or list those that you own in --collection."
            )
        return purse._replace(dollars=purse.dollars - dollars)
    spells = sum(purse.prices.get(name, 0) * count for name, count in slots.spells.items())
    prices = {name: purse.prices.get(name, 0) for name in rules.ranges}
    kept = sum(prices[name] * least for name, (least, _) in rules.ranges.items())
    gaps = slots.lands - sum(least for least, _ in rules.ranges.values())
    optional = sorted(prices[name] for name, pair in rules.ranges.items() for _ in range(*pair))
    if round(cheapest := spells + kept + sum(optional[:gaps]), 2) > wishes.budget:
        raise InputError(
            f"--budget is for the whole main deck, which costs ${cheapest:,.2f} at the least. "
            f"To buy lands for ${wishes.budget:,.2f}, say --spend {wishes.budget:g}."
        )
    return purse._replace(dollars=wishes.budget - spells)


def _around(base: Base, listed: Base, allowed: Ranges, builder: Builder) -> Ranges:
    """Near the base, and wide enough to hold the user's own lands."""
    if len(allowed.keys() - listed.keys()) <= _FEW:
        return {name: list(pair) for name, pair in allowed.items()}
    tried, ranges = builder.runners_up(base, _RUNNERS_UP), {}
    for name, (least, most) in allowed.items():
        count, own = base[name], listed.get(name, 0) if listed else base[name]
        # Good habits gain nothing in a game alone, so the search would drop them.
        slack = count > 2 and name in BASIC_LANDS
        low = count - (slack if builder.is_habit(name, base) else _REACH)
        high = count + _REACH * bool(count or name in tried) * (not builder.is_against_habit(name))
        if high or own:
            ranges[name] = [max(least, min(low, own)), min(most, max(high, own))]
    return ranges


def _is_better(real: RealDeck, slots: Slots, base: Base, other: Base, settings: Settings) -> bool:
    """By a short trial, with each spell judged on the turn at which the first of them casts it."""
    decks = [{**slots.spells, **lands} for lands in (base, other)]
    cards = {name: sorted([base[name], other[name]]) for name in base if base[name] or other[name]}
    table = load_study({"deck": {"cards": cards}, "objective": _ON_CURVE}, settings).table
    objective = Point(spell_out(real.with_counts(decks[0]), table), Context()).objective
    rows = np.array([[deck.get(name, 0) for name in objective.cards] for deck in decks])
    first, second = objective.sample_sums(rows, 0, _TRIAL_GAMES).sum(axis=1)
    return bool(first - second > _WORTH_A_SET * len(_TRIAL_GAMES))
