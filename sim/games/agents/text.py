"""Quantum Entanglement Agents in words."""

from collections.abc import Iterable, Iterator

from sim import OVER, unpack
from sim.games.agents.board import in_tiebreak, open_dice, preview, preview_place
from sim.games.agents.rules import ENDINGS, Card, Rules
from sim.games.agents.state import HIDDEN, Kind, Phase, State

CARDS = [card.name.title() for card in Card]


def ending_words(ending: int) -> str:
    return ", ".join(part.name.lower().replace("_", " ") for part in ENDINGS[ending])


def pile(counts: Iterable[int]) -> str:
    return ", ".join(f"{count} {CARDS[card]}" for card, count in enumerate(counts) if count > 0)


def deck_size(s: State) -> int:
    """A view's deck also holds the hands that it hides."""
    return sum(s.deck) - sum(seat.cards - sum(seat.hand) for seat in s.seats)


def effect(s: State, sums: tuple[int, int, int, int]) -> str:
    treaty, death, love, bonus = sums
    cards = min(bonus, deck_size(s) + sum(s.discards))
    changes = {"treaty": treaty - s.treaty, "death": death - s.death, "love": love - s.love, "cards": cards}
    words = ", ".join(f"{name} {change:+}" for name, change in changes.items() if change) or "no pull"
    return words if cards == bonus else f"{words}; too few cards left for a bonus of {bonus}"


def play_words(s: State, action: int) -> str:
    kind, stage, target, card = unpack(action)
    goal = f"to reality {target + 1}" if card == Card.SHIFT else f"to {target + 1}"
    if kind == Kind.SYNC:
        goal = f"with every open {target + 1}" if card == Card.SWITCH else goal
        return f"Sync and {CARDS[card]} every open {s.number[stage] + 1} {goal}"
    return f"{CARDS[card]} stage {stage + 1} {f'with stage {target + 1}' if card == Card.SWITCH else goal}"


def describe(s: State, rules: Rules, action: int) -> str:
    kind, a, b, _ = unpack(action)
    if kind <= Kind.SYNC:
        return f"{play_words(s, action)} ({effect(s, preview(s, rules, action))})"
    if kind == Kind.PLACE:
        return f"set stage {s.dice + 1} to reality {a + 1}, number {b + 1} ({effect(s, preview_place(s, rules, a, b))})"
    if kind == Kind.STAGE:
        last = s.present + 1 == rules.stages
        return f"Stage: the present {'passes the last stage' if last else f'moves to stage {s.present + 2}'}"
    if s.phase == Phase.DISCARDING:
        return f"discard a {CARDS[a]}"
    return {Kind.SUSPEND: "Suspend, for an extra play", Kind.PASS: "pass", Kind.FINISH: "end the turn"}[Kind(kind)]


def spent(s: State, action: int) -> list[int]:
    kind, discard, _, card = unpack(action)
    if kind <= Kind.SYNC:
        return [card, Card.SYNC] if kind == Kind.SYNC else [card]
    if s.phase == Phase.DISCARDING:
        return [discard]
    return [Card.SUSPEND] if kind == Kind.SUSPEND else [Card.STAGE] if kind == Kind.STAGE else []


def draws(before: State, after: State, rules: Rules, action: int) -> Iterator[str]:
    """What the mover drew as a bonus, and the next seat for its turn. Cards are named if the hand is in view."""
    for step in range(rules.players):
        player = (before.player + step) % rules.players
        was, now, gone = before.seats[player], after.seats[player], [] if step else spent(before, action)
        if count := now.cards - was.cards + len(gone):
            cards = pile(now.hand[card] - was.hand[card] + gone.count(card) for card in Card)
            yield f"seat {player + 1} draws {cards if sum(now.hand) == now.cards else count}"
    if lacking := after.history.undrawn - before.history.undrawn:
        yield f"the deck and discards are empty, with {lacking} still to draw"


def outcome(before: State, after: State, rules: Rules, action: int) -> str:
    news = []
    if after.ending != before.ending:
        news.append(f"the story now ends in {ending_words(after.ending)}")
    if after.present > before.present and unpack(action)[0] != Kind.STAGE:
        news.append("a round has gone by without a Stage card, so the present advances")
    if after.dice > max(before.dice, rules.open_stages):
        news.append(f"stage {after.dice - rules.open_stages} is locked")
    if after.player != OVER and after.tiebreak_turns > before.tiebreak_turns:
        scores = ", ".join(str(announced(after, rules, player)) for player in range(rules.players))
        news.append(f"a tie, with goals of {scores}: one more round, with every stage open")
    return "; ".join([*news, *draws(before, after, rules, action)])


def announced(s: State, rules: Rules, player: int) -> int:
    """The score that a seat has just announced. Every card that is not ruled out gives it."""
    return next(goals[s.ending] for doom, goals in enumerate(rules.goals) if not s.seats[player].ruled_out >> doom & 1)


def track(s: State, rules: Rules) -> list[str]:
    dice, unlocked = range(s.dice), open_dice(s, rules)
    pulls = [rules.pulls[stage][s.reality[stage]][s.number[stage]] for stage in dice]
    marks = ["now" if stage == s.present else "" if unlocked >> stage & 1 else "lock" for stage in dice]
    rows: dict[str, Iterable[object]] = {
        "": marks,
        "stage": range(1, rules.stages + 1),
        "reality": [s.reality[stage] + 1 for stage in dice],
        "number": [s.number[stage] + 1 for stage in dice],
        **{line: [f"{pull[at]:+}" for pull in pulls] for at, line in enumerate(("treaty", "death", "love"))},
    }
    lines = [(name.ljust(7) + "".join(f"{cell:>5}" for cell in cells)).rstrip() for name, cells in rows.items()]
    return [line for line in lines if line]


def show(s: State, rules: Rules) -> str:
    least = rules.threshold
    lines = [
        *(track(s, rules) if s.dice else ()),
        f"treaty {s.treaty} (needs {least.treaty}), death {s.death} (one at {least.one_dead}, both at "
        f"{least.both_dead}), love {s.love} (needs {least.love}): {ending_words(s.ending)}",
    ]
    for player in range(rules.players):
        seat = s.seats[player]
        doom = "Doom hidden"
        if seat.doom != HIDDEN:
            goals = rules.goals[seat.doom]
            doom = f"wants {ending_words(goals.index(max(goals)))}; has {goals[s.ending]}"
        hidden = seat.cards - sum(seat.hand)
        lines.append(f"seat {player + 1} ({doom}): {f'{hidden} hidden' if hidden else pile(seat.hand) or 'no cards'}")
    lines.append(f"deck: {deck_size(s)}; discards: {pile(s.discards) or 'none'}")
    if s.player >= 0 and in_tiebreak(s, rules):
        lines.append(f"tiebreak: any die may count as the present one; turns left: {s.tiebreak_turns}")
    if s.player >= 0 and s.phase == Phase.DISCARDING:
        lines.append(f"seat {s.player + 1} must discard down to {rules.hand_limit}")
    return "\n".join(lines)
