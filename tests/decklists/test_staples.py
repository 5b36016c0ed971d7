"""The lands that `tune --format` picks for their abilities. The names are made up: text decides."""

import json
from collections import Counter

import pytest

from deckopt.cards.legality import read_format
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.study import tuning_run
from deckopt.decklists.tuning.wishes import Wishes
from tests.real_cards import FETCH, TAPPED, face, land, modal
from tests.tricky_cards import ANY, BR, EVERY_CARD, fetch, legal, typed, urza

C = "{T}: Add {C}."
SEARCH = "Search your library for a"
DRAW = "{3}, {T}: Draw a card."
KEEPS, THREE = "except it has this ability.", "three mana of any one color."
TO_PLAY = "put it onto the battlefield"
RUIN = "Destroy target nonbasic land an opponent controls. Each player looks for a basic land."
FOR_A_TRIBE = (
    "Spend this mana only to cast a creature spell of the chosen type, and that spell can't be "
    "countered."
)
FOR_ELDRAZI = "Spend this mana only to cast colorless Eldrazi spells."
BOUNCE = "return a land you control to its owner's hand."
SWAP = "Its controller may search their library for a basic land card."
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
    (land("Village", f"{TAPPED} unless you control a Forest.\n{{T}}: Add {{B}}.\n{DRAW}"), 9),
    (land("Depths", "This land enters with ten ice counters on it.", "Legendary Land"), 9),
    (land("Stage", f"{C}\n{{2}}, {{T}}: This land becomes a copy of target land, {KEEPS}"), 1),
    (land("Lotus", f"When this land enters, sacrifice two lands.\n{{T}}: Add {THREE}"), 9),
    (land("Labyrinth", f"You may exile a colorless card with mana value 7 or greater.\n{C}"), 9),
    (land("Shrine", f"{C}\n{{2}}, {{T}}: Add mana of that color equal to your devotion."), 9),
    (land("Bog", f"{TAPPED}.\n{{T}}, Remove a depletion counter from it: Add {{B}}{{B}}."), 1),
    (land("Tower", f"{C}\n{{T}}, Sacrifice a creature: Add {{B}}{{B}}.", "Legendary Land"), 9),
    (land("Arena", "{T}: Add {B}.\n{T}: You draws three cards, then discards three cards."), 9),
    (land("Peak", "{T}: Add {R}.\nIf you control at least five other Mountains, win."), 9),
    (land("Citadel", f"Indestructible\n{C}", "Artifact Land"), 1),
    (land("Field", f"{C}\n{{2}}, {{T}}, Sacrifice this land: {RUIN}"), 1),
    (land("Vault", f"{C}\n{{1}}: This land becomes a 2/2 creature with all creature types."), 9),
    (land("Coffers", "{2}, {T}: Add {B} for each Swamp you control."), 9),
    (land("Room", f"{C}\n{{3}}, {{T}}: Draw a card."), 9),
    (land("Grave", "When this land enters, exile target player's graveyard.\n{T}: Add {B}."), 1),
    (land("Cavern", f"{C}\n{{T}}: {ANY} {FOR_A_TRIBE}"), 40),
    (land("Planet", f"{TAPPED}.\n{{T}}: Add {{B}}.\nStation", "Land — Planet"), 2),
    (land("Temple", f"{C}\n{{T}}: Add {{C}}{{C}}. {FOR_ELDRAZI}"), 9),
    (land("Port", f"{C}\n{{2}}, {{T}}, Sacrifice a token: Draw a card."), 9),
    (typed("Forge", "R", "When this land enters untapped, create a 1/1 red Dwarf token."), 1),
    (land("Nexus", f"This land is every nonbasic land type.\n{C}\n{{1}}, {{T}}: {ANY}"), 3),
    (land("Eye", "Colorless Eldrazi spells you cast cost {2} less to cast.", "Legendary Land"), 9),
    (land("Tomb of Kings", "Each land is a Swamp in addition to its other types."), 50),
    (land("Ruins", "{T}: Add {R}.\n{T}, Sacrifice a Desert: It deals 2 damage to any target."), 1),
    (land("Hatchery", "{T}: Add {B}.\nWhen it dies, for each hatchling counter, draw."), 1),
    (land("Vestige", f"{TAPPED}.\nWhen this land enters, add one mana of any color.\n{C}"), 1),
    (land("Haven", "{T}: Add {W}.\n{T}: Return target legendary creature to its owner's hand."), 9),
    (land("Maze", "{T}: Untap target attacking creature."), 9),
    (land("Canopy", "{T}, Pay 1 life: Add {B} or {R}.\n{1}, {T}, Sacrifice it: Draw a card."), 5),
    (typed("Ridgeline", "RG", ""), 300),
    (fetch("Foothills", "Mountain", "Forest"), 20),
    (land("Keep", "{T}: Add {W}.\nChannel — Discard this card: Scry 1.", "Legendary Land"), 9),
    (land("Grotto", f"{C}\n{{1}}, {{T}}: {ANY}"), 1),
    (land("Ridge", f"{TAPPED} unless you control two or more other lands.\n{BR}"), 5),
]
COMMONS = [
    land("Bridge", f"{TAPPED}.\nIndestructible\n{BR}", "Artifact Land"),
    land("Carnarium", f"{TAPPED}.\nWhen this land enters, {BOUNCE}\n{{T}}: Add {{B}}{{R}}."),
    land("Basilisk", f"{C}\n{{2}}, {{T}}: X is the number of Gates you control.", "Land — Gate"),
    *(land(f"Gate {n}", f"{TAPPED}.\n{BR}", "Land — Gate") for n in "ABC"),
    land("Garden", f"{TAPPED}.\nWhen this land enters, create a 0/1 Plant.\n{{T}}: Add {{G}}."),
    land("Wilds", f"{{T}}, Sacrifice this land: {SEARCH} basic land card, {TO_PLAY} tapped."),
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
    "Harrow": ("{2}{B}", "Instant", "Discard a hat. Search your library for up to two basic land."),
    "Daze": ("{1}{B}", "Instant", "Pay 1 life rather than pay this. Counter target spell unless."),
    "Loam": ("{1}{B}", "Sorcery", "Return two target land cards from your graveyard to your hand."),
    "Strings": ("{1}{B}", "Sorcery", "Untap up to two lands."),
    "Titan": ("{7}", "Creature — Eldrazi"),
    "Zealot": ("{B}{B}", "Creature — Cleric", "Its power is your devotion to black."),
    "Ritual": ("{1}{B}", "Instant", "Add {B}{B}{B}."),
    "Dispute": ("{1}{B}", "Instant", 'Create a token. (It has "Sacrifice this: Add one mana.")'),
    "Thrull": ("{B}", "Creature — Thrull", "When this creature dies, draw a card."),
    "Imp": ("{1}{B}", "Creature — Imp", "Dredge 5"),
    "Shift": ("{2}{R}{R}", "Sorcery", "Sacrifice any number of lands."),
    "Soul": ("{1}{B}", "Enchantment — Aura", "Enchant artifact\nIt is a creature."),
    "Wildfire": ("{1}{R}", "Sorcery", f"Destroy target land. {SWAP}\nDraw a card."),
    "Ninja": ("{3}{B}", "Creature — Ninja", "Ninjutsu {1}{B}"),
    "Cub": ("{1}{B}", "Creature — Cat", "Landfall — Whenever a land you control enters, scry 1."),
    "Storm": ("{B}", "Instant", "Put two cards from your hand on top of your library."),
    "Amulet": ("{1}", "Artifact", "Whenever a permanent you control enters tapped, untap it."),
    "Chord": ("{1}{B}", "Instant", f"{SEARCH} creature card, {TO_PLAY}."),
    "Shadow": ("{B}", "Creature — Avatar", "It gets -X/-X, where X is your life total."),
    "Muse": ("{X}{R}", "Sorcery", "Destroy X target artifacts and/or creatures."),
    "Beast": ("{3}{B}", "Creature — Beast", "Survival — If this creature is tapped, draw a card."),
    "Bolt": ("{1}{R}", "Instant"),
    "Sphere": ("{3}", "Artifact"),
    "Drone": ("{3}", "Creature — Eldrazi"),
    "Map": ("{1}", "Artifact", f"{{2}}, {{T}}: {SEARCH} land card, put it into your hand."),
    "Spike": ("{R}", "Sorcery", "This spell deals 3 damage to target player."),
    "Pox": ("{B}{B}", "Sorcery", "Each player loses 1 life, then sacrifices a land."),
    "Hero": ("{1}{W}", "Legendary Creature — Soldier"),
    "Squire": ("{1}{W}", "Creature — Cat"),
    "Offering": ("{1}{B}", "Instant", "To cast it, sacrifice an artifact or creature."),
    "Ending": ("{X}{B}", "Sorcery", "Converge — Exile target permanent."),
    "Looting": ("{R}", "Sorcery", "Draw two cards, then discard two cards."),
    "Vine": ("{2}{G}{G}", "Creature — Plant", "At dawn, return this card from your graveyard."),
    "Druid": ("{B}", "Creature — Druid", f"{{T}}: {ANY}"),
    "Dominance": ("{B}{B}{B}", "Enchantment"),
    "Blood": ("{2}{R}", "Enchantment", "Nonbasic lands are Mountains."),
    "Tanuki": ("{6}{B}", "Creature — Dog", "{1}{G}, Discard this card: Draw a card."),
    "Faerie": ("{1}{G}", "Creature — Faerie", "Flying\nDiscard this card: Exile a card."),
    "Spoils": ("{B}", "Instant", "You lose 1 life for each card that you exile."),
    "Warlord": ("{B}{G}", "Legendary Creature — Knight"),
    "Dragon": ("{4}{R}", "Creature — Dragon"),
    "Grant": ("{R}", "Sorcery", f"{SEARCH} Forest card, and reveal it."),
    "General": ("{2}{B}", "Legendary Creature — Knight"),
}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """The first base for playsets of these kinds of spell, and what is said of it."""
    numbers = {kind: range(63 if kind in ("Wrath", "Titan") else 10) for kind in KINDS}
    spells = [face(f"{kind} No{n}", *KINDS[kind]) for kind in KINDS for n in numbers[kind]]
    own = [legal(card, price) for card, price in LANDS]
    own += [legal(face("Yorion, Sky Nomad", "{3}{B}{B}", "Legendary Creature — Bird"))]
    druid = face("Seeker", "{1}{G}", "Creature — Druid"), face("Seek", "{B}", "Instant — Adventure")
    own += [legal(modal(*druid) | {"layout": "adventure", "color_identity": ["B", "G"]})]
    own += [legal(card, pauper="legal") for card in spells + COMMONS]
    cards = tmp_path_factory.mktemp("staples") / "cards.json"
    cards.write_text(json.dumps(list({card["name"]: card for card in EVERY_CARD + own}.values())))

    def build(wishes=None, more="", format="legacy", size=60, **playsets):
        copies = 1 if format == "commander" else 4
        lines = [f"{copies} {kind} No{n}" for kind, sets in playsets.items() for n in range(sets)]
        real = RealDeck("\n".join([*lines, more]), cards, format=read_format(format))
        request = tuning_run(real, wishes or Wishes(), {"search.time": 1}, "", 0)._request
        first = request.points[0][1]["deck"]["starts"][0]
        assert sum(first.values()) == size
        lands = {name: count for name, count in first.items() if real.is_land(name)}
        return Counter(lands), " ".join(request.listing.remarks)

    return build


