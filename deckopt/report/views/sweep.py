"""The summary of a sweep: the best deck at each point."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from deckopt.document import Bars, Chart, Lines, Table
from deckopt.report.formatting import setting_cell
from deckopt.report.views import ranking
from deckopt.report.views.deck_columns import (
    Series,
    count_columns,
    deck_columns,
    kinds_of,
    short_label,
    tabulate,
)
from deckopt.report.views.ranking import format_for, metric_series, score_in, score_series
from deckopt.report.views.scores import Score, shared
from deckopt.results import Ranking, Showing

MOST_POINTS_IN_FULL = 8  # More tables than this would bury the summary.
_MOST_LINES = 12
_AMONG = {"global": "all decks", "local": "nearby decks", "shortlist": "those tried"}


def short_keys(points: Sequence[Ranking]) -> dict[str, str]:
    """The keys that the sweep varies, each with its last part as a name if that is unambiguous."""
    every = dict.fromkeys(key for point in points for key in point.settings)
    keys = [k for k in every if any(p.settings.get(k) != points[0].settings.get(k) for p in points)]
    names = [key.removesuffix(".count").rpartition(".")[2] for key in keys or every]
    return {
        key: name if names.count(name) == 1 and name != "name" else key
        for key, name in zip(keys or every, names, strict=True)
    }


def point_name(point: Ranking, keys: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {setting_cell(point.settings.get(k))}" for k, name in keys.items())


def setting_series(points: Sequence[Ranking]) -> list[Series]:
    return [
        Series(name, [setting_cell(point.settings.get(key)) for point in points])
        for key, name in short_keys(points).items()
    ]


def summary_tables(points: Sequence[Ranking]) -> list[Table]:
    best = [point.ranking[0] for point in points]
    settings = setting_series(points)
    figures = _score_columns(points)
    if any(point.goal.pareto for point in points):
        fronts = [sum(deck.verdict != "worse" for deck in point.ranking) for point in points]
        figures.append(Series("On the front", fronts))
    ties = [sum(d.verdict == "tied" for d in p.ranking) * (not p.goal.pareto) for p in points]
    if any(ties):
        figures.append(Series("Ties", ties))
    if len({(point.is_sampled, point.claim) for point in points}) > 1:
        among = [_AMONG[point.claim] + ", sampled" * point.is_sampled for point in points]
        figures.append(Series("Best of", among))
    decks, metrics, side = [deck.deck for deck in best], metric_series(best), []
    columns = count_columns(decks, [*settings, *figures, *metrics])
    if columns:
        figures += metrics
    else:
        columns = deck_columns(decks, [*settings, *figures])
        side = [tabulate("Side metrics of the best decks", [*settings, *metrics])] * bool(metrics)
    counts = [each for each in columns.series if each not in settings]  # Not a swept one twice.
    legend = columns.legend + " Ties are other decks that could be the best." * any(ties)
    title = "The best deck at each point"
    return [tabulate(title, [*settings, *counts, *figures], legend.strip()), *side]


def _score_columns(points: Sequence[Ranking]) -> list[Series]:
    """Where the sweep changes the objective, each row keeps the unit of its own."""
    is_sampled = any(point.is_sampled for point in points)
    has_baseline = any(deck.baseline for point in points for deck in point.ranking)

    def columns(own: Sequence[Ranking], score: Score) -> list[Series]:
        best = [point.ranking[0] for point in own]
        gaps = [next((deck.gap for deck in p.ranking if deck.baseline), None) for p in own]
        baseline = [Series("Baseline gap", gaps, format_for(best, score))] * has_baseline
        return [*score_series(best, is_sampled, score), *baseline]

    if score := shared(map(score_in, points)):
        return columns(points, score)
    rows = [columns([point], score_in(point)) for point in points]
    return [
        Series(cells[0].title if place else "Its score", [c.texts[0] for c in cells], "s")
        for place, cells in enumerate(zip(*rows, strict=True))
    ]


def winners_elsewhere(points: Sequence[Ranking]) -> Iterator[Table | Chart | str]:
    """What it costs to bring one point's winner to another."""
    showings = [each for point in points for each in point.at_points]
    if all(each.deck == each.winner for each in showings):
        return
    keys, as_share = short_keys(points), all(each.winner_score for each in showings)
    names = [", ".join(str(setting_cell(p.settings.get(key))) for key in keys) for p in points]
    losses = [
        [
            next((_loss(s, as_share) for s in p.at_points if s.settings == host.settings), None)
            for host in points
        ]
        for p in points
    ]
    digits, title = ".2%" if as_share else ".4g", "What each winner loses at the other points"
    if len(points) <= MOST_POINTS_IN_FULL:
        columns = [
            Series(f"at {name}", [row[place] for row in losses], digits)
            for place, name in enumerate(names)
        ]
        first = Series(f"Winner at {', '.join(keys.values())}", names)
        yield tabulate(title, [first, *columns], _loss_caption(showings, as_share, losses))
    else:
        yield "How each winner does at the other points is in --json, under at_points."
    axes = ", ".join(keys.values()), "Loss" + ", %" * as_share
    if shared(map(score_in, points)) is None:  # Nothing lies between two objectives.
        heights = {
            f"winner at {name}": [
                math.nan if loss is None else loss * 100**as_share for loss in row
            ]
            for name, row in zip(names, losses, strict=True)
        }
        if len(points) <= MOST_POINTS_IN_FULL:
            yield Bars(title, names, heights, label_axis=axes[0], value_axis=axes[1])
    elif len(points) <= _MOST_LINES:
        series = {
            f"winner at {name}": [
                (place, loss * 100**as_share)
                for place, loss in zip(names, row, strict=True)
                if loss is not None
            ]
            for name, row in zip(names, losses, strict=True)
        }
        yield Lines(title, *axes, series)


