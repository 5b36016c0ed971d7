"""What a goal adds to a report: a front, decks near a bound, and one deck over a whole sweep."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from deckopt.document import Block, Dot, Scatter, Table
from deckopt.report.formatting import counted, score_format
from deckopt.report.views import ranking, sweep
from deckopt.report.views.deck_columns import Series, deck_columns, labels_and_key, tabulate
from deckopt.report.views.scores import Score, score_of
from deckopt.results import RankedDeck, Ranking, StatedGoal
from deckopt.stats import fronts

_MOST_ROWS = 40
_MOST_LABELS = 15
_MOST_UNSURE = 5


def required(goals: Sequence[StatedGoal]) -> str:
    """A line on the requirements, unless the sweep's own columns give them."""
    first = goals[0]
    if not first.require or any(goal.require != first.require for goal in goals):
        return ""
    return f"Required{' at every point' * bool(first.across)}: {' and '.join(first.require)}.\n"


def front_tables(point: Ranking, title: str) -> list[Table]:
    """The decks by score, each with what it gives up for the side metrics."""
    front = measured_front(point)
    step, doubtful = ceil(len(front) / _MOST_ROWS) or 1, len(_doubtful(point, front))
    ranks = {deck.rank for deck in [*front[::step], *front[-1:]]}
    decks = [d for d in point.ranking if d.rank in ranks or d.baseline or not point.searched]
    score = ranking.score_in(point)
    figures = [Series(score.name, [deck.score for deck in decks], _score_format(decks, score))]
    figures += [_metric(decks, name) for name in point.goal.pareto]
    if any(deck.verdict != "best" for deck in decks):
        figures.append(Series("Verdict", [_verdict(deck) for deck in decks]))
    if any(deck.baseline for deck in decks):
        figures.append(Series("", ["baseline" * deck.baseline for deck in decks]))
    rank = Series("#", [deck.rank for deck in decks])
    columns = deck_columns([deck.deck for deck in decks], [rank, *figures])
    wanted = [
        f"{_better(direction)} {ranking.metric_title(name)}"
        for name, direction in point.goal.pareto.items()
    ]
    remarks = [
        columns.legend,
        f"Wanted: {_better(point.objective.direction)} {score.word}, {', '.join(wanted)}.",
        _margins(point, decks),
        f"This is one in {step} of {len(front):,} decks; --json and exports have all." * (step > 1),
        f"Left to --json and exports: {counted(doubtful, 'deck')} beaten by too little to be sure."
        * bool(doubtful and point.searched),
    ]
    caption = " ".join(filter(None, remarks))
    return [tabulate(title, [rank, *columns.series, *figures], caption)]


def front_charts(point: Ranking) -> Iterator[Scatter]:
    """The score against each side metric."""
    if not point.goal.pareto:
        return
    front = measured_front(point)
    score = ranking.score_in(point)
    own = [deck for deck in point.ranking if deck.baseline]
    rest = [d for d in point.ranking if (d.verdict == "worse" or not d.legal) and not d.baseline]
    doubtful = _doubtful(point, front)
    named = front[:: ceil(len(front) / _MOST_LABELS) or 1]
    counts, key = labels_and_key([deck.deck for deck in named])
    labels = {d.rank: f"#{d.rank}  {text}".strip() for d, text in zip(named, counts, strict=True)}
    for name, direction in point.goal.pareto.items():
        groups = {"on the front": front, "baseline": own, "could be on it": doubtful}
        groups["beaten, or out of bounds"] = rest
        series = {
            label: [
                _dot(deck, name, score.scale, labels.get(deck.rank, ""))
                if decks is front
                else Dot(deck.metrics[name], score.scale * deck.score)
                for deck in decks
                if name in deck.metrics
            ]
            for label, decks in groups.items()
            if decks
        }
        yield Scatter(
            "The front",
            f"{ranking.metric_title(name)} ({_better(direction)} is better)",
            f"{score.axis} ({_better(point.objective.direction)} is better)",
            series,
            is_joined=len(point.goal.pareto) == 1,
            key=key,
        )


def extras(point: Ranking) -> list[Block]:
    return [*_near_a_bound(point), *_at_points(point)]


def measured_front(point: Ranking) -> list[RankedDeck]:
    """The decks that are on the front if the figures are taken as they stand."""
    decks = [deck for deck in point.ranking if deck.legal and deck.verdict != "worse"]
    if not (point.is_sampled and decks):
        return decks
    directions = {"score": point.objective.direction, **point.goal.pareto}
    signs = np.array([1 if direction == "max" else -1 for direction in directions.values()])
    figures = [
        [(d.metrics | {"score": d.score}).get(name, np.nan) for name in directions] for d in decks
    ]
    rows = fronts.front(np.nan_to_num(signs * np.array(figures), nan=-np.inf))
    return [decks[row] for row in sorted(rows)]


