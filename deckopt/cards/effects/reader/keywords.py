"""Keywords that stand for whole abilities, spelt out as rows."""

import re

from deckopt.cards.effects.reader import nouns, permanents
from deckopt.cards.effects.reader.abilities import ability
from deckopt.cards.effects.reader.costs import cost
from deckopt.cards.effects.reader.grammar import (
    THEIRS,
    Context,
    Keys,
    Rows,
    Rules,
    compact,
    move_this,
    require,
    row,
    step,
)
from deckopt.cards.effects.reader.permanents import AS_PRINTED
from deckopt.cards.effects.reader.statics import static
from deckopt.cards.effects.vocabulary import IT, THIS

# The game plays these by their name.
NAMED = (*permanents.KEYWORDS, "prowess", "delve", "convoke", "improvise", "storm")
_PRICE = r"(?: |—)(?P<price>(?<= )(?:\{[^{}]+\})+|(?<=—)[^.]+)\.?"
_HASTE = step("pump", what=THIS, keywords=["haste"])
_POISONS = "Whenever ~ deals combat damage to a player, that player gets {} poison counters."
_CAST = step("cast", what=THIS)

keyword: Rules[Rows] = Rules()


def _at_end(*steps: Keys) -> Keys:
    return step("later", at="end", do=list(steps))


# Other ways to cast a card: from where, and what follows.
_ALTERNATIVES: dict[str, Keys] = {
    "flashback": row("alternative", move_this("exile"), source="graveyard"),
    "escape": row("alternative", source="graveyard"),
    "evoke": row("alternative", move_this("graveyard")),
    "dash": row("alternative", _HASTE, _at_end(move_this("hand"))),
    "blitz": row("alternative", _HASTE, _at_end(move_this("graveyard"), step("draw"))),
    "spectacle": row("alternative", condition="damage >= 1"),
    "surge": row("alternative", condition="spells >= 1"),
    "madness": row("discarded", _CAST),
    "kicker": row("kicker"),
}
# Keywords that are short for a line of rules text.
_SHORT_FOR = {
    r"cycling": "{}, Discard ~: Draw a card.",
    r"equip": "{}: Attach ~ to target creature you control.",
    r"unearth": "{}: Return ~ from your graveyard to the battlefield. It gains haste. Exile it at "
    "the beginning of the next end step.",
    r"outlast": "{}, {{T}}: Put a +1/+1 counter on ~.",
    r"toxic": _POISONS,
    r"poisonous": _POISONS,
    r"afterlife": "When ~ dies, create {} 1/1 white and black Spirit creature tokens with flying.",
    r"mobilize": "Whenever ~ attacks, create {} 1/1 red Warrior creature tokens that are tapped "
    "and attacking. Sacrifice them at the beginning of the next end step.",
    r"exalted": "Whenever a creature you control attacks alone, it gets +1/+1 until end of turn.",
    r"battle cry": "Whenever ~ attacks, other attacking creatures get +1/+0 until end of turn.",
    r"extort": "Whenever you cast a spell, you may pay {{W/B}}. If you do, each opponent loses 1 "
    "life and you gain 1 life.",
    r"job select": "When ~ enters, create a 1/1 colorless Hero creature token and attach ~ to it.",
    r"for mirrodin!": "When ~ enters, create a 2/2 red Rebel creature token, then attach ~ to it.",
}

keyword.means({
    permanents.IDLE_KEYWORDS: [],
    r"ward—[^.]+\.?|partner|choose a background|friends forever|doctor's companion": [],
    r"(?:umbra|totem) armor": [],
    # They do nothing by themselves, and a line that asks about them is not understood.
    r"ascend|start your engines!": [],
    r"gift an? (?:card|Food|Treasure|tapped Fish)": [row("kicker")],
    r"bargain": [row("kicker", costs=[
        step("move", what="artifact or enchantment or token", source="play", to="graveyard")
    ])],
    r"living weapon": [row(
        "enters",
        step("token", card={"name": "Germ", "types": "Creature Phyrexian Germ", "colours": "B"}),
        step("attach", what=IT),
    )],
})  # fmt: skip


@keyword.on(rf"(?P<name>{'|'.join(_ALTERNATIVES)}){_PRICE}")
def _alternative(context: Context, name: str, price: str) -> Rows:
    return [_ALTERNATIVES[name.lower()] | cost(context, price)]


@keyword.on(rf"(?P<name>{'|'.join(_SHORT_FOR)})(?:{_PRICE}| (?P<number>\d+))?")
def _short(context: Context, name: str, price: str = "", number: str = "") -> Rows:
    return ability(context, _SHORT_FOR[name.lower()].format(price or number))