@pytest.mark.parametrize(
    ("playsets", "expected"),
    [
        ({"Rogue": 3, "Knight": 5, "Burn": 2}, {"Waste": 4, "Tomb": 0, "Saga": 0}),
        ({"Moon": 7, "Mox": 2, "Burn": 1}, {"Tomb": 4, "City": 4, "Waste": 0}),
        ({"Bauble": 5, "Knight": 2, "Wrath": 3}, {"Saga": 4, "City": 0}),
        ({"Elf": 3, "Bear": 7}, {"Cradle": 4, "Tomb": 0}),
        ({"Prism": 2, "Rotation": 1, "Wrath": 4, "Bear": 3}, {"Urza's Mine": 4, "Urza's Tower": 4}),
        ({"Wrath": 9}, {"Castle": 2, "Relic": 0, "Village": 0, "Waste": 0, "Cradle": 0}),
        ({"Daze": 1, "Wrath": 9}, {"Waste": 4}),
        ({"Daze": 1, "Imp": 2, "Wrath": 7}, {"Waste": 0, "Arena": 4}),
        ({"Loam": 1, "Bauble": 1, "Wrath": 7}, {"Waste": 4, "Saga": 4}),
        ({"Rotation": 2, "Bear": 6}, {"Depths": 4, "Stage": 4, "Grave": 1}),
        ({"Wrath": 8}, {"Port": 2}),
        ({"Strings": 2, "Wrath": 8}, {"Lotus": 4, "Stage": 4}),
        ({"Titan": 2, "Wrath": 7}, {"Labyrinth": 4, "Temple": 4}),
        ({"Zealot": 9}, {"Shrine": 4}),
        ({"Ritual": 3, "Wrath": 8}, {"Bog": 4}),
        ({"Dispute": 3, "Wrath": 8}, {"Bog": 0}),
        ({"Thrull": 2, "Wrath": 7}, {"Tower": 3}),
        ({"Shift": 9}, {"Peak": 4}),
        ({"Soul": 1, "Wrath": 9}, {"Citadel": 4}),
        ({"Wildfire": 3, "Bolt": 6}, {"Field": 4}),
        ({"Ninja": 1, "Wrath": 8}, {"Vault": 3}),
        ({"Sphere": 8, "Mox": 2}, {"Nexus": 4, "Urza's Tower": 4, "Urza's Mine": 0}),
        ({"Drone": 5, "Wrath": 4}, {"Temple": 4, "Eye": 3}),
        ({"Map": 1, "Wrath": 8}, {"Coffers": 3, "Tomb of Kings": 3}),
        ({"Rotation": 2, "Zealot": 5}, {"Depths": 4, "Tomb of Kings": 3, "Maze": 1}),
        ({"Spike": 4, "Bolt": 6}, {"Ruins": 3}),
        ({"Pox": 1, "Wrath": 8}, {"Hatchery": 4}),
        ({"Amulet": 1, "Wrath": 7}, {"Vestige": 4}),
        ({"Hero": 2, "Squire": 7}, {"Haven": 2}),
        ({"Daze": 1, "Bauble": 4, "Rogue": 5}, {"Saga": 0, "Waste": 4}),
    ],
)
def test_a_kind_of_deck_gets_its_staples_and_is_told(base, playsets, expected):
    lands, remarks = base(**playsets)
    assert {name: lands[name] for name in expected} == expected
    assert all(f"{count} {name}, for" in remarks for name, count in expected.items() if count)


