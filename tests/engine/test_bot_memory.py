"""Bots have memories of their own, and are told only of public actions."""

from tests.helpers import game_file, position, states

LISTENER = """
import enum
class Kind(enum.IntEnum):
    OPEN = 0
    WHISPER = 1
class Heard(Record):
    actions: Array[int] = array(2)
class Params(BaseParams):
    memory = remember(Heard)
def observe(s, rules, me, action):
    me.memory.actions[s.player] += 1
def choose(s, rules, me, moves, rng):
    return moves[me.seat]
LISTENER = Bot(name="listener", choose=choose, observe=observe, params=Params)
"""


def test_a_bot_hears_public_actions_and_its_own_and_forgets_between_games(folder):
    legal = "moves.add(pack(Kind.OPEN))\nmoves.add(pack(Kind.WHISPER))"
    path = game_file(folder, top=LISTENER, legal=legal, apply="action = 2", more="kinds=Kind, secret=[Kind.WHISPER]")
    for mode in ("plain", None):
        table = position(path, bots="listener", mode=mode)
        for game in range(2):
            table.begin(game)
            list(states(table))
            assert [list(table.match.agents[seat].me.memory.actions) for seat in (0, 1)] == [[5, 0], [5, 4]]
