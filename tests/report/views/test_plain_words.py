"""Every report opens with its answer, names its score, and gives it in one unit."""

import os
import re
import sys
from pathlib import Path

import pytest

import deckopt
from deckopt.document import Answer, Bars, Intervals, Lines, Surface, Table
from deckopt.report.render import terminal
from deckopt.results import Advice, StatedGoal
from tests.report.samples import (
    LOTUS,
    MANY_KINDS,
    MEASURE,
    comparison,
    neighbours,
    point,
    ranked,
    result,
    two_peaks,
)
from tests.toys import Bowl, Moving, TwoBowls, study

EXAMPLES = Path(__file__).parents[3] / "examples"
LIST = {"decklist": EXAMPLES / "orzhov.txt", "cards": EXAMPLES / "cards.jsonl"}
SWEEP = {"objective": Moving(), "settings": {"sweep.objective.peak": [2, 4]}}
CHANCE = MEASURE.model_copy(update={"name": "turn-one-win", "probability": True})
DECK = "19 Black Lotus, 10 Timetwister, 11 Braingeyser"
JOBS = {
    "run": lambda: deckopt.run(study(), objective=Bowl(), method="sample", games=20_000),
    "eval": lambda: deckopt.evaluate(study(), [3, 3, 3], objective=Bowl()),
    "sweep": lambda: deckopt.run(study(), **SWEEP),
    "eval of a sweep": lambda: deckopt.evaluate(study(), [3, 3, 3], **SWEEP),
    "across": lambda: deckopt.run(study(), **SWEEP, across="worst"),
    "front": lambda: deckopt.run(study(), objective=TwoBowls(), pareto="speed"),
    "bound": lambda: deckopt.run(study(), objective=TwoBowls(), require="speed > 0.9"),
    "explain": lambda: deckopt.explain(deckopt.run("limited-curve", top=1).run),
    "compare": lambda: deckopt.compare(study(), "grid,random", objective=Bowl(), repeats=2),
    "tournament": lambda: deckopt.compare([study()], "grid,random", objective=Bowl(), repeats=2),
    "mana": lambda: deckopt.mana(**LIST, games=200),
    "swap": lambda: deckopt.mana(**LIST, add="Swamp", cut="Plains", games=200),
    "lands": lambda: deckopt.lands(**LIST, lands="23-24", games=200),
    "tune": lambda: deckopt.tune(**LIST, games=5000),
    "goldfish": lambda: deckopt.goldfish(**LIST, games=100),
    "keep": lambda: deckopt.keep(**LIST, hand={"Plains": 7}, games=100),
    "build": lambda: deckopt.build(EXAMPLES / "pool.txt", cards=LIST["cards"], games=5000),
    "odds": lambda: deckopt.odds(**LIST, want="Plains >= 1"),
    "deckcheck": lambda: deckopt.deckcheck(**LIST),
}


def answer(outcome):
    return outcome.to_document().blocks[0].splitlines()[0]


def prose(outcome):
    return " ".join(str(outcome).split())


def first(outcome, kind):
    return next(block for block in outcome.to_document().blocks if isinstance(block, kind))


@pytest.mark.parametrize("job", JOBS)
def test_a_report_opens_with_one_sentence_and_names_its_score(job):
    outcome = JOBS[job]()
    assert isinstance(outcome.to_document().blocks[0], Answer)
    assert re.fullmatch(r"[A-Z0-9]((?!\. ).){20,240}\.", answer(outcome))
    assert not re.search(r"\bScore\b|Claim|shortlist", str(outcome))


@pytest.mark.parametrize(
    ("fields", "opening"),
    [
        ({}, f"The best deck is {DECK}, which spends 6.394 mana on average."),
        ({"claim": "local"}, "The best deck found is 19"),
        ({"margin": 0.0001, "claim": "global"}, "The best deck found is 19"),
        ({"margin": 0.002}, "The likeliest best deck is 19"),
        ({"searcher": "eval"}, "The best given deck is 19"),
        ({"searcher": "eval", "top": 1, "claim": "shortlist"}, f"A deck of {DECK} spends"),
        ({"deck": MANY_KINDS}, "The best deck is deck 1 below, which"),
        ({"ranking": [ranked(1, LOTUS, 1, meets="unsure")]}, "No deck here is known to meet"),
    ],
)
def test_the_answer_claims_no_more_than_the_ranking(fields, opening):
    assert answer(result(point(**{"deck": LOTUS} | fields))).startswith(opening)


