"""The learned bot: a small network that plays any game from a seat's view, and its training by self-play.

Compiled: features → network → policy (one decision) → selfplay and optimiser (one batch).
Plain Python: observation → training → selection, which `jobs` runs, `bot_cache` keeps and `bot_file` writes.
"""
