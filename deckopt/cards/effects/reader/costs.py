"""Costs: what stands before a colon, after "you may", or after a keyword's dash."""

import re

from deckopt.cards.effects.reader import amounts, nouns
from deckopt.cards.effects.reader.grammar import (
    ITSELF,
    THAT,
    Context,
    Keys,
    Rules,
    compact,
    move_this,
    require,
    step,
)
from deckopt.cards.effects.vocabulary import THIS

_VERBS = r"\{|pay|sacrifice|discard|exile|return|remove|put|tap|mill|reveal|exert"
_part: Rules[Keys] = Rules()


def cost(context: Context, text: str) -> Keys:
    """The keys `pay`, `tap` and `costs` of a row."""
    parts = re.split(rf"(?:, |,? and )(?={_VERBS})", text, flags=re.IGNORECASE)
    found = [_part(context, part) for part in parts]
    return compact(
        pay="".join(part.get("pay", "") for part in found),
        tap=any("tap" in part for part in found),
        costs=[part for part in found if "action" in part],
    )


_part.means({
    r"\{T\}": {"tap": True},
    r"reveal your hand": {},
    r"discard your hand": step("move", "all", source="hand", to="graveyard"),
})  # fmt: skip


@_part.on(r"(?:pay )?<mana>")
def _mana(context: Context, mana: str) -> Keys:
    if "X" in mana:
        context.x = "x"
    return {"pay": mana}


@_part.on(r"pay (?P<life>\d+) life")
def _life(_: Context, life: str) -> Keys:
    return step("life", -int(life))


@_part.on(r"pay (?P<symbols>(?:\{E\})+)", r"pay <number> \{E\}")
def _energy(_: Context, symbols: str = "", number: str = "") -> Keys:
    return step("energy", -(symbols.count("E") or nouns.whole(number)))


@_part.on(
    r"(?P<verb>sacrifice|exile|discard) (?P<card>~|it)(?: from your (?P<zone>hand|graveyard))?"
)
def _this_card(context: Context, verb: str, card: str, zone: str = "") -> Keys:
    require(nouns.named(context, card) is ITSELF)
    context.zone = "hand" if verb.lower() == "discard" else zone or context.zone
    context.it = ITSELF
    return move_this("exile" if verb.lower() == "exile" else "graveyard")


@_part.on(r"return ~ to its owner's hand")
def _return_this(_: Context) -> Keys:
    return move_this("hand")


@_part.on(
    r"(?P<verb>sacrifice|discard) <cards>",
    r"(?P<verb>exile) <cards> from your (?P<zone>hand|graveyard)",
    r"(?P<verb>return) <cards> to (?:its|their) owner'?s'? hands?",
)
def _other_cards(context: Context, verb: str, cards: str, zone: str = "") -> Keys:
    source, to = {
        "sacrifice": ("play", "graveyard"),
        "discard": ("hand", "graveyard"),
        "exile": (zone, "exile"),
        "return": ("play", "hand"),
    }[verb.lower()]
    found = nouns.yours(context, cards)
    require(isinstance(found.count, int) and not found.is_optional and " and " not in cards)
    what = found.phrase if source == "play" else found.phrase.replace("other ", "")
    context.it = THAT
    return step("move", found.count, what=what, source=source, to=to)


@_part.on(r"tap (?:<number>|another) (?P<other>other )?untapped <cards>")
def _tap_others(context: Context, cards: str, number: str = "", other: str = "") -> Keys:
    what = nouns.phrase(context, f"other {cards}" if other or not number else cards)
    context.it = THAT
    return step("tap", nouns.whole(number or "1"), what=what)


@_part.on(rf"(?P<verb>remove|put) <number> {amounts.COUNTER} (?:from|on) (?:~|it)")
def _counters(context: Context, verb: str, number: str, kind: str) -> Keys:
    require(kind != "-1/-1")  # The game would take that for +1/+1 counters.
    action, sign = amounts.counter_action(context, kind), -1 if verb.lower() == "remove" else 1
    return step(action, sign * nouns.whole(number), what=THIS)


@_part.on(r"blight <number>")
def _blight(_: Context, number: str) -> Keys:
    return step("counters", -nouns.whole(number), what="creature")
