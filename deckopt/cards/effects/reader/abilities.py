"""Spells, and activated and triggered abilities, as rows."""

import re
from dataclasses import replace
from itertools import combinations

from deckopt.cards.effects.reader import amounts, nouns
from deckopt.cards.effects.reader.amounts import NEVER
from deckopt.cards.effects.reader.costs import cost
from deckopt.cards.effects.reader.grammar import (
    ITSELF,
    Context,
    Keys,
    RawAmount,
    Rows,
    Rules,
    Steps,
    UnreadError,
    attempt,
    both,
    compact,
    known,
    only_if,
    require,
    row,
    step,
)
from deckopt.cards.effects.reader.resources import in_each_colour
from deckopt.cards.effects.reader.sentences import read_steps
from deckopt.cards.effects.reader.triggers import event
from deckopt.cards.effects.vocabulary import IT, THIS

_HOW_MANY = {"one": (1,), "two": (2,), "one or both": (1, 2), "one or more": (1, 2, 3, 4)}
_TRIFLES = ("life", "energy")  # Nobody casts a sweeper for these.
_RUNNING_COUNTS = r"\b(?:x|power|its|that many)\b"  # Known only while a row resolves.

ability: Rules[Rows] = Rules()


def modes(context: Context, text: str) -> Rows:
    """What an ability can do, as the keys `do` and `if`. No rows, if it is held back."""
    text = _as_modes(text)
    if more := re.fullmatch(
        r"Choose one\. If (.+) as you cast ~, you may choose two instead\.(.*)", text
    ):
        test, one = amounts.condition(context, more[1]), modes(context, f"Choose one —{more[2]}")
        two = [mode for mode in modes(context, f"Choose two —{more[2]}") if mode not in one]
        return one + only_if(test, two)
    if text.startswith("Tiered • "):  # The prices are no matter if no mode is of any use.
        text = re.sub(r"\{\d\} — ", "", text.replace("Tiered", "Choose one —"))
        require(not modes(context, text))
    head, *bullets = text.split(" • ")
    if not bullets:
        return _mode(context, text)
    choose = known(re.fullmatch(rf"[Cc]hoose ({'|'.join(_HOW_MANY)}) —", head))
    start = vars(context).copy()
    usable: Rows = []
    for bullet in bullets:
        vars(context).update(start)
        usable += _mode(context, bullet)
    vars(context).update(start)
    found: Rows = []
    for size in _HOW_MANY[choose[1]]:
        for chosen in combinations(usable, size):
            steps = [each for mode in chosen for each in mode.get("do", [])]
            joined = compact(condition=both(*(mode.get("if", "") for mode in chosen)), do=steps)
            found += [joined] * (joined not in found)
    return [mode for mode in found if "do" in mode] or found[:1]


def _as_modes(text: str) -> str:
    """Spells out a choice that is worded within a sentence."""
    if kinds := re.fullmatch(r"Choose (\w+) or (\w+)\. (.*)cards of the chosen type(.*)", text):
        return "Choose one —" + "".join(f" • {kinds[3]}{kinds[n]} cards{kinds[4]}" for n in (1, 2))
    price = r"((?:discard|sacrifice) [\w ]+)"
    if prices := re.fullmatch(rf"You may {price} or {price}(\. If .+)", text):
        return "Choose one —" + "".join(f" • You may {prices[n]}{prices[3]}" for n in (1, 2))
    return text


def _mode(context: Context, text: str) -> Rows:
    steps = read_steps(context, text)
    if context.lacks_target or context.is_unwanted:
        # A sweeper that also draws or burns might be cast for that.
        require(context.lacks_target or all(each["action"] in _TRIFLES for each in steps))
        return []
    steps = steps if context.in_combat else [_before_combat(each) for each in steps]
    return [compact(condition=both(*context.needs), do=choice) for choice in in_each_colour(steps)]


def _before_combat(done: Keys) -> Keys:
    """The game plays spells and abilities before it attacks, which does as well for a pump."""
    if done["action"] == "pump":
        done = done | {"what": done["what"].replace("attacking ", "")}
    require(not any("attacking" in str(value) for key, value in done.items() if key != "card"))
    return done


def _check_gone(steps: object) -> None:
    """A permanent that has left the battlefield has no counters and no host any more."""
    require(not re.search(r"'(?:amount|power|if)': '[^']*(?:counters|charge)|'host'", str(steps)))


