"""What all results share."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from deckopt.document import Document
from deckopt.presentable import Presentable

Method = Literal["exact", "sample"]
Claim = Literal["global", "local", "shortlist"]
Counting = Literal["exact", "estimate", "lower bound"]
Verdict = Literal["best", "tied", "worse"]
Stop = Literal["complete", "tolerance", "games", "time", "interrupted"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `--json` prints them."""
        return self.model_dump(mode="json")


class Outcome(Presentable, Record):
    def to_document(self) -> Document:
        from deckopt.report.outcomes import document

        return document(self)

    def _brief(self) -> str:
        from deckopt.report.outcomes import brief

        return brief(self)


class Measure(Record):
    """What the scores are."""

    name: str
    version: int
    direction: Literal["max", "min"]
    probability: bool
    options: dict[str, Any]
    score_name: str = "Score"


class StatedGoal(Record):
    """What the study wanted besides a high score."""

    require: list[str] = Field(default_factory=list)
    pareto: dict[str, Literal["max", "min"]] = Field(default_factory=dict)  # By metric.
    across: Literal["mean", "worst"] | None = None


def count_text(count: int, counting: Counting) -> str:
    """A number of decks, with no more digits than are known."""
    if counting == "estimate":
        return f"roughly {float(f'{count:.1e}'):,.{'0f' if count < 10**12 else '2g'}}"
    return f"{'at least ' * (counting == 'lower bound')}{count:,}"