@pytest.mark.parametrize(("chance", "text"), [(0.990118, "99.01%"), (0.9999987, "99.99987%")])
def test_the_answer_never_rounds_a_chance_to_certainty(chance, text):
    assert f"in {text} of games" in answer(result(point(LOTUS, chance, objective=CHANCE)))


def test_a_game_is_named_in_words():
    game = {"name": "game", "options": {"game": "aggro.py:aggro", "play": "usual", "life": 20}}
    measure = MEASURE.model_copy(update=game | {"score_name": "Kill turn", "direction": "min"})
    deck = ranked(1, LOTUS, 4.5, distributions={"score": {4: 0.5, 5: 0.5}})
    text = prose(result(point(objective=measure, ranking=[deck])))
    assert "which has a mean kill turn of 4.500." in text
    assert "Kill turn, with deck 1" in text
    assert "Scored by kill turn in the game aggro (life=20); lower is better." in text


def test_a_chance_is_in_percent_wherever_it_is_shown_but_not_in_data():
    outcome = result(point(LOTUS, 0.99, 0.0004, objective=CHANCE, surface=two_peaks()))
    assert "2 18/11/11 98.930% 98.890–98.970% 0.070%" in prose(outcome)
    assert first(outcome, Intervals).format == ".3%"
    assert first(outcome, Surface).title.startswith("Turn-one win, %")
    assert max(height for *_, height in first(outcome, Surface).points) == 100
    assert outcome.to_frame()["score"][0] == outcome.to_dict()["results"][0]["ranking"][0]["score"]
    assert outcome.to_frame()["score"][0] == 0.99
    swept = result(*(point(LOTUS, n / 4, objective=CHANCE, settings={"n": n}) for n in (1, 2)))
    assert first(swept, Lines).series[""] == [(1, 25), (2, 50)]
    raced = comparison().model_copy(update={"objective": CHANCE, "best_score": 0.5})
    assert "race 0.010% 0.020% 0.016–0.024%" in prose(raced)


def test_a_worst_shortfall_is_in_percent_too():
    options = {"across": "worst", "method": "sample", "games": 3000}
    outcome = deckopt.run(study(), **SWEEP, **options)
    assert re.search(r"a shortfall of -?[\d.]+% at its worst", answer(outcome))
    assert "percentage points" in outcome.results[0].summary


def test_each_objective_of_a_sweep_keeps_its_own_unit():
    points = [
        point(LOTUS, 0.5, objective=each, settings={"objective.name": each.name})
        for each in (MEASURE, CHANCE)
    ]
    rows = first(result(*points), Table).rows
    assert [row[-1] for row in rows] == ["0.500000000", "50.0000000%"]


@pytest.mark.parametrize(
    ("decks", "text"),
    [
        ([LOTUS] * 2, f"is always {DECK}"),
        (neighbours(LOTUS, 2), "changes (Black Lotus 18 to 19 and Timetwister 10 to 11)"),
    ],
)
def test_a_sweep_says_what_moves(decks, text):
    points = [point(deck, n, settings={"objective.turns": n}) for n, deck in enumerate(decks, 4)]
    assert answer(result(*points)) == (
        f"Over the sweep of turns, the best deck {text}, "
        "and its mana spent runs from 4.000 to 5.000."
    )


def test_a_sweep_says_where_its_requirements_are_not_met():
    points = [
        point(ranking=[ranked(1, LOTUS, 1, meets=m)], settings={"n": m}) for m in ("yes", "no")
    ]
    assert "At 1 point, no deck is known to meet the requirements." in prose(result(*points))


def test_a_front_says_what_is_traded():
    decks = [ranked(n, LOTUS, 9 - n, metrics={"speed": n}, verdict="best") for n in (1, 2)]
    assert answer(result(point(ranking=decks, goal=StatedGoal(pareto={"speed": "max"})))).endswith(
        "mana spent goes from 8.000 to 6.999 and speed goes from 1 to 2."
    )


