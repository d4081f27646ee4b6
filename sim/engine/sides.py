"""Finds what every bot could read of a secret role, and a co-operative game that does not say that it is one."""

import ast
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from statistics import fmean
from typing import Any, Final, TypeGuard

from sim.backends.base import Needs, readable
from sim.backends.choice import place_of_question
from sim.backends.equality import contents
from sim.backends.fields import Field, is_public, items_at
from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.backends.reach import own_nodes
from sim.contract.play import Rng, start_stream
from sim.contract.records import hints_of
from sim.engine.arm import Arm
from sim.engine.session import Session
from sim.engine.start import reseeded

DEALS: Final = 24
GAMES: Final = 6
ACTIONS: Final = 100
"""Of each of those."""
NIGHTS: Final = 2
"""The secret choices that are looked at in each deal, for each seat."""
BY_CHANCE: Final = 1e-6
"""How seldom a sign that tells nothing may seem to tell a role."""
OPEN_TEAMS: Final = (
    "`s.team` is set by chance or by a secret, and every bot could read it. If the teams are secret, give each seat a"
    " `Private` role, and set `s.team` only as the game ends; or, if everybody sees them, write"
    " `team: Public[list[int]]` in the state's class"
)
NO_TEAM: Final = (
    "every seat wins or loses together, but the game has no `teams`, so bots would take a win for a tie between rivals."
    ' Write `teams=IntEnum("Team", "players", start=0)` in its `Game`'
)
ASKED: Final = "who is asked for which secret choice"

Signs = Mapping[int, Hashable]
"""By seat."""
Opener = Callable[[Needs], Session]
"""Gives a table that plays at random."""


def open_sides(arm: Arm, open_table: Opener) -> Iterator[str]:
    if arm.rules.players == 1:
        return
    if not arm.game.teams and arm.game.aim != "score" and _all_win_together(arm):
        yield NO_TEAM
    if arm.game.teams and not is_public(hints_of(arm.game.state)["team"]) and _shows_secret_teams(arm, open_table):
        yield OPEN_TEAMS
    if not arm.game.hide:
        yield from _open_roles(arm, open_table)


def _all_win_together(arm: Arm) -> bool:
    """Whether its source never declares one seat the winner without all the others."""
    game = arm.game
    nodes = own_nodes([game.setup, game.apply, game.play, game.state])
    calls, for_all = set(filter(_declares, nodes)), set[ast.AST]()
    for node in nodes:
        for block in (getattr(node, part, None) for part in ("body", "orelse")):
            plain = [each.value for each in block if isinstance(each, ast.Expr)] if isinstance(block, list) else []
            seats = {ast.unparse(each.args[-1]): each for each in filter(_declares, plain) if each.args}
            if seats.keys() in (set(map(str, range(game.players[1]))), {_every_seat(node, game.players[1])}):
                for_all |= set(seats.values())
    sets_them = any(isinstance(node, ast.Attribute) and node.attr == "winners" for node in nodes)
    return bool(calls) and calls == for_all and not sets_them


def _declares(node: ast.AST) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "declare_winner"


def _every_seat(loop: ast.AST, most: int) -> str:
    """The name that it gives each in turn, if it is such a loop and passes over none."""
    match loop:
        case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [end]), body):
            text = ast.unparse(end)
            is_all = text.endswith("rules.players") or text == str(most) or text.startswith("len(")
        case ast.For(ast.Tuple([ast.Name(name), _]), ast.Call(ast.Name("enumerate")), body):
            is_all = True
        case _:
            return ""
    return name * (is_all and all(isinstance(each, ast.Expr | ast.Assign | ast.AugAssign) for each in body))


def _teams(state: Any) -> tuple[int, ...]:
    return tuple(readable(state)[0].team)


