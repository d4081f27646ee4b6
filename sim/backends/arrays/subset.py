"""The part of Python that compiles, and what to write in place of the rest."""

import ast
import builtins
import math
from typing import Final

from sim.backends.errors import CompileError, at_line

_ARRAY = "keep it in the state as `Array[int] = array(LENGTH)`, or use local_ints(LENGTH) for a short-lived one"
_LOOP = "use a for loop; sum(), any(), all(), min() and max() do take a generator"
TEXT: Final = "text cannot be compiled; number the names instead, with an IntEnum or with constants"

REFUSED: Final[dict[type[ast.AST], str]] = {
    ast.List: f"a list cannot be compiled; {_ARRAY}. A tuple of constants works too",
    ast.Dict: "a dict cannot be compiled; number its keys and use an Array or a tuple of constants",
    ast.Set: "a set cannot be compiled; use an Array of counts, or one bit for each member",
    ast.ListComp: f"a list comprehension cannot be compiled; {_LOOP}",
    ast.SetComp: f"a set comprehension cannot be compiled; {_LOOP}",
    ast.DictComp: f"a dict comprehension cannot be compiled; {_LOOP}",
    ast.GeneratorExp: f"a generator cannot be compiled here; {_LOOP}",
    ast.JoinedStr: TEXT,
    ast.Lambda: "a lambda cannot be compiled; write a function at the top of the file",
    ast.FunctionDef: "a function inside a function cannot be compiled; move it to the top of the file",
    ast.ClassDef: "a class inside a function cannot be compiled; move it to the top of the file",
    ast.NamedExpr: "`:=` cannot be compiled; assign on a line of its own",
    ast.Slice: "a slice cannot be compiled; loop over range(start, stop)",
    ast.Starred: "`*` unpacking cannot be compiled; name each value",
    ast.Try: "`try` cannot be compiled; test the condition with an `if`",
    ast.With: "`with` cannot be compiled",
    ast.Match: "`match` cannot be compiled; use `if` and `elif`",
    ast.Delete: "`del` cannot be compiled; set the field to 0",
    ast.Global: "a global variable cannot change during a game; keep it in the state",
    ast.Nonlocal: "an outer variable cannot change during a game; keep it in the state",
    ast.Import: "import at the top of the file",
    ast.ImportFrom: "import at the top of the file",
    ast.Yield: "`yield` cannot be compiled; call moves.add(action) for each action",
    ast.YieldFrom: "`yield` cannot be compiled; call moves.add(action) for each action",
}

LIBRARY: Final = {
    **{name: getattr(builtins, name) for name in ("abs", "bool", "divmod", "enumerate", "float", "int", "len")},
    **{name: getattr(builtins, name) for name in ("max", "min", "range", "round", "zip")},
    **{f"math_{name}": getattr(math, name) for name in ("ceil", "exp", "floor", "log", "log2", "sqrt", "tanh")},
}
"""The functions from outside that compiled code may call, under the names that it calls them by."""

LEFT_TO_NUMBA: Final = ("bool", "enumerate", "len", "range", "zip")
"""Those that checked code leaves to Numba. `maths` has the rest."""

_CALL_ADVICE: Final = {
    "print": "remove it, or watch the game with `sim replay --plain`, which runs it as ordinary Python",
    "list": _ARRAY,
    "sorted": "find the best item with a for loop",
    "reversed": "use range(last, -1, -1)",
    "str": "number the names instead",
}


def call_advice(function: object) -> str:
    name = getattr(function, "__name__", type(function).__name__)
    owner = f"{getattr(function, '__module__', '')} {type(getattr(function, '__self__', None)).__module__}"
    if "random" in owner:
        return f"{name}() would make games unrepeatable; use rng.below(n), rng.roll(sides) or shuffle()"
    usable = "your own functions, sum, any, all, " + ", ".join(name.replace("_", ".") for name in LIBRARY)
    return f"{name}() cannot be compiled; {_CALL_ADVICE.get(name, f'compiled code can call {usable}')}"


_MISTAKES: Final = ("divide with //", "rules and constants cannot be changed")


class Mistake(CompileError):
    """The line goes against what the game itself declares, so the other compiler is not asked."""


def refusal(file: str, line: int, problem: str) -> CompileError:
    return (Mistake if any(sign in problem for sign in _MISTAKES) else CompileError)(at_line(file, line, problem))
