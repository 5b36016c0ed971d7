"""The curve objectives: what each measures on a turn, and how much each turn counts."""

from typing import Literal

import numpy as np
from pydantic import Field

from deckopt import limits
from deckopt.objectives.curve.base import Curve
from deckopt.sim.curve.rules import PERFECT, SPENT, SQUARES, STRICT, TOP, Floats


class ManaSpent(Curve):
    """Total mana spent."""

    measure = SPENT


class TopSpell(Curve):
    """The dearest spell of each turn, summed."""

    measure = TOP


class Balanced(Curve):
    """Cost squared over turn, for each spell cast."""

    measure = SQUARES

    def weights(self) -> Floats:
        return 1 / np.arange(1, self.turns + 1)


class PerfectCurve(Curve):
    """The chance of spending t mana on every turn t."""

    measure = PERFECT

    def weights(self) -> Floats:
        return np.append(np.zeros(self.turns - 1), 1)


class StrictCurve(PerfectCurve):
    """The chance of casting a t-drop on every turn t."""

    measure = STRICT


class DiscountIndex(Curve):
    """Mana spent, with each turn worth `discount` times the one before."""

    measure = SPENT

    turns: int = Field(20, ge=1, le=limits.TURNS)
    start: Literal["play", "draw", "both"] = "play"
    casting: Literal["greedy", "pairs"] = "pairs"
    discount: float = Field(0.7, gt=0, le=1, description="A turn's worth against the one before")

    def weights(self) -> Floats:
        return self.discount ** np.arange(self.turns, dtype=float)


class BoardMana(Curve):
    """The mana value in play at each turn's end, summed."""

    measure = SPENT

    turns: int = Field(7, ge=1, le=limits.TURNS)
    mulligan: Literal["none", "paris", "london"] = "london"

    def weights(self) -> Floats:
        return np.arange(self.turns, 0, -1, dtype=float)
