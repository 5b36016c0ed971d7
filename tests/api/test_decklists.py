"""The functions on a decklist give what their commands print."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas
import pytest

import deckopt
from deckopt.runner import store

EXAMPLES = Path(__file__).parents[2] / "examples"
LIST = EXAMPLES / "orzhov.txt"
HAND = {"Swamp": 3, "Fatal Push": 2, "Tithe Taker": 2}


@pytest.fixture(autouse=True)
def cards(home, monkeypatch):
    monkeypatch.setenv("DECKOPT_CARDS", str(EXAMPLES / "cards.jsonl"))


@pytest.mark.parametrize(
    ("function", "options", "command"),
    [
        ("read_list", {}, "show"),
        ("deckcheck", {"criteria": ["land", "colour"]}, "deckcheck --criteria land,colour"),
        (
            "odds",
            {"want": ["basics >= 2", "Fatal Push"], "group": {"basics": ["Plains", "Swamp"]}},
            "odds --want 'basics >= 2 and Fatal Push' --group basics=Plains+Swamp",
        ),
        (
            "mana",
            {"add": {"Swamp": 2}, "cut": "2 Plains", "turn": {"Fatal Push": 2}, "games": "2k"},
            "mana --in '2 Swamp' --out '2 Plains' --turn 'Fatal Push=2' --games 2000",
        ),
        ("mana", {"other": LIST, "games": 500}, f"mana {shlex.quote(str(LIST))} --games 500"),
        ("lands", {"lands": range(23, 25), "games": 256}, "lands --lands 23-24 --games 256"),
        (
            "goldfish",
            {"games": 50, "seed": np.int64(3), "start": "draw"},
            "goldfish --games 50 --seed 3 --start draw",
        ),
        (
            "keep",
            {"hand": HAND, "mulligans": 1, "games": 50},
            "keep --hand '3 Swamp; 2 Fatal Push; 2 Tithe Taker' --mulligans 1 --games 50",
        ),
    ],
)
def test_a_function_mirrors_its_command(function, options, command, cli, tmp_path):
    found = getattr(deckopt, function)(LIST, **options)
    verb, *flags = shlex.split(command)
    printed = json.loads(cli(verb, LIST, *flags, "--json").stdout)
    assert found.to_dict() == printed
    assert json.loads(json.dumps({key: getattr(found, key) for key in printed})) == printed
    assert json.loads(cli(*shlex.split(found.command)[1:], "--json").stdout) == printed
    found.export(tmp_path / "table.csv")
    assert list(pandas.read_csv(tmp_path / "table.csv")) == list(found.to_frame())
    assert found.title in repr(found)
    assert len(repr(found)) < 220
    assert f"<h3>{found.title}</h3>" in found._repr_html_()


def test_a_list_may_come_in_any_form():
    read = deckopt.read_list(LIST)
    forms = [str(LIST), LIST.read_text().replace("\n", "\r\n"), read.main, read]
    forms.append(pandas.Series(read.main))
    found = [deckopt.mana(form, games=500) for form in forms]
    assert len({each.on_curve for each in found}) == 1
    assert [bool(each.command) for each in found] == [True, False, False, False, False]
    assert len({deckopt.odds(form, "lands >= 3").probability for form in forms}) == 1


def test_counts_by_name_are_taken_as_they_are():
    counts = {"Sideboard": 4, "2 Drop (A) 7": 36, "Gone": 0}
    found = deckopt.odds(counts, "Sideboard", hand=1)
    assert (found.size, found.probability) == (40, pytest.approx(0.1))
    assert deckopt.read_list({"swamp": 60, "Plains": 15}).main == {"Swamp": 60, "Plains": 15}


def test_a_list_once_read_keeps_its_card_data_and_is_not_changed(monkeypatch):
    monkeypatch.delenv("DECKOPT_CARDS")
    read = deckopt.read_list({"Swamp": 30, "Fatal Push": 30}, cards=EXAMPLES / "cards.jsonl")
    before = read.to_dict(), list(read.notes)
    swapped = deckopt.mana(read, add="Thoughtseize", games=200)
    assert "Thoughtseize" in [spell["name"] for spell in swapped.other["spells"]]
    assert "The swaps take the deck from 60 cards to 61." in swapped.notes
    assert (read.to_dict(), read.notes) == before


def test_tune_gives_advice_without_storing(tmp_path):
    deck = {"Fatal Push": 4, "Gifted Aetherborn": 4, "Swamp": 4, "Plains": 4}
    tuned = deckopt.tune(deck, games=5000, lock="Fatal Push", store=False)
    assert tuned.advice.changes == {"Swamp": 4, "Plains": -4}
    assert (tuned.run, store.stored_runs()) == (None, [])
    tuned.export(tmp_path / "better.txt")
    assert deckopt.read_list(tmp_path / "better.txt").main["Swamp"] == 8


def test_ctrl_c_raises_interrupted():
    def stop(progress):
        raise KeyboardInterrupt

    with pytest.raises(deckopt.Interrupted):
        deckopt.mana(LIST, on_progress=stop)


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("read_list", {"decklist": ["Swamp"]}, "Give a path"),
        ("read_list", {"decklist": {}}, "no cards"),
        ("read_list", {"decklist": {"Swamp": -1}}, "count of Swamp"),
        ("read_list", {"decklist": {"Swamp": 10**6}}, "too many"),
        ("read_list", {"decklist": {"Fatal Psuh": 4}}, "Fatal Push"),
        ("odds", {"want": []}, "want is empty"),
        ("odds", {"want": "Swamp", "hand": 0}, "hand"),
        ("deckcheck", {"top": 0}, "top"),
        ("mana", {"games": 0}, "games"),
        ("mana", {"seed": -1}, "seed"),
        ("mana", {"start": "first"}, "start"),
        ("mana", {"other": LIST, "cut": "Swamp"}, "either"),
        ("lands", {"lands": (26, 22)}, "22-26"),
        ("lands", {"lands": range(20, 30, 2)}, "22-26"),
        ("tune", {"spend": float("nan")}, "price"),
        ("goldfish", {"replay": -1}, "replay"),
        ("keep", {"hand": HAND, "mulligans": 7}, "0 to 6"),
        ("keep", {"hand": ["Swamp"] * 6}, "6 cards"),
    ],
)
def test_a_mistake_is_named(function, options, message):
    with pytest.raises(deckopt.InputError, match=message):
        getattr(deckopt, function)(**{"decklist": LIST} | options)


def test_a_list_may_be_a_data_frame():
    read = deckopt.read_list(LIST)
    again = deckopt.read_list(read.to_frame())
    assert (again.main, again.sideboard, again.command) == (read.main, read.sideboard, "")
    frame = pandas.DataFrame({"name": list(read.main), "count": list(read.main.values())})
    assert deckopt.read_list(frame).main == read.main


def test_an_error_that_names_an_option_says_which_argument_that_is(cli):
    with pytest.raises(deckopt.InputError) as error:
        deckopt.mana(LIST, cut="9 Swamp", add=None)
    assert error.value.__notes__ == ["In deckopt.mana, --out is the argument cut."]
    assert "argument" not in cli("mana", LIST, "--out", "9 Swamp").stderr


def test_a_change_to_a_list_that_was_read_is_never_ignored():
    read = deckopt.read_list({"Swamp": 4, "Plains": 56})
    assert repr(read).startswith("<Report ")
    read.main["Swamp"] += 20
    with pytest.raises(deckopt.InputError, match="was changed"):
        deckopt.odds(read, "Swamp >= 1")


@pytest.mark.parametrize("add", [pandas.Series({"Swamp": 2}), pandas.Series(["2 Swamp"])])
def test_cards_can_come_in_a_series_and_a_comparison_says_what_changed(add):
    found, usual = (deckopt.mana(LIST, add=each, games=1000) for each in (add, "2 Swamp"))
    assert found.differences == usual.differences
    assert found.to_document().lead[:40] in repr(found)


def test_a_number_for_a_condition_is_refused():
    with pytest.raises(deckopt.InputError, match="5 is not text"):
        deckopt.odds(LIST, 5)


def test_the_command_of_a_list_whose_name_starts_with_a_dash_runs(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("-x.txt").write_text("4 Ace\n48 Other\n")
    command = deckopt.odds(Path("-x.txt"), "Ace >= 1").command
    assert cli(*shlex.split(command)[1:]).returncode == 0
