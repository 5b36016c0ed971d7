"""What the reports of runs, sweeps and comparisons say."""

from itertools import takewhile

import pytest

from deckopt.document import Bars, Intervals, Lines, Surface
from deckopt.report import outcomes
from deckopt.report.render.terminal import Printer
from deckopt.report.views import distributions
from deckopt.results import Hilltop
from tests.report.samples import (
    CURVE,
    LOTUS,
    MANY_KINDS,
    MEASURE,
    comparison,
    neighbours,
    point,
    ranked,
    result,
    searcher,
    two_peaks,
)


def screen(outcome):
    document = outcomes.document(outcome)
    return Printer(80).text(document.blocks, document.title).splitlines()


def rows(outcome):
    return [" ".join(line.split()) for line in screen(outcome)]


def prose(outcome):
    return " ".join(rows(outcome))


def blocks(outcome, kind):
    return [block for block in outcomes.document(outcome).blocks if isinstance(block, kind)]


def test_an_exact_report_has_its_answer_then_every_digit_then_its_method():
    outcome = result(point(LOTUS, 12.2103053), notes=["A note."])
    lines = rows(outcome)
    assert prose(outcome).startswith(
        "A study The best deck is 19 Black Lotus, 10 Timetwister, 11 Braingeyser, "
        "which spends 12.21 mana on average. The first deck is best."
    )
    assert "1 19 10 11 12.2103053" in lines
    assert lines[-6:] == [
        "A note.",
        "",
        "Scored by mana spent (turns=5).",
        "The grid search scored 861 decks exactly, in 1.5 s.",
        "The question: Which deck?",
        "Credit: After nobody.",
    ]


def test_nine_sampled_kinds_take_one_line_a_deck_at_80_columns():
    outcome = result(point(margin=0.002, games_to_separate=12_345_678))
    assert max(map(len, screen(outcome))) <= 80
    assert "2 15 3 7 5 4 3 1 1 1 6.3934 6.3914–6.3954 0.0007 0.300 tied" in rows(outcome)
    assert "10 14 4 7 5 4 3 1 1 1 6.3878 6.3858–6.3898 0.0063 <0.001 worse" in rows(outcome)
    for fact in ("at its budget of games", "12.3 million more games"):
        assert fact in prose(outcome)


@pytest.mark.parametrize("deck", [LOTUS, CURVE, MANY_KINDS], ids=len)
def test_the_baseline_is_marked_on_its_row(deck):
    decks = enumerate(neighbours(deck, 10), 1)
    ranking = [ranked(n, each, 6.39408, 0.002, baseline=n == 4) for n, each in decks]
    marked = [
        line for line in rows(result(point(margin=0.002, ranking=ranking))) if "6.3920" in line
    ]
    assert marked[0].startswith("4 ")
    assert "baseline" in marked[0]


def test_long_names_beside_sampled_figures_give_way_to_bare_counts():
    outcome = result(point(LOTUS, 0.99, margin=0.0004))
    assert any(line.startswith("2 18/11/11 0.98930 ") for line in rows(outcome))
    assert "Decks are Black Lotus / Timetwister / Braingeyser." in rows(outcome)


def test_a_hundred_kinds_are_shown_as_changes():
    lines = screen(result(point(MANY_KINDS)))
    assert any("+1 Card with number 9, −1 Card with number 0" in line for line in lines)
    assert len(lines) < 35
    assert max(map(len, lines)) <= 80


def test_metrics_are_columns_unless_every_deck_has_the_same():
    ranking = [ranked(n, LOTUS, 0.5, metrics={"keep_rate": n / 8, "odd": 0.5}) for n in (1, 2)]
    lines = rows(result(point(ranking=ranking)))
    assert "2 19 10 11 0.499300000 0.000700000 0.2500" in lines
    assert "For every deck here: odd 0.5000." in lines


@pytest.mark.parametrize("margin", [0.0, 0.01])
def test_scores_from_a_sampled_search_are_called_unconfirmed(margin):
    tops = [Hilltop(deck=LOTUS, score=0.98, climbs=3)]
    outcome = result(point(LOTUS, margin=margin, hilltops=tops, surface=two_peaks()))
    assert ("Unconfirmed" in prose(outcome)) == bool(margin)
    assert ("unconfirmed" in blocks(outcome, Surface)[0].title) == bool(margin)


def test_a_long_distribution_is_binned_without_losing_any_of_it():
    direct = {value: 0.1 * 0.9**value for value in range(300)}
    at_least = {value: 0.9**value for value in range(300)}
    deck = ranked(1, LOTUS, 0.5, distributions={"copies": direct, "copies_at_least": at_least})
    (bars,) = distributions.histograms(deck)
    assert list(bars.labels[:2]) == ["0–3", "4–7"]
    assert bars.labels[-1] == "44+"
    assert sum(bars.series["share"]) == pytest.approx(1)
    assert bars.series["at least"][:2] == pytest.approx([1, 0.9**4])


@pytest.mark.parametrize(("points", "tables"), [(6, 6), (25, 0)])
def test_a_short_sweep_shows_every_ranking_and_a_long_one_only_its_summary(points, tables):
    outcome = result(*(point(LOTUS, n, top=8, settings={"objective.n": n}) for n in range(points)))
    lines = rows(outcome)
    assert sum(line.startswith("8 15 14 11") for line in lines) == tables
    summary = takewhile(bool, lines[lines.index("The best deck at each point") :])
    assert sum(" 19 10 11 " in line for line in summary) == points
    assert blocks(outcome, Lines)[0].series[""] == [(n, n) for n in range(points)]
    assert len(outcome.to_frame()) == 8 * points


