"""Wraps a game's and a bot's own functions into the entry points that generic code calls."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from sim.backends.abi import MAX_FEATURES, Agent, GameCode, Streams
from sim.backends.arrays.counting import heard
from sim.backends.base import NoLegalAction, TooManyMoves, bot_mode, mode_for
from sim.backends.layout import FLOAT, LARGEST_STATE, Code, Vector, layout_of
from sim.backends.low_level import copy_bytes, digest
from sim.backends.routines import Unit, current
from sim.contract.bot import BaseParams, Bot
from sim.contract.game import AnyGame
from sim.contract.play import KIND_SHIFT, TIMEOUT, Moves, Rng
from sim.contract.primitives import clear, copy
from sim.contract.records import MAX_PLAYERS, Array, BaseState
from sim.contract.rules import BaseRules


def _ignore_three(a: Any, b: Any, c: Any) -> None:
    """Stands in for an optional function that was not given."""


def _ignore_four(a: Any, b: Any, c: Any, d: Any) -> None:
    """Stands in for an optional function that was not given."""


def _entries(game: AnyGame) -> dict[str, Callable[..., Any]]:
    own_legal, own_apply = game.legal, game.apply
    assert own_legal and own_apply, "a game with `play` is compiled as objects"
    own_sample, own_score = cast(Callable[..., int], game.sample), cast(Callable[..., float], game.score)
    own_setup, own_record = game.setup or _ignore_three, game.record or _ignore_three
    own_evaluate, hide, refill = game.evaluate or _ignore_three, game.hide or _ignore_three, game.refill or _ignore_four
    capacity, kinds, teams = game.max_moves, len(game.kind_names), len(game.team_names)
    if game.counted:
        own_setup, own_apply = heard(own_setup), heard(own_apply)
    counts_rounds, hides = game.counts_rounds, game.hide is not None

    def check_header(s: BaseState, rules: BaseRules) -> None:
        assert TIMEOUT <= s.player < rules.players, "s.player must be a seat (counted from 0), OVER or DEADLOCK"
        assert s.winners >> rules.players == 0, "a winner must be a seat, counted from 0"
        assert s.player >= 0 or s.round >= 0, "s.round cannot be negative"
        assert s.player >= 0 or all(0 <= s.team[seat] < (teams or MAX_PLAYERS) for seat in range(rules.players)), (
            "s.team must hold one of the game's teams for each seat"
        )

    def setup(s: BaseState, rules: BaseRules, rng: Rng) -> None:
        clear(s)
        s.round = 1
        for seat in range(MAX_PLAYERS):
            s.team[seat] = -1 if seat >= rules.players else 0 if teams else seat
        own_setup(s, rules, rng)
        check_header(s, rules)

    def legal(s: BaseState, rules: BaseRules, moves: Moves) -> None:
        moves._count = 0
        own_legal(s, rules, moves)
        if len(moves) == 0:
            raise NoLegalAction(f"seat {s.player + 1} must decide but has no legal action; add a pass, or end the game")
        if len(moves) > capacity:
            raise TooManyMoves(f"legal listed {len(moves)} actions, which overflows max_moves={capacity}")
        assert all(0 <= action >> KIND_SHIFT < kinds for action in moves), "an action is of no declared kind"

    def apply(s: BaseState, rules: BaseRules, action: int, rng: Rng) -> int:
        before = s.player
        own_apply(s, rules, action, rng)
        check_header(s, rules)
        if s.player >= 0:
            if not counts_rounds:
                s.round += (s.player < before) | (rules.players == 1)
            if s.round > rules.max_rounds:
                s.player = TIMEOUT
        return action >> KIND_SHIFT

    def sample_by_listing(s: BaseState, rules: BaseRules, moves: Moves, rng: Rng) -> int:
        legal(s, rules, moves)
        return moves[rng.below(len(moves))]

    def sample_directly(s: BaseState, rules: BaseRules, moves: Moves, rng: Rng) -> int:
        action = own_sample(s, rules, rng)
        assert 0 <= action >> KIND_SHIFT < kinds, "an action is of no declared kind"
        return action

    sample = sample_directly if game.sample else sample_by_listing

    def play_out(s: BaseState, rules: BaseRules, streams: Streams, moves: Moves, limit: int) -> None:
        actions = streams.actions
        while s.player >= 0 and actions < limit:
            action = sample(s, rules, moves, streams.seats[s.player])
            streams.uses[action >> KIND_SHIFT if kinds > 1 else 0] += 1
            apply(s, rules, action, streams.chance)
            actions += 1
        streams.actions, streams.kinds = actions, kinds

    def view(target: BaseState, s: BaseState, rules: BaseRules, seat: int) -> None:
        copy(target, s)
        hide(target, rules, seat)

    def determinize(target: BaseState, seen: BaseState, rules: BaseRules, seat: int, rng: Rng) -> None:
        copy(target, seen)
        refill(target, rules, seat, rng)
        check_header(target, rules)

    def infoset_hash(scratch: BaseState, s: BaseState, rules: BaseRules, salt: int) -> int:
        if not hides:
            return digest(s, salt)
        view(scratch, s, rules, s.player)
        return digest(scratch, salt)

    def evaluate(s: BaseState, rules: BaseRules, values: Array[float]) -> None:
        clear(values)
        own_evaluate(s, rules, values)
        assert all(0 <= value <= 1 for value in values), "evaluate must give each seat a value from 0 to 1"

    def record(s: BaseState, rules: BaseRules, tally: Any) -> None:
        own_record(s, rules, tally)

    def scores(s: BaseState, rules: BaseRules, values: Array[float]) -> None:
        for seat in range(rules.players):
            values[seat] = own_score(s, rules, seat)

    def clone(target: BaseState, s: BaseState) -> None:
        copy(target, s)

    def observation(seen: BaseState, target: Array[int], size: int) -> None:
        copy_bytes(target, seen, size)

    def foresee(s: BaseState, rules: BaseRules, action: int, rng: Rng, is_secret: int) -> int:
        return 1 - is_secret

    def card_of(s: BaseState, action: int) -> int:
        return 0

    entries: list[Any] = [setup, legal, apply, play_out, view, determinize, infoset_hash, evaluate, record]
    entries += [clone, observation, card_of, foresee, *[scores] * bool(game.score)]
    return {"sample": sample, **{entry.__name__: entry for entry in entries}}


def _specialised(holder: type, name: str, actual: dict[type, type], wide: bool) -> Code:
    """The signature of one of `holder`'s functions, with the real types in place of the base ones."""
    code = cast(Code, layout_of(holder).fields[name].layout)
    layouts: dict[Any, Any] = {layout_of(base): layout_of(real, wide) for base, real in actual.items()}
    return replace(code, args=tuple(layouts.get(arg, arg) for arg in code.args))


