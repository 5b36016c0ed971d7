import json
import shlex

import pytest

import deckopt
from deckopt.cards.load import load_decklist
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.mana import check_mana
from deckopt.decklists.tuning.advice import advise
from deckopt.study.from_list import expand
from deckopt.testing import check_objective
from tests.objectives.real.exact import karsten
from tests.real_cards import CARDS, face

SKEWED = {"Counterspell": 4, "Cancel": 28, "Savannah Lions": 4, "Plains": 15, "Island": 7}
SKEWED |= {"Hallowed Fountain": 1, "Kor Haven": 1}
LEADER = "Commander\n1 Isperia, Supreme Judge\n\nDeck\n"
QUICK = ("--games", "60000")


def printed(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def ranked(done):
    return printed(done)["results"][0]["ranking"]


def test_mana_gives_the_exact_figures(cli, write_list):
    path = write_list({"Cancel": 35, "Island": 18, "Mountain": 7})
    data = printed(cli("mana", path, "--json", "--games", "200k"))
    castable, given_lands = karsten(18, 25, 60, 2, 3)
    (spell,) = data["spells"]
    assert (data["format"], spell["name"], spell["turn"]) == (1, "Cancel", 3)
    assert spell["castable"] == pytest.approx(castable, abs=4 * spell["se"])
    assert spell["castable_given_lands"] == pytest.approx(given_lands, abs=4 * spell["se"])
    assert data["land_drops"][2]["probability"] == pytest.approx(castable / given_lands, abs=0.006)
    assert data["mulligan_rate"] == pytest.approx(0.139777, abs=0.003)
    assert (data["weakest_colour"], data["partly_modelled"]) == ("U", [])


def test_mana_is_the_on_curve_of_a_study_whatever_the_workers(cli, write_list, tmp_path):
    path = write_list(SKEWED)
    one, two = (printed(cli("mana", path, "--json", *QUICK, "--workers", n)) for n in (1, 2))
    assert one == two
    mean = sum(spell["copies"] * spell["castable"] for spell in one["spells"]) / 36
    assert one["on_curve"] == pytest.approx(mean)
    scored = deckopt.evaluate({"deck": {"list": str(path)}}, [SKEWED], games=60_000).best
    assert scored.score == pytest.approx(mean, abs=6 * scored.se)


def test_by_default_mana_stops_at_its_margin_whatever_the_workers(cli, write_list):
    path = write_list({"Cancel": 35, "Island": 14, "Mountain": 11})
    data, other = (printed(cli("mana", path, "--json", "--workers", n)) for n in (1, 2))
    castable, given_lands = karsten(14, 25, 60, 2, 3)
    (spell,) = data["spells"]
    assert data == other
    assert (0 < spell["se"] < 0.0008, data["games"] < 400_000) == (True, True)
    assert spell["castable"] == pytest.approx(castable, abs=4 * spell["se"])
    assert spell["castable_given_lands"] == pytest.approx(given_lands, abs=0.004)
    assert data["land_drops"][2]["probability"] == pytest.approx(castable / given_lands, abs=0.002)
    assert data["colours"][0]["loss"] == pytest.approx(castable / given_lands - castable, abs=0.015)
    assert data["mulligan_rate"] == pytest.approx(0.139777, abs=1e-6)
    one_colour = printed(cli("mana", write_list({"Cancel": 35, "Island": 25}), "--json"))
    assert (one_colour["colours"][0]["loss"], one_colour["weakest_colour"]) == (0, None)


def test_a_description_completes_a_card(cli, write_list, tmp_path):
    path = write_list({"Llanowar Elves": 36, "Gaea's Cradle": 24})
    before = printed(cli("mana", path, "--json", *QUICK))
    (tmp_path / "own.toml").write_text('format = 1\n[cards."gaea’s cradle"]\nmakes = "G"', "utf-8")
    after = printed(cli("mana", path, "--json", *QUICK, "--describe", tmp_path / "own.toml"))
    assert (before["partly_modelled"], before["spells"][0]["castable"]) == (["Gaea's Cradle"], 0)
    assert (after["partly_modelled"], after["spells"][0]["castable_given_lands"]) == ([], 1)


def test_tune_moves_the_lands_to_the_colour_in_need(cli, write_list, tmp_path):
    path = write_list(SKEWED, "Sideboard\n1 Hallowed Fountain\n\nDeck\n")
    exports = ("--export", tmp_path / "better.txt", "--export", tmp_path / "run.json")
    done = cli("tune", path, "--games", "400k", "--free", "Hallowed Fountain", *exports)
    ranking = json.loads((tmp_path / "run.json").read_text())["results"][0]["ranking"]
    best = ranking[0]["deck"]
    assert best["Island"] > 15
    assert (best["Hallowed Fountain"], best["Kor Haven"], best["Cancel"]) == (3, 1, 28)
    assert [deck["deck"] for deck in ranking if deck["baseline"]] == [SKEWED]
    assert f"−{15 - best['Plains']} Plains, +{best['Island'] - 7} Island" in done.stdout
    assert load_decklist(tmp_path / "better.txt").main == {k: n for k, n in best.items() if n}


def test_tune_says_when_nothing_is_better(cli, write_list, tmp_path):
    main = {"Cancel": 36, "Island": 20, "Hallowed Fountain": 4}
    done = cli("tune", write_list(main), *QUICK, "--export", tmp_path / "same.txt")
    assert "Nothing is clearly better" in done.stdout
    assert load_decklist(tmp_path / "same.txt").main == main
    claim = deckopt.load_run().results[0].summary  # The format allows far more than was searched.
    assert ("within the search's reach" in claim, "legal" in claim) == (True, False)


def test_tune_keeps_a_basic_to_fetch_and_warns_of_a_lost_splash(cli, write_list):
    main = {"Counterspell": 34, "Lightning Bolt": 1, "Savannah Lions": 1, "Island": 14}
    main |= {"Mountain": 3, "Plains": 4, "Scalding Tarn": 1, "Adarkar Wastes": 2}
    advice = cli("tune", write_list(main), "--games", "300k").stdout.split("were compared")[0]
    assert "−2 Mountain, −4 Plains, +" in advice
    assert "white lands from 6 to 2: cut Savannah Lions" in advice


def test_tune_keeps_to_locks_and_a_budget(cli, write_list):
    wishes = ("--add", "Tundra", "--lock", "plains", "--free", "Kor Haven", "--budget", "$830")
    best = ranked(cli("tune", write_list(SKEWED), "--json", "--games", "400k", *wishes))[0]["deck"]
    assert (best["Plains"], best["Kor Haven"]) == (15, 0)
    assert 400 * best["Tundra"] + 9 * best["Hallowed Fountain"] <= 830


def test_a_card_without_a_price_is_not_free(cli, write_list):
    path = write_list({"Meddling Mage": 36, "Hallowed Fountain": 2, "Plains": 11, "Island": 11})
    arguments = ("tune", path, "--json", *QUICK, "--add", "Glacial Fortress")
    assert ranked(cli(*arguments))[0]["deck"]["Glacial Fortress"] > 0
    done = cli(*arguments, "--budget", "20")
    assert not any(row["deck"]["Glacial Fortress"] for row in ranked(done))
    assert "no price" in done.stderr


def test_a_list_over_budget_is_not_advised(cli, write_list):
    path = write_list({"Meddling Mage": 36, "Tundra": 4, "Plains": 10, "Island": 10})
    done = cli("tune", path, *QUICK, "--budget", "0")
    assert "outside the limits" in done.stdout
    assert "−4 Tundra" in done.stdout.split("outside the limits")[-1]


def test_a_commander_deck_stays_legal(cli, write_list):
    path = write_list({"Cancel": 60, "Plains": 37, "Command Tower": 1, "Tundra": 1}, LEADER)
    best = ranked(cli("tune", path, "--json", "--games", "200k", "--add", "4 Sea of Clouds"))[0]
    assert max(best["deck"][name] for name in ("Tundra", "Command Tower", "Sea of Clouds")) == 1
    assert (sum(best["deck"].values()), best["deck"]["Island"] > 15) == (99, True)
    assert "outside the commander's colours" in cli("tune", path, "--add", "Mountain").stderr
    spells = printed(cli("mana", path, "--json", *QUICK))["spells"]
    assert [spell["name"] for spell in spells] == ["Cancel", "Isperia, Supreme Judge"]


def test_a_study_varies_only_what_it_names_and_needs_no_list_afterwards(write_list, tmp_path):
    path = write_list(SKEWED)
    study = {"deck": {"list": path.name, "cards": {"plains": [5, 15], "Tundra": [0, 9]}}}
    table = json.loads(json.dumps(expand(study, tmp_path, None, {})[0]))
    path.unlink()
    (tmp_path / "cards.json").unlink()
    assert deckopt.run(table, games=100_000).best.deck == SKEWED | {"Plains": 11, "Tundra": 4}


def test_tune_neither_trades_twin_basics_nor_cuts_what_it_is_offered(cli, write_list):
    main = {"Cancel": 36, "Snow-Covered Island": 10, "Island": 6, "Plains": 7, "Kor Haven": 1}
    tuned = printed(cli("tune", write_list(main), *QUICK, "--json", "--add", "Kor Haven"))
    assert tuned["advice"]["changes"] == {"Snow-Covered Island": 7, "Plains": -7}


def test_the_last_surveil_land_stays_while_a_card_can_fetch_it(cli, write_list, tmp_path):
    text = "({T}: Add {U} or {B}.)\nThis land enters tapped.\nWhen this land enters, surveil 1."
    sewers = face("Undercity Sewers", "", "Land — Island Swamp", text)
    (tmp_path / "cards.json").write_text(json.dumps([*CARDS, sewers]))
    main = {"Counterspell": 36, "Island": 20, "Undercity Sewers": 3, "Scalding Tarn": 1}
    assert ranked(cli("tune", write_list(main), *QUICK, "--json"))[0]["deck"][sewers["name"]] == 1


@pytest.mark.parametrize(("verb", "name"), [("tune", "deck.txt"), ("mana", "cards.json")])
def test_no_export_overwrites_an_input(cli, write_list, tmp_path, verb, name):
    path, cards = write_list(SKEWED), tmp_path / "cards.json"
    done = cli(verb, path, "--cards", cards, "--export", tmp_path / name)
    assert (done.returncode, "reads it" in done.stderr) == (2, True)
    assert load_decklist(path).main == SKEWED


def test_tune_cuts_the_last_idle_basic_but_not_a_colour_of_the_sideboard(cli, write_list, tmp_path):
    bolt = face("Lightning Bolt", "{R}", "Instant") | {"color_identity": ["R"]}
    others = [card for card in CARDS if card["name"] != bolt["name"]]
    (tmp_path / "cards.json").write_text(json.dumps([*others, bolt]))
    main = {"Cancel": 36, "Island": 20, "Mountain": 4}
    advice = printed(cli("tune", write_list(main), *QUICK, "--json"))["advice"]
    assert advice["changes"] == {"Island": 4, "Mountain": -4}
    path = write_list(main, "Sideboard\n4 Lightning Bolt\n\nDeck\n")
    assert "Kept as they are (see --free): Mountain" in cli("tune", path, *QUICK).stdout


def test_cards_outside_the_commanders_colours_are_named(cli, write_list):
    path = write_list({"Cancel": 60, "Island": 38, "Mountain": 1}, LEADER)
    assert "commander's colours: Mountain." in cli("mana", path, "--games", "100").stderr


def test_a_stored_tuning_keeps_its_advice_command_and_list(cli, write_list, tmp_path):
    path = write_list(SKEWED | {"Shatterskull Smashing": 1}, "Sideboard\n1 Tundra\n\nDeck\n")
    tuned = printed(cli("tune", path, *QUICK, "--json", "--export", tmp_path / "first.txt"))
    path.unlink()
    (tmp_path / "cards.json").unlink()
    assert tuned["command"] == shlex.join(["deckopt", "tune", str(path), *QUICK])
    assert printed(cli("report", "--json")) == tuned
    advice, best = tuned["advice"], tuned["results"][0]["ranking"][0]["deck"]
    assert advice["changes"]["Island"] == best["Island"] - 7 > 0
    assert "1 Shatterskull Smashing\n\nSideboard\n1 Tundra\n" in advice["decklist"]
    for verb in ("report", "resume"):
        done = cli(verb, "--export", tmp_path / f"{verb}.txt")
        assert advice["text"].splitlines()[0] in done.stdout
        assert (tmp_path / f"{verb}.txt").read_text() == (tmp_path / "first.txt").read_text()


def test_a_stopped_search_does_not_say_to_keep_the_list(write_list):
    path = write_list({"Cancel": 36, "Island": 20, "Hallowed Fountain": 4})
    table, _, listing = expand({"deck": {"list": path.name}}, path.parent, None, {})
    (point,) = deckopt.run(table, games=60_000).results
    stopped = point.model_copy(update={"stopped": "interrupted"})
    assert advise(stopped, table, listing).text.endswith("than your list, so far.")


def test_a_broken_tuning_resumes_to_the_same_advice(cli, write_list, home):
    path = write_list(SKEWED)
    tuned = printed(cli("tune", path, *QUICK, "--json"))
    path.unlink()
    (home / "runs" / tuned["run"] / "result.json").unlink()
    assert printed(cli("resume", "--json"))["advice"] == tuned["advice"]


def test_a_study_of_a_list_has_its_notes_its_advice_and_its_export(cli, write_list, tmp_path):
    write_list(SKEWED | {"Gaea's Cradle": 1}, "Maybeboard\n1 Tundra\n\nDeck\n")
    (tmp_path / "study.toml").write_text('[deck]\nlist = "deck.txt"')
    better = ("--export", tmp_path / "better.txt")
    result = printed(cli("run", tmp_path / "study.toml", *QUICK, "--json", *better))
    assert result["notes"] == [
        *load_decklist(tmp_path / "deck.txt").notes,
        "Partly modelled: Gaea's Cradle.",
    ]
    assert len(result["notes"]) == 2
    assert (tmp_path / "better.txt").read_text() == result["advice"]["decklist"]
    assert "End its name" in cli("run", "combo-ratios", *better).stderr


def test_mana_says_that_it_is_playing(write_list):
    heard = []
    check_mana(RealDeck(write_list(SKEWED), None), {}, games=1000, on_progress=heard.append)
    assert {progress.stage for progress in heard} == {"compiling", "playing"}


@pytest.mark.parametrize(
    ("main", "arguments", "message"),
    [
        ({"Cancel": 60}, ["mana"], "no lands"),
        ({"Cancel": 60}, ["tune"], "no lands"),
        ({"Island": 60}, ["mana"], "no spells"),
        ({"Island": 60}, ["tune"], "no spells"),
        ({"Island": 3, "Cancel": 2}, ["mana"], "too small"),
        ({"Island": 300, "Cancel": 2}, ["mana"], "at most 255"),
        (SKEWED, ["tune", "--lock", "Plians"], 'Did you mean "Plains"'),
        (SKEWED, ["tune", "--add", "Tundar"], "Tundra"),
        (SKEWED, ["tune", "--lands", "26-22"], "22-26"),
        (SKEWED, ["tune", "--lands", "20"], "--add"),
        (SKEWED, ["tune", "--lands", "60"], "room for 59"),
        (SKEWED, ["tune", "--objective", "on-curv"], 'Did you mean "on-curve"'),
        (SKEWED, ["tune", "--objective", "perfect-curve"], "does not play real cards"),
        (SKEWED, ["tune", "--lands", "30", "--lock", "Plains", "--lock", "Island"], "23 to 27"),
        (SKEWED, ["tune", "--lock", "Hallowed Fountain", "--budget", "5"], "$9.00 at the least"),
    ],
)
def test_bad_input_gets_a_message(cli, write_list, main, arguments, message):
    done = cli(*arguments, write_list(main))
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize("name", ["on-curve", "mana-spent", "discount-index", "board-mana"])
def test_the_objectives_keep_the_contract(write_list, name):
    check_objective({"deck": {"list": str(write_list(SKEWED))}, "objective": {"name": name}})


@pytest.mark.parametrize("study", ["commander-curve", "draw-and-ramp"])
def test_the_bundled_studies_need_no_card_data(study):
    turns = {"objective.turns": 7}
    best = deckopt.run(study, games=60_000, settings=turns).best.deck
    assert 0.25 < best["land"] / sum(best.values()) < 0.55


@pytest.mark.parametrize("setting", ["objective.start=play", 'objective={start="play"}'])
def test_an_option_beats_a_setting_with_a_warning(cli, write_list, setting):
    options = ("mana", write_list(SKEWED), "--json", "--games", "2k", "--start", "draw")
    done = cli(*options, "--set", "objective.start=draw", "--set", setting)
    assert '--start is "draw", but objective.start is "play"' in done.stderr
    agreed = cli(*options, "--set", "objective.start=draw")
    assert "--start" not in agreed.stderr
    assert printed(done) == printed(agreed)


@pytest.mark.parametrize(
    "options",
    [
        ("--searcher", "race", "--set", "search.name=grid"),
        ("--objective", "on-curve", "--set", "objective.name=mana-spent"),
    ],
)
def test_of_two_searchers_or_objectives_the_option_counts(cli, write_list, options):
    done = cli("tune", write_list(SKEWED), "--json", "--games", "20k", *options)
    assert "The first counts." in done.stderr
    (point,) = json.loads(done.stdout)["results"]
    assert options[1] in (point["searcher"], point["objective"]["name"])


@pytest.mark.parametrize("command", ["mana", "goldfish", "tune"])
def test_a_second_list_as_a_setting_is_refused(cli, write_list, command):
    done = cli(command, write_list(SKEWED), "--set", "deck.list=x")
    assert (done.returncode, "remove --set deck.list" in done.stderr) == (2, True)
