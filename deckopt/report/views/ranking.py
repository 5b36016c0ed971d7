"""The tables and charts of one ranking, of one deck in it, and of one of its games."""

from collections.abc import Sequence
from dataclasses import replace

from deckopt.document import Bars, Block, Column, Document, Intervals, Table
from deckopt.report.formatting import clipped, listed
from deckopt.report.views import distributions
from deckopt.report.views.deck_columns import (
    Series,
    changes_from,
    count_columns,
    deck_columns,
    kinds_of,
    labels_and_key,
    tabulate,
)
from deckopt.report.views.scores import Score, score_of
from deckopt.results import Advice, RankedDeck, Ranking

_CHARTED_DECKS = 20
_CHARTED_KINDS = 10
_MOST_NAMED = 5
_LONGEST_CHANGES = 45  # Letters, in a plot's label.
_METRIC_FORMAT = ".4f"


def format_for(decks: Sequence[RankedDeck], score: Score) -> str:
    """As many digits as the narrowest interval justifies."""
    margin = min(((deck.high - deck.low) / 2 for deck in decks if deck.high > deck.low), default=0)
    return score.digits(max(abs(deck.score) for deck in decks), margin)


def score_in(point: Ranking) -> Score:
    return score_of(point.objective, point.goal)


def score_series(decks: Sequence[RankedDeck], sampled: bool, score: Score) -> list[Series]:
    digits = format_for(decks, score)
    series = [Series(score.name, [deck.score for deck in decks], digits)]
    if sampled:
        dash = " to " if any(deck.low < 0 for deck in decks) else "–"
        spans = [
            f"{deck.low:{digits}}".rstrip("%") + f"{dash}{deck.high:{digits}}" for deck in decks
        ]
        series.append(Series("95 % interval", spans, digits))
    return series


def metric_series(decks: Sequence[RankedDeck]) -> list[Series]:
    return [
        Series(metric_title(name), [deck.metrics.get(name) for deck in decks], _METRIC_FORMAT)
        for name in metric_names(decks)
    ]


def metric_names(decks: Sequence[RankedDeck]) -> list[str]:
    """Without the second spelling that a metric of a front may have."""
    first: dict[str, str] = {}
    for name in dict.fromkeys(name for deck in decks for name in deck.metrics):
        first.setdefault(metric_title(name).replace("-", " ").lower(), name)
    return list(first.values())


def metric_title(name: str) -> str:
    return name.replace("_", " ")


def ranked_tables(point: Ranking, title: str = "") -> list[Table]:
    """The ranked decks; then their side metrics, if there is no room for them beside the score."""
    decks = point.ranking
    rank = Series("#", [deck.rank for deck in decks])
    figures = _figure_series(point)
    baseline = next((deck.deck for deck in decks if deck.baseline), None)
    mark = [Series("", ["baseline" * deck.baseline for deck in decks])] if baseline else []
    metrics = metric_series(decks)
    varying = [column for column in metrics if len(decks) == 1 or len(set(column.texts)) > 1]
    same = ", ".join(f"{each.title} {each.texts[0]}" for each in metrics if each not in varying)
    counts, side = [deck.deck for deck in decks], []
    columns = count_columns(counts, [rank, *figures, *varying, *mark])
    if columns:
        figures += varying
    else:
        columns = deck_columns(counts, [rank, *figures, *mark], baseline)
        if varying:
            single = len(decks) == 1
            side = [
                _metric_table(decks[0]) if single else tabulate("Side metrics", [rank, *varying])
            ]
    if "(the baseline)" in columns.series[0].cells:
        mark = []  # A column of changes says so itself, and needs the room.
    remarks = [columns.legend, same and f"For every deck here: {same}.", verdict_key(point)]
    legend = " ".join(filter(None, remarks))
    return [tabulate(title, [rank, *columns.series, *figures, *mark], legend), *side]


def advised_table(point: Ranking, advice: Advice) -> Table:
    """The rivals of a tuned list differ from it in a card or two, and from the old list in many."""
    decks, title = point.ranking, "The lists that were compared"
    if not (advice.deck and decks):
        return ranked_tables(point, title)[0]
    advised = {name: advice.deck.get(name, 0) for name in decks[0].deck}
    cells = [
        "(your list)" if deck.baseline else changes_from(deck.deck, advised) or "(the advice)"
        for deck in decks
    ]
    series = [
        Series("#", [deck.rank for deck in decks]),
        Series(f"Changes from {'the advice' if advice.changes else 'your list'}", cells),
        *(each for each in _figure_series(point) if each.title not in ("95 % interval", "p")),
    ]
    why = "The advice is not deck 1, whose lead is too small to be worth the change."
    is_other = bool(advice.changes) and decks[0].deck != advised
    return tabulate(title, series, " ".join(filter(None, [why * is_other, verdict_key(point)])))


def verdict_key(point: Ranking) -> str:
    """What tied means, and why it may come after worse."""
    tied = [deck for deck in point.ranking if deck.verdict == "tied"]
    if not (point.is_sampled and tied):
        return ""
    key = "Tied: too close to deck 1 to tell."
    last = max(tied, key=lambda deck: deck.gap)
    if early := [d.rank for d in point.ranking if d.verdict == "worse" and d.gap < last.gap]:
        others = [f"{len(early) - _MOST_NAMED} more"] * (len(early) > _MOST_NAMED)
        names = listed([*map(str, early[:_MOST_NAMED]), *others])
        key += (
            f" {f'Decks {names} are' if early[1:] else f'Deck {names} is'} worse though deck "
            f"{last.rank} is tied: a gap is measured more finely where two decks play more alike."
        )
    return key


