"""Fills in the learned bot's `Observation` from a game's objects. All but the first two are word-level Python.

classes      the fields of each class by name, as the rest reads them
lookup_rows  a row for each card that the state holds only by name or number
stand_ins    a value with those rows in place
values       one value as a word, or as a card with its details
views        a whole view
beliefs      what its seat remembers
actions      the legal actions
changes      what one of them would change
format1      a view as a row of hashed numbers, for a `.bot` file of format 1
"""
