"""The reader of rules text, and descriptions that state effects."""

import gzip
import json
import os
import random
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from deckopt.cards.card import from_scryfall
from deckopt.cards.effects import as_effects
from deckopt.cards.effects.behaviour import described
from deckopt.cards.effects.in_words import in_words
from deckopt.cards.effects.reader import NO_FIGURES, NO_TEXT, DeckTraits, read
from deckopt.cards.effects.rules_text import describe
from deckopt.cards.real_deck import RealDeck
from deckopt.errors import InputError
from tests.cards.samples import EXAMPLES, card, two_faced

DECK = DeckTraits(frozenset("UG"), "Elf", ("Elf", "Druid"))


def reading(types, text, cost="{1}", **more):
    facts = card("Test Card", cost, types, oracle_text=text, power="2", loyalty=None, **more)
    return read(from_scryfall(facts), DECK)


def rows(types, text, cost="{1}"):
    found = reading(types, text, cost)
    assert "unread" not in found
    described("Test Card", found)
    return found["effects"]


def brief(part):
    """A row or a step on one line: its values in the order of their keys, and true keys by name."""
    if isinstance(part, list):
        return "[" + "; ".join(map(brief, part)) + "]"
    if not isinstance(part, dict):
        return str(part)
    order = sorted(part, key=lambda key: (key not in ("when", "action"), key == "do", key))
    bare = ("when", "action", "amount", "do", "mana", "pay")
    return " ".join(
        key if part[key] is True else f"{key}=" * (key not in bare) + brief(part[key])
        for key in order
    )


SPELLS = [
    ("Test Card deals 3 damage to any target and you gain 3 life.", "[damage 3; life 3]"),
    ("Destroy target creature. You lose 2 life.", "[life -2]"),
    ("Target opponent discards a card and loses 2 life.", "[damage 2]"),
    ("Target player draws two cards and loses 2 life.", "[draw 2; life -2]"),
    ("Exile target land. Test Card deals 2 damage to that land's controller.", "[damage 2]"),
    ("Add {B}{B}{B}.", "[add {B}{B}{B}]"),
    ("Scry 2, then draw a card.", "[scry 2; draw]"),
    (
        "Draw three cards, then put two cards from your hand on top of your library in any order.",
        "[draw 3; move 2 from=hand to=top]",
    ),
    (
        "Look at the top five cards of your library. You may reveal a colorless card from among "
        "them and put it into your hand. Then put the rest on the bottom of your library.",
        "[look 5; move from=seen may to=hand what=colorless; move all from=seen to=bottom]",
    ),
    (
        "Search your library for a basic Plains or Island card, put it onto the battlefield "
        "tapped, then shuffle your library.",
        "[move from=library tapped to=play what=basic plains or basic island]",
    ),
    (
        "You may discard a card. If you do, draw two cards.",
        "[move from=hand may to=graveyard; draw 2 if=that many >= 1]",
    ),
    (
        "Exile the top two cards of your library. Until the end of your next turn, you may play "
        "those cards.",
        "[look 2; move all from=seen to=playable next]",
    ),
    (
        "Target creature gets +2/+2 until end of turn.\nLandfall — If you had a land enter the "
        "battlefield under your control this turn, that creature gets +4/+4 until end of turn "
        "instead.",
        "[pump if=landfall >= 1 power=4 toughness=4 what=creature; "
        "pump otherwise power=2 toughness=2 what=creature]",
    ),
    (
        "Attacking creatures get +2/+0 until end of turn.",
        "[pump each power=2 what=creature]",
    ),
    (
        "You gain 2 life for each Elf you control.",
        "[life 2 * elf in play]",
    ),
    (
        "Draw a card at the beginning of the next turn's upkeep.",
        "[later at=upkeep [draw]]",
    ),
]
PERMANENTS = [
    (
        "{T}: Add {C}. If you control an Urza's Mine and an Urza's Tower, add {C}{C} instead.",
        "activated tap [add if=urza's mine in play >= 1 and urza's tower in play >= 1 {C}{C}; "
        "add {C} otherwise]",
    ),
    (
        "{T}: Add {U}. Activate only if you control an Island or a Mountain.",
        "activated if=island or mountain in play >= 1 tap [add {U}]",
    ),
    (
        "{1}, {T}, Sacrifice this artifact: Add one mana of any color. Draw a card.",
        "activated costs=[move to=graveyard what=this] {1} tap [add {any}; draw]",
    ),
    (
        "Exile Test Card from your hand: Add {R}.",
        "activated costs=[move to=exile what=this] from=hand [add {R}]",
    ),
    (
        "As this land enters, you may pay 2 life. If you don't, it enters tapped.",
        "static costs=[life -2] [tap what=this]",
    ),
    (
        "Whenever a player casts a spell with mana value 3 or less, Test Card deals 2 damage to "
        "that player.",
        "cast of=mv<=3 [life -2]",
    ),
    (
        "Whenever another Elf enters the battlefield under your control, you may pay {G}. If you "
        "do, put a +1/+1 counter on it.",
        "enters of=other elf {G} [counters what=it]",
    ),
    (
        "When you draw your third card in a turn, return this card from your graveyard to the "
        "battlefield tapped.",
        "draw from=graveyard if=draws == 3 [move tapped to=play what=this]",
    ),
    ("Other Elves you control get +1/+1.", "static [pump each power=1 toughness=1 what=other elf]"),
    (
        "Instant and sorcery spells you cast cost {1} less to cast.",
        "static [discount what=instant or sorcery]",
    ),
    ("Affinity for artifacts", "static [discount artifact in play what=this]"),
    ("Madness {R}", "discarded {R} [cast what=this]"),
    (
        "Evoke—Exile a white card from your hand.",
        "alternative costs=[move from=hand to=exile what=white] [move to=graveyard what=this]",
    ),
    ("Toxic 2", "hits [poison 2]"),
    (
        'When this creature dies, create two 0/1 colorless Spawn creature tokens with "Sacrifice '
        'this token: Add {C}."',
        "dies [token 2 card=effects=[activated costs=[move to=graveyard what=this] [add {C}]] "
        "name=Spawn toughness=1 types=Creature Spawn]",
    ),
]


