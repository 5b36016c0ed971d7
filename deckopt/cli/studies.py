"""The commands on a study, and on its stored runs."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

import deckopt
from deckopt.cli import options
from deckopt.cli.output import check_exports, deliver, inform, present, warn
from deckopt.errors import InputError
from deckopt.runner import store
from deckopt.study import catalogue
from deckopt.study.settings import command_line

_LATEST_RUNS = 5


def _goal_list(flag: str, metavar: str, help: str) -> options.Decorator:
    """Unless it is given, the study's own list stays."""
    return options.repeatable(flag, metavar, help, callback=lambda _, __, each: [*each] or None)


_goal = options.together(
    options.choice("--direction", ["max", "min"], help="Whether high or low scores are wanted."),
    _goal_list("--require", "BOUND", 'On a side metric, such as "mulligan_rate <= 0.15".'),
    _goal_list("--pareto", "METRIC", "Show the front of the score against this side metric."),
    options.choice("--across", ["mean", "worst"], help="One ranking for the whole sweep."),
)


@click.command()
@options.searcher
@options.top
@options.games("The budget of a sampled search, for each sweep point.")
@_goal
@options.study_job
def run(as_json: bool, exports: Sequence[Path], **given: Any) -> None:
    """Search a study's decks and rank the best.

    STUDY is a TOML file, or a name from `deckopt list`.
    """
    from deckopt.study.load import load_study

    # Only a study that tunes a decklist has one to export. Standard input can be read once.
    extra = []
    if given["study"] != "-" and any(path.suffix.lower() == ".txt" for path in exports):
        request = load_study(given["study"], given["settings"]).request(given["cards"])
        extra = [".txt"] if request.listing else []
    present(partial(deckopt.run, **given), as_json=as_json, exports=exports, extra=extra)


@click.command("eval")
@options.repeatable(
    "--deck",
    "COUNTS",
    "Such as 19,10,11 in the study's card order, or land=17,2-drop=23.",
    name="decks",
    required=True,
)
@options.games("Games for each deck, if they are sampled.")
@_goal
@options.study_job
def evaluate(as_json: bool, exports: Sequence[Path], **given: Any) -> None:
    """Score and compare the decks that you give."""
    present(partial(deckopt.evaluate, **given), as_json=as_json, exports=exports)


@click.command()
@click.option(
    "--searchers",
    default="race,hill-climb,t-test,tpe,random",
    show_default=True,
    metavar="NAMES",
    help="A name may carry options, as in t-test:paired=true.",
)
@options.number("--repeats", 1, None, default=10)
@options.games("The budget of each search. With --method exact, it counts decks.")
@click.argument("study", nargs=-1, required=True)
@options.job
def compare(study: Sequence[str], as_json: bool, exports: Sequence[Path], **given: Any) -> None:
    """Set searchers against each other, on equal budgets.

    With several studies, it also gives their mean ranks.
    """
    studies = study if len(study) > 1 else study[0]
    present(partial(deckopt.compare, studies, **given), as_json=as_json, exports=exports)


@click.command()
@options.study
@click.option("--deck", required=True, metavar="COUNTS", help="Such as 19,10,11.")
@options.number("--game", 0, None, default=0)
@options.seed
@options.settings
@options.cards
@options.allow_code
@options.as_json
def replay(as_json: bool, **given: Any) -> None:
    """Show one game, turn by turn.

    It is one of the games that `deckopt eval --method sample` scores with the same seed.
    """
    from deckopt.report.views.ranking import describe_game

    deliver(describe_game(deckopt.replay(**given), given["seed"], given["game"]), as_json=as_json)


@click.command("list")
@click.argument("what", type=click.Choice(catalogue.SECTIONS), required=False)
@options.as_json
def list_all(what: str | None, as_json: bool) -> None:
    """List studies, objectives, games, searchers and stored runs."""
    from deckopt.report.views.catalogue import document

    most = None if as_json or what else _LATEST_RUNS
    deliver(document(catalogue.contents(what, most), len(store.stored_runs())), as_json=as_json)


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default="study.toml")
@click.option("--from", "model", metavar="STUDY", help="Start from a copy of a bundled study.")
def new(file: Path, model: str | None) -> None:
    """Write a commented study to edit.

    FILE is study.toml unless you name another. It is never overwritten.
    """
    path = catalogue.write_study(file, model)
    inform(f"Wrote {path}. Edit it, or try it as it is: {command_line('run', str(path), {})}")


@click.command()
@click.argument("run", default="last")
@click.option(
    "--within",
    default="1%",
    metavar="MARGIN",
    help="What is close to the best score: a share of it, or a distance. Default: 1%.",
)
@options.number("--point", 1, None, "Of a sweep. Default: the first.")
@options.games("The budget, if the run sampled.")
@options.number("--seed", 0, 2**63 - 1, "Default: the run's.")
@options.file("--cards", hidden=True)
@options.allow_code
@options.workers
@options.scheduler
@options.output
def explain(cards: Path | None, as_json: bool, exports: Sequence[Path], **given: Any) -> None:
    """Show what each swap costs a run's best deck, and how flat the top is.

    RUN is an id from `deckopt list`, or `last`.
    """
    if cards:
        warn("--cards is not read, since the run has kept what it needs of its cards.")
    present(partial(deckopt.explain, **given), as_json=as_json, exports=exports)


@click.command()
@click.argument("run", default="last")
@options.output
def report(run: str, as_json: bool, exports: Sequence[Path]) -> None:
    """Show or export a stored run.

    RUN is an id from `deckopt list`, or `last`.
    """
    shown = deckopt.load_run(run).to_document()
    check_exports(exports, shown.files)
    deliver(shown, as_json=as_json, exports=exports)


@click.command()
@click.argument("run", default="last")
@options.workers
@options.scheduler
@options.allow_code
@options.output
def resume(as_json: bool, exports: Sequence[Path], **given: Any) -> None:
    """Go on with a run that was stopped.

    RUN is an id from `deckopt list`, or `last`.
    """
    from deckopt.runner.request import stored_request

    stored = store.find_run(given["run"])
    if stored.finished:
        inform(f"Run {stored.id} has finished already. This is its result.")
    has_list = exports and not stored.is_comparison and stored_request(stored).has_decklist
    extra = [".txt"] if has_list else []
    present(partial(deckopt.resume, **given), as_json=as_json, exports=exports, extra=extra)


@click.command()
@click.argument("runs", nargs=-1)
@click.option(
    "--older-than",
    "days",
    type=options.Finite(0),
    metavar="DAYS",
    help="Every run that started longer ago; 0 for all.",
)
def remove(runs: Sequence[str], days: float | None) -> None:
    """Delete stored runs.

    Each of RUNS is an id from `deckopt list`, or `last`.
    """
    if not runs and days is None:
        raise InputError("Name the runs to delete, or give --older-than DAYS.")
    removed = list(dict.fromkeys(map(store.find_run, runs)))
    for run in removed:
        run.remove()
    for run in store.runs_older_than(days) if days is not None else ():
        try:
            run.remove()
            removed.append(run)
        except InputError as error:  # One that is running must not hold up the rest.
            warn(str(error))
    inform(f"Deleted {len(removed)} run{'' if len(removed) == 1 else 's'}.")