def _metric_table(deck: RankedDeck) -> Table:
    rows = [(column.title, *column.cells) for column in metric_series([deck])]
    return Table("", [Column("Side metric"), Column("Value", _METRIC_FORMAT)], rows)


def _figure_series(point: Ranking) -> list[Series]:
    decks, sampled = point.ranking, point.is_sampled
    series = score_series(decks, sampled, score_in(point))
    if any(deck.meets in ("no", "unsure") for deck in decks):
        series.append(Series("Meets", [deck.meets for deck in decks]))
    if len(decks) == 1:
        return series
    gaps = [None if deck.rank == 1 else deck.gap for deck in decks]
    series.append(Series("Gap", gaps, series[0].format))
    if sampled:
        series.append(Series("p", [_p_text(deck.p_value) for deck in decks], ".3f"))
    if sampled or any(deck.verdict == "tied" for deck in decks):
        series.append(Series("Verdict", [deck.verdict for deck in decks]))
    return series


def _p_text(p_value: float | None) -> str | float | None:
    return "<0.001" if p_value is not None and p_value < 0.001 else p_value


def hilltop_table(point: Ranking) -> Table:
    tops, sampled, score = point.hilltops, point.method == "sample", score_in(point)
    digits = format_for(point.ranking, score)
    figures = [
        Series("Unconfirmed" if sampled else score.name, [top.score for top in tops], digits),
        Series("Climbs", [top.climbs for top in tops]),
    ]
    columns = deck_columns([top.deck for top in tops], figures)
    caveat = "These scores come from the search's own games, and tend to flatter. " * sampled
    return tabulate("Hilltops", [*columns.series, *figures], (caveat + columns.legend).strip())


def charts(point: Ranking) -> list[Intervals | Bars]:
    """The leading decks' scores, their gaps if sampled, and their counts as bars."""
    decks = [d for d in point.ranking if d.rank <= _CHARTED_DECKS or d.baseline]
    (labels, key), score = labels_and_key([deck.deck for deck in decks]), score_in(point)
    if not key and len(decks) > 1:
        changes = ("" if d.baseline else changes_from(d.deck, decks[0].deck) for d in decks)
        labels = [clipped(text, _LONGEST_CHANGES) for text in changes]
        key = "Each deck is named by its changes from #1." * any(labels)
    scores = Intervals(
        "Exact scores" if not point.is_sampled else "Scores with 95 % intervals",
        [f"{_name(deck)}  {label}".strip() for deck, label in zip(decks, labels, strict=True)],
        [deck.score for deck in decks],
        [deck.low for deck in decks],
        [deck.high for deck in decks],
        format_for(decks, score),
        value_axis=score.name,
        key=key,
    )
    # Decks play the same games, so a gap may be clear of zero though the scores' intervals overlap.
    gaps = replace(
        scores,
        title="Paired gaps with 95 % intervals",
        labels=[
            f"{label}  {deck.verdict}" for label, deck in zip(scores.labels, decks, strict=True)
        ],
        values=[deck.gap for deck in decks],
        low=[deck.gap_low for deck in decks],
        high=[deck.gap_high for deck in decks],
        value_axis=f"{scores.value_axis}: the distance behind #1, on the same games",
        level=0,
    )
    leaders = [deck for deck in decks if deck.rank <= 3 or deck.baseline]
    kinds = [k for k in kinds_of([d.deck for d in leaders]) if any(d.deck[k] for d in leaders)]
    title = "Cards in the leading decks" if len(leaders) > 1 else "Cards in the deck"
    if len(kinds) > _CHARTED_KINDS and len(leaders) > 1:
        kinds = [kind for kind in kinds if len({deck.deck[kind] for deck in leaders}) > 1]
        title = "Cards in which the leading decks differ"
    series = {_name(deck): [deck.deck[kind] for kind in kinds] for deck in leaders}
    cards = Bars(title, kinds, series, ".0f", label_axis="Card", value_axis="Copies")
    return [scores, gaps, cards] if point.is_sampled and len(decks) > 1 else [scores, cards]


def _name(deck: RankedDeck) -> str:
    return f"#{deck.rank}{' (baseline)' * deck.baseline}"


def describe_deck(deck: RankedDeck, point: Ranking) -> Document:
    """All that is known of one ranked deck."""
    cards = {kind: count for kind, count in deck.deck.items() if count}
    blocks: list[Block] = [
        Bars("", list(cards), {"copies": list(cards.values())}, "d", in_terminal=True),
        tabulate("", score_series([deck], point.is_sampled, score_in(point))),
        *([_metric_table(deck)] if deck.metrics else []),
        *distributions.histograms(deck, score_in(point).name),
    ]
    return Document(f"Deck {deck.rank}", blocks, deck.to_dict(), Table("", [], []))


def describe_game(lines: list[str], seed: int, game: int) -> Document:
    data = {"format": 1, "seed": seed, "game": game, "lines": lines}
    sheet = Table("", [Column("line")], [[line] for line in lines])
    return Document(f"Game {game} of seed {seed}", ["\n".join(lines)], data, sheet)
