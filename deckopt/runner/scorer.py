"""Cuts requests for scores into tasks, and never plays the same game of a deck twice."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from deckopt.errors import InputError
from deckopt.objectives.derived import batches_of, members
from deckopt.objectives.objective import BATCHES, Decks, Objective, sign_of
from deckopt.runner.goal import MOST_ON_FRONT, Goal, Readings
from deckopt.runner.meter import Meter
from deckopt.runner.pace import is_engine, measure_pace
from deckopt.runner.workers import Task
from deckopt.space import DeckSpace
from deckopt.stats.estimates import Estimates, Floats, Integers
from deckopt.stats.fronts import front

Key = tuple[int, ...]  # A deck that can be hashed.

# Tasks are sized by the objective's own rough speeds, never by a timing or by the number of
# workers, so every machine adds the same numbers in the same order. Only a time limit, with an
# objective too slow to keep it, brings in a measured pace.
_TASK_SECONDS = 0.015
_PASS_TASKS = 4  # A pass over a space has longer tasks: listing decks costs, and holds the lock.
_LARGEST_PART = 65_536
_DECKS_A_STEP = 256
_FILING_SECONDS = 0.2
_BEST = 1e305  # Gaps and intervals need room above a score. A bad one may be a penalty of any size.


class Purpose(IntEnum):
    """Each gets a seed of its own, so that no game serves two."""

    SEARCH = 0
    UNPAIRED_SEARCH = 1
    CHOICES = 2
    CONFIRMATION = 3
    RESCORING = 4
    REFERENCE_SEARCH = 5
    SIFTING = 6
    OTHER_WINNERS = 16
    ACROSS = 17
    EXPLANATION = 18


def keys(decks: Decks) -> list[Key]:
    return list(map(tuple, decks.tolist()))


def sampled_scores(objective: Objective, decks: Decks, seed: int, games: int) -> Estimates:
    """On the calling thread, and without filing them."""
    sums = objective.sample_sums(decks, seed, range(games))
    return Estimates.from_sums(_checked(objective, decks, sums, BATCHES), games)


def derive_seed(seed: int, *purpose: int) -> int:
    return int(np.random.SeedSequence(seed, spawn_key=purpose).generate_state(1)[0])


class Scorer:
    """Scores here are turned so that higher is better. Exact ones are filed under 0 games.

    A goal's figures are measured on the same games, and filed beside the score.
    """

    def __init__(
        self,
        objective: Objective,
        meter: Meter,
        seed: int | None,
        paired: bool = True,
        goal: Goal | None = None,
    ) -> None:
        """With no seed, scores are exact. Unless `paired`, each deck has games of its own."""
        self._goal, self._own = goal or Goal(), objective
        self.objective = self._goal.measured(objective)
        self._width = len(members(self.objective))
        self.seed = seed
        self.paired = paired
        self.latest: dict[Key, tuple[float, float]] = {}  # Mean and standard error.
        self._meter = meter
        self._sums: dict[Key, dict[int, Floats]] = {}

    def games(self, deck: Key) -> list[int]:
        """The numbers of games at which the deck's score is on file."""
        return list(self._sums.get(deck, ()))

    def cost(self, deck: Key, games: int) -> int:
        """The games still to play, or 1 for an exact score still to work out."""
        if games in self._sums.get(deck, ()):
            return 0
        return max(games - self._start(deck, games), 1)

    def score(self, decks: Sequence[Key], games: int) -> Estimates:
        by_start = defaultdict(list)
        for deck in dict.fromkeys(decks):
            if games not in self._sums.get(deck, ()):
                by_start[self._start(deck, games)].append(deck)
        for start, missing in by_start.items():
            for first in range(0, len(missing), _DECKS_A_STEP):
                self._extend(missing[first : first + _DECKS_A_STEP], range(start, games))
        return self.recall(decks, games)

    def measure_pace(self, decks: Decks, limit: float) -> None:
        """Time the objective on some of these decks, so that tasks can be cut to fit the limit."""
        objective, seed, meter = self.objective, self.seed, self._meter
        if objective.solves_before_sampling or (seed is None and is_engine(objective)):
            return  # A trial would cost as much as a task, and the formulas hold.
        usual = _PASS_TASKS * self._exact_decks_a_task() if seed is None else self._games_a_task()
        scores, done = np.full((len(decks), self._width), np.nan), 0

        def trial(size: int) -> None:
            nonlocal done
            units, done = range(done, done + size), done + size
            if seed is None:
                rows = np.array(units) % len(decks)
                scores[rows] = exact_figures(objective, decks[rows])
            else:
                _sample(objective, slice(1), decks[:1], seed, units)

        def measure() -> Floats:
            pace = measure_pace(objective, meter, trial, usual, limit)
            return np.array([pace, done, *scores.ravel()])

        found = meter.remember(measure)
        scores = found[2:].reshape(scores.shape)
        meter.pace, known = float(found[0]), np.isfinite(scores[:, 0])
        if meter.pace and seed is None:  # Too costly to throw away.
            self._file(keys(decks[known]), 0, scores[known])
            meter.decks += int(known.sum())
        elif meter.pace:
            meter.games += int(found[1])

    def score_space(self, space: DeckSpace, keep: int) -> None:
        """Score every deck exactly, and file the best `keep`, or else the goal's front."""
        goal, width = self._goal, self._width
        subject = Pass(self._own, goal, self.objective, space)
        is_front = bool(goal.pareto) and keep < space.count
        room = min(MOST_ON_FRONT, space.count) if is_front else keep
        best = np.full((room, width + len(space.cards)), -np.inf)  # Rows of figures and counts.

        def absorb(task: Task, rows: Floats) -> None:
            if goal.is_plain and not len(rows := rows[rows[:, 0] > best[-1, 0]]):
                return
            old = best[best[:, 0] > -np.inf]
            both = np.concatenate([old, rows])
            chosen = _choose(subject, both[:, :width], keep, is_front)[:room]
            best[: len(chosen)], best[len(chosen) :] = both[chosen], -np.inf
            file(both[chosen[chosen >= len(old)]])  # Now, for the dashboard.

        def file(rows: Floats) -> None:
            self._file(keys(rows[:, width:].astype(np.int64)), 0, rows[:, :width])

        slow = self._exact_decks_a_task() == 1 and self._meter.deadline < np.inf
        parts = space.parts(1 if slow else decks_a_part(self.objective, self._meter.pace))
        tasks = (
            Task(_best_of_part, subject, (part, keep, is_front), decks=len(part)) for part in parts
        )
        try:
            self._meter.fold(b"space", tasks, best, absorb)
        finally:
            file(best[best[:, 0] > -np.inf])  # With those that a resume restored.

    def _start(self, deck: Key, games: int) -> int:
        return max((done for done in self._sums.get(deck, ()) if done < games), default=0)

    def recall(self, decks: Sequence[Key], games: int) -> Estimates:
        """A deck that is shown to fail a requirement gets a penalty in place of its score."""
        return self.read(decks, games).merit

    def read(self, decks: Sequence[Key], games: int) -> Readings:
        sums = np.array([self._sums[deck][games] for deck in decks])
        if self.seed is None:
            columns = [Estimates.exact(each) for each in sums.reshape(-1, self._width).T]
        else:
            by_figure = sums.reshape(-1, self._width, BATCHES).swapaxes(0, 1)
            columns = [
                Estimates.from_sums(each[:, :batches], games)
                if batches
                else Estimates.exact(each[:, 0] / games)
                for each, batches in zip(by_figure, self._batches, strict=True)
            ]
        return Readings(self._goal, self._own, columns)

    @cached_property
    def _batches(self) -> list[int]:
        """For each figure; 0 if it is exact even where the score is sampled."""
        figures = members(self.objective)
        return [0 if _has_no_games(self.objective, each) else batches_of(each) for each in figures]

    def _extend(self, decks: list[Key], games: range) -> None:
        counts = np.array(decks, np.int64)
        # The last column counts the work done, so that finished decks outlast a stop.
        state = np.zeros((len(decks), self._width * (1 if self.seed is None else BATCHES) + 1))
        if games.start:
            state[:, :-1] = [self._sums[deck][games.start] for deck in decks]
        due = time.monotonic() + _FILING_SECONDS

        def file_finished() -> None:
            nonlocal due
            finished = int(np.count_nonzero(state[:, -1] == max(len(games), 1)))
            self._file(decks[:finished], games.stop, state[:finished, :-1])
            due = time.monotonic() + _FILING_SECONDS

        def absorb(task: Task, rows: Floats) -> None:
            state[task.arguments[0]] += rows
            if time.monotonic() > due:  # A long step must have leaders to show before its end.
                file_finished()

        tasks = self._exact_tasks(counts) if self.seed is None else self._game_tasks(counts, games)
        try:
            self._meter.fold(
                f"{self.seed} {games}".encode() + counts.tobytes(), tasks, state, absorb
            )
        finally:
            file_finished()

    def _file(self, decks: list[Key], games: int, sums: Floats) -> None:
        for deck, row in zip(decks, sums, strict=True):
            self._sums.setdefault(deck, {})[games] = row
        found = self.recall(decks, games)
        for deck, mean, se in zip(decks, found.mean.tolist(), found.se.tolist(), strict=True):
            if games == max(self._sums[deck]):
                self.latest[deck] = mean, se

    def _exact_decks_a_task(self) -> int:
        return _decks_a_task(self.objective, self._meter.pace)

    def _games_a_task(self) -> int:
        if self._meter.pace:
            return max(int(_TASK_SECONDS / self._meter.pace), 1)
        return max(int(self.objective.games_per_second() * _TASK_SECONDS) // BATCHES, 1) * BATCHES

    def _exact_tasks(self, decks: Decks) -> Iterator[Task]:
        together = self._exact_decks_a_task()
        for first in range(0, len(decks), together):
            rows = slice(first, first + together)
            yield Task(_exact, self.objective, (rows, decks[rows]), decks=len(decks[rows]))

    def _game_tasks(self, decks: Decks, games: range) -> Iterator[Task]:
        size = self._games_a_task()
        slow = self.objective.solves_before_sampling and self._meter.deadline < np.inf
        together = max(size // len(games), 1) if self.paired and not slow else 1
        for first in range(0, len(decks), together):
            rows, seed = slice(first, first + together), self.seed
            if seed is not None and not self.paired:
                seed = derive_seed(seed, *decks[first].tolist())
            for start in range(0, len(games), size):
                part = games[start : start + size]
                arguments = rows, decks[rows], seed, part
                yield Task(_sample, self.objective, arguments, games=len(part) * len(decks[rows]))


def decks_a_part(objective: Objective, pace: float = 0.0) -> int:
    """For one task of an exact pass over a space."""
    return min(_PASS_TASKS * _decks_a_task(objective, pace), _LARGEST_PART)


def _decks_a_task(objective: Objective, pace: float) -> int:
    """To score exactly. The objective's formula is read where its start-up no longer counts."""
    each = pace or (objective.exact_seconds(2000) - objective.exact_seconds(1000)) / 1000
    return max(int(_TASK_SECONDS / max(each, 1e-9)), 1) if np.isfinite(each) else 1


def exact_figures(objective: Objective, decks: Decks) -> Floats:
    """A row for each deck: its score, and any figures of a goal."""
    return np.column_stack(
        [_checked(each, decks, each.exact(decks)) for each in members(objective)]
    )


def _exact(objective: Objective, rows: slice, decks: Decks) -> Floats:
    return np.column_stack([exact_figures(objective, decks), np.ones(len(decks))])


def _sample(objective: Objective, rows: slice, decks: Decks, seed: int, games: range) -> Floats:
    sums = [
        np.pad(exact_figures(each, decks) * len(games), ((0, 0), (0, BATCHES - 1)))
        if _has_no_games(objective, each)
        else _checked(each, decks, each.sample_sums(decks, seed, games), BATCHES)
        for each in members(objective)
    ]
    return np.column_stack([*sums, np.full(len(decks), len(games))])


def _has_no_games(whole: Objective, figure: Objective) -> bool:
    return figure is not whole and not figure.games_per_second()


class Pass(NamedTuple):
    """What the tasks of an exact pass over a space have in common."""

    objective: Objective
    goal: Goal
    measured: Objective  # `goal.measured(objective)`
    space: DeckSpace

    def read(self, figures: Floats) -> Readings:
        """From rows of `exact_figures`."""
        return Readings(self.goal, self.objective, [*map(Estimates.exact, figures.T)])


def _best_of_part(subject: Pass, part: range, keep: int, is_front: bool) -> Floats:
    decks = subject.space.chunk(part)
    if not len(decks):
        return np.empty((0, len(members(subject.measured)) + decks.shape[1]))
    figures = exact_figures(subject.measured, decks)
    chosen = _choose(subject, figures, keep, is_front)
    return np.column_stack([figures[chosen], decks[chosen]])


def _choose(subject: Pass, figures: Floats, keep: int, is_front: bool) -> Integers:
    """The rows of the best exact figures, or of their front. Of equals, the first come first."""
    readings = subject.read(figures)
    if is_front and len(rows := np.flatnonzero(~readings.fails())):
        return rows[front(readings.means[rows], keep)]
    merit, rank = readings.merit.mean, min(keep, len(figures))
    good = np.flatnonzero(merit >= np.partition(merit, -rank)[-rank]) if rank else np.arange(0)
    return good[np.argsort(-merit[good], kind="stable")[:keep]]


def _checked(objective: Objective, decks: Decks, given: Any, *row_shape: int) -> Floats:
    scores = np.asarray(given, np.float64)
    if scores.shape != (len(decks), *row_shape):
        raise InputError(
            f"The objective gave scores of shape {scores.shape} for {len(decks)} decks. "
            "Give one row for each deck; deckopt.testing.check_objective tells more."
        )
    if not np.isfinite(scores).all():
        deck = decks[np.nonzero(~np.isfinite(scores))[0][0]].tolist()
        raise InputError(f"The objective gave no finite number for the deck {deck}. Fix it.")
    scores = scores if sign_of(objective) > 0 else -scores
    if scores.max(initial=0) > _BEST:
        raise InputError("The objective gave scores too large to add up. Keep them below 1e300.")
    return scores
