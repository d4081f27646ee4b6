"""The backward pass against finite differences, on real decisions; and the step of a dense layer."""

import numpy as np
import pytest

from sim.backends.layout import INT, Code, Scalar, layout_of
from sim.backends.memory import allocate
from sim.backends.routines import Unit
from sim.backends.vectors import Lanes
from sim.engine.session import Session
from sim.learning import muon, network
from sim.learning.gradient import Gradient, Pushes, backpropagate
from sim.learning.model import as_weights, scratch
from sim.learning.network import ENTITY_VECTORS, Pass, Tape, forward
from tests.helpers import GAUNTLET, arm

ROWS = layout_of(Gradient).fields["rows"].layout.target
FORWARD = Unit("forward", {"forward": (forward, Code((ROWS, layout_of(Tape), layout_of(Pass), INT), False))})
LAYERS = [network.FROM_HIDDEN, network.FROM_HIDDEN + 64, network.FROM_POOL, network.TO_QUERY, network.TO_SUMMARY]


@pytest.mark.parametrize("squares", [False, True])
@pytest.mark.parametrize("game", ["millrace", GAUNTLET / "gems.py"])
def test_each_part_of_the_gradient_is_the_slope_of_the_outputs(game, squares):
    session, random = Session(arm(game, bots="learned:effort=0.001").plan, 0), np.random.default_rng(0)
    session.begin(0)
    while session.state.round < 4 or len(session.legal()) < 4:
        session.advance(session.decide())
    session.decide()
    me = session.match.agents[session.match.seated[session.state.player]].me
    tape, p, trained = me.desk.encoder.tape, me.desk.now, as_weights(me.model.networks[0].weights)
    rows, p.squares = scratch(Lanes, len(trained)), squares
    weights = as_weights(rows)
    weights[:] = trained + random.normal(0, 0.05, trained.shape)

    options, pushes = [tape.options[at] for at in range(p.end_option)], allocate(layout_of(Pushes))
    pushes.value, pushes.shares[0], pushes.shares[1] = random.normal(size=3)
    for option in options:
        option.push = random.normal()

    def output():
        FORWARD.routines("fast")["forward"](rows, tape, p, 2)
        shares = sum(pushes.shares[at] * np.log(p.shares[at] / (1 - p.shares[at])) for at in range(2))
        return pushes.value * p.value + shares + sum(option.push * option.logit for option in options)

    gradient = allocate(layout_of(Gradient))
    gradient.rows, gradient.touched = scratch(Lanes, len(weights)), scratch(Scalar("b"), len(weights))
    gradient.entities, gradient.units = scratch(Lanes, ENTITY_VECTORS * p.end_entity), allocate(layout_of(Lanes))
    gradient.sizes, gradient.on_view = scratch(Scalar("f"), len(weights)), allocate(layout_of(Lanes))
    output()
    backpropagate(rows, gradient, tape, p, pushes, 2)

    def inputs(first, end):
        return [tape.inputs[at].row for at in range(first, end) if tape.inputs[at].size]

    parts = [range(first, first + 64) for first in LAYERS] + [[row] for row in range(network.BIAS, network.SHARES + 2)]
    parts += [[network.VIEW_BIAS], inputs(p.first_input, p.end_input), [tape.gates[at].row for at in range(p.end_gate)]]
    parts += [[tape.gates[at].row for at in range(p.end_gate, tape.gate_count)]]
    entities = [tape.entities[at] for at in range(p.end_entity)]
    parts += [[row for each in entities for row in inputs(each.first_input, each.end_input)]]
    parts += [[row for each in options for row in inputs(each.first_input, each.end_name)]]
    parts += [[row for each in options for row in inputs(each.end_name, each.end_input)]]
    start = weights.copy()
    assert sum(not part for part in parts) <= 3 * (game == "millrace")  # beside its heuristic, no card has units
    for part in filter(None, parts):
        slope = np.zeros_like(weights)
        slope[list(part)] = as_weights(gradient.rows)[list(part)]
        length = np.linalg.norm(slope)
        if not length:  # this decision has no such inputs, so the weights there must not matter
            slope[list(part)] = 1
        ends = []
        for step in (2e-3, -2e-3):
            weights[:] = start + step * slope / np.linalg.norm(slope)
            ends.append(output())
        assert (ends[0] - ends[1]) / 4e-3 == pytest.approx(length, rel=0.03), part


def test_a_dense_layer_moves_about_as_far_along_each_direction_of_its_gradient():
    left, right = np.linalg.qr(np.random.default_rng(0).normal(size=(2, 64, 64)))[0]
    layer, rows = allocate(layout_of(muon.Layer)), scratch(Lanes, 128)
    as_weights(layer.gradient)[:] = left * np.geomspace(5, 0.1, 64) @ right
    step = Unit("step", {"step": (take_step, Code((layout_of(muon.Layer), ROWS), False))})
    step.routines("fast")["step"](layer, rows)
    moves = left.T @ as_weights(rows)[64:] @ right.T / np.sqrt(muon.PERIOD * 64)
    assert 0.6 < moves.diagonal().min() < moves.diagonal().max() < 1.25
    assert np.allclose(moves, np.diag(moves.diagonal()), atol=1e-3)
    assert not as_weights(rows)[:64].any()
    assert not as_weights(layer.gradient).any()


def take_step(layer, rows):
    muon.step_layer(layer, rows, 64, 1.0)
