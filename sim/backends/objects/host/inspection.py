"""The entry points by which Python looks into a heap, or changes it. They are in word-level Python."""

from typing import Final

from sim.backends.objects.host.entries import action_of, adopt, publish, publish_teams, recall, state_hash
from sim.backends.objects.host.handles import Handle
from sim.backends.objects.host.observing import site_word
from sim.backends.objects.runtime.digests import digest
from sim.backends.objects.runtime.objects import settle
from sim.backends.objects.runtime.strings import letters_of
from sim.backends.objects.runtime.visits import begin_walk, end_walk
from sim.backends.objects.words import Word
from sim.contract.records import Array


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
    recall,
    adopted,
    refresh,
    finish_image,
    fix_digests,
    spelling,
    site_word,
)