@pytest.mark.parametrize(
    "values", [[True, False], ["play", "draw"], [[0, 4], [1, 5]], [{"a": 1}, 2]]
)
def test_a_sweep_may_vary_any_kind_of_value(values):
    outcome = result(*(point(settings={"deck.x": value}) for value in values))
    assert outcome.to_frame()["deck.x"].nunique() == 2
    assert len(blocks(outcome, Lines)[0].series[""]) == 2


def test_a_sampled_ranking_plots_the_gaps_behind_its_verdicts():
    (exact,) = blocks(result(point(LOTUS, top=3)), Intervals)
    assert exact.key == "Counts: Black Lotus / Timetwister / Braingeyser"
    _, gaps = blocks(result(point(LOTUS, margin=0.001, top=3)), Intervals)
    assert gaps.values == pytest.approx([0, 0.0007, 0.0014])
    assert [low > gaps.level for low in gaps.low] == [False, False, True]
    assert [label.split()[-1] for label in gaps.labels] == ["best", "tied", "worse"]


def test_a_spike_has_a_bar_of_its_own():
    shares = dict.fromkeys(range(100), 0.005) | {40: 0.505}
    (bars,) = distributions.histograms(ranked(1, LOTUS, 0.5, distributions={"drawn": shares}))
    assert list(bars.labels[4:7]) == ["36–39", "40", "41–44"]
    for drawn in (bars, bars.unbinned):
        assert drawn.series["share"][drawn.labels.index("40")] == 0.505
        assert sum(drawn.series["share"]) == pytest.approx(1)


def test_no_line_joins_the_scores_of_two_objectives():
    points = [
        point(
            LOTUS,
            score * turns,
            objective=MEASURE.model_copy(update={"name": name}),
            settings={"objective.name": name, "objective.turns": turns},
        )
        for name, score in (("small", 1), ("large", 100))
        for turns in (4, 5)
    ]
    drawn = [chart.series for chart in blocks(result(*points), Lines)]
    assert drawn == [{"": [(4, 4), (5, 5)]}, {"": [(4, 400), (5, 500)]}]
    alone = result(*points[::2])
    assert not blocks(alone, Lines)
    panels = [(chart.value_axis, chart.values[0]) for chart in blocks(alone, Intervals)]
    assert panels == [("Small", 4), ("Large", 400)]


def test_each_given_deck_is_plotted_over_a_sweep():
    first, second = neighbours(LOTUS, 2)
    points = [
        point(
            searcher="eval",
            settings={"objective.n": n},
            ranking=[
                ranked(rank, deck, n, distributions={"drawn": {rank: 1.0}})
                for rank, deck in enumerate(decks, 1)
            ],
        )
        for n, decks in enumerate([(first, second), (second, first)])
    ]
    assert blocks(result(*points), Lines)[0].series == {
        "19/10/11": [(0, 0), (1, 0.9993)],
        "18/11/11": [(0, -0.0007), (1, 1)],
    }
    histogram = next(bars for bars in blocks(result(*points), Bars) if bars.in_terminal)
    assert histogram.series == {"#1  19/10/11": [1, 0], "#2  18/11/11": [0, 1]}


def test_a_card_named_like_a_column_gets_its_own():
    deck = {"score": 30, "rank": 6, "score (card)": 4}
    ranking = [ranked(1, deck, 0.5, metrics={"score": 7.0})]
    row = result(point(ranking=ranking)).to_frame().iloc[0]
    assert row.index.is_unique
    assert (row["score"], row["rank"], row["score (card)"], row["score (metric)"]) == (
        0.5,
        1,
        30,
        7,
    )


@pytest.mark.parametrize("results", [[], [point(ranking=[])]])
def test_a_run_with_nothing_ranked_says_so(results):
    assert "No deck has been scored" in prose(result(results=results, finished=False))


def test_the_leading_decks_are_drawn_as_bars():
    assert blocks(result(point(LOTUS)), Bars)[0].series["#2"] == [18, 11, 11]


@pytest.mark.parametrize(
    ("repeats", "duel", "conclusion"),
    [
        (8, {"losses": 8, "p_value": 0.008, "verdict": "worse"}, "race is better than tpe"),
        (8, {"losses": 5, "wins": 3, "p_value": 0.4}, "do not separate race from tpe."),
        (8, {"losses": 3, "p_value": 0.25}, "at least 6 repeats that are not draws"),
        (20, {"losses": 1, "wins": 19, "p_value": 0.001}, "tpe usually beats race"),
        (4, {"losses": 4, "p_value": 0.125}, "needs --repeats 6 or more"),
        (1, {"losses": 1, "p_value": 1}, "One repeat"),
    ],
)
def test_a_comparison_claims_no_more_than_its_test(repeats, duel, conclusion):
    outcome = comparison(searcher("race", 0.0002, repeats), searcher("tpe", 0.03, repeats, **duel))
    assert conclusion in " ".join(rows(outcome))
    interval = "0.00016–0.00024 " if repeats > 1 else ""
    assert f"race 0.00010 0.00020 {interval}25% 20,000,000 1.90" in rows(outcome)
    assert list(outcome.to_frame()["mean_regret"]) == [0.0002, 0.03]
    assert list(outcome.to_frame()["median_regret"]) == [0.0001, 0.015]
