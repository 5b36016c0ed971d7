"""The best London keeps and bottoms for one deck, by backward induction from no cards to seven."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.curve.keeps import Choices
from deckopt.sim.curve.rules import HAND, Counts, Floats

_TIE = 1 - 1e-12  # Rounding differs between machines, and must not decide between equals.


class Policy:
    """Arrays run by start, by mulligans taken and by hand dealt."""

    def __init__(self, choices: Choices, deck: Counts, values: Floats) -> None:
        self.choices, self.chances, self._values = choices, choices.chances(deck), values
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

    def follow(self, values: Floats) -> float:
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
