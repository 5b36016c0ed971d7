"""The report of searchers set against each other."""

from collections.abc import Sequence

from deckopt.document import Answer, Block, Document, Intervals, Lines, Table
from deckopt.report.formatting import counted, listed, marked_title, rounded
from deckopt.report.views.deck_columns import Series, spelled, tabulate
from deckopt.report.views.scores import score_of, scored_by
from deckopt.results import Comparison, SearcherRecord, Standing

SHEET = (
    "name",
    "mean_regret",
    "regret_low",
    "regret_high",
    "found_best",
    "mean_games",
    "mean_seconds",
    "median_regret",
    "p_value",
    "verdict",
)
_LEVEL = 0.05  # Of the test behind the verdicts.


def document(comparison: Comparison) -> Document:
    searchers = comparison.searchers
    unfinished = "This comparison is unfinished. Only the repeats that ended are counted."
    unfinished *= not comparison.finished
    blocks: list[Block] = [Answer(unfinished)]
    if searchers:
        blocks = [Answer(*_conclusion(comparison), unfinished), _standings(comparison)]
        blocks += [*_duels(comparison), *_charts(comparison), *comparison.notes]
        blocks.append(_method(comparison))
    sheet = tabulate(
        comparison.title,
        [Series(name, [getattr(searcher, name) for searcher in searchers]) for name in SHEET],
    )
    title = marked_title(comparison.title, comparison.finished)
    return Document(title, blocks, comparison.to_dict(), sheet, comparison.command)


def regret_format(comparison: Comparison) -> str:
    """Two digits of the smallest regret that is not zero, within reason."""
    regrets = [s.mean_regret for s in comparison.searchers if s.mean_regret > 1e-7]
    return score_of(comparison.objective).digits(comparison.best_score, min(regrets, default=0.01))


def _standings(comparison: Comparison) -> Table:
    searchers, digits = comparison.searchers, regret_format(comparison)
    spans = [
        None
        if s.regret_low is None
        else f"{s.regret_low:{digits}}".rstrip("%") + f"–{s.regret_high:{digits}}"
        for s in searchers
    ]
    series = [
        Series("Searcher", [s.name for s in searchers]),
        Series("Median", [s.median_regret for s in searchers], digits),
        Series("Mean regret", [s.mean_regret for s in searchers], digits),
        Series("95 % interval", spans, digits),
        Series("Found best", [s.found_best for s in searchers], ".0%"),
    ]
    if any(s.mean_games for s in searchers):
        series.append(Series("Games", [s.mean_games for s in searchers], ",.0f"))
    series.append(Series("Seconds", [s.mean_seconds for s in searchers], ".2f"))
    score = score_of(comparison.objective).word
    return tabulate("", series, f"Regret is how far a pick is behind the best deck, in {score}.")


def _duels(comparison: Comparison) -> list[Table]:
    first, *rivals = comparison.searchers
    if all(len(rival.regrets) < comparison.repeats_needed for rival in rivals):
        return []
    series = [
        Series("Searcher", [s.name for s in rivals]),
        Series("Won", [s.wins for s in rivals]),
        Series(
            "Drew", [min(len(s.regrets), len(first.regrets)) - s.wins - s.losses for s in rivals]
        ),
        Series("Lost", [s.losses for s in rivals]),
        Series("p", [s.p_value for s in rivals], ".2g"),
        Series("Verdict", [s.verdict for s in rivals]),
    ]
    caption = "p is from a signed-rank test, and allows for the number of searchers."
    return [tabulate(f"Against {first.name}, seed by seed", series, caption)]


def _charts(comparison: Comparison) -> list[Block]:
    searchers, unit = comparison.searchers, f"Budget, in {comparison.budget_unit}"
    charts: list[Block] = [regret_chart(comparison, "Mean regret with 95 % intervals")]
    score = score_of(comparison.objective)
    series = {
        s.name: [(spent, score.scale * regret) for spent, regret in s.regret_by_budget]
        for s in searchers
        if s.regret_by_budget
    }
    if series:
        axis = "Mean regret" + ", %" * score.is_percent
        charts.append(Lines("Regret against budget", unit, axis, series, logarithmic=True))
    return charts + solved_chart(searchers, unit)


def regret_chart(comparison: Comparison, title: str) -> Intervals:
    searchers = comparison.searchers
    return Intervals(
        f"{title}; a dot for each repeat",
        [s.name for s in searchers],
        [s.mean_regret for s in searchers],
        [s.mean_regret if s.regret_low is None else s.regret_low for s in searchers],
        [s.mean_regret if s.regret_high is None else s.regret_high for s in searchers],
        regret_format(comparison),
        dots=[s.regrets for s in searchers],
        value_axis=f"Regret: {score_of(comparison.objective).word} behind the best deck",
        logarithmic=True,
    )


def solved_chart(searchers: Sequence[SearcherRecord | Standing], unit: str) -> list[Block]:
    curves = {s.name: s.solved_by_budget for s in searchers if s.solved_by_budget}
    series = {name: [point[:2] for point in curve] for name, curve in curves.items()}
    bands = {name: [point[2:] for point in curve] for name, curve in curves.items()}
    title = "Share solved against budget, with 95 % bands"
    return [Lines(title, unit, "Searches at the best deck", series, bands=bands)] if curves else []


def _method(comparison: Comparison) -> str:
    exact, score = comparison.rescored == "exact", score_of(comparison.objective)
    budget = f"{rounded(comparison.budget)} {comparison.budget_unit}"
    return (
        f"{scored_by([comparison.objective])}\n"
        f"{'Up to ' * (not comparison.finished)}{counted(comparison.repeats, 'repeat')} each, "
        f"at a budget of {budget}. "
        f"Each pick was scored again, {'exactly' if exact else 'on games that no search saw'}.\n"
        f"The best deck{' found' * (not comparison.best_is_proven)} is "
        f"{spelled(comparison.best_deck)}, which {score.does(comparison.best_score)}."
    )


def _conclusion(comparison: Comparison) -> list[str]:
    """A sentence a line, the main one first."""
    first, *others = comparison.searchers
    if not others:
        return [
            f"The {first.name} search found the best deck in {first.found_best:.0%} of its repeats."
        ]
    needed = comparison.repeats_needed
    if (played := max(len(other.regrets) for other in others)) < needed:
        return [
            f"{'One repeat' if played == 1 else f'{played} repeats'} cannot tell these searchers "
            "apart.",
            f"A verdict needs --repeats {needed} or more.",
        ]
    sentences = []
    if beaten := [other.name for other in others if other.verdict == "worse"]:
        sentences.append(
            f"On this study, {first.name} is better than {listed(beaten)}, with 95 % confidence."
        )
    tied = [other for other in others if other.verdict != "worse"]
    uneven = [other for other in tied if other.p_value is not None and other.p_value < _LEVEL]
    sentences += [
        f"Here {other.name} usually beats {first.name}, but its misses cost more."
        for other in uneven
    ]
    if close := [other for other in tied if other not in uneven]:
        names = listed([other.name for other in close], "or")
        sentences.append(f"These repeats do not separate {first.name} from {names}.")
        if any(other.wins + other.losses < needed for other in close):
            sentences.append(f"A verdict needs at least {needed} repeats that are not draws.")
    return sentences
