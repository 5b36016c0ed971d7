"""The public function on a Limited pool."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from deckopt.api.arguments import (
    Lands,
    ListCall,
    ListLike,
    Mulligan,
    Smoothing,
    Start,
    entries,
    land_range,
    land_text,
)
from deckopt.api.flags import naming_arguments
from deckopt.api.runs import new_run
from deckopt.decklists.build import building
from deckopt.results import Listener, Result
from deckopt.study.point import Context
from deckopt.study.settings import SHORTHANDS


@naming_arguments
def build(
    pool: ListLike,
    *,
    ratings: str | Path | None = None,
    top: int | None = None,
    lock: str | Sequence[str] = (),
    colours: str | None = None,
    lands: Lands | None = None,
    start: Start | None = None,
    mulligan: Mulligan | None = None,
    smoothing: Smoothing | None = None,
    seed: int = 0,
    games: int | str | None = None,
    time: float | None = None,
    workers: int | None = None,
    settings: Mapping[str, Any] | None = None,
    cards: str | Path | None = None,
    describe: str | Path | None = None,
    scheduler: str | None = None,
    store: bool = True,
    on_progress: Listener | None = None,
) -> Result:
    """The best decks of 40 from a sealed pool or a draft. They are the result's `builds`.

    Args:
        pool: A list, as for `read_list`. A deck beside a sideboard is ranked too.
        ratings: A file of card ratings, such as 17Lands' card table.
        top: How many builds to give; by default 3.
        lock: Cards to play: "Name" for every copy, "1 Name" for just one, "0 Name" for none.
        colours: The colours that may be played, such as "URG".
        lands: A number or a range, such as "15-18"; by default 16 or 17.
        start: By default "both".
        mulligan, smoothing, describe: As for `mana`. The rest are as for `run`.

    Example:
        >>> files = {"ratings": "examples/ratings.csv", "cards": "examples/cards.jsonl"}
        >>> deckopt.build("examples/pool.txt", top=1, **files).builds[0].colours
        'UG'
    """
    lock = entries(lock)
    lands = land_text(lands, examples="15-18")
    options = dict(locals())
    call = ListCall("build", options.pop("pool"), **options)
    request = building(
        call.read(),
        call.settings(**SHORTHANDS),
        ratings=ratings,
        lock=lock,
        colours=colours,
        lands=land_range(lands),
        command=call.command,
        seed=call.seed,
    )
    return new_run(request, Context.of(request)).start(workers, scheduler, on_progress, store)
