"""The entry points by which Python looks into a heap, or changes it. They are in word-level Python."""

from typing import Final

from sim.backends.objects.host.entries import (
    Handle,
    action_of,
    adopt,
    enter,
    publish,
    publish_teams,
    state_hash,
)
from sim.backends.objects.runtime.comparing import digest
from sim.backends.objects.runtime.lists import push
from sim.backends.objects.runtime.memory import (
    new_list,
)
from sim.backends.objects.runtime.objects import settle
from sim.backends.objects.runtime.secrets import end_of, places
from sim.backends.objects.runtime.strings import letters_of
from sim.backends.objects.runtime.visits import begin_walk, end_walk
from sim.backends.objects.words import Word
from sim.contract.records import Array


def secret_items(s: Handle, number: int) -> Word:
    """Each item of one of the secrets, followed by its owner and by the ends of its list that it is at."""
    h = enter(s)
    found = places(h, s.roots.value, s.host.secrets.cells[number])
    items = new_list(h, 2 * found.count)
    for at in range(0, found.count, 2):
        push(h, items, found.cells[at][0])
        push(h, items, found.cells[at + 1])
        push(h, items, end_of(found, at) << 2)
    return items


def adopted(s: Handle) -> Word:
    return adopt(s)


def refresh(s: Handle) -> None:
    """After Python has put another state in its place."""
    publish(s.host.heap, s)
    publish_teams(s.host.heap, s)


def finish_image(s: Handle, root: Array[int]) -> None:
    settle(s.host.heap, root[1], root[2])


def fix_digests(s: Handle, image: Word) -> None:
    """Where constants hold each other, each one's digest depends on which is asked for first."""
    begin_walk(s.host.heap)
    digest(s.host.heap, image)
    end_walk(s.host.heap)


def spelling(s: Handle, text: Word) -> Word:
    return letters_of(s.host.heap, text)


INSPECTION: Final = (
    action_of,
    state_hash,
    secret_items,
    adopted,
    refresh,
    finish_image,
    fix_digests,
    spelling,
)
