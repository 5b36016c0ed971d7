"""The public functions on a stored run."""

from collections.abc import Iterable
from contextlib import closing

from deckopt.api.flags import naming_arguments
from deckopt.api.runs import new_run
from deckopt.api.studies import ObjectiveLike
from deckopt.errors import InputError
from deckopt.results import (
    AnyOutcome,
    Explanation,
    Interrupted,
    Listener,
    Result,
)
from deckopt.runner import store
from deckopt.runner.request import Request, stored_request, stored_result
from deckopt.runner.runner import Stopped, run_job
from deckopt.runner.workers import start_workers
from deckopt.study.point import Context
from deckopt.study.schema import StudySection, validate


def load_run(run: str | AnyOutcome = "last") -> AnyOutcome:
    """The result of a stored run, or of a stored comparison.

    Args:
        run: An id from `deckopt list runs` or `Result.run`, the result itself, or "last".

    Example:
        >>> deckopt.load_run(deckopt.run("limited-curve").run).title
        'Best Limited curve'
    """
    stored = _stored(run)
    if not stored.is_comparison:
        return stored_result(stored)
    from deckopt.study.tournament import stored_outcome

    return stored_outcome(stored)


@naming_arguments
def resume(
    run: str | AnyOutcome = "last",
    *,
    workers: int | None = None,
    allow_code: bool = False,
    scheduler: str | None = None,
    on_progress: Listener | None = None,
) -> AnyOutcome:
    """Go on with a stored run or comparison. It ends as an unbroken one would have.

    Args:
        run: As for `load_run`. The other arguments are those of `run`.

    Example:
        >>> deckopt.resume(deckopt.run("limited-curve").run).finished
        True
    """
    stored = _stored(run)
    if stored.finished:
        return load_run(stored.id)
    if stored.about().get("python_objects"):
        raise InputError(
            f"Run {stored.id} used an objective or a searcher from a Python program, "
            "which is not stored. Run that program again."
        )
    if stored.is_comparison:
        from deckopt.study.tournament import ComparisonRequest, ComparisonRun

        comparison = stored.read("study.json", ComparisonRequest.model_validate)
        _check_stored(stored, comparison.studies)
        return ComparisonRun(comparison, allow_code).resume(stored, workers, scheduler, on_progress)
    request = stored_request(stored)
    _check_stored(stored, [request])
    context = Context.of(request, allow_code)
    return new_run(request, context).resume(stored, workers, scheduler, on_progress)


def _stored(run: str | AnyOutcome) -> store.StoredRun:
    if not isinstance(name := getattr(run, "run", run), str):
        raise InputError(
            "There is no stored run to work on. Run the study without store=False, "
            "or give an id from `deckopt list runs`."
        )
    return store.find_run(name)


def _check_stored(stored: store.StoredRun, requests: Iterable[Request]) -> None:
    try:
        for _, table in (point for request in requests for point in request.points):
            validate(StudySection, table, "")
    except InputError:
        raise stored.damaged("study.json") from None


@naming_arguments
def explain(
    run: str | Result = "last",
    *,
    within: str | float = "1%",
    point: int | None = None,
    objective: ObjectiveLike | None = None,
    seed: int | None = None,
    games: int | str | None = None,
    workers: int | None = None,
    allow_code: bool = False,
    scheduler: str | None = None,
    on_progress: Listener | None = None,
) -> Explanation:
    """What each swap costs a run's first deck, and which counts stay close to the best score.

    Args:
        run: As for `load_run`.
        within: What counts as close: a share of the best score, or a number in its units.
        point: Of a sweep, from 1. By default the first.
        objective: The one that the run was given, if it came from a Python program.
        seed: By default the run's. The games are never those of the run.
        games: The budget, if the run sampled. By default, about 8 seconds of one core.
        workers, allow_code, scheduler, on_progress: As for `run`.

    Example:
        >>> deckopt.explain(deckopt.run("limited-curve")).ranges["2-drop"]
        (6, 11)
    """
    from deckopt.study.explain import Asked, explain_run

    start = explain_run(_stored(run), Asked(within, point, seed, games), objective, allow_code)
    with closing(start_workers(workers, scheduler)) as pool:
        try:
            return run_job(start, pool, title="Around the best deck", listener=on_progress)
        except Stopped:
            raise Interrupted(None) from None
