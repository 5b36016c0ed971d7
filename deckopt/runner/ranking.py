"""Turns scores into the records that users get."""

from collections.abc import Sequence

import numpy as np

from deckopt.document import Surface
from deckopt.objectives.objective import Details
from deckopt.results import Measure, RankedDeck, StatedGoal
from deckopt.runner.evaluator import Evaluator
from deckopt.runner.goal import FAILS
from deckopt.runner.plan import Plan
from deckopt.runner.scorer import Key
from deckopt.stats.estimates import Estimates
from deckopt.stats.standings import Flags, Standings, exact_standings, sampled_standings


def measure(plan: Plan) -> Measure:
    objective = plan.objective
    return Measure(
        name=plan.objective_name,
        version=objective.version,
        direction="max" if plan.sign > 0 else "min",
        probability=objective.probability,
        options=objective.model_dump(mode="json", fallback=repr),
        score_name=objective.score_name,
    )


def stated_goal(plan: Plan) -> StatedGoal:
    return StatedGoal(
        require=list(dict.fromkeys(each.text for each in plan.goal.requirements)),
        pareto={each.name: "max" if each.sign > 0 else "min" for each in plan.goal.pareto},
        across="worst" if plan.goal.is_worst_case else None,
    )


def standings_of(plan: Plan, scores: Estimates, eligible: Flags) -> Standings:
    if not scores.games.any():
        return exact_standings(scores, eligible, plan.sign)
    return sampled_standings(scores, eligible, plan.sign, plan.objective.probability)


def ranked_decks(
    plan: Plan, decks: Sequence[Key], standings: Standings, details: Sequence[Details]
) -> list[RankedDeck]:
    """`decks` and `details` are in order of rank."""
    low, high = standings.score_low, standings.score_high
    gap, margin, p_values = standings.gap, standings.gap_margin, standings.p_value
    columns = {
        "score": np.clip(plan.sign * standings.scores.mean, low, high) + 0.0,  # Not -0.
        "se": standings.scores.se,
        "low": low + 0.0,
        "high": high + 0.0,
        "gap": gap,
        "gap_low": gap - margin,
        "gap_high": gap + margin,
        "p_value": np.full(len(decks), None) if p_values is None else np.r_[[None], p_values[1:]],
        "verdict": np.r_[["best"], np.where(standings.could_be_best[1:], "tied", "worse")],
        "games": standings.scores.games,
        "legal": plan.space.allows(np.array(decks)),
    }
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [
        RankedDeck(
            rank=rank,
            deck=dict(zip(plan.space.cards, deck, strict=True)),
            metrics=dict(detail.metrics),
            distributions={name: dict(each) for name, each in detail.distributions.items()},
            baseline=deck == plan.baseline,
            **dict(zip(columns, row, strict=True)),
        )
        for rank, (deck, detail, row) in enumerate(zip(decks, details, rows, strict=True), 1)
    ]


def surface(evaluator: Evaluator) -> Surface | None:
    """The scores seen so far, where two counts fix the deck."""
    space, sign = evaluator.space, evaluator.plan.sign
    if space.dimensions != 2:
        return None
    (x, y), seen = space.free[:2], evaluator.seen.items()
    points = [(deck[x], deck[y], sign * mean) for deck, (mean, _) in seen if mean > FAILS]
    return Surface("Scores", space.cards[x], space.cards[y], sorted(points), sign > 0)
