"""Reads a study's [goal], and finds an objective for each metric that it names."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from deckopt import plugins
from deckopt.errors import InputError, shown, suggest
from deckopt.objectives.derived import UNDEFINED, SideMetric, WeightedCount, derive
from deckopt.objectives.objective import Decks, Objective, Setup, sign_of
from deckopt.runner.goal import Figure, Goal, Requirement
from deckopt.study.schema import Section, plays_real_cards, validate
from deckopt.study.settings import TomlTable

_MOST_CRITERIA, _MOST_REQUIREMENTS = 4, 20
_PROBE_SECONDS = 0.02  # For each deck whose side metrics are looked at for their names.
_LOWER_IS_BETTER = {"mulligan_rate", "mana_per_copy", "price", "screw", "flood", "life_lost"}
_REQUIREMENT = re.compile(r"([^<>=≤≥]+?)\s*(<=|>=|<|>|≤|≥)\s*([^<>=≤≥%]+?)\s*(%?)")

_Texts = Annotated[list[str], BeforeValidator(lambda each: [each] if type(each) is str else each)]


class GoalSection(Section):
    direction: Literal["max", "min"] | None = None
    require: _Texts = Field(default_factory=list, max_length=_MOST_REQUIREMENTS)
    pareto: _Texts = Field(default_factory=list, max_length=_MOST_CRITERIA)
    across: Literal["mean", "worst"] | None = None


def read_section(table: Mapping[str, Any]) -> GoalSection:
    return validate(GoalSection, table.get("goal", {}), "goal")


class Metrics:
    """The figures that a goal may name at one point of a study."""

    def __init__(self, objective: Objective, table: TomlTable, examples: Decks) -> None:
        """`examples` are decks to try the objective on, to learn what its side metrics are."""
        self._objective, self._table, self._examples = objective, table, examples
        self._setup = replace(objective.setup, direction="max")

    def goal(self, section: GoalSection) -> Goal:
        criteria = tuple(map(self._criterion, section.pareto))
        names = ["score", *(each.name for each in criteria)]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise InputError(
                f"goal.pareto has {twice} twice, since a front always has the score. Name another."
                if twice == "score"
                else f"goal.pareto has {twice} twice. Name it once."
            )
        return Goal(tuple(map(self._requirement, dict.fromkeys(section.require))), criteria)

    def _criterion(self, text: str) -> Figure:
        direction, _, name = text.strip().partition(" ")
        if direction in ("max", "min") and name:
            return self._figure(name.strip(), "goal.pareto", 1 if direction == "max" else -1)
        return self._figure(text.strip(), "goal.pareto")

    def _requirement(self, text: str) -> Requirement:
        match, bound = _REQUIREMENT.fullmatch(text.strip()), math.nan
        with suppress(ValueError):
            bound = float(match[3]) / (100 if match[4] else 1) if match else bound
        if not match or not math.isfinite(bound):
            raise InputError(
                f"goal.require has {shown(text)}. Give a metric, <= or >=, and a number, such as "
                '"mulligan_rate <= 0.15". In a shell, put it in quotes.'
            )
        figure = self._figure(match[1], "goal.require", -1 if match[2][0] in "<≤" else 1)
        if figure.objective.probability and bound > 1:
            raise InputError(
                f"goal.require has {shown(text)}, but {figure.name} is a chance, from 0 to 1. "
                f"Write {bound / 100:g} or {bound:g}%."
            )
        stated = f"{figure.name} {match[2]} {bound:.12g}"
        return Requirement(stated, replace(figure, spelling=""), bound, match[2] in ("<", ">"))

    def _figure(self, spelling: str, key: str, sign: int = 0) -> Figure:
        name, objective, usual = self._find(spelling, key)
        sign = sign or usual or (-1 if name in _LOWER_IS_BETTER else 1)
        if isinstance(objective, SideMetric):  # A deck without it is as bad as can be.
            sources, missing = objective.sources, -sign * UNDEFINED
            objective = derive(SideMetric, self._setup, sources=sources, name=name, missing=missing)
        return Figure(name, objective, sign, spelling if spelling != name else "")

    def _find(self, spelling: str, key: str) -> tuple[str, Objective, int]:
        """With its name among the metrics, and its own direction if it has one."""
        own, name, setup = self._objective, _plain(spelling), self._setup
        if name == "score":
            return name, own.bind(setup), sign_of(own)
        for reported, objective in (quick := own.side_objectives()).items():
            if _plain(reported) == name:
                return reported, objective, 0
        for reported in () if quick else self._reported:
            if _plain(reported) == name:
                return reported, derive(SideMetric, setup, sources=[own], name=reported), 0
        if name == "price" and any(self._prices):
            return name, derive(WeightedCount, setup, weights=self._prices), 0
        others = self._other_objectives
        if name in others:
            other = self._other(others[name], key)
            return name, other, 1 if other.direction == "max" else -1
        if name in map(_plain, setup.cards):
            raise InputError(
                f'{key} names the card "{spelling}", but takes only metrics. '
                "Bound a count in deck.cards or deck.limits."
            )
        known = [*(quick or self._reported), *["price"] * any(self._prices), *others]
        fix = suggest(spelling, known) or "This objective has no side metrics."
        if not quick and self._reported:
            fix += " If only some decks report it, put one of them in deck.starts."
        raise InputError(f'{key} names the unknown metric "{spelling}". {fix}')

    @cached_property
    def _reported(self) -> list[str]:
        objective = self._objective
        if type(objective).details is Objective.details:
            return []
        speed = objective.games_per_second()
        games = range(max(int(speed * _PROBE_SECONDS), 16)) if speed else None
        found = objective.details(self._examples, 0, games)
        return [*dict.fromkeys(name for each in found for name in each.metrics)]

    @cached_property
    def _prices(self) -> list[float]:
        return [prices_of(self._setup).get(card, 0) for card in self._setup.cards]

    @cached_property
    def _other_objectives(self) -> dict[str, str]:
        """Real cards have several objectives, and none reports the others."""
        names = plugins.available("real-objective") if plays_real_cards(self._table) else ()
        return {_plain(name): name for name in names}

    def _other(self, name: str, key: str) -> Objective:
        """It takes those of the study's options that it has too."""
        kind = plugins.load("real-objective", name)
        stated = self._table.get("objective", {}).items()
        options = {option: value for option, value in stated if option in kind.model_fields}
        try:
            other: Objective = validate(kind, options, "objective").bind(self._setup)
        except InputError as error:
            raise InputError(f"{key} names {name}, which cannot be scored here: {error}") from None
        return other


def prices_of(setup: Setup) -> dict[str, float]:
    prices = {card: setup.properties.get(card, {}).get("price") for card in setup.cards}
    return {card: price for card, price in prices.items() if isinstance(price, int | float)}


def price_notes(goal: Goal) -> list[str]:
    """On the cards that a goal's `price` counts as free."""
    for figure in goal.figures:
        if figure.name == "price" and isinstance(figure.objective, WeightedCount):
            setup = figure.objective.setup
            if free := [card for card in setup.cards if card not in prices_of(setup)]:
                return [f"These have no price, so the goal counts them as free: {'; '.join(free)}."]
    return []


def _plain(name: str) -> str:
    """Tables write a metric with spaces, options with hyphens, and the JSON with underscores."""
    return re.sub(r"[-\s]+", "_", name).lower()
