"""What a program or a notebook can pass to a study, and do with its result."""

from pathlib import Path

import numpy as np
import pandas
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

import deckopt
from deckopt.runner import store

EXAMPLES = Path(__file__).parents[2] / "examples"
STUDY = {"title": "<b>$5 $6", "deck": {"size": 90, "cards": {"land": [0, 90], "score": [0, 90]}}}


def near_thirty(deck):
    return -abs(deck["land"] - 30.25)


def scored(decks):
    found = deckopt.evaluate(STUDY, decks, objective=near_thirty, store=False)
    return [deck.deck["land"] for deck in found.results[0].ranking]


@pytest.fixture
def result():
    return deckopt.run(STUDY, objective=near_thirty, top=3, store=False)


def test_every_public_name_is_in_the_api():
    assert all(getattr(deckopt, name).__name__ == name for name in deckopt.__all__)


@pytest.mark.parametrize(
    "deck",
    [
        [20, 70],
        np.array([20, 70]),
        "20,70",
        {"land": 20, "score": 70},
        pandas.Series({"score": 70.0, "land": 20.0}),
        pandas.DataFrame([[20, 70]]),
        pandas.DataFrame({"score": [70], "land": [20]}),
    ],
)
def test_evaluate_takes_one_deck(deck):
    assert scored(deck) == [20]


def test_evaluate_takes_the_frame_of_a_result(result):
    assert scored(result.to_frame().tail(2)) == [31, 29]


def test_a_column_that_is_no_card_is_refused():
    with pytest.raises(deckopt.InputError, match="lnad"):
        scored(pandas.DataFrame({"lnad": [20], "score": [70]}))


def test_storing_can_be_turned_off(result, home):
    compared = deckopt.compare(STUDY, ["random"], objective=near_thirty, repeats=1, store=False)
    assert (result.run, compared.run, result.notes, store.stored_runs()) == (None, None, [], [])
    assert repr(compared).endswith(": random>")
    with pytest.raises(deckopt.InputError, match="store=False"):
        deckopt.explain(result)


def test_a_result_shows_itself_briefly(result):
    assert repr(result) == "<Result <b>$5 $6: score=-0.25 for 30 land, 60 score>"
    assert str(result).startswith("<b>$5 $6\n")
    assert "<h3>&lt;b&gt;$5 $6</h3>" in result._repr_html_()
    long = deckopt.run(STUDY, objective=near_thirty, top=91, store=False)._repr_html_()
    assert "The first 70 of 91 rows" in long
    assert long.count("<tr>") == 71


def test_one_plot_alone_at_a_chosen_size(result, tmp_path):
    figure = result.plot("cards in", size=(5, 3))
    assert isinstance(figure, Figure)
    assert [panel.get_suptitle() for panel in figure.subfigs] == [result.plots[1]]
    assert [bar.get_height() for bar in figure.axes[0].patches] == [30, 60, 31, 59, 29, 61]
    assert [panel.get_suptitle() for panel in result.plot().subfigs] == result.plots
    result.export(tmp_path / "one.png", plot=1, size=(4, 2))
    assert imread(tmp_path / "one.png").shape[:2] == (300, 600)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.png", {"plot": 3}, "no plot 3.*\n  1  Exact scores"),
        ("a.png", {"plot": "s"}, "Several"),
        ("a.svg", {"size": (600, 400)}, "inches"),
        ("a.svg", {"size": 6}, "inches"),
        ("a.csv", {"plot": 1}, "for a picture"),
    ],
)
def test_a_bad_framing_writes_nothing(result, tmp_path, name, options, message):
    with pytest.raises(deckopt.InputError, match=message):
        result.export(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


class Doubled(deckopt.Wrapper):
    def exact(self, decks):
        return 2 * self.inner.exact(decks)

    def sample(self, decks, seed, games):
        return 2 * self.inner.sample(decks, seed, games)


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_a_built_in_objective_can_be_fetched_and_wrapped(method):
    options = {"turns": 5, "start": "both", "mulligan": "paris"}  # As the study has them.
    inner = deckopt.objective("mana-spent", **options)
    own, fetched, wrapped = (
        deckopt.evaluate(
            "limited-curve", [17, 3, 8, 7, 4, 1], objective=each, method=method, games=2000
        ).best
        for each in (None, inner, Doubled(inner=inner))
    )
    assert (fetched.score, wrapped.score) == pytest.approx((own.score, 2 * own.score))
    assert wrapped.metrics == own.metrics


def test_a_wrapper_keeps_the_direction_and_the_cards_of_a_list():
    study = {"deck": {"list": str(EXAMPLES / "orzhov.txt"), "cards": {}}}
    options = {"games": 256, "cards": EXAMPLES / "cards.jsonl", "store": False}
    deck = deckopt.read_list(study["deck"]["list"], cards=options["cards"]).main
    own = deckopt.evaluate(study | {"objective": {"name": "kill-turn"}}, deck, **options)
    doubled = Doubled(inner=deckopt.objective("kill-turn"))
    wrapped = deckopt.evaluate(study, deck, objective=doubled, **options)
    assert wrapped.results[0].objective.direction == "min"
    assert wrapped.best.score == pytest.approx(2 * own.best.score)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [("kill-trun", {}, "kill-turn"), ("mana-spent", {"trns": 3}, "turns")],
)
def test_a_wrong_objective_is_named(name, options, message):
    with pytest.raises(deckopt.InputError, match=message):
        deckopt.objective(name, **options)


