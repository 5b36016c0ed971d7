"""Reads one face of a card, line by line, and keeps what is not understood from flattering it."""

import re
from dataclasses import dataclass, field

from pydantic import ValidationError

from deckopt.cards.effects.reader import abilities, opponent, wording
from deckopt.cards.effects.reader.grammar import (
    ITS_HOST,
    ITSELF,
    THAT,
    THEIRS,
    Context,
    DeckTraits,
    Keys,
    Rows,
    Steps,
    attempt,
    compact,
    move_this,
    only_if,
    require,
    row,
    step,
)
from deckopt.cards.effects.reader.keywords import NAMED, keyword
from deckopt.cards.effects.reader.permanents import AS_PRINTED
from deckopt.cards.effects.reader.statics import TAPPED, read_statics
from deckopt.cards.effects.symbols import ANY_COLOUR, COLOURS
from deckopt.cards.effects.vocabulary import THIS, Effect

_CHAPTERS = ["I", "II", "III", "IV", "V", "VI"]
_CHAPTER = "(?:" + "|".join(_CHAPTERS) + ")"
_NEXT_LEVEL = step("charge", what=THIS)
# A line that a player may ignore: a keyword with a price, or an activated ability.
_OPTION = r"(?!Echo|Cumulative|Choose)[A-Z][\w' -]*(?: \d+)?(?:[ —]\{.*\}|—.*)|[^.\"]*: .*"
_KEYWORD = r"[A-Z][\w' -]*"
_LIFE = re.compile(r"damage to you|you lose (?:the flip|\w+ life)")
_NEEDS_AN_ENEMY = r"When(?:ever)? (?:~ (?:dies|is dealt|blocks|becomes blocked)|[^,]*opponent )"
# Rules that bind every player. A permanent that does no more is cast only to hinder an opponent.
_LOCK = (
    r"Whenever a player casts a spell[^.]*, counter that spell\.|Nonbasic lands (?:are \w+|don't "
    r"untap during their controllers' untap steps)\.|(?:As long as ~ is untapped, e|E)ach spell "
    r"that would cost less than [\w ]+\.|Creatures with power greater than [\w ]+ can't attack\."
    r"|Each player can't cast more than one (?:\w+ )?spell each turn\."
)
# An optional price, which changes nothing in a spell that does nothing.
_EXTRA_PRICE = (
    r"As an additional cost to cast ~, you may (?:collect evidence \d+|exile any number of \w+ "
    r"cards from your hand\. ~ costs \{2\} less to cast for each card exiled this way)\."
)
_DRAWBACKS = (
    r"^(?:Echo|Cumulative|Fading|Vanishing|Phasing|Champion|Decayed|Cast ~ only|Spend only|Skip)",
    r"additional cost to cast ~, (?!you may)|(?<!opponents cast) costs? \S+ more",
    r'(?<!may )(?<!ever you )(?<!")\b[Ss]acrifice (?:~|it|an?|all|two|three|that|each|any)(?!\w)',
    r"(?<!may )(?<!ever you )(?<!you to )(?<!you do, )\bdiscard (?:a|your|two|three)\b",
    r"(?<!may )(?:return|exile|shuffle) (?:~|an? [\w ]+ you control)(?! from)(?!, then)",
    r"(?:~|creature) (?:doesn't untap|gets -)|creature can't attack|don't untap|isn't a creature",
    r"(?:~|it) enters (?:tapped|with [\w ]+ (?:-1/-1|stun))|~ would enter|-1/-1 counters? on ~",
    r"\b[Yy]ou (?:lose|can't|skip)\b|damage to you\b|(?:[Pp]layers|Each player) can't",
    r"shuffles it into their|put ~ on (?:top|the bottom)|don't, blight|stun counters? on ~",
    r"it doesn't untap during your|it's a land|control of an opponent|(?<![Uu]n)(?<!you )tap ~",
    r"(?<!may )return \w+ to its owner's hand|to an opponent, prevent that damage",
    r"gains control of ~|opponent gains|(?<!may )(?:destroy|exile) (?:all|each)|you control get -",
)


