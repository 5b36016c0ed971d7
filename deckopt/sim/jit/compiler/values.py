"""What an expression of the rules can stand for, besides an ordinary Python object."""

import ast
import inspect
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np

Types = frozenset[type]
CHANGING = "do this with a value that changes during the game; use if, min, max or a table"
FLOATS = (float, np.floating)
_OPERATORS = [name for name in vars(float) if name.replace("__r", "__", 1) in vars(operator)]


class UnsupportedError(Exception):
    """Sound Python that cannot be compiled."""


class UnreachableError(Exception):
    """Control has left the code that is being compiled."""


class Varying:
    """Known only during a game. Python may hold one in a container, but never look at it."""

    def refuse(self, *_: object) -> NoReturn:
        raise UnsupportedError(getattr(self, "reason", CHANGING))

    __bool__ = __eq__ = __lt__ = __gt__ = __hash__ = __index__ = __float__ = refuse
    __iter__ = __len__ = __format__ = __str__ = __add__ = __radd__ = __getitem__ = refuse


@dataclass(eq=False)
class Number(Varying):
    code: Any  # An LLVM value: a double if any of its types is a float, else a 64-bit integer.
    types: Types = frozenset([int])  # Those that it may have in Python.
    whole: Any = None  # If it may be a whole number or a float, an LLVM bit that says which.


@dataclass(eq=False)
class OneOf(Varying):
    """Such as a card's name that depends on the branch taken."""

    index: Any
    options: tuple[Any, ...]


@dataclass(eq=False)
class Maybe(Varying):
    """A variable that only some branches set, or an item that a filter may drop."""

    present: Any
    value: Any


@dataclass(eq=False)
class Filtered(Varying):
    """A list or tuple whose length may vary."""

    items: tuple[Any, ...]  # Some are `Maybe`.


@dataclass(eq=False)
class Lazy(Varying):
    """An iterator, such as a generator. Each item is compiled when Python would work it out."""

    read: Callable[[], Any]  # Gives the items. To call it twice in a game is a fault.


@dataclass(eq=False)
class Span(Varying):
    """A range whose ends vary."""

    start: Any
    stop: Any
    step: int


@dataclass(eq=False)
class Opaque(Varying):
    """May be passed around, as the text for a replay is, but not used."""

    reason: str


@dataclass(eq=False)
class Memory:
    """An array that the caller of the compiled code owns."""

    pointer: Any
    element: Any
    length: int


@dataclass(eq=False)
class Scope:
    """The variables of one call. `outer` is a scope, or a mapping of closure and globals."""

    file: str
    outer: Any
    names: dict[str, Any] = field(default_factory=dict)
    local: frozenset[str] = frozenset()
    captured: bool = False  # By a function or a generator, which may outlive the call.


@dataclass(eq=False)
class Closure:
    """A function or lambda that is defined inside the rules."""

    node: ast.FunctionDef | ast.Lambda
    scope: Scope
    signature: inspect.Signature


ABSENT = Maybe(False, None)
TEXT = Opaque("use text that changes during the game, except in game.say; choose among fixed names")


def options_of(value: Any) -> tuple[Any, ...]:
    """All that it may turn out to be."""
    return value.options if isinstance(value, OneOf) else (value,)


def item_if(present: Any, item: Any) -> Any:
    """An item of a list: as it is if it is sure to be there."""
    return item if present is True else Maybe(present, item)


def collected(items: Any) -> Any:
    """An iterator as a collection, and anything else as it is."""
    if not isinstance(items, Lazy) or not isinstance(items := items.read(), Iterator):
        return items
    return gathered(list(items))


def slots(items: Any) -> tuple[Any, ...]:
    """The items of a list, of which some may be `Maybe`."""
    return items.items if isinstance(items, Filtered) else tuple(items)


def gathered(items: list[Any]) -> Any:
    return Filtered(tuple(items)) if any(isinstance(item, Maybe) for item in items) else items


def rereadable(value: Any) -> Any:
    """An iterator from outside the rules would be empty from their second call on."""
    if isinstance(value, Iterator):
        raise UnsupportedError("use an iterator that is made outside them; put list() around it")
    return value


def is_number(value: Any) -> bool:
    return isinstance(value, Number | int | float | np.integer | np.floating | np.bool_)


def types_of(number: Any) -> Types:
    if isinstance(number, Number):
        return number.types
    if isinstance(number, np.generic | bool):
        return frozenset([type(number)])
    subclassed = isinstance(number, int | float) and type(number) not in (int, float)
    if subclassed and any(inspect.isfunction(getattr(number.__class__, op)) for op in _OPERATORS):
        raise UnsupportedError(
            "use a number with its own operators; put int() or float() around it"
        )
    return frozenset([float if isinstance(number, float) else int])


def has_floats(types: Types) -> bool:
    return any(issubclass(one, FLOATS) for one in types)


def is_mixed(types: Types) -> bool:
    return len({issubclass(one, FLOATS) for one in types}) > 1


def is_live(value: Any) -> bool:
    """Whether it is the game or a zone: the same object, whatever the cards."""
    return any(isinstance(one, Memory) for one in getattr(value, "__dict__", {}).values())


def shows_game(value: Any) -> bool:
    """Whether its text changes during the game."""
    if isinstance(value, dict | tuple | list):
        return any(map(shows_game, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Varying) or is_live(value)


def varies(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(varies, value.values()))
    if isinstance(value, tuple | list):
        return any(map(varies, value))
    return isinstance(value, Varying)


def parts(value: Any) -> tuple[Any, ...] | None:
    """The members of a value that `rebuilt` can put together again."""
    if isinstance(value, Span | Filtered | Maybe):
        return tuple(vars(value).values())
    if isinstance(value, dict):
        return tuple(value.items())
    return tuple(value) if type(value) in (tuple, list) else None


def rebuilt(like: Any, members: list[Any]) -> Any:
    return type(like)(*members) if isinstance(like, Varying) else type(like)(members)


def stand_in(value: Any) -> Any:
    """A constant of the same form, for the branches on which a value does not exist."""
    if isinstance(value, Number):
        return min(value.types, key=str)(0)
    if isinstance(value, OneOf):
        return stand_in(value.options[0])
    if varies(value) and (members := parts(value)) is not None:
        return rebuilt(value, [stand_in(member) for member in members])
    return value
