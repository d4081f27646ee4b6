"""The rules of Millrace, and its sheet of cards."""

from enum import IntEnum

from sim import NO_CARD, BaseRules, Row, column, derived, rule, sheet

MAX_CARDS = 24


class Type(IntEnum):
    TREASURE = 0
    LAND = 1
    CURSE = 2
    ACTION = 3


class Card(Row):
    name: str = column("What the card is called")
    type: Type = column("Treasures are played for coins, and actions for their effects; the rest are never played")
    cost: int = column("Coins that buy it", 0, 30)
    copies: int = column("Copies in its pile; with 0 there is no pile", 0, 100)
    start: int = column("Copies in each starting deck, besides the pile", 0, 20, blank=0)
    coins: int = column("Coins that it gives when played", 0, 9, blank=0)
    points: int = column("Points that it is worth to its owner", -10, 10, blank=0)
    cards: int = column("Cards that it draws", 0, 9, blank=0)
    actions: int = column("Further actions that it gives", 0, 9, blank=0)
    buys: int = column("Further buys that it gives", 0, 9, blank=0)
    trash: int = column("The most cards that it trashes from the hand", 0, 9, blank=0)
    curses: int = column("Attack: curses that the rival gains", 0, 9, blank=0)
    discard_to: int = column("Attack: the rival discards down to this many; 0 is no attack", 0, 20, blank=0)
    blocks: bool = column("Whether attacks miss a player who has it in hand", blank=False)


class Rules(BaseRules):
    hand: int = rule(5, "Cards drawn for each turn", 1, 20)
    actions: int = rule(1, "Actions at the start of a turn", 0, 9)
    buys: int = rule(1, "Buys at the start of a turn", 1, 9)
    empty_piles: int = rule(3, "Empty piles that end the game", 1, MAX_CARDS)
    max_rounds: int = rule(100, "Rounds after which a game is a timeout", 1, 1_000_000, origin="invented")

    cards: tuple[Card, ...] = sheet("sheets/cards.csv", "The cards", most=MAX_CARDS)

    def check(self) -> None:
        if not any(card.type == Type.LAND and card.copies for card in self.cards):
            raise self.cards[0].sheet_error("there is no pile of land; the dearest one is needed to end the game")
        curses = [card for card in self.cards if card.type == Type.CURSE]
        if len(curses) > 1:
            raise curses[1].error("type", f"only one row may be a curse, and {curses[0].name} already is")
        for card in self.cards:
            if card.curses and not curses:
                raise card.error("curses", f"it is {card.curses}, but no row has the type 'curse'")
            if card.coins and card.type in (Type.LAND, Type.CURSE):
                raise card.error("coins", f"it is {card.coins}, but only a treasure or an action is ever played")
            for effect in ("cards", "actions", "buys", "trash", "curses", "discard_to"):
                if getattr(card, effect) and card.type != Type.ACTION:
                    raise card.error(effect, f"it is {getattr(card, effect)}, but only an action can have this effect")

    def rows_of(self, wanted: Type) -> list[int]:
        return [row for row, card in enumerate(self.cards) if card.type == wanted]

    @derived(MAX_CARDS)
    def treasures(self) -> list[int]:
        return self.rows_of(Type.TREASURE)

    @derived(MAX_CARDS)
    def action_cards(self) -> list[int]:
        return self.rows_of(Type.ACTION)

    @derived()
    def curse(self) -> int:
        return next(iter(self.rows_of(Type.CURSE)), NO_CARD)

    @derived()
    def top_land(self) -> int:
        """The dearest land that has a pile. The game ends when it runs out."""
        piles = [row for row in self.rows_of(Type.LAND) if self.cards[row].copies]
        return max(piles, key=lambda row: self.cards[row].cost)