@dataclass
class Reading:
    """One face or token, as far as it has been read."""

    side: Keys
    lines: list[str]
    deck: DeckTraits
    rows: Rows = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    hurts_to_tap: bool = False
    level: int = 0  # How many levels of a Class the lines so far have opened.

    def context(self, line: str = "") -> tuple[Context, str]:
        """A fresh context for a line, and the line without its quotations."""
        text, cost = "\n".join(self.lines), self.side.get("cost", "")
        line, quotes = wording.without_quotes(line)
        context = Context(self.deck, self.side.get("types", ""), cost, text, self._token, quotes)
        context.x = "x" if "X" in cost else None
        is_harmful = re.search(rf"Enchanted \w+ (?:{opponent.HARM})|You control enchanted", text)
        is_harmful = is_harmful or re.search(r"Enchant .* opponent|, tap enchanted", text)
        context.host = THEIRS if is_harmful and "Enchant creature you" not in text else ITS_HOST
        return context, line

    def has_type(self, *words: str) -> bool:
        return any(word in self.side.get("types", "").split() for word in words)

    def _token(self, side: Keys, lines: list[str]) -> Keys:
        read, unread = read_side(side, lines, self.deck)
        require(not unread and "named ~" not in str(lines))  # That names the card, not its token.
        return read


def read_side(side: Keys, lines: list[str], deck: DeckTraits) -> tuple[Keys, list[str]]:
    """The side with the keywords and effects of the lines, and the lines that are left unread."""
    reading = Reading(side, lines, deck, [*side.get("effects", [])], [*side.get("keywords", [])])
    is_spell = reading.has_type("Instant", "Sorcery")
    left = [line for line in lines if not _read_line(reading, line)]
    if is_spell:
        left = _read_spell(reading, left)
    elif reading.has_type("Saga"):
        left = _read_saga(reading, left)
    elif left and _is_only_a_lock(reading, left):
        reading.keywords.append("reactive")
        left = []
    for line in left:
        _keep_mana(reading, line)
    if any("~ can't attack" in line for line in left):
        reading.keywords.append("defender")
    if any(_is_drawback(line) for line in left):
        _assume_the_worst(reading, only_life=not any(_is_drawback(_LIFE.sub("", t)) for t in left))
    return _finished(reading), left


def _read_line(reading: Reading, line: str) -> bool:
    context, text = reading.context(line)
    words = re.split(r"[,;] ", text) if "—" not in text else [text]
    if text == "Storm" and not reading.has_type("Instant", "Sorcery"):
        return False  # The game does not copy permanents.
    named = [word.lower() for word in words if word.lower() in NAMED]
    rows = attempt(_keywords, context, [word for word in words if word.lower() not in NAMED])
    if rows is not None:
        reading.keywords += named
    elif text == "Changeling":
        types = dict.fromkeys([*context.types.split(), *reading.deck.creature_types])
        reading.side = reading.side | {"types": " ".join(types)}
        rows = []
    elif text == "~ doesn't untap during your untap step.":
        reading.keywords.append("stays tapped")
        rows = []
    elif text == "Whenever ~ becomes tapped, it deals 1 damage to you.":
        reading.hurts_to_tap, rows = True, []
    elif level := re.fullmatch(r"((?:\{\w+\})+): Level \d", text):
        test = f"charge == {reading.level}"
        reading.rows.append(row("activated", _NEXT_LEVEL, pay=level[1], condition=test))
        reading.level += 1
        return True
    elif reading.level and (reached := re.fullmatch(r"When ~ becomes level \d, (.+)", text)):
        steps = attempt(abilities.chapter, context, reached[1])
        opens = next(each for each in reversed(reading.rows) if _NEXT_LEVEL in each.get("do", []))
        opens["do"] += steps or []
        return steps is not None
    else:
        rows = _abilities(reading, context, text)
    if rows is None or not _are_valid(rows):
        return False
    reading.rows += only_if(f"charge >= {reading.level}" * bool(reading.level), rows)
    return True


def _is_only_a_lock(reading: Reading, left: list[str]) -> bool:
    does_more = any(each["when"] != "static" or "charge" not in str(each) for each in reading.rows)
    is_lock = all(re.fullmatch(_LOCK, line) for line in left)
    return is_lock and not does_more and not reading.has_type("Creature", "Land", "Planeswalker")


