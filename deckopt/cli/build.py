"""The command on a Limited pool."""

import atexit
import gc
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

import deckopt
from deckopt.cli import options
from deckopt.cli.output import present


@click.command(epilog="POOL is a list of cards in any common format, or - for standard input.")
@click.argument("path", metavar="POOL")
@options.file("--ratings", help="17Lands' card table, or any table of names and ratings.")
@options.number("--top", 1, None, "Builds to show. Default: 3.")
@options.repeatable(
    "--lock", "CARD", 'Play every copy of a card; "1 Name" plays just one, and "0 Name" none.'
)
@click.option("--colours", metavar="LETTERS", help="Play only these colours, such as UR or URG.")
@options.lands("The number of lands. Default: 16-17.")
@options.choice("--start", options.STARTS, help="Default: both.")
@options.mulligan
@options.smoothing
@options.games("The budget of the search.")
@options.time
@options.describe
@options.together(options.seed, options.settings, options.cards, options.workers, options.scheduler)
@options.output
def build(path: str, exports: Sequence[Path], as_json: bool, **given: Any) -> None:
    """Find the best 40 cards in a sealed pool or a draft.

    If the pool is a deck with a sideboard, that deck is ranked too. An export to a .txt file is
    the first build, for Arena.
    """
    atexit.register(gc.freeze)  # Else a fifth of the time goes on tidying up at the exit.
    present(partial(deckopt.build, path, **given), as_json=as_json, exports=exports, extra=[".txt"])
