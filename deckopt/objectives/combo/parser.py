"""Reads a condition such as `Gamma >= 1 and not (Driver + "Black Lotus" > 2)`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from deckopt.cards.names import fold, quoted
from deckopt.errors import InputError
from deckopt.objectives.combo.condition import Condition, all_of, any_of, at_least, negate
from deckopt.objectives.combo.vocabulary import Vocabulary

LONGEST = 10_000
DEEPEST = 40
_LARGEST = 10**9
_COMPARISONS = (">=", ">", "<=", "<", "==", "!=")

_SIGN = re.compile(r"(?i)(?:and|or|not)(?![\w'’-])|[<>=!]=|=[<>]|<>|&&?|\|\|?|[-−+*×(),<>=!≥≤≠]")
_SYNONYMS = {">=": "=> ≥", "<=": "=< ≤", "==": "=", "!=": "<> ≠", "-": "−", "*": "×"}
_SYNONYMS |= {"and": "&& &", "or": "|| |", "not": "!"}
_SPELLINGS = {other: sign for sign, others in _SYNONYMS.items() for other in others.split()}
_QUOTED = re.compile(r"""(?:"(.*?)"|[“”„](.*?)[“”]|['‘’](.*?)['’])(?!\w)""")
_NUMBER = re.compile(r"[0-9]+(?![\w.]|-[^\W\d])")
_RANGE = re.compile(r"([0-9]{1,6})(?:[-–]|\.\.)([0-9]{1,6})(?![\w-])")
_NAME_END = re.compile(r"(?<=\S)(?![\w'’])")
_PASSCODE = 3  # With this many digits, a number that is a card's name means the card.
_UNKNOWN_END = re.compile(r"(?i)\s(?:and|or|not)\s|[+*()<>=≥≤≠&|]|!=|\s-\s|$")


class Token(NamedTuple):
    text: str  # A sign in its standard spelling; else as it was written.
    start: int
    cards: frozenset[int] | None = None  # For a name or a group.
    number: int | None = None


def split_tokens(text: str, vocabulary: Vocabulary, place: str) -> Iterator[Token]:
    if len(text) > LONGEST:
        raise InputError(f"{place.capitalize()} is over {LONGEST:,} letters long. Use groups.")
    reach = min(200, 10 + max(map(len, vocabulary.names), default=0))
    start = len(text) - len(text.lstrip())
    while start < len(text):
        token, end = _next_token(text, start, reach, vocabulary, place)
        yield token
        start = len(text) - len(text[end:].lstrip())


def _next_token(
    text: str, start: int, reach: int, vocabulary: Vocabulary, place: str
) -> tuple[Token, int]:
    sign, number = _SIGN.match(text, start), _NUMBER.match(text, start)
    # The longest name wins, so "Wrenn and Six" and "1-drop" need no quotes.
    is_passcode = number and len(number[0]) >= _PASSCODE and number[0] in vocabulary.names
    shortest = match.end() if (match := sign or number) and not is_passcode else start
    window = text[shortest : start + reach + 1]
    ends = [shortest + end.start() for end in _NAME_END.finditer(window)]
    for end in reversed(ends):
        if end <= start + reach and (cards := vocabulary.find(text[start:end])) is not None:
            return Token(text[start:end], start, cards), end
    if sign:
        return Token(_SPELLINGS.get(sign[0], sign[0].lower()), start), sign.end()
    if span := _RANGE.match(text, start):
        raise InputError(
            f"{quoted(span[0])} in {place} looks like a range. Write it like "
            f'"{span[1]} <= A <= {span[2]}"; or, to subtract, put spaces around the sign.'
        )
    if number:
        if len(number[0]) > 6:
            raise InputError(
                f"{quoted(number[0])} in {place} is too large. Quote it if it is a name."
            )
        return Token(number[0], start, number=int(number[0])), number.end()
    if quote := _QUOTED.match(text, start):
        name = quote[quote.lastindex or 0]
        return Token(name, start, vocabulary.require(name, place)), quote.end()
    if text[start] in "\"'“‘":
        raise InputError(f"The quote at position {start + 1} of {place} is never closed.")
    stop = _UNKNOWN_END.search(text, start + 1)
    raise vocabulary.unknown(text[start : stop.start() if stop else None].strip(), place)


class _Sum(NamedTuple):
    weights: dict[int, int]
    constant: int = 0

    def plus(self, other: "_Sum", times: int) -> "_Sum":
        weights = Counter(self.weights)
        weights.update({card: times * weight for card, weight in other.weights.items()})
        return _Sum(weights, self.constant + times * other.constant)


_Value = _Sum | Condition


def parse(text: str, vocabulary: Vocabulary) -> Condition:
    """A condition over the positions of the vocabulary's cards."""
    tokens = list(split_tokens(text, vocabulary, "the condition"))
    if not tokens:
        raise InputError('The condition is empty. Write one such as "Forest >= 2".')
    return _Parser(tokens).whole()


