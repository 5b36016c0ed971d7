"""Clauses that make tokens, and emblems, which the game plays as tokens."""

from deckopt.cards.effects.reader import amounts, nouns
from deckopt.cards.effects.reader.flow import YOU
from deckopt.cards.effects.reader.grammar import (
    THAT,
    Context,
    Keys,
    RawAmount,
    Rules,
    Steps,
    require,
    step,
)
from deckopt.cards.effects.reader.permanents import BODY, act, creature

_TOKENS = {
    "Treasure": "{T}, Sacrifice ~: Add one mana of any color.",
    "Gold": "Sacrifice ~: Add one mana of any color.",
    "Food": "{2}, {T}, Sacrifice ~: You gain 3 life.",
    "Clue": "{2}, Sacrifice ~: Draw a card.",
    "Blood": "{1}, {T}, Discard a card, Sacrifice ~: Draw a card.",
    "Map": "{1}, {T}, Sacrifice ~: Target creature you control explores.",
    "Powerstone": "{T}: Add {C}. Spend this mana only to cast artifact spells.",
    "Lander": "{2}, {T}, Sacrifice ~: Search your library for a basic land card, put it onto the "
    "battlefield tapped, then shuffle.",
    "Mutagen": "{1}, {T}, Sacrifice ~: Put a +1/+1 counter on target creature.",
    "Junk": "{T}, Sacrifice ~: Exile the top card of your library. You may play that card this "
    "turn.",
}

clause: Rules[Steps] = Rules()


@clause.on(
    rf"{YOU}creates? <count> (?P<tapped>tapped )?{BODY} tokens?(?: named [\w' ]+?)?"
    r"(?: with <abilities>)??(?P<attacking> that(?:'s| are) (?:tapped and )?attacking)?"
)
def _token(
    context: Context, count: str, tapped: str = "", attacking: str = "", **body: str
) -> Steps:
    card = creature(context, **body)
    if attacking:
        card["keywords"] = [*card.get("keywords", []), "attacking"]
    return _make(context, amounts.amount(context, count), card, tapped)


@clause.on(rf"{YOU}creates? <count> (?P<tapped>tapped )?(?P<name>{'|'.join(_TOKENS)}) tokens?")
def _artifact_token(context: Context, count: str, name: str, tapped: str = "") -> Steps:
    name = name.title()
    card = context.read_side({"name": name, "types": f"Artifact {name}"}, [_TOKENS[name]])
    return _make(context, amounts.amount(context, count), card, tapped)


@clause.on(r'create a colorless artifact token named (?P<name>\w+) with "(?P<quote>\d)"')
def _named_artifact(context: Context, name: str, quote: str) -> Steps:
    card = context.read_side({"name": name, "types": "Artifact"}, [context.quotes[int(quote)]])
    return _make(context, 1, card, "")


@clause.on(r"you become the monarch")
def _monarch(context: Context) -> Steps:
    """Nobody attacks to take the crown."""
    draws = "At the beginning of your end step, draw a card."
    crown = context.read_side({"name": "The Monarch", "types": "Emblem Monarch"}, [draws])
    return [step("token", card=crown, condition="monarch in play <= 0")]


@clause.on(r"create <first>,? and (?P<second>(?:an?|two|three) .+)")
def _two_tokens(context: Context, first: str, second: str) -> Steps:
    return [*clause(context, f"create {first}"), *clause(context, f"create {second}")]


@clause.on(r"create a number of <tokens> equal to <count>")
def _counted_tokens(context: Context, tokens: str, count: str) -> Steps:
    made, *others = clause(context, f"create two {tokens}")
    require(not others)
    return [made | {"amount": amounts.amount(context, count)}]


@clause.on(r"(?:you )?investigate(?P<twice> twice)?")
def _investigate(context: Context, twice: str = "") -> Steps:
    return _artifact_token(context, "two" if twice else "a", "Clue")


@clause.on(r"amass (?P<kind>Orc|Zombie|Sliver|Goblin)s <number>")
def _amass(context: Context, kind: str, number: str) -> Steps:
    army = creature(context, "0", "0", f"{kind} Army creature", "black")
    grows = act(context, {"what": "army"}, "counters", nouns.number(context, number))
    return [step("token", card=army, condition="army in play <= 0"), *grows]


@clause.on(r'you get an emblem with "(?P<quote>\d)"')
def _emblem(context: Context, quote: str) -> Steps:
    emblem = context.read_side({"name": "Emblem", "types": "Emblem"}, [context.quotes[int(quote)]])
    return _make(context, 1, emblem, "") if "effects" in emblem else []


def _make(context: Context, count: RawAmount, card: Keys, tapped: str) -> Steps:
    context.it = THAT if count == 1 else None
    return [step("token", count, card=card, tapped=bool(tapped))]
