"""The commands on a decklist's mana base: `mana`, `lands` and `tune`."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

import deckopt
from deckopt.cli import options
from deckopt.cli.output import present

_judging = options.together(
    options.repeatable("--turn", "NAME=N", 'Judge a spell on that turn, as in "Karn Liberated=3".'),
    options.repeatable("--ignore", "NAME", "Do not count a spell."),
    options.mulligan,
)


@click.command(epilog=options.LIST_HELP)
@options.repeatable(
    "--in", "CARDS", 'Compare with the list that has these too: "3 Blood Moon".', name="add"
)
@options.repeatable("--out", "CARDS", 'And that lacks these: "2 Opt; 1 Island".', name="cut")
@options.games("Games to play, each for every spell. Default: as many as the margin needs.")
@_judging
@options.playing
@click.argument("other", required=False)
def mana(
    path: str, other: str | None, exports: Sequence[Path], as_json: bool, **given: Any
) -> None:
    """Give the chance to cast each spell of a decklist on curve.

    With OTHER, a second list, or with --in and --out, it shows what the change gains or costs.
    """
    present(partial(deckopt.mana, path, other, **given), as_json=as_json, exports=exports)


@click.command(epilog=options.LIST_HELP)
@options.lands(
    "The numbers to try. Default: 14-28 for 60 cards, and further if the best is at an end."
)
@options.games("Games for each number. Default: as many as take a few seconds in all.")
@_judging
@options.playing
def lands(path: str, exports: Sequence[Path], as_json: bool, **given: Any) -> None:
    """Find how many lands a decklist wants.

    The mix of its spells, and of its lands, stays in proportion. The list may be spells alone.
    """
    present(partial(deckopt.lands, path, **given), as_json=as_json, exports=exports)


def _price(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    if text is not None and not re.fullmatch(r"\$?\d{1,8}(\.\d+)?", text):
        raise click.BadParameter(f"{text} is not a price, such as 150 or 99.50.")
    return None if text is None else float(text.lstrip("$"))


def _dollars(flag: str, help: str) -> options.Decorator:
    return click.option(flag, callback=_price, metavar="DOLLARS", help=help)


@click.command(epilog=options.LIST_HELP)
@click.option(
    "--format",
    metavar="NAME",
    help="Consider every land that is legal in this format. Without one, it rebalances the lands "
    "that you have.",
)
@options.file("--collection", help="A list of the cards that you own. No others come in for free.")
@_dollars("--spend", "Give a shopping list for this much.")
@_dollars("--budget", "The most that the whole main deck may cost.")
@options.repeatable("--add", "CARD", 'Offer a card that may come in; "2 Name" offers up to two.')
@options.repeatable("--lock", "CARD", "Keep a card's count.")
@options.repeatable("--free", "CARD", "Let a utility land vary, or a spell give up its slot first.")
@options.lands("Let the number of lands be in this range.")
@click.option(
    "--life-price",
    type=options.Finite(0, 100),
    metavar="POINTS",
    help="Points of On curve that one life is worth. Default: 1, or 0.25 in Commander.",
)
@click.option(
    "--objective",
    metavar="NAME",
    help="on-curve, discount-index, mana-spent or kill-turn. Default: on-curve.",
)
@options.searcher
@options.top
@options.method
@options.games("The budget of the search.")
@options.time
@options.scheduler
@_judging
@options.playing
def tune(path: str, exports: Sequence[Path], as_json: bool, **given: Any) -> None:
    """Find better lands for a decklist, or all of them for spells alone.

    The spells, the utility lands and the number of lands stay, unless an option frees them. An
    export to a .txt file is the better list, for Arena or Moxfield.
    """
    present(partial(deckopt.tune, path, **given), as_json=as_json, exports=exports, extra=[".txt"])
