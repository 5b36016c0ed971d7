"""Amounts, such as "the number of Elves you control", and the conditions that test them."""

import re

from deckopt.cards.effects.reader import nouns
from deckopt.cards.effects.reader.grammar import (
    ITSELF,
    THAT,
    THEIRS,
    Context,
    RawAmount,
    Rules,
    both,
    known,
    require,
)
from deckopt.cards.effects.vocabulary import read_amount

NEVER = "turn <= 0"  # What only an opponent who plays could bring about.
COUNTER = r"(?P<kind>\+1/\+1|-1/-1|[a-z]+) counters?"

count: Rules[RawAmount] = Rules()  # What follows "for each" or "the number of".
amount: Rules[RawAmount] = Rules()
condition: Rules[str] = Rules()  # An empty test always holds.


def scaled(value: RawAmount, times: int, plus: int = 0) -> RawAmount:
    if isinstance(value, int):
        return value * times + plus
    require(value != "all")
    old = read_amount(value)
    counted = f"{old.phrase} in {old.count}" if old.phrase else old.count
    times, plus = old.times * times, old.plus * times + plus
    if not times:
        return plus
    return f"{times} * " * (times != 1) + counted + f" {'+-'[plus < 0]} {abs(plus)}" * bool(plus)


def negated(test: str) -> str:
    if test in ("", NEVER):
        return "" if test else NEVER
    counted, sign, bound = test.rsplit(" ", 2)
    require(" and " not in test and sign != "==")
    return f"{counted} <= {int(bound) - 1}" if sign == ">=" else f"{counted} >= {int(bound) + 1}"


def counter_action(context: Context, kind: str) -> str:
    """A permanent has room for one kind of counter besides +1/+1, and those must be plain."""
    if kind in ("+1/+1", "-1/-1"):
        return "counters"
    kinds = set(re.findall(r"\b([a-z]+) counters? (?:on|from) (?:~|it)", context.text))
    require(kinds - {"a", "more"} <= {kind})
    require(not context.has_type("Planeswalker", "Saga", "Class", "Room") or kind == "loyalty")
    require(kind not in _COUNTERS_WITH_RULES)
    return "charge"


_COUNTERS_WITH_RULES = {
    "stun", "shield", "finality", "flying", "lifelink", "haste", "vigilance", "strike", "lore",
    "decayed", "exalted", "a", "more", "of", "no", "the",
}  # fmt: skip

count.means({
    r"basic land types? among lands you control": "domain",
    r"card types? among cards in (?:your graveyard|all graveyards)": "graveyard types",
    r"cards? you've drawn this turn": "draws",
    r"cards? you've (?:cycled or )?discarded this turn": "discards",
    r"spells? you've cast this turn": "spells",
    r"opponents?(?: you have)?": "opponents",
})  # fmt: skip


@count.on(rf"{COUNTER} on <holder>")
def _counters(context: Context, kind: str, holder: str) -> RawAmount:
    require(nouns.named(context, holder) is ITSELF and kind != "-1/-1")
    return counter_action(context, kind)


@count.on(r"<cards> in (?:your (?P<zone>hand|graveyard)|all graveyards|each graveyard)")
def _cards_in(context: Context, cards: str, zone: str = "graveyard") -> RawAmount:
    return f"{nouns.phrase(context, cards)} in {zone}"


@count.on(r"cards? (?:discarded|drawn) this way")
def _counted_before(context: Context) -> RawAmount:
    return _that_many(context)


@count.on(r"(?P<cards>.*(?:you control|on the battlefield|attacking ).*)")
def _permanents(context: Context, cards: str) -> RawAmount:
    require("target" not in cards)
    choices = nouns.phrase(context, cards).split(" or ")
    if context.is_entering:
        choices = [f"other {choice.removeprefix('other ')}" for choice in choices]
    return f"{' or '.join(choices)} in play"


amount.means({
    r"your life total": "life",
    r"~'s power": "power",
    r"the amount of life you gained this turn": "life gained",
})  # fmt: skip


@amount.on(r"<number>")
def _number(context: Context, number: str) -> RawAmount:
    return nouns.number(context, number)


@amount.on(r"that (?:many|much)", r"the (?:life lost|damage dealt) this way")
def _that_many(context: Context) -> RawAmount:
    if context.many is not None:
        return context.many
    require(context.last and context.last[-1]["action"] in ("move", "damage", "draw"))
    return "that many"


@amount.on(r"<plus:number> plus <rest>", r"<rest> (?:plus <plus:number>|minus <minus:number>)")
def _sum(context: Context, rest: str, plus: str = "0", minus: str = "0") -> RawAmount:
    return scaled(amount(context, rest), 1, nouns.whole(plus) - nouns.whole(minus))


@amount.on(r"(?:twice|<number> times) <rest>")
def _product(context: Context, rest: str, number: str = "2") -> RawAmount:
    return scaled(amount(context, rest), nouns.whole(number))