def _loss(showing: Showing, as_share: bool) -> float | None:
    return showing.shortfall if as_share else showing.gap


def _loss_caption(
    showings: Sequence[Showing], as_share: bool, losses: Sequence[Sequence[float | None]]
) -> str:
    caption = "As a share of the best score there." if as_share else "In score."
    scales = [abs(each.winner_score) if as_share else 1 for each in showings]
    margins = [(s.gap_high - s.gap) / scale for s, scale in zip(showings, scales, strict=True)]
    if margin := max(margins):
        amount = f"{100 * margin:.2g} %" if as_share else f"{margin:.2g}"
        caption += f" Sampled on fresh games, each to within ±{amount}."
    return caption + " A blank: not legal there." * any(None in row for row in losses)


def charts(points: Sequence[Ranking]) -> Iterator[Chart]:
    """The best score along the key with the most values, and the best counts."""
    keys = short_keys(points)
    if not keys:
        return
    along, across, places = _axis(points, keys)
    by_score = defaultdict(list)  # Two objectives are not on one scale.
    for point in points:
        by_score[score_in(point)].append(point)
    for score, own in by_score.items():
        if len(own) > 1:
            yield _score_lines(own, score, f", by {score.word}" * (len(by_score) > 1))
        else:
            scores = ranking.charts(own[0])[0]
            yield replace(scores, title=f"{scores.title}, {point_name(own[0], keys)}")
    decks = [point.ranking[0].deck for point in points]
    counts = {
        kind: [(place, deck.get(kind, 0)) for place, deck in zip(places, decks, strict=True)]
        for kind in kinds_of(decks)
        if len({deck.get(kind, 0) for deck in decks}) > 1
    }
    title = "The counts that change in the best deck"
    if counts and len(points) <= MOST_POINTS_IN_FULL:
        series = {
            point_name(point, keys): [deck.get(kind, 0) for kind in counts]
            for point, deck in zip(points, decks, strict=True)
        }
        yield Bars(title, list(counts), series, label_axis="Card", value_axis="Copies")
    elif not across and 0 < len(counts) <= _MOST_LINES:
        yield Lines(title, keys[along], "Copies", counts)


def _axis(
    points: Sequence[Ranking], keys: Mapping[str, str]
) -> tuple[str, dict[str, str], Sequence[float | str]]:
    """The key with the most values, the other keys, and each point's place along the first."""
    along = max(keys, key=lambda key: len({str(point.settings.get(key)) for point in points}))
    cells = [setting_cell(point.settings.get(along)) for point in points]
    numbers = [cell for cell in cells if isinstance(cell, int | float)]
    places: Sequence[float | str] = numbers if numbers == cells else [str(c) for c in cells]
    return along, {key: name for key, name in keys.items() if key != along}, places


def _score_lines(points: Sequence[Ranking], score: Score, suffix: str) -> Lines:
    """Of the best deck; or of each, if a few were given."""
    keys, first = short_keys(points), points[0]
    along, across, places = _axis(points, keys)
    groups = len({point_name(point, across) for point in points})
    of_each = not first.searched and 1 < len(first.ranking) <= _MOST_LINES // groups
    given = [deck.deck for deck in first.ranking]
    scores = defaultdict(list)
    for place, point in zip(places, points, strict=True):
        for ranked in point.ranking if of_each else point.ranking[:1]:
            given += [ranked.deck] * (of_each and ranked.deck not in given)
            deck = of_each and (short_label(ranked.deck) or f"deck {given.index(ranked.deck) + 1}")
            name = ", ".join(filter(None, [deck or "", point_name(point, across)]))
            scores[name].append((place, score.scale * ranked.score))
    title = "Each deck's score at each point" if of_each else "The best score at each point"
    key = " / ".join(given[0]) * (of_each and bool(short_label(given[0])))
    return Lines(title + suffix, keys[along], score.axis, scores, key=key and f"Counts: {key}")
