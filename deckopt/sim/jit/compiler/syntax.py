"""Finds the variables of a function, and rewrites `match` as `if`."""

import ast
import functools
import inspect
from collections.abc import Callable
from typing import Any

from deckopt.sim.jit.compiler.values import UnsupportedError

Definition = ast.FunctionDef | ast.Lambda

SUBJECT = " subject"  # No variable can have this name.
_ALTERNATIVES: dict[type, str] = {
    ast.Try: "test with `if` first",
    ast.Delete: "use pop or remove",
    ast.SetComp: "use a list",
    ast.Dict: "write a dict comprehension",
    ast.Nonlocal: "return the new value",
    ast.Global: "keep it in @rules(state=...)",
    **dict.fromkeys((ast.Import, ast.ImportFrom, ast.ClassDef), "move it to the top of the file"),
}


@functools.lru_cache(maxsize=1024)
def assigned(node: ast.AST) -> frozenset[str]:
    """The variables that a piece of code sets, leaving out those of scopes inside it."""
    if isinstance(node, ast.Name):
        return frozenset([node.id] if isinstance(node.ctx, ast.Store) else [])
    inner = (ast.comprehension, ast.FunctionDef, ast.Lambda)
    children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, inner)]
    defined = (one.name for one in ast.iter_child_nodes(node) if isinstance(one, ast.FunctionDef))
    return frozenset(defined).union(*map(assigned, children))


def signature(node: Definition, evaluate: Callable[[ast.expr], Any]) -> inspect.Signature:
    """That of a function defined inside the rules, which has plain parameters only."""
    given = node.args
    if given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
        raise UnsupportedError("use * or / in the parameters of an inner function; name each one")
    defaults = [inspect.Parameter.empty] * (len(given.args) - len(given.defaults))
    defaults += map(evaluate, given.defaults)
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    pairs = zip(given.args, defaults, strict=True)
    return inspect.Signature([inspect.Parameter(p.arg, kind, default=value) for p, value in pairs])


def refusal(node: ast.AST) -> UnsupportedError:
    """For syntax that is never compiled."""
    hint = _ALTERNATIVES.get(type(node), "write it with variables, if, for and functions")
    return UnsupportedError(f"use `{ast.unparse(node).splitlines()[0]}`; {hint}")


def as_ifs(cases: list[ast.match_case]) -> list[ast.stmt]:
    """The cases of a `match`, as tests of the variable `SUBJECT`."""
    if not cases:
        return []
    case = cases[0]
    test = _matches(case.pattern)
    if case.guard:
        test = ast.BoolOp(ast.And(), [test, case.guard])
    branch = ast.If(test, case.body, as_ifs(cases[1:]))
    return [ast.fix_missing_locations(ast.copy_location(branch, case.pattern))]


def _matches(pattern: ast.pattern) -> ast.expr:
    subject = ast.Name(SUBJECT, ast.Load())
    match pattern:
        case ast.MatchValue(value):
            return ast.Compare(subject, [ast.Eq()], [value])
        case ast.MatchSingleton(constant):
            return ast.Compare(subject, [ast.Is()], [ast.Constant(constant)])
        case ast.MatchOr(patterns):
            return ast.BoolOp(ast.Or(), [_matches(one) for one in patterns])
        case ast.MatchAs(None, None):
            return ast.Constant(True)
    raise UnsupportedError(f"use `case {ast.unparse(pattern)}`; match plain values, or _")
