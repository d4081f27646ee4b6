"""The baseline that every other bot must beat."""

from sim import Bot
from sim.backends.abi import choose_uniformly

RANDOM = Bot(name="random", summary="Every legal action is as likely as any other", choose=choose_uniformly, cost=1 / 7)
