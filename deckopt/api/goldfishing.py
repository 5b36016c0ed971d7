"""The public functions that play whole games of a decklist, against no opponent."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from deckopt.api.arguments import (
    Cards,
    ListCall,
    ListLike,
    Mulligan,
    Smoothing,
    Start,
    all_of,
    entries,
    interruptible,
    warn,
)
from deckopt.api.flags import naming_arguments
from deckopt.decklists import goldfish as job
from deckopt.decklists.keep import judge
from deckopt.errors import InputError
from deckopt.presentable import Report
from deckopt.report.views.goldfish import goldfish_report, keep_report
from deckopt.report.views.ranking import describe_game
from deckopt.results import Listener
from deckopt.sim.mulligans import HAND
from deckopt.study.settings import whole_number


@naming_arguments
def goldfish(
    decklist: ListLike,
    *,
    want: str | Sequence[str] | None = None,
    turns: int | None = None,
    life: int | None = None,
    mulligan: Mulligan | Literal["best"] | None = None,
    replay: int | None = None,
    start: Start | None = None,
    smoothing: Smoothing | None = None,
    players: int | None = None,
    free_mulligan: bool = False,
    describe: str | Path | None = None,
    games: int | str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    cards: str | Path | None = None,
    workers: int | None = None,
    on_progress: Listener | None = None,
) -> Report:
    """How soon a list wins, or meets a goal: the chances `by_turn`, and the `mean_turn`.

    Args:
        want: A goal in place of the win, such as "commander and lands >= 5"; or several that all
            hold.
        turns: Turns to play; by default 12.
        life: The opponent's; by default 20, or 40 for Commander.
        mulligan: By default "london", which keeps 2 to 5 lands. "best" learns the keeps.
        replay: Give the `lines` of that game instead. The first is 0.
        games: By default, as many as take about two seconds. The rest are as for `mana`.

    Example:
        >>> deck = deckopt.read_list({"Swamp": 59, "Fatal Push": 1}, cards="examples/cards.jsonl")
        >>> deckopt.goldfish(deck, want="lands >= 3", turns=4, games=100).by_turn
        [0.0, 0.0, 1.0, 1.0]
    """
    want, replay = all_of(want), None if replay is None else whole_number("replay", replay, 0)
    call = ListCall("goldfish", **locals())
    real = call.read()
    notes = warn(real.notes)
    with interruptible():
        found = job.goldfish(real, call.settings(), replay=replay, **call.work)
    if replay is not None:
        return call.report(describe_game(found.replay, call.seed, replay), notes)
    return call.report(goldfish_report(found), notes, "mean_turn", "se", "understood")


@naming_arguments
def keep(
    decklist: ListLike,
    hand: Cards,
    *,
    mulligans: int = 0,
    objective: str | None = None,
    want: str | Sequence[str] | None = None,
    turns: int | None = None,
    life: int | None = None,
    start: Start | None = None,
    smoothing: Smoothing | None = None,
    players: int | None = None,
    free_mulligan: bool = False,
    describe: str | Path | None = None,
    games: int | str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    cards: str | Path | None = None,
    workers: int | None = None,
    on_progress: Listener | None = None,
) -> Report:
    """Whether to `keep` a hand, and what to put on the `bottom`.

    Args:
        hand: All seven cards: "2 Mountain; 5 Shock", a list of names, or counts by name.
        mulligans: Those taken already.
        objective: "kill-turn", "mana-spent", "discount-index" or "board-mana". By default the
            first, or the second for a deck that does not race.
        games: For each choice. The other arguments are those of `goldfish`.

    Example:
        >>> files = {"decklist": "examples/orzhov.txt", "cards": "examples/cards.jsonl"}
        >>> deckopt.keep(**files, hand={"Plains": 7}, games=200).keep
        False
    """
    hand, want = "; ".join(entries(hand)), all_of(want)
    if (mulligans := whole_number("mulligans", mulligans, 0)) >= HAND:
        raise InputError(f"mulligans is {mulligans}, which leaves no card. Give 0 to {HAND - 1}.")
    call = ListCall("keep", **locals())
    real = call.read()
    notes, keys = warn(real.notes), call.settings(objective="objective.name")
    with interruptible():
        found = judge(real, hand, keys, mulligans=mulligans, **call.work)
    return call.report(keep_report(found), notes, "keep", "bottom", "keep_score", "mulligan_score")
