"""Options that several commands share, so that each is spelled and checked in one place."""

import re
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from deckopt.study.settings import parse_settings

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Count(click.ParamType[int]):
    """A positive whole number, as people write large ones: 20000000, 20,000,000, 2e7 or 20M."""

    name = "count"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = re.sub(r"[,_](?=\d{3})", "", str(value).strip().lower())
        if match := re.fullmatch(r"(\d{1,20}(?:\.\d+)?(?:e\+?\d\d?)?)([kmb]?)", text):
            number = Decimal(match[1]) * 1000 ** ["", "k", "m", "b"].index(match[2])
            if 1 <= number <= 10**15 and number == int(number):
                return int(number)
        raise click.BadParameter(f"{value} is not a whole number from 1 to 1e15, such as 20M.")


def games(meaning: str) -> Decorator:
    return click.option("--games", type=Count(), metavar="N", help=meaning)


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


study = click.argument("study")
searcher = click.option("--searcher", metavar="NAME", help="One of those in `deckopt list`.")
seed = click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), default=0, metavar="N", help="Default: 0."
)
top = click.option("--top", type=click.IntRange(1), metavar="N", help="Decks to rank. Default: 10.")
method = click.option(
    "--method",
    type=click.Choice(["auto", "exact", "sample"]),
    help="Default: auto, which is exact where that is affordable.",
)
time = click.option(
    "--time", type=click.FloatRange(0, min_open=True), metavar="SECONDS", help="A time limit."
)
workers = click.option(
    "--workers", type=click.IntRange(1, 1024), metavar="N", help="Default: one for each core."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
settings = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    callback=lambda context, parameter, texts: parse_settings(texts),
    help="Change any study key, such as objective.turns=6. Repeatable.",
)
allow_code = click.option(
    "--allow-code", is_flag=True, help="Run the Python file that the study names."
)
cards = click.option(
    "--cards",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Read cards from this Scryfall or MTGJSON file and download nothing.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
output = together(
    click.option(
        "--export",
        "exports",
        type=click.Path(path_type=Path),
        multiple=True,
        metavar="FILE",
        help="Also write a .csv, .json, .md, .xlsx, .png, .svg or .html file. Repeatable.",
    ),
    as_json,
)
study_job = together(
    study, method, time, seed, settings, cards, allow_code, workers, scheduler, output
)
