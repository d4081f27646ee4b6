"""What the translation of some functions gathers: their text, constants and classes, and all that was refused."""

import re
import types
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Hashable
from typing import Any, Final

from sim.backends.bindings import Bindings
from sim.backends.objects import words
from sim.backends.objects.assembly.module import Module
from sim.backends.objects.images import Encoder
from sim.backends.objects.shapes import COMPARISONS, Form, Shape, Shapes, Unsupported, classes_in, field_hints

Place = tuple[str, int]
"""A file and a line."""

SITES_OF_BOTS: Final = 1 << 60
CONSTANT_PLACES, SPACING = 1024, 8
CHANGE: Final = "<change>"


class Program:
    """`shapes` grows as more are met. Code is right only for those that were in it when it was written."""

    def __init__(self, registry: Shapes, shapes: dict[Shape, None], first_site: int) -> None:
        self.registry, self.shapes, self._first_site = registry, shapes, first_site
        self.module, self.bindings = Module(), Bindings()
        self.constants: list[Any] = []
        self.texts: dict[str, None] = {}
        self.heads: dict[str, None] = {}
        """The names that are seen to begin an action."""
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
        self.run_ahead: list[tuple[str, Place, set[str]]] = []
        """For each iterator that is: in which function, where, and what it calls."""
        self._numbers: dict[str, dict[int, int]] = defaultdict(dict)
        self._having: dict[tuple[str, int], list[Shape]] = {}
        self._names: Counter[str] = Counter()
        self._encoder = Encoder(self.shape, True)

    def shape(self, form: Form, source: Any) -> Shape:
        shape = self.registry.of(form, source)
        if shape not in self.shapes:
            self.shapes[shape] = None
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

    def having(self, name: str) -> list[Shape]:
        """The classes that define this name, other than as a field."""
        if (key := (name, len(self.shapes))) not in self._having:
            self._having[key] = [
                shape for shape in self.shapes if name not in shape.fields and shape.own(name) is not words.ABSENT
            ]
        return self._having[key]

    @property
    def has_own_comparisons(self) -> bool:
        return any(self.having(name) for name in COMPARISONS)
