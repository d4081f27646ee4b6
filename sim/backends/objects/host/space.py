"""One session's heap, as Python sees it. It is that session's `Store`."""

import ctypes
import pickle
import weakref
from collections.abc import Mapping
from typing import Any, Final

import numpy as np

from sim.backends.base import readable
from sim.backends.errors import OutOfReach, at_line
from sim.backends.layout import Vector, layout_of
from sim.backends.llvm.laps import RUNAWAY, RunawayLoop
from sim.backends.memory import Block, allocate
from sim.backends.objects.host.contents import Contents, Parts
from sim.backends.objects.host.handles import Handle, Host
from sim.backends.objects.host.units import ObjectUnit, entry_points
from sim.backends.objects.images import Decoder, Encoder, Image
from sim.backends.objects.runtime.copying import NURSERY
from sim.backends.objects.runtime.memory import TOO_FULL, Roots
from sim.backends.objects.runtime.strings import LETTER_BYTES, TEXT_SLOTS, TEXTS_BETWEEN
from sim.backends.objects.shapes import Unsupported
from sim.backends.objects.translate.program import SITES_OF_BOTS
from sim.backends.objects.words import FROZEN, KIND, LIST_HEAD, MOST_FIELDS, RECORD, SIZE_SHIFT
from sim.backends.observation import Catalogue
from sim.backends.routines import CompiledFault, ErrorInfo
from sim.contract.primitives import clear
from sim.contract.sheets import slug

MOST_STATES: Final = 4096
MARGIN: Final = 256
"""The runtime reads and copies up to eight cells at a time, and so may pass the end of an area."""
MANY_LAPS: Final = 100
FILLED_BY_A_LOOP: Final = (
    "this loop does not end: it ran {:,} times, until its objects filled the memory."
    " If it is only long, raise Game(max_megabytes=...)"
)
PARTS: Final = Parts()

_spaces: "weakref.WeakValueDictionary[int, Space]" = weakref.WeakValueDictionary()


class _Failure:
    """Numba's code hands on a pickled error. Unpickling this one asks the space what went wrong."""

    def __init__(self, space: int) -> None:
        self._space = space

    def __reduce__(self) -> Any:
        return _error_of, (self._space,)


def _error_of(space: int) -> tuple[type, tuple[Any, ...]]:
    return _spaces[space].error()