def test_a_player_who_lists_a_land_or_sets_a_price_gets_no_staples(base):
    tempo = {"Rogue": 3, "Knight": 5, "Burn": 2}
    assert base(more="1 Swamp", **tempo)[0]["Waste"] == 0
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


@pytest.mark.parametrize(
    ("playsets", "names", "least"),
    [
        ({"Wildfire": 1, "Wrath": 5, "Bolt": 4}, ["Bridge"], 4),
        ({"Wildfire": 1, "Wrath": 5, "Bolt": 4}, ["Swamp", "Mountain"], 6),
        ({"Knight": 5, "Bolt": 4}, ["Basilisk"], 4),
        ({"Knight": 5, "Bolt": 4}, ["Gate A", "Gate B", "Gate C"], 10),
        ({"Strings": 1, "Knight": 5, "Bolt": 4}, ["Carnarium"], 4),
        ({"Amulet": 1, "Wrath": 7}, ["Carnarium"], 4),
        ({"Cub": 9}, ["Wilds"], 4),
        ({"Cub": 9}, ["Swamp"], 10),
        ({"Offering": 2, "Wrath": 8}, ["Garden"], 4),
        ({"Rogue": 2, "Knight": 4, "Bolt": 4}, ["Gate A", "Gate B", "Gate C", "Bridge"], 4),
    ],
)
def test_where_every_dual_is_slow_a_deck_gets_those_that_suit_it(base, playsets, names, least):
    lands, _ = base(format="pauper", **playsets)
    assert sum(lands[name] for name in names) >= least, lands


