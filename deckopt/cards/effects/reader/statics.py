"""Lines that hold all the time: how a card is paid for, how it enters, what it gives to others."""

import re

from deckopt.cards.card import BASIC_TYPES
from deckopt.cards.effects.reader import amounts, nouns, opponent, permanents, resources
from deckopt.cards.effects.reader.amounts import NEVER
from deckopt.cards.effects.reader.costs import cost
from deckopt.cards.effects.reader.grammar import (
    ITSELF,
    THEIRS,
    Context,
    Keys,
    RawAmount,
    Rows,
    Rules,
    attempt,
    known,
    only_if,
    require,
    row,
    step,
)
from deckopt.cards.effects.reader.wording import sentences
from deckopt.cards.effects.symbols import ANY_COLOUR
from deckopt.cards.effects.vocabulary import CHOSEN, THIS

TAPPED = row("static", step("tap", what=THIS))

static: Rules[Rows] = Rules()  # One sentence.
casting: Rules[Rows] = Rules()  # Those that a spell may have too.


def read_statics(context: Context, line: str) -> Rows:
    rules = casting if context.has_type("Instant", "Sorcery") else static
    context.it = ITSELF
    # These go on from the sentence before.
    line = re.sub(r"\. (If you don't|Then you may pay)", lambda m: f"; {m[1].lower()}", line)
    return [each for sentence in sentences(line) for each in rules(context, sentence)]


def _standing(action: str, amount: RawAmount = 1, **keys: object) -> Rows:
    """The game works these out at any time, when it has no X and no "it"."""
    made = step(action, amount, **keys)
    require(not re.search(r"\b(?:x|its|that many)\b|'power'(?!:)", str(made)))
    return [row("static", made)]


casting.ignores(
    r"~ can't be (?:countered|copied)",
    r"you may cast ~ as though it had flash if you pay \{\d\} more to cast it",
    r"~ costs \{\d\} less to cast if it targets an? (?:tapped|attacking|blocking) "
    r"(?:creature|permanent)",
    r"a deck can have (?:any number of|up to \w+) cards named ~",
    r"~ can be your commander",
)


@casting.on(r"as an additional cost to cast ~, (?P<may>you may )?<price>")
def _additional(context: Context, price: str, may: str = "") -> Rows:
    choices = re.split(r",? or (?=pay|discard|sacrifice|exile|tap|return)", price)
    require(not may or len(choices) == 1)
    rows = [row("kicker" if may else "additional", **cost(context, each)) for each in choices]
    require(context.x is None or "X" in context.cost)
    return rows


@casting.on(
    r"(?:if <test>, )?you may <price> rather than pay ~'s mana cost",
    r"(?:if <test>, )?you may cast (?:~|it) without paying its mana cost",
)
def _alternative(context: Context, price: str = "", test: str = "") -> Rows:
    holds = amounts.condition(context, test) if test else ""
    if holds == NEVER:
        return []
    return [row("alternative", condition=holds, **(cost(context, price) if price else {}))]


@casting.on(r"you may cast ~ from your graveyard(?: as long as <test>)?")
def _from_graveyard(context: Context, test: str = "") -> Rows:
    require(context.cost and "spend mana" not in context.text)
    holds = amounts.condition(context, test) if test else ""
    return [row("alternative", source="graveyard", condition=holds, pay=context.cost)]


@casting.on(
    r"<spells> costs? \{<number>\} (?P<direction>less|more) to cast(?: for each <things>)?"
    r"(?:, where X is <value>)?"
)
def _discount(
    context: Context, spells: str, number: str, direction: str, things: str = "", value: str = ""
) -> Rows:
    if re.search(r"your opponents cast", spells):
        return []
    context.x = amounts.amount(context, value) if value else None
    less = amounts.scaled(nouns.number(context, number), 1 if direction == "less" else -1)
    if things:
        require(isinstance(less, int))
        less = amounts.scaled(amounts.count(context, things), int(less))
    spells = re.sub(r"(?i)each spell you cast that's (.+)", r"\1 spells", spells)
    what = THIS if spells == "~" else nouns.phrase(context, spells.replace(" you cast", ""))
    return _standing("discount", less, what=what)


