"""Compiles statements, loops and calls."""

import ast
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn

from deckopt.sim.game import encoding
from deckopt.sim.jit.compiler import changes, prelude, source, syntax
from deckopt.sim.jit.compiler.flow import Arrival, Variables
from deckopt.sim.jit.compiler.lists import is_changeable
from deckopt.sim.jit.compiler.loops import Loops, Widened
from deckopt.sim.jit.compiler.values import (
    Closure,
    Filtered,
    Memory,
    Scope,
    Span,
    UnreachableError,
    UnsupportedError,
    options_of,
)
from deckopt.sim.jit.operators import OPERATORS

ENDLESS_LOOP = f"this loop never ends, or goes round more than {encoding.MOST_LAPS:,} times"
_LONGEST_UNROLLED = 16
_COUNTER, _RESULT = " counter", " result"  # No variable can have these names.


@dataclass
class _Exits:
    """The blocks that leave a call or a loop early."""

    returns: list[Arrival]
    breaks: list[Arrival] = field(default_factory=list)
    continues: list[Arrival] = field(default_factory=list)


def _check_unchanged(value: Any, operation: Callable[..., Any]) -> None:
    """`+=` and its like change some objects in place, under all of their names."""
    in_place = f"__i{operation.__name__.rstrip('_')}__"
    for one in options_of(value):
        if isinstance(one, Filtered) or hasattr(type(one), in_place):
            raise UnsupportedError("change this collection in place; write x = x + y")


