"""Compiles kernels, with a disk cache that neither goes stale nor gets in the way.

With NUMBA_DISABLE_JIT=1 nothing is compiled, and a kernel runs as plain Python for a debugger.
"""

import functools
import gc
import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import extending
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from deckopt import limits
from deckopt.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile an entry point: it frees the interpreter's lock and is cached on disk."""
    if numba.config.DISABLE_JIT:
        return np.errstate(over="ignore")(function)  # Random numbers wrap on purpose.
    options = {"no_cfunc_wrapper": True, "pipeline_class": _Compiler}
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError, OSError):  # No folder is writable: compile in each process.
        dispatcher._cache = _Cache(function)  # `cache=True` has no way to name another class.
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. LLVM inlines it there."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def shared(function: Function) -> Function:
    """Like `helper`, but Python can call the function too, and then runs it uncompiled."""
    register = extending.register_jitable(forceinline=True, no_cfunc_wrapper=True)
    return cast(Function, register(function))


def unordered_sum(function: Function) -> Function:
    """Compile a function whose floats may be added in any order, so that LLVM can use SIMD."""
    return cast(Function, numba.njit(fastmath={"reassoc", "contract"})(function))


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """numba's `intrinsic`: a function written in LLVM's instructions, which Python cannot run."""

    def refuse(*arguments: Any) -> None:
        raise InputError("This objective runs only as compiled code. Unset NUMBA_DISABLE_JIT.")

    return refuse if numba.config.DISABLE_JIT else extending.intrinsic(definition)


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        """Collecting garbage among the compiler's many objects would take a tenth of its time."""
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


@functools.cache
def _source_digest(folder: Path) -> bytes:
    """Covers a kernel's folder, those above it in `sim`, and this one."""
    jit = Path(__file__).parent
    folders = folder, jit, *(each for each in folder.parents if each.is_relative_to(jit.parent))
    files = {file for each in folders for file in each.glob("*.py")}
    sources = (file.read_bytes() for file in sorted({*files, Path(limits.__file__)}))
    return hashlib.sha256(b"".join(sources)).digest()


class _CheckedCode(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Stores compiled code with a checksum of it and of its sources.

    numba itself would run damaged code, and watches only the kernel's own file, not its callees'.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.sources = _source_digest(Path(function.__code__.co_filename).parent)

    def checksum(self, code: bytes) -> bytes:
        return hashlib.sha256(self.sources + code).digest()

    def reduce(self, compiled: Any) -> tuple[bytes, bytes]:
        code = serialize.dumps(super().reduce(compiled))
        return self.checksum(code), code

    def rebuild(self, context: Any, stored: tuple[bytes, bytes]) -> Any:
        checksum, code = stored
        is_sound = checksum == self.checksum(code)
        return super().rebuild(context, pickle.loads(code)) if is_sound else None


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CheckedCode

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):  # A damaged file can raise anything; compiling replaces it.
            # numba's own method would first import all that it can compile: half a second.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # A full disk must not end the run.
            super().save_overload(signature, compiled)
