import numpy as np
import pytest

from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.mana import check_mana
from deckopt.decklists.named_cards import swapped
from tests.decklists.test_mana_and_tune import LEADER, printed
from tests.objectives.real.exact import karsten

QUICK = ("--games", "20k")
CANCELS = {"Cancel": 35, "Island": 18, "Mountain": 7}


def spells(done):
    return {spell["name"]: spell for spell in printed(done)["spells"]}


def test_the_report_opens_with_what_matters(cli, write_list):
    main = dict.fromkeys(
        ["Cancel", "Counterspell", "Meddling Mage", "Savannah Lions", "Ponder"], 12
    )
    path = write_list(main | {"Plains": 16, "Island": 17, "Hallowed Fountain": 6}, LEADER)
    text = cli("mana", path, *QUICK).stdout
    heads = [
        "Life lost",
        "Isperia, Supreme Judge is castable by",
        "Hardest to cast",
        "Sources of",
        "\nSpells",
    ]
    places = [text.index(head) for head in heads]
    assert places == sorted(places)
    assert "(commander)" in text
    data = printed(cli("mana", path, *QUICK, "--json"))
    chances = [turn["probability"] for turn in data["commanders"][0]["by_turn"]]
    assert chances == sorted(chances)
    assert (chances[0], data["life_lost"] > 0) == (0, True)


def test_a_turn_and_ignoring_overrule_the_deck(cli, write_list):
    path = write_list({"Cancel": 20, "Street Wraith": 8, "Shock": 8, "Island": 24})
    usual = printed(cli("mana", path, *QUICK, "--json"))
    assert [spell["name"] for spell in usual["spells"] if not spell["counted"]] == ["Street Wraith"]
    wishes = ("--ignore", "shock", "--turn", "Cancel=4")
    data = printed(cli("mana", path, *QUICK, "--json", *wishes))
    (cancel,) = [spell for spell in data["spells"] if spell["counted"]]
    assert (cancel["turn"], data["on_curve"]) == (4, pytest.approx(cancel["castable"]))
    assert spells(cli("mana", path, *QUICK, "--json", "--turn", "Street Wraith=5"))[
        "Street Wraith"
    ]["counted"]


def test_the_companion_is_listed(cli, write_list):
    path = write_list(
        {"Savannah Lions": 36, "Plains": 24}, "Companion\n1 Lurrus of the Dream-Den\n\nDeck\n"
    )
    lurrus = spells(cli("mana", path, *QUICK, "--json"))["Lurrus of the Dream-Den"]
    assert (lurrus["role"], lurrus["turn"], lurrus["castable"] > 0.8) == ("companion", 4, True)
    assert lurrus["castable_early"] == 0


def test_a_spell_without_its_text_is_owned_up_to_in_the_headline(cli, write_list):
    path = write_list({"Lost Text": 36, "Mountain": 24})
    assert printed(cli("mana", path, *QUICK, "--json"))["partly_modelled"] == ["Lost Text"]
    assert "1 card is only partly modelled" in cli("mana", path, *QUICK).stdout.split("Sources")[0]


def test_brawl_has_two_players_and_a_free_mulligan(cli, write_list):
    path = write_list({"Cancel": 75, "Island": 24}, LEADER)
    two = ("mana", path, *QUICK, "--players", 2)
    assert (
        "On the play, London mulligans, the first one free." in cli(*two, "--free-mulligan").stdout
    )
    free, paid = (printed(cli(*two, "--json", *more)) for more in (["--free-mulligan"], []))
    assert free["land_drops"][2]["probability"] > paid["land_drops"][2]["probability"] + 0.01


def test_two_lists_and_swaps_give_the_same_paired_difference(cli, write_list):
    path = write_list(CANCELS)
    other = write_list({"Mountain": 4, "Island": 21, "Cancel": 35}, name="other.txt")
    two = printed(cli("mana", path, other, *QUICK, "--json"))["differences"]["on_curve"]
    swaps = printed(cli("mana", path, *QUICK, "--json", "--in", "3 Island", "--out", "3x Mountain"))
    exact = karsten(21, 25, 60, 2, 3)[0] - karsten(18, 25, 60, 2, 3)[0]
    for change in (two, swaps["differences"]["on_curve"]):
        assert change["change"] == pytest.approx(exact, abs=4 * change["se"])
        assert change["se"] < swaps["spells"][0]["se"]
    assert "for the better: you cast" in cli("mana", path, other, *QUICK).stdout
    assert "no clear difference" in cli("mana", path, path, *QUICK).stdout


def test_the_margin_of_a_difference_holds_its_rate(write_list):
    real = RealDeck(write_list(CANCELS), None)
    other = swapped(real, ["2 Island"], ["2 Mountain"])
    exact = karsten(20, 25, 60, 2, 3)[0] - karsten(18, 25, 60, 2, 3)[0]
    checks = (
        check_mana(real, {}, other=other, games=2000, seed=seed, workers=1) for seed in range(40)
    )
    changes = [check.difference.totals["on_curve"] for check in checks]
    z = np.array([(each.after - each.before - exact) / each.se for each in changes])
    assert np.sum(abs(z) > 1.96) <= 5
    assert 0.7 < z.std() < 1.3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--turn", "Cancel"], "Karn Liberated=3"),
        (["--turn", "Cancel=0"], "from 1 to"),
        (["--turn", "Cancle=2"], 'Did you mean "Cancel"'),
        (["--ignore", "Island"], "is a land"),
        (["--ignore", "Cancel"], "Every spell is ignored"),
        (["--out", "9 Mountain"], "has 7"),
        (["--in", "2 Tundar"], "Tundra"),
        (["--set", "objective.life_price=5"], "no price"),
        (["--in", "Island", "other.txt"], "either a second list"),
    ],
)
def test_bad_input_gets_a_message(cli, write_list, arguments, message):
    done = cli("mana", write_list(CANCELS), *arguments)
    assert (done.returncode, message in done.stderr) == (2, True)


TERROR = {"Island": 16, "Mental Note": 20, "Tolarian Terror": 4, "Counterspell": 20}


def test_a_discount_is_only_what_this_deck_has_earned_by_that_turn(cli, write_list):
    path = write_list(TERROR)
    first = spells(cli("mana", path, *QUICK, "--json", "--turn", "Tolarian Terror=1"))
    assert (first["Tolarian Terror"]["cost"], first["Tolarian Terror"]["castable"]) == ("{6}{U}", 0)
    swaps = ("--out", "20 Mental Note", "--in", "20 Savannah Lions")
    changes = printed(cli("mana", path, *QUICK, "--json", *swaps))["differences"]["spells"]
    (terror,) = [change for change in changes if change["name"] == "Tolarian Terror"]
    assert terror["before"] > 0.5 > 0.1 > terror["after"]
