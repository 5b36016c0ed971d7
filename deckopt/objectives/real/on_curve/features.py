"""What a survey counts in a shuffle, to guess whether a target will be castable.

These become the marks and steps of `sim.real.on_curve.cells`. A poor guess costs time, and nothing
else.
"""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.objectives.objective import Deck
from deckopt.sim.real.matching import SETS
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.cells import AFTER, COUNT_BITS, FIRST_STEP
from deckopt.sim.real.on_curve.state import Card, Game, Target
from deckopt.stats.estimates import Integers

_MOST_SETS = 3  # Of colours, for one target.


class Count(NamedTuple):
    """Something to count among the cards, up to `most`."""

    marks: Integers  # By when a card comes, and by kind.
    most: int


Feature = list[Count]  # Only their sum is told apart.


class Looks(NamedTuple):
    most: int  # That any target has.
    marks: Integers
    steps: NDArray[np.int16]


def looks_of(features: Sequence[Sequence[Feature]], kinds: int) -> Looks:
    """From the features of each target."""
    counts = [[count for feature in each for count in feature] for each in features]
    times = max([AFTER, *(len(count.marks) for each in counts for count in each)])
    marks = np.zeros((len(features), times, kinds), np.int64)
    steps = np.zeros((len(features), max(map(len, counts)), 2**COUNT_BITS), np.int16)
    for target, each in enumerate(features):
        step, place = FIRST_STEP, 0
        for feature in each:
            for count in feature:
                marks[target, : len(count.marks)] += count.marks << COUNT_BITS * place
                steps[target, place] = step * np.minimum(np.arange(2**COUNT_BITS), count.most)
                place += 1
            step *= _levels(feature)
    return Looks(max(map(_looks, features)), marks, steps)


def _levels(feature: Feature) -> int:
    return 1 + sum(count.most for count in feature)


def _looks(features: Sequence[Feature]) -> int:
    return FIRST_STEP * prod(map(_levels, features))


class Cards:
    """What each kind of card is likely to do for the mana. Each array is by kind."""

    def __init__(self, game: Game, deck: Deck) -> None:
        def row(number: int) -> Card:
            return game.cards[state.BLANK if number == state.NONE else number]

        def column(rows: Sequence[object], field: str) -> Integers:
            return np.array([getattr(each, field) for each in rows])

        cards = [row(kind) for kind in range(len(deck))]
        helpers, later = [row(each.helper) for each in cards], [row(each.then) for each in cards]
        sources = [game.sources[each.modes[0]] for each in cards]
        self._game, self._in_deck = game, deck > 0
        self.is_land, self.help = column(cards, "is_land"), column(helpers, "help")

        self._is_piece, self._only_for = column(cards, "assembles"), column(cards, "only_for")
        self._sets, self._best_sets = column(cards, "sets"), column(cards, "best_sets")
        self._fetches = self.is_land & (column(cards, "finds_play") > 0)
        self._sure_mana = column(sources, "sure_amount") + self._fetches
        self._mana = np.where(self._is_piece, 1, column(sources, "amount") + self._fetches)
        entries = [each.finds_untapped if each.finds_play else each.untapped for each in cards]
        self._may_untap = column(cards, "untapped_sets") != 0
        self._goes_by_turn = np.isin(column(entries, "test"), [state.WHEN, state.LANDS])
        self._untapped_turns = column(cards, "untapped_turns")

        self._price = np.array([game.costs[each.cost].total for each in helpers])
        self._helper_sets = column(helpers, "best_sets")
        self._gain = np.maximum(column(helpers, "gain"), column(helpers, "land_drops"))
        finds = column(later, "finds_hand") + column(later, "finds_play")
        self._searches = np.sign(finds + column(helpers, "finds_hand"))
        self._draws = (self.help == state.GIVES_CARDS) * (1 - self._searches)

    def features(self, target: Target, most_looks: int) -> list[Feature]:
        """Those that tell this deck's cards apart, as far as there is room."""
        fitting: list[Feature] = []
        for feature in self._features(target):
            if 1 < _levels(feature) <= most_looks / _looks(fitting):
                fitting.append([count for count in feature if count.most])
        return fitting

    def _features(self, target: Target) -> Iterator[Feature]:
        """The most telling come first."""
        is_at_once = self.help == state.PAYS_FOR_ITSELF
        is_in_time = is_at_once | (self.help > 0) & (self._price < target.turn)
        none = np.zeros(len(self.help), np.int64)

        def seen(most: int, lands: Integers, helpers: Integers = none) -> Count:
            lands = lands * self.is_land
            return self._count(most, lands + helpers * is_in_time, lands + helpers * is_at_once)

        is_barred = self._only_for & ~target.types != 0
        sets = np.where(is_barred, self._sets, self._best_sets)
        mana = np.where(is_barred, self._sure_mana, self._mana)
        need = self._game.costs[target.first_cost].need
        due = {s: sum((word >> s & 1) << digit for digit, word in enumerate(need)) for s in SETS}
        needed = sorted((s for s in SETS if due[s]), key=int.bit_count)[:_MOST_SETS]
        yield [seen(due[s], sets >> s & 1, self._helper_sets >> s & 1) for s in needed]
        yield [seen(1, piece) for piece in np.diag(self._is_piece)[self._is_piece][:3]]
        yield [seen(3, np.maximum(mana - 1, 0), self._gain)]
        yield [seen(2, mana == 0)]
        yield [seen(2, none, self._searches)]
        yield [seen(2, none, self._draws)]

        is_untapped = self._untapped_turns >> target.turn & 1 == 1
        is_tapped = self.is_land & (~self._may_untap | self._goes_by_turn & ~is_untapped)
        if (self.is_land & ~is_untapped & self._in_deck).any():
            pays = sets >> needed[0] & 1 if target.coloured >= target.turn else 1
            yield [seen(1, is_untapped * pays)]
            yield [self._count(1, none, is_tapped)]
        if (self._draws & is_in_time & self._in_deck).any():
            wanted = self._is_piece if self._is_piece.any() else self.is_land
            yield [self._count(2, none, none, wanted, wanted)]  # Among the next two cards.
        yield [self._count(1, self._fetches * (target.turn > 1), none)]

    def _count(self, most: int, *by_time: Integers) -> Count:
        marks = np.minimum(by_time, most) * self._in_deck
        return Count(marks.astype(np.int64), most if marks.any() else 0)
