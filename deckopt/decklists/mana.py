"""Whether a list casts its spells on curve, alone or beside another: `deckopt mana`."""

import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.as_listed import as_listed
from deckopt.decklists.batches import TASK_SECONDS, Batches
from deckopt.document import Table
from deckopt.objectives.objective import Deck, Scores
from deckopt.objectives.real.on_curve.castability import Castability, castability
from deckopt.objectives.real.on_curve.objective import OnCurve
from deckopt.objectives.real.on_curve.survey import FullSurvey, QuickSurvey, Survey
from deckopt.objectives.real.on_curve.targets import Chances, Counts, Targets
from deckopt.results import Listener
from deckopt.runner.meter import Meter
from deckopt.runner.runner import run_job
from deckopt.runner.workers import Task, Workers
from deckopt.sim.real.on_curve.state import DELAYS, EARLY_GAME, LIFE, LIFE_SQUARED
from deckopt.stats.estimates import Estimates

# By default a spell is known as well as so many games would know a chance of one half.
DEFAULT_GAMES = 400_000
_FEWEST_GAMES, _SECONDS = 50_000, 3  # A list with slow games gets fewer.
_SURVEY_GAIN = 5  # A survey is about this much quicker than playing every game.
_SIDE_GAMES = 50_000  # The same, for the other chances.
_FEW_GAMES = 7_500  # With a survey: for the colours' losses, the land drops and the turn before.
_FEW_HANDS, _MOST_HANDS = 2_500, 10_000  # For life,
_LIFE_ERROR = 0.025  # which is known well enough once its margin is half of its last digit.
_SURVEY_TASK = 65_536  # Games. Each task plays one of every cell, so they must not be short.
LIFE_TURNS = EARLY_GAME  # In which life and tapped lands count.
TOTALS = ("on_curve", "mulligan_rate", "life_lost", "turns_held_back")


class Change(NamedTuple):
    """From one list to the other, on the same shuffles."""

    before: float
    after: float
    se: float  # Of the difference.


class Difference(NamedTuple):
    title: str  # Of the other list.
    cards: dict[str, int]  # The copies that it has more of, or below zero fewer.
    totals: dict[str, Change]  # By the names in `TOTALS`.
    spells: dict[str, Change]  # Those that both lists have.
    figures: Castability


class ManaCheck(NamedTuple):
    title: str
    conditions: str  # The start and the mulligans, as a sentence.
    seed: int
    figures: Castability
    left_out: dict[str, str]  # By card: what the game does not model.
    tables: list[Table]  # The objective's own.
    difference: Difference | None = None


def check_mana(
    real: RealDeck,
    settings: Mapping[str, Any],
    *,
    other: RealDeck | None = None,
    games: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    on_progress: Listener | None = None,
) -> ManaCheck:
    """`settings` changes keys of the study that has the list as its only deck.

    With `games`, or with two lists, every spell is played for in every game. Otherwise a `Survey`
    plays only what its margin needs.
    """
    lists = [real] if other is None else [real, other]
    sides = [as_listed(each, OnCurve, {"name": "on-curve"}, settings, games) for each in lists]
    objective, deck, games = sides[0]
    objective.refuse_prices()
    is_survey = games is None and other is None
    speed = objective.games_per_second() * (_SURVEY_GAIN if is_survey else 1)
    games = games or min(max(int(float(f"{_SECONDS * speed:.0e}")), _FEWEST_GAMES), DEFAULT_GAMES)
    title = settings.get("title", f"Mana of {real.list.title}")
    start = partial(_Checking, [side[:2] for side in sides], games, is_survey, seed)
    with closing(Workers(workers)) as pool:
        figures, changes = run_job(start, pool, title=title, listener=on_progress)
    left_out, tables = objective.partly_modelled(deck), objective.explain(deck)
    difference = None
    if other is not None:
        before, after = real.list.played, other.list.played
        cards = {name: after.get(name, 0) - before.get(name, 0) for name in before | after}
        totals = {name: changes.pop(name) for name in TOTALS}
        cards = {name: change for name, change in cards.items() if change}
        difference = Difference(other.list.title, cards, totals, changes, figures[1])
        left_out |= sides[1].objective.partly_modelled(sides[1].deck)
    return ManaCheck(title, objective.conditions, seed, figures[0], left_out, tables, difference)


