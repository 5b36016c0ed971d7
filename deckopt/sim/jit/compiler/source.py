"""Finds the source of a function, and makes sure that it is the source of the code that runs."""

import __future__

import ast
import builtins
import functools
import inspect
import linecache
from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from deckopt.sim.jit.compiler.syntax import Definition
from deckopt.sim.jit.compiler.values import Closure, Scope, UnsupportedError


def closure(function: FunctionType) -> Closure:
    code = function.__code__
    if inspect.isgeneratorfunction(function):
        raise UnsupportedError(f"use `yield`, as {code.co_name}() does; return a list")
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    enclosed = {name: cell.cell_contents for name, cell in cells}
    scope = Scope(code.co_filename, ChainMap(enclosed, function.__globals__, vars(builtins)))
    return Closure(_definition(function), scope, inspect.signature(function, follow_wrapped=False))


def is_ours(function: Any) -> bool:
    """Whether it is part of deckopt, and so is neither edited nor untested."""
    return str(function.__globals__.get("__name__")).startswith("deckopt.")


def _definition(function: FunctionType) -> Definition:
    code, problem = function.__code__, "without its source; define it in a file"
    for source in filter(None, _texts(function)):
        problem = f"as {code.co_filename} no longer has its source; save the file and reload it"
        with suppress(SyntaxError):  # The file may be half edited.
            found = _definitions(source).get((code.co_firstlineno, code.co_name), [])
            if len(found) > 1:
                problem = "from a line with several lambdas; give each its own line"
            elif found and (is_ours(function) or _is_source(source, function)):
                return found[0]
    raise UnsupportedError(f"use {code.co_name}() {problem}")


def _texts(function: FunctionType) -> Iterator[str]:
    """The text that Python remembers, which a reload leaves stale, and then the file's."""
    file = function.__code__.co_filename
    yield "".join(linecache.getlines(file, function.__globals__))
    if Path(file).is_file():
        yield "".join(linecache.updatecache(file, function.__globals__))


@functools.lru_cache(maxsize=32)
def _definitions(source: str) -> dict[tuple[int, str], list[Definition]]:
    found: dict[tuple[int, str], list[Definition]] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef):
            line = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            found.setdefault((line, node.name), []).append(node)
        elif isinstance(node, ast.Lambda):
            found.setdefault((node.lineno, "<lambda>"), []).append(node)
    return found


def _is_source(source: str, function: FunctionType) -> bool:
    code = function.__code__
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    pytest = function.__globals__.get("@pytest_ar")  # It rewrites the asserts of a test's file.
    versions = (_compiled(source, flags, pytest, apart) for apart in (False, True))
    return any(_essence(code) in essences for essences in versions)


@functools.lru_cache(maxsize=32)
def _compiled(source: str, flags: int, pytest: Any, apart: bool) -> set[Any]:
    """Each function in the source. A notebook compiles statements apart, into other bytecode."""
    tree = ast.parse(source)
    if pytest:
        pytest.rewrite_asserts(tree, source.encode())
    modules = [ast.Module([statement], []) for statement in tree.body] if apart else [tree]
    codes = [compile(module, "rules", "exec", flags, dont_inherit=True) for module in modules]
    for code in codes:  # Grows as it is read.
        codes.extend(one for one in code.co_consts if isinstance(one, CodeType))
    return set(map(_essence, codes))


def _essence(code: Any) -> Any:
    """What code does, and on which lines. `==` on code would never match a constant NaN."""
    if isinstance(code, tuple | frozenset):
        return type(code)(map(_essence, code))
    if not isinstance(code, CodeType):
        return repr(code)
    names = code.co_name, code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    return code.co_code, names, _essence(code.co_consts), code.co_firstlineno, *code.co_lines()
