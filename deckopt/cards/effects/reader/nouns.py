"""Noun phrases, such as "up to two target nonland permanents you control"."""

import re
from dataclasses import dataclass

from deckopt.cards.card import BASIC_TYPES, COLOURS
from deckopt.cards.effects.reader.grammar import (
    ITS_HOST,
    ITSELF,
    THAT,
    THEIRS,
    Context,
    Keys,
    RawAmount,
    UnreadError,
    compact,
    known,
    require,
)

_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
NUMBERS = {word: n for n, word in enumerate(_NUMBERS)} | {
    "a": 1, "an": 1, "no": 0, "thirteen": 13, "twenty": 20,
}  # fmt: skip
COLOUR_WORDS = {name.lower(): letter for letter, name in COLOURS.items()}
PRONOUN = (
    r"it|them|they|that (?:creature|card|permanent|land|token|artifact|spell)"
    r"|those (?:creatures|cards|permanents|lands)|the (?:token|creature)"
)
HOST_NOUN = r"(?:enchanted|equipped) (?:creature|land|permanent|artifact|Forest)"

_TYPES = {
    "artifact", "battle", "creature", "enchantment", "instant", "land", "planeswalker", "sorcery",
    "kindred", "permanent", "token", "card", "spell",
}  # fmt: skip
_ADJECTIVES = {
    *COLOUR_WORDS, "colorless", "monocolored", "multicolored", "basic", "legendary", "snow",
    "historic", "attacking", "1/1",
}  # fmt: skip
# What a phrase cannot ask. That is no matter if the card is the opponent's.
_STATES = {"tapped", "untapped", "blocking", "blocked", "nonattacking", "non-outlaw", "face-up"}
_NOT_SUBTYPES = r"[A-Z]\w+(?:ed|(?<!l)ing)|Commanders?|Face-\w+|Outlaws?|Th\w{1,3}|The|Each|All|X"
_PLURALS = {
    r"(el|wol|dwar)ves$": r"\1f",
    r"(sorcer|all|mercenar|arm|harp)ies$": r"\1y",
    r"(x|ch|o|us)es$": r"\1",
    r"^mice$": "mouse",
    r"(?<!plain)(?<!cyclop)(?<![us'])s$": "",
}
_COUNT = rf"{'|'.join(NUMBERS)}|\d+|X"
_NOUN = re.compile(
    r"(?:(?P<each>all |each (?!of ))|(?:each of )?(?:(?P<any>any number of )|"
    rf"(?P<up_to>up to |one or )?(?P<count>{_COUNT}) ))?"
    r"(?P<other>(?:an)?other )?(?P<target>target )?(?P<rest>.+)",
    re.IGNORECASE,
)
_OWNERS = {
    r"you (?:control|own)": "you",
    r"(?:an|target|each) opponent controls|your opponents control|you don't control|defending "
    r"player controls|that player(?: or that planeswalker's controller)? controls": "opponent",
    r"target player controls|on the battlefield": "",
}
_COMPARISON = r"with (mana value|power|toughness) (\d+|X)(?: or (less|greater))?"
_QUALITIES = {
    r"with (flying|haste|defender|infect|lifelink|vigilance)": r"\1",
    r"without (flying|haste|defender)": r"non\1",
    r"named ~": "namesake",
    r"with mana cost \{0\} or \{1\}": "nonland mv<=1",
    r"with mana value equal to the number of \w+ counters on ~": "mv=charge",
    r"that's one or more colors": "noncolorless",
}
_VAGUE = (
    r"with (?:power or toughness|total power and toughness) \d+ or (?:less|greater)"
    r"|with (?:mana value|power|toughness) (?:less|greater) than(?: or equal to)? [\w~'{} ]+?"
    r"|with(?:out)? an? \S+ counter on it|that (?:was dealt|dealt) damage this turn"
    r"|with the (?:greatest|least) (?:power|mana value|toughness)|of their choice"
)


