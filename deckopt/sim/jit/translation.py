"""Translates a routine from its source into LLVM code, in one pass.

A routine may use assignments, `if`, `while`, `for` over a `range`, `few` or a tuple, `break`,
`continue` and `return`; any operator; fields, indices and tuples; and calls, by position, of other
routines and of whatever numba can call. It cannot raise. Types follow mypy's rules: parameters and
the result are as annotated, and a variable keeps the type that it is first given.
"""

import ast
import builtins
import functools
import inspect
import operator
import typing
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types

from deckopt.sim.jit.lowering import Lowering, Value, common_kind, kind_of, widened
from deckopt.sim.jit.operators import OPERATORS
from deckopt.sim.jit.structs import struct_type

ATTRIBUTES: dict[Any, str] = {}  # Every routine, and how LLVM is to treat it.

_NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64, type(None): types.none}


def few(*bounds: int) -> range:
    """A `range` so short that vector instructions would only delay the loop."""
    return range(*bounds)


def signature_of(function: Any, arguments: Sequence[Any]) -> Any:
    """Where the annotation does not settle a type, as for an array, the argument does."""
    *parameters, result = _declared(function)
    pairs = zip(parameters, arguments, strict=True)
    return result(*(widened(given) if kind is None else kind for kind, given in pairs))


@functools.cache
def _declared(function: Any) -> list[Any]:
    hints = typing.get_type_hints(function)
    *parameters, result = (
        _kind(hints.get(name)) for name in [*inspect.signature(function).parameters, "return"]
    )
    if result is None:
        raise TypeError(f"Annotate {function.__name__} as returning numbers, structs or None.")
    return [*parameters, result]


def _kind(hint: Any) -> Any:
    if typing.get_origin(hint) is tuple:
        parts = [_kind(part) for part in typing.get_args(hint)]
        return None if None in parts else types.BaseTuple.from_types(parts)
    return _NUMBERS[hint] if hint in _NUMBERS else struct_type(hint)


def translate(function: Any, signature: Any, context: Any, module: Any) -> Any:
    """Its definition in the module, which is added if it is not there yet."""
    name = context.mangler(f"{function.__module__}.{function.__name__}", signature.args)
    if name not in module.globals:
        # numba's operations expect the convention of its functions, to report errors by.
        status, error = ir.IntType(32), context.call_conv.get_function_type(types.none, ()).args[1]
        result, *parameters = map(context.get_value_type, (signature.return_type, *signature.args))
        shape = ir.FunctionType(status, [result.as_pointer(), error, *parameters])
        defined = ir.Function(module, shape, name)
        # An internal function would be copied into its only caller, and optimised again there.
        defined.linkage = "linkonce_odr"
        defined.attributes.add(ATTRIBUTES[function])
        _Translator(function, signature, context, defined).run()
    return module.globals[name]


def _keep_scalar(jump: Any) -> None:
    """Tell LLVM not to vectorise a loop. Its note on a loop must begin with the note itself."""
    add = jump.module.add_metadata
    note = add([f"loop {len(jump.module.metadata)}"])  # Equal notes would be merged.
    note.operands = note, add(["llvm.loop.isvectorized", ir.IntType(32)(1)])
    jump.set_metadata("llvm.loop", note)


