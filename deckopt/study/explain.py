"""Finds what `explain` needs in a stored run: one point's study, its first deck, and its method."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from deckopt.errors import InputError, blaming, shown
from deckopt.results import Measure, Ranking, Result, Within
from deckopt.runner.explain_job import Explain
from deckopt.runner.meter import Meter
from deckopt.runner.plan import FEWEST_GAMES_A_DECK, Plan, is_affordable
from deckopt.runner.ranking import measure
from deckopt.runner.request import Request, stored_request, stored_result
from deckopt.runner.store import StoredRun
from deckopt.study.across import overall_point
from deckopt.study.point import Context, Point
from deckopt.study.settings import command_line, read_count, whole_number

# At most so many times the run's games, since an objective may be far slower than it says.
_RUN_BUDGETS = 10


class Asked(NamedTuple):
    """The options of `explain`, as they were given."""

    within: str | float
    point: int | None
    seed: int | None
    games: int | str | None


def read_within(value: Any) -> Within:
    """A share such as "1%", or a number in units of the score."""
    text, amount = str(value).strip(), math.nan
    is_share = text.endswith("%")
    with suppress(ValueError):
        amount = float(text.removesuffix("%")) / (100 if is_share else 1)
    if not 0 <= amount <= (1 if is_share else 1e300):
        raise InputError(
            f"--within is {shown(value)}. Give a share of the best score up to 100%, such as 1%, "
            "or a distance from it, such as 0.05."
        )
    return Within(amount=amount, is_share=is_share)


def explain_run(
    stored: StoredRun, asked: Asked, objective: Any, allow_code: bool, row: int = 0
) -> Callable[[Meter], Explain]:
    """The job for the deck in that row of the ranking."""
    within = read_within(asked.within)
    request, result = stored_request(stored), stored_result(stored)
    number = whole_number("point", 1 if asked.point is None else asked.point, 1) - 1
    if number >= len(result.results):
        points = "one ranking" if len(result.results) == 1 else f"{len(result.results)} rankings"
        raise InputError(f"Run {stored.id} has {points}, so there is no point {asked.point}.")
    found, table = result.results[number], request.points[0][1]
    if objective is None and not table.get("objective", {}).keys() & {"name", "game"}:
        raise InputError(
            f"Run {stored.id} used an objective from a Python program, which is not stored. "
            "There, give it again: deckopt.explain(result, objective=...)."
        )
    if objective is not None and not stored.about().get("python_objects"):
        raise InputError(f"Run {stored.id} has an objective of its own. Leave out objective=.")
    seed = request.seed if asked.seed is None else whole_number("seed", asked.seed, 0)
    context = Context.of(request, allow_code, objective=objective)
    with blaming("games"):
        games = None if asked.games is None else read_count(asked.games)
    with blaming(request.name, found.settings):
        point = _point(request, context, found, number)
        goal, name = replace(point.goal, pareto=()), found.objective.name
        plan = replace(
            point.plan(found.method == "exact"),
            goal=goal,
            objective_name=name,
            seed=seed,
            may_finish_exactly=found.exact_finish,
        )
        deck = tuple(found.ranking[row].deck.get(card, 0) for card in plan.space.cards)
        if not (found.ranking[row].legal and plan.space.allows(np.array(deck))):
            raise InputError(
                f"The run's {f'deck {row + 1}' if row else 'first deck'} is outside the study's "
                "ranges, limits or requirements, so it has no legal swaps to explain. "
                "Widen them with --set, and run it again."
            )
        plan = _with_method(plan, found, games, len(plan.space.neighbours(np.array(deck))))
    flags = asked._asdict() | {"within": None if asked.within == "1%" else asked.within}
    command = command_line("explain", stored.id, {}, **flags, allow_code=allow_code)
    about = {
        "run": stored.id,
        "title": result.title,
        "command": "" if objective else command,
        "seed": seed,
        "settings": found.settings,
        "objective": _measure(plan, found),
        "goal": found.goal,
        "notes": _notes(result, found, plan, asked),
    }
    was_whole = found.claim == "global" and found.method == "exact"
    whole = plan.exact and (was_whole or is_affordable(plan.measured, plan.space.count))
    return partial(Explain, plan, deck, within, whole and plan.space.can_list, about)


def _point(request: Request, context: Context, found: Ranking, number: int) -> Point:
    """As for a search without limits, even if the run was given its decks."""
    points = [(settings, {**table, "search": {}}) for settings, table in request.points]
    if found.goal.across:
        if len(found.at_points) < len(points):
            raise InputError(
                "The run's time limit left out each point's best deck, which its scores are "
                "measured from. Run it again with more time."
            )
        winners = [(each.winner, each.winner_score) for each in found.at_points]
        request = request.model_copy(update={"points": points, "decks": None})
        return overall_point(request, context, winners)
    return Point(points[number][1], context)


def _measure(plan: Plan, found: Ranking) -> Measure:
    return found.objective if found.goal.across else measure(plan)


def _with_method(plan: Plan, found: Ranking, games: int | None, swaps: int) -> Plan:
    """The run's method, unless it was exact only because it was given so few decks."""
    can_sample = plan.measured.games_per_second() > 0
    if plan.exact and (found.searched or not can_sample or is_affordable(plan.measured, swaps)):
        return plan
    fewest = 4 * FEWEST_GAMES_A_DECK * (swaps + 1)
    if games and games < fewest:
        raise InputError(
            f"{games:,} games are too few for the intervals of {swaps:,} swaps to hold. "
            f"Give --games {fewest} or more."
        )
    usual = min(plan.expected_games // 2, _RUN_BUDGETS * found.games or plan.expected_games)
    return replace(plan, exact=False, games=games or max(usual, fewest))


def _notes(result: Result, found: Ranking, plan: Plan, asked: Asked) -> list[str]:
    notes = []
    if asked.point is None and len(result.results) > 1:
        notes.append(f"This is the first of {len(result.results)} points. --point picks another.")
    if not result.finished:
        notes.append("The run is unfinished, so this is about its best deck so far.")
    if found.goal.pareto:
        notes.append("This is about the score alone, and the deck of the front that has the best.")
    if not found.goal.across and found.objective.version != plan.objective.version:
        notes.append("The objective has changed since the run. These figures are by the new one.")
    if plan.exact and asked.games:
        notes.append("Exact scores have no use for --games.")
    return notes
