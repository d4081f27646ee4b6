"""What the translation of some functions gathers: their text, constants and classes, and all that was refused."""

import re
import types
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from enum import EnumType
from fnmatch import fnmatchcase
from itertools import islice
from typing import Any, Final

from sim.backends.bindings import Bindings
from sim.backends.objects import words
from sim.backends.objects.assembly.module import Module
from sim.backends.objects.images import Encoder
from sim.backends.objects.shapes import COMPARISONS, Form, Shape, Shapes, Unsupported, classes_in, field_hints

Place = tuple[str, int]
"""A file and a line."""
Test = Callable[[Shape, Any], bool]
Question = tuple[Test, Hashable]

SITES_OF_BOTS: Final = 1 << 60
CONSTANT_PLACES, SPACING = 1024, 8
CHANGE: Final = "<change>"


def _is_any(shape: Shape, about: None) -> bool:
    return True


def _is_instance(shape: Shape, cls: type) -> bool:
    return shape.form == "instance" and shape.source is not types.CellType and issubclass(shape.source, cls)


def _is_enum(shape: Shape, about: None) -> bool:
    return shape.form == "thing" and isinstance(shape.source, EnumType)


def _is_thing(shape: Shape, about: None) -> bool:
    return shape.form == "thing"


def _defines(shape: Shape, name: str) -> bool:
    return name not in shape.fields and shape.own(name) is not words.ABSENT


class Program:
    """More shapes are met as it goes. A function's code is right only while they change no answer that it was given."""

    def __init__(self, registry: Shapes, shapes: Iterable[Shape], first_site: int) -> None:
        self.registry, self._shapes, self._first_site = registry, dict.fromkeys(shapes), first_site
        self.module, self.bindings = Module(), Bindings()
        self.constants: list[Any] = []
        self.texts: dict[str, None] = {}
        self.heads: dict[str, None] = {}
        """The names that are seen to begin an action."""
        self.looked_up: set[str] = set()
        """The names of the methods that `getattr` may find."""
        self.sought: dict[str, Place] = {}
        """A pattern for each name that the code goes on without, if `getattr` or `hasattr` does not find it."""
        self.asks_in_secret = self.draws = self.prints = False
        """Whether it has an `Ask` that may be secret, whether it uses chance, and whether it calls `print`."""
        self.refusals: dict[tuple[Place, str], None] = {}
        self.refused: dict[str, dict[tuple[Place, str], None]] = defaultdict(dict)
        """By function. They become `refusals` unless the function only ever puts an object into text."""
        self.sites: dict[str, dict[Place, int]] = defaultdict(dict)
        """By function."""
        self.symbols: dict[Hashable, str] = {}
        self.waiting: deque[Hashable] = deque()
        """Functions, shapes of closures, and the forms of calls through a variable, that have yet to be translated."""
        self.calls: dict[str, set[str]] = defaultdict(set)
        """Those of each function; with CHANGE if it changes what it did not make, or draws from `rng`."""
        self.run_ahead: dict[str, list[tuple[Place, set[str]]]] = defaultdict(list)
        """By function, for each iterator that is: where, and what it calls."""
        self._numbers: dict[str, dict[int, int]] = defaultdict(dict)
        self._passed: dict[Question, tuple[list[Shape], int]] = {}
        self._answers: dict[str, dict[Question, int]] = {}
        self._told: dict[Question, int] = {}
        """How many shapes each function was given for each question, and the one that is being translated."""
        self._names: Counter[str] = Counter()
        self._encoder = Encoder(self.shape, True)

    def shape(self, form: Form, source: Any) -> Shape:
        shape = self.registry.of(form, source)
        if shape not in self._shapes:
            self._shapes[shape] = None
            if form == "instance" and source is not types.CellType:
                self._add_annotated(source)
        return shape

    def _add_annotated(self, cls: type) -> None:
        for named in [each for hint in field_hints(cls).values() for each in classes_in(hint)]:
            self.shape("instance", named)

    def meet(self, value: Any) -> int:
        """Take note of the classes and functions in a value."""
        try:
            return self._encoder.word(value)
        except Unsupported:
            self._encoder = Encoder(self.shape, True)  # it has half of this value
            raise

    def refuse_left_out(self) -> None:
        for name, cls in self._encoder.left_out.items():
            for place in [place for pattern, place in self.sought.items() if fnmatchcase(name, pattern)][:1]:
                problem = f"a {cls.__name__} has a '{name}' that its class does not declare"
                self.refusals[place, f"{problem}; declare it with a default, as `{name}: TYPE = ...`"] = None

    def constant(self, function: str, value: Any) -> int:
        """Its place. A function's constants begin at a hash of its name, so an edit to another seldom moves them."""
        own, constants = self._numbers[function], self.constants
        if id(value) not in own:
            self.meet(value)
            place = max(own.values(), default=zlib.crc32(function.encode()) % CONSTANT_PLACES * SPACING)
            while place < len(constants) and constants[place] is not None:
                place += 1
            constants += [None] * (place + 1 - len(constants))
            constants[place], own[id(value)] = value, place
        return own[id(value)]

    def immediate(self, value: Any) -> int | None:
        if type(value) is str:
            self.texts[value] = None
        return words.immediate(value)

    def site(self, function: str, place: Place) -> int:
        own = self.sites[function]
        return own.setdefault(place, self._first_site + (zlib.crc32(function.encode()) << 20) + len(own))

    def symbol(self, key: Hashable, name: str) -> str:
        if key not in self.symbols:
            code = key.source[0] if isinstance(key, Shape) else getattr(key, "__code__", None)
            name = re.sub(r"[^\w.]", "", getattr(code, "co_qualname", name), flags=re.ASCII)
            self.symbols[key] = f"{self._names[name]}.{name}"
            self._names[name] += 1
            self.waiting.append(key)
        return self.symbols[key]

    def begin(self, function: str) -> None:
        """Its translation, for the first time or again."""
        self._told = self._answers[function] = {}
        self.refused[function], self.calls[function], self.run_ahead[function] = {}, set(), []
        for place in self._numbers.pop(function, {}).values():
            self.constants[place] = None

    def is_outdated(self, function: str) -> bool:
        return any(len(self._passing(*question)) != count for question, count in self._answers[function].items())

    def those(self, test: Test, about: Hashable = None) -> list[Shape]:
        """The shapes that pass a test. It is all that a translation may ask of them."""
        found = self._passing(test, about)
        self._told.setdefault((test, about), len(found))
        return found

    def _passing(self, test: Test, about: Hashable) -> list[Shape]:
        found, tested = self._passed.get((test, about), ([], 0))
        if tested < len(self._shapes):
            found = found + [shape for shape in islice(self._shapes, tested, None) if test(shape, about)]
            self._passed[test, about] = found, len(self._shapes)
        return found

    @property
    def shapes(self) -> list[Shape]:
        return self.those(_is_any)

    def instances(self, cls: type = object) -> list[Shape]:
        """Those of this class and of its subclasses."""
        return self.those(_is_instance, cls)

    def enums(self) -> list[Shape]:
        """Those that are themselves used as values."""
        return self.those(_is_enum)

    def things(self) -> list[Shape]:
        return self.those(_is_thing)

    def having(self, name: str) -> list[Shape]:
        """The classes that define this name, other than as a field."""
        return self.those(_defines, name)

    @property
    def has_own_comparisons(self) -> bool:
        return any(self.having(name) for name in COMPARISONS)
