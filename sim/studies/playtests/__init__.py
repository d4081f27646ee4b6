"""`sim playtests`. `study` conducts it, with the help of the modules beside it."""

from sim.studies.playtests.study import playtests

__all__ = ["playtests"]
