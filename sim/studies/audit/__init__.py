"""`sim audit`. `study` conducts it, with the help of the modules beside it."""

from sim.studies.audit.study import audit

__all__ = ["audit"]
