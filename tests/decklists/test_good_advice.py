"""The rules of good advice, in every mode of `tune`."""

import json
from collections import Counter

import pytest

from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.land_pool import beats
from deckopt.decklists.tuning.study import tuning_run
from deckopt.decklists.tuning.wishes import Wishes
from tests.decklists.test_mana_and_tune import printed
from tests.real_cards import CARDS
from tests.tricky_cards import EVERY_CARD, RAKDOS_LANDS

QUICK = ("--games", "40k", "--json")
NAMES = ["Thoughtseize", "Dreadbore", "Goblin Guide", "Hero's Downfall", "Goblin Chainwhirler"]
SPELLS = dict.fromkeys([*NAMES, "Sheoldred", "Bedevil", "Terminate", "Shock"], 4)
BASICS = SPELLS | {"Swamp": 12, "Mountain": 12}
PRICES = {card["name"]: float(card["prices"]["usd"]) for card in RAKDOS_LANDS}


@pytest.fixture
def tune(cli, write_list):
    """The advised deck, and the advice."""

    def call(main, *options, before=""):
        advice = printed(cli("tune", write_list(main, before), *QUICK, *options))["advice"]
        deck = Counter(main)
        deck.update(advice["changes"])
        return +deck, advice

    return call


def adding(*names):
    return [word for name in names for word in ("--add", name)]


def test_spells_alone_get_lands_and_keep_every_spell(tune):
    deck, advice = tune(SPELLS, "--lands", 24)
    assert (deck.total(), deck >= Counter(SPELLS), deck["Swamp"] + deck["Mountain"]) == (
        60,
        True,
        24,
    )
    assert "60 cards, 24 of them lands" in advice["text"]


@pytest.mark.parametrize(("format", "badlands"), [("Pioneer", 0), ("legacy", 4)])
def test_a_format_offers_its_own_lands(tune, format, badlands):
    deck, _ = tune(SPELLS, "--format", format)
    assert (deck.total(), deck["Badlands"], deck["Blackcleave Cliffs"]) == (60, badlands, 4)
    assert (deck["Forbidden Orchard"], deck["Swamp"] > 0, deck["Mountain"] > 0) == (0, True, True)
    assert max(count for name, count in deck.items() if name not in ("Swamp", "Mountain")) == 4


def test_a_land_that_is_not_legal_goes(tune):
    deck, advice = tune(SPELLS | {"Badlands": 4, "Swamp": 10, "Mountain": 10}, "--format", "modern")
    assert (deck["Badlands"], "Not legal in Modern" in advice["text"]) == (0, True)


def test_life_has_a_price_that_the_user_can_set(tune):
    main = {"Thoughtseize": 12, "Dreadbore": 12, "Goblin Guide": 12, "Swamp": 12, "Mountain": 12}
    assert tune(main, *adding(*PRICES), "--life-price", 0)[0]["Mana Confluence"] == 4
    assert tune(main, *adding(*PRICES), "--life-price", 3)[0]["Mana Confluence"] == 0


def test_a_midrange_deck_of_two_colours_wants_no_mana_confluence(tune):
    spells = {"Thoughtseize": 8, "Dreadbore": 12, "Hero's Downfall": 8, "Sheoldred": 8}
    deck, advice = tune(spells | {"Swamp": 12, "Mountain": 12}, *adding(*PRICES))
    assert (deck["Blackcleave Cliffs"], deck["Mana Confluence"]) == (4, 0)
    assert "life" in advice["text"]


def test_no_colour_is_added_unasked(tune):
    main = {"Cancel": 28, "Street Wraith": 4, "Thoughtseize": 4, "Island": 24}
    deck, advice = tune(main, "--format", "modern")
    assert (deck, "No land makes black" in advice["scope"]) == (main, True)
    assert tune(main, "--add", "Swamp")[0]["Swamp"] > 0


def test_basics_stay_for_the_searchers(tune):
    main = SPELLS | {"Evolving Wilds": 4, "Swamp": 2, "Mountain": 2, "Rakdos Guildgate": 16}
    deck, _ = tune(main, "--format", "legacy", "--lock", "Evolving Wilds")
    assert deck["Swamp"] + deck["Mountain"] >= 4


def test_the_number_of_lands_is_judged_in_proportion(tune):
    cantrips = dict.fromkeys(["Ponder", "Preordain", "Mental Note", "Lórien Revealed"], 4)
    main = cantrips | {
        "Tolarian Terror": 8,
        "Counterspell": 8,
        "Reach Through Mists": 12,
        "Island": 16,
    }
    assert 14 <= tune(main, "--lands", "14-22")[0]["Island"] <= 17


