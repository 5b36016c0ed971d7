"""Means over games that were dealt at random, corrected to the known chances of their strata."""

import numpy as np

from deckopt.stats.estimates import Floats, Integers

_FEWEST_EXPECTED = 12  # Games. A stratum that may well stay empty would bring a bias.
_TINY = np.finfo(float).tiny


class PostStrata:
    """Each game has one of a few labels, for each of several figures.

    Args:
        counts: The games by figure, class, stratum in the class, and label.
        chances: By figure, group, class and stratum: its chance for a game of that group.
        groups: By figure, the share of the games that was in each group.
        is_first_known: Whether the first group has its exact share, and not that of the games.
    """

    def __init__(
        self, counts: Floats, chances: Floats, groups: Floats, is_first_known: bool
    ) -> None:
        figures, classes, strata, labels = counts.shape
        self._chances, self._groups = chances.reshape(figures, -1, classes * strata), groups
        self._known = int(is_first_known)
        self._exact = (groups[:, np.newaxis] @ self._chances)[:, 0]
        exact = self._exact.reshape(figures, classes, strata)
        counts = counts.reshape(-1, labels)
        sizes = counts @ np.ones(labels)
        self._games = sizes.reshape(figures, -1).sum(axis=1)
        self._joins = _joins(exact * self._games.reshape(-1, 1, 1))
        joined = np.bincount(self._joins, sizes, exact.size)
        met = np.bincount(self._joins, exact.ravel(), exact.size) * (joined > 0)
        weights = met / met.reshape(figures, -1).sum(axis=1).repeat(classes * strata)
        self._used = np.flatnonzero(sizes)  # Most are empty.
        self._counts, self._sizes = counts[self._used], joined.clip(1)
        self._weights = weights / self._sizes  # Of one game.
        self._figures = self._used // (classes * strata)

    @property
    def shares(self) -> Floats:
        """By figure and label."""
        weighted = self._counts * self._weights[self._joins[self._used], np.newaxis]
        firsts = np.searchsorted(self._figures, np.arange(len(self._games)))
        shares: Floats = np.add.reduceat(weighted, firsts)
        return shares

    def variance(self, values: Floats, true_sums: Floats | None = None) -> Floats:
        """Of the estimated mean of these values, which go by figure and label.

        If each is just the mean of something over its label's games, give that thing's sums by
        stratum. The luck within a label then partly cancels with the correction. The variance
        within the labels is for the caller to add.
        """
        each, strata = values[self._figures], self._joins[self._used]
        own_sums = (self._counts * each).sum(axis=1)
        sums = np.bincount(strata, own_sums, len(self._sizes))
        squares = np.bincount(strata, (self._counts * each**2).sum(axis=1), len(self._sizes))
        means = sums / self._sizes
        spread = (squares - sums * means).clip(0) * self._sizes / (self._sizes - 1).clip(1)
        of_strata = (self._weights**2 * spread).reshape(len(values), -1).sum(axis=1)
        by_group = (self._chances @ means[self._joins].reshape(len(values), -1, 1))[..., 0]
        counted, shares = by_group[:, self._known :], self._groups[:, self._known :]
        counted -= ((counted * shares).sum(axis=1) / shares.sum(axis=1).clip(_TINY))[:, np.newaxis]
        by_group[:, : self._known] = 0  # What is left of each is the luck in the groups' shares.
        of_groups = (by_group**2 * self._groups).sum(axis=1) / self._games
        variance: Floats = of_strata + of_groups
        if true_sums is not None:
            expected = ((by_group * self._groups)[:, np.newaxis] @ self._chances)[:, 0]
            expected /= self._exact.clip(_TINY)
            luck = means[self._joins].reshape(expected.shape) - expected
            rest = true_sums - np.bincount(self._used, own_sums, len(self._sizes))
            variance -= 2 * (luck * rest.reshape(luck.shape)).sum(axis=1) / self._games**2
        return variance


def _joins(expected: Floats) -> Integers:
    """A rare stratum joins the likeliest of its class, or of the nearest class that is not rare."""
    figures, classes, _ = expected.shape
    places, order = np.arange(expected.size).reshape(expected.shape), np.arange(classes)
    likeliest = places[..., 0] + expected.argmax(axis=2)
    is_rare = expected.sum(axis=2) < _FEWEST_EXPECTED
    nearest = (abs(order - order[:, np.newaxis]) + classes * is_rare[:, np.newaxis]).argmin(axis=2)
    hosts = likeliest[np.arange(figures)[:, np.newaxis], nearest, np.newaxis]
    return np.where(expected < _FEWEST_EXPECTED, hosts, places).ravel()