@ability.on(r"(?P<sign>[+−-]?)(?P<loyalty>\d+|X): <text>")
def _loyalty(context: Context, loyalty: str, text: str, sign: str = "+") -> Rows:
    if loyalty == "X":
        context.x = "x"
        require(not any("do" in mode for mode in modes(context, text)))
        return []
    change = int(loyalty) * (1 if sign == "+" else -1)
    price = [step("charge", change, what=THIS)] * bool(change)
    found = [mode for mode in modes(context, text) if change > 0 or "do" in mode]
    return [row("activated", costs=price, once=True) | mode for mode in found]


@ability.on(r"exhaust — <line>")
def _exhaust(context: Context, line: str) -> Rows:
    """Once a game, which a counter remembers."""
    require(len(re.findall("Exhaust — ", context.text)) == 1)
    used = step(amounts.counter_action(context, "exhaust"), what=THIS)
    rows = only_if("charge <= 0", ability(context, line))
    return [each | {"costs": [*each.get("costs", []), used]} for each in rows]


@ability.on(r"(?P<price>[^:.]+): <text>(?: Activate only (?P<limits>[^.]+)\.)?")
def _activated(context: Context, price: str, text: str, limits: str = "") -> Rows:
    context.it, context.x = ITSELF, None
    paid = attempt(cost, context, price)
    text, _, discount = text.partition(" This ability costs {1} less to activate for each ")
    if context.it is not ITSELF and re.match(r"It |[^.]* its power", text):
        context.it = context.it if "sacrificed" in text else ITSELF
    if either := re.fullmatch(r"Add (\{\w\}) or (one mana of the chosen color)\.", text):
        found = modes(context, f"Add {either[1]}.") + modes(context, f"Add {either[2]}.")
    elif among := re.fullmatch(r"Add one mana of any color among (.+)\.", text):
        found = _colours_among(nouns.phrase(context, among[1]))
    else:
        found = modes(context, text)
    if not any("do" in mode for mode in found):
        return [row("activated", **paid)] if found and paid and _is_outlet(context, paid) else []
    start = row("activated", source=context.zone, **known(paid))
    rows = [start | mode for mode in found]
    for each in rows:
        if any(part["action"] == "move" and "from" not in part for part in each.get("costs", [])):
            _check_gone(each["do"])
        if "pay" not in each and any(done["action"] == "add" for done in each["do"]):
            require(not re.search(_RUNNING_COUNTS, str([s.get("amount") for s in each["do"]])))
    if discount:
        rows = _discounted(rows, amounts.count(context, discount.removesuffix(".")))
    for limit in re.split(r",? and only ", limits) if limits else ():
        rows = _limited(context, rows, limit)
    return rows


def _colours_among(phrase: str) -> Rows:
    return [
        compact(
            condition=" or ".join(f"{word} {each}" for each in phrase.split(" or "))
            + " in play >= 1",
            do=[step("add", mana=f"{{{letter}}}")],
        )
        for word, letter in nouns.COLOUR_WORDS.items()
    ]


def _discounted(rows: Rows, counted: RawAmount) -> Rows:
    """One row for each price that an ability can have."""
    require(len(rows) == 1)
    price = known(re.fullmatch(r"\{(\d)\}(.+)", rows[0].get("pay", "")))
    found: Rows = []
    for less in range(int(price[1]) + 1):
        left = int(price[1]) - less
        cheaper = rows[0] | {"pay": f"{{{left}}}" * bool(left) + price[2]}
        found += only_if(f"{counted} {'==' if left else '>='} {less}", [cheaper])
    return found


def _is_outlet(context: Context, paid: Keys) -> bool:
    """Whether a sacrifice may be worth making for what it triggers."""
    return any(
        part.get("from") == "play" or re.search(r"~ (?:enters or )?(?:dies|leaves)", context.text)
        for part in paid.get("costs", [])
        if part["action"] == "move" and context.zone is None
    )


def _limited(context: Context, rows: Rows, limit: str) -> Rows:
    if limit == "once each turn":
        require(context.zone is None)
        return [each | {"once": True} for each in rows]
    if limit == "as an instant":
        # With a price, even of nothing, it cannot pay for a spell at once.
        return [{"pay": "{0}"} | each for each in rows]
    if re.fullmatch(r"as a sorcery|during your turn(?:, before attackers .*)?", limit):
        return rows
    require(limit.startswith("if "))
    context.it = ITSELF
    tests = [amounts.condition(context, part) for part in limit[3:].split(" or if ")]
    return [each for test in tests if test != NEVER for each in only_if(test, rows)]


