"""What each hand is worth if it is kept, for every choice of bottoms, and the best mulligans.

As in the closed form, the score of each hand and each set of later draws is summed over the orders
of those draws once. A deck then only says how likely each set is.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deckopt.limits import DECK_SIZE
from deckopt.sim.curve.model import LAND, Counts, CurveRules, Floats, Multisets, falling
from deckopt.sim.curve.turn import Moves, moves
from deckopt.sim.jit.kernels import kernel, unordered_sum
from deckopt.sim.mulligans import HAND, smoothing_factors

_CALL_WORK = 10**9  # Products that one kernel call may need, so that Ctrl-C is heard.
_TIE = 1 - 1e-12  # Rounding differs between machines, and must not decide between equals.


class Choices:
    """Every pair of seven cards dealt and a part of them kept, by hand and then by mulligans."""

    def __init__(self, caps: tuple[int, ...]) -> None:
        self.parts = Multisets(caps, HAND)
        self.hands = self.parts.counts(HAND)
        keys, layers = self.parts.keys, self.parts.layers
        self.keys = keys[layers[HAND]]
        groups, kept = [], []
        for mulligans in range(HAND + 1):
            dealt = keys[layers[HAND - mulligans], None] + keys[layers[mulligans]]
            part, bottomed = np.isin(dealt, self.keys).nonzero()
            groups.append(self.keys.searchsorted(dealt[part, bottomed]) * (HAND + 1) + mulligans)
            kept.append(layers[HAND - mulligans][part])
        order = np.concatenate(groups).argsort(kind="stable")
        self.groups, self.kept = np.concatenate(groups)[order], np.concatenate(kept)[order]
        self.starts = np.flatnonzero(np.diff(self.groups, prepend=-1))  # Of each group.
        self._orders = self.parts.orders(HAND)
        self._falling = falling(DECK_SIZE, HAND)

    def chances(self, deck: Counts, smoothing: str) -> Floats:
        """The chance of being dealt each hand."""
        ways = self._orders * self._falling[deck, self.hands].prod(axis=1)
        factors = smoothing_factors(HAND, int(deck[LAND]), int(deck.sum()), smoothing)
        ways *= np.array(factors)[self.hands[:, LAND]]
        chances: Floats = ways / ways.sum()
        return chances


class Keeps:
    """Values each choice, for every deck within its caps whose games see `limit` cards."""

    def __init__(self, rules: CurveRules, choices: Choices, limit: int, weights: Floats) -> None:
        self._choices, self._falling = choices, falling(DECK_SIZE, limit - HAND)
        later = Multisets(choices.parts.caps, limit - HAND)
        steps = list(moves(rules, later, choices.parts.counts()))
        self._starts = []
        for first_draw in rules.first_draws:
            drawing = range(not first_draw, rules.turns)[: later.limit]
            draws = later.counts(len(drawing))[:, later.kinds].T
            self._starts.append((draws, _sum_backwards(steps, later, drawing, weights)))

    @property
    def nbytes(self) -> int:
        return sum(sums.nbytes for _, sums in self._starts)

    def values(self, deck: Counts) -> Floats:
        """The mean score of each choice, with one row for each start."""
        choices, kinds = self._choices, self._choices.parts.kinds
        hands = np.ascontiguousarray(choices.hands[:, kinds])
        bounds = np.append(choices.starts[:: HAND + 1], len(choices.kept))
        possible = np.flatnonzero((hands <= deck[kinds]).all(axis=1))
        left = np.maximum(deck[kinds, None] - np.arange(HAND + 1), 0)
        values = np.zeros((len(self._starts), len(choices.kept)))
        for row, (draws, sums) in zip(values, self._starts, strict=True):
            ways = np.ascontiguousarray(self._falling[left[:, :, None], draws[:, None]])
            for part in np.array_split(possible, 1 + len(row) * sums.shape[1] // _CALL_WORK):
                _weigh(part, (hands, bounds, choices.kept), ways, sums, row)
            row /= self._falling[deck.sum() - HAND, draws[:, 0].sum()]
        return values


def _sum_backwards(steps: list[Moves], later: Multisets, drawing: range, weights: Floats) -> Floats:
    """For each opening hand and each multiset of all later draws, the score over their orders."""
    sums, layer = np.zeros((1, 1)), 0  # The last row stays zero, for moves that lead to -1.
    for turn, step in reversed(list(enumerate(steps))):
        worth, draws = weights[turn] * later.orders(layer), turn in drawing
        layer += draws
        sources = later.sources(layer) if draws else np.arange(len(worth))[None]
        count, at_once = step.following.shape[1], 1 + _CALL_WORK // 4 // sources.size
        after, sums = sums, np.zeros((count + 1, sources.shape[1]))
        for start in range(0, count, at_once):
            span = start, min(start + at_once, count)
            _step_back(span, step.drawing(draws), sources, worth, after, sums)
    return sums


@kernel
def _step_back(
    span: tuple[int, int], step: Moves, sources: Counts, worth: Floats, after: Floats, sums: Floats
) -> None:
    following, values = step
    for position in range(*span):
        for card in range(len(sources)):
            then, value = following[card, position], values[card, position]
            for draws in range(sources.shape[1]):
                rest = sources[card, draws]
                if rest >= 0:
                    sums[position, draws] += value * worth[rest] + after[then, rest]


@unordered_sum
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for index in range(len(left)):
        total += left[index] * right[index]
    return total


@kernel
def _weigh(
    possible: Counts, choices: tuple[Counts, ...], ways: Floats, sums: Floats, values: Floats
) -> None:
    """`ways[kind, dealt]` counts the ways to draw each multiset's cards of that kind."""
    hands, bounds, kept = choices
    product = np.empty(ways.shape[2])
    for hand in possible:
        product.fill(1.0)
        for kind in range(len(ways)):
            factors = ways[kind, hands[hand, kind]]
            for draws in range(len(product)):
                product[draws] *= factors[draws]
        for choice in range(bounds[hand], bounds[hand + 1]):
            values[choice] = _dot(sums[kept[choice]], product)


