"""A flattened program to one optimised object file."""

from collections.abc import Mapping
from typing import Any, Final

import llvmlite.binding as llvm
from numba import types

from sim.compiler.frontend import lower
from sim.compiler.layout import Code
from sim.compiler.numba_internals import get_ready, global_compiler_lock, linked_module
from sim.compiler.numba_types import value_type
from sim.compiler.program import Program
from sim.compiler.subset import CompileError
from sim.compiler.target import avoid_guesses, target_machine

__all__ = ["get_ready", "object_file"]

_C_LIBRARY: Final = ("sqrt", "exp", "exp2", "log", "log2", "pow", "tanh", "floor", "ceil", "fmod", "ldexp", "bcmp")

avoid_guesses()


def object_file(program: Program, entries: Mapping[str, tuple[str, Code]]) -> bytes:
    """Compile the program. `entries` maps each exported symbol to a function's name and its signature."""
    with global_compiler_lock:
        exported = {}
        functions = []
        for symbol, (name, code) in entries.items():
            args = tuple(value_type(arg, program.checked) for arg in code.args)
            lowered = lower(program, name, args, types.int64 if code.returns else None, entry=True)
            exported[lowered.symbol] = symbol
            functions.append(lowered)
        module = linked_module(functions)
        module.verify()
        for function in module.functions:
            if function.name in exported:
                function.name, function.linkage = exported[function.name], "external"
            elif not function.is_declaration:
                function.linkage = "internal"
        for variable in module.global_variables:
            if not variable.is_declaration:
                variable.linkage = "internal"
        _optimise(module)
        _check_self_contained(module)
        return bytes(target_machine().emit_object(module))


def _optimise(module: Any) -> None:
    """A game's loops are short. Tuned for a recent processor, LLVM would unroll one over the seats eight times."""
    machine = target_machine(generic=True)
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = options.loop_interleaving = False
    options.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)


def _check_self_contained(module: Any) -> None:
    """The object file is loaded without Numba, so it must not call into Numba's own runtime."""
    for symbol in (*module.functions, *module.global_variables):
        if symbol.is_declaration and not symbol.name.startswith("llvm.") and symbol.name not in _C_LIBRARY:
            raise CompileError(f"the code needs '{symbol.name}', which compiled games cannot use; keep to arithmetic")
