"""A result or a comparison as a document, or in a line."""

from typing import cast

from deckopt.document import Document
from deckopt.report.formatting import counted, marked_title
from deckopt.report.views import builds, comparison, explanation, run, tournament
from deckopt.report.views.deck_columns import spelled
from deckopt.results import Comparison, Explanation, Outcome, Result, Tournament


def document(outcome: Outcome) -> Document:
    if isinstance(outcome, Comparison):
        return comparison.document(outcome)
    if isinstance(outcome, Explanation):
        return explanation.document(outcome)
    if isinstance(outcome, Tournament):
        return tournament.document(outcome)
    result = cast(Result, outcome)
    return builds.document(result) if result.builds else run.document(result)


def summarise(found: Explanation) -> str:
    return explanation.summary(found)


def brief(outcome: Outcome) -> str:
    if isinstance(outcome, Comparison | Tournament):
        return f"{outcome.title}: {', '.join(each.name for each in outcome.searchers)}"
    if isinstance(outcome, Explanation):
        return f"{outcome.title}: {len(outcome.swaps)} swaps, near_best={outcome.near_best}"
    result = cast(Result, outcome)
    title = marked_title(result.title, result.finished)
    if len(result.results) != 1 or not result.results[0].ranking:
        return f"{title}: {counted(len(result.results), 'point')}"
    if result.advice:
        return f"{title}: changes={result.advice.changes}"
    best = result.builds[0].colours if result.builds else spelled(result.best.deck)
    return f"{title}: score={result.best.score:.6g} for {best}"
