"""A flattened program to one optimised object file."""

from collections.abc import Mapping

from numba import types

from sim.backends.arrays.frontend import lower
from sim.backends.arrays.numba_internals import get_ready, global_compiler_lock, linked_module
from sim.backends.arrays.numba_types import value_type
from sim.backends.arrays.program import Program
from sim.backends.layout import Code
from sim.backends.llvm import machine_code

__all__ = ["get_ready", "object_file"]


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
        for function in module.functions:
            if function.name in exported:
                function.name, function.linkage = exported[function.name], "external"
            elif not function.is_declaration:
                function.linkage = "internal"
        for variable in module.global_variables:
            if not variable.is_declaration:
                variable.linkage = "internal"
        return machine_code.object_file(module.as_bitcode(), machine_code.Pipeline(3))
