"""Chances from many games that are dealt, of which few are played.

Dealing is cheap, and sorts a game into a cell. Cells are grouped in strata, whose chances are known
exactly. A cell has its share of the games dealt to its stratum, and the outcomes of those that it
played. A cell whose outcome is nearly sure plays few: this is Neyman's allocation.

Games come in rounds, and each round gives an estimate of its own. Earlier rounds choose only how
many games a later one deals and plays, so that choice brings no bias.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt.stats.estimates import Floats, Integers

_FIRST_ROUND, _FEWEST_GAMES = 2048, 16_384
_MOST_GROWTH = 7  # A round has at most this many times the games before it.
_SPARE = 1.02  # Aiming a little beyond the margin usually saves a round.
_LONGEST_PERIOD = 32
_DOUBT = 0.3  # Games that a cell is imagined to have won, and to have lost.
_LEAST_VARIANCE = 0.005


class DoubleSample:
    """Estimates several figures until the standard error of each is within its margin.

    Args:
        shape: The numbers of figures, of strata, and of cells in a stratum.
        wins: By outcome, whether it is the one whose chance has to be within the margin.
        margin: The largest standard error wanted.
        prices: By figure, what playing a game costs, in games dealt.
    """

    def __init__(
        self, shape: tuple[int, int, int], wins: NDArray[np.bool_], margin: float, prices: Floats
    ) -> None:
        self._wins, self._margin, self._prices = wins, margin, prices
        self.games = np.zeros(shape[0], np.int64)
        self.periods = np.ones(shape, np.uint8)  # One game in this power of two is to be played.
        self._played, self._won = np.zeros((2, *shape), np.int64)
        self._sums = np.zeros((shape[0], len(wins)))
        self._squares = np.zeros(shape[0])  # The variance of the sum of wins,
        self._variance = np.zeros(shape[0])  # and that of one game in the last round.

    @property
    def shares(self) -> Floats:
        """The chances, by figure and outcome."""
        shares: Floats = self._sums / self._sums.sum(axis=1, keepdims=True)
        return shares

    @property
    def se(self) -> Floats:
        """As if one more game had gone the other way, since a rare outcome may not have come up."""
        se: Floats = np.sqrt(self._squares / self.games**2 + 1 / self._played.sum(axis=(1, 2)) ** 2)
        return se

    def next_round(self) -> Integers:
        """The games to deal for each figure: none once it is known well enough."""
        if not self.games.any():
            return self.games + _FIRST_ROUND
        lacking = self.games**2 * (self.se**2 - self._margin**2 / _SPARE)
        # The variance of the sum grows by the game, and what the margin allows by its square.
        slope = 2 * self.games * self._margin**2 / _SPARE - self._variance
        square = self._margin**2 / _SPARE
        more = (np.sqrt(slope**2 + 4 * square * lacking.clip(0)) - slope) / (2 * square)
        more = np.where(self.se > self._margin, more.clip(_FIRST_ROUND), 0)
        wanted: Integers = more.clip(_FEWEST_GAMES - self.games, _MOST_GROWTH * self.games)
        return wanted.astype(np.int64)

    def add(
        self, dealt: NDArray[np.int32], played: NDArray[np.int32], chances: Floats, groups: Floats
    ) -> None:
        """Take in a round.

        Args:
            dealt: The games by figure, stratum and cell.
            played: By outcome too. A cell that was dealt a game must have played one.
            chances: Of each stratum, by figure and by the group that a game is in.
            groups: The share of the round's games that was in each group.
        """
        cells = np.flatnonzero(dealt)  # Most are empty.
        strata = cells // dealt.shape[2]
        figures = strata // dealt.shape[1]

        def by_stratum(values: Floats) -> Floats:
            sums = np.bincount(strata, values, dealt[:, :, 0].size).astype(float)
            return sums.reshape(dealt.shape[:2])

        sizes, outcomes = dealt.ravel()[cells].astype(float), played.reshape(dealt.size, -1)[cells]
        tries = outcomes.sum(axis=1)
        self._played.ravel()[cells] += tries
        self._won.ravel()[cells] += outcomes @ self._wins
        in_stratum = by_stratum(sizes)
        games, counted = in_stratum.sum(axis=1), in_stratum.clip(1)
        means = np.stack([by_stratum(each * sizes / tries) / counted for each in outcomes.T], 2)
        weights = groups @ chances * (in_stratum > 0)
        weights /= weights.sum(axis=1, keepdims=True).clip(np.finfo(float).tiny)
        self._sums += games[:, np.newaxis] * np.einsum("fs,fso->fo", weights, means)
        self.games += games.astype(np.int64)

        # The variance had every game been played, and what the games that were not add to it.
        wins, weight = means @ self._wins, (weights / counted).ravel()[strata] * sizes
        by_group = np.einsum("fgs,fs->fg", chances, wins)
        of_groups = (by_group - (by_group @ groups)[:, np.newaxis]) ** 2 @ groups
        of_strata = (weights**2 * wins * (1 - wins) / counted).sum(axis=1) * games
        total, won = self._played.ravel()[cells], self._won.ravel()[cells]
        in_cell = np.where(total > 1, won * (total - won) / (total * (total - 1)).clip(1), 0.25)
        skipped = by_stratum(weight**2 * in_cell * (1 / tries - 1 / sizes)).sum(axis=1) * games
        self._variance = of_groups + of_strata + skipped
        self._squares += games * self._variance

        between = of_groups + of_strata - by_stratum(weight * in_cell).sum(axis=1)
        doubt = (won + _DOUBT) * (total - won + _DOUBT) / (total + 2 * _DOUBT) ** 2
        best = np.sqrt((between.clip(_LEAST_VARIANCE) * self._prices)[figures] / doubt)
        self.periods.ravel()[cells] = 2 ** np.log2(best.clip(1, _LONGEST_PERIOD)).round()
