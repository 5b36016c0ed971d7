"""Emits a routine's operations with numba's own code, so each means what it does in a kernel."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target

_TYPING = cpu_target.typing_context


class Value:
    """Known only when the kernel runs. A constant or a tuple is just the Python object."""

    def __init__(self, kind: Any, code: Any) -> None:
        self.kind, self.code = kind, code


class Lowering(NamedTuple):
    context: Any
    builder: Any

    def value(self, thing: Any) -> Value:
        if isinstance(thing, Value):
            return thing
        if isinstance(thing, tuple):
            return self.cast(thing, kind_of(thing))
        kind = kind_of(thing)
        constant = int(thing) if kind == types.int64 else thing  # Not a member of a `Code`.
        return Value(kind, self.context.get_constant_generic(self.builder, kind, constant))

    def cast(self, thing: Any, kind: Any) -> Value:
        if isinstance(thing, tuple):
            parts = [self.cast(*pair).code for pair in zip(thing, kind, strict=True)]
            return Value(kind, self.context.make_tuple(self.builder, kind, parts))
        value = self.value(thing)
        if value.kind == kind:
            return value
        return Value(kind, self.context.cast(self.builder, value.code, value.kind, kind))

    def widen(self, thing: Any, kind: Any) -> Any:
        """The code of a cast that loses nothing."""
        if common_kind(kind_of(thing), kind) != kind:
            raise TypeError(f"Expected {kind}, but this is {kind_of(thing)}.")
        return self.cast(thing, kind).code

    def truth(self, thing: Any) -> Any:
        is_bool = kind_of(thing) == types.boolean
        return (self.value(thing) if is_bool else self.apply(bool, thing)).code

    def parts(self, whole: Any) -> tuple[Any, ...]:
        """Of a tuple."""
        if not isinstance(whole, Value):
            return tuple(whole)
        codes = cgutils.unpack_tuple(self.builder, whole.code, len(whole.kind))
        return tuple(map(Value, whole.kind, codes))

    def select(self, test: Any, chosen: Any, other: Any) -> Value:
        kind = common_kind(kind_of(chosen), kind_of(other))
        codes = self.cast(chosen, kind).code, self.cast(other, kind).code
        return Value(kind, self.builder.select(self.truth(test), *codes))

    def apply(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """An operator, or any function that numba knows."""
        # For the first few, numba would compile a function for each mix of types.
        if function in (int, float):
            return self.cast(arguments[0], types.int64 if function is int else types.float64)
        if function in (min, max):
            beats = operator.lt if function is min else operator.gt
            return functools.reduce(
                lambda best, next_: self.select(self.apply(beats, next_, best), next_, best),
                arguments,
            )
        callee, signature = _resolve(function, tuple(map(kind_of, arguments)))
        kinds = signature.args
        codes = [self.cast(*pair).code for pair in zip(arguments, kinds, strict=True)]
        result = self.context.get_function(callee, signature)(self.builder, codes)
        return self.cast(Value(signature.return_type, result), widened(signature.return_type))

    def item(self, whole: Any, index: Any) -> Any:
        if not isinstance(whole, tuple) and not isinstance(kind_of(whole), types.BaseTuple):
            return self.apply(operator.getitem, whole, index)
        if not isinstance(index, Value):
            if isinstance(whole, tuple):
                return whole[index]
            code = self.builder.extract_value(whole.code, range(len(whole.kind))[index])
            return Value(whole.kind[index], code)
        found, *others = self.parts(whole)
        for place, part in enumerate(others, 1):
            found = self.select(self.apply(operator.eq, index, place), part, found)
        return found

    def field(self, owner: Any, name: str) -> Any:
        if not isinstance(owner, Value):
            return getattr(owner, name)
        kind, read = _field_kind(owner.kind, name), self.context.get_getattr(owner.kind, name)
        return Value(kind, read(self.context, self.builder, owner.kind, owner.code, name))

    def set_field(self, owner: Value, name: str, thing: Any) -> None:
        kind = _field_kind(owner.kind, name)
        write = self.context.get_setattr(name, types.none(owner.kind, kind))
        write(self.builder, (owner.code, self.cast(thing, kind).code))

    def call(self, callee: Any, signature: Any, arguments: Sequence[Any]) -> Value:
        """A translated routine. Like numba's functions, it first takes room for what it returns."""
        builder = self.builder
        codes = [self.widen(*pair) for pair in zip(arguments, signature.args, strict=True)]
        declared = cgutils.get_or_insert_function(builder.module, callee.ftype, callee.name)
        result, error = (self.variable(each.type.pointee) for each in callee.args[:2])
        builder.call(declared, [result, error, *codes])
        return Value(signature.return_type, builder.load(result))

    def variable(self, llvm_type: Any) -> Any:
        with self.builder.goto_entry_block():
            return self.builder.alloca(llvm_type)


def kind_of(thing: Any) -> Any:
    """Its numba type."""
    if isinstance(thing, Value):
        return thing.kind
    if isinstance(thing, tuple):
        return types.BaseTuple.from_types([kind_of(part) for part in thing])
    if isinstance(thing, int):
        return types.boolean if isinstance(thing, bool) else types.int64
    return widened(_TYPING.resolve_value_type(thing))


@functools.cache
def widened(kind: Any) -> Any:
    """Whole numbers have 64 bits, however they were stored."""
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types([widened(part) for part in kind])
    is_small = isinstance(kind, types.Integer) and kind != types.uint64
    return types.int64 if is_small else types.unliteral(kind)


@functools.cache
def common_kind(first: Any, second: Any) -> Any:
    if (kind := _TYPING.unify_pairs(first, second)) is None:
        raise TypeError(f"{first} and {second} have no type in common.")
    return kind


@functools.cache
def _field_kind(owner: Any, name: str) -> Any:
    if (kind := _TYPING.resolve_getattr(owner, name)) is None:
        raise TypeError(f"{owner} has no field {name}.")
    return kind


@functools.cache
def _resolve(function: Callable[..., Any], kinds: tuple[Any, ...]) -> tuple[Any, Any]:
    callee = _TYPING.resolve_value_type(function)
    return callee, _TYPING.resolve_function_type(callee, kinds, {})
