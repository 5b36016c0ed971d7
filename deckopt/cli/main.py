"""The `deckopt` command. Each subcommand imports its library late, so help is instant."""

import io
import os
import pkgutil
import sys
import threading
from contextlib import suppress
from pathlib import Path

import click

from deckopt.cli import build, cards, decklists, mana_base, studies
from deckopt.cli.output import inform, logged_warnings, warn
from deckopt.errors import InputError, suggest

_LONGEST_HELP = 100

# In the order of the help.
SECTIONS = {
    "Improve a decklist": [mana_base.mana, mana_base.lands, mana_base.tune, build.build],
    "Play it, or check it": [
        *(decklists.goldfish, decklists.keep, decklists.odds),
        *(decklists.deckcheck, decklists.show),
    ],
    "Find the best deck of a study": [
        *(studies.list_all, studies.new, studies.run, studies.evaluate),
        *(studies.explain, studies.replay, studies.compare),
    ],
    "Stored runs and card data": [studies.report, studies.resume, studies.remove, cards.command],
}
COMMANDS = [command for commands in SECTIONS.values() for command in commands]


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))  # So that the sections line up.
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{c.name:{width}}", c.get_short_help_str(_LONGEST_HELP)) for c in commands]
                )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in self.commands:
            ctx.fail(f'No such command "{cmd_name}". {suggest(cmd_name, self.commands)}')
        return self.commands[cmd_name]


@click.group(
    cls=_Group,
    commands=COMMANDS,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="deckopt", prog_name="deckopt")
@click.pass_context
def group(context: click.Context) -> None:
    """Find the best composition of a card deck, and how sure that is.

    Try `deckopt run braintwist`, or `deckopt` alone to pick a study.
    """
    context.with_resource(logged_warnings())
    if context.invoked_subcommand is not None:
        return
    if sys.stdin.isatty() and sys.stdout.isatty():
        pkgutil.resolve_name("deckopt.dashboard.app:main")(COMMANDS)
    else:
        click.echo(context.get_help())


def main() -> None:
    # The workers fill the cores; idle BLAS threads would spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _replace_closed_streams()
    try:
        group(prog_name="deckopt", standalone_mode=False)
    except click.ClickException as error:
        error.show(message := io.StringIO())
        inform(message.getvalue().rstrip())
        sys.exit(2)
    except InputError as error:
        inform(f"Error: {error}")
        sys.exit(2)
    except (click.Abort, KeyboardInterrupt):
        _leave_at_once(130)


def _replace_closed_streams() -> None:
    """In this order, each takes back its own descriptor, which some other file would get."""
    closed = [name for name in ("stdin", "stdout", "stderr") if getattr(sys, name) is None]
    for name in closed:
        setattr(sys, name, Path(os.devnull).open("r+", encoding="utf-8"))  # noqa: SIM115
    if "stdout" in closed:
        warn("Standard output is closed, so nothing is printed. Use --export to keep a result.")


def _leave_at_once(code: int) -> None:
    """A plain exit would wait for each worker to finish compiling or playing."""
    if not any(thread.name.startswith("deckopt") for thread in threading.enumerate()):
        sys.exit(code)
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(code)
