"""Clauses about mana, life, energy and damage."""

import re

from deckopt.cards.effects.reader import amounts, nouns
from deckopt.cards.effects.reader.grammar import (
    ITS_HOST,
    ITSELF,
    THEIRS,
    Context,
    RawAmount,
    Rules,
    Steps,
    attempt,
    known,
    require,
    step,
)
from deckopt.cards.effects.symbols import ANY_COLOUR, read_mana, write
from deckopt.cards.effects.vocabulary import CHOSEN, REFLECTED

ONE_COLOUR = "{one colour}"  # Never written: its row becomes five, one for each colour.
_SYMBOLS = r"(?:\{[WUBRGC]\})+"
_OPPONENT = (
    r"any (?:other )?target|(?:target|each) opponent(?: or planeswalker)?|defending player"
    r"|target (?:player|opponent)(?: or (?:planeswalker|battle))?|each other player"
    r"|each of (?:one or|up to) (?:two|three) targets|the player or planeswalker (?:it's|~ is) "
    r"attacking|target creature or player"
)
_CONTROLLER = r"(?:its|that \w+'s|the \w+'s) controller"

clause: Rules[Steps] = Rules()
mana: Rules[tuple[str, RawAmount]] = Rules()  # What follows "add": the mana, and how many times.

mana.means({
    r"one mana of any (?:type|color) that a land you control could produce": (REFLECTED, 1),
    r"one mana of any of the exiled card's colors": (CHOSEN, 1),
})  # fmt: skip


@mana.on(rf"(?P<options>{_SYMBOLS}(?:(?:,? or|,) {_SYMBOLS})*)")
def _symbols(_: Context, options: str) -> tuple[str, RawAmount]:
    made = [read_mana(option) for option in re.findall(_SYMBOLS, options)]
    if len(made) == 1:
        return options, 1
    either = frozenset().union(*(symbol for option in made for symbol in option))
    # "{W}{W}, {W}{U}, or {U}{U}" is each of two mana in either colour.
    require({len(option) for option in made} == {1} or (len(made), len(either)) == (3, 2))
    return write((either,) * len(made[0])), 1


@mana.on(
    r"<count> mana (?:of any color|in any combination of colors|(?P<one>of any one color))",
    r"<count> mana in any combination of (?P<colours>\{\w\}(?:,? (?:and/or )?\{\w\})+)",
)
def _any_colour(
    context: Context, count: str, one: str = "", colours: str = ""
) -> tuple[str, RawAmount]:
    times = amounts.amount(context, count)
    either = "/".join(re.findall(r"\{(\w)\}", colours)) or "any"
    return ONE_COLOUR if one and times != 1 else f"{{{either}}}", times


@mana.on(r"<number> mana of the chosen color")
def _chosen(context: Context, number: str) -> tuple[str, RawAmount]:
    require("enters, choose a color" in context.text)
    return CHOSEN, nouns.whole(number)


@mana.on(r"one mana of any color in your commander's color identity")
def _identity(context: Context) -> tuple[str, RawAmount]:
    return write((known(context.deck.identity or None),)), 1


@mana.on(
    rf"an amount of (?P<symbol>{_SYMBOLS}) equal to <count>", rf"<count> (?P<symbol>{_SYMBOLS})"
)
def _counted(context: Context, symbol: str, count: str) -> tuple[str, RawAmount]:
    return symbol, amounts.amount(context, count)


@clause.on(r"(?:you )?add <made>")
def _add(context: Context, made: str) -> Steps:
    symbols, times = mana(context, made)
    return [step("add", times, mana=symbols)]


def in_each_colour(steps: Steps) -> list[Steps]:
    """The choices that "mana of any one color" leaves open."""
    if all(each.get("mana") != ONE_COLOUR for each in steps):
        return [steps]
    return [
        [each | {"mana": f"{{{colour}}}"} if "mana" in each else each for each in steps]
        for colour in ANY_COLOUR
    ]


