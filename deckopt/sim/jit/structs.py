"""State that Python and kernels share, declared as classes with annotated fields.

    @struct
    class Hand:
        size: int
        cards: Annotated[Array[Byte], 7]

In Python an instance is a ctypes structure, and in a kernel a bare pointer to the same bytes, so
no references are counted. Both read every whole number as an `int`, however it is stored. A field
is a number, a `bool`, a tuple of numbers, a struct or an `Array`. Kernels check no index, and do
not count a negative one from the end; as plain Python, an index past the end is an error.
"""

import ctypes
import enum
import operator
import typing
from typing import Annotated, Any, NamedTuple, Protocol, TypeVar, cast, get_args, get_origin

import numpy as np
from numba import extending, from_dtype, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate

T = TypeVar("T")

Byte = Annotated[int, np.uint8]
Short = Annotated[int, np.int16]
Unsigned = Annotated[int, np.uint64]


class Array(Protocol[T]):
    """Of a fixed length, which follows it in the annotation."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


@typing.dataclass_transform()
def struct(declared: type[T]) -> type[T]:
    hints = typing.get_type_hints(declared, include_extras=True)
    fields = {name: _storage(hint) for name, hint in hints.items()}
    made: Any = type(declared.__name__, (_Struct,), {"__module__": declared.__module__})
    made._fields_ = [(name, field.ctype) for name, field in fields.items()]
    made._storage = fields
    made._offsets = {name: getattr(made, name).offset for name in fields}
    for name, field in fields.items():
        if isinstance(field.kind, types.UniTuple):
            setattr(made, name, _by_value(getattr(made, name)))
    return cast(type[T], made)


def zeroed(kind: type[T]) -> T:
    """A new struct, with every field 0."""
    return kind()


def size_of(kind: type[Any]) -> int:
    return ctypes.sizeof(kind)


def copy_bytes(target: T, source: T, size: int) -> None:
    """Copy the start of one struct over another's."""
    ctypes.memmove(cast(Any, target)._address, cast(Any, source)._address, size)


def slide_bytes(array: Array[int], target: int, source: int, size: int) -> None:
    """Copy part of an array of bytes to another place in it. A small constant size is quickest."""
    whole = memoryview(cast(Any, array)).cast("B")
    whole[target : target + size] = whole[source : source + size]


class _Codes(enum.EnumMeta):
    pass


class Code(enum.IntEnum, metaclass=_Codes):
    """Named numbers. In a kernel, `Zone.HAND` is a plain `int`."""


def _by_value(field: Any) -> property:
    """ctypes would give a view, which changes with the field."""
    return property(lambda owner: tuple(field.__get__(owner)), field.__set__)


class _Struct(ctypes.Structure):
    @property
    def _address(self) -> int:
        return ctypes.addressof(self)

    def __copy__(self) -> "_Struct":
        return type(self).from_buffer_copy(self)


class _Storage(NamedTuple):
    ctype: Any
    kind: Any  # numba's type for the same bytes.


class _StructType(types.Type):  # type: ignore[misc]
    def __init__(self, struct: Any) -> None:
        self.struct = struct
        super().__init__(f"{struct.__module__}.{struct.__name__}")


class _CodesType(types.Dummy):  # type: ignore[misc]
    def __init__(self, codes: Any) -> None:
        self.codes = codes
        super().__init__(f"{codes.__module__}.{codes.__name__}")


class _ArrayType(types.Type):  # type: ignore[misc]
    def __init__(self, element: _Storage) -> None:
        self.element = element
        super().__init__(f"Array[{element.kind}]")


def struct_type(hint: Any) -> Any:
    """numba's type for a struct's class; None for any other annotation."""
    return _StructType(hint) if isinstance(hint, type) and issubclass(hint, _Struct) else None


def _storage(hint: Any) -> _Storage:
    if get_origin(hint) is tuple:
        part, length = _storage(get_args(hint)[0]), len(get_args(hint))
        return _Storage(part.ctype * length, types.UniTuple(part.kind, length))
    if get_origin(hint) is Annotated:
        base, detail = get_args(hint)
        if get_origin(base) is not Array:
            return _storage(detail)
        element = _storage(get_args(base)[0])
        return _Storage(element.ctype * detail, _ArrayType(element))
    if issubclass(hint, _Struct):
        return _Storage(hint, _StructType(hint))
    return _Storage(np.ctypeslib.as_ctypes_type(hint), from_dtype(np.dtype(hint)))


# What follows teaches numba these types, through its public extension API.


def _as_read(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer) else kind


class _Place(NamedTuple):
    address: Any
    kind: Any
    family: str  # Places of two families never overlap.


def _load(context: Any, builder: Any, place: _Place) -> Any:
    address, kind, family = place
    if isinstance(kind, _StructType | _ArrayType):
        return address
    model = context.data_model_manager[kind]
    stored = builder.load(builder.bitcast(address, model.get_data_type().as_pointer()))
    _mark(stored, family)
    return context.cast(builder, model.from_data(builder, stored), kind, _as_read(kind))


