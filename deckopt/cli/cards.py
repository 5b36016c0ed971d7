"""The commands on card data."""

from pathlib import Path

import click

from deckopt.cli import options
from deckopt.cli.output import deliver, warn


@click.group("cards", invoke_without_command=True)
@options.cards
@options.as_json
@click.pass_context
def command(context: click.Context, cards: Path | None, as_json: bool) -> None:
    """Fetch and inspect card data. Alone, it shows what is stored and where."""
    if context.invoked_subcommand is None:
        from deckopt.cards.data.sources import summary
        from deckopt.report.views.cards import describe_source

        deliver(describe_source(summary(cards)), as_json=as_json)
    elif context.invoked_subcommand == "show":
        context.default_map = {"show": {"cards": cards, "as_json": as_json}}
    elif cards or as_json:
        raise click.UsageError(f"`cards {context.invoked_subcommand}` takes no options.")


@command.command()
def fetch() -> None:
    """Download every card from Scryfall (about 25 MB), with today's prices."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    from deckopt.cards.data.sources import fetch_all

    columns = ("Downloading cards", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        stored = fetch_all(lambda done, size: bar.update(task, completed=done, total=size))
    _report(stored)


@command.command("import")
@click.argument("file", type=click.Path(path_type=Path))
def import_(file: Path) -> None:
    """Store the cards of a Scryfall or MTGJSON file, gzipped or not."""
    from deckopt.cards.data.sources import import_file

    _report(import_file(file.expanduser(), click.format_filename(file)))


@command.command()
@click.argument("name", nargs=-1, required=True)
@options.cards
@options.as_json
def show(name: tuple[str, ...], cards: Path | None, as_json: bool) -> None:
    """Show what is known of a card, and how its rules text was read."""
    from deckopt.cards.load import find_cards
    from deckopt.report.views.cards import describe_card

    deliver(describe_card(find_cards([" ".join(name)], cards)[0]), as_json=as_json)


def _report(stored: int) -> None:
    from deckopt.cards.data import sources
    from deckopt.report.formatting import counted

    where = click.format_filename(sources.store_path())
    click.echo(f"Stored {counted(stored, 'card')} in {where}.")
    if file := sources.chosen_file(None):
        warn(f"The store is not used while DECKOPT_CARDS names {file}.")
