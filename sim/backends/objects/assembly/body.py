"""One function in LLVM's text form. Every function returns its result, and a flag that says whether it failed."""

import ast
import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

WORD: Final = "i64"


class Body:
    """Variables live in memory, which LLVM turns into registers."""

    def __init__(self) -> None:
        self._variables: list[str] = []
        self._lines: list[str] = []
        self._count = 0
        self._open = True

    def name(self) -> str:
        self._count += 1
        return f"%v{self._count}"

    label = name

    def do(self, instruction: str) -> None:
        if not self._open:
            self.place(self.label())
        self._lines.append(instruction)

    def op(self, instruction: str) -> str:
        name = self.name()
        self.do(f"{name} = {instruction}")
        return name

    def end(self, instruction: str) -> None:
        self.do(instruction)
        self._open = False

    def place(self, label: str) -> None:
        self.jump(label)
        self._lines.append(f"{label[1:]}:")
        self._open = True

    def jump(self, label: str) -> None:
        if self._open:
            self.end(f"br label {label}")

    def branch(self, condition: str, yes: str, no: str) -> None:
        self.end(f"br i1 {condition}, label {yes}, label {no}")

    def leave_if(self, condition: str, label: str) -> None:
        self.branch(condition, label, onward := self.label())
        self.place(onward)

    def leave_unless(self, condition: str, label: str) -> None:
        self.branch(condition, onward := self.label(), label)
        self.place(onward)

    @contextlib.contextmanager
    def when(self, condition: str) -> Iterator[None]:
        self.leave_unless(condition, after := self.label())
        yield
        self.place(after)

    def variable(self, kind: str = WORD, first: str | None = None) -> str:
        """It holds `first` when the function begins."""
        name = self.name()
        self._variables.append(f"{name} = alloca {kind}")
        if first is not None:
            self._variables.append(f"store {kind} {first}, ptr {name}")
        return name

    def get(self, variable: str, kind: str = WORD) -> str:
        return self.op(f"load {kind}, ptr {variable}")

    def put(self, variable: str, value: str, kind: str = WORD) -> None:
        self.do(f"store {kind} {value}, ptr {variable}")

    def call(
        self, function: str, args: Sequence[str], failure: str | None, kind: str = WORD, seldom: bool = False
    ) -> str:
        """Each of `args` has its type."""
        pair = self.op(f'call {{{kind}, i1}} @"{function}"({", ".join(args)}){" cold" * seldom}')
        if failure:
            self.branch(self.op(f"extractvalue {{{kind}, i1}} {pair}, 1"), failure, onward := self.label())
            self._lines[-1] += ", !prof !0"
            self.place(onward)
        return self.op(f"extractvalue {{{kind}, i1}} {pair}, 0")

    def can_reach(self, label: str) -> bool:
        return any(label in line.replace(",", " ").split() for line in self._lines if line.startswith("br "))

    def give(self, value: str, kind: str = WORD) -> None:
        self.put("%.result", value, kind)
        self.put("%.failed", "false", "i1")
        self.jump("%.exit")

    def fail(self) -> None:
        self.put("%.failed", "true", "i1")
        self.jump("%.exit")

    def text(self, head: str, kind: str = WORD) -> str:
        """It has one exit. With several, LLVM would not see through the pair once the function is inlined."""
        self.place("%.exit")
        pair = self.op(f"insertvalue {{{kind}, i1}} poison, {kind} {self.get('%.result', kind)}, 0")
        pair = self.op(f"insertvalue {{{kind}, i1}} {pair}, i1 {self.get('%.failed', 'i1')}, 1")
        self.end(f"ret {{{kind}, i1}} {pair}")
        own = f"%.result = alloca {kind}", "%.failed = alloca i1"
        return "\n".join([f"define {head} {{", *own, *self._variables, *self._lines, "}"])


class Loop(NamedTuple):
    again: str
    done: str


class Flow(ABC):
    """The statements that mean the same in the runtime's Python as in an author's."""

    body: Body

    @property
    @abstractmethod
    def loops(self) -> list[Loop]: ...

    @abstractmethod
    def truth(self, node: ast.expr) -> str:
        """Evaluate it to one bit."""

    @abstractmethod
    def run(self, statements: Sequence[ast.stmt]) -> None: ...

    def decide(self, node: ast.expr, yes: str, no: str) -> None:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            self.decide(node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for part in node.values[:-1]:
                onward = self.body.label()
                self.decide(part, *((onward, no) if isinstance(node.op, ast.And) else (yes, onward)))
                self.body.place(onward)
            self.decide(node.values[-1], yes, no)
        else:
            self.body.branch(self.truth(node), yes, no)

    def require(self, node: ast.expr, otherwise: str) -> None:
        self.decide(node, onward := self.body.label(), otherwise)
        self.body.place(onward)

    def run_if(self, node: ast.If) -> None:
        otherwise, after = self.body.label(), self.body.label()
        self.require(node.test, otherwise)
        self.run(node.body)
        self.body.jump(after)
        self.body.place(otherwise)
        self.run(node.orelse)
        self.body.place(after)

    def run_while(self, node: ast.While) -> None:
        top, otherwise, done = self.body.label(), self.body.label(), self.body.label()
        self.body.place(top)
        self.require(node.test, otherwise)
        self.lap(node.body, done)
        self.body.jump(top)
        self.body.place(otherwise)
        self.run(node.orelse)
        self.body.place(done)

    def lap(self, statements: Sequence[ast.stmt], done: str) -> None:
        """The body of a loop, once."""
        self.loops.append(Loop(self.body.label(), done))
        self.run(statements)
        self.body.place(self.loops.pop().again)