class Compiler(Loops):
    def __init__(self, function: Any, notes: Memory, widened: Widened) -> None:
        super().__init__(function)
        self.notes, self.widened = notes, widened
        self.scope, self.exits = Scope("", {}), _Exits([])
        self.calls = []
        self.inlined: dict[Any, Closure] = {}
        self.counts: Counter[Any] = Counter()
        self.looping = False
        self.handlers: dict[str, list[Arrival]] = {}  # The blocks that raise each `Jump`.

    def inline(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if not isinstance(function, Closure):
            if function not in self.inlined:
                self.inlined[function] = source.closure(function)
            self.counts[function] += encoding.MOST_LAPS if self.looping else 1
            function = self.inlined[function]
        node, outer, file = function.node, function.scope, function.scope.file
        if self.calls.count(node) > 8:
            raise UnsupportedError("use recursion; write a loop")
        bound = function.signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        saved, depth = (self.scope, self.exits), len(self.places)
        self.scope = scope = Scope(file, outer, dict(bound.arguments), syntax.assigned(node))
        self.exits = exits = _Exits([])
        self.places.append((file, node.lineno))
        self.calls.append(node)
        try:
            with suppress(UnreachableError):
                if isinstance(node, ast.Lambda):
                    self._return(self.evaluate(node.body))
                self.run(node.body)
                self._return(None)
        finally:
            self.scope, self.exits = saved
            self.calls.pop()
        del self.places[depth:]
        scope.names = self.join(exits.returns)
        return scope.names[_RESULT]

    def _return(self, value: Any) -> NoReturn:
        kept = self.scope.names if self.scope.captured else {}
        self._leave(self.exits.returns, Variables({**kept, _RESULT: value}))

    def run(self, body: Sequence[ast.stmt]) -> None:
        for node in body:
            self._execute(node)

    def _execute(self, node: ast.stmt) -> None:
        self.visit(node)
        match node:
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assign(targets, value):
                result = self.evaluate(value)
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(target, _, value) if value:
                self.assign(target, self.evaluate(value))
            case ast.AugAssign(target, sign, value):
                self._update(target, OPERATORS[type(sign)], value)
            case ast.If(test, then, otherwise):
                self.branch(self.test(test), partial(self.run, then), partial(self.run, otherwise))
            case ast.Match(subject, cases):
                self.scope.names[syntax.SUBJECT] = self.evaluate(subject)
                self.run(syntax.as_ifs(cases))
            case ast.While(test):
                self._loop(node, partial(self.test, test), lambda: None)
            case ast.For():
                self._for(node)
            case ast.Return(value):
                self._return(value and self.evaluate(value))
            case ast.Break():
                self._leave(self.exits.breaks, self._variables())
            case ast.Continue():
                self._leave(self.exits.continues, self._variables())
            case ast.Try(body, [_, *_] as handlers, [], []) if all(map(self._is_jump, handlers)):
                self._try(body, handlers)
            case ast.Raise(ast.Name(name)) if name in self.handlers and self._is_jump(node):
                self._leave(self.handlers[name], None)
            case ast.Raise(ast.Call(error) | error):
                self.fail(ast.unparse(error) if error else "RuntimeError")
            case ast.Assert(test):
                self.fork(self.test(test), bool, partial(self.fail, "the assertion fails"))
            case ast.FunctionDef(name, decorator_list=[]):
                self.scope.names[name] = self.closure(node)
            case ast.Pass() | ast.AnnAssign():
                pass
            case _:
                raise syntax.refusal(node)

    def _update(self, target: ast.expr, operation: Callable[..., Any], node: ast.expr) -> None:
        """Such as `x += 1`."""
        if isinstance(target, ast.Subscript):
            items, key = self.evaluate(target.value), self.evaluate(target.slice)
            old, store = self.item(items, key), partial(self.store_item, target.value, items, key)
        else:
            old, store = self.evaluate(target), partial(self.assign, target)
        extends = operation is operator.add and is_changeable(old, (Filtered, list))
        if extends and isinstance(target, ast.Name):
            self.change(target.id, prelude.CHANGES["extend"], self.evaluate(node))
        else:
            _check_unchanged(old, operation)
            store(self.operate(operation, old, self.evaluate(node)))

    def _is_jump(self, node: ast.ExceptHandler | ast.Raise) -> bool:
        error = node.exc if isinstance(node, ast.Raise) else node.type
        kind = self.evaluate(error) if isinstance(error, ast.Name) else None
        return isinstance(kind, type) and issubclass(kind, encoding.Jump)

    def _try(self, body: list[ast.stmt], handlers: list[ast.ExceptHandler]) -> None:
        """The toolkit has one. Its handlers see the variables as they were before it."""
        before, depth, ends = self._variables(), len(self.places), list[Arrival]()
        self.handlers = {ast.unparse(handler.type or handler): [] for handler in handlers}
        self.looping = False
        with suppress(UnreachableError):
            self.run(body)
            self._leave(ends, self._variables())
        for handler, raised in zip(handlers, self.handlers.values(), strict=True):
            del self.places[depth:]
            self.scope.names = dict(before)
            with suppress(UnreachableError):
                self.join(raised)
                self.run(handler.body)
                self._leave(ends, self._variables())
        self.scope.names = self.join(ends)

    def _variables(self) -> Variables:
        return Variables(self.scope.names)

    def _leave(self, exits: list[Arrival], value: Any) -> NoReturn:
        exits.append((self.builder.block, value))
        raise UnreachableError

    def _gather(self, exits: list[Arrival], work: Callable[[], Any]) -> None:
        """Do the work, and go on from its end and from the early exits that it takes."""
        with suppress(UnreachableError):
            work()
            self._leave(exits, self._variables())
        self.scope.names = self.join(exits)

    def _lap(self, node: ast.For | ast.While, breaks: list[Arrival]) -> None:
        outer = self.exits
        self.exits = _Exits(outer.returns, breaks)
        try:
            self._gather(self.exits.continues, partial(self.run, node.body))
        finally:
            self.exits = outer

    def _for(self, node: ast.For) -> None:
        items = self.evaluate(node.iter)
        if isinstance(items, Span) or (isinstance(items, range) and items[_LONGEST_UNROLLED:]):
            self._count(node, items)
            return
        breaks: list[Arrival] = []

        def lap(item: Any) -> None:
            self.assign(node.target, item)
            self._lap(node, breaks)

        def laps() -> None:
            for present, item in self.candidates(items):
                self.branch(present, partial(lap, item), lambda: None)
            self.run(node.orelse)

        self._gather(breaks, laps)

    def _count(self, node: ast.For, span: Span | range) -> None:
        counter = f"{_COUNTER} {node.lineno}"
        before = operator.lt if span.step > 0 else operator.gt
        self.scope.names[counter] = span.start

        def advance() -> None:
            number = self.scope.names[counter]
            self.assign(node.target, number)
            self.scope.names[counter] = self.operate(operator.add, number, span.step)

        def going_on() -> Any:
            return self.operate(before, self.scope.names[counter], span.stop)

        self._loop(node, going_on, advance)

    def _loop(
        self, node: ast.For | ast.While, going_on: Callable[[], Any], advance: Callable[[], None]
    ) -> None:
        """A loop that stays one in the compiled code."""
        loop = (node, *self.places)  # Each call of a function has its own.
        top, carried = self.open_loop(loop, self._changed_by(node))
        breaks: list[Arrival] = []

        def lap() -> NoReturn:
            laps = self.operate(operator.add, self.load(self.notes, encoding.LAPS), 1)
            self.store(self.notes, encoding.LAPS, laps)
            too_many = self.binary(operator.gt, laps, encoding.MOST_LAPS)
            self.fail_if(self.holds(too_many), ENDLESS_LOOP)
            advance()
            self._lap(node, breaks)
            self.visit(node)
            self.close_loop(loop, top, carried)
            raise UnreachableError

        otherwise = partial(self.run, node.orelse)
        outer, self.looping = self.looping, True
        try:
            self._gather(breaks, lambda: self.branch(going_on(), lap, otherwise))
        finally:
            self.looping = outer

    def _changed_by(self, node: ast.For | ast.While) -> list[str]:
        head = node.target if isinstance(node, ast.For) else node.test
        parts, names = (head, *node.body), self.scope.names
        assigned = syntax.assigned(ast.Module(node.body, [])) | syntax.assigned(head)
        in_place = {name for part in parts for name in changes.changed(part) if name in names}
        changed = {name for name in in_place if is_changeable(names[name])}
        return sorted({f"{_COUNTER} {node.lineno}", *assigned, *changed} & set(names))
