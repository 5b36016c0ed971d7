"""The public functions that read a decklist and play no games."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from deckopt.api.arguments import (
    ListLike,
    ListReport,
    Mulligan,
    Start,
    all_of,
    entries,
    source_of,
    warn,
    with_command,
)
from deckopt.api.flags import naming_arguments
from deckopt.cards.load import load_decklist, load_names
from deckopt.errors import InputError
from deckopt.presentable import Report
from deckopt.study.settings import plain, whole_number


@naming_arguments
def read_list(decklist: ListLike, *, cards: str | Path | None = None) -> Report:
    """Read a list of Magic cards. The other functions take the result in place of the list.

    Its `main`, `sideboard`, `commanders` and `companion` are counts by full name.

    Args:
        decklist: A path, the list as text of several lines, or the main deck as counts by name.
        cards: A file of card data, from Scryfall or MTGJSON. With it, nothing is downloaded.

    Example:
        >>> deckopt.read_list("examples/orzhov.txt", cards="examples/cards.jsonl").main["Plains"]
        7
    """
    from deckopt.report.views.cards import describe_list

    found = load_decklist(source := source_of(decklist), cards)
    warn(found.notes)
    return ListReport(with_command(describe_list(found), "show", source, cards=cards), found)


@naming_arguments
def odds(
    decklist: ListLike,
    want: str | Sequence[str],
    *,
    hand: int = 7,
    group: str | Sequence[str] | Mapping[str, Sequence[str]] = (),
    turns: int = 0,
    start: Start = "play",
    mulligan: Mulligan | Literal["best"] = "none",
    down_to: int | None = None,
    free_mulligan: bool = False,
    cards: str | Path | None = None,
) -> Report:
    """The exact `probability` of a hand, in any card game. Nothing is downloaded.

    Args:
        decklist, cards: As for `read_list`, but the names can be anything.
        want: A condition, such as "Forest + Island >= 2 and not Opt"; or several that all hold.
        hand: The cards drawn.
        group: Names for several cards, such as `{"lands": ["Forest", "Island"]}`.
        turns: Also draw for this many turns.
        start: "play" skips the draw of turn 1.
        mulligan: "paris" and "london" keep a hand that meets the condition; "best" weighs the
            draws to come.
        down_to: Keep any hand of this size. By default, three below `hand`.
        free_mulligan: Whether the first mulligan costs no card.

    Example:
        >>> round(deckopt.odds({"Ace": 4, "Other": 48}, "Ace >= 1", hand=5).probability, 4)
        0.3412
    """
    from deckopt.decklists.odds import find_odds
    from deckopt.report.views.odds import document

    if (condition := all_of(want)) is None:
        raise InputError('want is empty. Give a condition, such as "Forest >= 2".')
    if isinstance(group, Mapping):
        group = [f"{name}={'+'.join(entries(members))}" for name, members in group.items()]
    found = load_names(source := source_of(decklist), cards)
    idle = "--start changes nothing without --turns. For the first draw, add --turns 1."
    notes = warn(found.notes + [idle] * (start != "play" and not turns))
    drawing = {"hand": hand, "turns": turns, "start": start}
    mulligans = {"mulligan": mulligan, "down_to": down_to, "free_mulligan": free_mulligan}
    options, group = plain(drawing | mulligans), entries(group)
    shown = document(find_odds(found, condition, group, **options))
    options |= {"want": condition, "group": group, "cards": cards}
    return Report(with_command(shown, "odds", source, **options), notes, "probability")


@naming_arguments
def deckcheck(
    decklist: ListLike,
    *,
    criteria: str | Sequence[str] = "land,type,mana-value,colour,multicolour",
    level_cost: int = 0,
    sideboard: bool = False,
    top: int = 10,
    cards: str | Path | None = None,
) -> Report:
    """The cheapest ways to sort a deck into piles of one name: its `tree` and `level_plans`.

    Args:
        decklist, cards: As for `read_list`.
        criteria: What to sort by, besides name.
        level_cost: A cost for each level of a plan.
        sideboard: Whether to plan for the sideboard instead of the deck.
        top: How many level plans the report shows. The result has them all.

    Example:
        >>> plans = deckopt.deckcheck("examples/orzhov.txt", cards="examples/cards.jsonl")
        >>> plans.level_plans[0]["criteria"][-1]
        'name'
    """
    from deckopt.decklists.deck_check import chosen_criteria, plan_check
    from deckopt.report.views.deck_check import document

    names = ",".join(entries(criteria)).split(",")
    chosen = chosen_criteria(name for name in names if name.strip())
    level_cost, top = whole_number("level_cost", level_cost, 0), whole_number("top", top, 1)
    found = load_decklist(source := source_of(decklist), cards)
    notes = warn(found.notes)
    shown = document(plan_check(found, chosen, level_cost, bool(sideboard)), top)
    options = {"criteria": ",".join(names), "level_cost": level_cost, "sideboard": bool(sideboard)}
    return Report(with_command(shown, "deckcheck", source, **options, top=top, cards=cards), notes)
