"""Variables, and the lists and dicts in them that change. See `changes` for when they may."""

import ast
import builtins
import operator
from abc import ABC
from functools import partial
from typing import Any, NamedTuple

from deckopt.errors import suggest
from deckopt.sim.jit.compiler import changes, prelude
from deckopt.sim.jit.compiler.calls import Calls
from deckopt.sim.jit.compiler.operations import SHARED
from deckopt.sim.jit.compiler.values import (
    Filtered,
    Lazy,
    Maybe,
    Scope,
    UnsupportedError,
    is_number,
    item_if,
    options_of,
    slots,
    varies,
)

NEW_KEY = "a key that varies must be in the dict already; give it all its keys from the start"
_UNSET = '"{}" has no value yet; set it earlier, before any loop'


class Change(NamedTuple):
    """Such as `x.append`, before its arguments are known."""

    variable: str
    function: Any


def is_changeable(value: Any, kinds: tuple[type, ...] = (Filtered, list, dict)) -> bool:
    value = value.value if isinstance(value, Maybe) else value
    return any(type(option) in kinds for option in options_of(value))


class Lists(Calls, ABC):
    scope: Scope
    calls: list[ast.AST]  # The functions that are being written out, outermost first.

    def look_up(self, name: str) -> Any:
        scope = self.scope
        known: list[str] = []
        while isinstance(scope, Scope):
            if name in scope.names:
                return self._present(scope.names[name], name)
            if name in scope.local:
                raise NameError(_UNSET.format(name))
            known += scope.names
            scope = scope.outer
        if name not in scope:
            raise NameError(f'"{name}" is not defined. {suggest(name, [*known, *scope])}')
        return scope[name]

    def _present(self, value: Any, name: str) -> Any:
        if not isinstance(value, Maybe):
            return value
        unset = partial(self.fail, _UNSET.format(name))
        return self.fork(value.present, lambda: value.value, unset)

    def method_that_changes(self, node: ast.expr) -> Change | None:
        match node:
            case ast.Attribute(ast.Name(name), method) if method in changes.METHODS:
                if is_changeable(self.look_up(name), (Filtered, list)):
                    return Change(name, prelude.CHANGES[method])
        return None

    def change(self, name: str, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Give the variable the list that the function makes of it. Gives the method's result."""
        self._check_private(name)
        if function is prelude.CHANGES["extend"] and [type(one) for one in arguments] == [Lazy]:
            return self._extend(name, *arguments)
        before = self.look_up(name)
        if function is prelude.CHANGES["sort"]:
            self.scope.names[name] = Filtered(())  # In Python a key finds the list empty.

        def changed(items: Any) -> Any:
            new, result = self.inline(function, items, *arguments, **keywords)
            return self.each_option(lambda one: Filtered(slots(one)), new), result

        self.scope.names[name], result = self.each_option(changed, before)
        return result

    def _extend(self, name: str, items: Lazy) -> None:
        """One item at a time, since a generator may read the list as it grows."""

        def longer(last: Any, items: Any) -> Filtered:
            return Filtered((*slots(items), last))

        for present, item in self.candidates(items):
            last = item_if(present, item)
            self.scope.names[name] = self.each_option(partial(longer, last), self.look_up(name))

    def store_item(self, node: ast.expr, items: Any, key: Any, value: Any) -> None:
        if not (isinstance(node, ast.Name) and is_changeable(items)):
            self.set_item(items, key, value)
        elif isinstance(key, slice):
            raise UnsupportedError("assign to a slice; write x = x[:i] + y + x[j:]")
        elif is_changeable(items, (dict,)):
            self._check_private(node.id, is_dict=True)
            self.scope.names[node.id] = self.each_option(
                partial(self._with_value, key, value), items
            )
        else:
            self.change(node.id, prelude.with_item, key, value)

    def _with_value(self, key: Any, value: Any, table: dict[Any, Any]) -> Any:
        # A dict of constants would be one more option at each branch, rather than merge.
        value = self.variable(value) if is_number(value) else value
        if not varies(key):
            return {**table, key: value}
        self.fork(self.operate(operator.contains, table, key), bool, partial(self.fail, NEW_KEY))
        return self.inline(prelude.with_value, table, key, value)

    def _check_private(self, name: str, is_dict: bool = False) -> None:
        built_in = frozenset(filter(self._is_built_in, (*changes.READERS, *changes.ITERATORS)))
        function, (_, line) = self.calls[-1], self.places[-1]
        private = changes.is_private(name, function, line, is_dict, built_in)
        if name not in self.scope.local or not private:
            raise UnsupportedError(SHARED.format(f'change "{name}"'))

    def _is_built_in(self, name: str) -> bool:
        scope = self.scope
        while isinstance(scope, Scope):
            if name in scope.names or name in scope.local:
                return False
            scope = scope.outer
        return scope[name] is getattr(builtins, name)