@clause.on(r"(?:you |target player )?gains? (?:<count> life|life equal to <equal>)")
def _gain(context: Context, count: str = "", equal: str = "") -> Steps:
    return [step("life", amounts.amount(context, count or equal))]


@clause.on(r"(?:<who> )??loses? <count> life", r"(?:<who> )??loses? life equal to <count>")
def _lose(context: Context, count: str, who: str = "you") -> Steps:
    return _harm(context, who, amounts.amount(context, count))


@clause.on(r"target player draws <cards> and loses <number> life")
def _draw_for_life(context: Context, cards: str, number: str) -> Steps:
    drawn = nouns.yours(context, cards).count
    return [step("draw", drawn), *_harm(context, "you", nouns.number(context, number))]


@clause.on(r"(?:you )?get (?P<symbols>(?:\{E\})+)", r"(?:you )?get <count> \{E\}")
def _energy(context: Context, symbols: str = "", count: str = "") -> Steps:
    return [step("energy", symbols.count("E") or amounts.amount(context, count))]


@clause.on(r"<who> gets <number> poison counters?")
def _poison(context: Context, who: str, number: str) -> Steps:
    require(player(context, who) == "opponent")
    return [step("poison", nouns.number(context, number))]


clause.means({r"you win the game": [step("win")]})


@clause.on(
    r"<source> deals? <count> damage to <victims>",
    r"<source> deals? damage equal to <count> to (?P<victims>(?:any|target|each|that|up|you).*)",
    r"<source> deals? damage to <victims> equal to (?P<count>(?:(?! and (?!sorc))[^,])+)",
    r"<source> deals? <count> damage divided as you choose among <victims>",
)
def _damage(context: Context, source: str, count: str, victims: str) -> Steps:
    if nouns.named(context, source) is None:  # One of yours bites one of theirs.
        nouns.subject(context, source)
        nouns.theirs(context, victims)
        return []
    require(nouns.named(context, source) is not THEIRS)
    require(nouns.named(context, source) is not ITS_HOST or not count.startswith("its "))
    if source == "~" and count.startswith("its "):
        context.it = ITSELF
    dealt = attempt(amounts.amount, context, count)  # How much a creature takes is no matter.
    require(dealt is not None or not re.search(r"damage|target|\. ", count))
    if re.fullmatch(r"(?:any number of|one(?:, two,)? or \w+) targets", victims):
        victims = "any target"
    victims = re.sub(r" and each (?:creature|planeswalker)[\w ]* they control$", "", victims)
    steps: Steps = []
    for part in re.split(r" and (?=\w+ damage to|each|you\b|target)", victims):
        if more := re.fullmatch(r"(\w+) damage to (.+)", part):
            dealt, part = nouns.number(context, more[1]), more[2]
        if attempt(player, context, part):
            steps += _harm(context, part, known(dealt))
        else:
            nouns.theirs(context, part)
    return steps


def player(context: Context, text: str) -> str:
    """Who is meant where something bad happens: "you", "opponent" or "both"."""
    text = text.lower()
    if re.fullmatch(_OPPONENT, text):
        context.player = "opponent"
        return "opponent"
    if re.fullmatch(_CONTROLLER, text):
        require(context.it is THEIRS)
        return "opponent"
    require(text != "them" or context.it is not THEIRS)  # Else they are creatures.
    if re.fullmatch(r"that (?:player|opponent)(?: or planeswalker)?|the[ym]|the player", text):
        return known(context.player or None)
    return known({"you": "you", "each player": "both"}.get(text))


def _harm(context: Context, who: str, amount: RawAmount) -> Steps:
    whom = player(context, who)
    require(whom != "both" or not re.search(" in ", str(amount)))
    to_you = [step("life", amounts.scaled(amount, -1))] * (whom != "opponent")
    return [step("damage", amount)] * (whom != "you") + to_you
