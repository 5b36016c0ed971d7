"""The public functions on a study."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from deckopt.api.flags import naming_arguments
from deckopt.api.given_decks import DeckLike, deck_text, plain_deck, plain_decks
from deckopt.api.runs import new_run
from deckopt.errors import InputError, blaming, shown
from deckopt.game import Rules
from deckopt.objectives.objective import Objective
from deckopt.results import Comparison, Listener, Result, Tournament
from deckopt.runner.evaluator import Searcher
from deckopt.study.load import Source, Study, load_study
from deckopt.study.objective import named_objective
from deckopt.study.point import Context, Point
from deckopt.study.searchers import check_search, from_here
from deckopt.study.settings import (
    SHORTHANDS,
    TomlTable,
    command_line,
    plain,
    read_count,
    whole_number,
    with_shorthands,
)

if TYPE_CHECKING:
    import pandas

MethodChoice = Literal["auto", "exact", "sample"]
ObjectiveLike = Objective | Rules | Callable[..., Any]


@naming_arguments
def run(
    study: Source,
    *,
    searcher: str | Searcher | None = None,
    objective: ObjectiveLike | None = None,
    seed: int = 0,
    top: int | None = None,
    method: MethodChoice | None = None,
    games: int | str | None = None,
    time: float | None = None,
    direction: Literal["max", "min"] | None = None,
    require: str | Sequence[str] | None = None,
    pareto: str | Sequence[str] | None = None,
    across: Literal["mean", "worst"] | None = None,
    workers: int | None = None,
    settings: Mapping[str, Any] | None = None,
    cards: str | Path | None = None,
    allow_code: bool = False,
    scheduler: str | None = None,
    store: bool = True,
    on_progress: Listener | None = None,
) -> Result:
    """Search a study's decks and rank the best. Ctrl-C raises `Interrupted` with the best so far.

    Args:
        study: A bundled name, a path, or a dict shaped like a study file.
        searcher: A name from `deckopt list`, "file.py:Class", or a `Searcher`.
        objective: An `Objective`, a function or a game, in place of the study's own.
        seed: The same seed gives the same figures.
        top: How many decks to rank.
        method: "exact", "sample", or "auto" for exact where that is affordable.
        games: The budget of a sampled search, for each point of a sweep. "500k" works too.
        time: A limit in seconds, for the whole run.
        direction: "max" or "min", in place of the objective's own.
        require: Bounds on side metrics, such as `"mulligan_rate <= 0.15"`.
        pareto: Side metrics to trade off against the score. The ranking is then the whole front.
        across: One ranking for a whole sweep, by the "mean" score or the "worst" shortfall.
        workers: Threads; by default one for each core.
        settings: Changes to any of the study's keys, such as `{"objective.turns": 6}`.
        cards: A file of card data, for a study with `deck.list`.
        allow_code: Whether to run a Python file that the study names.
        scheduler: The address of a Dask cluster to work on.
        store: Whether to keep the run on disk, which `load_run`, `resume` and `explain` need.
        on_progress: Called a few times a second with the state of the run.

    Example:
        >>> deckopt.run("limited-curve", top=3).best.deck["land"]
        17
    """
    own = searcher if isinstance(searcher, Searcher) else None
    name = None if own else from_here(searcher) if isinstance(searcher, str) else searcher
    keys = {"searcher": name, "top": top, "method": method, "games": games, "time": time}
    goal = {"direction": direction, "require": require, "pareto": pareto, "across": across}
    loaded, settings = _load(study, settings, objective, own, **keys, **goal)
    options = {"seed": seed, "cards": cards, "allow_code": allow_code}
    command = "" if own or objective else command_line("run", loaded.name, settings, **options)
    request = loaded.request(cards, command, seed)
    context = Context.of(request, allow_code, objective=objective, searcher=own)
    return new_run(request, context).start(workers, scheduler, on_progress, store)


@naming_arguments
def evaluate(
    study: Source,
    decks: "DeckLike | Iterable[DeckLike] | pandas.DataFrame | Result",
    *,
    objective: ObjectiveLike | None = None,
    seed: int = 0,
    method: MethodChoice | None = None,
    games: int | str | None = None,
    time: float | None = None,
    direction: Literal["max", "min"] | None = None,
    require: str | Sequence[str] | None = None,
    pareto: str | Sequence[str] | None = None,
    across: Literal["mean", "worst"] | None = None,
    workers: int | None = None,
    settings: Mapping[str, Any] | None = None,
    cards: str | Path | None = None,
    allow_code: bool = False,
    scheduler: str | None = None,
    store: bool = True,
    on_progress: Listener | None = None,
) -> Result:
    """Score and compare the given decks. Arguments not listed here are those of `run`.

    Args:
        decks: One deck or several, each as its counts in the study's card order, or by name. A
            DataFrame has a deck in each row; that of a result's `to_frame` will do, as will
            the result itself, or what `read_list` returned.
        games: Games for each deck, if they are sampled.

    Example:
        >>> decks = [[17, 3, 8, 7, 4, 1], [17, 23, 0, 0, 0, 0]]
        >>> [deck.verdict for deck in deckopt.evaluate("limited-curve", decks).results[0].ranking]
        ['best', 'worse']
    """
    decks = plain_decks(decks)
    if not decks:
        raise InputError("There is no deck to score. Give a list of decks, such as [[19, 10, 11]].")
    keys = {"method": method, "games": games, "time": time}
    goal = {"direction": direction, "require": require, "pareto": pareto, "across": across}
    loaded, settings = _load(study, settings, objective, **keys, **goal)
    if (games := settings.pop("search.games", None)) is not None:  # The file's is for a search.
        with blaming("games"):
            games = read_count(games)
    loaded = _without_search(loaded, settings, "method", "time")
    options = {"games": games, "seed": seed, "cards": cards, "allow_code": allow_code}
    command = command_line("eval", loaded.name, settings, deck=[*map(deck_text, decks)], **options)
    request = loaded.request(
        cards, "" if objective else command, seed, decks=decks, games_each=games
    )
    context = Context.of(request, allow_code, objective=objective)
    return new_run(request, context).start(workers, scheduler, on_progress, store)


@naming_arguments
def replay(
    study: Source,
    deck: DeckLike,
    *,
    objective: ObjectiveLike | None = None,
    seed: int = 0,
    game: int = 0,
    settings: Mapping[str, Any] | None = None,
    cards: str | Path | None = None,
    allow_code: bool = False,
) -> list[str]:
    """One of the games that `evaluate` samples, line by line. A sweep gives its first point.

    Notes, such as on that, are logged as warnings.

    Args:
        deck: As for `evaluate`. The other arguments are those of `run`.
        game: The game's number, from 0.

    Example:
        >>> deckopt.replay("braintwist", [19, 10, 11])[-1]
        'Win'
    """
    loaded, settings = _load(study, settings, objective)
    request = _without_search(loaded, settings).request(cards, seed=seed)
    swept, table = request.points[0]
    first = ", ".join(f"{key} = {shown(value)}" for key, value in swept.items())
    notes = [f"This is the sweep's first point: {first}. Pick another with --set."]
    for note in request.notes + notes * (len(request.points) > 1):
        logging.getLogger("deckopt").warning(note)  # The lines returned are the game's alone.
    with blaming(request.name):
        point = Point(
            table, Context.of(request, allow_code, objective=objective), [plain_deck(deck)]
        )
        return point.objective.replay(np.array(point.given[0]), seed, whole_number("game", game, 0))


@naming_arguments
def compare(
    study: Source | Sequence[Source],
    searchers: Iterable[str | Searcher],
    *,
    repeats: int = 10,
    objective: ObjectiveLike | None = None,
    seed: int = 0,
    method: MethodChoice | None = None,
    games: int | str | None = None,
    time: float | None = None,
    workers: int | None = None,
    settings: Mapping[str, Any] | None = None,
    cards: str | Path | None = None,
    allow_code: bool = False,
    scheduler: str | None = None,
    store: bool = True,
    on_progress: Listener | None = None,
) -> Comparison | Tournament:
    """Run searchers on equal budgets, and score what each recommends afresh.

    Args:
        study: As for `run`. A list of several gives a `Tournament`, with mean ranks.
        searchers: `Searcher`s or names, which may carry options, as in `"t-test:paired=true"`.
        repeats: Searches by each, on successive seeds.
        games: The budget of each search; if exact, in decks. The rest are as for `run`.

    Example:
        >>> found = deckopt.compare("limited-curve", ["race", "random"], repeats=2, games=50_000)
        >>> len(found.searchers)
        2
    """
    from deckopt.study.tournament import ComparisonRequest, ComparisonRun

    entrants = searchers.split(",") if isinstance(searchers, str) else list(searchers)
    entrants = [from_here(each.strip()) if isinstance(each, str) else each for each in entrants]
    names = [each for each in entrants if isinstance(each, str)]
    is_several = not isinstance(study, str | Path | Mapping)
    sources = [study] if isinstance(study, str | Path | Mapping) else list(study)
    if not sources:
        raise InputError("There is no study to compare on. Name one or more.")
    keys = {"method": method, "games": games, "time": time}
    studies = [_load(source, settings, objective, **keys) for source in sources]
    subjects, settings = [loaded.name for loaded, _ in studies], studies[0][1]
    if twice := [name for name in subjects if name and subjects.count(name) > 1]:
        raise InputError(f"The study {twice[0]} is named twice. For more seeds, raise --repeats.")
    idle = settings.get("search.name", "auto") not in ("auto", *entrants)
    notes = ["search.name adds no searcher to a comparison: --searchers does."] * idle
    options = {"repeats": repeats, "seed": seed, "cards": cards, "allow_code": allow_code}
    command = command_line("compare", subjects, settings, searchers=",".join(names), **options)
    command = "" if objective or names != entrants else command
    request = ComparisonRequest(
        studies=[loaded.noting(*notes).request(cards, command, seed) for loaded, _ in studies],
        searchers=names,
        repeats=whole_number("repeats", repeats, 1),
        is_tournament=is_several,
    )
    comparison = ComparisonRun(request, allow_code, entrants, objective)
    return comparison.start(workers, scheduler, on_progress, store)


def objective(name: str, *, real_cards: bool = False, **options: Any) -> Objective:
    """An objective from `deckopt list objectives`, to pass to `run` or to put in a `Wrapper`.

    Args:
        name: Such as "mana-spent".
        real_cards: Of a name that has two forms, take the one that plays the cards of a list.
        options: Those of a study's `[objective]`, such as `turns=6`.

    Example:
        >>> early = deckopt.objective("mana-spent", turns=2)
        >>> deckopt.run("limited-curve", objective=early).best.deck["5-drop"]
        0
    """
    return named_objective(name, plain(options), real_cards)


def _load(
    study: Source,
    settings: Mapping[str, Any] | None,
    objective: ObjectiveLike | None = None,
    own_searcher: Searcher | None = None,
    /,
    **options: Any,
) -> tuple[Study, TomlTable]:
    """The study, and the settings with the options that are short for a key."""
    given = [(name, SHORTHANDS[name], v) for name, v in plain(options).items() if v is not None]
    merged, notes = with_shorthands(plain(settings or {}), given)
    own = ["objective"] * (objective is not None) + ["search"] * (own_searcher is not None)
    return load_study(study, merged, own).noting(*notes), merged


def _without_search(study: Study, settings: TomlTable, *used: str) -> Study:
    """For given decks. The file's [search] is for `run`, but settings were meant for this job."""
    study = study.for_given_decks()
    with blaming(study.name):
        return study.noting(*check_search(study.table, settings, used))
