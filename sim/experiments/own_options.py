"""The options that most studies take, by the studies that have no use for them and so refuse them."""

from typing import Final

NOT_TAKEN: Final = {
    "check": ("precision", "tension"),
    "gate": ("precision", "tension"),
    "cards": ("decks", "rotate", "precision", "tension"),
    "balance": ("decks", "rotate", "precision", "tension"),
    "strategies": ("decks", "rotate", "precision", "tension"),
    "tune": ("precision", "tension"),
    "audit": ("rotate",),
    "train": ("rotate",),
    "playtests": ("rotate", "precision", "tension"),
}
