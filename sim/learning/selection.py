"""Plays a training's checkpoints, and keeps the best. Training can go backward, and may never pass the heuristic."""

import math
from collections.abc import Iterable, Sequence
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
from sim.stats.columns import MEASURES
from sim.stats.differences import Differences
from sim.stats.estimates import Estimates
from sim.stats.intervals import Estimate, score_scale
from sim.stats.metrics import Label, Metrics, headlines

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
_TESTED, _SCORE = "win.bot.tested", "score.seat.1"

Table = tuple[AgentPlan, AgentPlan]
"""The bot that is tested, and that in the other seats."""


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

    usual, *estimates = tournament.play(tournament.against_yardstick(networks.values()), -2, 1)
    edges = (tournament.edge(usual, each) for each in estimates)
    curve = tuple(_point(at, edge, checkpoints.get(at)) for at, edge in zip(networks, edges))
    earlier = max(curve[:-1], key=lambda point: point.edge.value or 0).decisions
    halfway = so_far.checkpoints[CHECKPOINTS // 2 - 1].decisions
    finalists = list(dict.fromkeys((last, earlier, halfway)))
    tables = tournament.against_yardstick(networks[at] for at in finalists)
    tables += [(agent, agent) for agent in (_agent(job, networks[at]) for at in (halfway, last))]
    usual, *estimates, before, after = tournament.play(tables, -3, FINALISTS_TIMES)
    final = dict(zip(finalists, estimates))
    scale = tournament.scale(final[last], FINALISTS_TIMES)
    kept = earlier if tournament.edge(final[last], final[earlier]).low > CLEAR_LEAD * scale else last
    edge = tournament.edge(usual, final[kept]) if heuristic else None
    measured: dict[str, object] = {
        "curve": curve,
        "kept": kept,
        "edge": edge,
        "late_gain": tournament.edge(final[halfway], final[last]),
        "late_moves": _moves(Differences(before, after)),
        "by_score": tournament.by_score,
        "scale": scale,
    }
    follows = networks[kept].follows or (edge is not None and (edge.value or 0) <= 0)
    return replace(networks[kept], follows=follows), history.model_copy(update=measured)


def _point(decisions: int, edge: Estimate, checkpoint: Checkpoint | None) -> Point:
    figures = {name: getattr(checkpoint, name, None) for name in ("entropy", "explained_variance")}
    return Point(decisions=decisions, edge=edge, **figures)


def _agent(job: TrainingJob, network: Network) -> AgentPlan:
    return replace(job.plan.agents[0], model=Trained([network]))


def _moves(pair: Differences) -> dict[str, Estimate]:
    """The headline figures that changed beyond chance. A team is known by its number."""
    names = headlines(pair.names, _SCORE in pair.names)
    sure = {name: pair.estimate(name, FALSE_ALARMS / len(names)) for name in names}
    return {name: pair.estimate(name) for name in names if sure[name].low > 0 or sure[name].high < 0}


class _Tournament:
    """Seats each network among copies of a yardstick: alone among rivals, or in every other seat among rival teams.

    Where all are on one team, it takes every seat. Where the bots play for score, it is known by the first seat's.
    """

    def __init__(
        self, job: TrainingJob, so_far: TrainingState, yardstick: AgentPlan, threads: int, progress: Progress
    ) -> None:
        self.job, self.yardstick, self.threads, self.progress = job, yardstick, threads, progress
        players, teams = len(job.plan.agents), job.plan.facts["teams"]
        every = 1 if teams == 1 or players == 1 else 2 if teams else players
        self.tested = [seat % every == 0 for seat in range(players)]
        self.by_score = bool(job.plan.facts["for_score"]) and teams < 2
        self.rotations = 1 if self.by_score else every if players % every == 0 else players
        pace = so_far.pace
        work = min(so_far.decisions, so_far.budget(job))  # a decision without a memory is cheaper than those to come
        decisions = max(SHARE_OF_WORK * work, LEAST_WORK * min(20 * job.effort, 1) / pace.decision)
        games = min(max(decisions / (PLAYING * pace.length * players), FEWEST_GAMES), MOST_GAMES * job.effort)
        self.deals = math.ceil(games / self.rotations)

    def edge(self, before: Estimates, after: Estimates) -> Estimate:
        sign = -1 if self.by_score and self.job.plan.facts["low_wins"] else 1
        return Differences(before, after).estimate(_SCORE if self.by_score else _TESTED).times(sign)

    def scale(self, played: Estimates, times: int) -> float:
        return score_scale(played.estimate(_SCORE), self.deals * times) if self.by_score else 1.0

    def against_yardstick(self, networks: Iterable[Network]) -> list[Table]:
        """The yardstick itself, and then each network."""
        return [(agent, self.yardstick) for agent in (self.yardstick, *(_agent(self.job, each) for each in networks))]

    def play(self, tables: Sequence[Table], use: int, times: int) -> list[Estimates]:
        """The figures of each, on the same deals."""
        keys = [tuple(agent.model and agent.model.key for agent in table) for table in tables]
        different = dict(zip(keys, tables))
        with ThreadPoolExecutor(self.threads) as pool:
            by_key = dict(zip(different, pool.map(lambda table: self._figures(table, use, times), different.values())))
        return [by_key[key] for key in keys]

    def _figures(self, table: Table, use: int, times: int) -> Estimates:
        agents, seed = tuple(table[0 if tested else 1] for tested in self.tested), self.job.seed_for(use)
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
        own = (self.job.plan.measure_columns[len(self.job.plan.ranges)] - MEASURES) // 2  # the score comes after these
        labels = [Label(name, False, None) for name in (*(f"_{at}" for at in range(own)), _SCORE)] * self.by_score
        return Estimates(Metrics(bots, self.rotations, (), teams, tuple(labels), False, longest), totals)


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
