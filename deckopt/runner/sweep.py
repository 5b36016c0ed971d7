"""What follows a sweep's points: each winner is tried at the others, or all are ranked as one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from deckopt.results import Listener, Progress, Ranking, Showing
from deckopt.runner.journal import Journal
from deckopt.runner.meter import BudgetSpent, Meter
from deckopt.runner.plan import FEWEST_GAMES_A_DECK, Plan, is_affordable
from deckopt.runner.runner import Job, run_job
from deckopt.runner.schedule import Schedule
from deckopt.runner.scorer import Key, Purpose, Scorer, derive_seed
from deckopt.runner.workers import Workers
from deckopt.stats.standings import ALPHA, gaps_behind_first

_MOST_POINTS = 50  # Whose winners are tried at each other's points.
_SAMPLING_SECONDS = 2.0  # Of one core, for all the points together.

Counts = dict[str, int]


class Sweep:
    def __init__(
        self,
        title: str,
        points: Sequence[Ranking],
        plan_of: Callable[[int], Plan],
        schedule: Schedule,
        workers: Workers,
        listener: Listener | None,
    ) -> None:
        self._points, self._plan_of, self._listener = points, plan_of, listener
        self._schedule = schedule
        self._run = partial(
            run_job, workers=workers, title=title, listener=listener and self._report
        )

    def try_winners(self) -> tuple[list[Ranking], list[str]]:
        """The points, each with how its winner does at the others (`at_points`); and notes."""
        points = list(self._points)
        if len(points) > _MOST_POINTS:
            return points, []
        rows = self._visit([point.ranking[0].deck for point in points])
        if rows is None:
            return points, ["The time limit left out how each winner does at the other points."]
        pairs = zip(points, rows, strict=True)
        return [point.model_copy(update={"at_points": row}) for point, row in pairs], []

    def overall(
        self, start: Callable[[Meter], Job[Ranking]], across: str, journal: Journal
    ) -> tuple[Ranking, list[str]]:
        """The one ranking, with what all the points took and their objectives share; and notes."""
        self._schedule.allow_a_last_search()
        found: Ranking = self._run(start, journal=journal)
        rows = self._visit([found.ranking[0].deck])
        notes = [] if rows else ["The time limit left out how the first deck does at each point."]
        unproven = sum(point.searched and point.claim != "global" for point in self._points)
        if across == "worst" and unproven:
            notes.append(
                f"At {unproven} of the {len(self._points)} points a better deck may exist than the "
                "best one found, so the true shortfalls may be larger."
            )
        points, first = self._points, self._points[0].objective
        options = {
            key: value
            for key, value in first.options.items()
            if all(point.objective.options.get(key) == value for point in points)
        }
        name = " and ".join(dict.fromkeys(point.objective.name for point in points))
        measure = {"name": name, "version": first.version, "options": options}
        changes = {
            "objective": found.objective.model_copy(update=measure),
            "goal": found.goal.model_copy(update={"across": across}),
            "games": found.games + sum(point.games for point in points),
            "seconds": found.seconds + sum(point.seconds for point in points),
            "at_points": rows[0] if rows else [],
        }
        return found.model_copy(update=changes), notes

    def _visit(self, decks: Sequence[Counts]) -> list[list[Showing]] | None:
        """For each deck, its showings at the points where it is legal. None if time ran out."""
        columns = []
        for number, host in enumerate(self._points):
            plan = self._plan_of(number)
            if plan.seconds:
                if (seconds := self._schedule.spare) <= 0:
                    return None
                plan = replace(plan, seconds=seconds / (len(self._points) - number))
            visit = partial(Visit, decks, host, len(self._points), plan)
            if (column := self._run(visit)) is None:
                return None
            columns.append(column)
        return [list(filter(None, row)) for row in zip(*columns, strict=True)]

    def _report(self, progress: Progress) -> None:
        assert self._listener
        changes = {
            "detail": f"{progress.detail}; the whole sweep",
            "fraction": None,
            "seconds": progress.seconds + sum(point.seconds for point in self._points),
            "games": progress.games + sum(point.games for point in self._points),
            "budget": None,
        }
        self._listener(progress.model_copy(update=changes))


class Visit(Job[list[Showing | None] | None]):
    """Tries decks at one point, beside its winner.

    Gives a showing for each deck that is legal there, or None if the time did not suffice.
    """

    def __init__(
        self, decks: Sequence[Counts], host: Ranking, points: int, plan: Plan, meter: Meter
    ) -> None:
        self.meter, self.stage = meter, "measuring"
        self._host, self._points, self._plan = host, points, plan
        self._visitors = [self._key(deck) for deck in decks]

    def progress(self) -> dict[str, Any]:
        return {"detail": "other points' winners"}

    def run(self) -> list[Showing | None] | None:
        plan, host, winner = self._plan, self._host, self._host.ranking[0]
        decks = [*dict.fromkeys([tuple(winner.deck.values()), *filter(None, self._visitors)])]
        exact = not host.is_sampled and (
            plan.exact or is_affordable(plan.objective, len(decks), plan.seconds)
        )
        try:
            with self.meter.until(plan.seconds or math.inf):
                gaps, margins = self._gaps(decks, exact) if len(decks) > 1 else ([0.0], [0.0])
        except BudgetSpent:
            return None
        showings = {
            deck: Showing(
                settings=host.settings,
                deck=plan.space.named(deck),
                score=winner.score - plan.sign * gap,
                gap=gap,
                gap_low=gap - margin,
                gap_high=gap + margin,
                winner=winner.deck,
                winner_score=winner.score,
                method="exact" if exact else "sample",
            )
            for deck, gap, margin in zip(decks, gaps, margins, strict=True)
        }
        return [showings[deck] if deck else None for deck in self._visitors]

    def _key(self, deck: Counts) -> Key | None:
        space = self._plan.space
        counts = tuple(deck.get(card, 0) for card in space.cards)
        is_winner = counts == tuple(self._host.ranking[0].deck.values())
        is_whole = sum(counts) == sum(deck.values())
        return counts if is_whole and (is_winner or space.allows(np.array(counts))) else None

    def _gaps(self, decks: Sequence[Key], exact: bool) -> tuple[list[float], list[float]]:
        """Behind the first deck. The margins hold for the whole table of a sweep at once."""
        plan = self._plan
        seed = None if exact else derive_seed(plan.seed, Purpose.OTHER_WINNERS)
        scorer = Scorer(plan.objective, self.meter, seed)
        if plan.seconds:
            scorer.measure_pace(np.array(decks), plan.seconds)
        scores = scorer.score(decks, 0 if exact else self._games(len(decks)))
        alpha = ALPHA / 2 / self._points / (len(decks) - 1)
        gaps, margins = gaps_behind_first([scores], plan.objective.probability, alpha)
        return gaps.tolist(), margins.tolist()

    def _games(self, decks: int) -> int:
        plan = self._plan
        seconds = min(_SAMPLING_SECONDS / self._points, (plan.seconds or math.inf) / 4)
        games = int(plan.objective.games_per_second() * seconds / decks)
        return max(min(games, self._host.confirmation_games or games), FEWEST_GAMES_A_DECK)
