"""The report of searchers set against each other on several studies."""

from deckopt.document import Answer, Block, Document, Intervals, Table
from deckopt.report.formatting import cell_text, counted, listed, marked_title, rounded
from deckopt.report.views.comparison import SHEET, regret_chart, regret_format, solved_chart
from deckopt.report.views.deck_columns import Series, tabulate
from deckopt.report.views.scores import score_of
from deckopt.results import Tournament


def document(tournament: Tournament) -> Document:
    studies = tournament.studies
    unfinished = "This comparison is unfinished. Only the studies that ended are ranked."
    conclusion = _conclusion(tournament) if tournament.searchers else []
    blocks: list[Block] = [Answer(*conclusion, unfinished * (not tournament.finished))]
    if tournament.searchers:
        blocks += [_standings(tournament), _rank_chart(tournament)]
        blocks += solved_chart(tournament.searchers, "Share of the budget")
    blocks.append(_by_study(tournament))
    blocks += [regret_chart(each, f"Regret on {name}") for name, each in studies.items()]
    blocks += [f"{name}: {note}" for name, each in studies.items() for note in each.notes]
    blocks += tournament.notes
    method = f"{counted(tournament.repeats, 'repeat')} of each searcher on each study."
    if unproven := [name for name, each in studies.items() if not each.best_is_proven]:
        method += f" On {listed(unproven)}, the best deck is the best that was found."
    blocks.append(method)
    title = marked_title(tournament.title, tournament.finished)
    return Document(title, blocks, tournament.to_dict(), _sheet(tournament), tournament.command)


def _standings(tournament: Tournament) -> Table:
    searchers = tournament.searchers
    spans = [
        None if s.rank_low is None else f"{s.rank_low:.2f}–{s.rank_high:.2f}" for s in searchers
    ]
    series = [
        Series("Searcher", [s.name for s in searchers]),
        Series("Mean rank", [s.mean_rank for s in searchers], ".2f"),
        Series("95 % interval", spans, ".2f"),
        Series("Found best", [s.found_best for s in searchers], ".0%"),
    ]
    if len(searchers) > 1 and tournament.repeats >= tournament.repeats_needed:
        series.append(Series("p", [s.p_value for s in searchers], ".2g"))
        series.append(Series("Verdict", [s.verdict for s in searchers]))
    caption = "On each study and seed, the best pick has rank 1. Equal picks share their ranks."
    return tabulate("", series, caption)


def _rank_chart(tournament: Tournament) -> Intervals:
    searchers = tournament.searchers
    return Intervals(
        "Mean rank with 95 % intervals; a dot for each repeat",
        [s.name for s in searchers],
        [s.mean_rank for s in searchers],
        [s.rank_low or s.mean_rank for s in searchers],
        [s.rank_high or s.mean_rank for s in searchers],
        ".2f",
        dots=[s.ranks for s in searchers],
        value_axis="Rank; 1 is the best",
    )


def _by_study(tournament: Tournament) -> Table:
    rows = [(name, each, s) for name, each in tournament.studies.items() for s in each.searchers]
    heads = [
        (name, f"{rounded(each.budget)} {each.budget_unit}") if s is each.searchers[0] else ("", "")
        for name, each, s in rows
    ]
    series = [
        Series("Study", [name for name, _ in heads]),
        Series("Budget", [budget for _, budget in heads]),
        Series("Searcher", [s.name for *_, s in rows]),
        Series(
            "Mean regret",
            [cell_text(s.mean_regret, regret_format(each)) for _, each, s in rows],
            "s",
        ),
        Series("Found best", [s.found_best for *_, s in rows], ".0%"),
    ]
    if tournament.repeats >= tournament.repeats_needed:
        series.append(Series("Verdict", [s.verdict for *_, s in rows]))
    scores = dict.fromkeys(score_of(each.objective).word for each in tournament.studies.values())
    caption = f"Regret is how far a pick is behind the best deck, in {' or '.join(scores)}."
    return tabulate("Study by study", series, caption)


def _conclusion(tournament: Tournament) -> list[str]:
    first, *others = tournament.searchers
    if not others:
        return [f"The {first.name} search found the best deck {first.found_best:.0%} of the time."]
    if tournament.repeats < tournament.repeats_needed:
        return [
            f"On these studies, {first.name} has the best mean rank, but that may be luck.",
            f"A verdict needs --repeats {tournament.repeats_needed} or more.",
        ]
    sentences = []
    if beaten := [other.name for other in others if other.verdict == "worse"]:
        sentences.append(
            f"On these studies, {first.name} ranks above {listed(beaten)}, with 95 % confidence."
        )
    if close := [other.name for other in others if other.verdict != "worse"]:
        sentences.append(f"These repeats do not separate {first.name} from {listed(close, 'or')}.")
    return sentences


def _sheet(tournament: Tournament) -> Table:
    """One row for each study and searcher."""
    rows = [(name, s) for name, each in tournament.studies.items() for s in each.searchers]
    ranks = {s.name: s.mean_rank for s in tournament.searchers}
    series = [
        Series("study", [name for name, _ in rows]),
        *(Series(key, [getattr(s, key) for _, s in rows]) for key in SHEET),
        Series("mean_rank", [ranks.get(s.name) for _, s in rows]),
    ]
    return tabulate(tournament.title, series)