def _doubtful(point: Ranking, front: Sequence[RankedDeck]) -> list[RankedDeck]:
    ranks = {deck.rank for deck in front}
    return [d for d in point.ranking if d.legal and d.verdict != "worse" and d.rank not in ranks]


def _near_a_bound(point: Ranking) -> Iterator[Table]:
    unsure = [deck for deck in point.set_aside if deck.meets == "unsure" and not deck.beaten_by]
    decks = [deck for deck in unsure if point.goal.pareto or deck.gap < 0][:_MOST_UNSURE]
    if not decks:
        return
    figures = ranking.score_series(decks, False, ranking.score_in(point))
    for name in ranking.metric_names(decks):
        spans = [deck.metric_intervals.get(name) for deck in decks]
        if any(span and span[0] < span[1] for span in spans):
            digits = _metric(decks, name).format
            cells = [span and f"{span[0]:{digits}} to {span[1]:{digits}}" for span in spans]
            figures.append(Series(ranking.metric_title(name), cells, digits))
    columns = deck_columns([deck.deck for deck in decks], figures)
    yield tabulate("Too close to a bound to tell", [*columns.series, *figures], columns.legend)


def _at_points(point: Ranking) -> Iterator[Table]:
    if not (point.goal.across and (showings := point.at_points)):
        return
    hosts = [point.model_copy(update={"settings": each.settings}) for each in showings]
    margin = max(each.gap_high - each.gap for each in showings)
    score = score_of(point.objective)
    digits = score.digits(max(abs(each.score) for each in showings), margin or 1e-3)
    figures = [
        Series(score.name, [each.winner_score for each in showings], digits),
        Series("Deck 1", [each.score for each in showings], digits),
        Series("Shortfall", [each.shortfall for each in showings], ".2%"),
    ]
    settings = sweep.setting_series(hosts)
    columns = deck_columns([each.winner for each in showings], [*settings, *figures])
    caption = (
        f"{columns.legend} {f'Deck 1 is sampled, to within ±{margin:{digits}}.' * bool(margin)}"
    )
    title = "Each point's own best deck, and deck 1 there"
    yield tabulate(title, [*settings, *columns.series, *figures], caption.strip())


def _dot(deck: RankedDeck, name: str, scale: int, label: str) -> Dot:
    low, high = deck.metric_intervals.get(name, (0, 0))
    return Dot(
        deck.metrics[name],
        scale * deck.score,
        label,
        (low, high) if low < high else None,
        (scale * deck.low, scale * deck.high) if deck.low < deck.high else None,
    )


def _score_format(decks: Sequence[RankedDeck], score: Score) -> str:
    """Fewer digits than a ranking of exact scores has, to leave room for the side metrics."""
    largest = max(abs(deck.score) for deck in decks)
    return score.digits(largest, max(_margin(decks, "score"), largest * 1e-5))


def _metric(decks: Sequence[RankedDeck], name: str) -> Series:
    values = [deck.metrics.get(name) for deck in decks]
    largest = max(abs(value or 0) for value in values)
    digits = score_format(largest, max(_margin(decks, name), largest * 1e-4))
    return Series(ranking.metric_title(name), values, digits)


def _margin(decks: Sequence[RankedDeck], name: str) -> float:
    spans = [(deck.metric_intervals | {"score": (deck.low, deck.high)}).get(name) for deck in decks]
    return max(((span[1] - span[0]) / 2 for span in spans if span), default=0.0)


def _margins(point: Ranking, decks: Sequence[RankedDeck]) -> str:
    score, own = ranking.score_in(point), _margin(decks, "score")
    texts = [f"{score.word} ±{score.scale * own:.2g}{'%' * score.is_percent}"] * bool(own)
    margins = {name: _margin(decks, name) for name in point.goal.pareto}
    texts += [f"{ranking.metric_title(name)} ±{each:.2g}" for name, each in margins.items() if each]
    return f"At 95 %: {', '.join(texts)}." if texts else ""


def _verdict(deck: RankedDeck) -> str:
    if deck.beaten_by:
        return f"beaten by {deck.beaten_by}"
    if not deck.legal and deck.meets != "yes":
        return {"no": "fails", "unsure": "unsure"}.get(deck.meets or "", "not legal")
    return "tied" if deck.verdict == "tied" else "on it"


def _better(direction: str) -> str:
    return "higher" if direction == "max" else "lower"
