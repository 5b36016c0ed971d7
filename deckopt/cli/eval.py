from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import deckopt
from deckopt.cli import options
from deckopt.cli.output import present


@click.command()
@click.option(
    "--deck",
    "decks",
    multiple=True,
    required=True,
    metavar="COUNTS",
    help="Such as 19,10,11 in the study's card order, or land=17,2-drop=23. Repeatable.",
)
@options.games("Games for each deck, if they are sampled.")
@options.study_job
def command(as_json: bool, exports: Sequence[Path], **arguments: Any) -> None:
    """Score and compare the decks that you give."""
    present(
        lambda listener: deckopt.evaluate(**arguments, on_progress=listener),
        as_json=as_json,
        exports=exports,
    )
