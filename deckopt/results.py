"""What runs and comparisons return, and what a listener gets on the way."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

from deckopt.document import Document, Surface, Table
from deckopt.presentable import Presentable

Method = Literal["exact", "sample"]
Claim = Literal["global", "local", "shortlist"]
Counting = Literal["exact", "estimate", "lower bound"]
Verdict = Literal["best", "tied", "worse"]
Stop = Literal["complete", "tolerance", "games", "time", "interrupted"]
Stage = Literal[
    "compiling", "playing", "searching", "confirming", "measuring", "comparing", "rescoring"
]

EVALUATION = "eval"  # Stands in for the searcher's name where the user gave the decks.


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
    beaten_by: int | None = None  # The rank of a deck that is ahead in every aim of the front.


class Hilltop(Record):
    deck: dict[str, int]
    score: float
    climbs: int


class StatedGoal(Record):
    """What the study wanted besides a high score."""

    require: list[str] = Field(default_factory=list)
    pareto: dict[str, Literal["max", "min"]] = Field(default_factory=dict)  # By metric.
    across: Literal["mean", "worst"] | None = None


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


def count_text(count: int, counting: Counting) -> str:
    """A number of decks, with no more digits than are known."""
    if counting == "estimate":
        return f"roughly {float(f'{count:.1e}'):,.{'0f' if count < 10**12 else '2g'}}"
    return f"{'at least ' * (counting == 'lower bound')}{count:,}"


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
    placeholders: dict[str, int] = Field(
        default_factory=dict
    )  # Changes that only make up the size.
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


class SearcherRecord(Record):
    name: str
    mean_regret: float
    regret_low: float | None  # One repeat gives no interval.
    regret_high: float | None
    found_best: float
    mean_games: float
    mean_decks_scored: float = 0.0
    mean_seconds: float
    decks: list[dict[str, int]]  # One for each repeat, like `regrets`.
    regrets: list[float]
    regret_by_budget: list[tuple[float, float]]  # (budget spent, mean regret of the leader)
    median_regret: float = 0.0
    # Against the first searcher, seed by seed. The first itself has no p-value.
    verdict: Verdict = "tied"
    p_value: float | None = None
    wins: int = 0
    losses: int = 0
    # (budget spent, the share of repeats whose leader was the best deck, and its interval's ends)
    solved_by_budget: list[tuple[float, float, float, float]] = Field(default_factory=list)


class Comparison(Outcome):
    """Searchers against each other, at equal budgets."""

    format: Literal[1] = 1
    title: str
    command: str
    objective: Measure
    repeats: int
    budget: int
    budget_unit: Literal["games", "decks"]
    rescored: Method
    best_deck: dict[str, int]
    best_score: float
    best_is_proven: bool  # Else it is the best that any repeat found.
    finished: bool
    searchers: list[SearcherRecord]  # Least mean regret first.
    repeats_needed: int = 0  # The fewest in which two searchers must differ, for a verdict.
    notes: list[str] = Field(default_factory=list)
    run: str | None = None  # The id under which it is stored.


class Standing(Record):
    """One searcher over several studies."""

    name: str
    mean_rank: float
    rank_low: float | None  # One repeat gives no interval.
    rank_high: float | None
    ranks: list[float]  # For each repeat: the mean over the studies of its place on that seed.
    found_best: float
    solved_by_budget: list[tuple[float, float, float, float]]  # By share of each study's budget.
    verdict: Verdict = "best"  # Against the first searcher, seed by seed.
    p_value: float | None = None


class Tournament(Outcome):
    """Searchers against each other on several studies."""

    format: Literal[1] = 1
    run: str | None = None
    title: str
    command: str
    repeats: int
    finished: bool
    searchers: list[Standing]  # Lowest mean rank first, over the studies that are finished.
    studies: dict[str, Comparison]  # By name.
    repeats_needed: int
    notes: list[str] = Field(default_factory=list)


AnyOutcome = Result | Comparison | Tournament


class Leader(Record):
    deck: dict[str, int]
    score: float
    margin: float  # Half the width of a 95 % interval; not confirmed.


class Progress(Record):
    """The state of a run or a comparison. A listener gets a few of these a second."""

    title: str
    stage: Stage
    detail: str = ""  # Such as "race, sampled; point 2 of 6".
    objective: Measure | None = None
    fraction: float | None = None  # Of the whole job; None if unknown.
    may_end_early: bool = False  # Then `fraction` is of a budget that it may need little of.
    seconds: float = 0.0
    games: int = 0
    budget: int | None = None  # In games.
    decks_scored: int = 0
    leaders: Sequence[Leader] = ()
    history: Sequence[tuple[float, float]] = ()  # (seconds, the leader's score)
    surface: Surface | None = None
    table: Table | None = None  # A comparison's standings so far.


Listener = Callable[[Progress], None]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the best so far if there is any."""

    def __init__(self, result: AnyOutcome | None) -> None:
        super().__init__()
        self.result = result
