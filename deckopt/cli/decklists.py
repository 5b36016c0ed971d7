"""The commands on a decklist, but for those on its mana base."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

import deckopt
from deckopt import limits
from deckopt.cli import options
from deckopt.cli.output import check_exports, deliver, present


def _want(help: str, *, required: bool = False) -> options.Decorator:
    return click.option(
        "--want",
        required=required,
        multiple=True,
        metavar="CONDITION",
        help=f"{help} If repeated, all must hold.",
    )


_goal = options.together(
    _want('A goal in place of the win, such as "Karn Liberated" or "commander and lands >= 5".'),
    options.number("--turns", 1, limits.TURNS, "Turns to play. Default: 12."),
    options.number("--life", 1, 1000, "The opponent's. Default: 20, or 40 for Commander."),
)


@click.command(epilog=options.LIST_HELP)
@options.decklist
@options.cards
@options.output
def show(path: str, cards: Path | None, exports: Sequence[Path], as_json: bool) -> None:
    """Show what was read from a decklist.

    It gives the sections, totals, curve and colours. An export to a .txt file is a list that Arena
    and Moxfield import.
    """
    check_exports(exports, extra=[".txt"])
    deliver(deckopt.read_list(path, cards=cards).to_document(), as_json=as_json, exports=exports)


@click.command(epilog=options.LIST_HELP)
@options.decklist
@click.option(
    "--criteria",
    default="land,type,mana-value,colour,multicolour",
    metavar="A,B",
    help="What to sort by, besides name. Default: land, type, mana-value, colour, multicolour.",
)
@options.number("--level-cost", 0, 10**9, "A cost for each level of a plan.", default=0)
@click.option("--sideboard", is_flag=True, help="Plan for the sideboard instead of the deck.")
@options.number("--top", 1, None, "Plans to show.", default=10)
@options.cards
@options.output
def deckcheck(path: str, exports: Sequence[Path], as_json: bool, **given: Any) -> None:
    """Plan the cheapest way to sort a deck into piles of one name."""
    check_exports(exports)
    deliver(deckopt.deckcheck(path, **given).to_document(), as_json=as_json, exports=exports)


@click.command(epilog=options.LIST_HELP)
@options.decklist
@_want('Such as "Forest + Island >= 2 and not Opt".', required=True)
@options.number("--hand", 1, 1000, "Cards drawn.", default=7)
@options.repeatable("--group", "NAME=A+B", "A name for several cards, to use in the condition.")
@options.number("--turns", 0, limits.TURNS, "Also draw for this many turns.", default=0)
@options.choice(
    "--start", options.STARTS, default="play", help="Default: play, which skips the draw of turn 1."
)
@options.choice(
    "--mulligan",
    ["none", "paris", "london", "best"],
    default="none",
    help="Default: none. paris and london keep a hand that meets the condition; best weighs "
    "the draws to come.",
)
@options.number("--down-to", 1, 1000, "Keep any hand of this size. Default: three below --hand.")
@click.option("--free-mulligan", is_flag=True, help="The first mulligan costs no card.")
@options.cards
@options.output
def odds(path: str, exports: Sequence[Path], as_json: bool, **given: Any) -> None:
    """Give the exact odds of a hand, in any card game.

    The names in the list can be anything, and nothing is downloaded. With Magic's card data at
    hand, card types such as lands are groups.
    """
    check_exports(exports)
    deliver(deckopt.odds(path, **given).to_document(), as_json=as_json, exports=exports)


@click.command(epilog=options.LIST_HELP)
@_goal
@options.choice(
    "--mulligan",
    [*options.MULLIGANS, "best"],
    help="Default: london, which keeps 2 to 5 lands. best learns the keeps, and prints them.",
)
@options.number("--replay", 0, 2**62, "Show that game, turn by turn, instead. The first is 0.")
@options.games("Games to play. Default: as many as take about two seconds.")
@options.playing
def goldfish(path: str, exports: Sequence[Path], as_json: bool, **given: Any) -> None:
    """Find how soon a decklist wins against no opponent.

    With --want, how soon it reaches any other goal. A name there counts its copies on the
    battlefield at the end of a turn, and an instant or a sorcery counts once it is cast.
    """
    present(partial(deckopt.goldfish, path, **given), as_json=as_json, exports=exports)


@click.command(epilog=options.LIST_HELP)
@click.option("--hand", required=True, metavar="CARDS", help='All seven: "2 Mountain; 5 Shock".')
@options.number("--mulligans", 0, 6, "Mulligans taken already.", default=0)
@click.option(
    "--objective",
    metavar="NAME",
    help="kill-turn, mana-spent, discount-index or board-mana. Default: kill-turn, or mana-spent "
    "for a deck that does not race.",
)
@_goal
@options.games("Games for each choice. Default: as many as take about a second.")
@options.playing
def keep(path: str, exports: Sequence[Path], as_json: bool, **given: Any) -> None:
    """Say whether to keep a hand, and what to put on the bottom."""
    present(partial(deckopt.keep, path, **given), as_json=as_json, exports=exports)