class Space:
    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.raised: BaseException | None = None
        """By an author's function that was run as plain Python."""
        self._bots: dict[int, ObjectUnit] = {}
        self._texts: dict[int, str] = {}
        sizes = [len(contents.image.words), 16 * TEXT_SLOTS, LETTER_BYTES, contents.size, contents.size]
        self._block = Block(sum(sizes) + MARGIN * len(sizes), sparse=True)
        self._words = self._block.numbers["q"]
        image, texts, letters, first, second = (
            self._block.address + sum(sizes[:at]) + MARGIN * at for at in range(len(sizes))
        )
        host = self.host = allocate(layout_of(Host))
        h = self.heap = host.heap
        h.texts, h.letters, h.letters_end, h.players = texts, letters, letters + LETTER_BYTES, contents.players
        h.top, h.start, h.limit, h.spare, h.due = first, first, first + contents.size, second, first + NURSERY
        h.is_reduced, h.first_constant, h.constant_bytes = contents.is_reduced, image, contents.constant_bytes
        self._roots = h.roots = allocate(Vector(layout_of(Roots), MOST_STATES))
        self._free: list[int] = []
        for name, value in contents.facts.items():
            setattr(host, name, value)
        _spaces[id(self)] = self
        self._pickled = pickle.dumps(_Failure(id(self)))
        self._info = ErrorInfo(ctypes.cast(ctypes.c_char_p(self._pickled), ctypes.c_void_p), len(self._pickled))
        host.error = ctypes.addressof(self._info)
        self._scratch = allocate(layout_of(Handle))
        self._scratch.host = host

        self._parts = self.items(root := self._load(contents.image, image))
        self.call("fix_digests", self._scratch, root)
        h.first_letters, h.lasting_letters, h.texts_due = letters, h.letters, h.text_count + TEXTS_BETWEEN
        host.constants, host.rules = self._cells(self._parts[PARTS.constants]), self._parts[PARTS.rules]
        h.rules, h.has_story = host.rules, contents.unit.has_story
        host.secrets, h.labels = self._parts[PARTS.secrets], self._parts[PARTS.labels]
        host.classes, host.lookups, kinds = self._parts[PARTS.classes], self._parts[PARTS.lookups], host.kinds
        kinds.numbers, kinds.class_names, rest = self.items(self._parts[PARTS.kinds])
        kinds.rest, kinds.packed, kinds.met = rest >> 2, len(contents.declared_kinds), self._new_roots(host)
        self.constants = {image + word: value for word, value in contents.originals.items()}
        self._known = {id(value): word for word, value in self.constants.items()}

    def new_state(self) -> Any:
        handle = allocate(layout_of(Handle))
        handle.host, handle.roots = self.host, self._new_roots(handle)
        handle._block.owner = self
        return handle

    def real_state(self, counts: Any) -> Any:
        handle = self.new_state()
        handle.real, handle.counts = True, counts._address if counts else 0
        return handle

    def take_decks(self, places: Any, size: int, copies: int) -> None:
        self.decks, h = places, self.heap
        h.pool, h.decks, h.deck_size = self._parts[PARTS.pool], places._address, size
        h.deck_copies = copies

    def deck_of(self, seat: int) -> list[Any]:
        h = self.heap
        if not (h.decks and 0 <= seat < h.players):
            raise ValueError(f"{seat} is not a seat" if h.decks else "this Deck is missing from Game(deck=...)")
        pool = self.decoder().value(h.pool)
        return [pool[self.decks[seat * h.deck_size + at]] for at in range(h.deck_size)]

    @property
    def garbage(self) -> int:
        return int(self.heap.made + self.heap.top - self.heap.start)

    @property
    def saw_set_order(self) -> bool:
        return bool(self.heap.saw_set_order)

    def signature(self, s: Any) -> int:
        return self.call("state_hash", s)

    def lacks_actions(self, s: Any) -> bool:
        return s.player >= 0 and not s.roots.offered

    def take_kinds(self) -> list[str]:
        kinds = self.host.kinds
        names, kinds.met.value = self.items(kinds.met.value) if kinds.met.value else [], 0
        clear(kinds.recent)
        return self.contents.declared_kinds or [slug(self._text(name)) for name in names]

    def start(self) -> Any:
        """The position that the contents hold."""
        s = self.new_state()
        s.roots.value = self._parts[PARTS.start]
        self.call("refresh", s)
        self.call("recall", s)
        return s

    def _new_roots(self, owner: Any) -> Any:
        """They are kept for as long as the owner's block."""
        if not self._free:
            self._free.append(self.heap.roots_used)
            self.heap.roots_used += 1
        number = self._free.pop()
        weakref.finalize(owner._block, self._free.append, number).atexit = False
        roots = self._roots[number]
        roots.value = roots.offered = roots.codes = roots.memory = roots.next_memory = roots.samples = 0
        return roots

    def seat(self, fresh: Any, bot: str, unit: ObjectUnit) -> None:
        """Link a bot's `Seat` with its part of the image."""
        at = PARTS.bots + 2 * self.contents.bots.index(bot)
        fresh.roots, fresh.constants, fresh.template = (
            self._new_roots(fresh),
            self._cells(self._parts[at]),
            self._parts[at + 1],
        )
        self._bots[fresh.constants] = unit

    def call(self, entry: str, *args: Any) -> int:
        return entry_points()[entry](*args)

    def error(self) -> tuple[type, tuple[Any, ...]]:
        """What has just failed, in the form of Numba's errors."""
        h, text = self.heap, ctypes.string_at(self.heap.problem).decode() if self.heap.problem else ""
        site, laps = h.site, h.laps
        h.site = h.depth = h.problem = h.laps = 0
        if self.raised:
            error, self.raised = self.raised, None
            raise error
        h.top = min(h.top, h.limit)
        kind = RunawayLoop if text.endswith((RUNAWAY, TOO_FULL)) else OutOfReach
        if text.endswith(RUNAWAY):
            text = text.partition(": ")[2]
        elif text.endswith(TOO_FULL) and laps >= MANY_LAPS:
            site, text = h.loop, FILLED_BY_A_LOOP.format(laps)
        unit = self._bots.get(h.constants) if site >= SITES_OF_BOTS else self.contents.unit
        place = unit.places.get(site) if unit else None
        return kind, ("", 0, at_line(*place, text) if place else text)

    def at(self, address: int) -> int:
        return (address - self._block.address) // 8

    def _cells(self, word: int) -> int:
        return int(self._words[self.at(word) + 2])

    def items(self, word: int) -> list[int]:
        """The words in a list or a tuple, or the keys of a dict."""
        first = self.at(self._cells(word))
        return list(self._words[first : first + self._words[self.at(word) + 1]])

    def _load(self, image: Image, address: int) -> int:
        words = np.frombuffer(self._block.bytes, np.int64)[self.at(address) :][: len(image.words) // 8]
        words[:] = np.frombuffer(image.words, np.int64)
        words[list(image.offsets)] += address
        self.call("finish_image", self._scratch, address + 8 * image.root)
        return int(words[image.root])

    def _text(self, word: int) -> str:
        if word not in self._texts:
            self._texts[word] = "".join(
                chr(code >> 2) for code in self.items(self.call("spelling", self._scratch, word))
            )
        return self._texts[word]

    def catalogue(self) -> Any:
        catalogue, sites = allocate(layout_of(Catalogue)), self.items(self._parts[PARTS.sites])
        words = [
            (self.call("site_word", self._scratch, site, 0), self.call("site_word", self._scratch, site, 1))
            for site in sites
        ]
        self.contents.map.load(catalogue.map, words)
        return catalogue

    def text_for(self, word: int) -> str | None:
        return self._text(word) if word & 7 == 2 and self.call("spelling", self._scratch, word) else None

    @property
    def steps(self) -> Mapping[int, tuple[int, int]]:
        return {}

    def decoder(self, more: Mapping[int, Any] | None = None) -> Decoder:
        known = self.constants | more if more else self.constants  # type: ignore[operator]
        return Decoder(self._words, self._block.address, self.contents.unit.program.registry, known, self._text)

    def read(self, s: Any, *codes: int) -> list[Any]:
        """A state as Python's own objects, and then the actions that have these codes in it."""
        words = [self.call("action_of", s, code) for code in codes]
        decoder = self.decoder()
        return [decoder.value(word) for word in (self.call("adopted", s), *words)]

    def write(self, value: Any, changed: Mapping[int, Any] | None = None, more: dict[int, int] | None = None) -> int:
        """The word of a value. `changed` has objects that were read from these words, and are written back to them."""
        changed, registry = changed or {}, self.contents.unit.program.registry
        known = self._known | {id(each): word for word, each in changed.items()} | (more or {})
        encoder = Encoder(registry.of, False, known)
        encoder.closures = registry.closures()
        try:
            anew = {word: encoder.anew(each) for word, each in changed.items() if self._can_change(word)}
            image = encoder.image(value)
        except Unsupported as problem:
            raise CompiledFault(problem) from None
        start = self.heap.top
        if start + len(image.words) > self.heap.limit:
            raise MemoryError(TOO_FULL)
        self.heap.top += len(image.words)
        word = self._load(image, start)
        for old, new in anew.items():
            self._take_over(old, start + new)
        return word

    def replace(self, s: Any, other: Any) -> None:
        self.load(s, readable(other)[0])

    def load(self, s: Any, state: Any) -> None:
        """Make a handle stand for a copy of one of Python's objects."""
        s.roots.value, s.roots.offered, s.roots.codes = self.write(state), 0, 0
        self.call("refresh", s)

    def _can_change(self, word: int) -> bool:
        return not self._words[self.at(word)] & FROZEN

    def _take_over(self, old: int, new: int) -> None:
        header = self._words[self.at(old)]
        size = 1 + (header >> SIZE_SHIFT & MOST_FIELDS) if header & KIND == RECORD else LIST_HEAD
        self._words[self.at(old) + 1 : self.at(old) + size] = self._words[self.at(new) + 1 : self.at(new) + size]
