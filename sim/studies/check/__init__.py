"""`sim check`. `study` conducts it, with the help of the modules beside it."""

from sim.studies.check.study import check

__all__ = ["check"]
