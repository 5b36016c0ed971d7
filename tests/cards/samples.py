"""Cards and lists for the tests."""

import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def card(name, cost="{1}", kind="Instant", **more):
    return {"name": name, "mana_cost": cost, "type_line": kind, **more}


def two_faced(layout, front, back, **more):
    name = f"{front['name']} // {back['name']}"
    return {"name": name, "layout": layout, "card_faces": [front, back], **more}


AWKWARD = [
    two_faced("split", card("Fire", "{1}{R}"), card("Ice", "{1}{U}"), cmc=4),
    two_faced("split", card("Turn", "{2}{U}"), card("Burn", "{1}{R}")),
    two_faced("prepare", card("Emeritus of Conflict", kind="Creature"), card("Lightning Bolt")),
    card("Lightning Bolt", "{R}", set="m11", collector_number="149"),
    card("SP//dr, Piloted by Peni", kind="Legendary Artifact Creature"),
    card("Hazmat Suit (Used)"),
    card("Acquire"),
    card("Pain"),
    card("Pain 101"),
    card("Erase"),
    card("Erase (Not the Urza's Legacy One)"),
    card("+2 Mace"),
    card("Pip-Boy 3000"),
    card("Lim-Dûl's Vault"),
    card("Aether Vial"),
    card("Circle of Protection: Red"),
    card('"Ach! Hans, Run!"'),
    card("Commander's Sphere"),
    card("Xantid Swarm"),
    card("Yorion, Sky Nomad", kind="Legendary Creature"),
]
HERRING = card("Red Herring", "{1}{R}", prices={"usd": "0.50"}, legalities={"modern": "legal"})
PLAYTEST_HERRING = card("Red Herring", "{2}{U}", prices={"usd": "0.10"}, promo_types=["playtest"])
_SHIPPED = map(json.loads, (EXAMPLES / "cards.jsonl").read_text(encoding="utf-8").splitlines())
CARDS = [
    *(facts for facts in _SHIPPED if facts["name"] not in {each["name"] for each in AWKWARD}),
    *AWKWARD,
]


def lines_of(name):
    return (EXAMPLES / name).read_text(encoding="utf-8").splitlines()


SPELLS, LANDS, SIDEBOARD = (
    "\n".join(lines_of("orzhov.txt")[part]) for part in (slice(4, 15), slice(15, 20), slice(22, 26))
)
MAIN = f"{SPELLS}\n{LANDS}"
LEADER = "Tatyova, Benthic Druid"
NINETY_NINE = "\n".join(sorted(lines_of("commander.txt")[7:], key=lambda line: line.split()[1:]))