@amount.on(r"the (?:total )?number of <things>")
def _number_of(context: Context, things: str) -> RawAmount:
    return count(context, things)


@amount.on(r"(?:its|(?P<other>(?:that|the sacrificed) \w+)'s) (?P<figure>power|mana value)")
def _figure(context: Context, figure: str, other: str = "") -> RawAmount:
    if context.it is ITSELF and figure == "power" and not other:
        return "power"
    require(context.it is THAT)
    return f"its {figure}"


condition.means({
    r"~ isn't a creature": "",  # Once it has become one, the row that asks is gone.
    r"it's your turn|you cast ~ during your main phase": "",
    r"it's not your turn|it's an opponent's turn": NEVER,
    r"an opponent (?:has )?(?:cast|searched) [\w ]+ this turn": NEVER,
    r"(?:~|it) was (?:kicked|bargained)|~'s additional cost was paid|the gift was promised":
        "kicked >= 1",
    r"the gift wasn't promised": "kicked <= 0",
    r"you had a land enter under your control this turn|a land (?:you control )?entered "
    r"(?:under your control )?this turn": "landfall >= 1",
    r"a permanent (?:you controlled left the battlefield|left the battlefield under your control) "
    r"this turn": "departures >= 1",
    r"you(?:'ve)? gained life this turn": "life gained >= 1",
    r"an opponent (?:has )?(?:lost life|was dealt damage|been dealt damage) this turn":
        "damage >= 1",
    r"you(?:'ve)? attacked(?: with a creature)? this turn": "attackers >= 1",
    r"you(?:'ve)? discarded a card this turn": "discards >= 1",
    r"you've drawn more than one card this turn": "draws >= 2",
    r"~ entered this turn": "new >= 1",
    r"it's your first, second, or third turn of the game": "turn <= 3",
    r"~ is the first spell you've cast this game": "game spells <= 0",
})  # fmt: skip


@condition.on(r"it entered under your control")
def _is_yours(context: Context) -> str:
    require(context.it is THEIRS)
    return NEVER


_BOUND = (
    r"(?P<bound>(?:at least |exactly |fewer than |more than )?"
    rf"(?:\d+|{'|'.join(nouns.NUMBERS)})(?: or (?:more|fewer|less|greater))?|(?=another))"
)


def _test(counted: RawAmount, bound: str) -> str:
    """Reads "two or more", "no", "a"."""
    value = nouns.whole(known(re.search(r"(\w+)(?: or \w+)?$", bound))[1])
    if bound.startswith(("fewer", "more")):
        return f"{counted} <= {value - 1}" if "fewer" in bound else f"{counted} >= {value + 1}"
    if not value or bound.endswith(("fewer", "less")):
        return f"{counted} <= {value}"
    return f"{counted} {'==' if 'exactly' in bound else '>='} {value}"


@condition.on(
    r"(?P<start>you control )<first> and (?P<second>an? .+)",
    r"(?P<start>there (?:is|are) )<first> and (?P<second>an? .+?)(?P<end> in your graveyard)",
    r"<first> and <second>",
)
def _all_of(context: Context, first: str, second: str, start: str = "", end: str = "") -> str:
    return both(*(condition(context, start + part + end) for part in (first, second)))


@condition.on(rf"you control {_BOUND}\b ?<cards>")
def _control(context: Context, cards: str, bound: str = "a") -> str:
    return _test(count(context, f"{cards} you control"), bound)


@condition.on(
    rf"(?:there (?:are|is)|there's|you have) {_BOUND} <things>",
    rf"{_BOUND} <things> (?:are|is)(?P<place> in your graveyard)",
    rf"(?P<holder>~|it) has {_BOUND} <things> on it",
)
def _there_are(context: Context, bound: str, things: str, place: str = "", holder: str = "") -> str:
    things = things.replace(" in hand", " in your hand") + place + f" on {holder}" * bool(holder)
    return _test("life" if things == "life" else count(context, things), bound)


@condition.on(rf"you've (?P<verb>drawn|cast) {_BOUND} (?P<things>cards|spells) this turn")
def _this_turn(context: Context, verb: str, bound: str, things: str) -> str:
    return _test(count(context, f"{things} you've {verb} this turn"), bound)


@condition.on(rf"you(?:'ve)? gained {_BOUND} life this turn")
def _gained(_: Context, bound: str) -> str:
    return _test("life gained", bound)


@condition.on(rf"an opponent has {_BOUND} life")
def _opponent_life(_: Context, bound: str) -> str:
    return _test("opponent life", bound)


@condition.on(rf"<value> is {_BOUND}")
def _compared(context: Context, value: str, bound: str) -> str:
    counted = amount(context, value)
    require(isinstance(counted, str))
    return _test(counted, bound if " " in bound else f"exactly {bound}")
