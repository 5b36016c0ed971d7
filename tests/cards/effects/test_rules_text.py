import gzip
import json
import os
from pathlib import Path

import pytest

from deckopt.cards.card import from_scryfall
from deckopt.cards.effects.behaviour import SHORT_KEYS, described, read_descriptions
from deckopt.cards.effects.reader import DeckTraits
from deckopt.cards.effects.rules_text import describe
from deckopt.cards.effects.short_keys import short_keys, summaries
from deckopt.cards.effects.symbols import mana_value, read_cost, write
from deckopt.cards.effects.utility_lands import is_utility_land
from deckopt.errors import InputError


def read(types, text, cost="", name="Test Card"):
    card = {"name": name, "type_line": types, "oracle_text": text, "mana_cost": cost}
    found = describe(from_scryfall(card), DeckTraits(frozenset("UG"), "Elf"))
    assert found.keys() & SHORT_KEYS <= ({"instead"} if "chosen type" in str(text) else set())
    behaviour = described(name, found)
    keys = short_keys(summaries(behaviour, behaviour.back))
    return keys | ({"partly": found["partly"]} if "partly" in found else {})


def _folded(keys):
    """Phrases mean the same in any case."""
    return json.loads(json.dumps(keys).lower())


@pytest.mark.parametrize(
    ("cost", "ways", "value"),
    [
        ("{1}{W}{W}", ["{1}{W}{W}"], 3),
        ("2uu", ["{2}{U}{U}"], 4),
        ("{X}{X}{G/W}", ["{2}{W/G}"], 3),
        ("{1}{B/P}{G/W/P}", ["{1}"], 3),
        ("{2/W}{2/W}", ["{W}{W}", "{2}{W}", "{4}"], 4),
        ("{0}", [""], 0),
    ],
)
def test_costs(cost, ways, value):
    assert [write(way) for way in read_cost(cost)] == ways
    assert mana_value(cost) == value


@pytest.mark.parametrize(
    ("types", "text", "expected"),
    [
        (
            "Land",
            "Test Card enters the battlefield tapped.\n{T}: Add {W}, {U} or {B} to your mana pool.",
            {"tapped": True, "makes": "{W/U/B}"},
        ),
        (
            "Land",
            "If you control two or more other lands, this land enters tapped.\n{T}: Add {R}.",
            {"tapped": "unless 0-1 land", "makes": "{R}"},
        ),
        (
            "Land — Plains Island",
            "This land enters tapped unless you control two or more basic lands.",
            {"tapped": "unless 2+ basic land", "makes": "{W/U}"},
        ),
        (
            "Land",
            "As this land enters, you may reveal a Plains or Swamp card from your hand. If you "
            "don't, this land enters tapped.\n{T}: Add {W} or {B}.",
            {"tapped": "unless Plains or Swamp in hand", "makes": "{W/B}"},
        ),
        (
            "Land",
            "This land enters tapped. As it enters, choose a color other than blue.\n"
            "{T}: Add {U} or one mana of the chosen color.",
            {"tapped": True, "makes": ["{W/U}", "{U/B}", "{U/R}", "{U/G}"]},
        ),
        (
            "Land",
            "{T}: Add one mana of any color in your commander's color identity.",
            {"makes": "{U/G}"},
        ),
        (
            "Land",
            "{T}: Add one mana of any color. Spend this mana only to cast a creature spell of the "
            "chosen type, and that spell can't be countered.",
            {"instead": {"makes": "{any}", "only": "creature Elf"}},
        ),
        (
            "Land",
            "{T}: Add {C}{C}. Activate only if you control five or more lands.",
            {"instead": {"makes": "{C}{C}", "needs": "4+ land"}},
        ),
        (
            "Sorcery",
            "Search your library for up to two basic land cards, reveal those cards, put one onto "
            "the battlefield tapped and the other into your hand, then shuffle.",
            {"finds": {"lands": "basic land", "play": 1, "hand": 1, "tapped": True}},
        ),
        (
            "Creature — Troll",
            "Swampcycling {1} ({1}, Discard this card: Search your library for a Swamp card.)",
            {"finds": {"lands": "Swamp", "play": 0, "hand": 1, "pay": "{1}"}},
        ),
        ("Creature — Elf", "Haste\n{T}: Add {G}.", {"tapped": False, "makes": "{G}"}),
        ("Sorcery", "Draw two cards.", {"draws": 2}),
        ("Instant", "Scry 1. (Look at the top card of your library.)\nDraw a card.", {"draws": 1}),
        ("Sorcery", "You draw two cards and you lose 2 life.", {"draws": 2}),
        ("Creature — Wall", "Defender\nWhen this creature enters, draw a card.", {"draws": 1}),
        ("Artifact", "{3}, {T}: Draw a card.", {}),
        ("Instant", "Destroy target land. Its controller may search their library.", {}),
    ],
)
def test_what_is_understood(types, text, expected):
    found = read(types, text, "" if "Land" in types else "{1}")
    assert _folded(found) == _folded(expected)


@pytest.mark.parametrize(
    ("types", "text"),
    [
        ("Instant", "Counter target spell.\nDraw a card."),
        ("Sorcery", "As an additional cost to cast this spell, discard a card.\nDraw two cards."),
        ("Artifact", "{T}: Add {G}. Activate only if you control three or more artifacts."),
        ("Land", "{T}: Add {G} for each creature you control."),
        ("Land", None),
        ("Artifact", "~ enters tapped.\n{T}, Tap an untapped creature you control: Add {G}."),
    ],
)
def test_what_is_not_understood_gives_nothing_and_is_owned_up_to(types, text):
    assert read(types, text, "" if types == "Land" else "{1}").keys() == {"partly"}


def test_utility_lands(known):
    lands = [name for name, card in known.items() if card.is_land]
    utility = [name for name in lands if is_utility_land(known[name], DeckTraits(frozenset("W")))]
    assert utility == ["Kor Haven", "Eldrazi Temple", "Gaea's Cradle"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "Upgrade deckopt"),
        ('[cards.A]\nmake = "{G}"', 'Did you mean "makes"'),
        ('[cards.A]\nmakes = "{Q}"', 'Card "A", key makes: {Q} is not a mana symbol'),
        ('[cards.A]\ntapped = "sometimes"', "unless Plains or Island"),
        ('[cards.A]\ninstead = { makes = "G", need = "Elf" }', 'Did you mean "needs"'),
        ("[cards.A]\nfinds = 3", "must be a table"),
        ('[card.A]\nmakes = "G"', 'Did you mean "cards"'),
        ("[cards.Eye of Ugin]", "line 1"),
        ("", "does not describe cards"),
    ],
)
def test_a_bad_description_names_the_file_and_the_fix(tmp_path, text, message):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(InputError) as error:
        read_descriptions(tmp_path / "own.toml")
    assert message in str(error.value)
    assert "own.toml" in str(error.value)


@pytest.mark.skipif("DECKOPT_TEST_DATA" not in os.environ, reason="needs real card data")
def test_every_real_land_is_read_and_makes_no_colour_that_it_cannot():
    with gzip.open(Path(os.environ["DECKOPT_TEST_DATA"]) / "cards.jsonl.gz", "rt") as lines:
        cards = [from_scryfall(json.loads(line)) for line in lines if "Land" in line]
    for card in cards:
        behaviour = described(card.name, describe(card, DeckTraits()))
        if card.produced_mana and not behaviour.partly:
            assert behaviour.mana_colours <= card.produced_mana, card.name
