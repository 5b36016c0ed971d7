"""Each curve score is a measure of one turn, summed with a weight for each turn."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from deckopt.sim.curve.rules import PERFECT, SPENT, SQUARES, STRICT, TOP, Floats

DISCOUNT = 0.7


class Score(NamedTuple):
    measure: int
    weights: Floats


# The weights come from the turns' numbers and the discount.
_SCORES: dict[str, tuple[int, Callable[[Floats, float], Floats]]] = {
    "mana-spent": (SPENT, lambda turn, _: np.ones_like(turn)),
    "top-spell": (TOP, lambda turn, _: np.ones_like(turn)),
    "balanced": (SQUARES, lambda turn, _: 1 / turn),
    "perfect-curve": (PERFECT, lambda turn, _: 1.0 * (turn == turn[-1])),
    "strict-curve": (STRICT, lambda turn, _: 1.0 * (turn == turn[-1])),
    "discount-index": (SPENT, lambda turn, discount: discount ** (turn - 1)),
    "board-mana": (SPENT, lambda turn, _: turn[-1] + 1 - turn),
}


def score(name: str, turns: int, discount: float) -> Score:
    measure, weigh = _SCORES[name]
    return Score(measure, weigh(np.arange(1.0, turns + 1), discount))


def side_scores(metric: str, turns: int, discount: float) -> dict[str, Score]:
    """The columns that a metric adds, by their keys in a result."""
    if metric == "mana-by-turn":
        return {f"mana_turn_{turn + 1}": Score(SPENT, np.eye(turns)[turn]) for turn in range(turns)}
    return {metric.replace("-", "_"): score(metric, turns, discount)}
