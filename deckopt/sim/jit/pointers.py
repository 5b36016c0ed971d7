"""Bare pointers, which spare a kernel numba's reference counts and tests for negative indices."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from deckopt.sim.jit.kernels import intrinsic


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """To the first element of a contiguous array, which must outlive the pointer.

    It does if the kernel's caller holds it: as an argument, or within a tuple that is one.
    """

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return types.CPointer(array.dtype)(array), generate


@intrinsic
def ahead(_: Any, start: Any, elements: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return builder.gep(arguments[0], [arguments[1]])

    return start(start, types.int64), generate


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        byte, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(arguments[0], byte), flag(0), flag(3), flag(1)])

    return types.void(address), generate


def _viewer(element: Any) -> Any:
    def view(_: Any, start: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.bitcast(arguments[0], context.get_value_type(signature.return_type))

        return types.CPointer(element)(start), generate

    return intrinsic(view)


as_cells = _viewer(types.int16)
as_reals = _viewer(types.float64)
