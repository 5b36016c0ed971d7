"""A run: one job for each point of a request, kept in the store as it goes."""

import dataclasses
import platform
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext, suppress
from functools import cache, lru_cache, partial
from importlib.metadata import version
from typing import Any, NamedTuple

from pydantic_core import PydanticSerializationError

from deckopt import files
from deckopt.errors import InputError, blaming
from deckopt.results import Advice, Build, Interrupted, Listener, Progress, Ranking, Result
from deckopt.runner.journal import Journal
from deckopt.runner.meter import Meter
from deckopt.runner.plan import Plan
from deckopt.runner.request import Request
from deckopt.runner.runner import Job, Stopped, run_job
from deckopt.runner.schedule import Schedule
from deckopt.runner.store import StoredRun, create_run
from deckopt.runner.sweep import Sweep
from deckopt.runner.workers import Workers, start_workers

_ROWS_AT_CTRL_C = 3000


class Prepared(NamedTuple):
    """One point, checked and ready to start."""

    plan: Plan
    start: Callable[[Plan, Meter], Job[Ranking]]
    notes: list[str]
    if_local: Callable[[], list[str]] = list  # More notes, for a result that is only local.
    code: Sequence[str] = ()  # Fingerprints of the files that searchers come from.


Prepare = Callable[[int], Prepared]  # From the number of a point.
Winner = tuple[dict[str, int], float]  # The best deck at a point, and its score there.
Advise = Callable[[Ranking], Advice]


class Across(NamedTuple):
    """How a sweep ends in one ranking."""

    name: str
    prepare: Callable[[list[Winner]], Prepared]


