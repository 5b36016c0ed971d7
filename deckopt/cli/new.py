import shlex
from pathlib import Path

import click

from deckopt.cli.output import tell
from deckopt.study.new import write_study


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default="study.toml")
@click.option("--from", "model", metavar="STUDY", help="Start from a copy of a bundled study.")
def command(file: Path, model: str | None) -> None:
    """Write a commented study to edit.

    FILE is study.toml unless you name another. It is never overwritten.
    """
    path = write_study(file, model)
    tell(f"Wrote {path}. Edit it, or try it as it is: deckopt run {shlex.quote(str(path))}")
