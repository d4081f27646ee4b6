"""A kind of action that the game cannot end without, but that each seat can cheaply leave to the others."""

import math
from collections.abc import Iterator
from typing import Final

from sim.contract.errors import InputError
from sim.engine.series import Series
from sim.experiments.duels import Duel, seated, spend, with_parameters
from sim.experiments.findings import NON_ACTIONS, Reader
from sim.experiments.metrics import estimates_of
from sim.results import formats
from sim.results.summary import Finding
from sim.stats.columns import DEADLOCKED, TIMED_OUT
from sim.stats.metrics import STALLS
from sim.studies.audit.probes import Probes, retested
from sim.variants.syntax import Setting

HOLDS_BACK: Final = 0.75
"""Of a usual game's length."""
PATIENCE: Final = 5
"""A game has stalled once it lasts so many times as long as 19 in 20 usually do."""
CHEAP: Final = 0.5
"""Of a fair share, that a seat may lose by holding back."""
STALLED: Final = 0.5
FEWEST_ROUNDS: Final = 4


def stalling(probes: Probes) -> Iterator[Finding]:
    """Every seat gives up each kind of action. Where the game then stops, one seat holds back for most of a game."""
    arm, usual, players = probes.base.arm, estimates_of(probes.base), probes.base.arm.rules.players
    median, long = (usual.estimate(f"length.rounds.{name}").value or 0 for name in ("median", "p95"))
    kinds = [
        kind for kind in usual.metrics.kinds if kind not in NON_ACTIONS and usual.estimate(f"uses.{kind}").low > 0.01
    ]
    if arm.game.teams or players == 1 or median < FEWEST_ROUNDS or len(usual.metrics.kinds) < 2:
        return
    limit, until = min(round(PATIENCE * long), arm.rules.max_rounds), math.ceil(HOLDS_BACK * median)
    try:
        cut = probes.variant.changed([Setting("max_rounds", limit)])
        tables = {kind: seated(cut, players, [with_parameters(probes.bot, forbid=kind)]) for kind in kinds}
    except InputError:
        return  # the game's rules allow no other limit
    refusing = {kind: Series(table, probes.base.seed) for kind, table in tables.items()}
    spend(probes.runner, refusing.values(), 0, probes.actions)  # the fewest games, since these are long
    for kind, series in refusing.items():
        reader = Reader(series, estimates_of(series), probes.alpha / len(kinds))
        if reader.estimates.estimate(STALLS, reader.alpha).low > usual.estimate(STALLS).high + STALLED:
            duel = probes.duel(with_parameters(probes.bot, forbid=f"{kind}@{until}"))
            probes.play([duel], 0.02)
            if duel.edge(reader.alpha).low > -CHEAP / players:
                stronger = probes.duel(with_parameters(probes.strong, forbid=f"{kind}@{until}"), probes.strong)
                probes.play([stronger], 0.04)
                yield retested(_finding(reader, kind, until, duel), stronger.edge(), -CHEAP / players, stronger.games)


def _finding(reader: Reader, kind: str, until: int, duel: Duel) -> Finding:
    stalls, effect = reader.estimates.estimate(STALLS), formats.effect(duel.gain(), duel.by_score)
    text = f"Players can stall the game by leaving '{kind}' to each other. A seat that holds back until round {until}"
    text += f" {effect}. If nobody takes it, {formats.stated(stalls, True)} of games"
    text += f" have no result by round {reader.arm.rules.max_rounds}."
    example = TIMED_OUT if reader.estimates.estimate("end.timeout").value else DEADLOCKED
    finding = reader.finding("stalls", text, (stalls.value or 0) / 2, STALLS, stalls, example)
    finding.next = duel.command
    return finding
