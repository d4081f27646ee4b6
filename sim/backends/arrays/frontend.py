"""Has Numba type and lower flattened functions, and turns its errors into advice at the author's line."""

import ast
import re
from dataclasses import replace
from functools import partial
from typing import Any, Final

from numba import types
from numba.extending import lower_builtin

from sim.backends import layout
from sim.backends.arrays import intrinsics
from sim.backends.arrays.desugar import OURS
from sim.backends.arrays.maths import FUNCTIONS
from sim.backends.arrays.numba_internals import Lowered, Settings, errors, ir, lower_function, templates
from sim.backends.arrays.numba_types import ADVICE, Place, Typed, advise, check_assignment
from sim.backends.arrays.number_types import either, is_fraction, is_whole
from sim.backends.arrays.operators import OPERATORS, WHOLE_RECORDS
from sim.backends.arrays.program import Function, Program
from sim.backends.arrays.scratch import local_array
from sim.backends.arrays.simd import VECTOR, vector_operator
from sim.backends.arrays.subset import LIBRARY, refusal

_ARITHMETIC: Final = OPERATORS | FUNCTIONS
_NO_FILE: Final = "<flattened>"

_programs: list[Program] = []
"""The program being compiled. Numba's compiler lock is held meanwhile."""
_lowered: dict[tuple[Any, ...], Lowered] = {}


def _dispatch(*args: Any) -> Any:
    """Stands for every call that `flatten` rewrote."""


_NAMESPACE: Final = {
    OURS + name: value for name, value in (LIBRARY | {"kernel": _dispatch, "Failure": ValueError}).items()
}


def _typed_call(name: str, given: tuple[Any, ...]) -> Typed:
    program = _programs[-1]
    if name in OPERATORS and given[0] == VECTOR:
        return vector_operator(name, *given)
    if name in _ARITHMETIC:
        return _ARITHMETIC[name](*given)
    if name in ("local_ints", "local_floats"):
        item = (
            layout.FLOAT
            if name == "local_floats"
            else layout.WIDE
            if program.wide and not program.narrow
            else layout.INT
        )
        return local_array(item, program.checked, *given)
    if name in intrinsics.INTRINSICS:
        return intrinsics.INTRINSICS[name](program.checked, *given)
    if name in program.tables:
        return intrinsics.table(program.checked, name, *program.tables[name])
    callee = lower(program, name, tuple(map(_widened, given)))
    return callee.signature, callee.call


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types([_widened(each) for each in kind])
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)


@templates.infer_global(_dispatch)
class _Dispatch(templates.AbstractTemplate):  # type: ignore[misc]
    prefer_literal = True

    def generic(self, args: Any, _: Any) -> Any:
        if not isinstance(args[0], types.StringLiteral):
            return None
        signature = _typed_call(args[0].literal_value, args[1:])[0]
        return signature.return_type(args[0], *signature.args)


def _lower_dispatch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    result = _typed_call(signature.args[0].literal_value, signature.args[1:])[1](context, builder, args[1:])
    return context.get_dummy_value() if signature.return_type == types.none else result


lower_builtin(_dispatch, types.StringLiteral, types.VarArg(types.Any))(_lower_dispatch)


def _check_statement(function: Function, args: tuple[Any, ...], statement: Any, kinds: Any) -> None:
    """Refuses what Numba would compile into something other than plain Python's result."""
    operation = getattr(statement.value, "op", "") if isinstance(statement, ir.Assign) else ""
    if isinstance(statement, ir.SetAttr):
        check_assignment(kinds[statement.target.name], statement.attr, kinds[statement.value.name])
    elif isinstance(statement, ir.Return):
        if any(function.has_scratch or kind not in args for kind in _local_arrays(kinds[statement.value.name])):
            raise advise("a local array cannot be returned; make it in the caller, and pass it in")
    elif operation == "binop":
        if any(isinstance(kinds[side.name], Place) for side in (statement.value.lhs, statement.value.rhs)):
            raise advise(WHOLE_RECORDS)
    elif (
        operation == "cast"
        and is_fraction(kinds[statement.value.value.name])
        and is_whole(kinds[statement.target.name])
    ):
        raise advise("this must return a whole number; divide with //")