@pytest.mark.parametrize(
    ("types", "text", "expected"),
    [("Sorcery", *case) for case in SPELLS] + [("Creature", *case) for case in PERMANENTS],
)
def test_a_line_becomes_its_row(types, text, expected):
    assert [brief(row) for row in rows(types, text)] == [expected]


@pytest.mark.parametrize(
    ("types", "text", "keywords"),
    [
        ("Instant", "Destroy target creature. It can't be regenerated.", []),
        ("Instant", "Target creature gets -3/-0 until end of turn.", []),
        (
            "Creature",
            "Flying, trample\nWhenever an opponent casts a spell, draw a card.",
            ["flying"],
        ),
        ("Instant", "Counter target spell.\nDraw a card.", ["reactive"]),
        ("Instant", "Destroy target artifact. Draw a card.", ["reactive"]),
        ("Sorcery", "Destroy all creatures.", ["reactive"]),
        ("Instant", "Exile target creature. Its controller gains 4 life.", ["reactive"]),
    ],
)
def test_what_needs_an_opponent_is_understood_and_does_nothing(types, text, keywords):
    assert rows(types, text) == []
    assert reading(types, text).get("keywords", []) == keywords


@pytest.mark.parametrize(
    ("types", "text"),
    [
        ("Instant", "Destroy target creature and proliferate."),
        ("Instant", "Target opponent discards a card, then you take an extra turn."),
        ("Sorcery", "Destroy all creatures. Draw a card."),
        ("Sorcery", "Discard a card at random, then draw two cards."),
        ("Instant", "Up to two target creatures each get +2/+2 until end of turn."),
        ("Creature", "When this creature enters, destroy all other creatures."),
        ("Creature", "When this creature enters, target opponent gains control of it."),
        ("Creature", "{R}: This creature gets +1/-1 until end of turn."),
        ("Creature", "When this creature dies, draw a card for each +1/+1 counter on it."),
        ("Creature", "Tapped creatures you control get +1/+1."),
        ("Enchantment", "At the beginning of your upkeep, add {G}."),
    ],
)
def test_a_line_that_is_partly_understood_is_left_out_whole(types, text):
    found = reading(types, text)
    assert (found["effects"], len(found["unread"])) == ([], 1)


