"""`sim tune`. `study` conducts it, with the help of the modules beside it."""

from sim.studies.tune.study import tune

__all__ = ["tune"]