def test_gates_stay_out_where_better_duals_are_legal(base):
    lands, _ = base(Knight=5, Bolt=4)
    assert lands["Basilisk"] == 0


def test_a_deck_of_one_colour_gets_fetch_lands_to_shuffle_with(base):
    assert (base(Storm=1, Wrath=9)[0]["Mire"], base(Wrath=10)[0]["Mire"]) == (4, 0)


def test_control_takes_lands_that_are_untapped_late(base):
    control, aggro = base(Wrath=5, Bolt=4)[0], base(Rogue=5, Burn=4)[0]
    assert (control["Blackcleave Cliffs"], aggro["Blackcleave Cliffs"]) == (0, 3)


def test_a_colour_of_the_sideboard_gets_a_dual_to_fetch(base):
    lands, remarks = base(more="Sideboard\n3 Bear No0", Wrath=9)
    assert (lands["Marsh"], "1 with green, for your sideboard" in remarks) == (1, True)


def test_a_search_that_the_game_does_not_play_still_gets_its_basics(base):
    lands, _ = base(Harrow=1, Rogue=3, Burn=3, Bear=2)
    assert lands["Forest"] + lands["Swamp"] + lands["Mountain"] >= 6


def test_commander_gets_slow_abilities_and_no_set_of_lands(base):
    lands, _ = base(
        more="Commander\n1 General No0", format="commander", size=99, Wrath=50, Titan=12
    )
    assert [lands[name] for name in ("Coffers", "Room", "Grave", "Urza's Mine")] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("format", "playsets", "size"), [("legacy", 12, 80), ("legacy", 9, 60), ("commander", 62, 99)]
)
def test_a_companion_in_the_sideboard_counts_if_the_spells_suit_it(base, format, playsets, size):
    leader = "Commander\n1 General No0\n" * (format == "commander")
    more = f"{leader}Sideboard\n1 Yorion, Sky Nomad"
    lands, _ = base(more=more, format=format, size=size, Wrath=playsets)
    assert lands.total() == {80: 32, 60: 24, 99: 37}[size]