def _shows_secret_teams(arm: Arm, open_table: Opener) -> bool:
    """Whether the deal decides them, or an action whose result a seat could not foresee."""
    session, dealt, are_shown = open_table(Needs(False, False)), set[tuple[int, ...]](), True
    for number in range(DEALS):
        session.begin(number)
        dealt.add(teams := _teams(session.state))
        are_shown = are_shown and _teams(session.view(number % arm.rules.players)) == teams
    if len(dealt) > 1 or arm.game.hide or not arm.spec.secrets:
        return len(dealt) > 1 and are_shown
    changing = [number for number in range(GAMES) if any(_changes_of_teams(session, number))]
    session, rng = open_table(Needs(True, False)) if changing else session, allocate(layout_of(Rng))
    for number in changing:
        for state, action in _changes_of_teams(session, number):
            outcomes = set[tuple[int, ...]]()
            for seed in range(DEALS):
                reseeded(rng, seed)
                twin = session.determinize(session.view(state.player, state), state.player, rng)
                start_stream(rng, 0)
                session.code.apply(twin, session.rules, action, rng)
                outcomes |= {_teams(twin)} if twin.player >= 0 else set()
            if len(outcomes) > 1:
                return True
    return False


def _changes_of_teams(session: Session, number: int) -> Iterator[tuple[Any, int]]:
    """Each state and action after which they differ, while the game goes on."""
    session.begin(number)
    teams = _teams(session.state)
    for _ in range(ACTIONS):
        if session.state.player < 0:
            return
        before, action = session.copy_of(), session.decide()
        session.advance(action)
        if session.state.player >= 0 and teams != (teams := _teams(session.state)):
            yield before, action


def _open_roles(arm: Arm, open_table: Opener) -> Iterator[str]:
    """A role is a single private item that the set-up gives each seat. A sign is what all can see of that seat."""
    own = [field for field in arm.spec.secrets if field.has_owner]
    roles, lists = ([each for each in own if (each.path.count(None) > 1) == is_list] for is_list in (False, True))
    if not roles:
        return
    session = open_table(Needs(False, False))
    dealt, by_sign = defaultdict[Any, list[Hashable]](list), defaultdict[Any, list[tuple[int, Hashable]]](list)
    for number in range(DEALS):
        if number == GAMES and all(len(set(items)) < 2 for items in dealt.values()):
            return
        session.begin(number)
        (state,) = readable(session.state)
        held = [(role.name, seat, contents(item)) for role in roles for seat, item in items_at(state, role.path)]
        signs = [*((each.name, _holders(state, each)) for each in lists), *((ASKED, it) for it in _woken(arm, session))]
        for name, seat, item in held:
            dealt[name, seat].append(item)
            for at, (sign, seats) in enumerate(signs):
                by_sign[name, sign, at, seats.get(seat)].append((seat, item))
    told: dict[tuple[str, str], None] = {}
    for (name, sign, *_), cases in by_sign.items():
        items = Counter(item for _, item in cases)
        chance = math.prod(fmean(item in items for item in dealt[name, seat]) for seat, _ in cases)
        if chance < BY_CHANCE and min(items.values()) > 2:
            told[name, sign] = None
    for name, sign in told:
        if sign == ASKED:
            advice = "Ask every seat in turn with one `Ask`, and give the others one option, such as to sleep"
            yield f"every seat sees {ASKED}, and that gives away `{name}`. {advice}"
        else:
            advice = "Make it a tuple, whose length is secret too"
            yield f"every seat sees whether the list `{sign}` is empty, and that gives away `{name}`. {advice}"


def _holders(state: Any, field: Field) -> Signs:
    return {seat: True for seat, _ in items_at(state, field.path)}


def _woken(arm: Arm, session: Session) -> Iterator[Signs]:
    """For each run of secret choices, the questions that each seat is asked."""
    asked, left = dict[int, tuple[Hashable, ...]](), NIGHTS * arm.rules.players
    for _ in range(ACTIONS // 2):
        if session.state.player < 0 or not left:
            break
        if not session.is_told(action := session.decide()):
            question = arm.game.play and place_of_question(readable(session.state)[0])
            asked[session.state.player], left = (*asked.get(session.state.player, ()), question), left - 1
        elif asked:
            yield asked
            asked = {}
        session.advance(action)
    yield asked
