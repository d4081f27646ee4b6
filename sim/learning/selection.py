"""Plays a training's checkpoints, and keeps the best. Training can go backward, and may never pass the heuristic."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Final

from sim.backends.routines import CompiledFault
from sim.engine.plan import AgentPlan
from sim.engine.session import Session
from sim.learning.bot_file import History, Point
from sim.learning.model import Network, Trained
from sim.learning.trainer import GameFailed
from sim.learning.training import CHECKPOINTS, Checkpoint, Progress, TrainingJob, TrainingState
from sim.learning.vocabulary import MOST_ROWS
from sim.stats.differences import Differences
from sim.stats.estimates import Estimates
from sim.stats.intervals import Estimate
from sim.stats.metrics import Metrics, headlines

SHARE_OF_WORK: Final = 0.003
"""For each checkpoint on the curve."""
FINALISTS_TIMES: Final = 3
CLEAR_LEAD: Final = 0.005
"""Early checkpoints explore more, so one that is only level with the last is the easier to exploit."""
PLAYING: Final = 0.65
"""What a decision costs in play, against one in training."""
LEAST_WORK: Final = 150e3
"""Microseconds, which even a small training spends on each checkpoint, from an effort of a twentieth on."""
FALSE_ALARMS: Final = 0.01
FEWEST_GAMES: Final = 64
MOST_GAMES: Final = 40_000
_TESTED: Final = "win.bot.tested"


def select(job: TrainingJob, so_far: TrainingState, threads: int, progress: Progress) -> tuple[Network, History]:
    """The last checkpoint is kept unless an earlier one beats it on fresh deals, beyond chance."""
    last, checkpoints = so_far.decisions, {each.decisions: each for each in so_far.checkpoints}
    history = History(effort=job.effort, seed=job.seed, decisions=last, kept=last)
    is_full = len(so_far.tables.weights) == MOST_ROWS
    history = history.model_copy(update={"microseconds": so_far.pace.decision, "is_full": is_full})
    networks = {at: each.network for at, each in checkpoints.items()}
    if not job.measured or not last:
        return networks[last], history
    networks = {0: job.start, **networks} if job.start else networks
    heuristic = job.plan.agents[0].guide
    tournament = _Tournament(job, so_far, heuristic or _agent(job, networks[last]), threads, progress)

    usual, *estimates = tournament.play(list(networks.values()), -2, 1)
    curve = tuple(_point(at, _edge(usual, each), checkpoints.get(at)) for at, each in zip(networks, estimates))
    earlier = max(curve[:-1], key=lambda point: point.edge.value or 0).decisions
    halfway = so_far.checkpoints[CHECKPOINTS // 2 - 1].decisions
    finalists = list(dict.fromkeys((last, earlier, halfway)))
    usual, *estimates = tournament.play([networks[at] for at in finalists], -3, FINALISTS_TIMES)
    final = dict(zip(finalists, estimates))
    kept = earlier if _edge(final[last], final[earlier]).low > CLEAR_LEAD else last
    edge = _edge(usual, final[kept]) if heuristic else None
    measured: dict[str, object] = {
        "curve": curve,
        "kept": kept,
        "edge": edge,
        "late_gain": _edge(final[halfway], final[last]),
    }
    measured["late_moves"] = tournament.moves(networks[halfway], networks[last])
    follows = networks[kept].follows or (edge is not None and (edge.value or 0) <= 0)
    return replace(networks[kept], follows=follows), history.model_copy(update=measured)


def _point(decisions: int, edge: Estimate, checkpoint: Checkpoint | None) -> Point:
    figures = {name: getattr(checkpoint, name, None) for name in ("entropy", "explained_variance")}
    return Point(decisions=decisions, edge=edge, **figures)


def _agent(job: TrainingJob, network: Network) -> AgentPlan:
    return replace(job.plan.agents[0], model=Trained([network]))


def _edge(before: Estimates, after: Estimates) -> Estimate:
    return Differences(before, after).estimate(_TESTED)


class _Tournament:
    """Seats each network among copies of a yardstick: alone among rivals, or in every other seat among rival teams.

    Where all are on one team, it takes every seat.
    """

    def __init__(
        self, job: TrainingJob, so_far: TrainingState, yardstick: AgentPlan, threads: int, progress: Progress
    ) -> None:
        self.job, self.yardstick, self.threads, self.progress = job, yardstick, threads, progress
        players, teams = len(job.plan.agents), job.plan.facts["teams"]
        every = 1 if teams == 1 or players == 1 else 2 if teams else players
        self.tested = [seat % every == 0 for seat in range(players)]
        self.rotations = every if players % every == 0 else players
        pace = so_far.pace
        decisions = max(SHARE_OF_WORK * so_far.decisions, LEAST_WORK * min(20 * job.effort, 1) / pace.decision)
        games = min(max(decisions / (PLAYING * pace.length * players), FEWEST_GAMES), MOST_GAMES * job.effort)
        self.deals = math.ceil(games / self.rotations)

    def play(self, networks: Sequence[Network], use: int, times: int) -> list[Estimates]:
        """The figures of the yardstick itself, and then of each network, on the same deals."""
        agents = [self.yardstick, *(_agent(self.job, network) for network in networks)]
        keys = [agent.model and agent.model.key for agent in agents]
        different = dict(zip(keys, agents))
        with ThreadPoolExecutor(self.threads) as pool:
            figures = pool.map(lambda agent: self._figures(agent, self.yardstick, use, times), different.values())
            by_key = dict(zip(different, figures))
        return [by_key[key] for key in keys]

    def moves(self, before: Network, after: Network) -> dict[str, Estimate]:
        """A team is known by its number."""
        agents = [_agent(self.job, network) for network in (before, after)]
        with ThreadPoolExecutor(self.threads) as pool:
            old, new = pool.map(lambda agent: self._figures(agent, agent, -4, FINALISTS_TIMES), agents)
        pair = Differences(old, new)
        names = headlines(pair.names)
        sure = {name: pair.estimate(name, FALSE_ALARMS / len(names)) for name in names}
        return {name: pair.estimate(name) for name in names if sure[name].low > 0 or sure[name].high < 0}

    def _figures(self, agent: AgentPlan, others: AgentPlan, use: int, times: int) -> Estimates:
        agents, seed = tuple(agent if tested else others for tested in self.tested), self.job.seed_for(use)
        session = Session(
            replace(self.job.plan, agents=agents, rotations=self.rotations), seed, stop=self.progress.stop
        )
        try:
            totals, _ = session.play(0, self.deals * times)
        except CompiledFault as fault:
            raise _failure(session, seed, fault) from None
        self.progress.advance(0)
        bots = tuple("tested" if tested else "yardstick" for tested in self.tested)
        longest = session.rules.max_actions, session.rules.max_rounds
        teams = tuple(map(str, range(self.job.plan.facts["teams"])))
        return Estimates(Metrics(bots, self.rotations, (), teams, (), False, longest), totals)


def _failure(session: Session, seed: int, fault: CompiledFault) -> GameFailed:
    """Play the game that failed again, for its actions."""
    number, actions = session.match.number, list[int]()
    try:
        session.begin(number)
        while session.state.player >= 0:
            actions.append(session.decide())
            session.advance(actions[-1])
    except CompiledFault:
        pass
    return GameFailed(fault, seed, number // session.plan.rotations, actions)