@casting.on(r"(?P<body>~ costs .+) if <test>", r"if <test>, (?P<body>~ costs .+)")
def _discount_if(context: Context, body: str, test: str) -> Rows:
    holds = amounts.condition(context, test)
    return [] if holds == NEVER else only_if(holds, casting(context, body))


@casting.on(r"if [^,]+, ~ can't be countered(?: and the damage can't be prevented)?")
def _uncounterable(_: Context) -> Rows:
    return []


static.include(casting)
static.ignores(
    r"as ~ enters, choose a (?:creature type|(?:nonland )?card name)",
    r"(?:players|your opponents) can't gain life|damage can't be prevented",
    r"(?:\w+ )?spells you control can't be countered|you have (?:hexproof|shroud)",
    r"activated abilities of sources with the chosen name can't be activated(?: unless .+)?",
    r"you may (?:cast [\w ]+ as though (?:it|they) had flash|look at the top card of your library "
    r"any time|choose not to untap ~ during your untap step)",
    r"(?:each opponent|your opponents) (?:can't|can cast spells only|plays? with)[^,]+",
    r"during your turn, your opponents can't [\w ,]+",
    r"(?:[\w ,]+ )?(?:creatures|lands|permanents|artifacts) your opponents control "
    r"(?:enter tapped|can't [\w ]+|lose [\w ]+|can be the targets [\w' ]+)",
    r"as long as ~ entered this turn, you may activate its loyalty abilities any time [\w ]+",
    r"spells with the chosen name (?:cost \{\d\} more to cast|can't be cast)",
    r"spells your opponents cast that target ~ cost an additional \d life to cast",
    r"as ~ enters, look at an opponent's hand, then choose any card name",
    r"activated abilities of sources with the chosen name cost \{\d\} more to activate[^,]*",
    r"untap ~ during each other player's untap step",
    r"ward abilities of those creatures don't trigger",
    r"creatures can't attack you(?: or planeswalkers you control)? unless [^,]+",
    r"(?:all )?creatures (?:able to block ~ do so|with power [\w' ~]+ can't block (?:it|~))",
    r"prevent all (?:combat )?damage that would be dealt to ~(?: by [\w ]+)?",
    r"if (?:a source you control would deal noncombat damage to )?an? [\w ]+ an opponent controls"
    r"(?: would die)?, (?:exile it|put that many -1/-1 counters on that creature) instead",
    r"if a card (?:or token )?would be put into an opponent's graveyard from anywhere, exile it "
    r"instead",
)
static.means({r"~ enters tapped": [TAPPED]})


@static.on(r"~ enters tapped (?:if|(?P<unless>unless)) <test>", r"if <test>, ~ enters tapped")
def _tapped_if(context: Context, test: str, unless: str = "") -> Rows:
    context.is_entering = True
    holds = amounts.condition(context, test)
    holds = amounts.negated(holds) if unless else holds
    return [] if holds == NEVER else only_if(holds, [TAPPED])


@static.on(r"as ~ enters, you may <price>; if you don't, (?:it|~) enters tapped")
def _tapped_unless_paid(context: Context, price: str) -> Rows:
    if shown := re.fullmatch(r"reveal (.+) from your hand", price):
        return only_if(f"{nouns.phrase(context, shown[1])} in hand <= 0", [TAPPED])
    require(re.fullmatch(r"pay \d life", price))
    return [TAPPED | cost(context, price)]


@static.on(
    r"as (?:~|it) enters, choose a (?:color(?: other than <barred>)?|basic land type)"
    r"(?:; then (?P<rest>.+))?"
)
def _choose(context: Context, barred: str = "", rest: str = "") -> Rows:
    colours = ANY_COLOUR.replace(nouns.COLOUR_WORDS.get(barred, "-"), "")
    chosen = row("static", step("choose", what=THIS, mana=f"{{{'/'.join(colours)}}}"))
    return [chosen, *(static(context, f"as ~ enters, {rest}") if rest else [])]


@static.on(r"~ is the chosen type")
def _chosen_type(context: Context) -> Rows:
    require("choose a basic land type" in context.text)
    return [row("activated", step("add", mana=CHOSEN), tap=True)]


