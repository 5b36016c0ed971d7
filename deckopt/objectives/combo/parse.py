"""Reads a condition such as `Gamma >= 1 and not (Driver + "Black Lotus" > 2)`."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from deckopt.cards.names import quoted
from deckopt.errors import InputError
from deckopt.objectives.combo.condition import Condition, all_of, any_of, at_least, negate
from deckopt.objectives.combo.words import Vocabulary, Word, split_words

DEEPEST = 40
_LARGEST = 10**9
_COMPARISONS = (">=", ">", "<=", "<", "==", "!=")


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
    words = list(split_words(text, vocabulary, "the condition"))
    if not words:
        raise InputError('The condition is empty. Write one such as "Forest >= 2".')
    return _Parser(words).whole()


def parse_groups(definitions: Sequence[str], cards: Sequence[str]) -> dict[str, list[str]]:
    """Groups as the command line gives them: "lands = Forest + Island"."""
    vocabulary, groups = Vocabulary(cards, {}), {}
    for definition in definitions:
        name, equals, members = (part.strip() for part in definition.partition("="))
        words = list(split_words(members, vocabulary, f"the group {quoted(name)}"))
        parted = all(word.text in ("+", ",") for word in words[1::2])
        if not equals or not parted or any(word.cards is None for word in words[::2]):
            raise InputError(
                f'Cannot read the group {quoted(definition)}. Write it like "lands=Forest+Island".'
            )
        groups[name] = [word.text for word in words[::2]]
        vocabulary.add_group(name, groups[name])
    return groups


class _Parser:
    """From the loosest bond to the tightest: or, and, not, comparisons, sums, multiples."""

    def __init__(self, words: list[Word]) -> None:
        self.words, self.position, self.depth = words, 0, 0

    def whole(self) -> Condition:
        value = self._any()
        if self.position < len(self.words):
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
        word, following = [*self.words[self.position : self.position + 2], None, None][:2]
        if word is None or (word.cards is None and word.number is None):
            raise self._expected("a card's name or a number")
        if word.cards is None and following and following.cards is not None:
            raise InputError(
                f"The condition has a number before {quoted(following.text)}. "
                f"For that many or more, write: {following.text} >= {word.text}"
            )
        self.position += 1
        return _Sum(dict.fromkeys(word.cards or (), 1), word.number or 0)

    def _nested(self, part: Callable[[], _Value]) -> _Value:
        self.depth += 1
        if self.depth > DEEPEST:
            raise InputError(f"The condition is nested over {DEEPEST} deep. Use fewer brackets.")
        value = part()
        self.depth -= 1
        return value

    def _take(self, *signs: str) -> str | None:
        for word in self.words[self.position : self.position + 1]:
            if word.cards is None and word.text in signs:
                self.position += 1
                return word.text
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
        if self.position == len(self.words):
            return InputError(f"The condition ends too soon: {what} should follow.")
        word = self.words[self.position]
        return InputError(
            f"The condition has {quoted(word.text)} at position {word.start + 1}, "
            f"where {what} should be."
        )


def _compare(difference: _Sum, sign: str) -> Condition:
    """The condition `difference <sign> 0`."""
    reaches = at_least(difference.weights, -difference.constant)
    passes = at_least(difference.weights, 1 - difference.constant)
    equals = all_of([reaches, negate(passes)])
    options = (reaches, passes, negate(passes), negate(reaches), equals, negate(equals))
    return options[_COMPARISONS.index(sign)]
