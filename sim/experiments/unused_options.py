"""Options that every study takes, but that some have no use for. Help leaves them out; a study warns or refuses."""

from typing import Final

UNUSED: Final = {
    "check": ("precision", "tension"),
    "gate": ("precision", "tension"),
    "cards": ("rotate", "precision", "tension"),
    "tune": ("precision", "tension"),
    "audit": ("rotate",),
    "train": ("rotate",),
    "playtests": ("rotate", "precision", "tension"),
}