def _local_arrays(kind: Any) -> list[Place]:
    if isinstance(kind, types.BaseTuple):
        return [place for each in kind for place in _local_arrays(each)]
    if isinstance(kind, types.Optional):
        return _local_arrays(kind.type)
    return [kind] if isinstance(kind, Place) and kind.local else []


def _exact_operator(trusted: bool, narrow: bool, function: Any) -> tuple[Any, str] | None:
    name = function.__name__
    choices = [f"unguarded_{name}"] * trusted + [f"narrow_{name}"] * narrow + [name]
    return next(((_dispatch, each) for each in choices if each in OPERATORS), None)


def lower(program: Program, name: str, args: tuple[Any, ...], result: Any = None, entry: bool = False) -> Lowered:
    """Type and lower one function for these arguments. `result`, if given, is the type that it must return.

    The blocks that an `entry` point is given never overlap, which lets LLVM keep their fields in registers.
    """
    key = name, args, result, entry
    if key not in _lowered:
        _programs.append(program)
        try:
            _lowered[key] = _compile(program, name, args, result, entry)
        except errors.NumbaError as error:
            raise _explained(error, program.functions[name]) from None
        finally:
            _programs.pop()
    return _lowered[key]


def _compile(program: Program, name: str, args: tuple[Any, ...], result: Any, entry: bool) -> Lowered:
    function = program.functions[name]
    tree = function.tree
    if len(tree.args.args) != len(args):
        wanted = ", ".join(str(arg).strip("<>").replace("int64", "int") for arg in args)
        raise refusal(function.file, function.lines[0], f"{tree.name}() must take {len(args)} arguments: {wanted}")
    namespace: dict[str, Any] = {"__name__": "kernel", **_NAMESPACE}
    exec(compile(ast.Module([tree], []), _NO_FILE, "exec"), namespace)
    blocks = [arg.layout.size if isinstance(arg, Place) else 0 for arg in args if entry]
    settings = Settings(
        name,
        program.checked,
        function.inlined and not entry,
        partial(_check_statement, function, args),
        blocks,
        lists_variables=function.has_scratch,
        options=(program.checked, program.wide, program.narrow),
    )
    if program.checked:
        settings = replace(settings, operator=partial(_exact_operator, function.trusted, program.narrow), unify=either)
    return lower_function(namespace[tree.name], args, result, settings)


_HINTS: Final = (
    ("unify return type", "this function returns different kinds of value; return a number on every path"),
    ("No conversion from", "this function must return an action on every path"),
    ("annot unify", "a variable holds different kinds of value here; use a separate name for each, and -1 for 'none'"),
    ("Unknown attribute", "only states, rules and other records have fields"),
    ("is not defined", "a variable is used before it has a value"),
    ("getitem", "this cannot be indexed here; a tuple that a variable indexes must hold one kind of number"),
    ("<array>", WHOLE_RECORDS),
)


def _explained(error: Any, function: Function) -> Exception:
    """One short message at the author's line, in place of Numba's report."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    ours = re.search(f"{ADVICE}(.*)", text)
    fallback = "this cannot be compiled: compiled code works on numbers, truth values, tuples, arrays and records"
    problem = ours.group(1) if ours else next((hint for sign, hint in _HINTS if sign in text), fallback)
    nodes = re.findall(rf'File "{_NO_FILE}", line (\d+)', text)
    node = getattr(error.loc, "line", None) or (int(nodes[-1]) if nodes else 0)
    return refusal(function.file, function.lines[node if 0 <= node < len(function.lines) else 0], problem)