def test_an_unread_drawback_takes_the_good_effects_with_it():
    good = "Haste\nWhen this creature enters, draw a card.\n"
    assert reading("Creature", good + "Ninjutsu {U}")["effects"]
    found = reading("Creature", good + "Echo {4}")
    assert (found["effects"], found["keywords"], found["power"]) == ([], ["defender"], 2)
    upkeep = "At the beginning of your upkeep, sacrifice this creature unless you pay {G}."
    assert reading("Creature", good + upkeep)["effects"] == []
    spell = "As an additional cost to cast this spell, forage.\nDraw two cards."
    assert reading("Sorcery", spell)["effects"] == []
    land = reading("Land", "Cumulative upkeep {1}\n{T}: Add {G}{U}.", "")["effects"]
    assert brief(land) == "[static [tap what=this]; activated tap [add {U/G}]]"


def test_modes_chapters_and_levels():
    charm = "Choose one —\n• Draw a card.\n• Counter target spell.\n• You gain 4 life."
    assert brief(rows("Instant", charm)) == "[[draw]; [life 4]]"
    assert [brief(row) for row in rows("Enchantment — Saga", "I, II — Draw a card.")] == [
        "static [charge what=this]",
        "enters [draw]",
        "main if=charge == 1 [charge what=this; draw; move to=graveyard what=this]",
    ]
    levels = (
        "{G}: Level 2\nWhen this Class becomes level 2, scry 1.\nWhenever you attack, mill a card."
    )
    assert [brief(row) for row in rows("Enchantment — Class", levels)] == [
        "activated if=charge == 0 {G} [charge what=this; scry]",
        "attack if=charge >= 1 [mill]",
    ]


def test_an_adventure_can_be_followed_by_its_creature():
    front = card("Giant", "{2}{R}", "Creature", oracle_text="", power="4")
    back = card("Shove", "{R}", "Instant — Adventure", oracle_text="Draw a card.")
    found = read(from_scryfall(two_faced("adventure", front, back)), DECK)
    assert brief(found["effects"]) == "[alternative from=aside {2}{R}]"
    assert brief(found["back"]["effects"]) == "[[draw; move to=aside what=this]]"
    assert described("Giant", found).printed_costs == ["{2}{R}"]


def test_missing_facts_are_listed():
    assert read(from_scryfall(card("Bear", kind="Creature")), DECK)["unread"] == [
        NO_TEXT,
        NO_FIGURES,
    ]


def test_garbled_text_never_crashes():
    rng = random.Random(0)
    texts = [text.split(" ") for text, _ in SPELLS + PERMANENTS]
    for _ in range(400):
        first, second = rng.sample(texts, 2)
        words = first[: rng.randrange(len(first) + 1)] + second[rng.randrange(len(second)) :]
        text = rng.choice([str, str, str.upper, str.lower])(" ".join(words))
        found = reading(rng.choice(["Instant", "Creature", "Land", "Enchantment — Saga"]), text)
        assert all(line.endswith(".") for line in in_words(described("Test Card", found)))


@pytest.mark.parametrize("text", ["Haste\n{T}: Add {G}.", "  Haste \n\t{T}:  Add\u00a0{G}.\n"])
def test_a_user_can_write_rules_text(text):
    found = described("Elf", {"types": "Creature", "cost": "{G}", "text": text})
    assert (found.makes, found.tapped, found.keywords) == (["{G}"], False, ["haste"])
    assert {"effects", "makes"} & found.model_fields_set == {"effects"}
    with pytest.raises(InputError, match=r'key text: "Proliferate\." is not understood'):
        described("Elf", {"types": "Instant", "text": "Proliferate."})


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ({"wen": "enters"}, 'effects[1].wen: No such key. Did you mean "when"'),
        ({"do": [{"action": "drw"}]}, 'effects[1].do[1].action: It cannot be "drw". Did you mean'),
        ({"do": [{"action": "draw", "amount": "lots"}]}, 'do[1].amount: "lots" is not an amount'),
        ({"do": [{"action": "token", "card": {"powr": 1}}]}, 'Did you mean "power"'),
        ({"do": [{"action": "move", "what": "this"}]}, "needs the key to"),
        ({"do": {"action": "draw"}}, "effects[1].do: It must be a list"),
        ({"do": [{}]}, "effects[1].do[1].action: It is missing"),
    ],
)
def test_a_bad_effect_names_its_place_and_the_fix(effect, message):
    with pytest.raises(InputError, match=re.escape(message)):
        described("A", {"effects": [effect]})