@keyword.on(rf"(?P<cards>[\w ]+?)cycling{_PRICE}")
def _typecycling(context: Context, cards: str, price: str) -> Rows:
    search = f"Search your library for a {cards} card, put it into your hand."
    return ability(context, f"{price}, Discard ~: {search}")


@keyword.on(r"affinity for <cards>")
def _affinity(context: Context, cards: str) -> Rows:
    return static(context, f"~ costs {{1}} less to cast for each {cards} you control")


@keyword.on(r"bloodthirst (?P<number>\d)")
def _bloodthirst(_: Context, number: str) -> Rows:
    return [row("static", step("counters", int(number), what=THIS), condition="damage >= 1")]


@keyword.on(r"(?P<name>jump-start|retrace)")
def _from_graveyard(context: Context, name: str) -> Rows:
    is_retrace = name.lower() == "retrace"
    paid = cost(context, f"{context.cost}, discard a {'land ' * is_retrace}card")
    return [_ALTERNATIVES["escape" if is_retrace else "flashback"] | paid]


@keyword.on(r"harmonize \{(?P<generic>[1-6])\}(?P<coloured>(?:\{[WUBRG]\})+)")
def _harmonize(_: Context, generic: str, coloured: str) -> Rows:
    """Flashback, with one row for each power of the creature that may be tapped to help."""
    return [
        _ALTERNATIVES["flashback"]
        | compact(
            pay=f"{{{int(generic) - power}}}".replace("{0}", "") + coloured,
            costs=[step("tap", what=f"creature power>={power}")] * bool(power),
        )
        for power in range(int(generic) + 1)
    ]


@keyword.on(r"impending (?P<turns>\d)—<mana>")
def _impending(context: Context, turns: str, mana: str) -> Rows:
    """It waits as a bare enchantment, so it may do nothing but on entering and attacking."""
    others = [line for line in context.text.splitlines() if not line.startswith("Impending")]
    require(all(re.fullmatch(r"\w+|Whenever ~ enters or attacks, .+", line) for line in others))
    waits = step("become", what=THIS, card={"types": "Enchantment", "cost": context.cost})
    wakes = step("become", what=THIS, card={AS_PRINTED: True})
    return [row("alternative", waits, step("later", int(turns), at="end", do=[wakes]), pay=mana)]


@keyword.on(r"sunburst")
def _sunburst(context: Context) -> Rows:
    """No matter, if the counters only set what a sweeper destroys."""
    uses = [line for line in context.text.splitlines() if "counter" in line]
    require(uses and all(": Destroy each " in line for line in uses))
    return []


@keyword.on(r"suspend (?P<turns>\d+)—<mana>")
def _suspend(context: Context, turns: str, mana: str) -> Rows:
    require(not context.has_type("Creature"))  # It would lack the haste that suspend gives.
    wait = step("later", int(turns), at="upkeep", do=[_CAST])
    return [row("activated", move_this("exile"), wait, source="hand", pay=mana)]


@keyword.on(r"(?P<name>plot|foretell) <mana>")
def _set_aside(_: Context, name: str, mana: str) -> Rows:
    now, later = (mana, "") if name.lower() == "plot" else ("{2}", mana)
    # It gets there only at the end of the turn, since it cannot be cast before the next.
    wait = [move_this("exile"), _at_end(move_this("aside"))]
    return [
        row("activated", *wait, source="hand", pay=now),
        row("alternative", source="aside", pay=later),
    ]


@keyword.on(rf"warp{_PRICE}")
def _warp(context: Context, price: str) -> Rows:
    return [
        row("alternative", _at_end(move_this("aside")), **cost(context, price)),
        row("alternative", source="aside", pay=context.cost),
    ]


@keyword.on(r"(?P<name>embalm|eternalize) <mana>")
def _embalm(_: Context, name: str, mana: str) -> Rows:
    changes = {"colours": "W"} if name.lower() == "embalm" else {"colours": "B", **_size(4)}
    token = step("token", card={"types": "Zombie", "cost": "", **changes, AS_PRINTED: True})
    return [row("activated", token, source="graveyard", pay=mana, costs=[move_this("exile")])]


@keyword.on(r"offspring <mana>")
def _offspring(_: Context, mana: str) -> Rows:
    token = step("token", card={**_size(1), AS_PRINTED: True})
    return [row("kicker", pay=mana), row("enters", token, condition="kicked >= 1")]


@keyword.on(r"crew 1")
def _crew(context: Context) -> Rows:
    crew = step("tap", what="other creature power>=1")
    return [row("activated", *permanents.crewed(context), costs=[crew], once=True)]


@keyword.on(r"enchant <cards>")
def _enchant(context: Context, cards: str) -> Rows:
    if context.host is THEIRS:
        nouns.noun(context, cards)
        return []
    return [row("enters", step("attach", what=nouns.phrase(context, cards)))]


def _size(power: int) -> Keys:
    return {"power": power, "toughness": power}
