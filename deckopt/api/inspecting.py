"""What the dashboard asks between jobs: whether settings hold, and how a ranked deck plays."""

import json
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import numpy as np
from pydantic import BaseModel

from deckopt.api.arguments import land_text
from deckopt.api.browsing import FILE_OPTIONS
from deckopt.cards.legality import read_format
from deckopt.errors import InputError, UntrustedCodeError
from deckopt.results import Listener, Progress, Swap
from deckopt.runner import store
from deckopt.runner.meter import Meter
from deckopt.runner.request import stored_request, stored_result
from deckopt.runner.workers import Workers
from deckopt.study.explain import Asked, explain_run, read_within
from deckopt.study.load import load_study
from deckopt.study.point import Context, Point
from deckopt.study.settings import SHORTHANDS, flatten

StudyKey = tuple[str, str, str, tuple[str, ...]]  # The key, its value, its meaning and its choices.

_NOT_SETTINGS = ("format", "title", "question", "credit")
_READERS: dict[str, Callable[[Any], object]] = {
    "lands": land_text,
    "format": read_format,
    "within": read_within,
}


def check(verb: str, subject: str, options: Mapping[str, Any]) -> None:
    """Raise what a command's job would raise for these options, if that takes no games."""
    for name, read in _READERS.items():
        if options.get(name) is not None:
            read(options[name])
    for path in filter(None, map(options.get, FILE_OPTIONS)):
        if not Path(path).expanduser().is_file():
            raise InputError(f"There is no file {path}. Check the path.")
    if verb in ("run", "compare", "eval"):
        with suppress(UntrustedCodeError):  # That is asked about when the job starts.
            point = _point(subject, options)
            if verb == "run":
                point.plan_search()


def study_keys(study: str, options: Mapping[str, Any]) -> list[StudyKey]:
    """What `--set` can change, defaults included, but for what has an option of its own."""
    values: dict[str, Any] = {}
    for key, value in flatten(load_study(study).table).items():
        has_tables = isinstance(value, list) and any(isinstance(item, dict) for item in value)
        values |= flatten({key: dict(enumerate(value))}) if has_tables else {key: value}
    models: dict[str, BaseModel] = {}
    # Only the names count here, so that a wrong value leaves the other keys in view.
    names = {k: v for k, v in options["settings"].items() if k == "objective.name"}
    given = {key: options.get(key) for key in ("searcher", "cards", "allow_code")}
    with suppress(InputError):
        point = _point(study, given | {"settings": names})
        models["objective"] = point.objective
        if point.search.name != "auto":
            models["search"] = point.plan_search()[2]
    fields = flatten({section: type(model).model_fields for section, model in models.items()})
    values = flatten({section: model.model_dump() for section, model in models.items()}) | values
    keys = []
    for key, value in values.items():
        field, choices = fields.get(key), ()
        if field and (field.annotation is bool or get_origin(field.annotation) is Literal):
            choices = get_args(field.annotation) or (False, True)
        text = "(swept)" if f"sweep.{key}" in values else _text(value)
        if key not in _NOT_SETTINGS:
            keys.append((key, text, (field and field.description) or "", (*map(_text, choices),)))
    return sorted(keys, key=lambda each: not each[0].startswith("objective."))


def ranked_swaps(
    run: str, point: int, row: int, allow_code: bool, workers: int | None, on_progress: Listener
) -> list[Swap]:
    """What `explain` finds of a run's first deck, for any deck of its rankings."""
    asked = Asked("1%", point + 1, None, None)
    start = explain_run(store.find_run(run), asked, None, allow_code, row)
    with closing(Workers(workers)) as pool:
        meter = Meter(pool)
        meter.on_tick = partial(on_progress, Progress(title="Swaps", stage="playing"))
        return start(meter).swaps_alone()


def ranked_game(run: str, point: int, row: int, allow_code: bool, game: int) -> list[str]:
    """What `replay` gives, for a deck of a stored run. Its study and its list may be gone."""
    stored = store.find_run(run)
    request, ranked = stored_request(stored), stored_result(stored).results[point].ranking[row]
    played = Point(request.points[point][1], Context.of(request, allow_code), [ranked.deck])
    return played.objective.replay(np.array(played.given[0]), request.seed, game)


def _point(study: str, options: Mapping[str, Any]) -> Point:
    """The first of the study's sweep."""
    short = {key: options[name] for name, key in SHORTHANDS.items() if options.get(name)}
    request = load_study(study, options["settings"] | short).request(options.get("cards"))
    return Point(request.points[0][1], Context.of(request, bool(options.get("allow_code"))))


def _text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)
