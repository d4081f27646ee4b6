"""Millrace in words."""

from collections.abc import Iterable

from sim import unpack
from sim.games.millrace.rules import Rules
from sim.games.millrace.state import Kind, Phase, State

DONE_WORDS = {Phase.PLAYING: "play no more actions", Phase.BUYING: "end the turn", Phase.TRASHING: "trash no more"}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if abs(number) == 1 else 's'}"


def pile(counts: Iterable[int], rules: Rules) -> str:
    return ", ".join(f"{count} {card.name}" for card, count in zip(rules.cards, counts) if count > 0)


def card_text(rules: Rules, row: int) -> str:
    card = rules.cards[row]
    gifts = {"card": card.cards, "action": card.actions, "buy": card.buys, "coin": card.coins}
    parts = [f"+{counted(number, noun)}" for noun, number in gifts.items() if number]
    others = {
        counted(card.points, "point"): card.points,
        f"trash up to {card.trash}": card.trash,
        f"the rival gains {card.curses} {rules.cards[max(rules.curse, 0)].name}": card.curses,
        f"the rival discards down to {card.discard_to}": card.discard_to,
        "blocks attacks": card.blocks,
    }
    return ", ".join(parts + [words for words, applies in others.items() if applies]) or "no effect"


def describe(s: State, rules: Rules, action: int) -> str:
    kind, row, _, _ = unpack(action)
    if kind == Kind.DONE:
        return DONE_WORDS[Phase(s.phase)]
    card = rules.cards[row]
    if kind == Kind.BUY:
        return f"buy {card.name} for {card.cost} of {counted(s.coins, 'coin')} ({card_text(rules, row)})"
    if kind == Kind.PLAY:
        return f"play {card.name} ({card_text(rules, row)})"
    return f"{Kind(kind).name.lower()} {card.name}"


def outcome(before: State, after: State, rules: Rules, action: int) -> str:
    news = []
    if unpack(action)[0] == Kind.PLAY:
        rival = 1 - before.turn
        gained = pile((new - old for old, new in zip(before.seats[rival].owned, after.seats[rival].owned)), rules)
        if gained:
            news.append(f"seat {rival + 1} gains {gained}")
        if after.discards_due:
            news.append(f"seat {rival + 1} must discard {after.discards_due}")
    for card, old, new in zip(rules.cards, before.supply, after.supply):
        if old and not new:
            news.append(f"the {card.name} pile is empty")
    return "; ".join(news)


def show(s: State, rules: Rules) -> str:
    lines = [f"supply: {pile(s.supply, rules)}"]
    for player, seat in enumerate(s.seats):
        hidden = seat.held - sum(seat.hand)
        hand = f"{hidden} hidden" if hidden else pile(seat.hand, rules) or "empty"
        lines.append(f"seat {player + 1}: {counted(seat.points, 'point')}; owns {pile(seat.owned, rules) or 'nothing'}")
        lines.append(f"  hand: {hand}; deck: {sum(seat.deck) - hidden}; discards: {sum(seat.discards)}")
    if s.player >= 0:
        left = ", ".join((counted(s.actions, "action"), counted(s.buys, "buy"), counted(s.coins, "coin")))
        lines.append(f"seat {s.turn + 1} has {left}; in play: {pile(s.seats[s.turn].in_play, rules) or 'nothing'}")
    return "\n".join(lines)
