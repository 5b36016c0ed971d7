"""The result of `explain`."""

from typing import Any, Literal

from pydantic import Field, computed_field

from deckopt.results.records import Counting, Measure, Method, Outcome, Record, StatedGoal


class Swap(Record):
    cut: str | None  # None where the deck's size may grow, as `add` is where it may shrink.
    add: str | None
    change: float  # In the score, whichever way is better.
    low: float
    high: float
    meets: bool | None = None  # The goal's requirements, if it has any, by the measured figures.


class Ridge(Record):
    """The best deck that has so many copies of one card."""

    count: int
    score: float
    change: float  # From the deck that is explained, like `low` and `high`.
    low: float
    high: float
    deck: dict[str, int]


class Within(Record):
    """How close to the best score counts as near it."""

    amount: float
    is_share: bool  # Of the best score; else in its units.


class Plateau(Record):
    margin: float
    decks: int  # Within that of the best score.


class Explanation(Outcome):
    """What lies around the first deck of a run."""

    format: Literal[1] = 1
    run: str
    title: str
    command: str
    seed: int
    settings: dict[str, Any]
    objective: Measure
    goal: StatedGoal
    method: Method
    exact_finish: bool = False  # It explored by sampling, but the swaps and ridges are exact.
    covered: Literal["space", "hill"]  # Every legal deck, or those around this one.
    deck: dict[str, int]
    score: float
    best: dict[str, int]  # Another than `deck` only if that is shown to be better.
    best_score: float
    swaps: list[Swap]  # The best first.
    within: Within
    margin: float  # In units of the score.
    near_best: int
    near_best_counting: Counting
    plateau: list[Plateau]
    ranges: dict[str, tuple[int, int]]
    close_counts: dict[str, list[int]]  # A range may have gaps.
    profiles: dict[str, list[Ridge]]
    space_size: int
    space_counting: Counting
    decks_scored: int
    games: int
    games_each: int  # Behind each swap and each ridge.
    seconds: float
    notes: list[str] = Field(default_factory=list)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        """The findings in a few sentences."""
        from deckopt.report.outcomes import summarise

        return summarise(self)
