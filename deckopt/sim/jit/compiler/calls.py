"""What calls do: the user's functions are written out in place, and built-in ones worked out."""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from types import GeneratorType, MethodType
from typing import Any

from deckopt.sim.jit.compiler import prelude
from deckopt.sim.jit.compiler.arithmetic import BOOL, FUNCTIONS
from deckopt.sim.jit.compiler.flow import WHOLE, is_real, is_whole
from deckopt.sim.jit.compiler.operations import Operations, is_inlined
from deckopt.sim.jit.compiler.values import (
    ABSENT,
    FLOATS,
    TEXT,
    Filtered,
    Lazy,
    Maybe,
    Number,
    Span,
    UnsupportedError,
    Varying,
    collected,
    gathered,
    is_live,
    item_if,
    options_of,
    shows_game,
    slots,
    varies,
)

# Only what has no side effects may run while compiling, since both sides of a branch are compiled.
_PURE = (
    *(dict, enumerate, frozenset, len, list, range, reversed, set, sorted, str, tuple, zip),
    *(pow, isinstance, operator.itemgetter, *FUNCTIONS, *prelude.BUILT_INS),
)
_PURE_METHODS = ("copy", "count", "get", "index", "items", "keys", "values")
_ITERATORS = (enumerate, reversed, zip)
_COLLECTORS = (*_ITERATORS, dict, frozenset, iter, list, set, sorted, tuple)
_STANDS_FOR = {Span: (range,), Filtered: (list, tuple), Lazy: (GeneratorType, *_ITERATORS)}
_ALTERNATIVES: dict[Any, str] = {
    round: "write round(x * 100) / 100",
    pow: "write x ** y",
    math.isnan: "write x != x",
    set: "use a list",
    dict: "write {card: ... for card in game.cards}",
}
_CALL_OUTSIDE = "call it outside the rules, or write it out with a loop, a list or a tuple"
CACHED = "a cached function would not see the cards move; remove its cache"
READ_TWICE = "a generator, zip, enumerate or reversed can be read only once; put list() around it"


