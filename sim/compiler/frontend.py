"""Has Numba type and lower flattened functions, and turns its errors into advice at the author's line."""

import ast
import re
from typing import Any, Final

from numba import types
from numba.extending import lower_builtin

from sim.compiler import intrinsics
from sim.compiler.desugar import RunawayLoop
from sim.compiler.flatten import DISPATCH, Function, Program
from sim.compiler.numba_internals import Lowered, errors, ir, lower_function, templates
from sim.compiler.numba_types import ADVICE, Place, Typed, advise, check_assignment
from sim.compiler.subset import LIBRARY, refusal

_WHOLE: Final = "arrays and records cannot be compared or combined whole; loop over their items"

_programs: list[Program] = []
"""The program being compiled. Numba's compiler lock is held meanwhile."""
_lowered: dict[tuple[Any, ...], Lowered] = {}


def _dispatch(*args: Any) -> Any:
    """Stands for every call that `flatten` rewrote."""


_NAMESPACE: Final = {
    DISPATCH: _dispatch,
    "_RunawayLoop": RunawayLoop,
    **{f"_{name}": function for name, function in LIBRARY.items()},
}


def _typed_call(name: str, given: tuple[Any, ...]) -> Typed:
    program = _programs[-1]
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


def _check_statement(statement: Any, kinds: Any, given: Any) -> None:
    """Refuses what Numba would compile into something other than plain Python's result."""
    if isinstance(statement, ir.SetAttr):
        check_assignment(kinds[statement.target.name], statement.attr, kinds[statement.value.name])
    elif isinstance(statement, ir.Return):
        result = kinds[statement.value.name]
        for kind in result if isinstance(result, types.BaseTuple) else [result]:
            if isinstance(kind, Place) and kind.local and kind not in given:
                raise advise("a local array cannot be returned; make it in the caller, and pass it in")
    elif isinstance(statement, ir.Assign) and getattr(statement.value, "op", "") == "binop":
        sides = statement.value.lhs, statement.value.rhs
        if any(isinstance(kinds[side.name], Place) for side in sides):
            raise advise(_WHOLE)


def lower(program: Program, name: str, args: tuple[Any, ...], result: Any = None, entry: bool = False) -> Lowered:
    """Type and lower one function for these arguments. `result`, if given, is the type that it must return.

    The blocks that an `entry` point is given never overlap, which lets LLVM keep their fields in registers.
    """
    key = name, args, result, entry
    if key not in _lowered:
        function = program.functions[name]
        _programs.append(program)
        try:
            _lowered[key] = _compile(function, args, result, program.checked, entry)
        except errors.NumbaError as error:
            raise _explained(error, function) from None
        finally:
            _programs.pop()
    return _lowered[key]


def _compile(function: Function, args: tuple[Any, ...], result: Any, checked: bool, entry: bool) -> Lowered:
    tree = function.tree
    if len(tree.args.args) != len(args):
        wanted = ", ".join(str(arg).strip("<>").replace("int64", "int") for arg in args)
        raise refusal(function.file, tree.lineno, f"{tree.name}() must take {len(args)} arguments: {wanted}")
    namespace: dict[str, Any] = {"__name__": "kernel", **_NAMESPACE}
    exec(compile(ast.Module([tree], []), function.file, "exec"), namespace)
    return lower_function(
        namespace[tree.name],
        args,
        result,
        checked=checked,
        inline=function.inlined and not entry,
        blocks=[_size(arg) for arg in args if entry],
        check=_check_statement,
    )


def _size(kind: Any) -> int:
    return kind.layout.size if isinstance(kind, Place) else 0


_HINTS: Final = (
    ("unify return type", "this function returns different kinds of value; return a number on every path"),
    ("No conversion from", "this function must return an action on every path"),
    ("annot unify", "a variable holds different kinds of value here; use a separate name for each, and -1 for 'none'"),
    ("Unknown attribute", "only states, rules and other records have fields"),
    ("is not defined", "a variable is used before it has a value"),
    ("getitem", "this cannot be indexed here; a tuple that a variable indexes must hold one kind of number"),
    ("<array>", _WHOLE),
)


def _explained(error: Any, function: Function) -> Exception:
    """One short message at the author's line, in place of Numba's report."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    ours = re.search(f"{ADVICE}(.*)", text)
    fallback = "this cannot be compiled: compiled code works on numbers, truth values, tuples, arrays and records"
    problem = ours.group(1) if ours else next((hint for sign, hint in _HINTS if sign in text), fallback)
    lines = re.findall(rf'File ".*?{re.escape(function.file.rsplit("/", 1)[-1])}", line (\d+)', text)
    line = getattr(error.loc, "line", None) or (int(lines[-1]) if lines else function.tree.lineno)
    return refusal(function.file, line, problem)