def test_ranked_decks_can_be_scored_again(result):
    assert (scored(result.best), scored(result.results[0].ranking)) == ([30], [30, 31, 29])


def test_a_fetched_objective_names_its_score_as_the_study_does():
    fetched = deckopt.objective("perfect-curve")
    found = deckopt.evaluate("limited-curve", [17, 3, 8, 7, 4, 1], objective=fetched)
    assert "has a perfect curve in 4.741% of games" in " ".join(str(found).split())


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        (lambda game: game.draw(1), "put @rules"),
        (lambda game, turns: game.hand, "put @rules"),
        ("balanced", r'deckopt\.objective\("balanced"\)'),
        (deckopt.Wrapper(inner=deckopt.objective("balanced")), "exact, sample or both"),
    ],
)
def test_a_mistaken_objective_is_told_its_fix(objective, message):
    with pytest.raises(deckopt.InputError, match=message):
        deckopt.run("limited-curve", objective=objective)


def test_a_fault_in_a_function_is_left_as_it_is():
    with pytest.raises(AttributeError, match="typo"):
        deckopt.run(STUDY, objective=lambda deck: deck["land"].typo)


def test_an_objective_outside_a_study_says_how_to_use_it():
    with pytest.raises(deckopt.InputError, match=r"deckopt\.evaluate"):
        deckopt.objective("mana-spent").exact(np.array([[17, 3, 8, 7, 4, 1]]))


def test_a_wrapper_replays_its_inner_objective_and_refuses_a_name():
    inner, deck = deckopt.objective("mana-spent"), [17, 3, 8, 7, 4, 1]
    own, wrapped = (
        deckopt.replay("limited-curve", deck, objective=each) for each in (inner, Doubled(inner))
    )
    assert own == wrapped
    with pytest.raises(deckopt.InputError, match=r"deckopt\.objective"):
        Doubled(inner="mana-spent")


def test_a_result_stands_for_its_decks_and_for_its_stored_run(result):
    assert scored(result) == [30, 31, 29]
    stored = deckopt.run(STUDY, objective=near_thirty)
    assert deckopt.load_run(stored).run == deckopt.resume(stored).run == stored.run
    for function in (deckopt.load_run, deckopt.resume, deckopt.explain):
        with pytest.raises(deckopt.InputError, match="store=False"):
            function(result)


def test_a_list_that_was_read_can_be_scored():
    read = deckopt.read_list({"Swamp": 40, "Plains": 20}, cards=EXAMPLES / "cards.jsonl")
    study = {"deck": {"size": 60, "cards": {"Swamp": [0, 60], "Plains": [0, 60]}}}
    found = deckopt.evaluate(study, read, objective=lambda deck: deck["Swamp"], store=False)
    assert found.best.score == 40
