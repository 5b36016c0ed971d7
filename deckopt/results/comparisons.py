"""The results of setting searchers against each other."""

from typing import Literal

from pydantic import Field

from deckopt.results.records import Measure, Method, Outcome, Record, Verdict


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
