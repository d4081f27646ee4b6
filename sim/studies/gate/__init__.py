"""`sim gate`. `study` conducts it, with the help of the modules beside it."""

from sim.studies.gate.study import gate

__all__ = ["gate"]
