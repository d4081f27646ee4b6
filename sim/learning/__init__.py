"""The learned bot: a small network that plays any game from a seat's view, and its training by self-play.

Compiled, for one decision:  senses, effects → encoding (inputs, entities, vocabulary) → network → policy
Compiled, for one batch:     selfplay (commitments) → returns → losses (gradient) → optimiser, shared out by task_queue
Plain Python:                config → trainer → training → selection, which `jobs` runs, `bot_cache` keeps and
                             `bot_file` writes. `explanation` words a choice, and `format1` plays older files.
"""
