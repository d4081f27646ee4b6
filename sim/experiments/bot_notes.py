"""What a reader must know about the bots behind a study's figures."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from sim.engine.arm import Arm
from sim.learning.bot_file import History, StoredBot
from sim.learning.jobs import LazyModel
from sim.learning.model import Trained
from sim.stats.intervals import Estimate

STILL_IMPROVING: Final = 0.005
"""The gain in the second half of a training that is worth telling, if it is sure."""

NEIGHBOURS: Final = (
    "The bots take every seat in turn but keep their neighbours, and a neighbour's habits can be worth many points."
    " To judge one bot, seat it among copies of another."
)
UNMIXED: Final = (
    "mcts does not bluff or mix its choices, so where a secret choice must be hard to guess, its figures can be far"
    " from those of good play, and can favour a seat. --bots learned does mix."
)
REPEATED: Final = (
    "The learned bot was trained on for each set of rules, {repeats} times over from the baseline's weights. The"
    " intervals include the spread between those trainings, which more games do not narrow."
)
FULL: Final = "The game has more different values than the learned bot has room for, so it ignores the rarest."
FOLLOWS: Final = "The learned bot is no better than the heuristic, so it plays just as the heuristic does."


def bot_warnings(arms: Sequence[Arm]) -> list[str]:
    """What must be said before any figure."""
    bots = (each for arm in arms for player in arm.players for each in player.with_guides())
    return list(dict.fromkeys(text for bot in bots for text in bot.doubts))


def bot_notes(arms: Sequence[Arm]) -> list[str]:
    return list(dict.fromkeys(note for arm in arms for note in _notes(arm)))


def _notes(arm: Arm) -> Iterator[str]:
    if arm.rotations > 1 and max(Counter(arm.specs).values()) < len(arm.specs) - 1:
        yield NEIGHBOURS  # the bots could sit round the table in more than one order
    if arm.plan.facts["hides"] and any(player.generic and player.bot.name == "mcts" for player in arm.players):
        yield UNMIXED
    for model in arm.plan.models:
        if isinstance(model, Trained) and model.networks[0].follows:
            yield FOLLOWS
        if isinstance(model, LazyModel):
            yield from [REPEATED.format(repeats=model.repeats)] * (model.repeats > 1)
            first = model.parent or model
            yield from _training_notes(first.bot) if first.ready else ()


def _training_notes(bot: StoredBot) -> Iterator[str]:
    if bot.network.follows:
        yield FOLLOWS
    if bot.history.is_full:
        yield FULL


def late_gain(history: History) -> Estimate | None:
    """The gain in the second half of a training, if it was still improving."""
    gain = history.late_gain
    return gain if gain and gain.low > STILL_IMPROVING * history.scale else None