def test_a_land_is_kept_for_a_spell_once_that_is_ignored():
    counts = {"Cancel": 18, "Llanowar Elves": 18, "Island": 12, "Forest": 12}
    deck = RealDeck(counts, EXAMPLES / "cards.jsonl")
    assert not deck.is_utility_land("Forest")
    deck.overrule("Llanowar Elves", counted=False)
    assert deck.is_utility_land("Forest")


def test_what_a_user_gives_replaces_what_was_read():
    deck = RealDeck(EXAMPLES / "commander.txt", EXAMPLES / "cards.jsonl")

    def elves(**given):
        return described("Elves", deck.properties("Llanowar Elves", given))

    assert elves().makes == ["{G}"]
    assert (elves(cost="{2}").makes, elves(text="{T}: Add {U}.").makes) == (["{G}"], ["{U}"])
    assert elves(effects=[]).makes == []
    assert (elves(draws=1).makes, elves(draws=1).effects) == (["{G}"], [])


@pytest.mark.parametrize("front", [{}, {"draws": 1}, {"effects": []}, {"text": "Haste"}])
def test_a_back_can_be_cast_however_the_front_is_described(front):
    back = {"name": "Shove", "types": "Instant", "cost": "{R}"}
    card = described("A", {"types": "Creature", "cost": "{4}", "back": back} | front)
    assert [side.cost for side in as_effects.sides(card)] == [["{4}"], ["{R}"]]


@pytest.mark.parametrize("front", [{}, {"makes": "{R}"}, {"effects": []}])
def test_a_land_on_the_back_makes_its_mana_however_the_front_is_described(front):
    back = {"types": "Land", "effects": reading("Land", "{T}: Add {R}.")["effects"]}
    card = described("A", {"types": "Sorcery", "cost": "{4}", "back": back} | front)
    _, land = as_effects.sides(card)
    assert (card.makes, land.effects) == (["{R}"], card.back.effects)


def test_the_manual_describes_cards_as_the_reader_does():
    manual = (EXAMPLES.parent / "docs/players/effects.md").read_text(encoding="utf-8")
    blocks = [tomllib.loads(block) for block in re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)]
    cards = {name: described(name, keys) for b in blocks for name, keys in b["cards"].items()}
    text = (
        "{2}, {T}, Sacrifice Test Card: Search your library for a land card, put it into your hand."
    )
    assert cards["Expedition Map"].effects == described("A", reading("Artifact", text)).effects


def test_cards_show_says_how_a_card_was_read(cli):
    show = ("cards", "show", "Godless Shrine", "--cards", EXAMPLES / "cards.jsonl")
    assert "It enters tapped unless you lose 2 life." in cli(*show).stdout
    assert json.loads(cli(*show, "--json").stdout)["description"]["effects"][0]["when"] == "static"


def real(name):
    with gzip.open(Path(os.environ["DECKOPT_TEST_DATA"]) / name, "rt") as lines:
        return [json.loads(line) for line in lines]


@pytest.mark.skipif("DECKOPT_TEST_DATA" not in os.environ, reason="needs real card data")
def test_the_share_of_tournament_cards_that_is_understood():
    """`pytest -s` prints it."""
    cards = {facts["name"]: facts for facts in real("cards.jsonl.gz")}
    cards = {name.split(" // ")[0]: facts for name, facts in cards.items()} | cards
    copies = Counter()
    for name in ("legacy", "modern", "pauper", "pioneer", "standard"):
        for deck in real(f"tournament/{name}.jsonl.gz"):
            copies.update(deck["main"])
    counts = Counter()
    for name, count in copies.items():
        played = from_scryfall(cards[name])
        found = describe(played, DECK)
        in_words(described(name, found))
        counts[played.is_land, "unread" not in found] += count
    spells, lands = (
        counts[is_land, True] / (counts[is_land, True] + counts[is_land, False])
        for is_land in (False, True)
    )
    print(f"Understood: {spells:.1%} of spell copies and {lands:.1%} of land copies.")
    assert (spells >= 0.45, lands >= 0.96) == (True, True)
