"""The report of a run: what was asked, what was found, and how sure that is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from deckopt.document import Answer, Block, Document, Table
from deckopt.report.formatting import counted, duration, marked_title, rounded, setting_cell
from deckopt.report.views import answers, distributions, goal, ranking, sweep
from deckopt.report.views.deck_columns import Series, kinds_of, spelled, tabulate
from deckopt.report.views.scores import Score, scored_by, shared
from deckopt.results import Advice, Ranking, Result

_CLAIMS = {
    "global": "at each point, every legal deck was covered",
    "local": "no swap of one card beats the best deck by more than the search's tolerance",
    "shortlist": "a better deck may exist that was not tried",
}
_UNFINISHED = "This run is unfinished, so these are the best decks so far."
_SEARCHERS = {"ColourPairs": "colour-pair"}  # No study can name it, so results have its class.
_STOPS = {
    "tolerance": "on reaching its tolerance",
    "games": "at its budget of games",
    "time": "at its time limit",
    "interrupted": "early, unfinished",
}
# Columns of the flat table.
_FIGURES = ("score", "se", "low", "high", "gap", "gap_low", "gap_high", "p_value", "verdict")
_OF_POINT = ("searcher", "method", "claim", "stopped")


def document(result: Result) -> Document:
    points = [point for point in result.results if point.ranking]
    unfinished = "" if result.finished else _UNFINISHED
    advice = result.advice
    blocks: list[Block]
    if not points:
        blocks = [Answer("No deck has been scored yet.")]
    elif len(points) > 1:
        blocks = [Answer(answers.of_sweep(points), unfinished, _claims(points)), *_swept(points)]
    elif advice:
        blocks = [*_advised(points[0], advice, unfinished), *_single(points[0], advice)]
    else:
        answer = Answer(answers.of_point(points[0]), unfinished, points[0].summary)
        blocks = [answer, *_single(points[0], None)]
    method = [
        *([points[0].summary, advice.scope] if advice and points else []),
        method_text(points, bool(advice)) if points else "",
        result.question and f"The question: {result.question}",
        result.credit and f"Credit: {result.credit}",
    ]
    blocks += [*result.notes, "\n".join(filter(None, method))]
    files = {".txt": advice.decklist} if advice else {}
    title = marked_title(result.title, result.finished)
    blocks = [block for block in blocks if block]
    return Document(title, blocks, result.to_dict(), _flat_table(result), result.command, files)


def _advised(point: Ranking, advice: Advice, unfinished: str) -> Iterator[Block]:
    answer = answers.of_advice(point, advice)
    details = [line for line in advice.text.splitlines() if line != answer]
    yield Answer(answer, unfinished, *details)
    if not (purchases := advice.shopping):
        return
    score = ranking.score_in(point)
    series = [
        Series("Buy", [f"{each.copies} {each.name}" for each in purchases]),
        Series("In place of", [spelled(each.replaces) for each in purchases]),
        Series("Gain", [each.gain for each in purchases], ".2%" if score.is_percent else ".2f"),
        Series("Dollars", [each.dollars for each in purchases], ",.2f"),
        Series("Total", [each.total for each in purchases], ",.2f"),
    ]
    caption = (
        "Most gain for each dollar first. A gain is what the deck would lose without that row."
    )
    yield tabulate("Shopping list", series, caption)


def _single(point: Ranking, advice: Advice | None) -> Iterator[Block]:
    main, *side = _tables(point, sweep.point_name(point, sweep.short_keys([point])))
    yield ranking.advised_table(point, advice) if advice and not point.goal.pareto else main
    yield from goal.front_charts(point) if point.goal.pareto else ranking.charts(point)
    score = ranking.score_in(point)
    if surface := point.surface:
        caveat = " (search scores, unconfirmed)" * (point.method == "sample")
        heights = [(x, y, score.scale * z) for x, y, z in surface.points]
        yield replace(surface, title=score.axis + caveat, points=heights)
    if not advice:  # The advice gives those figures in words.
        yield from side
    yield from goal.extras(point)
    if point.searched or len(point.ranking) == 1:
        yield from distributions.histograms(point.ranking[0], score.name)
    else:
        yield from distributions.side_by_side(point.ranking, score.name)
    if point.hilltops:
        yield ranking.hilltop_table(point)
    yield from point.tables


def _tables(point: Ranking, title: str) -> list[Table]:
    return (goal.front_tables if point.goal.pareto else ranking.ranked_tables)(point, title)


def _swept(points: Sequence[Ranking]) -> Iterator[Block]:
    keys = sweep.short_keys(points)
    in_full = len(points) <= sweep.MOST_POINTS_IN_FULL
    yield from sweep.summary_tables(points)
    if not in_full and any(len(point.ranking) > 1 for point in points):
        yield "The full ranking of each point is in --json, and in a CSV or Excel export."
    yield from sweep.charts(points)
    best, score = [p.ranking[0] for p in points], shared(map(ranking.score_in, points)) or Score()
    yield from distributions.across_points(sweep.setting_series(points), best, score.name)
    yield from sweep.winners_elsewhere(points)
    for point in points if in_full else ():
        name = sweep.point_name(point, keys)
        if len(point.ranking) > 1:
            table = _tables(point, name)[0]
            remarks = [table.caption, point.summary * (point.method == "sample")]
            yield replace(table, caption=" ".join(filter(None, remarks)))
            charts = goal.front_charts(point) if point.goal.pareto else ranking.charts(point)[1:-1]
            yield from (replace(chart, title=f"{chart.title}, {name}") for chart in charts)
            if not point.searched:
                yield from distributions.side_by_side(
                    point.ranking, ranking.score_in(point).name, name
                )
        extras = [ranking.hilltop_table(point)] if len(point.hilltops) > 1 else []
        yield from (replace(t, title=f"{t.title}, {name}") for t in [*extras, *point.tables])


def _claims(points: Sequence[Ranking]) -> str:
    claims = _each(_claim(point) for point in points if point.searched and not point.has_one_deck)
    lines = [f"{claims.capitalize()}."] * bool(claims)
    if unmet := sum(point.ranking[0].meets in ("no", "unsure") for point in points):
        lines.append(f"At {counted(unmet, 'point')}, no deck is known to meet the requirements.")
    return "\n".join(lines)


def _claim(point: Ranking) -> str:
    is_front = point.goal.pareto and point.claim == "local"
    return "no swap of one card adds to a front" if is_front else _CLAIMS[point.claim]


def method_text(points: Sequence[Ranking], is_advice: bool = False) -> str:
    """What the score is, how the decks were found, and what it took."""
    decks = counted(sum(point.decks_scored for point in points), "deck")
    if any(point.claim == "global" and point.space_counting != "exact" for point in points):
        # Their number is only estimated.
        decks = "every list within its reach" if is_advice else "every legal deck"
    searcher = _each(_SEARCHERS.get(p.searcher, p.searcher) for p in points if p.searched)
    work = f"The {searcher} search scored {decks}" if searcher else f"Scored {decks}"
    games = sum(point.games for point in points)
    methods = [
        "exactly" * any(point.method == "exact" for point in points),
        f"on {rounded(games)} games" * any(point.method == "sample" for point in points),
    ]
    work += f" {_each(methods)}"
    work += ", and the leaders exactly" * any(point.exact_finish for point in points)
    work += f", in {duration(sum(point.seconds for point in points))}"
    if stops := _each(_STOPS.get(point.stopped, "") for point in points):
        work += f"; it stopped {stops}"
    return (
        f"{scored_by([point.objective for point in points], points[0].goal)}\n"
        f"{goal.required([point.goal for point in points])}"
        f"{work}.{_confirmation(points[0]) if len(points) == 1 else ''}"
    )


def _each(texts: Iterable[str]) -> str:
    return " or ".join(filter(None, dict.fromkeys(texts)))


def _confirmation(point: Ranking) -> str:
    if not point.is_sampled:
        return ""
    text = ""
    fewest, most = (rounded(pick(deck.games for deck in point.ranking)) for pick in (min, max))
    if most != "0" and point.searched:
        games = most if fewest == most else f"{fewest} to {most}"
        text += f" Each deck's figures come from {games} fresh games."
    if more := point.games_to_separate:
        text += f" About {rounded(more)} more games each would separate the top two."
    return text


def _flat_table(result: Result) -> Table:
    """One row for each ranked deck. A card or a metric never takes another column's name."""
    points = [point for point in result.results for _ in point.ranking]
    decks = [deck for point in result.results for deck in point.ranking]
    keys = dict.fromkeys(key for point in points for key in point.settings)
    taken = {"rank", "baseline", *_FIGURES, *_OF_POINT, *keys}

    def free(name: str, noun: str) -> str:
        while name in taken:
            name += f" ({noun})"
        taken.add(name)
        return name

    metrics = ranking.metric_names(decks)
    series = [
        *(Series(key, [setting_cell(point.settings.get(key)) for point in points]) for key in keys),
        Series("rank", [deck.rank for deck in decks]),
        *(
            Series(free(kind, "card"), [deck.deck.get(kind, 0) for deck in decks])
            for kind in kinds_of([deck.deck for deck in decks])
        ),
        *(Series(name, [getattr(deck, name) for deck in decks]) for name in _FIGURES),
        Series("baseline", [deck.baseline for deck in decks]),
        *(
            Series(free(name, "goal"), [getattr(deck, name) for deck in decks])
            for name in ("meets", "beaten_by")
            if any(getattr(deck, name) for deck in decks)
        ),
        *(Series(free(name, "metric"), [d.metrics.get(name) for d in decks]) for name in metrics),
        *(Series(name, [getattr(point, name) for point in points]) for name in _OF_POINT),
    ]
    return tabulate(result.title, series)
