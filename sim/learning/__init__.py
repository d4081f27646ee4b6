"""The learned bot: a small network that plays any game from a seat's view, and its training by self-play.

Compiled: features → network → policy (one decision) → selfplay and optimiser (one batch).
Ordinary Python: survey → training → selection, which `models` caches and `stored` writes as a .bot file.
"""