def parse_groups(
    definitions: Sequence[str], cards: Sequence[str], defaults: Mapping[str, list[str]] = {}
) -> dict[str, list[str]]:
    """Groups as the command line gives them, "lands = Forest + Island", after the `defaults`."""
    plain = Vocabulary(cards, {})
    own = {fold(definition.partition("=")[0]) for definition in definitions}
    free = {fold(name): name for name in defaults if plain.find(name) is None}
    groups = {name: defaults[name] for folded, name in free.items() if folded not in own}
    vocabulary = Vocabulary(cards, groups)
    for definition in definitions:
        name, equals, members = (part.strip() for part in definition.partition("="))
        tokens = list(split_tokens(members, vocabulary, f"the group {quoted(name)}"))
        parted = all(token.text in ("+", ",") for token in tokens[1::2])
        if not equals or not parted or any(token.cards is None for token in tokens[::2]):
            raise InputError(
                f'Cannot read the group {quoted(definition)}. Write it like "lands=Forest+Island".'
            )
        groups[name] = [token.text for token in tokens[::2]]
        vocabulary.add_group(name, groups[name])
    return groups


class _Parser:
    """From the lowest precedence to the highest: or, and, not, comparisons, sums, multiples."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.position, self.depth = tokens, 0, 0

    def whole(self) -> Condition:
        value = self._any()
        if self.position < len(self.tokens):
            raise self._expected('"and", "or" or a comparison such as ">= 1"')
        return self._condition(value)

    def _any(self) -> _Value:
        return self._joined("or", self._every)

    def _every(self) -> _Value:
        return self._joined("and", self._negation)

    def _joined(self, sign: str, part: Callable[[], _Value]) -> _Value:
        parts = [part()]
        while self._take(sign):
            parts.append(part())
        if len(parts) == 1:
            return parts[0]
        return (all_of if sign == "and" else any_of)(map(self._condition, parts))

    def _negation(self) -> _Value:
        if self._take("not"):
            return negate(self._condition(self._nested(self._negation)))
        return self._comparison()

    def _comparison(self) -> _Value:
        left, links = self._sum(), []
        while sign := self._take(*_COMPARISONS):
            right = self._sum()
            links.append(_compare(self._count(left).plus(self._count(right), -1), sign))
            left = right
        return all_of(links) if links else left

    def _sum(self) -> _Value:
        total = self._multiple()
        while sign := self._take("+", "-"):
            total = self._count(total).plus(self._count(self._multiple()), int(f"{sign}1"))
        return total

    def _multiple(self) -> _Value:
        value = self._atom()
        while self._take("*"):
            pair = (self._count(value), self._count(self._atom()))
            number, count = sorted(pair, key=lambda factor: bool(factor.weights))
            if number.weights:
                raise InputError("The condition multiplies two counts. Multiply only by a number.")
            value = _Sum({}).plus(count, number.constant)
            if max(map(abs, [value.constant, *value.weights.values()])) > _LARGEST:
                raise InputError("A number in the condition is too large. Use smaller multiples.")
        return value

    def _atom(self) -> _Value:
        if self._take("("):
            value = self._nested(self._any)
            if not self._take(")"):
                raise self._expected('")"')
            return value
        if self._take("-"):
            return _Sum({}).plus(self._count(self._nested(self._atom)), -1)
        token, following = [*self.tokens[self.position : self.position + 2], None, None][:2]
        if token is None or (token.cards is None and token.number is None):
            raise self._expected("a card's name or a number")
        if token.cards is None and following and following.cards is not None:
            raise InputError(
                f"The condition has a number before {quoted(following.text)}. "
                f"For that many or more, write: {following.text} >= {token.text}"
            )
        self.position += 1
        return _Sum(dict.fromkeys(token.cards or (), 1), token.number or 0)

    def _nested(self, part: Callable[[], _Value]) -> _Value:
        self.depth += 1
        if self.depth > DEEPEST:
            raise InputError(f"The condition is nested over {DEEPEST} deep. Use fewer brackets.")
        value = part()
        self.depth -= 1
        return value

    def _take(self, *signs: str) -> str | None:
        for token in self.tokens[self.position : self.position + 1]:
            if token.cards is None and token.text in signs:
                self.position += 1
                return token.text
        return None

    @staticmethod
    def _condition(value: _Value) -> Condition:
        """A name alone asks for one copy or more."""
        if not isinstance(value, _Sum):
            return value
        if min(value.weights.values(), default=0) < 1 or value.constant:
            raise InputError(
                "The condition has a number or a sum that is compared with nothing. Name the card "
                'in each part, as in "A == 1 or A == 2", and quote a name that is a number.'
            )
        return at_least(value.weights, 1)

    @staticmethod
    def _count(value: _Value) -> _Sum:
        if not isinstance(value, _Sum):
            raise InputError(
                'The condition counts something that is true or false. Add cards up with "+", '
                'as in "A + B >= 2".'
            )
        return value

    def _expected(self, what: str) -> InputError:
        if self.position == len(self.tokens):
            return InputError(f"The condition ends too soon: {what} should follow.")
        token = self.tokens[self.position]
        return InputError(
            f"The condition has {quoted(token.text)} at position {token.start + 1}, "
            f"where {what} should be."
        )


def _compare(difference: _Sum, sign: str) -> Condition:
    """The condition `difference <sign> 0`."""
    reaches = at_least(difference.weights, -difference.constant)
    passes = at_least(difference.weights, 1 - difference.constant)
    equals = all_of([reaches, negate(passes)])
    options = (reaches, passes, negate(passes), negate(reaches), equals, negate(equals))
    return options[_COMPARISONS.index(sign)]
