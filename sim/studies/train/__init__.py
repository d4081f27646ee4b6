"""`sim train`. `study` conducts it, with the help of the modules beside it."""

from sim.studies.train.study import train

__all__ = ["train"]
