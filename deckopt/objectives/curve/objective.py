"""The curve objectives: what each one scores, its defaults, and which engine it calls."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field

from deckopt.document import Table
from deckopt.errors import InputError
from deckopt.objectives.curve.cards import by_kind, check_cards, kind_of
from deckopt.objectives.curve.keep_tables import mulligan_tables
from deckopt.objectives.curve.narration import narrate
from deckopt.objectives.objective import Deck, Decks, Details, Objective, Scores
from deckopt.objectives.options import DISCOUNT, Casting, Discount, Smoothing, Start, Turns
from deckopt.sim.cache import ByteCache
from deckopt.sim.curve import model
from deckopt.sim.curve.exact import BestPlay, Solver
from deckopt.sim.curve.model import Counts, CurveRules, Floats
from deckopt.sim.mulligans import HAND

if TYPE_CHECKING:
    from deckopt.sim.curve.sampler import Sampler
    from deckopt.sim.curve.screen import Screen

Mulligan = Annotated[
    Literal["none", "paris", "london", "best"],
    Field(description="Which hands are kept; best solves the London mulligan for each deck"),
]
Metric = Literal[
    "mana-spent",
    "balanced",
    "discount-index",
    "perfect-curve",
    "strict-curve",
    "top-spell",
    "board-mana",
    "mana-by-turn",
    "mulligan-rate",
]
Metrics = Annotated[list[Metric], Field(description="What to show beside the score")]

_SCREENED_OPTIONS = {"turns", "start", "mulligan", "casting", "metrics", "discount"}
_TABLE_BYTES, _SUMS_BYTES = 400_000_000, 200_000_000


class Score(NamedTuple):
    """Each curve score is a measure of one turn, summed with a weight for each turn."""

    measure: int
    weights: Floats


# The weights come from the turns' numbers and the discount.
SCORES: dict[str, tuple[int, Callable[[Floats, float], Floats]]] = {
    "mana-spent": (model.SPENT, lambda turn, _: np.ones_like(turn)),
    "top-spell": (model.TOP, lambda turn, _: np.ones_like(turn)),
    "balanced": (model.SQUARES, lambda turn, _: 1 / turn),
    "perfect-curve": (model.PERFECT, lambda turn, _: 1.0 * (turn == turn[-1])),
    "strict-curve": (model.STRICT, lambda turn, _: 1.0 * (turn == turn[-1])),
    "discount-index": (model.SPENT, lambda turn, discount: discount ** (turn - 1)),
    "board-mana": (model.SPENT, lambda turn, _: turn[-1] + 1 - turn),
}


class Curve(Objective):
    """A subclass names its score and sets its defaults."""

    scored_by: ClassVar[Metric]

    turns: Turns = 5
    start: Start = "both"
    mulligan: Mulligan = "paris"
    smoothing: Smoothing = "none"
    casting: Casting = "greedy"
    metrics: Metrics = Field(default=["mana-spent", "mulligan-rate"])

    @property
    def probability(self) -> bool:
        return self._score.measure >= model.PERFECT

    def check(self) -> None:
        check_cards(self.cards)
        if self.setup.sizes[0] < HAND:
            raise InputError(
                f"A deck of {self.setup.sizes[0]} cards is too small for an opening hand. "
                f"Make deck.size at least {HAND}."
            )

    def exact(self, decks: Decks) -> Scores:
        counts = self._by_kind(decks)
        if self.mulligan == "best":
            scores = np.array([self._best_play.solve(deck).scores.mean() for deck in counts])
        else:
            scores = self._solver.scores(counts, *self._score)
        return scores.clip(max=1) if self.probability else scores  # Rounding can pass certainty.

    def exact_seconds(self, decks: int) -> float:
        return self._exact_engine.seconds(decks)

    def sample(self, decks: Decks, seed: int, games: range) -> Scores:
        measure, weights = self._score
        return self._sampler(measure).by_game(self._by_kind(decks), seed, games, weights)

    def sample_sums(self, decks: Decks, seed: int, games: range) -> Scores:
        measure, weights = self._score
        counts = self._by_kind(decks)
        sums: Scores = self._sampler(measure).by_lane(counts, seed, games, [weights])[0]
        return sums

    def games_per_second(self) -> float:
        opening = 5e-8 * (self.mulligan == "best") + 5e-9 * (self.smoothing == "arena")
        return 1 / (1.2e-9 * (self.turns + 1) + opening)

    @property
    def solves_before_sampling(self) -> bool:
        return self.mulligan == "best"

    def cheaper(self) -> Self | None:
        if (self.start, self.mulligan) == ("play", "none"):
            return None
        simple = self.model_copy(update={"start": "play", "mulligan": "none"})
        return simple.bind(self.setup, self._shared)

    def details(self, decks: Decks, seed: int, games: range | None) -> list[Details]:
        counts = self._by_kind(decks)
        scores: dict[str, Score] = {}
        for metric in self.metrics:
            if metric == "mana-by-turn":
                for turn, weights in enumerate(np.eye(self.turns), 1):
                    scores[f"mana_turn_{turn}"] = Score(model.SPENT, weights)
            elif metric != "mulligan-rate":
                scores[metric.replace("-", "_")] = self._score_named(metric)
        columns = self._means(counts, scores, seed, games)
        if "mulligan-rate" in self.metrics:
            columns["mulligan_rate"] = np.array([self._mulligan_rate(deck) for deck in counts])
        return [
            Details({name: float(column[number]) for name, column in columns.items()})
            for number in range(len(decks))
        ]

    def side_objectives(self) -> Mapping[str, Objective]:
        from deckopt.objectives.curve.side_metrics import side_objectives

        return side_objectives(self)

    def explain(self, deck: Deck) -> list[Table]:
        if self.mulligan != "best":
            return []
        policy = self._best_play.policy(self._by_kind(deck[None])[0])
        return mulligan_tables(policy, self._rules.first_draws)

    def replay(self, deck: Deck, seed: int, game: int) -> list[str]:
        batch = self._sampler(self._score.measure).batch(self._by_kind(deck[None]), seed)
        moments = [batch.moment(game, turn) for turn in range(self.turns + 1)]
        cards = dict(zip(self.cards, deck.tolist(), strict=True))
        return list(narrate(cards, moments, self._score.weights))

    def screen(self) -> "Screen | None":
        """The sieve's quick first round. None for a subclass or an option that it cannot play."""
        from deckopt.sim.curve.screen import Screen

        fields = type(self).model_fields
        others = fields.keys() - _SCREENED_OPTIONS
        if type(self).__module__ != __name__ or self.mulligan == "best":
            return None
        if any(getattr(self, name) != fields[name].default for name in others):
            return None
        kinds = np.array([kind_of(card, self.turns) for card in self.cards])
        return Screen(self._rules, self._score.weights, kinds)

    def _score_named(self, name: str) -> Score:
        measure, weigh = SCORES[name]
        discount = getattr(self, "discount", DISCOUNT)  # Only one objective has the option.
        return Score(measure, weigh(np.arange(1.0, self.turns + 1), discount))

    @cached_property
    def _score(self) -> Score:
        return self._score_named(self.scored_by)

    @cached_property
    def _rules(self) -> CurveRules:
        options = self.turns, self.start, self.mulligan, self.casting
        return CurveRules(*options, self._score.measure, self.smoothing)

    @property
    def _exact_engine(self) -> Solver | BestPlay:
        return self._best_play if self.mulligan == "best" else self._solver

    @cached_property
    def _solver(self) -> Solver:
        least, most = self._bound(self.setup.least), self._bound(self.setup.most)
        tables = self._shared_cache("tables", _TABLE_BYTES) or ByteCache(_TABLE_BYTES)
        return Solver(self._rules, least, most, self.setup.sizes, tables)

    @cached_property
    def _best_play(self) -> BestPlay:
        most, size = self._bound(self.setup.most), self.setup.sizes[-1]
        return BestPlay(self._rules, self._score.weights, most, size)

    @cached_property
    def _sums(self) -> ByteCache | None:
        return self._shared_cache("sums", _SUMS_BYTES)

    def _shared_cache(self, name: str, capacity: int) -> ByteCache | None:
        if self._shared is None:
            return None
        cache: ByteCache = self._shared.setdefault((Curve, name), ByteCache(capacity))
        return cache

    def _by_kind(self, decks: Decks) -> Counts:
        return by_kind(decks, self.cards, self.turns)

    def _bound(self, counts: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(self._by_kind(np.array([counts]))[0].tolist())

    def _sampler(self, measure: int) -> "Sampler":
        from deckopt.sim.curve.sampler import Sampler

        rules = self._rules._replace(measure=measure)
        if self.mulligan == "best":  # The weights change the play, so a sweep shares no games.
            return Sampler(rules, self._best_play.policy, None)
        return Sampler(rules, None, self._sums)

    def _means(
        self, decks: Counts, scores: dict[str, Score], seed: int, games: range | None
    ) -> dict[str, Floats]:
        """Other scores of the same games."""
        if games is None:
            return {
                name: self._exact_engine.scores(decks, *score) for name, score in scores.items()
            }
        means = dict.fromkeys(scores, np.empty(0))
        for measure in {score.measure for score in scores.values()}:
            alike = {name: weights for name, (each, weights) in scores.items() if each == measure}
            sums = self._sampler(measure).by_lane(decks, seed, games, list(alike.values()))
            means.update(zip(alike, sums.sum(axis=2) / len(games), strict=True))
        return means

    def _mulligan_rate(self, deck: Counts) -> float:
        if self.mulligan == "best":
            return self._best_play.policy(deck).mulligan_rate
        chances = model.reach(self._rules, int(deck[model.LAND]), int(deck.sum()))
        return chances[1] if len(chances) > 1 else 0.0


class ManaSpent(Curve):
    """Total mana spent."""

    scored_by = "mana-spent"

    metrics: Metrics = Field(default=["mulligan-rate"])


class TopSpell(Curve):
    """The most expensive spell of each turn, summed."""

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
    discount: Discount = DISCOUNT


class BoardMana(Curve):
    """The mana value in play at each turn's end, summed."""

    scored_by = "board-mana"

    turns: Turns = 7
    mulligan: Mulligan = "london"