def _store(context: Any, builder: Any, place: _Place, value: Any) -> None:
    address, kind, family = place
    if isinstance(kind, _StructType | _ArrayType):
        raise TypeError(f"A kernel cannot assign a whole {kind}. Assign its parts.")
    model = context.data_model_manager[kind]
    stored = model.as_data(builder, context.cast(builder, value, _as_read(kind), kind))
    _mark(builder.store(stored, builder.bitcast(address, stored.type.as_pointer())), family)


def _mark(access: Any, family: str) -> None:
    """For LLVM's type-based alias analysis: else each write to an array would spoil every read."""
    node, zero = access.module.add_metadata, cgutils.intp_t(0)
    kind = node([family, node(["deckopt"]), zero])
    access.set_metadata("tbaa", node([kind, kind, zero]))


def _field(builder: Any, owner: Any, start: Any, name: str) -> _Place:
    address = builder.gep(start, [cgutils.intp_t(owner.struct._offsets[name])], inbounds=True)
    return _Place(address, owner.struct._storage[name].kind, f"{owner}.{name}")


def _element(builder: Any, array: Any, start: Any, index: Any) -> _Place:
    offset = builder.mul(index, index.type(ctypes.sizeof(array.element.ctype)), flags=["nsw"])
    return _Place(builder.gep(start, [offset], inbounds=True), array.element.kind, str(array))


def _unbox(kind: Any, instance: Any, unboxing: Any) -> Any:
    number = unboxing.pyapi.object_getattr_string(instance, "_address")
    address = unboxing.pyapi.long_as_voidptr(number)
    unboxing.pyapi.decref(number)
    return extending.NativeValue(address)


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _StructType

    def generic_resolve(self, owner: Any, name: str) -> Any:
        field = owner.struct._storage.get(name)
        return field and _as_read(field.kind)


class _Members(AttributeTemplate):  # type: ignore[misc]
    key = _CodesType

    def generic_resolve(self, owner: Any, name: str) -> Any:
        return types.int64 if name in owner.codes.__members__ else None


def _get_member(context: Any, builder: Any, owner: Any, value: Any, name: str) -> Any:
    return context.get_constant(types.int64, int(owner.codes[name]))


def _copy(context: Any, builder: Any, signature: Any, values: Any) -> None:
    cgutils.raw_memmove(builder, *values, 1)


def _slide(context: Any, builder: Any, signature: Any, values: Any) -> None:
    start, target, source, size = values
    cgutils.raw_memmove(builder, *(builder.gep(start, [at]) for at in (target, source)), size, 1)


def _type_slide(array: Any, target: Any, source: Any, size: Any) -> Any:
    return types.none(array, *[types.int64] * 3)


def _get_field(context: Any, builder: Any, owner: Any, start: Any, name: str) -> Any:
    return _load(context, builder, _field(builder, owner, start, name))


def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    _store(context, builder, _field(builder, signature.args[0], values[0], name), values[1])


def _type_get(array: Any, index: Any) -> Any:
    return _as_read(array.element.kind)(array, types.int64) if type(array) is _ArrayType else None


def _type_set(array: Any, index: Any, value: Any) -> Any:
    read = _type_get(array, index)
    return read and types.none(*read.args, read.return_type)


def _get_element(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _load(context, builder, _element(builder, signature.args[0], *values))


def _set_element(context: Any, builder: Any, signature: Any, values: Any) -> None:
    _store(context, builder, _element(builder, signature.args[0], *values[:2]), values[2])


extending.typeof_impl.register(_Struct)(lambda instance, _: _StructType(type(instance)))
extending.register_model(_StructType)(extending.models.OpaqueModel)
extending.register_model(_ArrayType)(extending.models.OpaqueModel)
extending.unbox(_StructType)(_unbox)
extending.infer_getattr(_Fields)
extending.lower_getattr_generic(_StructType)(_get_field)
extending.lower_setattr_generic(_StructType)(_set_field)
extending.type_callable(operator.getitem)(lambda context: _type_get)
extending.type_callable(operator.setitem)(lambda context: _type_set)
extending.lower_builtin(operator.getitem, _ArrayType, types.int64)(_get_element)
extending.lower_builtin(operator.setitem, _ArrayType, types.int64, types.Any)(_set_element)
extending.typeof_impl.register(_Codes)(lambda codes, _: _CodesType(codes))
extending.register_model(_CodesType)(extending.models.OpaqueModel)
extending.infer_getattr(_Members)
extending.lower_getattr_generic(_CodesType)(_get_member)
extending.type_callable(copy_bytes)(lambda _: lambda a, b, size: types.none(a, b, types.int64))
extending.lower_builtin(copy_bytes, _StructType, _StructType, types.int64)(_copy)
extending.type_callable(slide_bytes)(lambda _: _type_slide)
extending.lower_builtin(slide_bytes, _ArrayType, *[types.int64] * 3)(_slide)