def test_freed_spells_go_first_and_other_cuts_are_placeholders(tune):
    deck, advice = tune(BASICS, "--lands", 30, "--free", "Shock")
    assert (deck["Shock"], deck.total(), sum(advice["placeholders"].values())) == (0, 60, -2)
    assert ("Shock" in advice["placeholders"], "Placeholders: −1 " in advice["text"]) == (
        False,
        True,
    )


def test_offered_ramp_takes_no_fixing(tune):
    fixing = {"Seaside Citadel": 1, "Jungle Hollow": 1, "Tranquil Cove": 1, "Evolving Wilds": 1}
    main = fixing | dict.fromkeys(["Plains", "Island", "Swamp", "Forest"], 8)
    main |= {"Karn Liberated": 40, "Pelakka Wurm": 22, "Savannah Lions": 1}
    deck, advice = tune(
        main, *adding("Sol Ring", "Mind Stone"), before="Commander\n1 Atraxa\n\nDeck\n"
    )
    assert (deck >= Counter(fixing), deck["Sol Ring"], deck.total()) == (True, 1, 99)
    cuts = {name: n for name, n in advice["changes"].items() if n < 0 and name in list(main)[8:]}
    assert advice["placeholders"] == cuts != {}


def test_a_shopping_list_keeps_to_the_money_and_puts_bargains_first(cli, write_list, tune):
    deck, advice = tune(BASICS, "--spend", 15)
    bought = advice["shopping"]
    assert {each["name"]: each["copies"] for each in bought} == {
        n: deck[n] for n in PRICES if deck[n]
    }
    assert 10 < bought[-1]["total"] == pytest.approx(sum(PRICES[n] * deck[n] for n in PRICES))
    assert bought[-1]["total"] <= 15
    ratios = [each["gain"] / each["dollars"] for each in bought]
    assert (ratios, len(ratios) > 1) == (sorted(ratios, reverse=True), True)
    assert "Shopping list" in cli("report").stdout
    assert "buys nothing that helps" in tune(BASICS, "--spend", "0.05")[1]["text"]


def test_a_collection_limits_the_lands_and_its_copies_are_free(tune, tmp_path):
    owned = tmp_path / "owned.csv"
    owned.write_text("Count,Name\n2,Blood Crypt\n1,Blood Crypt\n1,Treasure\n1,Badlands\n")
    deck, _ = tune(BASICS, "--format", "modern", "--collection", owned)
    assert deck.keys() - BASICS.keys() == {"Blood Crypt"}
    assert deck["Blood Crypt"] == 3
    deck, advice = tune(BASICS, "--format", "modern", "--collection", owned, "--spend", 2)
    assert (deck["Blood Crypt"], advice["shopping"][-1]["total"] <= 2) == (3, True)


@pytest.mark.parametrize(
    ("land", "other", "types", "is_as_good"),
    [
        ("Badlands", "Blood Crypt", {"swamp"}, True),
        ("Blood Crypt", "Rakdos Guildgate", set(), True),
        ("Blood Crypt", "Rakdos Guildgate", {"gate"}, False),
        ("Sulfurous Springs", "Mana Confluence", set(), True),
        ("Blackcleave Cliffs", "Dragonskull Summit", set(), False),
        ("Sulfurous Springs", "Swamp", set(), False),
        ("Badlands", "Swamp", {"basic"}, False),
    ],
)
def test_which_land_is_no_worse(write_list, land, other, types, is_as_good):
    real = RealDeck(write_list({land: 30, other: 30}), None)
    assert beats(real.played(land), real.played(other), set("BR"), types) == is_as_good


@pytest.mark.parametrize(
    ("main", "before", "name", "most"),
    [
        ({"Shock": 1}, "Companion\n1 Lutri, the Spellchaser\n\nDeck\n", "Shock", 1),
        ({"Shock": 1}, "Companion\n1 Lurrus of the Dream-Den\n\nDeck\n", "Goblin Chainwhirler", 0),
        ({"Strip Mine": 1}, "", "Strip Mine", 1),
        ({"Seven Dwarves": 5}, "", "Seven Dwarves", 7),
        ({"Shock": 1}, "Sideboard\n1 Shock\n\nDeck\n", "Shock", 3),
    ],
)
def test_the_copy_limit_knows_the_exceptions(write_list, main, before, name, most):
    real = RealDeck(write_list(main | {"Mountain": 60 - sum(main.values())}, before), None)
    assert real.copy_limit(*real.look_up([name])) == most


