"""What a study wants besides a high score, and how some decks measure up to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from deckopt.objectives.derived import Largest, Together, derive, is_defined
from deckopt.objectives.objective import Objective
from deckopt.stats import fronts
from deckopt.stats.estimates import Estimates, Floats, Integers
from deckopt.stats.standings import ALPHA, ROUNDING, Flags, lowest_of

# A deck that fails a requirement scores this or less, so every searcher prefers one that does not.
FAILS = -1e100
# The chance of wrongly ruling out a deck: 5 % among a search's 32 looks at it.
FAIL_ALPHA = ALPHA / 32
MOST_ON_SAMPLED_FRONT = 200
BEAT_ALPHA = ALPHA / MOST_ON_SAMPLED_FRONT**2  # The same, among the pairs of a whole front.
MOST_ON_FRONT = 20_000


@dataclass(frozen=True)
class Figure:
    """A side metric that a goal names."""

    name: str  # Among a deck's `metrics`.
    objective: Objective  # Gives it as it is shown, whichever way is better.
    sign: int  # 1 if higher is better.
    spelling: str = ""  # The user's own, if that is another.


@dataclass(frozen=True)
class Requirement:
    text: str
    figure: Figure
    bound: float
    is_strict: bool = False

    def slack(self, values: Floats) -> Floats:
        """How far within the bound, as a share of it. Below zero a deck fails."""
        within = self.figure.sign * (values - self.bound) / (abs(self.bound) or 1)
        return within + (-ROUNDING if self.is_strict else ROUNDING)


@dataclass(frozen=True)
class Goal:
    requirements: tuple[Requirement, ...] = ()
    pareto: tuple[Figure, ...] = ()  # The criteria of a front, after the score.
    is_worst_case: bool = False  # The score is the worst of several, one for each sweep point.

    @property
    def is_plain(self) -> bool:
        """Whether one mean of games says all about a deck."""
        return not (self.requirements or self.pareto or self.is_worst_case)

    @property
    def figures(self) -> list[Figure]:
        return [*self.pareto, *(requirement.figure for requirement in self.requirements)]

    def measured(self, objective: Objective) -> Objective:
        """All that is scored for each deck: the parts of the score, and then the figures."""
        parts = objective.sources if isinstance(objective, Largest) else [objective]
        sources = [*parts, *(figure.objective for figure in self.figures)]
        return objective if self.is_plain else derive(Together, objective.setup, sources=sources)


@dataclass(frozen=True)
class Readings:
    """Some decks' figures, all from the same games.

    docs/programmers/api.md lists what a searcher may use.
    """

    goal: Goal
    objective: Objective
    columns: Sequence[Estimates]  # One for each source of `goal.measured`.

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, rows: slice | Integers) -> Self:
        return type(self)(self.goal, self.objective, [column[rows] for column in self.columns])

    @property
    def parts(self) -> Sequence[Estimates]:
        """The score is the lowest of these. Only `across = "worst"` has several."""
        return self.columns[: len(self.columns) - len(self.goal.figures)]

    @property
    def figures(self) -> Sequence[Estimates]:
        """One for each of `goal.figures`, as it is shown."""
        return self.columns[len(self.parts) :]

    @property
    def score(self) -> Estimates:
        return lowest_of(self.parts)

    @property
    def criteria(self) -> list[Estimates]:
        """The score, then each figure of `goal.pareto`. Higher is better in all."""
        others = zip(self.goal.pareto, self.figures, strict=False)
        return [self.score, *(each if figure.sign > 0 else -each for figure, each in others)]

    @property
    def means(self) -> Floats:
        """A row for each deck, a column for each criterion."""
        return np.column_stack([each.mean for each in self.criteria])

    @property
    def slack(self) -> Floats:
        """A row for each deck, a column for each requirement. Below zero the deck fails it."""
        return self._by_requirement([each.slack(found.mean) for each, found in self._bounded])

    def slack_range(self, alpha: float) -> tuple[Floats, Floats]:
        """The least and the most that each slack can be. `alpha` is for one end of one."""
        ends = [
            np.sort(each.slack(np.array(interval(found, each.figure, alpha))), axis=0)
            for each, found in self._bounded
        ]
        least, most = (self._by_requirement([each[end] for each in ends]) for end in (0, 1))
        return least, most

    def meets(self, alpha: float) -> Flags:
        """Which decks are shown to meet every requirement."""
        return np.asarray((self.slack_range(alpha)[0] >= 0).all(axis=1))

    def fails(self, alpha: float = FAIL_ALPHA) -> Flags:
        """Which decks are shown to fail some requirement."""
        return np.asarray((self.slack_range(alpha)[1] < 0).any(axis=1))

    def beaten_by(self, rivals: Self, alpha: float = BEAT_ALPHA) -> Flags:
        """At [r, d], whether rival r is shown to dominate deck d."""
        if not len(self) or not len(rivals):
            return np.zeros((len(rivals), len(self)), bool)
        return fronts.beats(rivals.criteria, self.criteria, rivals._swings, alpha)

    def could_be_beaten(self, alpha: float = BEAT_ALPHA) -> Flags:
        """Which decks are not shown to be safe from domination by another of these."""
        return np.asarray(fronts.could_beat(self.criteria, self._swings, alpha).any(axis=0))

    @property
    def _swings(self) -> list[float]:
        if not any(each.games.any() for each in self.criteria):
            return [0.0] * len(self.criteria)

        from deckopt.stats import intervals  # Here, since exact runs do without scipy.

        objectives = [self.objective, *(each.objective for each in self.goal.pareto)]
        defined = [each[np.flatnonzero(is_defined(each.mean))] for each in self.criteria]
        return [
            intervals.swing(found, objective.probability) if len(found) else 0.0
            for found, objective in zip(defined, objectives, strict=True)
        ]

    @property
    def merit(self) -> Estimates:
        """The score; for a deck that fails, a far lower one that rises as it comes closer."""
        score = self.score
        if not self.goal.requirements or not (fails := self.fails()).any():
            return score
        penalty = FAILS * (1 - self.slack.clip(max=0).sum(axis=1))
        residuals = np.where(fails[:, np.newaxis], 0.0, score.residuals)
        return Estimates(np.where(fails, penalty, score.mean), score.games, residuals)

    @property
    def _bounded(self) -> list[tuple[Requirement, Estimates]]:
        return list(zip(self.goal.requirements, self.figures[len(self.goal.pareto) :], strict=True))

    def _by_requirement(self, columns: Sequence[Floats]) -> Floats:
        return np.reshape(columns, (len(columns), len(self))).T


def interval(found: Estimates, figure: Figure, alpha: float) -> tuple[Floats, Floats]:
    low, high = found.mean.copy(), found.mean.copy()
    if found.games.any() and len(rows := np.flatnonzero(is_defined(found.mean))):
        from deckopt.stats import intervals

        probability = figure.objective.probability
        low[rows], high[rows] = intervals.score_interval(found[rows], probability, alpha)
    return low, high
