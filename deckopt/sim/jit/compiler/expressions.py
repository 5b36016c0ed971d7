"""Compiles expressions."""

import ast
import itertools
import operator
from abc import ABC
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from deckopt.sim.jit.compiler import changes, syntax
from deckopt.sim.jit.compiler.flow import Variables
from deckopt.sim.jit.compiler.lists import Change, Lists
from deckopt.sim.jit.compiler.values import (
    ABSENT,
    TEXT,
    Closure,
    Filtered,
    Lazy,
    Maybe,
    Number,
    OneOf,
    Opaque,
    Scope,
    Span,
    UnsupportedError,
    collected,
    gathered,
    item_if,
    rereadable,
    shows_game,
    varies,
)
from deckopt.sim.jit.operators import OPERATORS

_MOST_NODES = 300_000  # Loops over names and calls are written out, so code can multiply.
_VALUE = " value"  # No variable can have this name.
_MOST_ITEMS = 10_000
_CONVERSIONS = {ord("r"): repr, ord("s"): str, ord("a"): ascii}
_LEFT_OVER = Opaque("read a comprehension's variable after its turn; write lambda x=x: ...")


class Expressions(Lists, ABC):
    nodes = 0

    def visit(self, node: ast.expr | ast.stmt) -> None:
        self.places[-1] = (self.scope.file, node.lineno)
        self.nodes += 1
        if self.nodes > _MOST_NODES:
            raise UnsupportedError(
                "be this long once their loops over names are written out; use fewer kinds"
            )

    def evaluate(self, node: ast.expr) -> Any:
        self.visit(node)
        return rereadable(self._evaluate(node))

    def _evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.look_up(name)
            case ast.Attribute(owner, name):
                return self.attribute(self.evaluate(owner), name)
            case ast.Subscript(items, key):
                return self.item(self.evaluate(items), self.evaluate(key))
            case ast.Slice(lower, upper, step):
                return slice(*(part and self.evaluate(part) for part in (lower, upper, step)))
            case ast.BinOp(left, sign, right):
                operation = OPERATORS[type(sign)]
                return self.operate(operation, self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(ast.Not(), operand):
                return self.negation(self.evaluate(operand))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as unary, operand):
                operation = OPERATORS[type(unary)]
                return self.each_option(partial(self.signed, operation), self.evaluate(operand))
            case ast.BoolOp(joint, operands):
                return self._short_circuit(isinstance(joint, ast.And), operands)
            case ast.Compare(left, signs, rights):
                return self._compare(self.evaluate(left), signs, rights)
            case ast.IfExp(test, then, otherwise):
                branches = (partial(self.evaluate, branch) for branch in (then, otherwise))
                return self._either([then, otherwise], self.test(test), *branches)
            case ast.NamedExpr(target, named) if target.id in self.scope.local:
                self.assign(target, self.evaluate(named))
                return self.look_up(target.id)
            case ast.Call():
                return self._call(node)
            case ast.Lambda():
                return self.closure(node)
        return self._collection(node)

    def test(self, node: ast.expr) -> Any:
        return self.truth(self.evaluate(node))

    def branch(self, truth: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        """Like `fork`, for branches that may set variables."""
        before = self.scope.names

        def follow(branch: Callable[[], Any]) -> Variables:
            self.scope.names = dict(before)
            value = branch()
            return Variables({**self.scope.names, _VALUE: value})

        self.scope.names = self.fork(truth, partial(follow, then), partial(follow, otherwise))
        return self.scope.names.pop(_VALUE)

    def _either(self, nodes: Sequence[ast.expr], truth: Any, *branches: Callable[[], Any]) -> Any:
        sets = any(syntax.assigned(node) or changes.changed(node) for node in nodes)
        return (self.branch if sets else self.fork)(truth, *branches)

    def _collection(self, node: ast.expr) -> Any:
        match node:
            case ast.Tuple(members):
                items = gathered(self._spread(members, certain=False))
                return items if isinstance(items, Filtered) else tuple(items)
            case ast.Set(members):
                return set(self._spread(members))
            case ast.List(members):
                return gathered(self._spread(members, certain=False))
            case ast.Dict(keys, values) if all(keys):
                pairs = zip(filter(None, keys), values, strict=True)
                return {self.evaluate(key): self.evaluate(value) for key, value in pairs}
            case ast.GeneratorExp(member, loops):
                return self.lazy(self._comprehension(member, loops))
            case ast.ListComp(member, loops):
                return collected(Lazy(self._comprehension(member, loops)))
            case ast.DictComp(key, value, loops):
                pair = ast.copy_location(ast.Tuple([key, value]), node)
                entries = list(self._comprehension(pair, loops)())
                if any(isinstance(entry, Maybe) or varies(entry[0]) for entry in entries):
                    raise UnsupportedError("make a dict whose keys vary; loop over game.cards")
                return dict(entries)
            case ast.JoinedStr(pieces):
                texts = [self._text(piece) for piece in pieces]
                return TEXT if varies(texts) else "".join(texts)
        raise syntax.refusal(node)

    def _text(self, piece: ast.expr) -> Any:
        if not isinstance(piece, ast.FormattedValue):
            return self.evaluate(piece)
        value = self.evaluate(piece.value)
        form = self.evaluate(piece.format_spec) if piece.format_spec else ""
        if shows_game([value, form]):
            return TEXT
        convert = _CONVERSIONS.get(piece.conversion)
        return format(convert(value) if convert else value, form)

    def _short_circuit(self, needs_all: bool, operands: Sequence[ast.expr]) -> Any:
        first = self.evaluate(operands[0])
        if len(operands) == 1:
            return first
        branches = [lambda: self._short_circuit(needs_all, operands[1:]), lambda: first]
        order = branches if needs_all else branches[::-1]
        return self._either(operands[1:], self.truth(first), *order)

    def _compare(self, left: Any, signs: Sequence[ast.cmpop], rights: Sequence[ast.expr]) -> Any:
        sign, node = signs[0], rights[0]
        searching = isinstance(sign, ast.In | ast.NotIn)
        # A set cannot hold what varies, but to search it is to search its members.
        if searching and isinstance(node, ast.Set) and len(signs) == 1:
            node = ast.copy_location(ast.Tuple(node.elts), node)
        right = self.evaluate(node)
        if searching:
            holds = self.operate(operator.contains, right, left)
        else:
            holds = self.operate(OPERATORS.get(type(sign), operator.is_), left, right)
        if isinstance(sign, ast.NotIn | ast.IsNot):
            holds = self.negation(holds)
        if len(signs) == 1:
            return holds
        rest = partial(self._compare, right, signs[1:], rights[1:])
        return self._either(rights[1:], self.truth(holds), rest, lambda: holds)

    def _call(self, node: ast.Call) -> Any:
        function = self.method_that_changes(node.func) or self.evaluate(node.func)
        arguments = self._spread(node.args)
        keywords: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self.evaluate(keyword.value)
            keywords |= {keyword.arg: value} if keyword.arg else value
        self.visit(node)
        if isinstance(function, Change):
            return self.change(*function, *arguments, **keywords)
        return self.call(function, arguments, keywords)

    def _spread(self, nodes: Sequence[ast.expr], certain: bool = True) -> list[Any]:
        items = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                items.append(self.evaluate(node))
            elif certain:
                items += self.members(self.evaluate(node.value))
            else:
                pairs = self.candidates(self.evaluate(node.value))
                items += [item_if(present, item) for present, item in pairs]
        return items

    def members(self, items: Any) -> list[Any]:
        """The items of a collection whose length is known."""
        if isinstance(items, Span):
            raise UnsupportedError("do this with a range that changes; use a for statement")
        items = collected(self.iterable(items))
        if isinstance(items, Filtered) and isinstance(items := gathered([*items.items]), Filtered):
            raise UnsupportedError("spread a list whose length varies; pass the list itself")
        members = list(map(rereadable, itertools.islice(items, _MOST_ITEMS + 1)))
        if len(members) > _MOST_ITEMS:
            raise UnsupportedError(
                f"go through more than {_MOST_ITEMS:,} items like this; use a range"
            )
        return members

    def candidates(self, items: Any) -> Iterator[tuple[Any, Any]]:
        if isinstance(items := self.iterable(items), Lazy):
            items = items.read()
        if isinstance(items, OneOf):
            items = self.each_option(self.filtered, items)
        if isinstance(items, Iterator):
            possible: Iterable[Any] = items
        else:
            possible = items.items if isinstance(items, Filtered) else self.members(items)
        for item in possible:
            yield (item.present, item.value) if isinstance(item, Maybe) else (True, item)

    def filtered(self, items: Any) -> Filtered:
        """In this form, collections of different lengths can meet after a branch."""
        return Filtered(tuple(Maybe(*pair) for pair in self.candidates(items)))

    def _comprehension(
        self, member: ast.expr, loops: Sequence[ast.comprehension]
    ) -> Callable[[], Iterator[Any]]:
        """As in Python, the first loop's collection is worked out at once, and the rest later."""
        outer, first = self.scope, self.iterable(self.evaluate(loops[0].iter))
        outer.captured = True
        return lambda: self._within(
            Scope(outer.file, outer), self._generate(member, loops, True, self.candidates(first))
        )

    def _within(self, inner: Scope, items: Iterator[Any]) -> Iterator[Any]:
        while True:
            consumer, self.scope = self.scope, inner
            self.places.append(self.places[-1])
            try:
                item = next(items, ABSENT)
            finally:
                self.scope = consumer
            self.places.pop()
            if item is ABSENT:
                return
            yield item

    def closure(self, node: syntax.Definition) -> Closure:
        self.scope.captured = True
        return Closure(node, self.scope, syntax.signature(node, self.evaluate))

    def _generate(
        self,
        member: ast.expr,
        loops: Sequence[ast.comprehension],
        wanted: Any,
        candidates: Iterator[tuple[Any, Any]],
    ) -> Iterator[Any]:
        loop, *inner = loops
        for present, item in candidates:
            self.assign(loop.target, item)
            kept = reached = self.fork(wanted, partial(self.truth, present), bool)
            for condition in loop.ifs:
                kept = self.fork(kept, partial(self.test, condition), bool)
            if isinstance(kept, Number) or kept:
                if inner:
                    items = self._candidates_if(kept, inner[0].iter)
                    yield from self._generate(member, inner, kept, items)
                else:
                    yield self.fork(kept, partial(self.evaluate, member), lambda: ABSENT)
            if isinstance(reached, Number):  # Python may never have given it this value.
                self.scope.names |= dict.fromkeys(syntax.assigned(loop.target), _LEFT_OVER)

    def _candidates_if(self, wanted: Any, node: ast.expr) -> Iterator[tuple[Any, Any]]:
        """An inner loop's items are worked out only if the conditions before it hold."""
        if not isinstance(wanted, Number):
            return self.candidates(self.evaluate(node))
        return self.candidates(self.fork(wanted, lambda: self.filtered(self.evaluate(node)), list))

    def assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self.scope.names[name] = value
            case ast.Attribute(owner, name):
                self.set_attribute(self.evaluate(owner), name, value)
            case ast.Subscript(items, key):
                self.store_item(items, self.evaluate(items), self.evaluate(key), value)
            case ast.Tuple(targets) | ast.List(targets):
                members = self.each_option(
                    partial(self._unpack, len(targets)), collected(self.iterable(value))
                )
                for at, inner in enumerate(targets):
                    self.assign(inner, self.item(members, at))
            case _:
                raise UnsupportedError(f"assign to `{ast.unparse(target)}`; use a slice")

    def _unpack(self, count: int, items: Any) -> tuple[Any, ...]:
        if isinstance(items, Filtered):
            fits = self.operate(operator.eq, self.length(items), count)
            self.fork(fits, bool, partial(self.fail, f"the values do not fit {count} names"))
            return tuple(self.item(items, at) for at in range(count))
        members = tuple(self.members(items))
        if len(members) != count:
            raise ValueError(f"{len(members)} values do not fit {count} names")
        return members
