"""Compiles the many small functions of a large game as parts of the kernel that calls them.

numba takes over 0.1 s for each function, most of it to infer types that ours declare, and a game
has 200. So `translation` turns them straight into LLVM code, which is optimised once, with the
kernel. It lists the Python that they may use. Called from Python, each is the plain function.
"""

import functools
from typing import Any

from llvmlite import binding
from numba import types
from numba.extending import lower_builtin, type_callable

from deckopt.sim.jit import translation
from deckopt.sim.jit.kernels import Function
from deckopt.sim.jit.lowering import Lowering, Value


def inlined(function: Function) -> Function:
    """Copied into each caller."""
    return _register(function, "alwaysinline")


def routine(function: Function) -> Function:
    """Too large, or too seldom run, to be copied into each caller."""
    # Loops are a few cards long, so unrolling them would only slow the game and the compiler.
    return _register(function, "optsize")


def count_bits(word: int) -> int:
    """The ones among the 64 bits of a whole number: one instruction in a kernel."""
    return (word % 2**64).bit_count()


type_callable(count_bits)(lambda context: lambda word: types.int64(types.int64))
lower_builtin(count_bits, types.int64)(lambda _, builder, __, values: builder.ctpop(values[0]))


def _register(function: Function, attribute: str) -> Function:
    """Let other routines call it, and code that numba compiles too."""

    @functools.wraps(function)  # numba reads the parameters.
    def signature_for(*arguments: Any) -> Any:
        return translation.signature_of(function, arguments)

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if not hasattr(builder.module, "routines"):
            builder.module.routines = _Library(context)
        library = builder.module.routines
        context.add_linking_libs([library])
        callee = translation.translate(function, signature, library.context, library.module)
        arguments = map(Value, signature.args, values)
        return Lowering(context, builder).call(callee, signature, list(arguments)).code

    translation.ATTRIBUTES[function] = attribute
    type_callable(function)(lambda context: signature_for)
    lower_builtin(function, types.VarArg(types.Any))(call)
    return function


@inlined
def lowest_bit(word: int) -> int:
    """The place of the lowest one in a whole number that is not 0."""
    return count_bits(~word & word - 1)


class _Library:
    """The routines that one kernel reaches, with as much of a `CodeLibrary` as linking asks for.

    In the kernel's own module, numba would optimise each of them twice.
    """

    _reload_init = ()

    def __init__(self, context: Any) -> None:
        # Arrays are only borrowed from the kernel, so their references need no counting.
        self.context = context.subtarget(enable_nrt=False)
        self.module = context.create_module("routines")

    def _ensure_finalized(self) -> None:
        """It grows until the kernel is linked."""

    def _get_module_for_linking(self) -> Any:
        module = binding.parse_assembly(str(self.module))
        module.verify()
        return module
