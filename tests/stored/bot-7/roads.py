from typing import NamedTuple
from sim import *
class Way(NamedTuple):
    start: str
    end: str
TOWNS = [f"town {at}" for at in range(12)]
ROADS = [Way(town, TOWNS[at - 1]) for at, town in enumerate(TOWNS)]
class State(BaseState):
    owner: dict[Way, int]
    jobs: list[list[Way]]
def play(s, rules, rng):
    first, far = rng.below(12), 2 + rng.below(4)
    needed = [ROADS[(first + at + 1) % 12] for at in range(far)]
    s.jobs, s.owner = [[Way(TOWNS[first], TOWNS[(first + far) % 12])], []], {}
    offered = [rng.choice(needed), rng.choice([road for road in ROADS if road not in needed])]
    rng.shuffle(offered)
    seat = 0
    _, road = yield Ask(seat, [("build", road) for road in offered])
    s.owner[road] = seat
    yield Ask(1, ["wait"])
    declare_winner(s, int(road not in needed or not s.jobs[seat]))
GAME = Game(name="roads", players=(2, 2), rules=BaseRules, state=State, play=play)