@pytest.mark.parametrize("verdicts", [["worse", "tied"], ["tied", "worse"]])
def test_worse_above_tied_is_explained(verdicts):
    decks = [ranked(n, LOTUS, 6, 0.001, verdict=v) for n, v in enumerate(["best", *verdicts], 1)]
    caption = first(result(point(margin=0.001, ranking=decks)), Table).caption
    assert ("Deck 2 is worse though deck 3 is tied" in caption) == (verdicts[0] == "worse")


def test_advice_comes_before_the_ranking():
    texts = {"scope": "A scope.", "text": "The details.", "decklist": ""}
    texts["deck"] = {"Plains": 3, "Swamp": 6}
    advice = Advice(changes={"Plains": -2, "Swamp": 2}, gain=0.052, margin=0.012, **texts)
    lists = [{"Plains": 9 - n, "Swamp": n} for n in (6, 7, 4)]
    decks = [ranked(n, deck, 0.8, baseline=n == 3) for n, deck in enumerate(lists, 1)]
    measure = CHANCE.model_copy(update={"name": "on-curve"})
    outcome = result(point(ranking=decks, objective=measure), advice=advice)
    changes = [row[1] for row in first(outcome, Table).rows]
    assert changes == ["(the advice)", "+1 Swamp, −1 Plains", "(your list)"]
    assert prose(outcome).startswith(
        "A study Cut 2 Plains, then add 2 Swamp: that raises your on-curve score by "
        "5.2 percentage points. The details. The lists that were compared"
    )


def test_given_decks_are_plotted_with_a_key_to_their_counts():
    decks = [ranked(n, LOTUS, 1, distributions={"drawn": {n: 1.0}}) for n in (1, 2)]
    blocks = result(point(searcher="eval", ranking=decks)).to_document().blocks
    (histogram,) = (block for block in blocks if isinstance(block, Bars) and block.in_terminal)
    assert histogram.key == "Counts: Black Lotus / Timetwister / Braingeyser"


@pytest.mark.parametrize(("is_terminal", "rows", "times"), [(1, 10, 2), (1, 50, 1), (0, 10, 1)])
def test_a_terminal_repeats_an_answer_that_has_scrolled_away(monkeypatch, is_terminal, rows, times):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    monkeypatch.setattr("shutil.get_terminal_size", lambda: os.terminal_size((80, rows)))
    assert terminal.render(result().to_document()).count("The best deck is") == times


def test_the_help_groups_the_commands_by_job(cli):
    sections = dict(re.findall(r"^(\w.*):\n((?:  .*\n)+)", cli("--help").stdout, re.M))
    assert "  tune " in sections["Improve a decklist"]
    assert "  run " in sections["Find the best deck of a study"]


def test_the_second_peak_of_braintwist_shows_its_spike_at_forty_cards():
    blocks = deckopt.evaluate("braintwist", [25, 1, 14]).to_document().blocks
    (binned,) = (block for block in blocks if isinstance(block, Bars) and block.in_terminal)
    for bars in (binned, binned.unbinned):
        assert bars.series["won"][bars.labels.index("40")] == pytest.approx(0.792, abs=0.001)


def test_long_lists_are_plotted_by_the_counts_in_which_they_differ():
    deck = {f"card {number}": 4 for number in range(15)}
    scores, *_ = result(point(deck, top=2)).to_document().charts
    assert scores.key == "Counts that differ: card 0 / card 1"
    assert list(scores.labels) == ["#1  4/4", "#2  3/5"]
    scores, *_ = result(point(deck, top=12)).to_document().charts
    assert scores.labels[1] == "#2  +1 card 1, −1 card 0"


def test_no_line_joins_the_losses_under_two_objectives():
    swept = deckopt.run("land-count", settings={"deck.cards.land": [18, 21]}, top=1, store=False)
    assert not any(isinstance(chart, Lines) for chart in swept.to_document().charts)
    assert "What each winner loses at the other points" in swept.plots
