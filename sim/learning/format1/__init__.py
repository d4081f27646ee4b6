"""Plays a `.bot` file of format 1, just as it was played when it was stored. Nothing here may change its arithmetic.

Such a network read a view by offsets and hashes, so its weights have no names to be carried over by.
`sim train --from` migrates it, by having a new network copy its choices.
"""
