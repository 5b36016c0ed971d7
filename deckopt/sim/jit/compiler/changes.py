"""Which variables a piece of code changes in place, and whether that can be compiled.

Compiled lists and dicts never change: `x.append(1)` gives the variable a longer list. That is what
Python does only while the variable is the one reference to its list.
"""

import ast
import functools
from collections.abc import Collection, Iterator

from deckopt.sim.jit.compiler import prelude, syntax

METHODS = tuple(prelude.CHANGES)
# Built-in functions that keep no reference to a list, and those that read it later.
READERS = (
    *("all", "any", "bool", "len", "max", "min", "next", "sum"),
    *("dict", "list", "sorted", "tuple"),
)
ITERATORS = ("enumerate", "reversed", "zip")


@functools.lru_cache(maxsize=1024)
def changed(code: ast.AST) -> frozenset[str]:
    names = set()
    for node in ast.walk(code):
        match node:
            case ast.Call(ast.Attribute(ast.Name(name), method)) if method in METHODS:
                names.add(name)
            case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.AugAssign(ast.Name(name)):
                names.add(name)
    return frozenset(names)


@functools.lru_cache(maxsize=1024)
def is_private(
    name: str, function: ast.AST, line: int, is_dict: bool, built_in: Collection[str]
) -> bool:
    """Whether the variable is the only reference to its list whenever that line changes it."""
    nodes = list(_seeing(name, function))
    spans = (ast.For, ast.While, ast.Expr, ast.Assign, ast.AugAssign, ast.expr)
    begun = [node for node in nodes if isinstance(node, spans) and node.lineno <= line]
    last = max([line, *(node.end_lineno or 0 for node in begun if name in changed(node))])
    inner = {n for f in nodes[1:] if isinstance(f, ast.FunctionDef) for n in ast.walk(f)}
    parents = {child: node for node in ast.walk(function) for child in ast.iter_child_nodes(node)}

    def shares_nothing(part: ast.AST) -> bool:
        """Of the list, or of an expression that may still refer to it."""
        use = parents[part]
        holds_on = isinstance(use, ast.Subscript | ast.Compare | ast.BinOp | ast.Call)
        if holds_on and name in changed(use) and not _is_target(part, use):
            return False  # Such as x[x.pop()], which reads the list after it has changed.
        match use:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if target is part:
                return value is None or _is_new(value, built_in)
            case ast.Tuple(_, ast.Store()):  # As in x, y = [], [].
                return _is_new(_value_for(part, use, parents[use]), built_in)
            case ast.Call(ast.Name(called), [_]) if called in READERS:
                return called in built_in
            case ast.Call(ast.Name(called)) if called in ITERATORS:
                return called in built_in and shares_nothing(use)
            case ast.Call(ast.Attribute(attr=method)):
                return method in ("choose", "extend", "join", "redraw")
            case ast.Attribute(attr="items" | "keys" | "values"):
                return shares_nothing(parents[use])
            case ast.Attribute(attr=method):
                call = parents[use]
                reads = method in ("copy", "count", "get", "index") and name not in changed(call)
                return getattr(call, "func", None) is use and (reads or method in METHODS)
            case ast.comprehension(iter=items) if items is part:
                lazy = isinstance(parents[use], ast.GeneratorExp)
                return not lazy or shares_nothing(parents[use])
            case ast.For(iter=items):
                unchanged = name not in changed(use) or (is_dict and _sets_own_key(name, use))
                return items is part and unchanged
            case ast.AugAssign(ast.Name(target), _, ast.GeneratorExp()) if target == name:
                return part is use.target  # Or it would go through the items that it adds.
            case ast.Return():
                return use not in inner
            case ast.BoolOp() | ast.IfExp():
                return getattr(use, "test", None) is part or shares_nothing(use)
        tests = ast.If | ast.While | ast.Assert | ast.comprehension | ast.Compare | ast.UnaryOp
        copies = ast.Subscript | ast.BinOp | ast.AugAssign | ast.Starred | ast.FormattedValue
        return isinstance(use, tests | copies)

    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
    is_parameter = any(isinstance(node, ast.arg) and node.arg == name for node in nodes)
    return not is_parameter and all(shares_nothing(use) for use in uses if use.lineno <= last)


def _seeing(name: str, code: ast.AST) -> Iterator[ast.AST]:
    """It and its nodes, but for the bodies of functions with their own variable of that name."""
    yield code
    for node in ast.iter_child_nodes(code):
        if isinstance(node, ast.FunctionDef | ast.Lambda) and _has_its_own(name, node):
            yield from (one for default in node.args.defaults for one in ast.walk(default))
        else:
            yield from _seeing(name, node)


def _has_its_own(name: str, function: syntax.Definition) -> bool:
    return name in syntax.assigned(function) or name in (one.arg for one in function.args.args)


def _sets_own_key(name: str, loop: ast.For) -> bool:
    """Whether each lap of a loop over a dict sets only the value of the key that it is at."""
    key = ast.unparse(loop.target.elts[0] if isinstance(loop.target, ast.Tuple) else loop.target)
    over = [f"{name}.items()"] if isinstance(loop.target, ast.Tuple) else [name, f"{name}.keys()"]
    items = (node for node in ast.walk(loop) if isinstance(node, ast.Subscript))
    keys = {ast.unparse(item.slice) for item in items if name in changed(item)}
    kept = key not in syntax.assigned(ast.Module(loop.body, []))
    return ast.unparse(loop.iter) in over and keys == {key} and kept


def _is_target(part: ast.AST, use: ast.AST) -> bool:
    """Whether this is the x of `x[i] = ...`."""
    stores = isinstance(use, ast.Subscript) and isinstance(use.ctx, ast.Store)
    return stores and getattr(use, "value", None) is part


def _value_for(target: ast.AST, targets: ast.Tuple, statement: ast.AST) -> ast.expr | None:
    match statement:
        case ast.Assign([_], ast.Tuple(values)) if len(values) == len(targets.elts):
            if any(isinstance(one, ast.Starred) for one in values):
                return None
            return dict[ast.AST, ast.expr](zip(targets.elts, values, strict=True))[target]
    return None


def _is_new(value: ast.expr | None, built_in: Collection[str]) -> bool:
    match value:
        case ast.Call(ast.Name(called)):
            return called in ("dict", "list", "sorted") and called in built_in
        case ast.Call(ast.Attribute(attr="copy")) | ast.Subscript(_, ast.Slice()):
            return True
        case ast.IfExp(_, then, otherwise):
            return _is_new(then, built_in) and _is_new(otherwise, built_in)
    return isinstance(value, ast.List | ast.ListComp | ast.Dict | ast.DictComp | ast.BinOp)
