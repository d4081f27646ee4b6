"""The one recipe. Each pair is a start and an end."""

from dataclasses import dataclass, replace
from typing import Any, Final


@dataclass(frozen=True)
class TrainConfig:
    work: float = 250e6
    """What an effort of 1 may spend on training, in about microseconds of one core."""
    most_decisions: float = 24e6
    decisions_per_position: float = 1500
    fewest_decisions: float = 500e3
    bluffing: float = 50
    """These size the training of a game so small that its positions can be counted. With secrets, each needs
    `bluffing` times as many, since mixed play settles slowly."""
    counting: float = 0.05
    """If they can still be counted after this part of the training, each position gets inputs of its own."""
    short_game: float = 6
    """With fewer decisions than this for each seat, and secrets, such a game is one of bluff."""
    steps: tuple[int, int] = (56, 256)
    updates: int = 28_000
    """The decisions in each shard of a batch grow from the least to the most, once a training has so many batches."""

    clip: float = 1.3
    """A decision teaches nothing more once its chance has moved by this factor."""
    rate: tuple[float, float] = (2.5e-3, 1e-4)
    dense: float = 2.0
    """The rate of the dense layers, as a multiple of that."""
    decay: float = 0.005
    averaging: float = 0.02
    """The part of the training over which the weights are averaged. That is the magnet, and the bot that is kept."""

    horizon: tuple[float, float] = (0.3, 0.12)
    trace: tuple[float, float] = (0.75, 0.97)
    """The λ of the returns reaches over `horizon` of a seat's decisions in a game, but stays within these. It
    falls in the second half of the training, when the values are better."""
    advantage: float = 0.15
    least_noise: float = 0.1
    """Advantages are scaled to the first spread, unless their own is under the second."""
    value: float = 1.0
    shares: float = 0.25
    """The weights of the errors in the seat's own value, and in each seat's share of the win."""

    least_share: float = 0.2
    """Of the decisions that were all but certain, the share that is learned from."""

    margin: tuple[float, float] = (0.4, 0.2)
    least_margin: float = 0.03
    fading: tuple[float, float] = (0.7, 1.0)
    fading_in_a_crowd: tuple[float, float] = (0.1, 0.5)
    """The part of the reward that is the lead in score, and the stretch of the training in which it falls to its least.
    Among three sides or more, a lead over the rest is a poor guide to winning."""
    haste: float = 0.003
    most_haste: float = 0.1
    """What a round costs, and at most all the rounds of a usual game."""

    entropy: tuple[float, float] = (0.5, 0.008)
    barrier: tuple[float, float] = (0.3, 0.003)
    """Both are for a whole game, and are shared among a seat's decisions. The log barrier still pulls on an action
    whose chance is nearly 0. Each decision pays for it in slips, so more counts against a plan of long turns."""
    loyalty: float = 0.001
    """The least entropy bonus for a decision where the prior is a heuristic's."""
    magnet: float = 0.15
    sharpness: float = 4.0
    sharpening: float = 0.1
    """The logits are multiplied by up to `sharpness`, over this last part of the training."""

    commitments: int = 3
    committing: float = 0.7
    """The most neglected choices that a seat is made to take in a game, in this first part of the training."""
    banning: float = 0.7
    """The share of those seats that may not then make the choice that they would have made instead."""
    bonus: float = 0.08
    """What a neglected choice adds to its advantage at first. It falls to nothing as the commitments end."""
    forgetting: float = 0.95
    remembering: float = 0.03
    """Keeping each seat's memory takes most of the time. So the first share of the games goes without, but for that
    part of the training at each end."""
    slow_memory: float = 700.0
    leaks: float = 0.2
    """Without a memory, a guess can tell a seat too much. Then the memory is always kept, unless it takes so many
    microseconds for a seat in a game. With it go the inputs that would leak in over this share of the decisions."""
    endings: int = 24
    """The times that a small game's last action is played again, if chance settles it."""
    opening: int = 12
    """The most actions of a random opening, in a game without secrets or dice. Self-play would repeat a few games."""
    imitating: float = 0.5
    """The part of the training in which a teacher, if there is one, is copied."""


_GUIDED: Final = TrainConfig(
    updates=11_000,
    rate=(1.8e-3, 1e-4),
    dense=1.0,
    decay=0.0,
    averaging=0.004,
    horizon=(0.12, 0.12),
    least_share=0.6,
    margin=(0.2, 0.05),
    haste=0.001,
    entropy=(0.3, 0.01),
    barrier=(0.3, 0.001),
    magnet=0.7,
    commitments=0,
    bonus=0.0,
)
_BLUFFING: Final[dict[str, Any]] = {
    "rate": (3e-4, 5e-5),
    "dense": 1.0,
    "decay": 0.0,
    "averaging": 0.3,
    "least_share": 1.0,
    "entropy": (0.05, 0.01),
    "barrier": (0.3, 0.01),
    "magnet": 0.0,
}
_FURTHER: Final[dict[str, Any]] = {
    "dense": 1.0,
    "margin": (0.03, 0.03),
    "entropy": (0.03, 0.005),
    "barrier": (0.1, 0.001),
    "committing": 0.3,
    "banning": 0.0,
    "bonus": 0.0,
}


def recipe(is_guided: bool, is_further: bool) -> TrainConfig:
    """A bot that starts from a heuristic, or from another bot, has less to find and more to lose."""
    config = _GUIDED if is_guided else TrainConfig()
    return replace(config, rate=(0.6 * config.rate[0], config.rate[1]), **_FURTHER) if is_further else config


def for_bluffing(config: TrainConfig) -> TrainConfig:
    """In a small game with secrets, mixed play circles round the best mix, and its long average comes nearest to it."""
    return replace(config, **_BLUFFING)
