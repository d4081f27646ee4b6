from sim import *
NAMED = {f"ware {n}": {"worth": n * 7 % 10} for n in range(10)}
NUMBERED = [(f"tool {n}", n * 3 % 10) for n in range(10)]
class State(BaseState):
    wares: Hidden[list[str]]
    tools: Hidden[list[int]]
    gems: Hidden[list[tuple[str, int]]]
    row: list[int]
    weather: Public[list[int]]
def play(s, rules, rng):
    s.wares, s.tools, s.gems = list(NAMED), list(range(10)), [(c, n) for c in "ab" for n in range(5)]
    rng.shuffle(s.wares)
    rng.shuffle(s.tools)
    rng.shuffle(s.gems)
    s.row = [s.tools.pop(), s.tools.pop()]
    s.weather = [rng.roll(6) for _ in range(8)]
    _, ware = yield Ask(0, [("buy", name) for name in (s.wares.pop(), s.wares.pop())])
    _, tool = yield Ask(0, [("take", tool) for tool in s.row])
    _, gem = yield Ask(0, [("cut", gem) for gem in (s.gems.pop(), s.gems.pop())])
    if rng.below(26) < NAMED[ware]["worth"] + NUMBERED[tool][1] + 2 * gem[1]:
        declare_winner(s, 0)
    s.player = OVER
GAME = Game(name="pick", players=(1, 1), rules=BaseRules, state=State, play=play)
