"""The report of a run: what was asked, what was found, and how sure that is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from deckopt.document import Block, Document
from deckopt.report import distributions, ranking, sweep
from deckopt.report.sheet import flat_table
from deckopt.report.text import counted, duration, rounded
from deckopt.results import Measure, Ranking, Result

_MOST_POINTS_IN_FULL = 8  # More tables than this would bury a sweep's summary.
_CLAIMS = {
    "global": "every legal deck was covered",
    "local": "no single swap is better",
    "shortlist": "only the decks listed were compared",
}
_STOPS = {
    "tolerance": "on reaching its tolerance",
    "games": "at its budget of games",
    "time": "at its time limit",
    "interrupted": "when it was interrupted",
}


def document(result: Result) -> Document:
    points = [point for point in result.results if point.ranking]
    blocks: list[Block] = ["\n".join(filter(None, [result.question, result.credit]))]
    if not result.finished:
        blocks.append("This run is unfinished. These are the best decks so far.")
    if len(points) == 1:
        blocks += [*_single(points[0]), *result.notes, points[0].summary]
    elif points:
        blocks += [*_swept(points), *result.notes]
    else:
        blocks += ["No deck has been scored yet.", *result.notes]
    title = result.title + ("" if result.finished else " (unfinished)")
    blocks = [block for block in blocks if block]
    return Document(title, blocks, result.to_dict(), flat_table(result), result.command)


def _single(point: Ranking) -> Iterator[Block]:
    main, *side = ranking.ranked_tables(point, sweep.point_name(point, sweep.short_keys([point])))
    yield main
    yield from ranking.charts(point)
    if point.surface:
        caveat = " (search scores, unconfirmed)" * (point.method == "sample")
        yield replace(point.surface, title=point.surface.title + caveat)
    yield from side
    yield from distributions.histograms(point.ranking[0], "deck 1")
    if point.hilltops:
        yield ranking.hilltop_table(point)
    yield from point.tables
    yield "\n".join(filter(None, [*_method([point]), _certainty(point)]))


def _swept(points: Sequence[Ranking]) -> Iterator[Block]:
    keys = sweep.short_keys(points)
    in_full = len(points) <= _MOST_POINTS_IN_FULL
    for point in points if in_full else ():
        name = sweep.point_name(point, keys)
        if len(point.ranking) > 1:
            table = ranking.ranked_tables(point, name)[0]
            remarks = [table.caption, _certainty(point)]
            yield replace(table, caption=" ".join(filter(None, remarks)))
        extras = [ranking.hilltop_table(point)] if len(point.hilltops) > 1 else []
        yield from (replace(t, title=f"{t.title}, {name}") for t in [*extras, *point.tables])
    yield from sweep.charts(points)
    yield from sweep.summary_tables(points)
    yield "\n".join(_method(points))
    if not in_full and any(len(point.ranking) > 1 for point in points):
        yield "The full ranking of each point is in --json, and in a CSV or Excel export."


def _method(points: Sequence[Ranking]) -> list[str]:
    """Three lines: what the score is, how the decks were found, and what is claimed of them."""
    decks, space = (sum(p.decks_scored for p in points), sum(p.space_size for p in points))
    work = [counted(decks, "deck") if decks >= space else f"{decks:,} of {rounded(space)} decks"]
    if games := sum(point.games for point in points):
        work.append(f"{rounded(games)} games")
    work.append(duration(sum(point.seconds for point in points)))
    how = _each(f"{p.searcher}, {'exact' if p.method == 'exact' else 'sampled'}" for p in points)
    search = f"Search: {how} ({', '.join(work)})."
    if stops := _each(_STOPS.get(point.stopped, "") for point in points):
        search += f" It stopped {stops}."
    claims = _each(f"{point.claim} ({_claim(point)})" for point in points)
    return [f"Score: {measure_text([p.objective for p in points])}.", search, f"Claim: {claims}."]


def _claim(point: Ranking) -> str:
    beyond = point.tolerance > 0 and point.claim != "shortlist"
    return _CLAIMS[point.claim] + f", to within {point.tolerance:.2g}" * beyond


def _each(texts: Iterable[str]) -> str:
    return " or ".join(filter(None, dict.fromkeys(texts)))


def measure_text(measures: Sequence[Measure]) -> str:
    """The objective's name, and those of its short options that all the measures share."""
    options = [
        f"{name} {sweep.setting_cell(value)}"
        for name, value in measures[0].options.items()
        if isinstance(value, str | int | float)
        and all(measure.options.get(name) == value for measure in measures)
    ]
    text = _each(measure.name for measure in measures)
    text += f" ({', '.join(options)})" * bool(options)
    return text + "; lower is better" * (measures[0].direction == "min")


def _certainty(point: Ranking) -> str:
    if point.method == "exact":
        return ""
    sentences = []
    if point.confirmation_games:
        sentences.append(f"Each deck's figures are from {rounded(point.confirmation_games)} games.")
    if point.regret_bound > 0:
        sentences.append(
            f"With 95 % confidence, deck 1 is at most {point.regret_bound:.2g} behind any here."
        )
    if point.games_to_separate:
        sentences.append(
            f"About {rounded(point.games_to_separate)} more games each would separate the top two."
        )
    return " ".join(sentences)
