"""The lands that `tune --format` picks for their abilities. The names are made up: text decides."""

import json
from collections import Counter

import pytest

from deckopt.cards.legality import read_format
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.study import tuning_run
from deckopt.decklists.tuning.wishes import Wishes
from tests.real_cards import FETCH, TAPPED, face, land
from tests.tricky_cards import ANY, EVERY_CARD, fetch, legal, typed, urza

C = "{T}: Add {C}."
SEARCH = "Search your library for a"
LANDS = [
    (land("Waste", f"{C}\n{{T}}, Sacrifice this land: Destroy target nonbasic land."), 20),
    (land("Tomb", "{T}: Add {C}{C}. This land deals 2 damage to you."), 80),
    (land("City", "When you play another land, sacrifice this land.\n{T}: Add {C}{C}."), 300),
    (land("Cradle", "{T}: Add {G} for each creature you control.", "Legendary Land"), 900),
    (
        land(
            "Saga",
            f'I — This Saga gains "{C}"\nIII — Search your library for an artifact card with mana '
            "cost {0} or {1}, put it onto the battlefield, then shuffle.",
            "Enchantment Land — Saga",
        ),
        40,
    ),
    (
        land(
            "Castle",
            f"{TAPPED} unless you control a Swamp.\n{{T}}: Add {{B}}.\n{{3}}, {{T}}: Draw a card.",
        ),
        4,
    ),
    (land("Relic", "{T}: Add {B}.\n{T}: Target creature loses flying until end of turn."), 30),
    (land("Slow", f"{TAPPED}.\n{FETCH}a Swamp or Mountain card, put it onto the battlefield."), 1),
    (land("Grove", f"{C}\n{{T}}: Add {{B}} or {{R}}. Each opponent gains 1 life."), 5),
    (fetch("Mire", "Swamp", "Mountain"), 20),
    (typed("Theatre", "BR", f"{TAPPED}.\nWhen this land enters, surveil 1."), 9),
    (typed("Marsh", "BG", ""), 300),
    (urza("Mine", "Power-Plant", "Tower", "{C}{C}"), 1),
    (urza("Power-Plant", "Mine", "Tower", "{C}{C}"), 1),
    (urza("Tower", "Mine", "Power-Plant", "{C}{C}{C}"), 1),
]
KINDS = {
    "Rogue": ("{B}", "Creature — Rogue"),
    "Knight": ("{1}{B}", "Creature — Knight"),
    "Burn": ("{R}", "Instant"),
    "Moon": ("{2}{R}", "Enchantment"),
    "Bauble": ("{1}", "Artifact"),
    "Mox": ("{0}", "Artifact", f"{{T}}, Sacrifice this artifact: {ANY}"),
    "Elf": ("{G}", "Creature — Elf", "{T}: Add {G}."),
    "Bear": ("{1}{G}", "Creature — Bear"),
    "Wrath": ("{2}{B}{B}", "Sorcery"),
    "Drain": ("{B}", "Sorcery", "Target player loses life equal to the Swamps you control."),
    "Growth": ("{1}{G}", "Sorcery", f"{SEARCH} basic land card, put it onto the battlefield."),
    "Prism": ("{2}", "Artifact", f"{{1}}, {{T}}: {ANY}"),
    "Rotation": ("{G}", "Instant", f"{SEARCH} land card, put it into your hand."),
}


@pytest.fixture
def base(tmp_path):
    """The first base for playsets of these kinds of spell, and what is said of it."""
    spells = [face(f"{kind} {n}", *card) for kind, card in KINDS.items() for n in "ABCDEFGHI"]
    own = [*(legal(card, price) for card, price in LANDS), *map(legal, spells)]
    cards = tmp_path / "cards.json"
    cards.write_text(json.dumps(list({card["name"]: card for card in EVERY_CARD + own}.values())))

    def build(wishes=None, lands="", **playsets):
        lines = [f"4 {kind} {n}" for kind, sets in playsets.items() for n in "ABCDEFGHI"[:sets]]
        real = RealDeck("\n".join([*lines, lands]), cards, format=read_format("legacy"))
        request = tuning_run(real, wishes or Wishes(), {"search.time": 1}, "", 0)._request
        first = request.points[0][1]["deck"]["starts"][0]
        assert sum(first.values()) == 60
        lands = {name: count for name, count in first.items() if real.is_land(name)}
        return Counter(lands), " ".join(request.listing.remarks)

    return build


@pytest.mark.parametrize(
    ("playsets", "expected"),
    [
        ({"Rogue": 3, "Knight": 5, "Burn": 2}, {"Waste": 4, "Tomb": 0, "Saga": 0}),
        ({"Moon": 7, "Mox": 2, "Burn": 1}, {"Tomb": 4, "City": 4, "Waste": 0}),
        ({"Bauble": 5, "Knight": 2, "Wrath": 3}, {"Saga": 4, "City": 0}),
        ({"Elf": 3, "Bear": 7}, {"Cradle": 3, "Tomb": 0}),
        ({"Prism": 2, "Rotation": 1, "Wrath": 4, "Bear": 3}, {"Urza's Mine": 4, "Urza's Tower": 4}),
        ({"Wrath": 9}, {"Castle": 1, "Relic": 0, "Waste": 0, "Cradle": 0}),
    ],
)
def test_a_kind_of_deck_gets_its_staples_and_is_told(base, playsets, expected):
    lands, remarks = base(**playsets)
    assert {name: lands[name] for name in expected} == expected
    assert all(f"{count} {name}, for" in remarks for name, count in expected.items() if count)


def test_a_player_who_lists_a_land_or_sets_a_price_gets_no_staples(base):
    tempo = {"Rogue": 3, "Knight": 5, "Burn": 2}
    assert base(lands="1 Swamp", **tempo)[0]["Waste"] == 0
    assert base(Wishes(spend=10), **tempo)[0]["Waste"] == 0


def test_staples_keep_to_the_collection(base):
    lands, remarks = base(Wishes(collection={"Waste": 2}), Rogue=4, Knight=3, Burn=3)
    assert (lands["Waste"], "2 Waste" in remarks) == (2, True)


def test_lands_with_a_catch_that_the_game_misses_stay_out(base):
    lands, _ = base(Wrath=4, Burn=3, Knight=2)
    assert (lands["Slow"], lands["Grove"], lands["Mire"]) == (0, 0, 4)


def test_spells_that_count_swamps_bring_no_dual_of_another_colour(base):
    assert base(Drain=4, Wrath=5)[0]["Marsh"] == 0


def test_spells_that_search_for_basics_get_enough_of_them(base):
    lands, _ = base(Growth=2, Rogue=3, Burn=3, Wrath=1)
    assert lands["Forest"] + lands["Swamp"] + lands["Mountain"] >= 6