@static.on(
    rf"(?:~|it) enters (?P<tapped>tapped (?:and )?)?with <count> {amounts.COUNTER} on it"
    r"(?: for each <things>|, where X is <value>)?"
)
def _enters_with(
    context: Context, count: str, kind: str, tapped: str = "", things: str = "", value: str = ""
) -> Rows:
    context.is_entering = True
    context.x = amounts.amount(context, value) if value else context.x
    amount = amounts.amount(context, count)
    if things:
        amount = amounts.scaled(amounts.count(context, things), nouns.whole(count))
    amount = amounts.scaled(amount, -1 if kind == "-1/-1" else 1)
    counters = step(amounts.counter_action(context, kind), amount, what=THIS)
    return [*[TAPPED] * bool(tapped), row("static", counters)]


@static.on(r"if <test>, (?P<body>(?:it|~) enters with .+)", r"(?P<body>~ enters with .+) if <test>")
def _enters_with_if(context: Context, test: str, body: str) -> Rows:
    context.is_entering = True
    return only_if(amounts.condition(context, test), static(context, body))


@static.on(r"each land is an? (?P<kind>\w+) in addition to its other land types")
def _land_type(_: Context, kind: str) -> Rows:
    return _standing("grant", what="land", each=True, mana=f"{{{known(BASIC_TYPES.get(kind))}}}")


@static.on(r"lands you control are every basic land type in addition to their other types")
def _every_land_type(_: Context) -> Rows:
    return _standing("grant", what="land", each=True, mana="{any}")


@static.on(r"you may play (?:an|<number>) additional lands? on each of your turns")
def _more_lands(_: Context, number: str = "1") -> Rows:
    return _standing("lands", nouns.whole(number))


@static.on(
    r"~'s power (?:is|and toughness are each) equal to <value>"
    r"(?: and its toughness is equal to that number plus 1)?"
)
def _defined_power(context: Context, value: str) -> Rows:
    return _standing("base", what=THIS, power=amounts.amount(context, value))


@static.on(
    r"whenever (?P<who>enchanted \w+) is tapped for mana, its controller adds (?:an additional )?"
    r"<made>",
    r"whenever you tap an? <who> for mana, add an additional <made>",
)
def _more_mana(context: Context, who: str, made: str) -> Rows:
    mana, times = resources.mana(context, made)
    require(
        mana != resources.ONE_COLOUR and isinstance(times, int) and (times == 1 or mana != CHOSEN)
    )
    holder = _holders(context, who if who.startswith("enchanted") else f"each {who}")
    return _standing("add", mana=mana * int(times), **holder)


@static.on(r'<who> ha(?:s|ve) "(?P<quote>\d)"')
def _grant_mana(context: Context, who: str, quote: str) -> Rows:
    made = known(re.fullmatch(r"\{T\}: Add ([^.]+)\.", context.quotes[int(quote)]))
    mana, times = resources.mana(context, made[1])
    require(times == 1 and mana.count("{") == 1)
    return _standing("grant", mana=mana, **_holders(context, who))


@static.on(r"<body>, where X is <value>")
def _where(context: Context, body: str, value: str) -> Rows:
    context.x = amounts.amount(context, value)
    return static(context, body)


@static.on(rf"<who> (?:{opponent.HARM})")
def _harms(context: Context, who: str) -> Rows:
    require(nouns.subject(context, who) is THEIRS)
    return []


@static.on(r"<who> (?:each )?(?P<gains>(?:gets?|ha(?:s|ve)|can't|can|attacks?|must) .+)")
def _pump(context: Context, who: str, gains: str) -> Rows:
    holders, keys = _holders(context, who), permanents.boosts(context, gains)
    return _standing("pump", **holders, **keys) if keys else []


@static.on(
    r"(?:as long as (?P<test>[^,]+)|during your turn), <body>",
    r"<body> (?:as long as <test>|during your turn)",
)
def _as_long_as(context: Context, body: str, test: str = "it's your turn") -> Rows:
    require("as long as" not in test)
    if not test.startswith(("~", "it")):
        require(not body.startswith("it "))
    holds, rows = attempt(amounts.condition, context, test), static(context, body)
    return [] if not rows or holds == NEVER else only_if(known(holds), rows)


def _holders(context: Context, text: str) -> Keys:
    who = nouns.subject(context, text)
    require(who is not THEIRS and (who.get("each") or nouns.named(context, text)))
    return who
