"""Every private name of Numba that the compiler uses. No other module imports from `numba.core`.

Numba's own dispatcher optimises and assembles each function with all that it calls, again at every level. We call
its stages directly instead: each function is only typed and lowered, and LLVM optimises the whole program once. Nothing
here counts references, so Numba's analysis of lifetimes is left out too.
When a new Numba breaks something here, tests/arrays/test_numba_internals.py says what.
"""

import copy
import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import llvmlite.binding as llvm
from numba.core import (
    bytecode,
    cgutils,
    codegen,
    compiler,
    errors,
    funcdesc,
    imputils,
    interpreter,
    ir,
    ir_utils,
    lowering,
    ssa,
    targetconfig,
    transforms,
    typed_passes,
)
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.rewrites import static_binop, static_getitem
from numba.core.rewrites.static_raise import RewriteConstRaises
from numba.core.typeconv import Conversion
from numba.core.typing import templates

from sim.backends.errors import OutOfReach

__all__ = ["Conversion", "cgutils", "errors", "global_compiler_lock", "imputils", "ir", "templates"]

_signatures: dict[Hashable, dict[Any, Any]] = {}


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
    options: Hashable = None
    """All that a call's signature depends on, beyond the function and its arguments."""


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Holds one function's module, and the libraries that it calls, without optimising or assembling anything."""

    settings: Settings

    def add_ir_module(self, module: Any) -> None:
        self._final_module = llvm.parse_assembly(cgutils.normalize_ir_text(str(module)))
        self._final_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def post_process(self, peepholes: list[Any], code: Any) -> Any:
        """The slowest is for `with`, which is never compiled."""
        return super().post_process([each for each in peepholes if "with_exit" not in each.__name__], code)


def _translated(function: Any, settings: Settings) -> Any:
    """Numba's IR of a function, with one assignment to each variable."""
    identity = bytecode.FunctionIdentity.from_function(function)
    code = _Interpreter(identity).interpret(bytecode.ByteCode(identity))
    code.blocks = transforms.canonicalize_cfg(code.blocks)
    for rewrite in (static_binop.DetectStaticBinops(), static_getitem.RewriteConstGetitems(), RewriteConstRaises()):
        for label, block in code.blocks.items():
            if rewrite.match(code, block, None, None):
                code.blocks[label] = rewrite.apply()
    if settings.checked:
        _replace_operators(code, settings)
    code = ssa.reconstruct_ssa(code)
    code._definitions = ir_utils.build_definitions(code.blocks)
    return code


def _replace_operators(code: Any, settings: Settings) -> None:
    """Done here and not on the syntax tree, so that Python's own compiler decides the order of evaluation."""
    entry = code.blocks[min(code.blocks)]
    constants: dict[Any, Any] = {}

    def constant(value: Any) -> Any:
        if value not in constants:
            source = ir.Const(value, entry.loc) if isinstance(value, str) else ir.Global("", value, entry.loc)
            constants[value] = ir.Assign(source, entry.scope.redefine("$operator", entry.loc), entry.loc)
        return constants[value].target

    for statement in (each for block in code.blocks.values() for each in block.find_insts(ir.Assign)):
        old = statement.value
        if isinstance(old, ir.Expr) and old.op in ("unary", "binop", "inplace_binop"):
            new = settings.operator(old.immutable_fn if old.op == "inplace_binop" else old.fn)
            if new:
                operands = [old.value] if old.op == "unary" else [old.lhs, old.rhs]
                statement.value = ir.Expr.call(constant(new[0]), [constant(new[1]), *operands], (), old.loc)
    entry.body[:0] = constants.values()


def _typing_context(settings: Settings) -> Any:
    """Numba's, but with our way to unify, and remembering each call's signature: it would search again every time."""
    usual, signatures = cpu_target.typing_context, _signatures.setdefault(settings.options, {})
    typing = copy.copy(usual)

    def resolve(function: Any, args: Any, keywords: Any) -> Any:
        key = function, tuple(args)
        if keywords or key not in signatures:
            found = type(usual).resolve_function_type(typing, function, args, keywords)
            if keywords or found is None:
                return found
            signatures[key] = found
        return signatures[key]

    typing.resolve_function_type = resolve
    typing.unify_pairs = lambda a, b: settings.unify(a, b) or type(usual).unify_pairs(typing, a, b)
    return typing


def _check_statements(code: Any, kinds: Any, settings: Settings) -> None:
    for statement in (each for block in code.blocks.values() for each in block.body):
        try:
            settings.check(statement, kinds)
        except errors.TypingError as error:
            error.loc = statement.loc
            raise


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

    def lower_binop(self, result: Any, expr: Any, function: Any) -> Any:
        if expr.static_rhs is not ir.UNDEFINED:
            return super().lower_binop(result, expr, function)
        return self._operation(result, function, self.fndesc.calltypes[expr], expr.lhs, expr.rhs)

    def lower_getitem(self, result: Any, expr: Any, items: Any, index: Any, signature: Any) -> Any:
        return self._operation(result, operator.getitem, signature, items, index)

    def _operation(self, result: Any, function: Any, signature: Any, *operands: Any) -> Any:
        """As Numba lowers one, but with a signature that is remembered."""
        typing = self.context.typing_context
        callee = typing.resolve_value_type(function)
        emit = self.context.get_function(callee, typing.resolve_function_type(callee, signature.args, {}))
        value = emit(self.builder, tuple(map(self._cast_var, operands, signature.args)))
        return self.context.cast(self.builder, value, signature.return_type, result)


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
    get_ready()
    flags = compiler.Flags()
    flags.nrt, flags.error_model = False, "python" if settings.checked else "numpy"
    context = compiler._make_subtarget(cpu_target.target_context, flags)
    context.typing_context = _typing_context(settings)
    library = _Library(context.codegen(), function.__name__)
    library.settings = settings
    with targetconfig.ConfigStack().enter(flags), context.push_code_library(library):
        code = _translated(function, settings)
        kinds, result, calls, _ = typed_passes.type_inference_stage(context.typing_context, context, code, args, result)
        _check_statements(code, kinds, settings)
        code = typed_passes.PreLowerStripPhis()._strip_phi_nodes(code)
        description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            code, kinds, result, calls, context.mangler, settings.inline, bool(settings.blocks), ()
        )
        _Lower(context, library, description, code).lower()
    return Lowered(description, result(*args), library)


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


def stop_if(builder: Any, condition: Any, problem: str, error: type[Exception] = OutOfReach) -> None:
    """Emit a test that raises an error which knows its place in the source."""
    lower = builder.lowering
    with cgutils.if_unlikely(builder, condition):
        lower.context.call_conv.return_user_exc(builder, error, (lower.library.settings.name, lower.loc.line, problem))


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
    model = context.data_model_manager[kind]
    struct = model.get_value_type()(None)
    for name, value in fields.items():
        struct = model.set(builder, struct, value, name)
    return struct
