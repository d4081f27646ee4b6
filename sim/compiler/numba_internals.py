"""Every private name of Numba that the compiler uses. No other module imports from `numba.core`.

Numba's own dispatcher optimises and assembles each function with all that it calls, again at every level. We drive
its passes directly instead: each function is only typed and lowered, and LLVM optimises the whole program once.
When a new Numba breaks something here, tests/compiler/test_numba_internals.py says what.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from numba.core import (
    cgutils,
    codegen,
    compiler,
    compiler_machinery,
    errors,
    imputils,
    ir,
    ir_utils,
    lowering,
    typed_passes,
    untyped_passes,
)
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typeconv import Conversion
from numba.core.typing import templates

from sim.compiler.program import OutOfReach

__all__ = ["Conversion", "cgutils", "errors", "global_compiler_lock", "imputils", "ir", "templates"]


@dataclass(frozen=True)
class Settings:
    """How to lower one function."""

    name: str
    """What `stop_if` calls it by."""
    checked: bool
    inline: bool
    check: Callable[[Any, Any], None]
    """Is given each statement of Numba's IR, and the type of each variable."""
    blocks: Sequence[int] = ()
    """For an entry point, the size of the memory behind each argument, or 0 for a number. LLVM may then assume that
    the blocks never overlap, and read from them early, which lets it turn a short branch into a select."""
    operator: Callable[[Any], tuple[Any, str] | None] = lambda function: None
    """For one of the `operator` module, a function to call in its place, and a first argument for that."""
    unify: Callable[[Any, Any], Any] = lambda first, second: None
    """The type of a variable that is given two others, or None for Numba's own rule."""
    lists_variables: bool = False
    """Whether `variables` may be called."""


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Holds one function's module, and the libraries that it calls, without optimising or assembling anything."""

    settings: Settings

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
                    state.library.settings.check(statement, state.typemap)
                except errors.TypingError as error:
                    error.loc = statement.loc
                    raise
        return False


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _ReplaceOperators(compiler_machinery.FunctionPass):  # type: ignore[misc]
    """Done here and not on the syntax tree, so that Python's own compiler decides the order of evaluation."""

    _name = "replace_operators"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        entry = state.func_ir.blocks[min(state.func_ir.blocks)]
        constants: dict[Any, Any] = {}

        def constant(value: Any) -> Any:
            if value not in constants:
                source = ir.Const(value, entry.loc) if isinstance(value, str) else ir.Global("", value, entry.loc)
                constants[value] = ir.Assign(source, entry.scope.redefine("$operator", entry.loc), entry.loc)
            return constants[value].target

        for statement in (each for block in state.func_ir.blocks.values() for each in block.find_insts(ir.Assign)):
            old = statement.value
            if isinstance(old, ir.Expr) and old.op in ("unary", "binop", "inplace_binop"):
                new = state.library.settings.operator(old.immutable_fn if old.op == "inplace_binop" else old.fn)
                if new:
                    operands = [old.value] if old.op == "unary" else [old.lhs, old.rhs]
                    statement.value = ir.Expr.call(constant(new[0]), [constant(new[1]), *operands], (), old.loc)
        entry.body[:0] = constants.values()
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True


class _Lower(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.builder.lowering = self
        for arg, size in zip(reversed(self.function.args), reversed(self.library.settings.blocks)):
            if size:
                arg.attributes.dereferenceable, arg.attributes.align = size, 8

    @property
    def _disable_sroa_like_opt(self) -> bool:
        return bool(self.library.settings.lists_variables)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "lowering_with_places"
    lowering_class = _Lower


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler_machinery.PassManager("kernel")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            *[_ReplaceOperators] * self.state.library.settings.checked,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            _CheckStatements,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            _Lowering,
            typed_passes.NoPythonBackend,
        ):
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


def get_ready() -> None:
    """Load Numba's tables now, so that processes that are forked later need not each do so."""
    cpu_target.typing_context.refresh()
    cpu_target.target_context.refresh()


def lower_function(function: Any, args: Any, result: Any, settings: Settings) -> Lowered:
    """Type and lower a function. `result` is the type that it must return, or None."""
    flags = compiler.Flags()
    flags.nrt, flags.noalias, flags.forceinline = False, bool(settings.blocks), settings.inline
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model = "python" if settings.checked else "numpy"
    library = _Library(cpu_target.target_context.codegen(), function.__name__)
    library.settings = settings
    usual = cpu_target.typing_context
    typing = copy.copy(usual)
    typing.unify_pairs = lambda a, b: settings.unify(a, b) or type(usual).unify_pairs(typing, a, b)
    done = compiler.compile_extra(
        typing, cpu_target.target_context, function, args, result, flags, {}, library, _Pipeline
    )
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


def stop_if(builder: Any, condition: Any, problem: str) -> None:
    """Emit a test that raises an error which knows its place in the source."""
    lower = builder.lowering
    with cgutils.if_unlikely(builder, condition):
        lower.context.call_conv.return_user_exc(
            builder, OutOfReach, (lower.library.settings.name, lower.loc.line, problem)
        )


def variables(builder: Any, wanted: Callable[[Any], bool]) -> list[tuple[str, Any, Any]]:
    """The name, type and present value of each variable of a wanted type. A temporary's name is empty."""
    lower, found = builder.lowering, []
    for name, kind in lower.fndesc.typemap.items():
        if wanted(kind) and not name.startswith("arg."):
            lower._alloca_var(name, kind)
            found.append(("" if name.startswith("$") else name.split(".")[0], kind, lower.loadvar(name)))
    return found


def numbas_own(context: Any, builder: Any, function: Any, signature: Any, *args: Any) -> Any:
    return context.get_function(function, signature)(builder, args)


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
