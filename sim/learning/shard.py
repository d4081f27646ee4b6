"""The memory of one shard of a training: its game, its decisions, and its gradient."""

from typing import Final

from sim.backends.abi import Agent
from sim.backends.vectors import Lanes
from sim.contract.play import Rng
from sim.contract.records import I8, I32, MAX_PLAYERS, Array, Link, Record, array
from sim.engine.match import Match
from sim.learning.commitments import Commitments
from sim.learning.gradient import Gradient, Pushes
from sim.learning.network import Pass
from sim.learning.policy import Desk, NetworkParams, NetworkRecord

SHARDS: Final = 4
"""A batch always has this many, added up in order, so the number of threads changes nothing."""
MINIBATCHES: Final = 4
"""The batches that share the learning from one rollout."""
MOST_STEPS: Final = 1536
LONGEST_GAME: Final = 20_000
"""In actions. A longer game is given up in training, as a timeout would be."""
SKETCH: Final = 1 << 16
TAPE_ROOM: Final = 12
"""A tape has room for this many of the largest decisions."""


class Tuning(Record):
    """What the schedule makes of the `TrainConfig`, for a few batches."""

    steps: int
    """A shard's decisions for each batch."""
    clip: float
    rate: float
    dense_rate: float
    decay: float
    averaging: float
    trace: float
    advantage: float
    value: float
    shares: float
    least_share: float
    win: float
    point: float
    """The rewards for the whole win, and for each point of lead."""
    haste: float
    overtime: int
    """The actions after which each decision costs as much as a round."""
    entropy: float
    barrier: float
    magnet: float
    commitments: int
    banning: float
    bonus: float
    opening: int
    endings: int
    forgetting: float
    """The share of the games in which no seat remembers anything."""
    skips_memory: bool
    skips_effects: bool
    """What the network is not told in those, since a guess without a memory would give secrets away."""
    imitates: bool
    counts_positions: bool
    tabulates: bool


class Totals(Record):
    """Sums over decisions and games, from which the schedule is steered and the cost of a game is judged."""

    decisions: float
    actions: float
    rolls: float
    """The actions that used chance."""
    options: float
    inputs: float
    gates: float
    entities: float
    facts: float
    sites: float
    advice: float
    """The inputs again, where there is a heuristic, which takes about as long as the state is large."""
    remembered: float
    with_past: float
    with_unknowns: float
    """Decisions in games that are remembered, and those whose observation `has_past` or `has_unknowns`."""
    seatings: float
    """Games begun, times the seats that learned in each."""
    games: float
    rounds: float
    leads: float
    squared_leads: float
    payoffs: float
    payoffs_by_leads: float
    """These four are for one seat of each game that ended."""
    judged: float
    entropy: float
    squared_errors: float
    returns: float
    squared_returns: float


class Outcome(Record):
    reward: float
    round: int
    shares: Array[float] = array(MAX_PLAYERS)


class Step(Record):
    """One decision."""

    p: Pass
    seat: int
    game: int
    chosen: int
    lead: float
    round: int
    is_late: bool
    is_owed: bool
    """It was a commitment, and no choice of the network's."""
    bonus: float
    """For a neglected choice. It is added to this decision's advantage, and to no value."""
    is_last: bool
    outcome: Outcome
    """If it was its seat's last in its game, the result. Later, what its values should have been."""
    chance: float
    """That of the chosen action, at the time."""
    advantage: float
    weight: float
    """How many like it, that were passed over, it stands for."""
    teaches_values: bool


class Rollout(Record):
    """The decisions that were played with one set of weights."""

    count: int
    surplus: int
    """By which the rollouts so far have been longer than was asked, since each ends with a game if it can."""
    steps: Array[Step] = array(MOST_STEPS)
    order: Array[I32] = array(MOST_STEPS)
    samples: int
    """The steps that are to be learned from, shuffled."""


class Seated(Record):
    me: Link[NetworkParams]
    teacher: Agent
    later: Outcome
    """While the returns are worked out, that from its next decision on."""


class Shard(Record):
    match: Link[Match]
    tuning: Link[Tuning]
    network: Link[NetworkRecord]
    magnet: Link[Array[Lanes]]
    desk: Link[Desk]
    gradient: Gradient
    pushes: Pushes
    totals: Totals
    rng: Rng
    next_deal: int
    batches: int
    advised: int
    """One bit for each seat that the teacher or the heuristic plays in this game."""
    opening: int
    endings: int
    payoffs: Array[float] = array(MAX_PLAYERS)
    """The other ways in which the game could have ended, and the sum of each seat's shares in them."""
    has_teacher: bool
    copies_chances: bool
    """The teacher's weights are the chances of its actions."""
    forgets: bool
    is_observed: bool
    """As `Match.observed`, in a game that is remembered."""
    learners: Array[Seated] = array(MAX_PLAYERS)
    rollout: Rollout
    commitments: Commitments
    history: Array[I32] = array(LONGEST_GAME)
    """This game's actions, so that a failure can be played again."""
    noted: int
    sketch: Array[I8] = array(SKETCH)
    """1 at the hash of each position that was met."""
