from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import deckopt
from deckopt.cli import options
from deckopt.cli.output import present


@click.command()
@click.option(
    "--searchers",
    default="race,hill-climb,t-test,tpe,random",
    show_default=True,
    metavar="NAMES",
    help="A name may carry options, as in t-test:paired=true.",
)
@click.option("--repeats", type=click.IntRange(1), default=10, metavar="N", help="Default: 10.")
@options.games("The budget of each search. With --method exact, it counts decks.")
@options.study_job
def command(as_json: bool, exports: Sequence[Path], **arguments: Any) -> None:
    """Set searchers against each other, on equal budgets."""
    present(
        lambda listener: deckopt.compare(**arguments, on_progress=listener),
        as_json=as_json,
        exports=exports,
    )
