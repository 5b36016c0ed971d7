"""What is to be searched, by which method and within which budget."""

import math
from dataclasses import dataclass, field

from deckopt.errors import InputError
from deckopt.objectives.derived import members
from deckopt.objectives.objective import Objective, sign_of
from deckopt.results import Method
from deckopt.runner.goal import Goal
from deckopt.space import DeckSpace

# In seconds of one core, by the objective's own estimate.
AFFORDABLE_SECONDS = 120
_DEFAULT_SAMPLING_SECONDS = 16

CLIMB_DECKS = 6000  # About what a climb with restarts scores.
FEWEST_GAMES = 1000
FEWEST_GAMES_A_DECK = 100  # Means of fewer are too skewed for their intervals to hold.
CONFIRMATION_SHARE = 1 / 3


@dataclass(frozen=True)
class Plan:
    """docs/programmers/api.md lists what a searcher may read of it."""

    objective: Objective
    space: DeckSpace
    exact: bool
    seed: int = 0
    top: int = 10
    games: int | None = None  # For search and confirmation together.
    seconds: float | None = None
    tolerance: float | None = None
    baseline: tuple[int, ...] | None = None
    starts: tuple[tuple[int, ...], ...] = ()  # The study's own.
    exact_decks: int | None = None  # The budget of an exact search in a comparison.
    objective_name: str = ""
    label: str = "deckopt"  # Names this search, as in Optuna's storage.
    goal: Goal = field(default_factory=Goal)
    may_finish_exactly: bool = False  # Rank a sampled search's shortlist exactly, if affordable.
    is_advice: bool = False  # The space holds the lists worth advising, and not all legal ones.

    @property
    def measured(self) -> Objective:
        """The objective with the goal's figures, for what they cost together."""
        return self.goal.measured(self.objective)

    @property
    def method(self) -> Method:
        return "exact" if self.exact else "sample"

    @property
    def sign(self) -> int:
        """Turns the objective's scores so that higher is better, and back."""
        return sign_of(self.objective)

    @property
    def automatic_searcher(self) -> str:
        bounded = (each.figure.objective for each in self.goal.requirements)
        if not self.exact:  # A race takes a requirement as known, and does not play to settle it.
            is_unsure = any(figure.games_per_second() for figure in bounded)
            return "pareto" if self.goal.pareto or is_unsure else "race"
        if is_affordable(self.measured, self.space.count, self.seconds) and self.space.can_list:
            return "grid"
        return "pareto" if self.goal.pareto else "hill-climb"

    @property
    def expected_games(self) -> int:
        """The budget, or what the time allows on two cores."""
        seconds = min(2 * self.seconds, 1e6) if self.seconds else _DEFAULT_SAMPLING_SECONDS
        usual = max(int(self.measured.games_per_second() * seconds), FEWEST_GAMES)
        if self.games and self.seconds:
            return min(self.games, usual)
        return self.games or usual

    @property
    def budget(self) -> int:
        """As a comparison counts it: in decks if exact, else in games."""
        return self.exact_decks or self.expected_games

    def sifting_cost(self, first_games: int) -> tuple[int, float]:
        """The games, and the seconds of one core, for the first round of `Evaluator.sift`."""
        from deckopt.runner import sifting  # Late, since it builds on this module.

        return sifting.cost(self, first_games)

    @property
    def game_limit(self) -> float:
        return self.games or (math.inf if self.seconds else self.expected_games)

    @property
    def search_games(self) -> float:
        """The most that the search may play. The rest is kept for the confirmation."""
        return self.game_limit * (1 - CONFIRMATION_SHARE)


def check_budget(plan: Plan) -> None:
    if not plan.exact and plan.game_limit < FEWEST_GAMES:
        raise InputError(
            f"A budget of {plan.games} games is too small to search and confirm. "
            f"Give --games {FEWEST_GAMES} or more."
        )


def round_games(objective: Objective, seconds: float) -> int:
    """A round number of games that takes one core about that long."""
    return max(int(float(f"{objective.games_per_second() * seconds:.0e}")), FEWEST_GAMES)


def is_exact(objective: Objective, method: str, decks: int, seconds: float | None = None) -> bool:
    """Whether to score that many decks exactly, where `method` may be "auto"."""
    can_sample = objective.games_per_second() > 0
    if method == "sample" and not can_sample:
        raise InputError("This objective has no games to sample. Use --method exact.")
    if method == "exact" and any(
        type(each).exact is Objective.exact for each in members(objective)
    ):
        raise InputError("This objective has no exact scores. Use --method sample.")
    if method == "exact" and math.isinf(objective.exact_seconds(1)):
        raise InputError(
            "Exact scores are out of reach: there are too many states to solve. Use --method "
            "sample, or have fewer turns or kinds of card; in your own game, cap every counter."
        )
    if method != "auto":
        return method == "exact"
    return (
        not can_sample
        or objective.solves_before_sampling
        or is_affordable(objective, decks, seconds)
    )


def is_affordable(objective: Objective, decks: int, seconds: float | None = None) -> bool:
    return objective.exact_seconds(min(decks, 10**18)) <= min(AFFORDABLE_SECONDS, seconds or 1e9)
