"""LLVM's IR to an object file, and object files to code that can be called.

LLVM ends its process at any fault of its own, and at a symbol that it cannot find. So each object file is made in
another process, and is linked there once on trial.
"""

import ctypes
import os
from collections.abc import Collection, Iterable
from functools import partial
from typing import Any, Final, NamedTuple

import llvmlite.binding as llvm

from sim.backends.errors import CompileError
from sim.backends.llvm import laps
from sim.backends.llvm.target import Target, host
from sim.contract.errors import PlayError
from sim.forks import Crashed, isolated

C_LIBRARY: Final = frozenset(
    {"sqrt", "exp", "exp2", "log", "log2", "pow", "tanh", "floor", "ceil", "trunc", "rint", "fma", "fmod", "ldexp"}
    | {"memcpy", "memmove", "memset", "memcmp", "bcmp", "bzero", "memset_pattern16", "__chkstk"}
)
"""All that compiled code may call outside itself. Every Python process has those that its platform needs."""
UNOPTIMISED: Final = "BALANCE_SIM_UNOPTIMISED"


class Pipeline(NamedTuple):
    """How hard LLVM optimises. A game's loops are short, so none is ever vectorised."""

    level: int
    unrolls: bool = True
    inlining_threshold: int | None = None
    is_quick: bool = False
    """Nothing is inlined, and instructions are chosen one at a time."""


def is_optimised() -> bool:
    return os.environ.get(UNOPTIMISED, "0") in ("", "0")


def object_file(ir: str | bytes, pipeline: Pipeline, provided: Collection[str] = ()) -> bytes:
    """For this machine, from text or bitcode. `provided` names what it may take from our other object files."""
    try:
        with llvm.ffi.lib._lock:  # or a forked process could wait for it for ever
            return isolated(partial(_tried, ir, pipeline if is_optimised() else Pipeline(0), provided))
    except Crashed as crash:
        way_on = f"Set the environment variable {UNOPTIMISED}=1 and try again: the figures are the same, but slower"
        raise PlayError(
            f"LLVM, which turns the game into machine code, {crash}. That is no mistake in your code. "
            + (way_on if is_optimised() else "If the machine has memory to spare, please report it, with the game")
        ) from None


def _tried(ir: str | bytes, pipeline: Pipeline, provided: Collection[str]) -> bytes:
    data = emitted(ir, pipeline, host(), provided)
    for name in provided:
        llvm.add_symbol(name, 1)  # nothing is run
    link([data])
    return data


def emitted(ir: str | bytes, pipeline: Pipeline, target: Target, provided: Collection[str] = ()) -> bytes:
    """It sets options of LLVM's that last as long as the process."""
    # Dice make every branch a guess. A wrong guess costs most at a jump table, and nothing at a conditional move.
    for option in ("-min-jump-table-entries=100", *["-x86-cmov-converter=false"] * target.is_x86):
        llvm.set_option("sim", option)
    machine = target.machine(generic=True)  # tuned for a recent processor, it would unroll a loop over the seats
    module = llvm.parse_assembly(ir) if isinstance(ir, str) else llvm.parse_bitcode(ir)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=pipeline.level)
    options.loop_vectorization = options.loop_interleaving = options.slp_vectorization = False
    options.loop_unrolling = pipeline.unrolls
    if pipeline.inlining_threshold:
        options.inlining_threshold = pipeline.inlining_threshold
    builder = llvm.create_pass_builder(machine, options)
    passes = llvm.create_new_module_pass_manager() if pipeline.is_quick else builder.getModulePassManager()
    if pipeline.is_quick:
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, builder)
    _check_self_contained(module, provided)
    return bytes(target.machine(is_quick=pipeline.is_quick).emit_object(module))


def _check_self_contained(module: Any, provided: Collection[str]) -> None:
    """The object file is loaded without Numba, so it must not call into Numba's own runtime."""
    for symbol in (*module.functions, *module.global_variables):
        name = symbol.name
        if symbol.is_declaration and not (name.startswith("llvm.") or name in {*C_LIBRARY, laps.SYMBOL, *provided}):
            raise CompileError(f"the code needs '{name}', which compiled games cannot use; keep to arithmetic")


def link(files: Iterable[bytes]) -> Any:
    """An execution engine that holds their code. On Arm, llvmlite keeps its sections within reach of each other."""
    llvm.add_symbol(laps.SYMBOL, ctypes.addressof(laps.limit))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host().machine())
    for data in files:
        engine.add_object_file(llvm.ObjectFileRef.from_data(data))
    engine.finalize_object()
    return engine
