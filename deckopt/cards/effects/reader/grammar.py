"""What the grammar is made of: tables of patterns, and what is known while one ability is read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from deckopt.cards.effects.vocabulary import HOST, IT, THIS

# Steps, rows and sides are plain keys and values, as users write them.
Keys = dict[str, Any]
Steps = list[Keys]
Rows = list[Keys]
RawAmount = int | str  # Such as 3 or "2 * domain".

ITSELF: Keys = {"what": THIS}
THAT: Keys = {"what": IT}
ITS_HOST: Keys = {"what": HOST}
THEIRS: Keys = {"what": "the opponent's"}  # Never written: what happens to it is no step.
SEEN: Keys = {"from": "seen"}

_ALIASES = {"source": "from", "condition": "if"}
_DEFAULTS = {"amount": 1, "what": "card", "when": "resolves"}
_SLOTS = {
    "mana": r"(?:\{[\dWUBRGCXP/]+\})+",
    "number": r"(?:\d+|X|an?|one|two|three|four|five|six|seven|eight|nine|ten|thirteen|twenty)",
}
_Result = TypeVar("_Result")
_Reader = TypeVar("_Reader", bound=Callable[..., Any])


class UnreadError(Exception):
    """The words are not understood, or the vocabulary cannot say what they mean."""


class DeckTraits(NamedTuple):
    """What some cards ask of the deck around them."""

    identity: frozenset[str] = frozenset()  # The commander's colours.
    tribe: str = ""  # The creature type that its player would choose.
    creature_types: tuple[str, ...] = ()  # All that occur in it, which a changeling has.


@dataclass
class Context:
    """What the words so far have settled. A pattern that fails leaves it as it was."""

    deck: DeckTraits
    types: str  # The type line of the face or the token.
    cost: str
    text: str  # All of its lines.
    read_side: Callable[[Keys, list[str]], Keys]  # Gives a token the abilities in some lines.
    quotes: tuple[str, ...] = ()  # Abilities in quotation marks, which the text has as "0", "1".
    host: Keys | None = None  # Whose permanent an Aura or Equipment is on.
    it: Keys | None = None  # What "it" and "that creature" mean.
    picked: Keys | None = None  # The last target, for a sentence that replaces its step.
    player: str = ""  # Who "that player" is: "you" or "opponent".
    x: RawAmount | None = None
    many: RawAmount | None = None  # What "that many" means, if the trigger says.
    last: Steps = field(default_factory=list)  # The steps of the clause before.
    has_seen: bool = False  # Cards were looked at or milled.
    zone: str | None = None  # Where the card must be, if not where it usually is.
    needs: tuple[str, ...] = ()  # Tests that its targets exist.
    in_combat: bool = False
    is_entering: bool = False  # The permanent does not count itself yet.
    lacks_target: bool = False  # Only an opponent who plays would offer one.
    is_unwanted: bool = False  # It sweeps your own side too, or helps the opponent.
    is_optional: bool = False

    def has_type(self, *words: str) -> bool:
        return any(word in self.types.split() for word in words)


@dataclass
class _Rule:
    pattern: str
    read: Callable[..., Any]

    @cached_property
    def regex(self) -> re.Pattern[str]:
        def group(slot: re.Match[str]) -> str:
            return f"(?P<{slot[1]}>{_SLOTS.get(slot[2] or slot[1], '.+?')})"

        slot = r"(?<!\?P)<(\w+)(?::(\w+))?>"
        return re.compile(re.sub(slot, group, self.pattern), re.IGNORECASE)


class Rules(Generic[_Result]):
    """Patterns, each with the function that reads it. The first that reads all the words wins.

    In a pattern, `<name>` stands for any words, which the function gets as the argument `name`.
    `<mana>` and `<number>`, or `<name:mana>` and `<name:number>`, stand only for such.
    """

    def __init__(self) -> None:
        self._rules: list[_Rule] = []

    def on(self, *patterns: str) -> Callable[[_Reader], _Reader]:
        def register(read: _Reader) -> _Reader:
            self._rules += [_Rule(pattern, read) for pattern in patterns]
            return read

        return register

    def means(self, meanings: dict[str, _Result]) -> None:
        """Patterns that always mean the same."""
        for pattern, meaning in meanings.items():
            self.on(pattern)(lambda _, meaning=meaning: meaning)

    def ignores(self: "Rules[list[Keys]]", *patterns: str) -> None:
        """Patterns that come to no step, or no row."""
        self.on(*patterns)(lambda _: [])

    def include(self, *others: "Rules[_Result]") -> None:
        self._rules += [rule for other in others for rule in other._rules]

    def __call__(self, context: Context, text: str) -> _Result:
        for rule in self._rules:
            if match := rule.regex.fullmatch(text):
                words = {name: part for name, part in match.groupdict().items() if part}
                found: _Result | None = attempt(rule.read, context, **words)
                if found is not None:
                    return found
        raise UnreadError(text)


def attempt(
    read: Callable[..., _Result], context: Context, /, *words: Any, **named: Any
) -> _Result | None:
    """What `read` makes of the words, or None."""
    before = vars(context).copy()
    try:
        return read(context, *words, **named)
    except UnreadError:
        vars(context).update(before)
        return None


def require(is_met: object) -> None:
    if not is_met:
        raise UnreadError


def known(value: _Result | None) -> _Result:
    if value is None:
        raise UnreadError
    return value


def compact(**keys: Any) -> Keys:
    """Without the keys that have their default."""
    return {
        _ALIASES.get(key, key): value
        for key, value in keys.items()
        if (value != _DEFAULTS[key] if key in _DEFAULTS else value)
    }


def step(action: str, amount: RawAmount = 1, **keys: Any) -> Keys:
    return compact(action=action, amount=amount, **keys)


def row(when: str, *do: Keys, **keys: Any) -> Keys:
    return compact(when=when, **keys, do=list(do))


def move_this(to: str, **keys: Any) -> Keys:
    return step("move", what=THIS, to=to, **keys)


def both(*tests: str) -> str:
    return " and ".join(dict.fromkeys(filter(None, tests)))


def only_if(test: str, parts: list[Keys]) -> list[Keys]:
    """Steps or rows, each under one more test."""
    return [part | compact(condition=both(test, part.get("if", ""))) for part in parts]