@dataclass(frozen=True)
class Noun:
    phrase: str
    count: RawAmount  # 1 where no number is given.
    owner: str  # "you", "opponent", or nothing if it does not say.
    is_target: bool
    is_each: bool  # "Each", "all" or a bare plural.
    is_optional: bool  # "Up to" or "any number of".
    is_exact: bool  # Whether the phrase says all that the words did.


def number(context: Context, word: str) -> RawAmount:
    if word == "X":
        return known(context.x)
    require(whole(word) < 100)
    return whole(word)


def whole(word: str) -> int:
    return int(word) if word.isdecimal() else known(NUMBERS.get(word.lower()))


def noun(context: Context, text: str) -> Noun:
    parts = known(_NOUN.fullmatch(text))
    rest, owner, is_exact = parts["rest"], "", True
    extra = ["other"] * bool(parts["other"])
    tribe: list[str] = []
    while True:  # Take off what follows the head, last first.
        if match := re.fullmatch(rf"(.+) {_COMPARISON}", rest):
            sign = {"less": "<=", "greater": ">=", None: "="}[match[4]]
            extra.append(f"{match[2].replace('mana value', 'mv')}{sign}{match[3].lower()}")
            is_exact &= match[3] != "X" or (extra[-1] == "mv<=x" and context.x == "x")
        elif found := _ending(rest, _OWNERS):
            match, owner = found
        elif found := _ending(rest, _QUALITIES):
            match = found[0]
            extra.append(re.sub(r"\\1", match.groups()[-1], found[1]))
        elif match := re.fullmatch(r"(.+) of the chosen type", rest):
            require(not re.search(r"[Cc]hoose (?!a creature type)", context.text))
            tribe = [context.deck.tribe.lower()]
        elif match := re.fullmatch(rf"(.+?) (?:{_VAGUE})", rest):
            is_exact = False
        else:
            break
        rest = match[1]
    choices = _choices(rest)
    is_exact &= not (extra and re.search(r" or an? ", rest))  # It is unclear what is qualified.
    is_exact &= not any(word in _STATES for choice in choices for word in choice)
    is_plural = rest.split()[-1].lower() != _singular(rest.split()[-1].lower())
    is_bare = not (parts["count"] or parts["any"] or parts["target"])
    is_bare &= (parts["other"] or "").lower() != "another "
    count = parts["count"] or "one"
    return Noun(
        " or ".join(dict.fromkeys(_phrase([*extra, *choice, *tribe]) for choice in choices)),
        "all" if parts["any"] or parts["each"] else number(context, count),
        owner,
        bool(parts["target"]),
        bool(parts["each"]) or (is_bare and (is_plural or owner != "")),
        bool(parts["any"] or parts["up_to"]),
        is_exact,
    )


def yours(context: Context, text: str) -> Noun:
    """Cards of yours, which the phrase must describe in full."""
    found = noun(context, text)
    require(found.is_exact and found.owner != "opponent")
    return found


def phrase(context: Context, text: str) -> str:
    return yours(context, text).phrase


def subject(context: Context, text: str) -> Keys:
    """The keys of a step that does something good to a permanent."""
    if (found := named(context, text)) is not None:
        return found
    cards = noun(context, text)
    if cards.owner == "opponent":
        return theirs(context, text)
    require(cards.is_exact and (cards.is_each or cards.count == 1))
    # In a phrase, "other" means other than this card, and cannot set two targets apart.
    is_second = context.picked not in (None, ITSELF, THAT, ITS_HOST)
    require(not (is_second and cards.is_target and "other" in cards.phrase.split()))
    if cards.owner == "you":
        must_exist(context, cards, "play")
    return compact(what=cards.phrase, each=cards.is_each)


def named(context: Context, text: str) -> Keys | None:
    """This card, its host, or what a pronoun stands for. None for other words."""
    if text == "~":
        return ITSELF
    if re.fullmatch(HOST_NOUN, text, re.IGNORECASE):
        return known(context.host)
    if re.fullmatch(PRONOUN, text, re.IGNORECASE):
        require(context.it is not ITSELF or text.lower() == "it")
        return known(context.it)
    return None


