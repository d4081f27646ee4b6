"""Generators as objects that can be copied, so that a search can go on from the middle of one.

Each generator function is rewritten as ordinary Python, which is then compiled or run like any other.

lowering   puts each `yield` in a statement of its own, and turns what holds one into `if`, `while` and `try`
liveness   the variables that must outlast each `yield`
machine    the rewritten function, which goes on from where it left off
iterators  the objects that hold such a function, and Python's own iterators in that form
story      `Game(play=...)` as a set-up, legal actions and their effects
"""