@pytest.mark.parametrize(
    ("playsets", "owned"),
    [
        ({"Prism": 2, "Rotation": 1, "Wrath": 4, "Bear": 3}, ["Urza's Mine", "Urza's Tower"]),
        ({"Rotation": 2, "Bear": 6}, ["Depths"]),
        ({"Rotation": 2, "Bear": 6}, ["Stage"]),
    ],
)
def test_part_of_a_set_stays_out(base, playsets, owned):
    lands, _ = base(Wishes(collection=dict.fromkeys(owned, 4)), **playsets)
    assert not any(lands[name] for name in owned)


def test_a_staple_keeps_to_the_number_that_is_offered(base):
    assert base(Wishes(add=["2 Waste"]), Rogue=4, Knight=3, Burn=3)[0]["Waste"] == 2


def test_a_land_that_takes_a_mana_for_its_colour_is_not_tried(base):
    lands, _ = base(Wishes(collection={"Grotto": 4}), Knight=3, Bolt=3, Bear=3)
    assert "Grotto" not in lands


def test_control_gets_lands_that_surveil(base):
    owned = dict.fromkeys(["Theatre", "Blackcleave Cliffs", "Ridge"], 4)
    lands, _ = base(Wishes(collection=owned), Wrath=5, Bolt=4)
    assert (lands["Theatre"] >= 2, lands["Ridge"]) == (True, 4)


