"""Chances from many games that are dealt, of which few are played.

Dealing is cheap, and gives a game a label and a cell among those of its label. `PostStrata` knows
the labels' shares. A cell has its share of its label's games, and the outcomes of those that it
played. A cell whose outcome is nearly sure plays few: this is Neyman's allocation.

Games come in rounds, and a cell's outcomes in each stand for its games in that round. Earlier
rounds choose only how many games a later one deals and plays, so skipping games brings no bias.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt.stats.estimates import Floats, Integers
from deckopt.stats.post_strata import PostStrata

_FIRST_ROUND = 2048
_FEWEST_GAMES = 16_384  # When to stop depends on the games so far, which would tell in fewer.
_MOST_GROWTH = 7  # A round has at most this many times the games before it.
_SPARE = 1.02  # Aiming a little beyond the margin usually saves a round.
_LONGEST_PERIOD = 64
_DOUBT = 0.3  # Games that a cell is imagined to have won, and to have lost.
_LEAST_VARIANCE = 0.005
_SORTING = 0.2  # What it costs to sort a game for one more figure, in games dealt.


class DoubleSample:
    """Estimates several figures until the standard error of each is within its margin.

    Args:
        shape: The numbers of figures, of labels, and of cells with a label.
        wins: By outcome, whether it is the one whose chance has to be within the margin.
        margin: The largest standard error wanted.
        prices: By figure, what playing a game costs, in games dealt.
    """

    def __init__(
        self, shape: tuple[int, int, int], wins: NDArray[np.bool_], margin: float, prices: Floats
    ) -> None:
        self._wins, self._margin, self._prices = wins.astype(float), margin, prices
        self.games = np.zeros(shape[0], np.int64)
        self.shares = np.zeros((shape[0], len(wins)))  # The chances, by figure and outcome.
        self.se = np.ones(shape[0])
        self.periods = np.ones(shape, np.uint8)  # One game in this power of two is to be played.
        self._dealt, self._played, self._won = np.zeros((3, self.periods.size))
        self._sums = np.zeros((self.periods.size, len(wins)))  # The games, shared out by outcome.
        self._squares = np.zeros(self.periods.size)  # The games that each played one stands for.
        self._variance = np.zeros(shape[0])  # Of one game in the next round.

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
        self,
        dealt: NDArray[np.int32],
        played: NDArray[np.int32],
        strata: PostStrata,
        won_by_stratum: Floats,
    ) -> None:
        """Take in a round.

        Args:
            dealt: Its games, for each of the `periods`.
            played: By outcome too. A cell that was dealt a game must have played one.
            strata: Of all the rounds so far.
            won_by_stratum: An estimate of their wins in each.
        """
        cells = np.flatnonzero(dealt)  # Most are empty.
        sizes, outcomes = dealt[cells].astype(float), played[cells].astype(float)
        tries = outcomes.sum(axis=1)
        self._dealt[cells] += sizes
        self._played[cells] += tries
        self._won[cells] += outcomes @ self._wins
        self._sums[cells] += outcomes * (sizes / tries)[:, np.newaxis]
        self._squares[cells] += sizes**2 / tries
        self._estimate(np.flatnonzero(self._dealt), strata, won_by_stratum)

    def _estimate(self, cells: Integers, strata: PostStrata, won_by_stratum: Floats) -> None:
        shares, labels = strata.shares, cells // self.periods.shape[2]
        figures = labels // shares.shape[1]

        def by_label(values: Floats) -> Floats:
            return np.bincount(labels, values, shares.size).astype(float).reshape(shares.shape)

        def by_figure(values: Floats) -> Floats:
            return np.bincount(figures, values).astype(float)

        dealt, total, won = self._dealt[cells], self._played[cells], self._won[cells]
        self.games, sizes = by_figure(dealt).astype(np.int64), by_label(dealt).clip(1)
        means = np.stack([by_label(each) / sizes for each in self._sums[cells].T], axis=2)
        self.shares = (shares[..., np.newaxis] * means).sum(axis=1)
        self.shares /= self.shares.sum(axis=1, keepdims=True)  # What is sure stays exactly 1.

        # The variance had every game been played, and what the games that were not add to it.
        wins, weights = means @ self._wins, (shares / sizes).ravel()[labels]
        in_labels = (shares**2 * wins * (1 - wins) / sizes).sum(axis=1)
        if_all = (strata.variance(wins, won_by_stratum) + in_labels).clip(0)
        in_cell = np.where(total > 1, won * (total - won) / (total * (total - 1)).clip(1), 0.25)
        skipped = by_figure(weights**2 * in_cell * (self._squares[cells] - dealt))
        # As if one more game had gone the other way, since a rare outcome may not have come up.
        self.se = np.sqrt(if_all + skipped + 1 / by_figure(total) ** 2)

        between = (if_all * self.games - by_figure(weights * dealt * in_cell)).clip(0)
        doubt = self._doubt(cells)
        spread = by_figure(weights * dealt * np.sqrt(doubt))
        best = self._thinning(between.clip(_LEAST_VARIANCE), spread)[figures] / np.sqrt(doubt)
        periods = 2 ** np.log2(best.clip(1, _LONGEST_PERIOD)).round()
        self.periods.ravel()[cells] = periods
        self._variance = between + by_figure(weights * dealt * in_cell * periods)

    def _doubt(self, cells: Integers) -> Floats:
        """The variance to expect in each. Where games are few, other figures' like cells help."""
        total, places = self._played[cells], cells % self.periods[0].size
        upsets = np.minimum(self._won[cells], total - self._won[cells])
        usual = (np.bincount(places, upsets) + _DOUBT) / (np.bincount(places, total) + 2 * _DOUBT)
        rate: Floats = (upsets + 1) / (total + 1 / usual[places])
        return rate * (1 - rate)

    def _thinning(self, between: Floats, spread: Floats) -> Floats:
        """By figure, the best period for a cell, times the standard deviation within it.

        Thinning by t makes the variance of a game dealt `between + t * spread`, and plays a share
        `spread / t` of the games. The games are dealt once for all, as many as any figure needs.
        """
        alone = np.sqrt(between * self._prices / _SORTING)
        most = between.max() * np.geomspace(1.05, 8, 32)[:, np.newaxis]
        thinning = np.minimum(alone, (most - between) / spread)
        costs = (between + thinning * spread) * (_SORTING + self._prices * spread / thinning)
        best: Floats = thinning[(most[:, 0] + costs.sum(axis=1)).argmin()]
        return best
