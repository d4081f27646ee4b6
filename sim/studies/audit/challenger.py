"""Trains the learned bot against the usual one, and says what it gains and how."""

from collections.abc import Iterator
from typing import Final

from sim.experiments.disagreements import departures
from sim.experiments.duels import Duel, seated, seconds_per_game
from sim.inputs.shell import command_line
from sim.results import formats
from sim.results.summary import Finding
from sim.studies.audit.probes import Probes

EXPLOITABLE: Final = 0.10
OUTCLASSED: Final = 0.5
"""Of the most that one bot can gain on the others."""
DECISIONS: Final = 8000
DIFFERENCES: Final = 2


def challenge(probes: Probes, learner: str) -> Iterator[Finding]:
    """It becomes the stronger bot if it gains more than the search did."""
    arm = probes.base.arm
    if arm.players[0].model or len(arm.game.team_names) > 1:
        return  # with rival teams, an edge is one team's and says nothing of who plays better
    duel, search = probes.duel(learner), probes.contests[-1].edge
    probes.play([duel], 0.04, "ladder")
    edge = duel.edge()
    text = f"{formats.plural(duel.players, 'player')}: a challenger that was trained against {probes.bot}"
    text += " has an edge over it of "
    probes.notes.append(text + f"{formats.points(duel.gain(), duel.by_score)}.")
    if duel.gain().low > max(search.value or 0, 0):
        probes.strong, probes.outmatched = learner, False
        probes.notes[-1] += " That makes it the stronger bot."
    strict = duel.edge(probes.alpha)
    if strict.low > EXPLOITABLE:
        lead = formats.lead(duel.gain(), duel.by_score)
        better = f"does {lead} better" if duel.by_score else f"wins {lead} more often"
        text = f"A trained challenger {better} than {probes.bot}.{_how(probes, duel)}"
        finding = probes.finding("exploitable", text, (edge.value or 0) / 4, duel)
        yield finding.model_copy(update={"next": command_line(["sim", "train", *arm.words])})
    if strict.low > OUTCLASSED:
        text = f"{probes.bot} plays this game badly, so trust only what holds with the challenger."
        again = command_line(["sim", "audit", *seated(probes.variant, duel.players, ["learned"]).words])
        yield Finding(kind="weak_bots", text=text, size=2, players=duel.players, next=again)


def _how(probes: Probes, duel: Duel) -> str:
    ours, theirs = seated(probes.variant, duel.players, [duel.bot]), probes.base.arm
    affordable = 0.02 * probes.seconds / seconds_per_game(theirs, probes.actions) * probes.actions
    found = departures(ours, theirs, probes.base.seed, round(min(affordable, DECISIONS)))[:DIFFERENCES]
    cases = [f"at {formats.stated(each.share, True)} of decisions, most often {each.example}" for each in found]
    return f" It plays otherwise {'; and '.join(cases)}." if cases else ""
