"""Blanks the declared secrets of a state, and fills them in again.

Each secret is a tuple, of which `sim.backends.objects.host.secrets` has the parts. Its path leads from the state to its
items: a number is a field, and EACH is every item of a list or every value of a dict. The first EACH gives the owner.
"""

from typing import Final

from sim.backends.objects.assembly.markers import inline
from sim.backends.objects.runtime.comparing import digest, find, mix
from sim.backends.objects.runtime.copying import deep_copy
from sim.backends.objects.runtime.lists import copy_of, grow, push, search
from sim.backends.objects.runtime.memory import Heap, fields, kind, new_list, new_table, size_of, values_of
from sim.backends.objects.runtime.numbers import index_of
from sim.backends.objects.runtime.tables import put
from sim.backends.objects.words import CONSTANT, DICT, FROZEN, LIST, NONE, PURE, RECORD, UNSEEN_WORD, Word
from sim.contract.records import MAX_PLAYERS

PATH, PRIVATE, POOL, BY_OWNER, GUESSES, SHOWS = range(6)
EACH: Final = -1
NOBODY: Final = -1
UNCHANGING: Final = (
    "a secret cannot be inside a constant, a tuple, a frozen class or what a cached function gave;"
    " keep it in a list of its own"
)


def gather(h: Heap, found: Word, cell: Word, path: Word, step: int, owner: int) -> None:
    x = cell[0]
    if x == NONE:
        return
    if step == path.count:
        push(h, found, cell)  # an address is even, so it passes for a number
        push(h, found, owner << 2)
        return
    if kind(x) and x.header & (CONSTANT | FROZEN | PURE):
        raise TypeError(UNCHANGING)
    field = path.cells[step] >> 2
    if field != EACH and kind(x) == RECORD and field < size_of(x):
        gather(h, found, fields(x) + 8 * field, path, step + 1, owner)
    elif field == EACH and kind(x) == LIST and step + 1 == path.count:
        gather_items(h, found, x.cells, x.count, owner)
    elif field == EACH and kind(x) == LIST:
        for at in range(x.count):
            gather(h, found, x.cells + 8 * at, path, step + 1, at if owner == NOBODY else owner)
    elif field == EACH and kind(x) == DICT:
        for at in range(x.count):
            seat = index_of(h, x.cells[at]) if owner == NOBODY and x.cells[at] & 3 == 0 else max(owner, 0)
            gather(h, found, values_of(x) + 8 * at, path, step + 1, seat)
    else:
        raise TypeError("a secret field, or one on the way to it, does not hold what its annotation says")


@inline
def gather_items(h: Heap, found: Word, cells: Word, count: int, owner: int) -> None:
    """The same for a whole list at the path's end, such as a deck."""
    end = found.count
    if end + 2 * count > found.room:
        grow(h, found, end + 2 * count)
    target = found.cells
    for at in range(count):
        target[end], target[end + 1] = cells + 8 * at, (at if owner == NOBODY else owner) << 2
        end += 2 * (cells[at] != NONE)
    found.count = end


def places(h: Heap, state: Word, secret: Word) -> Word:
    """The address of each of its items, followed by that item's owner."""
    found, cell = new_list(h, 32), new_list(h, 1).cells
    cell[0] = state
    gather(h, found, cell, secret.cells[PATH], 0, NOBODY)
    return found


@inline
def pool_key(secret: Word, owner: Word) -> Word:
    """The pool's number; then, in four bits, whether each owner has its own and which this is."""
    return secret.cells[POOL] << 4 | (4 * MAX_PLAYERS + owner if secret.cells[BY_OWNER] else 0)


def hide(h: Heap, state: Word, secrets: Word, seat: int) -> Word:
    """Returns the pools."""
    pools = new_table(h, DICT)
    for number in range(secrets.count):
        secret = secrets.cells[number]
        found, pool, key = places(h, state, secret), 0, NONE
        viewer = seat << 2 if secret.cells[PRIVATE] else NONE
        for at in range(0, found.count, 2):
            cell, owner = found.cells[at], found.cells[at + 1]
            if cell[0] != UNSEEN_WORD and owner != viewer:
                if secret.cells[POOL] != NONE:
                    if pool_key(secret, owner) != key:
                        key, pool = pool_key(secret, owner), pool_of(h, pools, secret, owner)
                    if not pool:
                        pool = new_list(h, found.count)
                        put(h, pools, key, pool)
                    push(h, pool, cell[0])
                cell[0] = UNSEEN_WORD
    return pools


def refill(h: Heap, state: Word, secrets: Word, pools: Word, seat: int) -> None:
    """It empties the pools. What the seat has been shown is put back first."""
    for number in range(secrets.count):
        secret = secrets.cells[number]
        if secret.cells[SHOWS] != NONE:
            found = places(h, state, secret)
            for at in range(0, found.count, 2):
                if found.cells[at + 1] >> 2 == seat and kind(found.cells[at][0]) == DICT:
                    restore(h, state, secrets.cells[secret.cells[SHOWS] >> 2], pools, found.cells[at][0])
    for number in range(secrets.count):
        secret = secrets.cells[number]
        found = places(h, state, secret)
        for at in range(0, found.count, 2):
            cell = found.cells[at]
            if cell[0] == UNSEEN_WORD:
                pool = pool_of(h, pools, secret, found.cells[at + 1])
                guesses = secret.cells[GUESSES].cells[end_of(found, at)]
                if pool and pool.count:
                    cell[0] = take(pool, h.rng.below(pool.count))
                elif guesses.count:
                    cell[0] = deep_copy(h, guesses.cells[h.rng.below(guesses.count)])


@inline
def end_of(found: Word, at: int) -> int:
    """1 if an item is the first of its list, 2 if it is the last, 3 if both. A deck often has a set card at one end."""
    first = at == 0 or found.cells[at - 2] != found.cells[at] - 8
    return int(first + 2 * (at + 2 == found.count or found.cells[at + 2] != found.cells[at] + 8))


def restore(h: Heap, state: Word, secret: Word, pools: Word, shown: Word) -> None:
    """`shown` maps an owner to an item that it was seen to hold, or to a list of them."""
    found = places(h, state, secret)
    for entry in range(shown.count):
        known = values_of(shown)[entry]
        items = copy_of(h, known) if kind(known) == LIST else new_list(h, 1)
        if kind(known) != LIST:
            push(h, items, known)
        for at in range(0, found.count, 2):
            cell, owner = found.cells[at], found.cells[at + 1]
            while items.count and owner == shown.cells[entry] and cell[0] == UNSEEN_WORD:
                item, pool = take(items, 0), pool_of(h, pools, secret, owner)
                if not pool:
                    cell[0] = deep_copy(h, item)
                elif search(h, pool, item) >= 0:
                    cell[0] = take(pool, search(h, pool, item))


@inline
def pool_of(h: Heap, pools: Word, secret: Word, owner: Word) -> Word:
    place = find(h, pools, pool_key(secret, owner)) if secret.cells[POOL] != NONE else -1
    return values_of(pools)[place] if place >= 0 else 0


@inline
def take(pool: Word, at: int) -> Word:
    item = pool.cells[at]
    pool.count -= 1
    pool.cells[at] = pool.cells[pool.count]
    return item


def pools_digest(h: Heap, pools: Word) -> int:
    """It does not depend on their order, which is the secret."""
    total = 0
    for place in range(pools.count if pools else 0):
        pool = values_of(pools)[place]
        for at in range(pool.count):
            total += mix(mix(0, pools.cells[place]), digest(h, pool.cells[at]))
    return total
