"""Clauses that change permanents: counters, pumping, untapping, animating."""

import re

from deckopt.cards.card import BASIC_TYPES
from deckopt.cards.effects.reader import amounts, flow, nouns, wording
from deckopt.cards.effects.reader.grammar import (
    ITSELF,
    SEEN,
    THAT,
    THEIRS,
    Context,
    Keys,
    RawAmount,
    Rules,
    Steps,
    compact,
    known,
    only_if,
    require,
    step,
)
from deckopt.cards.effects.vocabulary import HOST, IT, THIS

# The keywords that the game plays on a permanent, and those that only an opponent would notice.
KEYWORDS = ("haste", "double strike", "infect", "lifelink", "vigilance", "defender", "flying")
IDLE_KEYWORDS = (
    r"trample|menace|reach|first strike|deathtouch|hexproof(?: from [\w ]+)?|indestructible|fear"
    r"|intimidate|shadow|horsemanship|skulk|flanking|banding|wither|ingest|provoke|flash|devoid"
    r"|(?:nonbasic |legendary |snow )?(?:land|plains|island|swamp|mountain|forest|desert)walk"
    r"|protection from (?:(?! and (?!from))(?! until)[^,.])+|ward (?:\{\w+\})+|split second"
    r"|(?:bushido|rampage|afflict|annihilator) \d+"
)
# What a creature may be told about combat, where nothing blocks it and nothing attacks you.
IDLE_IN_COMBAT = (
    r"can't be blocked(?: this turn)?(?: (?:by|except by|as long as) (?:(?! and )[^,.])+)?"
    r"|can't block(?: (?:creatures|unless) (?:(?! and )[^,.])+)?|can block (?:only|an|any) [\w ]+"
    r"|attacks? (?:each|this) (?:combat|turn) if able|must be blocked(?: this turn)? if able"
    r"|can't be the targets? of (?:\w+ )?spells or abilities your opponents control"
)
_FASTER = ("haste", "double strike", "infect")
UNTIL = r"(?:until end of turn|until your next turn|this turn)"
AS_PRINTED = "as printed"  # A key of a side that is completed from the card's own, once it is read.
_COLOUR = rf"(?:{'|'.join(nouns.COLOUR_WORDS)}|colorless)"
BODY = (
    rf"(?P<power>\d\d?)/(?P<toughness>\d\d?) (?P<colours>{_COLOUR}(?:(?:,? and|,) {_COLOUR})* )?"
    r"(?P<types>(?:(?-i:[A-Z])[\w'-]+ |artifact |enchantment |land )*creature)"
)
_VERB = r"(?:gets?|gains?|loses(?= flying)|ha(?:s|ve)|can't|can|attacks?|must)\b"

clause: Rules[Steps] = Rules()


def act(context: Context, who: Keys, action: str, amount: RawAmount = 1, **keys: object) -> Steps:
    """A step on a permanent, which is "it" from then on."""
    require(who is not SEEN)
    if who is THEIRS:
        return []
    is_picked = who.get("what") not in (THIS, IT, HOST) and not who.get("each")
    context.it, context.picked = THAT if is_picked else who, who
    return [step(action, amount, **who, **keys)]


def boosts(context: Context, text: str) -> Keys:
    """The keys of a pump, from "gets +1/+1 and has flying and trample"."""
    power: RawAmount = 0
    toughness: RawAmount = 0
    keywords: list[str] = []
    for part in re.split(rf"(?:,? and|,) (?={_VERB})", text):
        if size := re.fullmatch(r"gets? (?:an additional )?([+-])(\w+)/([+-])(\w+)(.*)", part):
            power, toughness = (
                amounts.scaled(nouns.number(context, size[at + 1]), int(f"{size[at]}1"))
                for at in (1, 3)
            )
            require(size[3] == "+" or toughness == 0)  # The game would not let it die of that.
            if size[5]:
                counted = amounts.count(context, known(re.fullmatch(" for each (.+)", size[5]))[1])
                power, toughness = (amounts.scaled(counted, nouns.whole(str(n).lstrip("-")))
                                    for n in (power, toughness))  # fmt: skip
                power = amounts.scaled(power, int(f"{size[1]}1"))
        elif choice := re.fullmatch(r"gains? your choice of (.+)", part):
            offered = keyword_list(context, re.sub(",? or ", ", ", choice[1]))
            keywords += [word for word in offered if word in _FASTER]
            require(len(keywords) == 1 or not offered)
        elif gained := re.fullmatch(r"(?:gains?|ha(?:s|ve)) (.+)", part):
            keywords += keyword_list(context, gained[1])
        else:
            require(re.fullmatch(IDLE_IN_COMBAT, part) or (part == "loses flying" and power))
    return compact(power=power, toughness=toughness, keywords=keywords)


