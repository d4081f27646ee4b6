"""Exceptions as objects. A failure has one if `h.raised_with` is its message."""

from sim.backends.objects.assembly.markers import inline, rare
from sim.backends.objects.runtime.memory import Heap
from sim.backends.objects.words import Word


@rare
def throw(h: Heap, error: Word, problem: int) -> None:
    h.raised, h.raised_with, h.problem, h.is_caught = error, problem, problem, False


@rare
def throw_again(h: Heap, error: Word, problem: int) -> None:
    """One that was caught keeps its message."""
    throw(h, error, h.raised_with if h.raised == error else problem)


@rare
def restore(h: Heap, error: Word, problem: int, site: int) -> None:
    throw(h, error, problem)
    h.site = site


@rare
def thrown(h: Heap) -> Word:
    """Or 0."""
    return h.raised if h.raised_with == h.problem and not h.is_caught else 0


@rare
def first_letters(h: Heap) -> int:
    """Of the message, which begins with the name of its class."""
    problem: Word = h.problem
    return int(problem[0]) if problem else 0


@rare
def recover(h: Heap, error: Word, depth: int, counts: int) -> None:
    h.raised, h.raised_with, h.is_caught = error, h.problem, True
    h.problem = h.site = h.laps = 0
    h.depth, h.counts = depth, counts


@rare
def note_site(h: Heap, site: int) -> None:
    """The innermost line is kept."""
    if h.site == 0:
        h.site = site


@inline
def problem_of(h: Heap) -> int:
    return h.problem


@inline
def site_of(h: Heap) -> int:
    return h.site


@inline
def depth_of(h: Heap) -> int:
    return h.depth


@inline
def counts_now(h: Heap) -> int:
    return h.counts
