"""A comparison on one study or on several, kept in the store as it goes."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from functools import partial
from typing import Any

import numpy as np
from pydantic import BaseModel, Field
from pydantic_core import PydanticSerializationError

from deckopt.errors import InputError, blaming
from deckopt.results import Comparison, Interrupted, Listener, Progress, Standing, Tournament
from deckopt.runner.evaluator import Searcher
from deckopt.runner.request import Request
from deckopt.runner.run import not_stored, versions
from deckopt.runner.runner import Stopped, run_job
from deckopt.runner.store import StoredRun, create_run
from deckopt.runner.workers import Workers, start_workers
from deckopt.stats.estimates import Floats
from deckopt.stats.regrets import duel, mean_margin, places, repeats_needed, shares_solved
from deckopt.stats.standings import ROUNDING
from deckopt.study.compare import Contest, Ledger
from deckopt.study.point import Context
from deckopt.study.repeats import SHARES

_SAVE_SECONDS = 1.0
_LEDGERS = "repeats.json"


class ComparisonRequest(BaseModel):
    """All that it takes to do a comparison, or to do it again. It is stored as study.json."""

    studies: list[Request] = Field(min_length=1)
    searchers: list[str]  # Without any that a program gives as an object.
    repeats: int
    is_tournament: bool


class _Ledgers(BaseModel):
    studies: list[Ledger]


class ComparisonRun:
    """Checks every study at once, and then sees their contests through."""

    def __init__(
        self,
        request: ComparisonRequest,
        allow_code: bool,
        entrants: Sequence[str | Searcher] = (),
        objective: Any = None,
    ) -> None:
        """`entrants` and `objective` are a program's own, in place of those of the request."""
        self._request, self._contests = request, []
        self._can_resume = objective is None and len(entrants) <= len(request.searchers)
        for study in request.studies:
            with blaming(study.name):
                context = Context.of(study, allow_code, objective=objective)
                contest = Contest(study, context, entrants or request.searchers, request.repeats)
            contest.on_step = self._save_if_due
            self._contests.append(contest)
        self._title = request.studies[0].title
        if request.is_tournament:
            self._title = (
                f"Searchers on {len(self._contests)} stud{'ies' if self._contests[1:] else 'y'}"
            )
        self._stored: StoredRun | None = None
        self._notes: list[str] = []
        self._saved = -math.inf

    def start(
        self,
        workers: int | None,
        scheduler: str | None,
        listener: Listener | None,
        store: bool = True,
    ) -> Comparison | Tournament:
        about = self._request.studies[0].model_dump(include={"command", "seed"})
        about |= {"title": self._title, "kind": "comparison", "versions": versions()}
        about["python_objects"] = not self._can_resume
        with closing(start_workers(workers, scheduler)) as pool:
            try:
                if store:
                    self._stored = create_run(about, self._request.model_dump(mode="json"))
            except OSError as error:
                self._notes.append(not_stored(error))
            except PydanticSerializationError:
                self._notes.append("This result is not stored: its study holds a Python object.")
            with self._stored.held() if self._stored else nullcontext():
                return self._play(pool, listener)

    def resume(
        self,
        stored: StoredRun,
        workers: int | None,
        scheduler: str | None,
        listener: Listener | None,
    ) -> Comparison | Tournament:
        self._stored = stored
        with stored.held(), closing(start_workers(workers, scheduler)) as pool:
            if (stored.folder / _LEDGERS).exists():
                self._restore(stored)
            return self._play(pool, listener)

    def _restore(self, stored: StoredRun) -> None:
        try:
            ledgers = stored.read(_LEDGERS, _Ledgers.model_validate).studies
        except InputError:
            self._notes.append("The record of the repeats was damaged, so they began again.")
            return
        for contest, ledger in zip(self._contests, ledgers, strict=False):
            own = contest.ledger
            if (ledger.scoring, list(ledger.played)) == (own.scoring, list(own.played)):
                contest.ledger = ledger
            elif ledger.reference or any(ledger.played.values()):
                self._notes.append(
                    f"The objective or a searcher has changed since, so {contest.request.title} "
                    "began again."
                )

    def _play(self, pool: Workers, listener: Listener | None) -> Comparison | Tournament:
        found: list[Comparison] = []
        began = time.monotonic()
        try:
            for number, contest in enumerate(self._contests):
                before = time.monotonic() - began
                report = listener and partial(self._report, listener, number, before)
                with blaming(contest.request.name):
                    found.append(
                        contest.ledger.outcome
                        or run_job(contest.start, pool, title=self._title, listener=report)
                    )
        except KeyboardInterrupt as stop:
            found += [stop.answer] if isinstance(stop, Stopped) and stop.answer else []
            raise Interrupted(self._outcome(found, False) if found else None) from None
        finally:
            self._save()
        return self._outcome(found, True)

    def _report(self, listener: Listener, number: int, before: float, progress: Progress) -> None:
        """One study's progress, as that of them all."""
        count = len(self._contests)
        changes = {
            "detail": f"{progress.detail}; study {number + 1} of {count}",
            "fraction": (number + (progress.fraction or 0)) / count,
            "seconds": progress.seconds + before,
        }
        listener(progress.model_copy(update=changes) if count > 1 else progress)

    def _save_if_due(self) -> None:
        if time.monotonic() - self._saved > _SAVE_SECONDS:
            self._save()

    def _save(self) -> None:
        ledgers = _Ledgers(studies=[contest.ledger for contest in self._contests])
        self._keep(lambda stored: stored.write(_LEDGERS, ledgers.model_dump(mode="json")))
        self._saved = time.monotonic()

    def _keep(self, write: Callable[[StoredRun], None]) -> None:
        """Trouble with the store never stops the comparison: it goes in the notes."""
        try:
            if self._stored:
                write(self._stored)
        except OSError as error:
            self._notes += [not_stored(error)] * (not_stored(error) not in self._notes)

    def _outcome(self, found: list[Comparison], finished: bool) -> Comparison | Tournament:
        stored = self._stored
        plain = self._tournament(found, finished) if self._request.is_tournament else found[0]

        def noted() -> Comparison | Tournament:
            notes = [*plain.notes, *self._notes]
            return plain.model_copy(update={"run": stored and stored.id, "notes": notes})

        self._keep(lambda stored: stored.write_result(noted().to_dict(), finished))
        if stored and stored.finished:
            stored.delete(_LEDGERS)
        return noted()

    def _tournament(self, found: list[Comparison], finished: bool) -> Tournament:
        names = [study.name or study.title for study in self._request.studies]
        labels = [
            name if names.count(name) == 1 else f"{name} {number}"
            for number, name in enumerate(names, 1)
        ]
        ledgers = [contest.ledger for contest in self._contests]
        return Tournament(
            title=self._title,
            command=found[0].command,
            repeats=self._request.repeats,
            finished=finished,
            searchers=_standings(ledgers),
            studies=dict(zip(labels, found, strict=False)),
            repeats_needed=repeats_needed(len(ledgers[0].played)),
        )


