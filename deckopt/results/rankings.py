"""The result of a run: its ranked decks, and the advice or the builds that follow."""

from typing import Any, Literal

from pydantic import Field

from deckopt.document import Surface, Table
from deckopt.results.records import (
    Claim,
    Counting,
    Measure,
    Method,
    Outcome,
    Record,
    StatedGoal,
    Stop,
    Verdict,
)

EVALUATION = "eval"  # Stands in for the searcher's name where the user gave the decks.


class RankedDeck(Record):
    rank: int
    deck: dict[str, int]
    score: float
    se: float
    low: float
    high: float
    gap: float  # The distance behind rank 1, whichever the direction.
    gap_low: float
    gap_high: float
    p_value: float | None
    verdict: Verdict
    games: int = 0  # The fresh games behind these figures.
    metrics: dict[str, float] = Field(default_factory=dict)
    distributions: dict[str, dict[int, float]] = Field(default_factory=dict)
    baseline: bool = False  # The user's own deck.
    legal: bool = True  # A search ranks an illegal baseline last, whatever its gap.
    metric_intervals: dict[str, tuple[float, float]] = Field(default_factory=dict)  # The goal's.
    meets: Literal["yes", "no", "unsure"] | None = None  # The goal's requirements, if it has any.
    beaten_by: int | None = None  # The rank of a deck that is ahead in every criterion.


class Hilltop(Record):
    deck: dict[str, int]
    score: float
    climbs: int


class Showing(Record):
    """How a deck does at one point of a sweep, beside that point's own winner."""

    settings: dict[str, Any]  # Of that point.
    deck: dict[str, int]
    score: float
    gap: float
    gap_low: float
    gap_high: float
    winner: dict[str, int]
    winner_score: float
    method: Method

    @property
    def shortfall(self) -> float | None:
        """The gap, as a share of the winner's score."""
        return self.gap / abs(self.winner_score) if self.winner_score else None


class Ranking(Record):
    """The answer at one sweep point."""

    settings: dict[str, Any]
    objective: Measure
    searcher: str
    method: Method
    claim: Claim
    stopped: Stop
    space_size: int
    decks_scored: int
    games: int
    seconds: float
    ranking: list[RankedDeck]
    space_counting: Counting = "exact"  # What `space_size` is.
    confirmation_games: int = 0  # The most that one deck got.
    regret_bound: float = 0.0  # How far the leader can be behind the best of the ranking.
    tolerance: float = 0.0  # How far it can be behind a deck that the claim covers.
    games_to_separate: int | None = None  # More games a deck, to tell the top two apart.
    summary: str = ""  # One sentence for a player.
    hilltops: list[Hilltop] = Field(default_factory=list)
    surface: Surface | None = None  # Where two counts fix the deck.
    tables: list[Table] = Field(default_factory=list)  # The objective on the best deck.
    exact_finish: bool = False  # The search sampled, but the ranked decks' figures are exact.
    goal: StatedGoal = Field(default_factory=StatedGoal)
    # Confirmed decks that were beaten on the front, or not shown to meet the requirements.
    set_aside: list[RankedDeck] = Field(default_factory=list)
    at_points: list[Showing] = Field(default_factory=list)  # The first deck, over the whole sweep.

    @property
    def is_sampled(self) -> bool:
        """Whether the ranked decks' figures are."""
        return self.method == "sample" and not self.exact_finish

    @property
    def searched(self) -> bool:
        """False if the decks were given, as to `evaluate`."""
        return self.searcher != EVALUATION

    @property
    def has_one_deck(self) -> bool:
        """Whether it is certain that only one deck is legal."""
        return self.space_size == 1 and self.space_counting == "exact"


class Purchase(Record):
    name: str
    copies: int
    dollars: float  # For all the copies,
    total: float  # and with every purchase before them.
    gain: float  # In score.
    replaces: dict[str, int]


class Advice(Record):
    """What a search means for the decklist that it began with."""

    changes: dict[str, int]  # Copies to add, or below zero to cut. Empty: keep the list.
    gain: float  # In score.
    margin: float  # Of the gain, at 95 %.
    scope: str  # What was maximised, and what was left alone.
    text: str
    decklist: str  # The list with the changes, for Arena or Moxfield.
    deck: dict[str, int] = Field(default_factory=dict)  # Its main deck.
    placeholders: dict[str, int] = Field(default_factory=dict)  # Changes that only fill it up.
    shopping: list[Purchase] = Field(default_factory=list)  # Most gain for each dollar first.


class Build(Record):
    """A ranked deck from a Limited pool, as a player lays it out."""

    rank: int
    colours: str  # Letters of WUBRG,
    splash: str  # and those of them that it only splashes.
    deck: dict[str, int]
    score: float
    se: float
    low: float
    high: float
    gap: float
    verdict: Verdict
    baseline: bool  # The user's own deck.
    creatures: int
    spells: dict[int, dict[str, int]]  # By cost.
    lands: dict[str, int]
    decklist: str  # For Arena, with the rest of the pool as its sideboard.


class Result(Outcome):
    """One ranking for each sweep point."""

    format: Literal[1] = 1
    run: str | None  # The id of the stored run; None if it was not stored.
    title: str
    question: str
    credit: str
    command: str
    seed: int
    finished: bool
    results: list[Ranking]
    notes: list[str] = Field(default_factory=list)  # What the reader should know besides.
    advice: Advice | None = None  # If a decklist was tuned.
    builds: list[Build] = Field(default_factory=list)  # If a pool was built.

    @property
    def best(self) -> RankedDeck:
        """The top deck, of the first point if the study is a sweep."""
        return self.results[0].ranking[0]
