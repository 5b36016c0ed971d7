"""Joins a request to the parts of a run that the runner cannot import."""

from dataclasses import replace
from functools import partial

from deckopt.runner.request import Request
from deckopt.runner.run import Across, Run
from deckopt.study.across import check_across, prepare_across
from deckopt.study.point import Context
from deckopt.study.prepare import prepare


def new_run(request: Request, context: Context) -> Run:
    """A search over a decklist also ends in advice, and one over a pool in builds."""
    advise = None
    if request.listing and not request.decks and context.objective is None:
        from deckopt.decklists.tuning import advice

        advise = partial(advice.advise, study=request.points[0][1], listing=request.listing)
    can_resume = context.objective is None and context.searcher is None
    name = check_across(request)
    across = Across(name, partial(prepare_across, request, context)) if name else None
    if request.pool and "name" not in request.points[0][1]["search"]:
        from deckopt.search.colour_pairs import ColourPairs

        context = replace(context, searcher=ColourPairs())
    builds = None
    if request.pool:
        from deckopt.decklists.build import name_builds

        builds = partial(name_builds, study=request.points[0][1], held=request.pool)
    return Run(request, partial(prepare, request, context), advise, can_resume, across, builds)
