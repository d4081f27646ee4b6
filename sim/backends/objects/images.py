"""Python's objects to words that can be loaded at any address, and words back to objects."""

import functools
import gc
import inspect
import operator
import struct
import types
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from enum import Enum, Flag
from typing import Any, Final, NamedTuple

from sim.backends.objects import words
from sim.backends.objects.generators.iterators import is_fresh, kept
from sim.backends.objects.library.functions import attributes_of, items_at
from sim.backends.objects.runtime.memory import FEW_KEYS, table_size
from sim.backends.objects.runtime.methods import unnamed_header, view_header
from sim.backends.objects.shapes import OWN_FACTORY, Form, Shape, Shapes, Unsupported, is_kept_once_read
from sim.contract.counts import Counted
from sim.contract.decks import Deck
from sim.contract.measures import Measure
from sim.contract.play import Rng
from sim.contract.primitives import signed
from sim.contract.rules import BaseRules

FACTORIES: Final[dict[Any, int]] = {
    int: words.OF_INTS, float: words.OF_FLOATS, list: words.OF_LISTS, set: words.OF_SETS, dict: words.OF_DICTS,
}  # fmt: skip
_VARIETIES: Final[dict[Any, int]] = {Counter: words.COUNTER, OrderedDict: words.IN_ORDER}
VIEWS: Final = {words.KEYS: "keys", words.VALUES: "values", words.ITEMS: "items"}
_VIEW_TYPES: Final = {type(getattr({}, method)()): which for which, method in VIEWS.items()}
CACHED: Final[Any] = type(functools.cache(len))
LONGEST_RANGE: Final = 1_000_000
_GETTERS: Final[dict[Any, Any]] = {operator.attrgetter: attributes_of, operator.itemgetter: items_at}
_UNBOUND: Final = types.MethodDescriptorType, types.WrapperDescriptorType
_THINGS: Final = (type, types.FunctionType, types.ModuleType, types.BuiltinFunctionType, *_UNBOUND)
_SIMPLE: Final = (int, float, str, Enum)
_BARE: Final = {words.FALSE: False, words.TRUE: True, words.NONE: None, words.RNG: Rng()}


class Offset(int):
    """A word that counts from the start of its image."""


class Image(NamedTuple):
    words: bytes
    offsets: tuple[int, ...]
    """The places of the words to which the image's address must be added."""
    root: int
    """The place of three words: the value, its dicts and sets, and the letters of its texts."""


class Offer(list[Any]):
    """The moves, as plain Python sees them."""

    def add(self, action: Any, when: Any = True) -> None:
        if when:
            self.append(action)


def slot_of(declared: Measure | Counted) -> int:
    try:
        return int(declared)
    except ValueError as problem:
        raise Unsupported(problem) from None


def is_thing(value: Any) -> bool:
    if isinstance(value, types.BuiltinFunctionType):
        return isinstance(value.__self__, types.ModuleType | types.NoneType)
    return isinstance(value, (*_THINGS, CACHED, Counted, Deck))


