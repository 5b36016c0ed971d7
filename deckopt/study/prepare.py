"""Makes a job of one point of a study, with notes on whatever the job has no use for."""

from dataclasses import replace
from functools import partial

import numpy as np

from deckopt import plugins
from deckopt.errors import blaming
from deckopt.runner import sifting
from deckopt.runner.evaluation_job import Evaluation
from deckopt.runner.evaluator import Searcher
from deckopt.runner.plan import Plan
from deckopt.runner.request import Request
from deckopt.runner.run import Prepared
from deckopt.runner.search_job import Search
from deckopt.study.goal import price_notes
from deckopt.study.point import Context, Point

_USE_STARTS = {"race", "hill-climb", "sieve", "pareto"}
_ONLY_FOR_SAMPLING = {
    "hill-climb": ("games_each",),
    "t-test": ("alpha", "most_games", "paired"),
    "sieve": ("first_games",),
}


def prepare(request: Request, context: Context, number: int) -> Prepared:
    """The point of that number in the request's sweep."""
    settings, table = request.points[number]
    with blaming(request.name, settings):
        return prepare_point(Point(table, context, request.decks), request)


def prepare_point(point: Point, request: Request) -> Prepared:
    """A search, or an evaluation if the request gives decks."""
    return _search(point, request) if request.decks is None else _evaluation(point, request)


def unused_keys(point: Point, plan: Plan) -> list[str]:
    """A note on the keys of [search] that the plan's method has no use for."""
    own = _ONLY_FOR_SAMPLING.get(point.search.name, ())
    keys = ["games"] * bool(plan.games and not plan.exact_decks)
    keys += ["tolerance"] * (plan.tolerance is not None)
    keys += [key for key in own if key in point.searcher_options]
    return _unused_if_exact(plan, [f"search.{key}" for key in keys])


def _search(point: Point, request: Request) -> Prepared:
    plan, name, searcher = point.plan_search()
    plan = replace(plan, is_advice=request.listing is not None)
    notes = [
        *point.notes(is_build=request.pool is not None),
        *unused_keys(point, plan),
        *_on_front(plan, name, searcher),
        *price_notes(point.whole_goal),
        *(sifting.caveats(plan, dict(searcher)["first_games"]) if name == "sieve" else []),
        *_on_starts(plan, name),
    ]
    is_auto = point.search.name == "auto" and point.context.searcher is None
    offer = partial(_offer_sieve, plan) if is_auto and not point.goal_section.across else list
    code = point.context.searcher_code
    return Prepared(plan, partial(Search, searcher, name), notes, offer, code)


def _evaluation(point: Point, request: Request) -> Prepared:
    plan, decks, games = point.plan_evaluation(request.games_each)
    notes = [
        *point.notes(),
        *_unused_if_exact(plan, ["--games"] * bool(request.games_each)),
        *price_notes(point.whole_goal),
    ]
    return Prepared(plan, partial(Evaluation, decks, games), notes)


def _offer_sieve(plan: Plan) -> list[str]:
    from deckopt.search.sieve import offer  # Late, since most results have no need of it.

    return offer(plan)


def _on_front(plan: Plan, name: str, searcher: Searcher) -> list[str]:
    if not plan.goal.pareto or searcher.finds_fronts:
        return []
    return [
        f"The searcher {name} follows the score alone, so the front is that of the decks on its "
        "way. --searcher pareto looks for the whole front."
    ]


def _on_starts(plan: Plan, name: str) -> list[str]:
    """On decks to start from that the search will not use."""
    if name not in _USE_STARTS:
        are_ignored = bool(plan.starts) and name in plugins.BUILT_IN["searcher"]
        return [f"The searcher {name} has no use for deck.starts."] * are_ignored
    offered = np.asarray(plan.objective.starts(), np.int64).reshape(-1, len(plan.space.cards))
    if not (skipped := np.count_nonzero(~plan.space.allows(offered))):
        return []
    return [
        f"Of the objective's {len(offered)} decks to start from, the study's ranges or limits "
        f"rule out {skipped}, so the search may miss a good deck near those. "
        "You can give legal ones in deck.starts."
    ]


def _unused_if_exact(plan: Plan, keys: list[str]) -> list[str]:
    if not (plan.exact and keys):
        return []
    hint = " To play games, use --method sample." * (plan.objective.games_per_second() > 0)
    return [f"Exact scores have no use for {' or '.join(keys)}.{hint}"]
