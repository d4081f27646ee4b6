"""Hashes of all that a value holds. None depends on where an object lies."""

from sim.backends.objects.assembly.markers import (
    high_product,
    inline,
)
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.runtime.tags import class_of, fields, is_object, kind, ordinal, size_of, values_of
from sim.backends.objects.runtime.visits import begin_visit, end_visit
from sim.backends.objects.words import (
    BIG,
    CONSTANT,
    DICT,
    FLOAT,
    NAMED,
    RECORD,
    TUPLE,
    VARIETY,
    Word,
)
from sim.contract.primitives import GAMMA


@inline
def mix(total: int, word: int) -> int:
    word = (total ^ word) + GAMMA
    return int(word * GAMMA ^ high_product(word, GAMMA))


@inline
def digest(h: Heap, x: Word) -> int:
    """A hash of all that a value holds, but for a row's cells."""
    if not is_object(x):
        return int(x)
    return int(x.digest) if x.header & CONSTANT and x.digest else object_digest(h, x)


def object_digest(h: Heap, x: Word) -> int:
    header, sort = x.header, kind(x)
    total = mix(ordinal(sort), class_of(x))
    if not begin_visit(h, x):
        return total
    if sort >= RECORD:
        for at in range(0 if sort != RECORD else 1 if header & VARIETY == NAMED else size_of(x)):
            total = mix(total, digest(h, fields(x)[at]))
        if sort == FLOAT:
            total = mix(total, x.bits)
        for at in range(4 if sort == BIG else 0):
            total = mix(total, fields(x)[at])
    else:
        for at in range(x.count):
            item = digest(h, x.cells[at])
            if sort <= TUPLE:
                total = mix(total, item)
            else:
                total += mix(mix(0, item), digest(h, values_of(x)[at]) if sort == DICT else 0)
    end_visit(h, x)
    if header & CONSTANT:
        x.digest = total
    return total
