"""Maps the decks around the best: the best one at each count of each card, and how many are close.

A space that can be scored whole is. In any other, only the hill of the best deck is explored.
Scores here are turned so that higher is better.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from deckopt.results import Counting
from deckopt.runner.goal import Readings
from deckopt.runner.meter import Meter
from deckopt.runner.plan import Plan
from deckopt.runner.scorer import Key, Pass, Scorer, decks_a_part, exact_figures, keys
from deckopt.runner.workers import Task
from deckopt.space import DeckSpace
from deckopt.stats.estimates import Floats
from deckopt.stats.standings import ROUNDING

STEPS = (0.1, 0.25, 0.5, 1.0, 2.0, 5.0)  # Multiples of the margin, within which decks are counted.
_EXPANDED_AT_ONCE = 32
_CANDIDATES = 3  # For the best deck at a count, where the scores are sampled.
_FOR_NOISE = 50  # The highest decks, whose errors stand for all.
_PROFILES_SHARE = 0.7  # Of the decks that may be explored. The rest are for counting.

Margin = Callable[[float], float]  # From the best score.


@dataclass(frozen=True)
class Landscape:
    best: Key
    ridges: list[Key]  # The best deck at each count of each card; if sampled, a few that may be.
    within: dict[float, int]  # By step, the decks that are that close to the best.
    counting: Counting
    decks_scored: int
    is_whole: bool  # Every legal deck was scored.
    was_cut_short: bool = False  # A count was still within the margin where the exploring ended.
    was_closed: bool = True  # All the neighbours of the decks within the margin were scored.
    heights: dict[Key, float] = field(default_factory=dict)  # Of the decks that were explored.
    noise: float = 0.0  # The usual standard error of a deck's distance from the first one.


def heights(readings: Readings) -> Floats:
    """The scores; minus infinity where the measured figures fail a requirement."""
    return np.where((readings.slack >= 0).all(axis=1), readings.score.mean, -np.inf)


def floor(best: float, margin: float) -> float:
    """The lowest score that is within the margin, rounding aside."""
    return best - margin - ROUNDING * abs(best)


def count_within(scores: Iterable[float], best: float, margin: float) -> int:
    return sum(score >= floor(best, margin) for score in scores)


def survey(plan: Plan, meter: Meter, height: float, margin: Margin) -> Landscape:
    """Scores every deck exactly. `height` is the best score known."""
    space = plan.space
    subject = Pass(plan.objective, plan.goal, plan.measured, space)
    floors = np.array([floor(height, step * margin(height)) for step in STEPS])
    ridges, counts = _no_ridges(space), np.zeros(len(STEPS))

    def absorb(task: Task, found: Any) -> None:
        is_higher = found[0][..., 0] > ridges[..., 0]
        ridges[is_higher] = found[0][is_higher]
        counts[...] += found[1]

    parts = space.parts(decks_a_part(subject.measured))
    tasks = (Task(_survey_part, subject, (part, floors), decks=len(part)) for part in parts)
    meter.fold(b"survey", tasks, counts, absorb)
    top = ridges[0, ridges[0, :, 0].argmax()]
    if top[0] > height + ROUNDING * abs(height):  # So the margins were measured from too low.
        return survey(plan, meter, float(top[0]), margin)
    found = keys(ridges[ridges[..., 0] > -np.inf][:, 1:].astype(np.int64))
    within = dict(zip(STEPS, map(int, counts), strict=True))
    return Landscape(tuple(top[1:].astype(int).tolist()), found, within, "exact", space.count, True)


def _no_ridges(space: DeckSpace) -> Floats:
    """At [column, count] there is room for a score, and then its deck."""
    kinds = len(space.cards)
    return np.full((kinds, space.most.max() + 1, 1 + kinds), -np.inf)


def _survey_part(subject: Pass, part: range, floors: Floats) -> tuple[Floats, Floats]:
    decks, ridges = subject.space.chunk(part), _no_ridges(subject.space)
    if not len(decks):
        return ridges, 0 * floors
    scores = heights(subject.read(exact_figures(subject.measured, decks)))
    for ridge, counts in zip(ridges, np.ascontiguousarray(decks.T), strict=True):
        highest = np.full(len(ridge), -np.inf)
        np.maximum.at(highest, counts, scores)
        rows = np.flatnonzero(scores == highest[counts])
        rows = rows[np.unique(counts[rows], return_index=True)[1]]  # Of equals, the first.
        ridge[counts[rows]] = np.column_stack([scores[rows], decks[rows]])
    return ridges, np.array([np.count_nonzero(scores >= each) for each in floors], np.float64)


class Explorer:
    """Scores a limited number of decks, all on the same games, so that the hills stand still."""

    def __init__(self, space: DeckSpace, scorer: Scorer, games: int, most_decks: int) -> None:
        self._space, self._scorer, self._games, self._most = space, scorer, games, most_decks
        self._heights: dict[Key, float] = {}
        self._ridges: dict[tuple[int, int], Key] = {}
        self._best: Key = ()

    def explore(self, start: Key, margin: Margin) -> Landscape:
        space = self._space
        is_whole = is_closed = space.can_list and space.count <= self._most
        was_cut_short = False
        self._score([start])
        if is_whole:
            for decks in space.chunks():
                self._score(keys(decks))
        else:
            self._score(self._around(start))
            was_cut_short = self._walk_ridges(margin)
            is_closed = self._flood(margin)
        scores, top = self._heights.values(), self._heights[self._best]
        steps = STEPS if is_whole else [step for step in STEPS if step <= 1]
        within = {step: count_within(scores, top, step * margin(top)) for step in steps}
        counting: Counting = "exact" if is_whole else "lower bound"
        return Landscape(
            self._best,
            self._candidates(),
            within,
            "estimate" if self._games else counting,  # Luck lifts decks too, so that is no bound.
            len(scores),
            is_whole,
            was_cut_short,
            is_closed,
            self._heights,
            self._noise(start),
        )

    def _noise(self, start: Key) -> float:
        highest = heapq.nlargest(_FOR_NOISE, self._heights, key=self._heights.__getitem__)
        scores = self._scorer.read([start, *highest], self._games).score
        return float((scores[1:] - scores[0]).se.mean())

    def _candidates(self) -> list[Key]:
        decks, scores = np.array([*self._heights]), np.array([*self._heights.values()])
        order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > -np.inf)]
        decks, each = decks[order], _CANDIDATES if self._games else 1
        return [
            deck
            for column, count in self._ridges
            for deck in keys(decks[np.flatnonzero(decks[:, column] == count)[:each]])
        ]

    def _walk_ridges(self, margin: Margin) -> bool:
        """Outward from the best deck, a count at a time for all cards in turn, until far down.

        True if a walk had to stop while it was still within the margin.
        """
        walks = [(k, self._best[k], sign) for k in self._space.free.tolist() for sign in (1, -1)]
        while walks and len(self._heights) < _PROFILES_SHARE * self._most:
            column, count, sign = walks.pop(0)
            self._try_swaps(column, count, count + sign)
            if (column, count + sign) not in self._ridges:
                continue
            deck = self._climb(column, count + sign)
            top = self._heights[self._best]
            if self._heights[deck] >= floor(top, STEPS[-1] * margin(top)):
                walks.append((column, count + sign, sign))
        top = self._heights[self._best]
        ends = (self._heights[self._ridges[column, count]] for column, count, _ in walks)
        return any(end >= floor(top, margin(top)) for end in ends)

    def _climb(self, column: int, count: int) -> Key:
        """The best deck that can be reached with that count fixed."""
        while len(self._heights) < _PROFILES_SHARE * self._most:
            before = self._ridges[column, count]
            self._try_swaps(column, count, count)
            if self._ridges[column, count] == before:
                break
        return self._ridges[column, count]

    def _try_swaps(self, column: int, count: int, to: int) -> None:
        """Of the best deck at that count, those that leave it with `to` copies."""
        around = self._around(self._ridges[column, count])
        self._score([deck for deck in around if deck[column] == to])

    def _flood(self, margin: Margin) -> bool:
        """The neighbours of each deck within the margin, the best first. False if cut short."""
        queue = [(-height, deck) for deck, height in self._heights.items()]
        heapq.heapify(queue)
        while True:
            top, around = self._heights[self._best], dict[Key, None]()
            for _ in range(_EXPANDED_AT_ONCE):
                if queue and -queue[0][0] >= floor(top, margin(top)):
                    around |= dict.fromkeys(self._around(heapq.heappop(queue)[1]))
            if not around:
                return True
            new = [deck for deck in around if deck not in self._heights]
            room = self._most - len(self._heights)
            self._score(new[: max(room, 0)])
            if len(new) > room:
                return False
            for deck in new:
                heapq.heappush(queue, (-self._heights[deck], deck))

    def _around(self, deck: Key) -> list[Key]:
        return keys(self._space.neighbours(np.array(deck)))

    def _score(self, decks: Sequence[Key]) -> None:
        if not (new := [deck for deck in decks if deck not in self._heights]):
            return
        self._scorer.score(new, self._games)
        readings = self._scorer.read(new, self._games)
        # The start was confirmed to meet any requirement, whatever these few games say.
        found = heights(readings) if self._heights else readings.score.mean
        self._heights.update(zip(new, found.tolist(), strict=True))
        for deck, height in zip(new, found.tolist(), strict=True):
            if height > self._heights.get(self._best, -math.inf):
                self._best = deck
            for place in enumerate(deck):
                if height > self._heights.get(self._ridges.get(place, ()), -math.inf):
                    self._ridges[place] = deck