def test_creature_lands_stay_out_where_fetch_lands_are_legal(base):
    alone = base(Wishes(collection={"Vault": 4}), Wrath=9)[0]
    beside = base(Wishes(collection={"Vault": 4, "Mire": 4}), Wrath=9)[0]
    assert (alone["Vault"] > 0, beside["Vault"]) == (True, 0)


@pytest.mark.parametrize(
    ("playsets", "name", "copies"),
    [
        ({"Shadow": 1, "Rogue": 2, "Wrath": 3, "Bolt": 4}, "Blood Crypt", 3),
        ({"Rogue": 3, "Wrath": 3, "Bolt": 4}, "Blood Crypt", 0),
        ({"Beast": 1, "Wrath": 8}, "Planet", 4),
        ({"Muse": 1, "Bolt": 8}, "Forge", 3),
        ({"Knight": 8, "Wrath": 1}, "Cavern", 4),
        ({"Knight": 6, "Wrath": 3}, "Cavern", 0),
    ],
)
def test_some_spells_want_a_certain_coloured_land(base, playsets, name, copies):
    assert base(**playsets)[0][name] == copies


@pytest.mark.parametrize(
    ("splash", "enablers"),
    [("1 Bear No0", {"Chord": 1}), ("4 Vine No0", {"Looting": 1}), ("4 Bear No0", {"Druid": 2})],
)
def test_a_colour_that_other_spells_do_without_gets_no_lands(base, splash, enablers):
    filler = {"Bolt": sum(enablers.values())}
    for playsets, is_spared in (enablers, True), (filler, False):
        lands, remarks = base(more=splash, format="pauper", Wrath=5, Moon=2, **playsets)
        assert (lands["Forest"] == 0, "get no lands" in remarks) == (is_spared, is_spared)


def test_a_cheap_card_that_is_left_to_tutors_still_gets_one_dual_to_fetch(base):
    lands, remarks = base(more="1 Bear No0", Chord=1, Rogue=3, Wrath=5)
    assert (lands["Marsh"], lands["Forest"], "for a card or two" in remarks) == (1, 0, True)


def test_converge_gets_a_third_colour_to_fetch(base):
    lands, remarks = base(Ending=1, Wrath=4, Bear=4)
    assert (
        lands["Badlands"] + lands["Blood Crypt"] + lands["Ridgeline"],
        "for converge" in remarks,
    ) == (1, True)


def test_a_second_colour_gets_a_basic_to_fetch_unless_every_land_must_make_the_first(base):
    assert base(Wrath=7, Bolt=2)[0]["Mountain"] == 1
    assert base(Dominance=1, Wrath=6, Bolt=2)[0]["Mountain"] == 0


def test_fetch_lands_have_a_land_that_surveils_to_find(base):
    lands, _ = base(Rogue=5, Burn=5)
    assert lands["Mire"] == 4
    assert 1 <= lands["Theatre"] <= 2


def test_a_card_that_is_only_cycled_gets_the_colour_for_that(base):
    lands, _ = base(format="pauper", Tanuki=2, Wrath=7)
    assert lands["Forest"] >= 4


def test_a_sideboard_card_that_needs_no_mana_gets_no_land(base):
    assert base(more="Sideboard\n3 Faerie No0", Wrath=9)[0]["Marsh"] == 0


