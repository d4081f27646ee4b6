"""What each seat sees, is told and remembers of a state's declared secrets. All but `table` is word-level Python.

table     the secret fields of a `GameSpec`, as the rest reads them
slots     finds each secret item of a state, and blanks it for a view
variables finds those that its waiting generators hold
aliases   keeps another reference to a secret card from showing where it lies
traces    the record of where each item went in one run of an action
running   makes that run, on a copy of the state
following works out where the items went
sources   keeps a copy in an open field from telling which of several slots it came from
telling   whether the other seats are told of an action
beliefs   what one seat knows of each slot, and a guess that agrees with that
evidence  how a belief changes when cards are seen or mixed
imagining what else a step might have made, for all that a seat can tell
options   the actions that a rival may have had, if the seat is not told which it took
believing what a seat makes of those runs
deducing  what a seat works out from an answer, such as "go fish"
voids     the cards that a seat cannot hold, given what it has played
memory    takes every seat's belief through the set-up and through each action
"""