@ability.on(r"(?:when|whenever|at) (?P<line>.+)")
def _triggered(context: Context, line: str) -> Rows:
    line, once = re.subn(r" (?:This ability triggers|Do this) only once each turn\.$", "", line)
    for comma in re.finditer(", ", line.split(". ")[0]):
        words = line[: comma.start()], line[comma.end() :]
        if (rows := attempt(_on_event, context, *words, bool(once))) is not None:
            return rows
    raise UnreadError(line)


def _on_event(context: Context, happening: str, text: str, once: bool) -> Rows:
    context.x = None
    if once:
        happening = re.sub(r"one or more (.+?) (enter|die)$", r"a \1 \2s", happening)
        happening = happening.replace("a other ", "another ")
    if happening == "the beginning of the end step" and re.match(r"(?:sacrifice|return) ~", text):
        happening = "the beginning of your end step"
    starts = attempt(event, context, happening)
    if starts == []:
        return []
    whens = {each["when"] for each in starts or []}
    context.in_combat = bool(whens & {"attacks", "attack", "hits"})
    test: str | None = ""
    if clause := re.fullmatch(r"if ([^,]+), (.+)", text):
        test, text = attempt(amounts.condition, context, clause[1]), clause[2]
    outcome = _outcome(context, text)
    if not outcome or test == NEVER:  # Then it is no matter when it happens.
        return []
    if any(each["when"] in ("dies", "leaves") and "of" not in each for each in known(starts)):
        _check_gone([{"if": test}, outcome])
    if whens & {"upkeep", "combat", "attacks", "attack", "hits", "end"}:
        # The game would keep the mana for the main phase.
        require(all(each["action"] != "add" for each in outcome.get("do", [])))
    is_own = all(
        "of" not in each and each["when"] in ("dies", "discarded") for each in known(starts)
    )
    keys = compact(source=None if is_own else context.zone, once=once)
    test = both(known(test), outcome.pop("if", ""))
    return [each | keys | outcome for each in only_if(test, known(starts))]


def _outcome(context: Context, text: str) -> Keys:
    """A trigger's optional cost and its steps. Nothing, if it does nothing to the goldfish."""
    paid: Keys = {}
    if offer := re.fullmatch(r"you may ([^.]+)\.(?: (?:If|When) you do, (.+))?", text):
        if offer[1] == "remove a counter from it" and offer[2]:  # Of any kind, so never paid.
            require(not _outcome(context, offer[2]))
            return {}
        if offer[2] and not re.search(r"Otherwise|If you don't|\. Then ", offer[2]):
            paid = attempt(cost, context, offer[1]) or {}
            text = offer[2] if paid else text
        elif "exiled card's colors" in context.text and not offer[2]:
            return cost(context, offer[1]) | {"do": [step("choose", what=IT)]}
        elif re.fullmatch(r"put an? [a-z]+ counter on ~", offer[1]):
            return cost(context, offer[1])
    found = modes(context, text)
    require(not context.is_unwanted or context.is_optional or context.lacks_target or paid)
    require(len(found) <= 1)  # The game has no choice of modes for a trigger.
    if not found or "do" not in found[0]:
        return {}
    if any(attempt(_mode, replace(context), mode) == [{}] for mode in text.split(" • ")[1:]):
        found[0]["do"] = _declinable(found[0]["do"])
    if len(found[0]["do"]) == 1 and not paid and found[0].get("if", "").endswith(">= 1"):
        del found[0]["if"]  # Without a target, its one step does nothing anyway.
    return paid | found[0]


def _declinable(steps: Steps) -> Steps:
    """A mode beside one that does nothing is an offer: nobody is forced to pay its price."""
    first, *rest = steps
    if first["action"] == "move" and first.get("from") in ("hand", "play"):
        require(all("that many" in str(each) for each in rest))
        return [first | {"may": True}, *rest]
    return steps


def chapter(context: Context, text: str) -> Steps:
    """The steps of a Saga's chapter, or of a Class's new level."""
    outcome = _outcome(context, text)
    require(outcome.keys() <= {"do"})
    steps: Steps = outcome.get("do", [])
    return steps


def sweeps_on_entering(context: Context, line: str) -> bool:
    """Whether a permanent is a sweeper and no more, like one that exiles all cheap permanents."""
    found = re.fullmatch(r"When ~ enters, (.+)", line)
    if not found or context.has_type("Creature", "Land", "Planeswalker"):
        return False
    return attempt(read_steps, context, found[1]) == [] and context.is_unwanted