class _Translator:
    def __init__(self, function: Any, signature: Any, context: Any, defined: Any) -> None:
        self.function, self.signature, self.defined = function, signature, defined
        self.builder = ir.IRBuilder(defined.append_basic_block())
        self.do = Lowering(context, self.builder)
        self.variables: dict[str, Value] = {}  # The code of each is its address.
        self.loops: list[tuple[Any, Any]] = []  # Where `continue` and `break` lead.
        self.line = 1

    def run(self) -> None:
        [tree] = ast.parse(inspect.getsource(self.function)).body
        assert isinstance(tree, ast.FunctionDef)
        self._enter(self._block())  # The first block is for the variables.
        values = map(Value, self.signature.args, self.defined.args[2:])
        for parameter, value in zip(tree.args.args, values, strict=True):
            self._set_variable(parameter.arg, value)
        try:
            self._statements(tree.body)
        except Exception as error:
            code = self.function.__code__
            error.add_note(f"{code.co_filename}, line {code.co_firstlineno + self.line - 1}")
            raise
        self._leave()

    def _block(self) -> Any:
        return self.defined.append_basic_block()

    def _jump(self, target: Any) -> None:
        if not self.builder.block.is_terminated:
            self.builder.branch(target)

    def _enter(self, block: Any) -> None:
        self._jump(block)
        self.builder.position_at_end(block)

    def _leave(self) -> None:
        if not self.builder.block.is_terminated:
            self.builder.ret(ir.IntType(32)(0))

    def _statements(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.line = statement.lineno
            if not self.builder.block.is_terminated:
                self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Expr(value):
                self._evaluate(value)
            case ast.Assign(targets, value):
                thing = self._evaluate(value)
                for target in targets:
                    self._assign(target, thing)
            case ast.AugAssign(target, op, value):
                read, write = self._place(target)
                write(self._operate(op, read(), self._evaluate(value)))
            case ast.If(test, body, otherwise):
                then, other, after = self._block(), self._block(), self._block()
                self._branch(test, then, other)
                for block, statements in (then, body), (other, otherwise):
                    self.builder.position_at_end(block)
                    self._statements(statements)
                    self._jump(after)
                self.builder.position_at_end(after)
            case ast.While(test, body, []):
                self._loop(functools.partial(self._branch, test), body)
            case ast.For(target, source, body, []):
                self._for(target, source, body)
            case ast.Continue() | ast.Break():
                self._jump(self.loops[-1][isinstance(statement, ast.Break)])
            case ast.Return(value):
                if value is not None:
                    result = self.do.widen(self._evaluate(value), self.signature.return_type)
                    self.builder.store(result, self.defined.args[0])
                self._leave()
            case _:
                raise TypeError(f"A routine cannot use: {ast.unparse(statement)}")

    def _loop(self, begin_lap: Callable[[Any, Any], None], body: list[ast.stmt]) -> Any:
        """Returns the jump that ends each lap.

        `begin_lap` leads into the first block that it is given, or leaves by the second.
        """
        head, inside, again, after = (self._block() for _ in range(4))
        self._enter(head)
        begin_lap(inside, after)
        self.builder.position_at_end(inside)
        self.loops.append((again, after))
        self._statements(body)
        self.loops.pop()
        self._enter(again)
        jump = self.builder.branch(head)
        self.builder.position_at_end(after)
        return jump

    def _for(self, target: ast.expr, source: ast.expr, body: list[ast.stmt]) -> None:
        do, builder, items = self.do, self.builder, None
        maker = self._evaluate(source.func) if isinstance(source, ast.Call) else None
        if isinstance(source, ast.Call) and maker in (range, few):
            bounds = [self._evaluate(each) for each in source.args]
        else:
            items = do.parts(self._evaluate(source))
            bounds = [len(items)]
        start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
        if isinstance(step, Value):
            raise TypeError("In a routine, the step of a range is a constant.")
        counter = do.variable(ir.IntType(64))
        builder.store(do.widen(start, types.int64), counter)

        def begin_lap(inside: Any, after: Any) -> None:
            number, next_one = Value(types.int64, builder.load(counter)), self._block()
            goes_on = do.apply(operator.lt if step > 0 else operator.gt, number, stop)
            builder.cbranch(goes_on.code, next_one, after)
            builder.position_at_end(next_one)
            builder.store(do.apply(operator.add, number, step).code, counter)
            self._assign(target, number if items is None else do.item(items, number))
            builder.branch(inside)

        jump = self._loop(begin_lap, body)
        if maker is few:
            _keep_scalar(jump)

    def _assign(self, target: ast.expr, thing: Any) -> None:
        if isinstance(target, ast.Tuple):
            for each, part in zip(target.elts, self.do.parts(thing), strict=True):
                self._assign(each, part)
        else:
            self._place(target)[1](thing)

    def _place(self, node: ast.expr) -> tuple[Callable[[], Any], Callable[[Any], Any]]:
        """How to read a variable, a field or an element, and how to write it."""
        do, bind = self.do, functools.partial
        match node:
            case ast.Name(name):
                return bind(self._variable, name), bind(self._set_variable, name)
            case ast.Attribute(value, name):
                owner = self._evaluate(value)
                return bind(do.field, owner, name), bind(do.set_field, owner, name)
            case ast.Subscript(value, index):
                where = self._evaluate(value), self._evaluate(index)
                return bind(do.item, *where), bind(do.apply, operator.setitem, *where)
        raise TypeError(f"A routine cannot use: {ast.unparse(node)}")

    def _variable(self, name: str) -> Any:
        if name in self.variables:
            return Value(self.variables[name].kind, self.builder.load(self.variables[name].code))
        if name in self.function.__code__.co_varnames:
            raise TypeError(f"{name} is read on an earlier line than it is set.")
        names = self.function.__globals__
        return names[name] if name in names else getattr(builtins, name)

    def _set_variable(self, name: str, thing: Any) -> None:
        if name == "_":
            return
        if name not in self.variables:
            kind = kind_of(thing)
            address = self.do.variable(self.do.context.get_value_type(kind))
            self.variables[name] = Value(kind, address)
        variable = self.variables[name]
        self.builder.store(self.do.widen(thing, variable.kind), variable.code)

    def _evaluate(self, node: ast.expr) -> Any:
        """A `Value`; or for a constant or a tuple, the Python object."""
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Tuple(parts):
                return tuple(map(self._evaluate, parts))
            case ast.BinOp(left, op, right):
                return self._operate(op, self._evaluate(left), self._evaluate(right))
            case ast.UnaryOp(ast.Not(), operand):
                truth = self.do.truth(self._evaluate(operand))
                return Value(types.boolean, self.builder.not_(truth))
            case ast.UnaryOp(op, operand):
                return self._operate(op, self._evaluate(operand))
            case ast.Compare(left, ops, others):
                return self._compare(self._evaluate(left), ops, others)
            case ast.BoolOp(op, [first, *others]):
                thing = self._evaluate(first)
                rest = ast.BoolOp(op, others) if others[1:] else others[0]
                branches = (lambda: self._evaluate(rest)), (lambda: thing)
                in_order = branches if isinstance(op, ast.And) else branches[::-1]
                return self._either(thing, *in_order)
            case ast.IfExp(test, chosen, other):
                branches = (lambda: self._evaluate(chosen)), (lambda: self._evaluate(other))
                return self._either(self._evaluate(test), *branches)
            case ast.Call(function, arguments, []):
                return self._call(self._evaluate(function), [*map(self._evaluate, arguments)])
        return self._place(node)[0]()

    def _operate(self, op: ast.AST, *operands: Any) -> Any:
        if all(isinstance(each, int | float) for each in operands):
            return OPERATORS[type(op)](*operands)
        return self.do.apply(OPERATORS[type(op)], *operands)

    def _compare(self, left: Any, ops: list[ast.cmpop], others: list[ast.expr]) -> Any:
        do, right = self.do, self._evaluate(others[0])
        if isinstance(ops[0], ast.In | ast.NotIn):
            matches = (do.apply(operator.eq, left, part) for part in do.parts(right))
            is_in = functools.reduce(functools.partial(do.apply, operator.or_), matches)
            holds = is_in if isinstance(ops[0], ast.In) else do.apply(operator.not_, is_in)
        else:
            holds = self._operate(ops[0], left, right)
        if not ops[1:]:
            return holds
        return self._either(holds, lambda: self._compare(right, ops[1:], others[1:]), lambda: False)

    def _call(self, function: Any, arguments: list[Any]) -> Any:
        if function not in ATTRIBUTES:
            return self.do.apply(function, *arguments)
        signature = signature_of(function, [*map(kind_of, arguments)])
        callee = translate(function, signature, self.do.context, self.builder.module)
        return self.do.call(callee, signature, arguments)

    def _branch(self, test: ast.expr, then: Any, other: Any) -> None:
        match test:
            case ast.BoolOp(op, [*firsts, last]):
                for each in firsts:
                    undecided = self._block()
                    targets = (undecided, other) if isinstance(op, ast.And) else (then, undecided)
                    self._branch(each, *targets)
                    self.builder.position_at_end(undecided)
                self._branch(last, then, other)
            case ast.UnaryOp(ast.Not(), operand):
                self._branch(operand, other, then)
            case _:
                self.builder.cbranch(self.do.truth(self._evaluate(test)), then, other)

    def _either(self, test: Any, chosen: Callable[[], Any], other: Callable[[], Any]) -> Value:
        """Evaluates only the one that the test picks."""
        builder, blocks, after = self.builder, (self._block(), self._block()), self._block()
        builder.cbranch(self.do.truth(test), *blocks)
        ends = []
        for block, evaluate in zip(blocks, (chosen, other), strict=True):
            builder.position_at_end(block)
            ends.append((evaluate(), builder.block))
        kind = common_kind(*(kind_of(thing) for thing, _ in ends))
        builder.position_at_end(after)
        merged = builder.phi(self.do.context.get_value_type(kind))
        for thing, block in ends:
            builder.position_at_end(block)
            merged.add_incoming(self.do.cast(thing, kind).code, builder.block)
            builder.branch(after)
        builder.position_at_end(after)
        return Value(kind, merged)