class Encoder:
    """`known` gives the words of objects that are in memory already, by their `id`."""

    def __init__(
        self, shape: Callable[[Form, Any], Shape], constant: bool, known: Mapping[int, int] | None = None
    ) -> None:
        self._shape, self.constant, self._known = shape, constant, known or {}
        self._words: list[int] = []
        self.texts: dict[str, None] = {}
        self._tables: list[int] = []
        self.objects: dict[int, tuple[Any, int]] = {}
        """Each object that was written, and its word, by its `id`."""
        self.closures: dict[types.CodeType, Shape] = {}
        """Functions of this code are written with their cells."""
        self.left_out: dict[str, type] = {}
        """The attributes that some object has, and its class does not declare."""
        self.rules: Any = None
        """Written in the place of any others, such as those that a position's generators were begun with."""

    def image(self, value: Any) -> Image:
        word = self.word(value)
        letters = [self._sequence(words.TUPLE, None, map(ord, text)) for text in self.texts]
        parts = word, self._listed(self._tables), self._listed(letters)
        root = len(self._words)
        self._words += parts
        offsets = tuple(at for at, each in enumerate(self._words) if type(each) is Offset)
        return Image(struct.pack(f"{len(self._words)}q", *self._words), offsets, root)

    def end_constants(self) -> int:
        """Mark those that are UNIQUE, and give the bytes that all of them take."""
        self.constant, alike = False, defaultdict[Any, list[int]](list)
        for value, word in self.objects.values():
            header = self._words[word // 8]
            kind, variety = header & words.KIND, header & words.VARIETY
            if (kind, variety) == (words.RECORD, words.OWN_EQUALITY):
                return 8 * len(self._words)
            if kind == words.TUPLE:
                alike[tuple, *map(_as_compared, value)].append(word)
            elif kind == words.RECORD and variety in (0, words.NAMED) and not header & words.STANDS_IN:
                shape = self._shape("instance", type(value)) if header & words.BY_VALUE else None
                parts = [_as_compared(_field(value, name)) for name in shape.fields[: shape.compared]] if shape else []
                alike[shape or word, *parts].append(word)
        for word, *others in alike.values():
            self._words[word // 8] |= words.UNIQUE * (not others)
        return 8 * len(self._words)

    def word(self, value: Any) -> int:
        if isinstance(value, Rng) and not self.constant:
            return words.RNG
        if self.rules is not None and isinstance(value, BaseRules):
            value = self.rules
        elif isinstance(value, Measure):
            value = slot_of(value)
        elif type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
            value = value.item()
        if (word := words.immediate(value)) is not None:
            if type(value) is str:
                self.texts[value] = None
            return word
        if id(value) in self._known:
            return self._known[id(value)]
        return self.objects[id(value)][1] if id(value) in self.objects else self.anew(value)

    def anew(self, value: Any) -> int:
        """Write an object, even if it is known."""
        kind = type(value)
        if kind is float:
            return self._object(
                words.FLOAT | words.FROZEN | words.PURE, value, struct.unpack("q", struct.pack("d", value))
            )
        if kind is int:
            if value.bit_length() > words.BIG_BITS:
                raise Unsupported(f"a whole number can have {words.BIG_BITS} bits")
            parts = [signed(value >> 64 * at) for at in range(4)]
            return self._object(words.BIG | words.FROZEN | words.PURE, value, parts)
        if kind is range and len(value) > LONGEST_RANGE:
            raise Unsupported("this range is too long to be a constant; write it in the loop that uses it")
        if kind in (tuple, range):
            return self._sequence(words.TUPLE | words.FROZEN | words.RANGE * (kind is range), value, value)
        if kind in _VIEW_TYPES:
            return self._fields(view_header(_VIEW_TYPES[kind]), value, gc.get_referents(value))  # which is its dict
        if kind is deque and value.maxlen is not None:
            raise Unsupported("a deque with a maxlen cannot be compiled; call popleft() when it is full")
        if kind in (list, deque) or isinstance(value, Offer) or kind.__name__ == "LocalArray":
            variety = words.DEQUE if kind is deque else words.MOVES * isinstance(value, Offer)
            return self._sequence(words.LIST | variety, value, value)
        if kind in (set, frozenset):
            return self._table(words.SET | words.FROZEN * (kind is frozenset), value, dict.fromkeys(_sorted(value)))
        if kind is defaultdict and (factory := value.default_factory) not in (*FACTORIES, None):
            shape = self.closures.get(getattr(factory, "__code__", None))  # type: ignore[arg-type]
            if not (shape or is_thing(factory)):
                raise Unsupported(OWN_FACTORY)
            shape = shape or self._shape("thing", factory)
            return self._table(shape.registry.header_for(shape), value, value)
        if kind in (dict, Counter, defaultdict, OrderedDict, types.MappingProxyType):
            variety = FACTORIES.get(value.default_factory, 0) if kind is defaultdict else _VARIETIES.get(kind, 0)
            return self._table(words.DICT | variety, value, value)
        return self._record(value)

    def _record(self, value: Any) -> int:
        if is_fresh(value) and not self.constant:
            self.objects[id(value)] = value, self.word(kept(value))
            return self.objects[id(value)][1]
        if isinstance(value, types.FunctionType) and value.__code__ in self.closures:
            shape = self.closures[value.__code__]
            parts = [*(value.__closure__ or ()), (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())]
        elif is_thing(value):
            shape, parts = self._shape("thing", value), []
        elif isinstance(value, types.MethodType | types.BuiltinMethodType):
            shape, parts = self._shape("method", _method_name(value)), [value.__self__]
        elif isinstance(value, functools.partial):
            shape = self._shape("partial", (len(value.args), tuple(value.keywords)))
            parts = [value.func, *value.args, *value.keywords.values()]
        elif type(value) in _GETTERS:
            shape, parts = self._shape("partial", (1, ())), [_GETTERS[type(value)], value.__reduce__()[1]]
        else:
            shape = self._shape("instance", type(value))
            if shape.is_tuple:
                return self._sequence(shape.header, value, value)
            if isinstance(value, Flag) and value not in type(value).__members__.values():
                return self._fields(
                    unnamed_header(shape.header), value, [value.value, *[words.ABSENT] * (len(shape.fields) - 1)]
                )
            for name in getattr(value, "__dict__", {}).keys() - set(shape.fields):
                is_cached = isinstance(shape.own(name), functools.cached_property) or name == "_inverted_"  # a Flag's
                if shape.own(name) is words.ABSENT and not isinstance(value, Enum):
                    self.left_out[name] = type(value)
                elif shape.own(name) is not words.ABSENT and not is_cached:
                    cls = type(value).__name__
                    raise Unsupported(
                        f"a {cls} has a '{name}' of its own; declare that in the class, as `{name}: TYPE`"
                    )
            parts = [_field(value, name) for name in shape.fields]
        return self._fields(shape.header, value, parts)

    def _fields(self, header: int, value: Any, parts: list[Any]) -> int:
        word = self._object(header, value, [0] * len(parts))
        self._fill(word // 8 + 1, parts)
        return word

    def _object(self, header: int, value: Any, parts: Iterable[int]) -> int:
        self._words += [words.MISSING, 0] * self.constant
        word = Offset(8 * len(self._words) + 1)
        self._words += [header | words.CONSTANT * self.constant, *parts]
        if value is not None:
            self.objects[id(value)] = value, word
        return word

    def _fill(self, start: int, values: Iterable[Any]) -> None:
        for at, value in enumerate(values, start):
            self._words[at] = self.word(value)

    def _sequence(self, header: int, value: Any, items: Iterable[Any]) -> int:
        items = list(items)
        head = words.LIST_HEAD if header & words.KIND == words.LIST else words.TUPLE_HEAD
        word = self._object(header, value, [len(items), 0, len(items)][: head - 1] + [0] * len(items))
        self._words[word // 8 + 2] = Offset(word - 1 + 8 * head)
        self._fill(word // 8 + head, items)
        return word

    def _listed(self, items: list[int]) -> int:
        word = self._sequence(words.TUPLE, None, [0] * len(items))
        self._words[len(self._words) - len(items) :] = items
        return word

    def _table(self, header: int, value: Any, entries: Mapping[Any, Any]) -> int:
        room = max(1 << (len(entries) - 1).bit_length(), FEW_KEYS)
        word = self._object(header, value, [len(entries), 0, room] + [0] * table_size(room))
        cells = word // 8 + words.LIST_HEAD
        self._words[word // 8 + 2] = Offset(8 * cells)
        self._fill(cells, entries)
        self._fill(cells + room, entries.values())
        self._tables.append(word)
        return word


def _method_name(method: Any) -> str:
    """As its class has it. A private or a decorated one calls itself something else."""
    owner = method.__self__
    return next(
        (name for name in (method.__name__, *dir(owner)) if _is_bound_from(owner, name, method)), str(method.__name__)
    )


def _is_bound_from(owner: Any, name: str, method: Any) -> bool:
    found = inspect.getattr_static(owner, name, None)
    return getattr(found, "__func__", found) is getattr(method, "__func__", found)


def _field(value: Any, name: str) -> Any:
    if isinstance(value, types.CellType) and value == types.CellType():
        return words.ABSENT
    if is_kept_once_read(type(value), name):
        return vars(value).get(name, words.ABSENT)
    found = getattr(value, name, words.ABSENT)
    if isinstance(found, types.MethodType) and found.__func__ is getattr(type(value), name, None):
        return functools.partial(found.__func__, found.__self__)  # as a method, it would be looked for in this field
    return found


def _as_compared(value: Any) -> Any:
    """Equal values give equal results. Only numbers, texts and an enum's members are told apart."""
    value = value.item() if type(value).__module__ == "numpy" and not value.shape else value
    return slot_of(value) if isinstance(value, Measure) else value if isinstance(value, _SIMPLE) else None


def _sorted(members: Iterable[Any]) -> list[Any]:
    """Python's order for a set of texts differs from one process to the next."""
    return sorted(members, key=repr)


def _range_of(items: list[int]) -> range:
    step = items[1] - items[0] if len(items) > 1 else 1
    return range(items[0], items[-1] + step, step) if items else range(0)


def _function(shape: Shape, defaults: tuple[Any, ...], cells: tuple[Any, ...]) -> Any:
    code, outer = shape.source
    return types.FunctionType(code, outer.__globals__, None, defaults or None, cells)


class Decoder:
    """`memory` has the words from the address `base` on. `known` gives the objects of some words, such as constants."""

    def __init__(
        self, memory: memoryview, base: int, shapes: Shapes, known: Mapping[int, Any], text: Callable[[int], str]
    ) -> None:
        self._memory, self._base, self._shapes, self._known, self._text = memory, base, shapes, known, text
        self.objects: dict[int, Any] = {}
        """Each object that was read, by its word."""
        self.offer: Callable[[], list[Any]] = Offer

    def value(self, word: int) -> Any:
        if word & 3 == 0:
            return word >> 2
        if word in self._known:
            return self._known[word]
        if word & 7 == 2:
            return self._text(word)
        if word & 3 != 1:
            return _BARE.get(word, words.ABSENT)
        if word not in self.objects:
            self.objects[word] = self._object(word)
        return self.objects[word]

    def _words(self, address: int, count: int) -> list[int]:
        at = (address - self._base) // 8
        return self._memory[at : at + count].tolist()

    def _values(self, address: int, count: int) -> list[Any]:
        return [self.value(word) for word in self._words(address, count)]

    def _object(self, word: int) -> Any:
        header, count, cells, room = self._words(word - 1, 4)
        kind, variety, number = header & words.KIND, header & words.VARIETY, header >> words.CLASS_SHIFT
        made: Any
        if kind == words.FLOAT:
            return struct.unpack("d", struct.pack("q", count))[0]
        if kind == words.BIG:
            return int.from_bytes(struct.pack("<4q", *self._words(word + 7, 4)), "little", signed=True)
        if kind == words.RECORD and not number:
            return getattr(self.value(count), VIEWS[variety])()
        if kind == words.RECORD:
            return self._record(word, self._shapes.by_number[number])
        if kind == words.TUPLE:
            items = self._values(cells, count)
            if variety == words.RANGE:
                return _range_of(items)
            return self._shapes.by_number[number].source._make(items) if number else tuple(items)
        if kind == words.SET:
            members = self._values(cells, count)
            return frozenset(members) if header & words.FROZEN else set(members)
        if kind == words.LIST:
            made = self.objects[word] = deque() if variety == words.DEQUE else self.offer() if variety else []
            made.extend(self._values(cells, count))
            return made
        factory = next((factory for factory, its in FACTORIES.items() if its == variety), None)
        if variety == words.OF_OWN:
            shape = self._shapes.factories[header >> words.SIZE_SHIFT & 0xFFFF]
            factory = shape.source if shape.form == "thing" else _function(shape, (), ())
        table = next((cls for cls, its in _VARIETIES.items() if its == variety), dict)
        made = self.objects[word] = defaultdict(factory) if factory else table()
        for key, item in zip(self._values(cells, count), self._values(cells + 8 * room, count), strict=True):
            made[key] = item
        return made

    def _record(self, word: int, shape: Shape) -> Any:
        if shape.form == "thing":
            return shape.source
        if shape.form == "method":
            return getattr(self._values(word + 7, 1)[0], shape.source)
        if shape.form == "partial":
            (count, names), (function, *held) = shape.source, self._values(word + 7, len(shape.fields))
            if not callable(function):  # in a view, where it is a secret
                return function
            return functools.partial(function, *held[:count], **dict(zip(names, held[count:], strict=True)))
        if shape.form == "closure":
            *cells, defaults = self._values(word + 7, len(shape.fields))
            return _function(shape, defaults, tuple(cells))
        if issubclass(shape.source, Enum):
            return shape.source(self._values(word + 7, 1)[0])
        is_built_in = issubclass(shape.source, types.CellType | BaseException)
        made = self.objects[word] = (shape.source if is_built_in else object).__new__(shape.source)
        for name, value in zip(shape.fields, self._values(word + 7, len(shape.fields)), strict=True):
            if value is not words.ABSENT:
                object.__setattr__(made, name, value)
        return made