class _Checking(Batches[tuple[list[Castability], dict[str, Change]]]):
    def __init__(
        self,
        sides: Sequence[tuple[OnCurve, Deck]],
        games: int,
        is_survey: bool,
        seed: int,
        meter: Meter,
    ) -> None:
        self._sides, self._games, self._is_survey, self._seed = sides, games, is_survey, seed
        self._side_games = min(games, _SIDE_GAMES)
        self._counted_games = _FEW_GAMES if is_survey else self._side_games
        self._hands = _FEW_HANDS if is_survey else self._side_games
        self._speed = sides[0][0].games_per_second()
        self.meter, self.stage = meter, "compiling"

    def run(self) -> tuple[list[Castability], dict[str, Change]]:
        self.stage = "playing"
        self.meter.on_tick()
        (first, deck), *others = self._sides
        self.meter.call(getattr, first, "targets")  # It may have to compile.
        for other, _ in others:
            other.pair_with(first)
        if others:
            chances, changes = self._compare()
        else:
            chances, changes = [self._chances(first.targets, deck, self._games)], {}
        pairs = zip(self._sides, chances, strict=True)
        return [castability(*side, main, self) for side, main in pairs], changes

    def progress(self) -> dict[str, Any]:
        sides = len(self._sides)
        budget = sides * (self._games + self._counted_games + sides * self._hands)
        budget = max(budget, self.meter.games)  # A survey deals as many as it finds that it needs.
        return {"budget": budget, "fraction": self.meter.games / budget}

    def estimate(self, targets: Targets, deck: Deck) -> Chances:
        return self._chances(targets, deck, self._side_games)

    def count(self, targets: Targets, deck: Deck) -> Chances:
        return self._chances(targets, deck, self._counted_games, FullSurvey)

    def play_hands(self, targets: Targets, deck: Deck) -> Scores:
        def summed(games: range) -> Scores:
            return np.array(self._summed(Targets.play_hands, targets, (deck,), games))

        hands, sums = self._hands, summed(range(self._hands))
        variance = sums[LIFE_SQUARED] / hands - (sums[LIFE] / hands) ** 2
        needed = min(int(variance / _LIFE_ERROR**2), _MOST_HANDS)
        if self._is_survey and needed > hands:
            hands, sums = needed, sums + summed(range(hands, needed))
        return sums / hands

    def _chances(
        self,
        targets: Targets,
        deck: Deck,
        games: int,
        kind: type[QuickSurvey | FullSurvey] = QuickSurvey,
    ) -> Chances:
        if not self._is_survey:
            counts = self._summed(Targets.count, targets, (deck,), range(games))
            return Chances.counted(Counts(*counts), games)
        # The first call of the kernel may have to compile it.
        survey: Survey = self.meter.call(kind, targets, deck, games)
        while dealt := survey.next_round():
            survey.add(*self._summed(kind.play, survey, (), dealt, _SURVEY_TASK))
        return survey.chances()

    def _summed(
        self,
        play: Callable[..., Any],
        subject: object,
        arguments: tuple[Any, ...],
        games: range,
        size: int | None = None,
    ) -> list[Any]:
        """The sum of each of its results, over tasks of so many games."""
        size = size or max(1, int(self._speed * TASK_SECONDS))
        parts = (games[first : first + size] for first in range(0, len(games), size))
        tasks = (Task(play, subject, (*arguments, self._seed, part), len(part)) for part in parts)
        totals: list[Any] = []

        def absorb(task: Task, result: Sequence[Any]) -> None:
            totals[:] = map(operator.add, totals, result) if totals else result

        self.meter.fold(b"mana", tasks, np.empty(0), absorb)
        return totals

    def _compare(self) -> tuple[list[Chances], dict[str, Change]]:
        chances, rows = [], []
        for objective, deck in self._sides:
            names = [objective.names[kind] for kind in objective.spells]
            sums = self._by_batch(_spells, objective, deck, self._games, 2 + 3 * len(names))
            _, mulligans, *spells = sums.sum(axis=1).tolist()
            counts = Counts(mulligans, *np.reshape(spells, (3, -1)))
            chances.append(Chances.counted(counts, self._games))
            facts = self._by_batch(_hands, objective, deck, self._side_games, 2)
            main = Estimates.from_sums(sums, self._games)
            found = Estimates.join(
                [main[:2], Estimates.from_sums(facts, self._side_games), main[2:]]
            )
            rows.append({name: found[row] for row, name in enumerate([*TOTALS, *names])})
        before, after = rows
        return chances, {
            name: Change(*before[name].mean, *after[name].mean, *(after[name] - before[name]).se)
            for name in before
            if name in after
        }

    def _by_batch(
        self, play: Callable[..., Scores], objective: OnCurve, deck: Deck, games: int, figures: int
    ) -> Scores:
        def task(batch: int, part: range) -> Task:
            return Task(play, objective, (deck, self._seed, part), len(part))

        return self.by_batch(games, self._speed, task, figures)


def _spells(objective: OnCurve, deck: Deck, seed: int, games: range) -> Scores:
    """Sums of On curve and of the mulligans, and then each of the spells' `Counts`."""
    counts, weights = objective.targets.count(deck, seed, games), objective.weights(deck)
    on_curve = weights @ counts.castable / max(weights.sum(), 1)
    return np.concatenate([[on_curve, counts.mulligans], *counts[1:]])


def _hands(objective: OnCurve, deck: Deck, seed: int, games: range) -> Scores:
    return objective.targets.play_hands(deck, seed, games)[[LIFE, DELAYS]]