def keyword_list(context: Context, text: str) -> list[str]:
    """Those that matter, of keywords that are given to a permanent."""
    words = re.split(r",? and (?!from)|, ", text)
    for word in words:
        is_ward = re.fullmatch(r'"\d"', word) and context.quotes[int(word[1])].startswith("Ward")
        require(word in KEYWORDS or is_ward or re.fullmatch(IDLE_KEYWORDS, word))
    return [word for word in words if word in KEYWORDS]


@clause.on(
    rf"<who> (?:each )?(?P<gains>{_VERB}.*?) {UNTIL}(?P<more> for each .+| and can't .+?)?"
    r"(?: this turn)?",
    rf"{UNTIL}, <who> (?P<gains>{_VERB}.*)",
    r"<who> (?P<gains>gains haste)",  # It matters only this turn.
)
def _pump(context: Context, who: str, gains: str, more: str = "") -> Steps:
    pumped, keys = nouns.subject(context, who), boosts(context, gains + more)
    require(not str(keys.get("power")).startswith("-") or pumped is ITSELF)  # Else it is removal.
    if not keys:
        context.it = pumped
        return []
    return act(context, pumped, "pump", **keys)


@clause.on(rf"double the power of <who> {UNTIL}", rf"double <who>'s power {UNTIL}")
def _double(context: Context, who: str) -> Steps:
    pumped = nouns.subject(context, who)
    require(not pumped.get("each") and pumped["what"] != HOST)
    if pumped is ITSELF:
        return act(context, pumped, "pump", power="power")
    return [*act(context, pumped, "pump"), step("pump", what=IT, power="its power")]


_BASE = r"(?:becomes? an? [\w ]+ with|ha(?:s|ve)) base power and toughness (?P<power>\d+)/[1-9]\d*"


@clause.on(rf"{UNTIL}, <who> {_BASE}", rf"<who> {_BASE} {UNTIL}")
def _base(context: Context, who: str, power: str) -> Steps:
    changed = nouns.subject(context, who)
    require("creature" in changed["what"] or (changed is ITSELF and context.has_type("Creature")))
    require(int(power) > 1 or changed is ITSELF)  # Less is meant for the opponent's.
    return act(context, changed, "base", power=int(power))


@clause.on(rf"put <count> {amounts.COUNTER} on <who>")
def _counters(context: Context, count: str, kind: str, who: str) -> Steps:
    holder, action = nouns.subject(context, who), amounts.counter_action(context, kind)
    require(holder is ITSELF or kind == "+1/+1" or (kind == "-1/-1" and "you control" in who))
    amount = amounts.scaled(amounts.amount(context, count), -1 if kind == "-1/-1" else 1)
    return act(context, holder, action, amount)


@clause.on(rf"put <count> \+1/\+1 counters? and an? (?:flying|{IDLE_KEYWORDS}) counter on <who>")
def _counters_and_evasion(context: Context, count: str, who: str) -> Steps:
    return _counters(context, count, "+1/+1", who)


@clause.on(r"it becomes an? (?P<kind>\w+) in addition to its other types")
def _another_type(context: Context, kind: str) -> Steps:
    """No matter, unless the deck is built around that type."""
    require(kind[0].isupper() and kind not in context.deck.creature_types[:1] and context.it)
    require(kind not in BASIC_TYPES)
    return []


@clause.on(rf"put a number of {amounts.COUNTER} on <who> equal to <count>")
def _counted_counters(context: Context, kind: str, who: str, count: str) -> Steps:
    return _counters(context, count, kind, who)


@clause.on(rf"remove <number> {amounts.COUNTER} from <who>")
def _remove_counters(context: Context, number: str, kind: str, who: str) -> Steps:
    require(nouns.named(context, who) is ITSELF and kind != "-1/-1")
    action, count = amounts.counter_action(context, kind), nouns.whole(number)
    return only_if(f"{action} >= {count}", act(context, ITSELF, action, -count))


