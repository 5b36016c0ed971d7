"""Turns the plain tables of one sweep point into an objective, a plan and a searcher."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from deckopt.errors import InputError
from deckopt.objectives.objective import Decks, Setup
from deckopt.runner.evaluator import Searcher
from deckopt.runner.goal import Goal
from deckopt.runner.plan import (
    CLIMB_DECKS,
    FEWEST_GAMES_A_DECK,
    Plan,
    check_budget,
    is_exact,
    round_games,
)
from deckopt.runner.request import Request
from deckopt.runner.scorer import Key
from deckopt.search.grid import MOST_SAMPLED
from deckopt.study.deck import DeckRules, read_deck
from deckopt.study.goal import Metrics, read_section
from deckopt.study.objective import check_properties, find_blanks, read_objective
from deckopt.study.schema import plays_real_cards, with_options
from deckopt.study.searchers import SEARCH_KEYS, Found, find_searcher, read_search, refuse_options
from deckopt.study.settings import TomlTable, overruled

_EVAL_SECONDS = 4  # Of one core, for all the given decks together.
_MANY_KINDS, _WIDE_PATIENCE = 30, 10  # With more kinds, one climb scores thousands of decks.
_EXAMPLES = 8  # Decks on which to look for the side metrics that a goal names.


@dataclass(frozen=True)
class Context:
    """What every point of a run has in common."""

    folder: Path = Path()
    seed: int = 0
    allow_code: bool = False
    objective: Any = None  # Python objects that stand in for the study's own.
    searcher: Searcher | None = None
    points: int = 1
    spaces: int = 1  # How often the deck's rules change from point to point, and are counted anew.
    shared: dict[Hashable, Any] = field(default_factory=dict)
    _last_read: dict[str, DeckRules] = field(default_factory=dict)
    _searchers: dict[str, Found] = field(default_factory=dict)

    @classmethod
    def of(cls, request: Request, allow_code: bool = False, **objects: Any) -> "Context":
        spaces = len(list(groupby(table["deck"] for _, table in request.points)))
        folder, points = Path(request.folder), len(request.points)
        return cls(folder, request.seed, allow_code, points=points, spaces=spaces, **objects)

    def find_searcher(self, name: str) -> Found:
        """A user's file is run once, however many points and searchers name it."""
        if name not in self._searchers:
            self._searchers[name] = find_searcher(name, self.folder, self.allow_code)
        return self._searchers[name]

    @property
    def searcher_code(self) -> list[str]:
        """The fingerprints of the searchers' files so far."""
        return [found.fingerprint for found in self._searchers.values() if found.fingerprint]

    def deck_rules(self, section: TomlTable, decks: Sequence[Any]) -> DeckRules:
        """Counting under price limits takes seconds, so a sweep's points share it if they can."""
        if (key := repr((section, decks))) not in self._last_read:
            self._last_read.clear()
            self._last_read[key] = read_deck(section, decks)
        return self._last_read[key]


