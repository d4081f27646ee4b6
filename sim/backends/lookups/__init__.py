"""Cards that a state holds only by name, by number or as plain values, and the columns that the code gives them.

A wrong guess reads a value as a card, but the learned bot can still tell it from every other value.

tables       cards' columns, and those of the tables that are keyed by names
variables    a function with a variable for each use of a name
expressions  what the code works out from a card alone
deals        the cards that a set-up deals
decks        all of these together
"""
