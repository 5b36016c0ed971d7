"""The curve objectives and their defaults. `measures` says what each one scores."""

from pydantic import Field

from deckopt.objectives.curve.base import Casting, Curve, Metrics, Mulligan, Start, Turns
from deckopt.objectives.curve.measures import DISCOUNT


class ManaSpent(Curve):
    """Total mana spent."""

    scored_by = "mana-spent"

    metrics: Metrics = Field(default=["mulligan-rate"])


class TopSpell(Curve):
    """The dearest spell of each turn, summed."""

    scored_by = "top-spell"


class Balanced(Curve):
    """Cost squared over turn, for each spell cast."""

    scored_by = "balanced"


class PerfectCurve(Curve):
    """The chance of spending t mana on every turn t."""

    scored_by = "perfect-curve"


class StrictCurve(Curve):
    """The chance of casting a t-drop on every turn t."""

    scored_by = "strict-curve"


class DiscountIndex(Curve):
    """Mana spent, with each turn worth `discount` times the one before."""

    scored_by = "discount-index"

    turns: Turns = 20
    start: Start = "play"
    casting: Casting = "pairs"
    metrics: Metrics = Field(default=["mulligan-rate"])
    discount: float = Field(
        default=DISCOUNT, gt=0, le=1, description="A turn's worth against the one before"
    )

    @property
    def _discount(self) -> float:
        return self.discount


class BoardMana(Curve):
    """The mana value in play at each turn's end, summed."""

    scored_by = "board-mana"

    turns: Turns = 7
    mulligan: Mulligan = "london"