def _keep_mana(reading: Reading, line: str) -> None:
    """A mana ability that is listed as unread still makes its mana, if the rest does not bar it."""
    line = line.replace(" that a land an opponent controls could produce", "")
    found = re.fullmatch(r'([^.:"]*\{T\}[^.:]*: Add [^.]*\.)(.*)', line)
    if found and not re.search(r"\bonly\b|can't|untap|[Ss]acrifice|[Rr]eturn ~", found[2]):
        _read_line(reading, found[1])


def _keywords(context: Context, words: list[str]) -> Rows:
    return [each for word in words for each in keyword(context, word)]


def _abilities(reading: Reading, context: Context, text: str) -> Rows | None:
    is_spell = reading.has_type("Instant", "Sorcery")
    rows = None
    # On a spell, "whenever" and "at" start something that lasts, and belong to its own text.
    if not is_spell or re.match(r"When you cast ~|[^.]*~[^.]*: ", text):
        rows = attempt(abilities.ability, context, text)
    if rows is None:
        rows = attempt(read_statics, context, text)
    if rows is None and abilities.sweeps_on_entering(context, text):
        reading.keywords.append("reactive")
        return []
    return rows


def _read_spell(reading: Reading, lines: list[str]) -> list[str]:
    """What an instant or a sorcery does is one text, however many lines it has."""
    plain = [line for line in lines if not re.fullmatch(_EXTRA_PRICE, line)]
    if plain != lines and _spell_modes(reading, plain) in ([], [{}]):
        lines = plain
    extras = [line for line in lines if re.fullmatch(f"{_OPTION}|{_KEYWORD}", line)]
    body = [line for line in lines if line not in extras]
    found, left = _spell_modes(reading, body), []
    if found is None and "target" not in " ".join(body).lower():
        left = [line for line in body if not _spell_modes(reading, [line])]
        found = _spell_modes(reading, [line for line in body if line not in left])
    if found is None or len(left) == len(body) > 0:
        reading.rows = [each for each in reading.rows if each.get("when") != "kicker"]
        return lines
    reading.keywords += ["reactive"] * (not found)
    for line in extras[:]:
        if (changed := attempt(_spell_keyword, reading.context()[0], line, found)) is not None:
            found = changed
            extras.remove(line)
    reading.rows = [*filter(None, found), *reading.rows]
    return left + extras


def _spell_modes(reading: Reading, lines: list[str]) -> Rows | None:
    context, text = reading.context(" ".join(lines))
    has_cost = any(each.get("when") == "additional" for each in reading.rows)
    context.it = THAT if has_cost else None
    found = attempt(abilities.modes, context, text)
    return found if found is None or _are_valid(found) else None


def _spell_keyword(context: Context, line: str, modes: Rows) -> Rows:
    """Keywords that change or repeat what the spell does."""
    name, _, price = line.partition(" ")
    steps = [each for mode in modes for each in mode.get("do", [])]
    if name in ("Overload", "Replicate", "Entwine", "Escalate", "Rebound") and not steps:
        return modes
    if name == "Rebound":  # A row of its own, so that the second casting does not rebound again.
        again = step("later", at="upkeep", do=[step("cast", what=THIS)])
        return [*modes, row("alternative", move_this("exile"), again, pay=context.cost)]
    if name == "Overload":  # Its steps follow the spell's, which does no harm if they only set.
        require(all(each["action"] == "base" for each in steps))
        return [*modes, row("alternative", *(each | {"each": True} for each in steps), pay=price)]
    require(name == "Buyback" and price.startswith("{") and "kick" not in context.text.lower())
    back = move_this("hand", condition="kicked >= 1")
    return [*(m | {"do": [*m.get("do", []), back]} for m in modes), row("kicker", pay=price)]


def _read_saga(reading: Reading, lines: list[str]) -> list[str]:
    chapters: dict[int, Steps] = {}
    left = []
    for line in lines:
        found = re.fullmatch(rf"({_CHAPTER}(?:, {_CHAPTER})*) — (.+)", line)
        numbers = [_CHAPTERS.index(n) + 1 for n in found[1].split(", ")] if found else []
        steps = _chapter(reading, found[2], numbers[0]) if found else None
        chapters |= dict.fromkeys(numbers, steps or [])
        left += [line] * (steps is None)
    reading.rows.append(row("static", _NEXT_LEVEL))
    for number, steps in chapters.items():
        do = [*steps, *[move_this("graveyard")] * (number == max(chapters))]
        if number > 1:
            reading.rows.append(row("main", _NEXT_LEVEL, *do, condition=f"charge == {number - 1}"))
        elif do:
            reading.rows.append(row("enters", *do))
    return left


