"""`sim cards`. `study` conducts it, with the help of the modules beside it."""

from sim.studies.cards.study import cards

__all__ = ["cards"]