class Policy:
    """The best London keeps and bottoms for one deck, by backward induction from no cards to seven.

    Arrays run by start, by mulligans taken and by hand dealt.
    """

    def __init__(self, choices: Choices, chances: Floats, values: Floats) -> None:
        self.choices, self.chances, self._values = choices, chances, values
        self._best = np.maximum.reduceat(values, choices.starts, axis=1)
        self.worth = _by_mulligans(self._best)  # If kept, with the best bottoms.
        self.keep = np.empty(self.worth.shape, bool)
        onward = np.zeros((len(values), 1))  # The worth of another mulligan.
        for mulligans in range(HAND, -1, -1):
            worth = self.worth[:, mulligans]
            self.keep[:, mulligans] = worth >= _TIE * onward
            onward = (np.maximum(worth, onward) @ self.chances)[:, None]
        self.scores: Floats = onward[:, 0]

    @property
    def nbytes(self) -> int:
        return 2 * self._values.nbytes

    @property
    def mulligan_rate(self) -> float:
        return float((~self.keep[:, 0] @ self.chances).mean())

    @cached_property
    def kept(self) -> Counts:
        """The part of each hand that is best kept, packed."""
        return self.choices.parts.keys[self.choices.kept[self._chosen]]

    def evaluate(self, values: Floats) -> float:
        """The mean of other values of the same choices, when playing by this policy."""
        worth = np.take_along_axis(values[:, None], self._chosen, axis=2)
        mean = np.zeros((len(values), 1))
        for mulligans in range(HAND, -1, -1):
            by_hand = np.where(self.keep[:, mulligans], worth[:, mulligans], mean)
            mean = (by_hand @ self.chances)[:, None]
        return float(mean.mean())

    @cached_property
    def _chosen(self) -> Counts:
        """The first of the best choices, which is the one that keeps the cheapest cards."""
        count = self._values.shape[1]
        good = self._values >= _TIE * self._best[:, self.choices.groups]
        numbers = np.where(good, np.arange(count), count)
        return _by_mulligans(np.minimum.reduceat(numbers, self.choices.starts, axis=1))


def _by_mulligans(groups: NDArray[Any]) -> NDArray[Any]:
    return groups.reshape(len(groups), -1, HAND + 1).transpose(0, 2, 1)
