"""All that it takes to do a run, or to do it again."""

import json
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from deckopt.results import Record
from deckopt.study.settings import Table

# Options that are short for a study key.
SHORTHANDS = {
    "searcher": "search.name",
    "method": "search.method",
    "games": "search.games",
    "time": "search.time",
    "top": "search.top",
}


class Listing(Record):
    """What advice on a decklist needs besides the study, so that the list is not read again."""

    commanders: dict[str, int]
    companion: dict[str, int]
    sideboard: dict[str, int]
    is_limited: bool
    spellings: dict[str, str]  # The names that Arena writes otherwise.
    remarks: list[str]  # On what may vary.


class Request(Record):
    name: str
    title: str
    question: str
    credit: str
    command: str
    folder: str
    seed: int
    points: list[tuple[Table, Table]] = Field(min_length=1)  # Swept settings, whole study.
    decks: list[Any] | None = None  # To score instead of searching.
    games_each: int | None = None
    notes: list[str] = Field(default_factory=list)
    listing: Listing | None = None  # If the result is to advise on a decklist.


def command_line(verb: str, study: str, settings: Mapping[str, Any], **options: Any) -> str:
    """The command that repeats a job; empty if its study has no name."""
    if not study:
        return ""
    settings = dict(settings)
    flags = {"run": SHORTHANDS, "compare": ("method", "games", "time"), "eval": ("method", "time")}
    options = {name: settings.pop(SHORTHANDS[name], None) for name in flags[verb]} | options
    options["set"] = [f"{key}={_toml(value)}" for key, value in settings.items()]
    words = ["deckopt", verb, study]
    for name, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            flag = f"--{name.replace('_', '-')}"
            if value is not None and value is not False:
                words += [flag] if value is True else [flag, str(value)]
    return shlex.join(words)


def deck_text(deck: Any) -> str:
    if isinstance(deck, Mapping):
        return ",".join(f"{name}={count}" for name, count in deck.items())
    return ",".join(map(str, deck)) if isinstance(deck, list) else str(deck)


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_toml(key)} = {_toml(each)}' for key, each in value.items())}}}"
    if isinstance(value, Sequence) and not isinstance(value, str):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