class Point:
    def __init__(
        self, table: TomlTable, context: Context, decks: Sequence[Any] | None = None
    ) -> None:
        """With `decks`, the point is for scoring those, and not for a search."""
        self.context, self._table, self.seed = context, table, context.seed
        self.goal_section = read_section(table)
        self._rules = context.deck_rules(table["deck"], decks or ())
        self.space, self.given = self._rules.space, self._rules.given
        self.search, self.searcher_options = read_search(table)
        self.seconds = self.search.time and self.search.time / context.points
        if self.search.time:
            self.space.time_limit = self.search.time / context.spaces
        if self.seconds and self.goal_section.across:
            self.seconds /= 2  # The other half is for the search over all points.
        self._clashes: list[str] = []
        options, own = dict(table.get("objective", {})), context.objective
        own_class = own if isinstance(own, type) else type(own)
        is_option = "name" in getattr(own_class, "model_fields", ())
        if own is not None and "name" in options and not is_option:
            name = options.pop("name")
            self._clashes.append(overruled("An objective is given", "objective.name", name))
        self._objective_name, objective = read_objective(table | {"objective": options}, own)
        self._blanks = []
        if context.objective is None and plays_real_cards(table):
            self._blanks = find_blanks(self._rules, self._objective_name, objective)
        check_properties(self._rules, objective)
        shared = context.shared if context.points > 1 else None
        self.objective = objective.bind(self._setup(), shared)

    @cached_property
    def whole_goal(self) -> Goal:
        if not (self.goal_section.require or self.goal_section.pareto):
            return Goal()
        own = [*filter(None, [self._rules.baseline]), *self._rules.starts[:_EXAMPLES]]
        decks = self.given[:_EXAMPLES] or [*self._sample(), *filter(self._is_legal, own)]
        examples = np.array(decks, np.int64)
        return Metrics(self.objective, self._table, examples).goal(self.goal_section)

    @cached_property
    def goal(self) -> Goal:
        """With `across`, a point is searched only for its best deck."""
        return replace(self.whole_goal, pareto=()) if self.goal_section.across else self.whole_goal

    def plan(self, exact: bool) -> Plan:
        """For the score alone, as a comparison of searchers wants it."""
        self._check_space()
        return Plan(
            self.objective,
            self.space,
            exact,
            seed=self.seed,
            top=self.search.top,
            games=self.search.games,
            seconds=self.seconds,
            tolerance=self.search.tolerance,
            baseline=self._rules.baseline,
            starts=self._rules.starts,
            objective_name=self._objective_name,
        )

    def plan_search(self) -> tuple[Plan, str, Searcher]:
        name, searcher, count = self.search.name, self.context.searcher, self.space.count
        if searcher is not None:
            if name != "auto":
                self._clashes.append(overruled("A Searcher is given", "search.name", name))
            name = type(searcher).__name__
            searcher = with_options(searcher, self.searcher_options, "search", also=SEARCH_KEYS)
        decks = count if name in ("grid", "sieve") else min(count, CLIMB_DECKS)
        method, measured = self.search.method, self.goal.measured(self.objective)
        too_many = name == "grid" and count > MOST_SAMPLED
        if method == "auto" and too_many and math.isfinite(measured.exact_seconds(1)):
            method = "exact"
        plan = self._plan_for_goal(method, decks)
        if name == "auto":
            refuse_options(self.searcher_options)
            name = plan.automatic_searcher
            if name == "hill-climb" and len(self.space.free) > _MANY_KINDS:
                searcher = find_searcher(name).build({"patience": _WIDE_PATIENCE})
        if searcher is None:
            found = self.context.find_searcher(name)
            name, searcher = found.name, found.build(self.searcher_options)
        check_budget(plan)
        searcher.check(plan)
        return plan, name, searcher

    def plan_evaluation(self, games: int | None) -> tuple[Plan, list[Key], int]:
        """With the decks, the baseline among them, and the games for each."""
        baseline = self._rules.baseline
        decks = self.given + ([baseline] if baseline and baseline not in self.given else [])
        plan = self._plan_for_goal(self.search.method, len(decks))
        games = games or round_games(plan.measured, _EVAL_SECONDS / len(decks))
        if not plan.exact and games < FEWEST_GAMES_A_DECK:
            raise InputError(
                f"{games} games a deck are too few for an interval that holds. "
                f"Give --games {FEWEST_GAMES_A_DECK} or more."
            )
        return plan, decks, games

    def notes(self, is_build: bool = False) -> list[str]:
        """On names that lost to an object, cards never played, and decks outside the space."""
        notes = [*self._clashes, *self.objective.assumptions()]
        if self._blanks:
            notes.append(
                f"These have no types or cost, so they are blanks: {'; '.join(self._blanks)}. "
                "Describe them, or write cost = [] if that is meant."
            )
        if self.space.was_hurried:
            notes.append(
                "The time limit cut short the counting of the legal decks. With more time their "
                "number would be better known, and a search would start from more varied ones."
            )
        outside = "is outside the study's size, ranges or limits"
        for deck in self.given:
            if not self._is_legal(deck):
                text = ",".join(map(str, deck))
                notes.append(f"The deck {text} {outside}. It is scored all the same.")
        baseline = self._rules.baseline
        if baseline and not self.given and not self._is_legal(baseline):
            fault = f"The baseline {outside}"
            if is_build and sum(baseline) not in self.space.sizes:
                fault = f"Your deck has {sum(baseline)} cards, not {self.space.sizes[-1]}"
            elif is_build:
                fault = "Your deck does not keep to --lock, --colours or --lands"
            notes.append(f"{fault}, so it comes last whatever it scores.")
        for number, deck in enumerate(self._rules.starts, 1):
            if not self.given and not self._is_legal(deck):
                notes.append(f"Deck {number} of deck.starts {outside}, so it is skipped.")
        return notes

    def _plan_for_goal(self, method: str, decks: int) -> Plan:
        measured = self.goal.measured(self.objective)
        plan = self.plan(is_exact(measured, method, decks, self.seconds))
        return replace(plan, goal=self.goal, may_finish_exactly=method == "auto")

    def _is_legal(self, deck: Key) -> bool:
        return bool(self.space.allows(np.array(deck)))

    def _sample(self) -> Decks:
        self._check_space()
        return self.space.sample(np.random.default_rng(0), _EXAMPLES)

    def _check_space(self) -> None:
        if not self.space.count:
            raise InputError(
                "No deck keeps to deck.limits as well as to deck.size and deck.cards. "
                "Loosen a limit."
            )

    def _setup(self) -> Setup:
        space, baseline = self.space, self._rules.baseline
        decks: list[Key] = [*self.given, *([baseline] if baseline else [])]
        corners, sizes = [*decks], [sum(deck) for deck in decks]
        bounds = tuple(space.least.tolist()), tuple(space.most.tolist())
        if not self.given:
            corners += bounds
            sizes += [max(space.sizes[0], sum(corners[-2])), min(space.sizes[-1], sum(corners[-1]))]
        legal = Setup(space.cards, *bounds, space.sizes, limits=space.limits)
        return Setup(
            cards=space.cards,
            least=tuple(np.min(corners, axis=0).tolist()),
            most=tuple(np.max(corners, axis=0).tolist()),
            sizes=range(min(sizes), max(sizes) + 1),
            properties=self._rules.properties,
            folder=self.context.folder,
            allow_code=self.context.allow_code,
            direction=self.goal_section.direction,
            legal=None if self.given else legal,
        )
