"""Lives of Jim in words."""

from sim import Array, unpack
from sim.games.jim.actions import move_cost, owner, price
from sim.games.jim.board import RINGS
from sim.games.jim.play import evicts, income
from sim.games.jim.rules import Rules
from sim.games.jim.state import NOBODY, ROTATION, Kind, State

SUITS = ("spades", "hearts", "clubs", "diamonds", "stars", "moons")
CARDS = (*SUITS, "rotation")
RING_NAMES = ("outer", "middle", "inner")


def circle_name(rules: Rules, number: int) -> str:
    circle = rules.board.circles[number]
    width = rules.rings[circle.ring].size // rules.realities
    place = f" {circle.place % width + 1}" if width > 1 else ""
    return f"{SUITS[circle.reality]} {RING_NAMES[circle.ring]}{place}"


def describe(s: State, rules: Rules, action: int) -> str:
    kind, a, b, _ = unpack(action)
    seat = s.seats[s.player]
    if kind == Kind.CONNECT:
        bump = f", bumping seat {owner(s, a) + 1}" if owner(s, a) != NOBODY else ""
        return f"connect at {circle_name(rules, a)}{bump}"
    if kind == Kind.ROTATE:
        return f"rotate the {RING_NAMES[a]} ring {'clockwise' if b else 'anticlockwise'}"
    if kind == Kind.MOVE:
        whose = "" if owner(s, a) == s.player else f"seat {owner(s, a) + 1}'s token from "
        verb = "evicting" if evicts(seat, rules, a, b) else "swapping with"
        swap = f", {verb} seat {owner(s, b) + 1}" if owner(s, b) != NOBODY else ""
        return f"move {whose}{circle_name(rules, a)} to {circle_name(rules, b)} for {move_cost(rules, a, b)}{swap}"
    if kind == Kind.BUY:
        return f"buy {'a rotation card' if a == ROTATION else SUITS[a]} for {price(rules, a)}"
    if kind == Kind.COLLECT:
        return f"collect {income(s, rules, seat)} for {seat.generating} in the generator"
    return "generate" if kind == Kind.GENERATE else "pass"


def pile(cards: Array[int]) -> list[str]:
    return [f"{count} {CARDS[card]}" for card, count in enumerate(cards) if count]


def show(s: State, rules: Rules) -> str:
    """The rings unrolled, with clockwise to the right. A digit is that seat's token."""
    width = max(10, *(2 * ring.size // rules.realities + 2 for ring in rules.rings))
    lines = [" " * 7 + "".join(suit.center(width) for suit in SUITS[: rules.realities])]
    for ring in RINGS:
        marks: list[list[str]] = [[] for _ in range(rules.realities)]
        for number, circle in enumerate(rules.board.circles):
            if circle.ring == ring:
                marks[circle.reality].append("." if owner(s, number) == NOBODY else str(owner(s, number) + 1))
        lines.append(RING_NAMES[ring].ljust(7) + "".join(" ".join(each).center(width) for each in marks))
    for player in range(rules.players):
        seat = s.seats[player]
        homes = " and ".join(suit for at, suit in enumerate(SUITS) if seat.homes >> at & 1) or "home hidden"
        unseen = seat.cards - sum(seat.hand)
        hand = ", ".join([*pile(seat.hand), *([f"{unseen} hidden"] if unseen else [])]) or "none"
        tokens = f"{seat.free} free, {seat.generating} generating"
        lines.append(f"seat {player + 1} ({homes}): {seat.particles} particles; {tokens}; cards: {hand}")
    lines.append(f"stock: {', '.join(pile(s.stock)) or 'empty'}; supply: {s.supply}")
    return "\n".join(line.rstrip() for line in lines)