def test_blood_moon_leaves_one_mountain(base):
    with_moon, without = base(Blood=1, Burn=6, Knight=3)[0], base(Moon=1, Burn=6, Knight=3)[0]
    assert (with_moon["Mountain"], without["Mountain"] > 1) == (1, True)


def test_a_deck_that_spends_its_life_fetches_less(base):
    spender, other = base(Spoils=2, Rogue=3, Burn=5)[0], base(Rogue=5, Burn=5)[0]
    assert spender["Theatre"] == 0 < other["Theatre"]


def test_converge_adds_no_colour_that_the_commander_lacks(base):
    more = "Commander\n1 Warlord No0"
    lands, remarks = base(more=more, format="commander", size=99, Ending=6, Growth=8, Wrath=48)
    assert (lands["Mountain"], "converge" in remarks) == (0, False)


def test_a_spell_outside_the_commanders_colours_brings_no_staple(base):
    more = "Commander\n1 Hero No0"
    lands, _ = base(more=more, format="commander", size=99, Titan=61, Wrath=1)
    assert (lands["Grave"], lands["Room"]) == (0, 1)


def test_a_legendary_land_stays_out_if_the_sideboard_has_every_copy(base):
    copies = [base(more=f"Sideboard\n{n} Keep", Squire=9)[0]["Keep"] for n in (3, 4)]
    assert copies == [1, 0]


def test_a_staple_that_is_locked_out_is_not_announced(base):
    lands, remarks = base(Wishes(add=["Waste"], lock=["Waste"]), Rogue=3, Knight=5, Burn=2)
    assert (lands["Waste"], "Waste" in remarks) == (0, False)


def test_no_more_fetch_lands_are_announced_than_are_owned(base):
    owned = Wishes(collection={"Marsh": 1, "Mire": 2})
    lands, remarks = base(owned, more="Sideboard\n3 Bear No0", Wrath=9)
    assert (lands["Mire"], "2 fetch lands" in remarks) == (2, True)


def test_staples_take_no_more_room_than_there_is(base):
    lands, _ = base(more="3 Rogue No0", Imp=2, Pox=2, Wrath=10)
    assert lands.total() == 1


def test_lotus_field_pays_for_a_late_splash_only_where_it_can_be_had(base):
    spells = {"Strings": 1, "Rotation": 1, "Wrath": 7, "Dragon": 1}
    lands, remarks = base(**spells)
    assert (lands["Lotus"], "get no lands: Dragon No0" in remarks) == (4, True)
    for lands, remarks in base(format="pauper", **spells), base(Wishes(spend=0.5), **spells):
        assert (lands["Lotus"], "get no lands" in remarks) == (0, False)


def test_the_creature_of_an_adventure_gets_a_dual(base):
    lands, remarks = base(more="4 Seeker", Wrath=8)
    assert (lands["Marsh"], "for a card's other half" in remarks) == (1, True)


def test_money_is_not_spent_on_a_habit_alone(base):
    """Theatre enters tapped, and only makes fetch lands a little more than lands."""
    owned = dict.fromkeys(["Mire", "Badlands", "Blood Crypt", "Blackcleave Cliffs"], 4)
    free, paid = (
        base(wishes, Rogue=5, Burn=5)[0] for wishes in (None, Wishes(spend=20, collection=owned))
    )
    assert (free["Theatre"] > 0, paid["Theatre"]) == (True, 0)


def test_a_lone_land_is_the_one_that_the_spells_search_for(base):
    lands, _ = base(more="3 Burn No9", Grant=1, Burn=5, Bolt=8)
    assert +lands == {"Ridgeline": 1}


def test_a_floor_that_there_is_no_room_for_gives_way(base):
    """Blood Crypt for the Shadows and a Forest for the searches cannot both be the only land."""
    lands, _ = base(more="3 Burn No9", Grant=1, Shadow=1, Burn=5, Bolt=7)
    assert lands.total() == 1
