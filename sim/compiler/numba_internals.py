"""Every private name of Numba that the compiler uses. No other module imports from `numba.core`.

Numba's own dispatcher optimises and assembles each function with all that it calls, again at every level. We drive
its passes directly instead: each function is only typed and lowered, and LLVM optimises the whole program once.
When a new Numba breaks something here, tests/compiler/test_numba_internals.py says what.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final

from numba.core import (
    cgutils,
    codegen,
    compiler,
    compiler_machinery,
    errors,
    imputils,
    ir,
    typed_passes,
    untyped_passes,
)
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing import templates

__all__ = ["cgutils", "errors", "global_compiler_lock", "imputils", "ir", "templates"]

StatementCheck = Callable[[Any, Any, Any], None]
"""Is given a statement of Numba's IR, the type of each variable, and the types of the function's arguments."""

_BEFORE_CHECKS: Final = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
)
_AFTER_CHECKS: Final = (
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Holds one function's module, and the libraries that it calls, without optimising or assembling anything."""

    check: StatementCheck
    readable: Sequence[int] = ()

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            for arg, size in zip(reversed(function.args), reversed(self.readable)) if function.blocks else ():
                if size:
                    arg.attributes.dereferenceable, arg.attributes.align = size, 8
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class _CheckStatements(compiler_machinery.AnalysisPass):  # type: ignore[misc]
    _name = "check_statements"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for statement in block.body:
                try:
                    state.library.check(statement, state.typemap, state.args)
                except errors.TypingError as error:
                    error.loc = statement.loc
                    raise
        return False


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler_machinery.PassManager("kernel")
        for step in (*_BEFORE_CHECKS, _CheckStatements, *_AFTER_CHECKS):
            passes.add_pass(step, step.__name__)
        passes.finalize()
        return [passes]


@dataclass(frozen=True)
class Lowered:
    """One function, for one list of argument types, as an unoptimised LLVM module."""

    description: Any
    signature: Any
    library: _Library

    @property
    def symbol(self) -> str:
        return str(self.description.mangled_name)

    def call(self, context: Any, builder: Any, args: Any) -> Any:
        """Emit a call to it. An error that it raises is passed on to the caller."""
        context.add_linking_libs([self.library])
        return context.call_internal(builder, self.description, self.signature, args)


def lower_function(
    function: Any, args: Any, result: Any, *, checked: bool, inline: bool, blocks: Sequence[int], check: StatementCheck
) -> Lowered:
    """Type and lower a function.

    For an entry point, `blocks` gives the size of the memory behind each argument, or 0 for a number. LLVM may then
    assume that the blocks never overlap, and read from them early, which lets it turn a short branch into a select.
    """
    flags = compiler.Flags()
    flags.nrt, flags.noalias, flags.forceinline = False, bool(blocks), inline
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model = "python" if checked else "numpy"
    library = _Library(cpu_target.target_context.codegen(), function.__name__)
    library.check, library.readable = check, blocks
    contexts = cpu_target.typing_context, cpu_target.target_context
    done = compiler.compile_extra(*contexts, function, args, result, flags, {}, library, _Pipeline)
    return Lowered(done.fndesc, done.signature, library)


def linked_module(functions: list[Lowered]) -> Any:
    """One LLVM module with these functions and all that they call."""
    libraries = list(_reached([function.library for function in functions]))
    ours = [library._final_module for library in libraries if isinstance(library, _Library)]
    numbas = [library._get_module_for_linking() for library in libraries if not isinstance(library, _Library)]
    module = ours[0].clone()
    for other in (*ours[1:], *numbas):
        module.link_in(other, preserve=True)
    return module


def _reached(pending: list[Any]) -> Iterator[Any]:
    seen = set()
    while pending:
        library = pending.pop()
        if library not in seen:
            seen.add(library)
            yield library
            pending += library._linking_libraries if isinstance(library, _Library) else []


def raise_if(context: Any, builder: Any, condition: Any, error: type[Exception]) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, error)


def call_address(context: Any, builder: Any, address: Any, result: Any, kinds: Any, args: Any) -> Any:
    """Emit a call to a compiled function of this signature, whose address is known only at run time."""
    function = builder.bitcast(address, context.call_conv.get_function_type(result, kinds).as_pointer())
    status, value = context.call_conv.call_function(builder, function, result, kinds, args)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return value


def new_struct(context: Any, builder: Any, kind: Any, **fields: Any) -> Any:
    struct = context.make_helper(builder, kind)
    for name, value in fields.items():
        setattr(struct, name, value)
    return struct._getvalue()