@clause.on(r"double the number of \+1/\+1 counters on ~")
def _double_counters(context: Context) -> Steps:
    return act(context, ITSELF, "counters", "counters")


@clause.on(r"(?P<move>return .+ to the battlefield.*) with an? (?P<sign>[+-])1/[+-]1 counter on it")
def _return_with_counter(context: Context, move: str, sign: str) -> Steps:
    moved = flow.clause(context, move)
    require(context.it is THAT or context.it is ITSELF)
    return [*moved, *act(context, known(context.it), "counters", int(f"{sign}1"))]


@clause.on(r"(?P<who>~|it) connives")
def _connive(context: Context, who: str) -> Steps:
    require(nouns.named(context, who) is ITSELF)
    return [
        step("draw"),
        step("move", what="nonland", source="hand", to="graveyard", may=True),
        *only_if("that many >= 1", act(context, ITSELF, "counters")),
        step("move", source="hand", to="graveyard", otherwise=True),
    ]


@clause.on(r"adapt <number>")
def _adapt(context: Context, number: str) -> Steps:
    return only_if("counters <= 0", act(context, ITSELF, "counters", nouns.whole(number)))


@clause.on(r"<who> explores")
def _explore(context: Context, who: str) -> Steps:
    explorer = nouns.subject(context, who)
    require(explorer is not THAT and "each" not in explorer and context.many is None)
    grows = only_if("that many <= 0", act(context, explorer, "counters"))
    context.it = None
    return [
        step("look"),
        step("move", what="land", source="seen", to="hand"),
        *grows,
        step("move", source="seen", to="graveyard", may=True),
    ]


@clause.on(r"(?:tap or )?untap <who>")
def _untap(context: Context, who: str) -> Steps:
    if nouns.named(context, who) is None and (found := nouns.yours(context, who)).count != 1:
        context.it = None
        count = 1 if found.is_each else found.count
        return [step("untap", count, what=found.phrase, each=found.is_each)]
    return act(context, nouns.subject(context, who), "untap")


@clause.on(r"tap (?P<who>~|it)")
def _tap(context: Context, who: str) -> Steps:
    require(nouns.named(context, who) is ITSELF)
    return act(context, ITSELF, "tap")


@clause.on(r"attach (?P<what>~|it) to <who>")
def _attach(context: Context, what: str, who: str) -> Steps:
    require(nouns.named(context, what) is ITSELF)
    return act(context, nouns.subject(context, who), "attach")


@clause.on(
    rf"(?P<before>{UNTIL}, )?(?P<who>~|it) becomes? an? {BODY}(?: with <abilities>)?"
    rf"(?P<after> {UNTIL})?(?: that's still a land)?"
)
def _animate(context: Context, who: str, before: str = "", after: str = "", **body: str) -> Steps:
    require(nouns.named(context, who) is ITSELF and not context.has_type("Creature"))
    require(context.has_type("Land", "Artifact"))  # Any other loses its types.
    card = creature(context, **body) | {AS_PRINTED: True}
    context.it = ITSELF
    return [step("become", what=THIS, card=card, at="end" if before or after else None)]


@clause.on(rf"(?:~|it) becomes? an artifact creature {UNTIL}")
def crewed(context: Context) -> Steps:
    require(context.has_type("Vehicle"))
    return [step("become", what=THIS, card={"types": "Creature", AS_PRINTED: True}, at="end")]


def creature(
    context: Context, power: str, toughness: str, types: str, colours: str = "", abilities: str = ""
) -> Keys:
    """A side from "2/2 black Zombie creature" and what it comes with."""
    subtypes = [word for word in types.split() if word[0].isupper()]
    lines = []
    for ability in wording.list_items(abilities) if abilities else ():
        if ability == "all creature types":
            subtypes += context.deck.creature_types
        else:
            is_quote = re.fullmatch(r'"\d"', ability)
            lines.append(context.quotes[int(ability[1])] if is_quote else ability)
    words = [word.title() for word in types.split() if word[0].islower()] + subtypes
    letters = [letter for word, letter in nouns.COLOUR_WORDS.items() if word in colours]
    side = compact(
        name=" ".join(word for word in types.split() if word[0].isupper()),
        types=" ".join(dict.fromkeys(words)),
        colours="".join(letters),
        power=int(power),
    )
    return context.read_side(side | {"toughness": int(toughness)}, lines)
