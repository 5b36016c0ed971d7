"""What a searcher is, and the evaluator that it asks, which owns the budget, seeds and cache."""

import copy
import heapq
import math
from abc import abstractmethod
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from deckopt.errors import InputError
from deckopt.objectives.objective import Deck, Decks, Objective
from deckopt.runner.goal import Readings as Readings
from deckopt.runner.meter import BudgetSpent, Meter
from deckopt.runner.plan import CONFIRMATION_SHARE, Plan
from deckopt.runner.scorer import Key, Purpose, Scorer, derive_seed, keys
from deckopt.space import DeckSpace
from deckopt.stats.estimates import Estimates, Floats

if TYPE_CHECKING:
    from deckopt.runner.sifting import Sifter

_FINAL_SHARE = 0.1  # Of the budget, which sifting must leave for the rivals that it finds.
_TOLERANCE = 0.0002  # By default, in standard deviations of one game.
_FEWEST_GAMES_EACH = 32


class Evaluator:
    """Scores decks for a searcher. Higher is always better, whatever the objective's direction.

    A deck is a row of counts in the order of `space.cards`, or as a key a tuple of them.
    docs/programmers/api.md lists what a searcher may use. `Searcher` has an example.
    """

    def __init__(self, plan: Plan, meter: Meter) -> None:
        self.space: DeckSpace = plan.space
        self.exact: bool = plan.exact
        self.random = np.random.default_rng(derive_seed(plan.seed, Purpose.CHOICES))
        # The games that the search may expect to have; 0 if it is exact.
        self.budget: int = 0 if plan.exact else int(plan.expected_games * (1 - CONFIRMATION_SHARE))
        # The user's own deck, where it is legal: a good place to start.
        legal = plan.baseline is not None and plan.space.allows(np.array(plan.baseline))
        self.baseline: Deck | None = np.array(plan.baseline) if legal else None
        # The names of what a front trades off, and the bounds that a deck must keep to. See `read`.
        self.criteria: tuple[str, ...] = ("score", *(each.name for each in plan.goal.pareto))
        self.requirements: tuple[str, ...] = tuple(each.text for each in plan.goal.requirements)

        self.plan = plan
        # For the searcher to fill in, for the report.
        self.hilltops: Counter[Key] = Counter()
        self.stopped_at_tolerance = False
        self.fills_ranking = True  # With the best other decks, where too few are recommended.
        self.enough_to_confirm = math.inf  # In games, however many are left.

        # The rest serves the runner.
        self.covers_space = self.covered_space = False  # `score_space` has begun; has finished.
        self.on_spend: Callable[[float], None] = lambda total: None  # Called before it is spent.
        seed = None if plan.exact else derive_seed(plan.seed, Purpose.SEARCH)
        own_seed = derive_seed(plan.seed, Purpose.UNPAIRED_SEARCH)
        self.scorer = Scorer(plan.objective, meter, seed, goal=plan.goal)
        self._unpaired = Scorer(plan.objective, meter, own_seed, paired=False, goal=plan.goal)
        self._meter = meter
        self._most_spent = math.inf  # Within `spending`.
        self.sifter: Sifter | None = None
        self._recommended: list[Key] = []
        # By how many were asked for: the best exact decks, and among how many of the first seen.
        self._best: dict[int, tuple[list[tuple[float, Key]], int]] = {}

    def score(self, decks: ArrayLike, games: int = 1000, *, paired: bool = True) -> Estimates:
        """The decks' scores over the first `games` games, or their exact ones.

        Only games not played before cost anything. All decks play the same games, so
        `scores[i] - scores[j]` is a paired difference, unless `paired` is false.
        A deck that is shown to fail a requirement scores -1e100 or less: the further off, the less.
        """
        rows = keys(self._legal(decks))
        games = 0 if self.exact else max(int(games), 2)
        scorer = self.scorer if paired or self.exact else self._unpaired
        self._meter.checkpoint()
        distinct = list(dict.fromkeys(rows))
        costs = list(accumulate((scorer.cost(deck, games) for deck in distinct), initial=0))
        affordable = max(bisect_right(costs, self.left) - 1, 0)
        self.on_spend(self.spent + costs[affordable])
        if affordable < len(distinct):
            scorer.score(distinct[:affordable], games)
            raise BudgetSpent("games")
        return scorer.score(rows, games)

    def recall(self, decks: ArrayLike, games: int) -> Estimates:
        """Like `score` for decks that have played just that many paired games, but far quicker."""
        try:
            return self.scorer.recall(keys(np.atleast_2d(decks)), 0 if self.exact else games)
        except KeyError:
            raise InputError(
                f"The searcher recalled a deck that it has not scored on {games} games."
            ) from None

    def read(self, decks: ArrayLike, games: int = 1000) -> Readings:
        """Like `score`, at the same cost, with every criterion and requirement of the goal.

        `means` has a column for each of `criteria`, where higher is better, and `slack` one for
        each of `requirements`, where a deck fails below zero. Both have a row for each deck.
        """
        self.score(decks, games)
        return self.scorer.read(keys(self._legal(decks)), 0 if self.exact else max(int(games), 2))

    def recommend(self, decks: ArrayLike) -> None:
        """Name the decks to confirm, best first. By default, those with the best lower bounds."""
        self._recommended = keys(self._legal(decks))

    def remember(self, compute: Callable[[], ArrayLike]) -> Floats:
        """Call a slow function of the search so far, which a resumed run will not call again."""
        return self._meter.remember(lambda: np.asarray(compute(), np.float64))

    @property
    def spent(self) -> int:
        """Games played, or decks scored exactly."""
        if self.exact:
            return self._meter.decks
        # Sifting needs what it needs, so it comes on top of a budget that the user did not set.
        return self._meter.games - (self.sifter.games if self.sifter and not self.plan.games else 0)

    @property
    def left(self) -> float:
        """What may still be spent. Infinite if only time limits the search."""
        if self.exact:
            return (self.plan.exact_decks or math.inf) - self.spent
        return min(self.plan.search_games, self._most_spent) - self.spent

    @cached_property
    def starts(self) -> Decks:
        """The legal decks that the study and the objective offer to start from; perhaps none."""
        offered = [*self.plan.starts, *keys(np.asarray(self.plan.objective.starts(), np.int64))]
        decks = np.array([*dict.fromkeys(offered)], np.int64).reshape(-1, len(self.space.cards))
        return decks[self.space.allows(decks)]

    def games_each(self, decks: int) -> int:
        """An even share of the budget, though never so few games that they say nothing."""
        return max(self.budget // min(decks, self.space.count), _FEWEST_GAMES_EACH)

    def tolerance(self, spread: float) -> float:
        """The lead that is too small to matter, for games that vary by `spread`."""
        if self.plan.tolerance is not None:
            return self.plan.tolerance
        # Where no game has varied, such as at a win rate of zero, the scale is a win.
        return _TOLERANCE * (spread or float(self.plan.objective.probability))

    def score_space(self) -> None:
        """Score every deck exactly, without keeping more than the report needs."""
        space = self.space
        if not space.can_list:  # So only those that could be found, and no claim on the rest.
            for decks in space.chunks():
                self.score(decks)
            return
        keep = space.count if space.dimensions <= 2 else self.plan.top
        self.on_spend(self.spent + space.count)
        self.covers_space = True
        self.scorer.score_space(
            space, min(keep, space.count) if space.counting == "exact" else keep
        )
        self.covered_space = True

    @contextmanager
    def spending(self, games: float) -> Iterator[None]:
        """For a first stage of a sampled search: the block has this budget, and ends with it."""
        budget = self.budget
        self.budget, self._most_spent = min(math.ceil(games), budget), self.spent + games
        try:
            yield
        except BudgetSpent as spent:
            if spent.budget == "time":
                raise
        finally:
            self.budget, self._most_spent, self.stopped_at_tolerance = budget, math.inf, False

    def sift(
        self, champion: Deck, challenge: Callable[[Decks], Deck], first_games: int, rivals: int
    ) -> Decks:
        """Play every legal deck, and give the champions and up to so many `rivals`.

        Once those are scored too, the claim can be global. See `Sifter.sift`.
        """
        from deckopt.runner.sifting import Sifter

        def left() -> float:
            return self.left - _FINAL_SHARE * self.budget if self.plan.games else math.inf

        self.sifter = Sifter(self.plan, self._meter)
        return np.array(self.sifter.sift(champion, challenge, first_games, rivals, left).rivals)

    def cheaper(self) -> "Evaluator | None":
        """One for the objective's cheaper form, on the same budget."""
        if (objective := self.plan.objective.cheaper()) is None:
            return None
        other = copy.copy(self)
        other.scorer = Scorer(objective, self._meter, self.scorer.seed, goal=self.plan.goal)
        other._best = {}
        return other

    @property
    def seen(self) -> dict[Key, tuple[float, float]]:
        """The mean and standard error of every legal deck scored so far."""
        seen = self._unpaired.latest | self.scorer.latest
        if self.plan.baseline and self.baseline is None:
            seen.pop(self.plan.baseline, None)
        return seen

    def leaders(self, count: int) -> list[Key]:
        """The decks that would be confirmed if the search ended now, best first."""
        seen = self.seen
        chosen = [] if self.exact else [deck for deck in self._recommended if deck in seen]
        if chosen and not self.fills_ranking:
            return chosen[:count]
        best, known = self._best.get(count, ([], 0))
        # Equal decks come in the grid's order, however they were found.
        new = ((2 * se - mean, deck) for deck, (mean, se) in islice(seen.items(), known, None))
        best = heapq.nsmallest(count, chain(best, new))
        if self.exact:  # Those scores never change, so the next call need only look at new decks.
            self._best[count] = best, len(seen)
        return list(dict.fromkeys(chosen + [deck for _, deck in best]))[:count]

    def shared_games(self, deck: Key, other: Key) -> int:
        """The most paired games on which both have been scored."""
        return max(set(self.scorer.games(deck)) & set(self.scorer.games(other)), default=0)

    def lead(self, decks: Sequence[Key], over: Key) -> Estimates | None:
        """How far each deck is ahead of another, on the games they share; None if one has none."""
        games = np.array([self.shared_games(deck, over) for deck in decks])
        if not len(games) or not games.all():
            return None
        groups = [np.flatnonzero(games == level).tolist() for level in np.unique(games)]
        parts = []
        for rows in groups:
            scores = self.scorer.recall([over, *(decks[row] for row in rows)], int(games[rows[0]]))
            parts.append(scores[1:] - scores[0])
        return Estimates.join(parts)[np.argsort(np.concatenate(groups))]

    def _legal(self, decks: ArrayLike) -> Decks:
        rows = np.asarray(decks)
        if not rows.size:
            return np.empty((0, len(self.space.cards)), np.int64)
        rows = np.atleast_2d(rows)
        if rows.shape[1:] != (len(self.space.cards),) or rows.dtype.kind not in "iu":
            raise InputError("The searcher must give decks as rows of whole counts, one a card.")
        rows = rows.astype(np.int64, copy=False)
        if not (legal := self.space.allows(rows)).all():
            raise InputError(
                f"The searcher gave the illegal deck {rows[~legal][0].tolist()}. "
                "It can test decks with evaluator.space.allows."
            )
        return rows


class Searcher(BaseModel):
    """Looks for good decks. A subclass declares its options as fields and writes `search`.

    Example:
        >>> class Sampler(deckopt.Searcher):
        ...     decks: int = 200
        ...     def search(self, evaluator):
        ...         evaluator.score(evaluator.space.sample(evaluator.random, self.decks))
        >>> deckopt.run("limited-curve", searcher=Sampler()).results[0].searcher
        'Sampler'
    """

    model_config = Objective.model_config

    finds_fronts: ClassVar[bool] = False  # Whether it follows every criterion, not just the score.
    spends_its_budget: ClassVar[bool] = False  # All of it, so that the time left is known.

    def check(self, plan: Plan) -> None:
        """Raise `InputError` if the search cannot be done. `plan` is `Evaluator.plan`."""

    @abstractmethod
    def search(self, evaluator: Evaluator) -> None:
        """Ask the evaluator for scores. It keeps them, and ends the search when the budget does.

        Take every random choice from `evaluator.random`, so that a run can be repeated and resumed.
        """
