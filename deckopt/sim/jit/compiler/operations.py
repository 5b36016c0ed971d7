"""What operators, indexes and attributes do: at once if all is known, else in compiled code."""

import copy
import inspect
import numbers
import operator
import sys
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import partial, reduce
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from deckopt.sim.jit.compiler import changes, prelude
from deckopt.sim.jit.compiler.arithmetic import BOOL, COMPARISONS, Arithmetic, result_types
from deckopt.sim.jit.compiler.flow import NO_ITEM, WHOLE, is_real
from deckopt.sim.jit.compiler.values import (
    TEXT,
    Closure,
    Filtered,
    Memory,
    Number,
    OneOf,
    Opaque,
    Span,
    UnsupportedError,
    Varying,
    collected,
    is_live,
    is_number,
    shows_game,
    slots,
    varies,
)

_TEXT_OPERATORS = (operator.add, operator.mul, operator.mod)
_COLLECTIONS = (dict, list, range, tuple, Filtered, Span)
SHARED = (
    "{}; change only a list or dict that this function makes and keeps in one variable, and until "
    "it is complete, pass on or loop over a copy, as in list(x)"
)
_NOT_AN_INDEX = "an index must be a whole number; use // or int()"


def _python_method(value: Any, name: str) -> Any:
    """A special method that is written in Python, and so can be compiled."""
    method = getattr(type(value), name, None)
    return method if is_inlined(method) and not isinstance(value, Varying) else None


def is_inlined(function: Any) -> bool:
    """Whether it is written in Python, by the user or in the toolkit, and so is compiled."""
    if not isinstance(function, FunctionType):
        return isinstance(function, Closure)
    return str(function.__module__).partition(".")[0] not in sys.stdlib_module_names


