"""A game without bots or an engine, to be stepped through from Python."""

from typing import Any

from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.backends.objects.host.contents import Contents
from sim.backends.objects.host.space import Space
from sim.backends.packing import to_bytes
from sim.contract.play import Moves, Rng, start_stream
from sim.contract.rules import BaseRules

NOBODY = -2


class Trial:
    def __init__(self, contents: Contents, rules: BaseRules) -> None:
        self.space = Space(contents)
        for name, address in contents.unit.addresses().items():
            setattr(self.space.host, name, address)
        self.rules = allocate(layout_of(BaseRules), to_bytes(layout_of(BaseRules), rules))
        self.rng, self._moves = allocate(layout_of(Rng)), allocate(layout_of(Moves))
        self._scratch = self.space.new_state()
        start_stream(self.rng, 0)

    def begin(self) -> Any:
        s = self.space.new_state()
        self.space.call("setup", s, self.rules, self.rng)
        return s

    def legal(self, s: Any) -> list[int]:
        self.space.call("legal", s, self.rules, self._moves)
        return list(self._moves)

    def after(self, s: Any, code: int) -> Any:
        new = self.space.new_state()
        self.space.call("clone", new, s)
        self.space.call("apply", new, self.rules, code, self.rng)
        return new

    def public_hash(self, s: Any) -> int:
        """Of what a bystander sees."""
        self.space.call("view", self._scratch, s, self.rules, NOBODY)
        self._scratch.roots.pools = 0
        return self.space.call("state_hash", self._scratch)