def _chapter(reading: Reading, line: str, number: int) -> Steps | None:
    if gained := re.fullmatch(r'~ gains "(.+)"', line):
        context, text = reading.context(re.sub(r"(?<= )'(.*)'$", r'"\1"', gained[1]))
        rows = attempt(abilities.ability, context, text)
        reading.rows += only_if(f"charge >= {number}" * (number > 1), rows or [])
        return None if rows is None else []
    context, text = reading.context(line)
    context.it, context.x = ITSELF, None
    steps = attempt(abilities.chapter, context, re.sub(r"^[A-Z][\w' !]+ — ", "", text))
    return steps if steps is not None and _are_valid([row("main", *steps)]) else None


def _are_valid(rows: Rows) -> bool:
    try:
        for each in rows:
            Effect.model_validate(_completed(each, {}))
    except ValidationError:
        return False
    return len(rows) <= 12


def _is_drawback(line: str) -> bool:
    is_avoided = re.fullmatch(_OPTION, line) or re.match(_NEEDS_AN_ENEMY, line)
    return not is_avoided and any(re.search(sign, line) for sign in _DRAWBACKS)


def _assume_the_worst(reading: Reading, only_life: bool) -> None:
    """A creature stays at home, and a land enters tapped and makes one mana at most."""
    kept = [each for each in reading.rows if each.get("from") == "hand"]
    if only_life:  # That does not get in the way of its mana.
        kept += [each for each in reading.rows if each not in kept and _bears_on_mana(each)]
    elif reading.has_type("Land"):
        made = "".join(s["mana"] for r in reading.rows for s in r.get("do", []) if "mana" in s)
        colours = [colour for colour in COLOURS if colour in made.replace("any", ANY_COLOUR)]
        one = row("activated", step("add", mana=f"{{{'/'.join(colours)}}}"), tap=True)
        kept += [TAPPED, *[one] * bool(colours)]
    reading.rows = kept
    reading.keywords = [word for word in reading.keywords if word in ("stays tapped", "reactive")]
    reading.keywords += ["defender"] * reading.has_type("Creature")


def _bears_on_mana(each: Keys) -> bool:
    return any(done["action"] in ("add", "tap", "choose") for done in each.get("do", []))


def _finished(reading: Reading) -> Keys:
    rows = reading.rows
    if reading.hurts_to_tap:
        rows = [r | {"do": [*r["do"], step("life", -1)]} if "tap" in r else r for r in rows]
    if "kicked" not in str(rows):
        rows = [each for each in rows if each.get("when") != "kicker"]
    # The last row to trigger resolves first, and an Aura's other rows need its host.
    rows = sorted(rows, key=lambda each: each.get("do", [{}])[0].get("action") == "attach")
    side = reading.side | compact(keywords=list(dict.fromkeys(reading.keywords)))
    if side.get("toughness") == 0 and re.search(r"'pump'|'base'", str(rows)):
        del side["toughness"]  # The game sees only counters, and would let it die.
    lasting = [each for each in rows if AS_PRINTED not in str(each)]
    printed = side | compact(effects=lasting)
    return side | compact(effects=[_completed(each, printed) for each in rows])


def _completed(part: Keys, printed: Keys) -> Keys:
    """Fills in the sides that are the card itself with some changes."""
    if "do" in part:
        return part | {"do": [_completed(each, printed) for each in part["do"]]}
    if AS_PRINTED not in part.get("card", {}):
        if part.get("action") == "become":
            return part | {"card": compact(name=printed.get("name")) | part["card"]}
        return part
    card = printed | part["card"]
    for key in ("keywords", "effects"):
        card |= compact(**{key: [*printed.get(key, []), *part["card"].get(key, [])]})
    types = f"{printed.get('types', '')} {part['card'].get('types', '')}".split()
    card |= {"types": " ".join(dict.fromkeys(types))} | compact(name=printed.get("name"))
    del card[AS_PRINTED]
    if not card.get("cost"):
        card.pop("cost", None)
    return part | {"card": card}
