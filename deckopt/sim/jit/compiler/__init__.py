"""Compiles rules from Python to LLVM code.

Whatever is known beforehand (options, card names, tables) is worked out in Python while
compiling, calls are written out in place, and only arithmetic on the position is left.
That takes a tenth of a second, so nothing is cached that could go stale; every mistake has the
user's own line; and the code can neither leave its arrays nor loop for ever. numba gives none of
these.
"""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from llvmlite import ir

from deckopt.sim.game import encoding
from deckopt.sim.jit.compiler.arithmetic import NAN_MEMBER, NUMPY_DIFFERS, TOO_LARGE
from deckopt.sim.jit.compiler.calls import CACHED, READ_TWICE
from deckopt.sim.jit.compiler.flow import REAL, WHOLE, Place
from deckopt.sim.jit.compiler.lists import NEW_KEY
from deckopt.sim.jit.compiler.loops import LONG_LIST, Widened, WidenedError
from deckopt.sim.jit.compiler.statements import ENDLESS_LOOP, Compiler
from deckopt.sim.jit.compiler.values import (
    CHANGING,
    Memory,
    UnreachableError,
    UnsupportedError,
    Varying,
)

# The faults at which Python would go on. Each says how to write the rules instead.
REFUSALS = (
    CACHED,
    ENDLESS_LOOP,
    LONG_LIST,
    NAN_MEMBER,
    NEW_KEY,
    NUMPY_DIFFERS,
    READ_TWICE,
    TOO_LARGE,
)


class CompiledRules(NamedTuple):
    code: str  # Defines `step`.
    faults: list[tuple[tuple[Place, ...], str]]  # Where and why, from fault 1 on.
    calls: Counter[Any]  # The most times that each Python function runs, in one pass of a `try`.


class CompileError(Exception):
    def __init__(self, places: list[Place], reason: str) -> None:
        super().__init__(reason)
        self.places = places


def compile_rules(
    step: Callable[..., Callable[[], None]], cells: int, widened: Widened | None = None
) -> CompiledRules:
    """Compile the method that `step(cells, notes, score, cells as doubles)` gives."""
    elements, lengths = (ir.IntType(16), WHOLE, REAL), (cells, encoding.NOTES, 1)
    signature = ir.FunctionType(ir.IntType(32), [element.as_pointer() for element in elements])
    function = ir.Function(ir.Module(), signature, "step")
    for argument in function.args:
        argument.add_attribute("noalias")
    memories = list(map(Memory, function.args, elements, lengths))
    compiler = Compiler(function, memories[1], widened or {})
    reals = compiler.builder.bitcast(function.args[0], REAL.as_pointer())
    memories.append(Memory(reals, REAL, cells // 4))
    try:
        with suppress(UnreachableError):
            compiler.call(step(*memories), [], {})
            compiler.builder.ret(ir.IntType(32)(0))
    except WidenedError as error:
        return compile_rules(step, cells, {**compiler.widened, **error.args[0]})
    except UnsupportedError as error:
        raise CompileError(compiler.places, _plainly(f"rules cannot {error}")) from None
    except Exception as error:  # The user's constants can raise anything.
        raise CompileError(compiler.places, _plainly(str(error))) from error
    return CompiledRules(str(function.module), compiler.faults, compiler.counts)


def _plainly(reason: str) -> str:
    """Python's own errors would name the compiler's classes."""
    inner = "|".join(["Closure", *(kind.__name__ for kind in Varying.__subclasses__())])
    return (
        f"rules cannot {CHANGING}"
        if re.search(rf"\b({inner})\b['(]|not ({inner})$", reason)
        else reason
    )
