"""Whether one searcher's regrets are smaller than another's, seed by seed.

Regrets are mostly zero or tiny, with a few that are huge, so a t-test sees little but those few.
Wilcoxon's signed-rank test assumes only that two equal searchers could swap places on any seed.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from deckopt.stats.estimates import Floats
from deckopt.stats.intervals import ALPHA, chance_interval

_MOST_EXACT = 300  # Differences. Beyond, the normal curve is close and far quicker.


class Duel(NamedTuple):
    """The first searcher against a rival."""

    wins: int
    losses: int
    p_value: float  # Two-sided, and multiplied by the number of pairs of searchers.
    is_better: bool


def duel(first: Sequence[float], rival: Sequence[float], searchers: int, rounding: float) -> Duel:
    """On the seeds that both have played. Regrets within `rounding` of each other are a draw.

    The first is picked by these same regrets, so the test allows for every pair of searchers.
    """
    leads = np.array([theirs - ours for ours, theirs in zip(first, rival, strict=False)])
    leads = leads[np.abs(leads) > rounding]
    better, worse = _luck(leads), _luck(-leads)
    p_value = min(min(better, worse) * searchers * (searchers - 1), 1.0)
    wins = int((leads > 0).sum())
    return Duel(wins, len(leads) - wins, p_value, p_value < ALPHA and better < worse)


def repeats_needed(searchers: int) -> int:
    """The fewest that can give a verdict, if one searcher wins them all."""
    return math.floor(math.log2(max(searchers * (searchers - 1), 2) / ALPHA)) + 1


def mean_margin(values: Sequence[float]) -> float | None:
    """Half the width of a 95 % t interval. One value gives none."""
    if (count := len(values)) < 2:
        return None
    root_of_squares = math.dist(values, [np.mean(values)] * count)  # np.std overflows near 1e200.
    quantile = -special.stdtrit(count - 1, ALPHA / 2)
    return float(quantile * root_of_squares / math.sqrt(count * (count - 1)))


def places(regrets: Floats, rounding: float) -> Floats:
    """Each searcher's rank on each seed, for a row of regrets from each. Equals share theirs."""
    behind = regrets[:, np.newaxis] - regrets
    ahead, level = (behind > rounding).sum(axis=1), (abs(behind) <= rounding).sum(axis=1)
    ranks: Floats = ahead + (level + 1) / 2
    return ranks


def shares_solved(
    budgets: Sequence[float], solved: ArrayLike
) -> list[tuple[float, float, float, float]]:
    """Each budget with the mean of its column, and a 95 % interval. A row is a seed's shares.

    It is Clopper and Pearson's, with a seed as one trial: a share varies no more than a yes or no.
    """
    if not (shares := np.asarray(solved, float)).size:
        return []
    low, high = chance_interval(shares.sum(axis=0), (1 - shares).sum(axis=0), ALPHA / 2)
    return list(
        zip(budgets, shares.mean(axis=0).tolist(), low.tolist(), high.tolist(), strict=True)
    )


def _luck(leads: Floats) -> float:
    """The chance that the losses would rank this low, if a coin gave each lead its sign.

    scipy approximates once leads are equal, as they often are, and then errs too often.
    """
    _, group, equal = np.unique(np.abs(leads), return_inverse=True, return_counts=True)
    ranks = (2 * np.cumsum(equal) - equal + 1)[group]  # Doubled, so that shared ranks are whole.
    lost = int(ranks[leads < 0].sum())
    if len(ranks) > _MOST_EXACT:
        return float(special.ndtr((2 * lost - ranks.sum()) / np.linalg.norm(ranks)))
    chances = np.zeros(lost + 1)  # Of each sum of lost ranks, up to the one seen.
    chances[0] = 1
    for rank in ranks:
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    return float(chances.sum())
