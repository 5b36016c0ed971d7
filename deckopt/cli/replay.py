from typing import Any

import click

import deckopt
from deckopt.cli import options
from deckopt.cli.output import deliver
from deckopt.document import Column, Document, Table


@click.command()
@options.study
@click.option("--deck", required=True, metavar="COUNTS", help="Such as 19,10,11.")
@click.option("--game", type=click.IntRange(0), default=0, metavar="N", help="Default: 0.")
@options.seed
@options.settings
@options.cards
@options.allow_code
@options.as_json
def command(as_json: bool, **arguments: Any) -> None:
    """Tell one game, turn by turn.

    It is one of the games that `deckopt eval --method sample` scores with the same seed.
    """
    lines = deckopt.replay(**arguments)
    seed, game = arguments["seed"], arguments["game"]
    sheet = Table("", [Column("line")], [[line] for line in lines])
    data = {"format": 1, "seed": seed, "game": game, "lines": lines}
    title = f"Game {game} of seed {seed}"
    deliver(Document(title, ["\n".join(lines)], data, sheet), as_json=as_json)