class Calls(Operations, ABC):
    @abstractmethod
    def candidates(self, items: Any) -> Iterator[tuple[Any, Any]]:
        """Whether each possible item of a collection is in it, and the item."""

    def call(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if hasattr(type(function), "cache_info"):  # Only a stale answer could differ.
            if any(map(is_live, [*arguments, *keywords.values()])):
                self.once_a_step(function, CACHED)
            function = function.__wrapped__
        if isinstance(function, MethodType) and is_inlined(function.__func__):
            function, arguments = function.__func__, [function.__self__, *arguments]
        if is_inlined(function):
            return self.inline(function, *arguments, **keywords)
        if any(function is one for one in _COLLECTORS):
            arguments = list(map(self.iterable, arguments))
        if function is iter and len(arguments) == 1:
            return (
                arguments[0] if isinstance(arguments[0], Lazy) else self.lazy(lambda: arguments[0])
            )
        if function is enumerate and any(map(_makes_count_vary, [*arguments, *keywords.values()])):
            return self._numbered(*arguments, **keywords)
        if function is sorted:
            return self.each_option(partial(self._sorted, **keywords), *arguments)
        if any(function is one for one in _ITERATORS):
            return self._iterator(partial(function, **keywords), arguments)
        return self.each_option(partial(self._call_built_in, keywords), function, *arguments)

    def lazy(self, items: Callable[[], Any]) -> Lazy:
        return Lazy(self.once(items, READ_TWICE))

    def _numbered(self, iterable: Any, start: Any = 0) -> Lazy:
        def pairs(number: Any) -> Iterator[Any]:
            for present, item in self.candidates(iterable):
                yield item_if(present, (number, item))
                number = self.operate(operator.add, number, self.negation(self.negation(present)))

        return self.lazy(lambda: pairs(self.operate(operator.add, start, 0)))

    def _iterator(self, make: partial[Any], sources: list[Any]) -> Lazy:
        if any(isinstance(source, Lazy) for source in sources):
            return self.lazy(lambda: make(*map(_certain_items, sources)))
        items = self.each_option(partial(self._zipped_or_reversed, make), *sources)
        return self.lazy(lambda: items)

    def _zipped_or_reversed(self, make: partial[Any], *sources: Any) -> Any:
        if not any(isinstance(source, Filtered) for source in sources):
            return tuple(make(*sources))
        if make.func is reversed:
            return self.item(sources[0], slice(None, None, -1))
        room = min(len(slots(source)) for source in sources)
        return self.inline(prelude.zipped, sources, room, **make.keywords)

    def _sorted(self, items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
        def key_of(item: Any) -> Any:
            native = not (varies([key, item]) or is_inlined(getattr(key, "__func__", key)))
            return self.each_option(key, item) if native else self.call(key, [item], {})

        def with_key(place: int, item: Any) -> Any:
            return place, item if key is None else key_of(item), item

        keyed = [
            self.fork(present, partial(with_key, place, item), lambda: ABSENT)
            for place, (present, item) in enumerate(list(self.candidates(items)))
        ]
        keyed = [one for one in keyed if one is not ABSENT]
        rows = [one.value if isinstance(one, Maybe) else one for one in keyed]
        if varies([reverse, *(row[1] for row in rows)]):
            return self.inline(prelude.in_order, gathered(keyed), len(keyed), reverse)
        order = sorted(range(len(rows)), key=lambda at: rows[at][1], reverse=reverse)
        return gathered(
            [
                Maybe(keyed[at].present, rows[at][2]) if keyed[at] is not rows[at] else rows[at][2]
                for at in order
            ]
        )

    def _is_instance(self, value: Any, wanted: Any) -> Any:
        if not isinstance(value, Varying):
            return isinstance(value, wanted)
        types = value.types if isinstance(value, Number) else _STANDS_FOR.get(type(value), ())
        answers = {issubclass(one, wanted) for one in types}
        if len(answers) == 1:
            return answers.pop()
        if not isinstance(value, Number):
            value.refuse()
        # The code does know whether a number is whole.
        by_form = {(not issubclass(one, FLOATS), issubclass(one, wanted)) for one in types}
        if len(by_form) > 2 or value.whole is None:
            raise UnsupportedError("tell these types of number apart; use int() or float() on each")
        whole = Number(self.builder.zext(is_whole(value), WHOLE), BOOL)
        return whole if (True, True) in by_form else self.negation(whole)

    def _call_built_in(self, keywords: dict[str, Any], function: Any, *arguments: Any) -> Any:
        if is_inlined(getattr(function, "__func__", function)) or function in (*_ITERATORS, sorted):
            return self.call(function, list(arguments), keywords)
        _check_pure(function)
        if isinstance(getattr(function, "__self__", None), dict) and varies(arguments):  # .get()
            return self.inline(prelude.dict_get, function.__self__, *arguments)
        if function is isinstance:
            return self._is_instance(*arguments)
        if function is len:
            return self.length(*arguments)
        if function in prelude.BUILT_INS:
            known = not keywords and all(isinstance(one, int | float) for one in arguments)
            if not known:
                return self.inline(prelude.BUILT_INS[function], *arguments, **keywords)
        if any(isinstance(one, Lazy) for one in arguments):
            return self.call(function, list(map(collected, arguments)), keywords)
        makes_text = function is str or isinstance(getattr(function, "__self__", None), str)
        if makes_text and shows_game([arguments, keywords]):
            return TEXT
        if function is range and varies(arguments):
            return _span(*arguments)
        if len(arguments) == 1 and isinstance(arguments[0], Varying) and not keywords:
            if function in FUNCTIONS and isinstance(arguments[0], Number):
                return self.function(function, arguments[0])
            if function in (list, tuple) and isinstance(arguments[0], Span | Filtered):
                return arguments[0]
        if any(isinstance(one, Varying) for one in arguments):
            hint = _ALTERNATIVES.get(function, "write it with arithmetic, comparisons or a table")
            raise UnsupportedError(
                f"give {function.__name__}() a value that changes in the game; {hint}"
            )
        return function(*arguments, **keywords)


def _makes_count_vary(items: Any) -> bool:
    """Whether this argument of `enumerate` makes its numbers vary."""
    return any(isinstance(one, Filtered | Lazy | Number) for one in options_of(items))


def _certain_items(source: Any) -> Any:
    def certain(items: Any) -> Iterator[Any]:
        for item in items:
            if isinstance(item, Maybe):
                raise UnsupportedError("zip items that an `if` may drop; put list() around them")
            yield item

    items = source.read() if isinstance(source, Lazy) else source
    return certain(slots(items) if isinstance(items, Filtered) else items)


def _check_pure(function: Any) -> None:
    if not callable(function):
        raise TypeError("this is not a function; leave out the brackets")
    owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "this")
    reads = isinstance(owner, dict | list | tuple) and name in _PURE_METHODS
    reads = reads or isinstance(function, operator.itemgetter)
    if not (reads or owner is math or isinstance(owner, str) or function in _PURE):
        by_chance = "random" in f"{type(owner).__module__} {getattr(function, '__module__', '')}"
        hint = "use game.toss, or game.draw with a source" if by_chance else _CALL_OUTSIDE
        raise UnsupportedError(f"call {name}(); {'use game.say' if function is print else hint}")


def _span(*bounds: Any) -> Span:
    start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    if is_real(start) or is_real(stop):
        raise TypeError("range() takes whole numbers; use // or int()")
    if varies(step) or step == 0:
        raise UnsupportedError("use a range whose step changes or is 0; use a while loop")
    ends = (Number(e.code) if isinstance(e, Number) else operator.index(e) for e in (start, stop))
    return Span(next(ends), next(ends), operator.index(step))
