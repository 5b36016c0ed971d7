from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import deckopt
from deckopt.cli import options
from deckopt.cli.output import present


@click.command()
@options.searcher
@options.top
@options.games("The budget of a sampled search, for each sweep point.")
@options.study_job
def command(as_json: bool, exports: Sequence[Path], **arguments: Any) -> None:
    """Search a study's decks and rank the best.

    STUDY is a TOML file, or a name from `deckopt list`.
    """
    present(
        lambda listener: deckopt.run(**arguments, on_progress=listener),
        as_json=as_json,
        exports=exports,
        extra=[".txt"] if _exports_a_list(exports, **arguments) else [],
    )


def _exports_a_list(
    exports: Sequence[Path], study: str, settings: dict[str, Any], cards: Path | None, **_: Any
) -> bool:
    """Only a study that tunes a decklist has one to export. Standard input can be read once."""
    from deckopt.study.load import load_study

    if study == "-" or all(path.suffix.lower() != ".txt" for path in exports):
        return False
    return load_study(study, settings).spelled_out(cards)[-1] is not None
