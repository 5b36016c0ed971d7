"""Makes one point of a whole sweep, for `goal.across`: a deck then has one score for all."""

import copy
from collections.abc import Sequence
from dataclasses import replace

from deckopt.errors import InputError, blaming
from deckopt.objectives.derived import Largest, Mean, Shortfall, derive
from deckopt.objectives.objective import Objective, sign_of
from deckopt.runner.goal import Figure, Goal
from deckopt.runner.request import Request
from deckopt.runner.run import Prepared, Winner
from deckopt.runner.scorer import Purpose, derive_seed
from deckopt.study.goal import read_section
from deckopt.study.point import Context, Point
from deckopt.study.prepare import prepare_point

_MOST_POINTS = 100
_SEARCH_SHARE = 0.8  # Of the time after the points. The rest tries the winner at each of them.


def check_across(request: Request) -> str | None:
    """`goal.across`, if the study has it. Raises `InputError` if its sweep does not suit."""
    (_, first), count = request.points[0], len(request.points)
    with blaming(request.name):
        if not (across := read_section(first).across):
            return None
        if count == 1:
            raise InputError(
                "goal.across ranks decks over a sweep, but this study has only one point. Add a "
                "sweep, such as --set 'sweep.objective.turns=[4,5,6]', or leave across out."
            )
        if count > _MOST_POINTS:
            raise InputError(
                f"goal.across takes at most {_MOST_POINTS} points, and the sweep has {count:,}. "
                "Sweep fewer values."
            )
        for key in request.points[0][0]:
            if not key.startswith("objective"):
                raise InputError(
                    f"goal.across needs one search of the same decks, but the sweep changes "
                    f'"{key}". Sweep only keys of [objective], or pick one value with --set.'
                )
    return across


def overall_point(request: Request, context: Context, winners: Sequence[Winner]) -> Point:
    """Requirements must hold at every point, and the criteria of a front are means over them."""
    points = [Point(table, context, request.decks) for _, table in request.points]
    overall, objectives = copy.copy(points[0]), [point.objective for point in points]
    setup, is_worst = objectives[0].setup, overall.goal_section.across == "worst"
    if is_worst:
        shortfalls = [_shortfall(*pair) for pair in zip(objectives, winners, strict=True)]
        overall.objective = derive(Largest, setup, "min", sources=shortfalls)
    elif len({sign_of(objective) for objective in objectives}) > 1:
        raise InputError(
            "Higher is better at some points of the sweep and lower at others, so their mean says "
            'nothing. Use across = "worst".'
        )
    else:
        direction = setup.direction or objectives[0].direction
        overall.objective = derive(Mean, setup, direction, sources=objectives)
    goals = [point.whole_goal for point in points]
    criteria = tuple(map(_mean_figure, zip(*(goal.pareto for goal in goals), strict=True)))
    requirements = tuple(each for goal in goals for each in goal.requirements)
    overall.goal = Goal(requirements, criteria, is_worst)
    overall.seconds = overall.seconds and overall.seconds * len(points) * _SEARCH_SHARE
    if request.decks is None:  # The winners were picked on the usual games.
        overall.seed = derive_seed(request.seed, Purpose.ACROSS)
    return overall


def prepare_across(request: Request, context: Context, winners: Sequence[Winner]) -> Prepared:
    with blaming(request.name):
        return prepare_point(overall_point(request, context, winners), request)


def _shortfall(objective: Objective, winner: Winner) -> Objective:
    deck, score = winner
    if not score:
        raise InputError(
            'The best score at a point of the sweep is 0, so across = "worst" has nothing to take '
            'a share of. Leave that point out, or use across = "mean".'
        )
    best, behind_by = tuple(deck.values()), sign_of(objective) / abs(score)
    return derive(
        Shortfall, objective.setup, "min", sources=[objective], best=best, behind_by=behind_by
    )


def _mean_figure(figures: Sequence[Figure]) -> Figure:
    sources = [figure.objective for figure in figures]
    return replace(figures[0], objective=derive(Mean, sources[0].setup, sources=sources))
