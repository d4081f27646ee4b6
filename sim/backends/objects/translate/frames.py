"""Variables. A frame is one function's, or one comprehension's; generators and the library are translated in place."""

import ast
import contextlib
import types
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import EnumType
from typing import Any, Final

from sim.backends import bindings
from sim.backends.objects import words
from sim.backends.objects.assembly.body import Loop
from sim.backends.objects.runtime import objects
from sim.backends.objects.shapes import Shape, Unsupported
from sim.backends.objects.sources import Definition, definition, has_floats, names_in, targets_of
from sim.backends.objects.translate.emitter import Emitter
from sim.backends.objects.translate.program import CHANGE, Place, Program
from sim.backends.objects.translate.values import Consumer, Items, Lazy, Static, Value

OURS: Final = ("sim.backends.", "sim.contract.")
MISSING: Final = str(words.MISSING)


@dataclass(eq=False)
class Variable:
    """One of the three is set."""

    memory: str = ""
    cell: str = ""
    """The object that holds it, if an inner function uses it."""
    fixed: Value | None = None
    """A parameter that is never assigned."""
    generator: ast.FunctionDef | None = None
    """The inner generator that it names."""
    enum: EnumType | None = None
    """That of which it was last seen to be given a member."""


@dataclass
class Frame:
    function: Any
    """For an inner function, the outermost one."""
    tree: Definition
    names: dict[str, Variable]
    on_return: Consumer
    on_yield: Consumer | None = None
    caller: "Frame | None" = None
    """Into which it is being translated in place."""
    line: int = 0
    loops: list[Loop] = field(default_factory=list)
    handling: list[Any] = field(default_factory=list)
    """What each `except` that it is inside has caught."""


class Frames(Emitter):
    def __init__(self, program: Program, name: str) -> None:
        super().__init__(program, name)
        self.frame: Frame = None  # type: ignore[assignment]
        self.set_for_sure: set[Variable] = set()
        self.closures: dict[Value, Shape] = {}
        """The words that are known to be a function just made, with no defaults."""

    @property
    def loops(self) -> list[Loop]:
        return self.frame.loops

    @property
    def authors_frame(self) -> Frame | None:
        frame: Frame | None = self.frame
        while frame and str(frame.function.__module__).startswith(OURS):
            frame = frame.caller
        return frame

    @property
    def place(self) -> Place | None:
        return (frame.function.__code__.co_filename, frame.line) if (frame := self.authors_frame) else None

    @property
    def floats(self) -> int:
        """1 if they are likely here, so that their arithmetic is worth writing in place."""
        if (frame := self.authors_frame) is None:
            return 0
        outermost = None if isinstance(frame.tree, ast.Lambda) else definition(frame.function)
        return int(has_floats(outermost or frame.tree))

    @contextlib.contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        before, self.frame = self.frame, frame
        try:
            yield
        finally:
            self.frame = before

    @contextlib.contextmanager
    def branch(self) -> Iterator[None]:
        """Code that may not be run, so that what it assigns is not sure to have a value after it."""
        before = set(self.set_for_sure)
        try:
            yield
        finally:
            self.set_for_sure = before

    def declare(self, name: str, tree: Definition) -> Variable:
        if name in names_in(tree).captured:
            return Variable(cell=self.new_record(self.program.shape("instance", types.CellType), [MISSING]))
        variable = Variable(memory=self.body.variable())
        self.body.put(variable.memory, MISSING)
        return variable

    def open_frame(self, frame: Frame, args: Mapping[str, Value]) -> None:
        """Give it its own variables, of which the parameters have these values."""
        names = names_in(frame.tree)
        frame.line = frame.tree.lineno
        with self.inside(frame):
            for name in dict.fromkeys((*names.params, *names.assigned)):
                given = args.get(name)
                if given is not None and name not in names.assigned and name not in names.captured:
                    frame.names[name] = Variable(fixed=self.word(given) if isinstance(given, Items) else given)
                    continue
                frame.names[name] = self.declare(name, frame.tree)
                if given is not None:
                    self.store(name, self.forced(given) if isinstance(given, Lazy) else given)

    def inner_frame(self, targets: Iterable[ast.expr]) -> Frame:
        """For a comprehension."""
        own = {name.id: self.declare(name.id, self.frame.tree) for name in targets_of(targets)}
        return replace(self.frame, names=self.frame.names | own)

    def note_change(self, changed: ast.expr) -> None:
        while isinstance(changed, ast.Attribute | ast.Subscript):
            changed = changed.value
        given = self.frame.names.keys() - names_in(self.frame.tree).made
        is_library = str(self.frame.function.__module__).startswith("sim.backends.")
        if isinstance(changed, ast.Name) and changed.id in given and not is_library:
            self.program.calls[self.name].add(CHANGE)

    def load(self, name: str) -> Value:
        variable = self.frame.names.get(name)
        if variable is None:
            value = self.program.bindings.of_name(self.frame.function, name)
            if value is bindings.MISSING:
                raise Unsupported(f"the name '{name}' is not defined")
            return Static(value)
        if variable.fixed is not None:
            return variable.fixed
        word = self.runtime(objects.field_at, variable.cell, 0) if variable.cell else self.body.get(variable.memory)
        sure = variable in self.set_for_sure and name not in names_in(self.frame.tree).deleted
        word = word if sure else self.runtime(objects.assigned, word)
        self.members |= {word: variable.enum} if variable.enum else {}
        return word

    def store(self, name: str, value: Value, surely: bool = True) -> None:
        variable = self.frame.names.get(name)
        if variable is None:
            raise Unsupported("a global variable cannot change during a game; keep it in the state")
        if variable.cell:
            self.runtime(objects.set_field, variable.cell, 0, self.word(value))
        else:
            self.body.put(variable.memory, self.word(value))
        variable.enum = self.enum_of(value)
        if surely:
            self.set_for_sure.add(variable)
