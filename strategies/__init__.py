"""The bots. `generic` lists those that play every game; each game's own are in a module of its name."""

from .generic import BOTS

__all__ = ["BOTS"]