def game_unit(game: AnyGame) -> Unit:
    """Its `int` fields are wide if its code may set bit 63, as on a board of 8 × 8."""
    mode = mode_for(game)
    wide = mode == "checked" and current(mode, _game_unit, game, False).uses_top_bit
    return current(mode, _game_unit, game, wide and layout_of(game.state, True).size <= LARGEST_STATE)


def _game_unit(game: AnyGame, wide: bool) -> Unit:
    actual = {BaseState: game.state, BaseRules: game.rules}
    entries = {name: (entry, _specialised(GameCode, name, actual, wide)) for name, entry in _entries(game).items()}
    # Any function of an author's may be beyond Numba, which must be known at once.
    guessing = ("sample", "determinize", "infoset_hash") if mode_for(game) == "fast" else ()
    return Unit(game.name, entries, wide, ("play_out", *guessing))


def features_unit(game: AnyGame) -> Unit | None:
    """Apart from the game's other code, since only the learned bot needs it."""
    return current(mode_for(game), _features_unit, game, game_unit(game).wide) if game.features else None


def _features_unit(game: AnyGame, wide: bool) -> Unit:
    code = _specialised(GameCode, "features", {BaseState: game.state, BaseRules: game.rules}, wide)
    entry: Any = game.features, replace(code, args=(*code.args[:2], Vector(FLOAT, MAX_FEATURES)))
    return Unit(f"{game.name}'s features", {"features": entry}, wide)


def bot_unit(bot: Bot, game: AnyGame | None) -> Unit:
    """A bot's code for one game; or, with no game, for all of them."""
    return current(bot_mode(bot, game), _bot_unit, bot, game, game is not None and game_unit(game).wide)


def _bot_unit(bot: Bot, game: AnyGame | None, wide: bool) -> Unit:
    actual: dict[type, type] = {BaseState: game.state, BaseRules: game.rules} if game else {}
    actual[BaseParams] = bot.params
    functions: dict[str, Any] = {"choose": bot.choose, **({"observe": bot.observe} if bot.observe else {})}
    entries = {entry: (function, _specialised(Agent, entry, actual, wide)) for entry, function in functions.items()}
    return Unit(f"the {bot.name} bot", entries, wide)