class Run:
    def __init__(
        self,
        request: Request,
        prepare: Prepare,
        advise: Advise | None,
        can_resume: bool = True,
        across: Across | None = None,
        name_builds: Callable[[Ranking], list[Build]] | None = None,
    ) -> None:
        self._across, self._name_builds = across, name_builds
        self._request, self._advise, self._can_resume = request, advise, can_resume
        self._prepare = lru_cache(1)(prepare)  # A long sweep's points would not fit in memory.
        self._rankings: list[Ranking] = []
        self._notes = list(request.notes)
        self._stored: StoredRun | None = None
        self._journal = Journal()
        self._schedule = Schedule(len(request.points))

    def start(
        self,
        workers: int | None,
        scheduler: str | None,
        on_progress: Listener | None,
        store: bool = True,
    ) -> Result:
        about = self._request.model_dump(include={"title", "command", "seed"})
        about["python_objects"] = not self._can_resume
        stored = None
        try:
            stored = create_run(about, self._request.to_dict()) if store else None
        except OSError as error:
            self._notes.append(not_stored(error))
        except PydanticSerializationError as error:
            raise InputError(
                f"The study holds a Python object, so it cannot be stored ({error}). Give only "
                'text, numbers, lists and tables. A game is named as "file.py:function".'
            ) from None
        try:
            return self.resume(stored, workers, scheduler, on_progress)
        except InputError:
            if stored and not self._journal.path:  # It never began, so there is nothing to resume.
                stored.remove()
            raise

    def resume(
        self,
        stored: StoredRun | None,
        workers: int | None,
        scheduler: str | None,
        listener: Listener | None,
    ) -> Result:
        self._stored = stored
        with stored.held() if stored else nullcontext():
            scoring = self._check_points()
            with closing(start_workers(workers, scheduler)) as pool:
                if stored:
                    self._open_journal(stored, scoring)
                try:
                    if finished := self._rank_points(pool, listener):
                        self._sum_up(pool, listener)
                    return self._result(finished)
                except KeyboardInterrupt as stop:
                    if isinstance(stop, Stopped) and stop.answer:
                        self._add(stop.answer)
                    self._shorten()
                    raise Interrupted(self._result(False) if self._rankings else None) from None
                except (Exception, SystemExit) as error:
                    if self._rankings and len(self._request.points) > 1:
                        self._keep_finished_points(error)
                    raise

    def _check_points(self) -> list[Any]:
        """Any mistake shows before the work starts, as far as a time limit lets us look."""
        scoring = []
        for point in map(self._prepare, range(len(self._request.points))):
            self._notes += point.notes
            scoring.append([*scoring_of(point.plan), *point.code])
            if not self._schedule.add(point.plan):
                break
        return scoring

    def _rank_points(self, pool: Workers, listener: Listener | None) -> bool:
        """False if the time did not reach to the last."""
        first, count = len(self._rankings), len(self._request.points)
        self._schedule.start(first)
        for number in range(first, count):
            if number > first and self._schedule.is_over:
                again = ""
                if self._resumes and self._stored:
                    again = f" `deckopt resume {self._stored.id}` goes on."
                self._notes.append(
                    f"Time ran out after {number:,} of the {count:,} points. "
                    f"Give it more time, or sweep fewer.{again}"
                )
                return False
            self._add(self._rank_point(number, pool, listener))
            if count > 1:
                self._journal.finish_point(self._rankings[-1])
        return True

    def _sum_up(self, pool: Workers, listener: Listener | None) -> None:
        """What is said of a sweep as a whole, once each point has its ranking."""
        points, request = self._rankings, self._request
        sweep = Sweep(
            request.title, points, lambda n: self._prepare(n).plan, self._schedule, pool, listener
        )
        try:
            if self._across:
                best = [(point.ranking[0].deck, point.ranking[0].score) for point in points]
                plan, start, notes, *_ = self._across.prepare(best)
                self._notes += notes
                with blaming(f"{request.name}, at all points at once".removeprefix(", ")):
                    found, notes = sweep.overall(
                        partial(start, plan), self._across.name, self._journal
                    )
                self._rankings = [found]
                self._notes += notes
            elif len(points) > 1 and request.decks is None:
                self._rankings, notes = sweep.try_winners()
                self._notes += notes
        except Stopped:
            raise KeyboardInterrupt from None  # What it salvaged is no point of the sweep.

    def _keep_finished_points(self, error: BaseException) -> None:
        done, count = len(self._rankings), len(self._request.points)
        step = f"Point {done + 1} of {count}" if done < count else "The step after the last point"
        self._notes.append(f"{step} failed: {str(error) or repr(error)}")
        self._result(False)
        if self._stored and self._stored.has_result:
            kept = (
                f"The points before it are kept ({done} of {count}). "
                f"To show or export them: deckopt report {self._stored.id}"
            )
            if type(error) is InputError:
                error.args = (f"{error}\n{kept}",)
            else:
                error.add_note(kept)

    def _shorten(self) -> None:
        """Ctrl-C cannot wait for huge rankings to be written and printed. A resume has them."""
        points = self._rankings
        if self._resumes and sum(len(point.ranking) for point in points) > _ROWS_AT_CTRL_C:
            most = _ROWS_AT_CTRL_C // len(points)
            self._notes.append(
                f"Only the first {most:,} decks of a ranking are here. Resume for all."
            )
            for number, point in enumerate(points):
                kept = [deck for deck in point.ranking if deck.rank <= most or deck.baseline]
                points[number] = point.model_copy(update={"ranking": kept})

    @property
    def _resumes(self) -> bool:
        return self._can_resume and self._stored is not None and not self._journal.notes

    def _open_journal(self, stored: StoredRun, scoring: list[Any]) -> None:
        self._journal = Journal(stored.folder / "journal.sqlite")
        about = stored.about()
        before = about.get("scoring") or [None]
        if before[: len(scoring)] != scoring[: len(before)]:
            if "scoring" in about:
                self._notes.append(
                    "The objective or the searcher has changed since, so the search began again."
                )
            self._journal.discard()
            with suppress(OSError):
                stored.write("run.json", about | {"scoring": scoring, "versions": versions()})
        self._rankings = list(self._journal.points)

    def _rank_point(self, number: int, pool: Workers, listener: Listener | None) -> Ranking:
        request, (plan, start, notes, if_local, _) = self._request, self._prepare(number)
        self._notes += notes
        label = f"{self._stored.id if self._stored else request.title}, point {number + 1}"
        plan = dataclasses.replace(plan, label=label, seconds=self._schedule.seconds(number))
        with blaming(request.name, request.points[number][0]):
            ranking = run_job(
                partial(start, plan),
                pool,
                title=request.title,
                listener=listener and partial(self._report, listener),
                journal=self._journal,
            )
        self._notes += if_local() if ranking.claim == "local" else []
        return ranking

    def _report(self, listener: Listener, progress: Progress) -> None:
        """A point's progress, as that of the whole sweep."""
        before, points = self._rankings, len(self._request.points)
        fraction = (len(before) + (progress.fraction or 0)) / points
        changes = {
            "detail": f"{progress.detail}; point {len(before) + 1} of {points}",
            "fraction": max(fraction, self._schedule.fraction),
            "seconds": progress.seconds + sum(each.seconds for each in before),
            "games": progress.games + sum(each.games for each in before),
            "budget": progress.budget and progress.budget * points,
        }
        listener(progress.model_copy(update=changes) if points > 1 else progress)

    def _add(self, ranking: Ranking) -> None:
        settings = self._request.points[len(self._rankings)][0]
        self._rankings.append(ranking.model_copy(update={"settings": settings}))

    def _result(self, finished: bool) -> Result:
        stored = self._stored
        if not finished:
            self._journal.save_points()
        result = Result(
            run=stored.id if stored else None,
            **self._request.model_dump(include={"title", "question", "credit", "command", "seed"}),
            finished=finished,
            results=self._rankings,
            notes=list(dict.fromkeys(self._notes + self._journal.notes)),
            advice=self._advise(self._rankings[0]) if self._advise else None,
            builds=self._name_builds(self._rankings[0]) if self._name_builds else [],
        )
        if stored is None:
            return result
        try:
            stored.write_result(result.to_dict(), finished)
            if finished:
                self._journal.discard()
        except OSError as error:
            return result.model_copy(update={"notes": [*result.notes, not_stored(error)]})
        return result


def scoring_of(plan: Plan) -> list[Any]:
    """What must stay the same for journalled scores to count. The speeds cut work into tasks."""
    objective = plan.objective
    speeds = f"{objective.games_per_second()} {objective.exact_seconds(2000)}"
    return [objective.version, getattr(objective, "fingerprint", ""), plan.method, speeds]


@cache
def versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("deckopt", "numpy", "numba")}
    return {"python": platform.python_version(), **packages}


def not_stored(error: OSError) -> str:
    return (
        f"This result is not stored: cannot write in {files.home()} ({error.strerror}). "
        "Free some space, or set DECKOPT_HOME to a folder that you can write in."
    )
