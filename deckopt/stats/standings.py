"""Ranks decks and compares each with the leader. Higher is better."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deckopt.stats.estimates import Estimates, Floats, Integers

ROUNDING = 1e-12  # Exact scores this close, relative to their size, are equal.


@dataclass(frozen=True)
class Standings:
    """Every array is in order of rank."""

    order: Integers  # Where each deck stood in the input.
    scores: Estimates
    score_low: Floats  # Like `score_high`, on the objective's own scale.
    score_high: Floats
    gap: Floats
    gap_margin: Floats
    p_value: Floats | None
    could_be_best: NDArray[np.bool_]
    ahead_at_most: Floats  # How far each deck can be ahead of the leader.
    games_to_separate: int | None


def exact_standings(scores: Estimates, direction: int) -> Standings:
    order = np.argsort(-scores.mean, kind="stable")
    mean = scores.mean[order]
    gap, none = mean[0] - mean, np.zeros(len(mean))
    gap[gap <= ROUNDING * abs(mean[0])] = 0
    own = direction * mean
    return Standings(order, scores[order], own, own, gap, none, None, gap == 0, -gap, None)


def sampled_standings(scores: Estimates, direction: int, probability: bool) -> Standings:
    """`scores` are the objective's own times `direction`.

    The leader is picked by the same games that measure it, so the intervals hold for all decks
    at once, and the tests for all pairs at once.
    """
    from deckopt.stats import intervals  # Here, since exact runs do without scipy.

    order = np.argsort(-scores.mean, kind="stable")
    scores = scores[order]
    decks, rivals = len(scores), max(len(scores) - 1, 1)
    own = scores if direction > 0 else -scores
    low, high = intervals.score_interval(own, probability, intervals.ALPHA / 2 / decks)

    gap, swing = scores[0] - scores, intervals.swing(scores, probability)
    gap_margin = intervals.margin(gap, swing, intervals.ALPHA / (decks * rivals))
    p_value = np.minimum(intervals.p_value(gap, swing) * decks * rivals, 1.0)
    # Only the pairs with the true best deck in them can make this bound fail.
    ahead_at_most = intervals.margin(gap, swing, intervals.ALPHA / rivals) - gap.mean
    gap_margin[0] = ahead_at_most[0] = 0
    could_be_best = p_value >= intervals.ALPHA

    more = None
    if decks > 1 and could_be_best[1] and gap.mean[1] > ROUNDING * abs(scores.mean[0]):
        more = math.ceil(gap.games[1] * ((gap_margin[1] / gap.mean[1]) ** 2 - 1))
    return Standings(
        order, scores, low, high, gap.mean, gap_margin, p_value, could_be_best, ahead_at_most, more
    )