def _standings(ledgers: Sequence[Ledger]) -> list[Standing]:
    """Regrets of different studies have no common scale, so only their order counts.

    Similar studies may share the luck of a seed, so a seed counts once, with its mean rank.
    """
    names = list(ledgers[0].played)
    by_study, solved = [], []
    for ledger in ledgers:
        if outcome := ledger.outcome:
            regrets = {record.name: record.regrets for record in outcome.searchers}
            rounding = ROUNDING * abs(outcome.best_score)
            by_study.append(places(np.array([regrets[name] for name in names]), rounding))
            solved.append([ledger.solved[name] for name in names])
    if not by_study:
        return []
    first, *rivals = sorted(
        map(partial(_standing, len(names)), names, np.mean(by_study, 0), np.mean(solved, 0)),
        key=lambda standing: standing.mean_rank,
    )
    standings = [first]
    for rival in rivals:
        found = duel(first.ranks, rival.ranks, len(names), ROUNDING)
        verdict = {"verdict": "worse" if found.is_better else "tied", "p_value": found.p_value}
        standings.append(rival.model_copy(update=verdict))
    return standings


def _standing(searchers: int, name: str, ranks: Floats, solved: Floats) -> Standing:
    mean, margin = float(ranks.mean()), mean_margin(ranks.tolist())
    return Standing(
        name=name,
        mean_rank=mean,
        rank_low=None if margin is None else max(mean - margin, 1),
        rank_high=None if margin is None else min(mean + margin, searchers),
        ranks=ranks.tolist(),
        found_best=float(solved[:, -1].mean()),
        solved_by_budget=shares_solved([*SHARES, 1], solved),
    )


def stored_outcome(stored: StoredRun) -> Comparison | Tournament:
    def parse(content: dict[str, Any]) -> Comparison | Tournament:
        return (Tournament if "studies" in content else Comparison).model_validate(content)

    return stored.read_result(parse)
