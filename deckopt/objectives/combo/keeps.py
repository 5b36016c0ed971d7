"""Keeps and bottoms, solved backwards from the last hand that a player would take."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.objectives.combo.condition import Condition, holds, tests
from deckopt.objectives.combo.counting import chances, choose, every_hand
from deckopt.sim.combinatorics import Counts, Floats, hands_by_size
from deckopt.sim.mulligans import Attempt

_CELLS_AT_ONCE = 1_000_000


class Decision(NamedTuple):
    """What to do with each hand of one attempt. The first axis is the deck."""

    chance: Floats  # Of being dealt the hand.
    value: Floats  # Of meeting the condition, if the hand is kept.
    keep: NDArray[np.bool_]
    choice: NDArray[np.int32]  # The best cards to keep, as a row of `Hands.kept`.
    total: Floats  # Of meeting the condition, for a player who comes to this attempt.


def work(
    condition: Condition, most: Sequence[int], attempts: Sequence[Attempt], draws: int
) -> tuple[float, float]:
    """The cells that the tables hold, and the steps of building and using them for one deck."""
    by_size = hands_by_size(most, max(draws, attempts[0].drawn)).tolist()
    futures, extra = by_size[draws], len(most) + sum(1 for _ in tests(condition))
    cells, steps = futures * len(most), 0.0
    for attempt in attempts:
        hands, choices = by_size[attempt.drawn], math.comb(attempt.drawn, attempt.kept)
        cells += hands * (choices + len(most) + futures / 8)
        steps += hands * futures * (choices + extra)
    return cells, steps


class Hands:
    """Every hand of one attempt, each part of it to keep, and the draws that then succeed."""

    def __init__(
        self, condition: Condition, most: Sequence[int], attempt: Attempt, draws: int
    ) -> None:
        self.attempt = attempt
        hands = every_hand(most, attempt.drawn)
        kinds = np.tile(np.arange(len(most), dtype=np.int16), len(hands))
        cards = np.repeat(kinds, hands.ravel()).reshape(len(hands), -1)
        self._keys, order = np.unique(_keys(cards), return_index=True)
        self.hands, cards = hands[order], cards[order]
        places = np.array(list(combinations(range(attempt.drawn), attempt.kept)))
        keys = np.column_stack([_keys(cards[:, chosen]) for chosen in places])
        _, firsts, choices = np.unique(keys, return_index=True, return_inverse=True)
        self._choices: NDArray[np.int32] = choices.reshape(len(hands), -1).astype(np.int32)
        rows, columns = np.divmod(firsts, len(places))
        self.kept = tally(cards[rows[:, None], places[columns]], len(most))
        self._ready = holds(condition, self.kept)[self._choices].any(axis=1)
        self._futures = every_hand(most, draws)
        self._succeeds = holds(condition, self.kept[:, None], self._futures[None])

    def rows(self, cards: NDArray[np.int16]) -> NDArray[np.intp]:
        """The row of `hands` for each row of dealt kinds."""
        return np.searchsorted(self._keys, _keys(np.sort(cards, axis=1)))

    def decide(self, decks: Counts, otherwise: Floats | None, best: bool) -> Decision:
        """`otherwise` is each deck's chance after a mulligan; None if there are no more."""
        chance = chances(decks, self.hands)
        value, choice = np.empty(chance.shape), np.empty(chance.shape, np.int32)
        width = len(self._futures) + self._choices.shape[1]
        step = max(1, _CELLS_AT_ONCE // (width * (len(decks) + self._choices.shape[1])))
        for start in range(0, len(self.hands), step):
            rows = slice(start, start + step)
            # A hand that a deck cannot deal has no chance, so any library will do for it.
            libraries = np.maximum(decks - self.hands[rows, None], 0)
            succeeds = self._succeeds[self._choices[rows]].transpose(0, 2, 1)
            values = chances(libraries, self._futures) @ succeeds.astype(float)
            value[:, rows] = values.max(axis=2).T
            picks = values.round(12).argmax(axis=2)  # Of equals, the first bottoms other cards.
            choice[:, rows] = np.take_along_axis(self._choices[rows], picks, axis=1).T
        if otherwise is None:
            keep, otherwise = np.ones(chance.shape, bool), np.zeros(len(decks))
        elif best:
            keep = value >= otherwise[:, None] - 1e-12
        else:
            keep = np.broadcast_to(self._ready, chance.shape)
        total = (chance * np.where(keep, value, otherwise[:, None])).sum(axis=1)
        return Decision(chance, value, keep, choice, np.minimum(total, 1.0))


def solve(stages: Sequence[Hands], decks: Counts, best: bool) -> list[Decision]:
    decisions: list[Decision] = []
    for hands in reversed(stages):
        decisions.insert(0, hands.decide(decks, decisions[0].total if decisions else None, best))
    return decisions


def tally(cards: NDArray[np.int16], kinds: int) -> Counts:
    """From rows of dealt kinds to rows of counts."""
    cells = cards + kinds * np.arange(len(cards))[:, None]
    return np.bincount(cells.ravel(), minlength=kinds * len(cards)).reshape(-1, kinds)


def _keys(cards: NDArray[np.int16]) -> NDArray[np.int64]:
    """A different number for each sorted row: its rank in the combinatorial number system."""
    places = np.arange(cards.shape[1])
    return np.asarray(choose()[cards + places, places + 1].sum(axis=1), np.int64)
