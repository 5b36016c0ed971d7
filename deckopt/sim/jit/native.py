"""Turns a game's LLVM code into machine code, and lets kernels call it.

The kernels take the rules as an address, so they are compiled once for all games.
"""

import functools
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from deckopt.sim.jit.kernels import intrinsic


class Native:
    """Owns the machine code: its address is good for as long as this object lives."""

    def __init__(self, code: str) -> None:
        with global_compiler_lock:  # LLVM's state is shared with numba.
            binding.initialize_native_target()
            binding.initialize_native_asmprinter()
            machine = binding.Target.from_default_triple().create_target_machine(jit=True)
            module = binding.parse_assembly(code)
            module.triple, module.data_layout = machine.triple, str(machine.target_data)
            module.verify()
            tuning = binding.create_pipeline_tuning_options(speed_level=2)
            passes = binding.create_pass_builder(machine, tuning)
            passes.getModulePassManager().run(module, passes)
            self._engine = binding.create_mcjit_compiler(module, machine)
            self._engine.finalize_object()
            self.address: int = self._engine.get_function_address("step")


native = functools.lru_cache(maxsize=256)(Native)


@intrinsic
def call_rules(_: Any, address: Any, cells: Any, notes: Any, score: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        signature = ir.FunctionType(ir.IntType(32), [value.type for value in arguments[1:]])
        return builder.call(builder.inttoptr(arguments[0], signature.as_pointer()), arguments[1:])

    return types.int32(address, cells, notes, score), generate