def test_the_pipers_colour_is_the_decks(tune):
    before = "Commander\n1 The Prismatic Piper\n\nDeck\n"
    deck, _ = tune({"Shock": 60, "Mountain": 15, "Wastes": 24}, "--free", "Wastes", before=before)
    assert deck["Mountain"] > 20


def test_a_pool_is_pointed_to_build(cli, write_list):
    spells = [card["name"] for card in EVERY_CARD if card.get("mana_cost")]
    done = cli("tune", write_list(dict.fromkeys(spells[:45], 1)))
    assert (done.returncode, "`deckopt build`" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--format", "modren"], 'Did you mean "modern"'),
        (["--format", "oldschool"], "no legalities for Oldschool"),
        (["--format", "commander"], "needs a commander"),
        (["--objective", "mana-spent", "--life-price", "2"], "--life-price is for"),
        (["--spend", "5", "--budget", "5"], "but not both"),
        (["--collection", "nowhere.csv", "--format", "modern"], "nowhere.csv"),
        (["--lock", "Blood Crypt", "--budget", "5"], "--spend 5"),
    ],
)
def test_bad_input_gets_a_message(cli, write_list, arguments, message):
    done = cli("tune", write_list(BASICS | {"Swamp": 11, "Blood Crypt": 1}), *arguments)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_a_format_needs_every_card_and_its_legalities(cli, write_list, tmp_path, monkeypatch):
    path, cards = write_list({"Cancel": 36, "Island": 24}), tmp_path / "cards.json"
    cards.write_text(json.dumps(CARDS))
    assert "no legalities" in cli("tune", path, "--format", "modern").stderr
    monkeypatch.delenv("DECKOPT_CARDS")
    assert cli("cards", "import", cards).returncode == 0
    assert "Run `deckopt cards fetch`" in cli("tune", path, "--format", "modern").stderr


def test_the_speed_of_the_win_weighs_spells_and_lands_itself(write_list):
    real = RealDeck(write_list({"Lightning Bolt": 36, "Shock": 4, "Mountain": 20}), None)
    settings = {"objective.name": "kill-turn", "search.games": 2000}
    run = tuning_run(real, Wishes(lands=range(18, 23)), settings, "", 0)
    result = run.start(1, None, None)
    assert len({deck.deck["Mountain"] for deck in result.results[0].ranking}) > 1
    assert (result.best.deck["Shock"] < 4, result.advice.placeholders) == (True, {})


def test_spells_with_a_few_lands_are_filled_up_too(tune):
    deck, _ = tune(SPELLS | {"Blood Crypt": 4}, "--lands", 24)
    assert (deck.total(), deck >= Counter(SPELLS)) == (60, True)


def test_a_format_takes_out_a_copy_too_many(tune):
    deck, advice = tune(BASICS | {"Swamp": 8, "Strip Mine": 4}, "--format", "vintage")
    assert (deck["Strip Mine"], "so they go: 3 Strip Mine" in advice["text"]) == (1, True)


def test_a_freed_spell_is_never_the_one_to_multiply(tune):
    main = BASICS | {"Shock": 2, "Terminate": 2, "Swamp": 16}
    deck, advice = tune(main, "--lands", 26, "--free", "Shock")
    assert (deck["Shock"], advice["placeholders"]) == (2, {"Terminate": 2})


def test_offered_spells_are_paid_for(cli, write_list, tmp_path):
    path = write_list(BASICS)
    bolt = {"prices": {"usd": "3"}}
    cards = [card | bolt if card["name"] == "Lightning Bolt" else card for card in EVERY_CARD]
    (tmp_path / "cards.json").write_text(json.dumps(cards))
    wishes = ("tune", path, *QUICK, "--lands", 22, *adding("2 Lightning Bolt", "Sulfurous Springs"))
    assert "cost $6.00" in cli(*wishes, "--spend", 5).stderr
    bought = printed(cli(*wishes, "--spend", 8))["advice"]["shopping"]
    assert {each["name"]: each["copies"] for each in bought} == {
        "Lightning Bolt": 2,
        "Sulfurous Springs": 2,
    }


def test_fetch_lands_and_tapped_fixing_stay_unless_freed(tune):
    main = {
        "Thoughtseize": 20,
        "Shock": 20,
        "Arid Mesa": 4,
        "Rakdos Guildgate": 3,
        "Swamp": 8,
        "Mountain": 5,
    }
    deck, _ = tune(main)
    assert (deck["Arid Mesa"], deck["Rakdos Guildgate"]) == (4, 3)
    assert tune(main, "--free", "Arid Mesa")[0]["Arid Mesa"] < 4
