"""Options that several commands share, so that each is spelled and checked in one place."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from deckopt.errors import InputError
from deckopt.report.render.exports import FORMATS
from deckopt.study.settings import parse_settings, read_count

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

LIST_HELP = "LIST is a decklist in any common format, or - for standard input."
STARTS = ["play", "draw", "both"]
MULLIGANS = ["london", "paris", "none"]


class Count(click.ParamType[int]):
    """A positive whole number, such as 20M."""

    name = "count"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return read_count(value)
        except InputError as error:
            raise click.BadParameter(str(error)) from None


class Finite(click.FloatRange):
    """click's own range lets nan through, since it is neither too low nor too high."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a finite number, such as 30.", param, ctx)
        return number


class Whole(click.IntRange):
    """click's own message is "0 is not in the range x>=1"."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return super().convert(value, param, ctx)
        except click.BadParameter:
            end = "up" if self.max is None else f"to {self.max:,}"
            self.fail(f"{value!r} is not a whole number from {self.min} {end}.", param, ctx)


def number(
    flag: str, least: int, most: int | None, help: str = "", default: int | None = None
) -> Decorator:
    help = help if default is None else f"{help} Default: {default}.".strip()
    kind = Whole(least, most)
    return click.option(flag, type=kind, default=default, metavar="N", help=help)


def repeatable(flag: str, metavar: str, help: str, name: str = "", **more: Any) -> Decorator:
    """`name` is that of the public function's argument, if the flag's is another."""
    names = [flag, name] if name else [flag]
    return click.option(*names, multiple=True, metavar=metavar, help=f"{help} Repeatable.", **more)


def choice(flag: str, values: list[str], **more: Any) -> Decorator:
    return click.option(flag, type=click.Choice(values), **more)


def games(meaning: str) -> Decorator:
    return click.option("--games", type=Count(), metavar="N", help=f"{meaning} 5M is 5,000,000.")


def lands(help: str) -> Decorator:
    return click.option("--lands", metavar="N[-M]", help=help)


def _framing(flag: str, **more: Any) -> Decorator:
    """It goes straight to the code that exports, so no command has to pass it on."""

    def note(context: click.Context, parameter: click.Parameter, text: str | None) -> None:
        context.meta[flag] = text

    return click.option(flag, callback=note, expose_value=False, **more)


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


file = partial(click.option, type=click.Path(path_type=Path), metavar="FILE")

study = click.argument("study")
decklist = click.argument("path", metavar="LIST")
searcher = click.option("--searcher", metavar="NAME", help="From `deckopt list`, or FILE.py:CLASS.")
seed = number("--seed", 0, 2**63 - 1, default=0)
top = number("--top", 1, None, "Decks to rank. Default: 10.")
method = choice(
    "--method",
    ["auto", "exact", "sample"],
    help="Default: auto, which is exact where that is affordable.",
)
mulligan = choice("--mulligan", MULLIGANS, help="Default: london.")
smoothing = choice(
    "--smoothing",
    ["none", "arena"],
    help="arena picks opening hands as Arena's best-of-one seems to. Default: none.",
)
time = click.option(
    "--time", type=Finite(0, min_open=True), metavar="SECONDS", help="A time limit."
)
workers = number("--workers", 1, 1024, "Default: one for each core.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
settings = repeatable(
    "--set",
    "KEY=VALUE",
    "Change any study key, such as objective.start=draw.",
    name="settings",
    callback=lambda context, parameter, texts: parse_settings(texts),
)
allow_code = click.option(
    "--allow-code", is_flag=True, help="Run the Python files that the study or a flag names."
)
cards = file("--cards", help="Read cards from this Scryfall or MTGJSON file and download nothing.")
describe = file("--describe", help="Your own descriptions of cards, in TOML.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
_EXPORT_HELP = f"Also write a file, by its extension: {', '.join(FORMATS)}. Repeatable."
output = together(
    file("--export", "exports", multiple=True, help=_EXPORT_HELP),
    _framing(
        "--plot", metavar="N", help="Export only this plot: its number, or words of its title."
    ),
    _framing("--size", metavar="WxH", help="Of an exported picture, in inches: 6x4."),
    as_json,
)
job = together(method, time, seed, settings, cards, allow_code, workers, scheduler, output)
study_job = together(study, job)

# The options of every command that plays a list's cards.
playing = together(
    decklist,
    choice("--start", STARTS, help="Default: play."),
    smoothing,
    number(
        "--players",
        2,
        10,
        "Over 2 gives a free mulligan and a draw on turn one. Default: 2, or 4 for Commander.",
    ),
    click.option("--free-mulligan", is_flag=True, help="With two players too, as in Brawl."),
    describe,
    seed,
    settings,
    cards,
    workers,
    output,
)