def theirs(context: Context, text: str) -> Keys:
    """What something bad is done to, which must be the opponent's or sweep both sides."""
    if (found := named(context, text)) is not None:
        require(found is THEIRS)
        return THEIRS
    for part in re.split(r",? and (?=(?:up to \w+ )?(?:other )?target|all |each )", text):
        cards = noun(context, part)
        require(cards.owner != "you" and (cards.is_target or cards.is_each))
        if cards.is_each:
            context.is_unwanted |= cards.owner != "opponent" and "target player" not in part
        elif cards.is_optional:
            context.is_optional = True
        elif "spell" in part.split() and "permanent" not in part:
            context.lacks_target = True
        else:
            context.lacks_target |= not any(map(_goldfish_has, cards.phrase.split(" or ")))
    context.it, context.player = THEIRS, "opponent"
    return THEIRS


def must_exist(context: Context, cards: Noun, zone: str) -> None:
    if cards.is_target and not cards.is_optional:
        least = cards.count if isinstance(cards.count, int) else 1
        context.needs += (f"{cards.phrase} in {zone} >= {least}",)


def _goldfish_has(choice: str) -> bool:
    """It has a creature and a land, which stay at home."""
    words = set(choice.split())
    is_busy = words & {"attacking", "blocking", "blocked", "tapped"}
    return bool(words & {"creature", "land", "permanent"}) and not is_busy


def _ending(text: str, endings: dict[str, str]) -> tuple[re.Match[str], str] | None:
    for ending, meaning in endings.items():
        if match := re.fullmatch(rf"(.+) (?:{ending})", text):
            return match, meaning
    return None


def _choices(text: str) -> list[list[str]]:
    """Spells out "basic Plains or Island card" and "red or green creature" as whole choices."""
    text = re.sub(r"\b(non[\w-]+), (?=non)", r"\1 ", text, flags=re.IGNORECASE)
    parts = re.split(r",? (?:and/or|or|and) |, ", text)
    choices = [[_word(word) for word in re.sub(r"^an? ", "", part).split()] for part in parts]
    require(all(choices))
    first, last = choices[0], choices[-1]
    is_shared = not re.search(r" an? |cards?,? (?:and|or)|spells?,? (?:and|or)", text)
    if is_shared and all(len(choice) == 1 for choice in choices[:-1]):
        if _kind(first[0]) == _kind(last[0]) != "type" or last[-1] == "token":
            choices = [choice + last[1:] for choice in choices[:-1]] + [last]
    elif is_shared and len(choices) > 1 and _kind(last[0]) != "adjective":
        shared = [word for word in first[:-1] if _kind(word) == "adjective"]
        if "basic" not in shared or first[-1].title() in BASIC_TYPES:
            choices = [first] + [shared + choice for choice in choices[1:]]
    require(all(_kind(choice[-1]) != "adjective" for choice in choices))
    return choices


def _kind(word: str) -> str:
    if word in _ADJECTIVES or word in _STATES or word.startswith("non"):
        return "adjective"
    return "type" if word in _TYPES else "subtype"


def _word(text: str) -> str:
    """In lower case and singular. Only a subtype has a capital."""
    word = text.lower()
    if word in _STATES or word in _ADJECTIVES:
        return word
    if word.startswith("non"):
        return "non" + _word(text[3:].lstrip("-"))
    is_subtype = re.fullmatch(r"[A-Z][a-zA-Z'-]+", text) and not re.fullmatch(_NOT_SUBTYPES, text)
    if _singular(word) in _TYPES or is_subtype:
        return _singular(word)
    raise UnreadError(text)


def _singular(word: str) -> str:
    for plural, singular in _PLURALS.items():
        if re.search(plural, word):
            return re.sub(plural, singular, word)
    return word


def _phrase(words: list[str]) -> str:
    telling = [word for word in dict.fromkeys(words) if word not in ("card", "spell", "")]
    return " ".join(telling + ["card"] * (telling in ([], ["other"])))