class Operations(Arithmetic, ABC):
    @abstractmethod
    def inline(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Compile a call of a Python function in place."""

    def truth(self, value: Any) -> Any:
        """A number that is 0 if the value is false."""

        def test(value: Any) -> Any:
            if method := _python_method(value, "__bool__"):
                return self.inline(method, value)
            if isinstance(value, Span | Filtered) or _python_method(value, "__len__"):
                return self.length(value)
            return value if isinstance(value, Number) else bool(value)

        return self.each_option(test, value)

    def iterable(self, items: Any) -> Any:
        """What a loop over a zone goes through, and anything else as it is."""
        if isinstance(items, OneOf) and any(map(is_live, items.options)):
            return self.each_option(lambda one: collected(self.iterable(one)), items)
        method = _python_method(items, "__iter__") if is_live(items) else None
        return self.inline(method, items) if method else items

    def negation(self, value: Any) -> Any:
        truth = self.truth(value)
        if not isinstance(truth, Number):
            return not truth
        return Number(self.builder.zext(self.builder.not_(self.holds(truth)), WHOLE), BOOL)

    def signed(self, operation: Callable[[Any], Any], value: Any) -> Any:
        """`-value` or `+value`."""
        if not isinstance(value, Number):
            return value.refuse() if isinstance(value, Varying) else operation(value)
        result_types(operation, value.types)  # NumPy's bool has no sign.
        return self.binary(operator.mul, operation(1), value)

    def operate(self, operation: Callable[..., Any], left: Any, right: Any) -> Any:
        return self.each_option(partial(self._operate, operation), left, right)

    def _operate(self, operation: Callable[..., Any], left: Any, right: Any) -> Any:
        if operation is operator.contains:
            return self._contains(left, right)
        makes_text = any(side is TEXT or isinstance(side, str) for side in (left, right))
        if makes_text and operation in _TEXT_OPERATORS and shows_game([left, right]):
            return TEXT
        sides = {type(left), type(right)}
        if operation is operator.add and Filtered in sides and sides <= {Filtered, list, tuple}:
            return Filtered((*slots(left), *slots(right)))
        if operation is operator.mul and Number in sides and sides & {Filtered, list, tuple}:
            raise UnsupportedError("repeat a list by a count that changes; append in a for loop")
        rows = any(isinstance(left, kind) and isinstance(right, kind) for kind in (tuple, list))
        if rows and operation in COMPARISONS and varies([left, right]):
            return self._compare_rows(operation, left, right)
        copied = varies([left, right]) and all(isinstance(s, _COLLECTIONS) for s in (left, right))
        if operation is operator.is_ and copied:
            raise UnsupportedError('compare collections with "is"; use ==')
        if not isinstance(left, Varying) and not isinstance(right, Varying):
            return operation(left, right)
        for side in (left, right):
            if isinstance(side, Opaque):
                side.refuse()
        if operation is operator.is_ and is_number(left) and is_number(right):
            raise UnsupportedError('compare numbers with "is"; use ==')
        if operation is operator.is_:
            return left is right
        mixed = not all(
            isinstance(side, numbers.Number | np.bool_ | Varying) for side in (left, right)
        )
        if mixed and operation in (operator.eq, operator.ne):
            if not (is_number(left) or is_number(right)) or any(map(_has_equality, (left, right))):
                raise UnsupportedError("compare these; compare numbers or names")
            return operation is operator.ne
        return self.binary(operation, left, right)

    def _compare_rows(self, operation: Callable[..., Any], left: Any, right: Any) -> Any:
        """The first pair of members that differ decides."""
        if not left or not right:
            return operation(len(left), len(right))
        differing = partial(self.operate, operation, left[0], right[0])
        return self.fork(
            self.each_option(self._same_member, left[0], right[0]),
            partial(self._compare_rows, operation, left[1:], right[1:]),
            {operator.eq: lambda: False, operator.ne: lambda: True}.get(operation, differing),
        )

    def _same_member(self, one: Any, other: Any) -> Any:
        if not varies([one, other]):
            return [one] == [other]
        self.check_members(one, other)
        return self.truth(self._operate(operator.eq, one, other))

    def _contains(self, items: Any, wanted: Any) -> Any:
        if method := _python_method(items, "__contains__"):
            return self.inline(method, items, wanted)
        if isinstance(items, Span | range) and varies([items, wanted]):
            return self.inline(prelude.span_contains, items, wanted)
        if varies(wanted) or (varies(items) and not isinstance(items, dict)):
            return self.inline(prelude.contains, items, wanted)
        return wanted in items

    def length(self, items: Any) -> Any:
        special = {Span: prelude.span_length, Filtered: prelude.filtered_length}
        method = special.get(type(items)) or _python_method(items, "__len__")
        return self.inline(method, items) if method else len(items)

    def item(self, items: Any, key: Any) -> Any:
        if method := _python_method(items, "__getitem__"):
            return self.inline(method, items, key)
        # A table, since a branch for each of a hundred cards would be slow to compile.
        if isinstance(key, OneOf) and isinstance(items, dict) and _maps_names_to_ints(items):
            found = [items.get(name) if isinstance(name, str) else None for name in key.options]
            return self.tabled(found, key.index)
        return self.each_option(self._item, items, key)

    def _item(self, items: Any, key: Any) -> Any:
        if isinstance(items, Memory):
            return self.load(items, key)
        if isinstance(key, slice) and (
            isinstance(items, Filtered) or varies([key.start, key.stop])
        ):
            return self._slice(items, key)
        if isinstance(items, Span | range | Filtered) and is_real(key):
            raise TypeError(_NOT_AN_INDEX)
        if isinstance(items, Span | range) and varies([items, key]):
            return self.inline(prelude.span_item, items, key)
        if isinstance(items, Filtered):
            return self.inline(prelude.filtered_item, items, key)
        if _python_method(items, "__getitem__"):
            return self.item(items, key)
        if isinstance(items, Mapping) and varies(key) and not _is_indexed(items, key):
            # Such as a Counter, which has a value for any key.
            default = [copy.copy(items)[object()]] if _has_default(items) else []
            return self.inline(prelude.dict_item, items, key, *default)
        if isinstance(items, np.ndarray) and isinstance(key, tuple) and varies(key):
            if not all(type(part) is int or isinstance(part, np.integer | Varying) for part in key):
                raise UnsupportedError("slice an array at a place that changes; index each item")
            return reduce(self.item, key, items)
        if not isinstance(key, Number):
            return (copy.copy(items) if _has_default(items) else items)[key]  # It may add a key.
        if is_real(key):
            raise TypeError(_NOT_AN_INDEX)
        if isinstance(items, np.ndarray) and key.types & {bool, np.bool_}:
            raise UnsupportedError("index an array with True or False; put int() around the index")
        if type(items) in (list, tuple) and items and all(type(one) is int for one in items):
            place = self.builder.add(key.code, WHOLE(len(items)))  # Below zero, from the end.
            self.fail_if(self.builder.icmp_unsigned(">=", place, WHOLE(2 * len(items))), NO_ITEM)
            return self.tabled([*items, *items], Number(place))
        keys = items if isinstance(items, Mapping) else range(-len(items), len(items))
        return self.switch(key, {at: partial(self._item, items, at) for at in keys})

    def _slice(self, items: Any, key: slice) -> Any:
        if key.step == -1 and key.start is key.stop is None:
            return Filtered(items.items[::-1])
        if key.step is not None or not isinstance(items, Filtered | list | tuple):
            raise UnsupportedError("take this slice; slice a list without a step, or write a loop")
        return Filtered(slots(self.inline(prelude.sliced, items, key.start, key.stop)))

    def attribute(self, owner: Any, name: str) -> Any:
        return self.each_option(self._attribute, owner, name)

    def _attribute(self, owner: Any, name: str) -> Any:
        if type(owner) in (Filtered, list, tuple) and varies(owner) and name in prelude.READS:
            return MethodType(prelude.READS[name], owner)
        if name in changes.METHODS and isinstance(owner, Filtered | list):
            raise UnsupportedError(SHARED.format(f"call {name}() on this list"))
        if isinstance(owner, Varying) and not isinstance(owner, Span):
            owner.refuse()
        found = inspect.getattr_static(owner, name, self)
        if isinstance(found, property) and is_inlined(found.fget):
            return self.inline(found.fget, owner)
        if found is self and (method := _python_method(owner, "__getattr__")):
            return self.inline(method, owner, name)
        return getattr(owner, name)

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if not (method := _python_method(owner, "__setattr__")):
            raise UnsupportedError("change an object; keep what changes in the game's state")
        self.inline(method, owner, name, value)

    def set_item(self, items: Any, key: Any, value: Any) -> None:
        if isinstance(items, Memory):
            self.store(items, key, value)
        elif isinstance(items, Opaque):
            items.refuse()
        elif method := _python_method(items, "__setitem__"):
            self.inline(method, items, key, value)
        else:
            raise UnsupportedError(SHARED.format("change this"))


def _has_equality(value: Any) -> bool:
    """Whether it has its own idea of being equal to a number."""
    written = _python_method(value, "__eq__") and not is_dataclass(value)
    return bool(written) or isinstance(value, np.ndarray)


def _has_default(table: Any) -> bool:
    filling = isinstance(table, defaultdict) and table.default_factory is not None
    return filling or isinstance(table, Counter)


def _maps_names_to_ints(table: dict[Any, Any]) -> bool:
    fits = all(type(key) is str and type(value) is int for key, value in table.items())
    return fits and not _has_default(table)


def _is_indexed(table: Mapping[Any, Any], key: Any) -> bool:
    """Whether a switch on the key can do for a search of the table."""
    whole = isinstance(key, Number) and not is_real(key)
    fits = all(isinstance(one, int) and abs(one) < 2**63 for one in table)
    return whole and fits and not _has_default(table)
