"""The four bots that play every game."""

from .greedy import GREEDY
from .learned import LEARNED
from .mcts import MCTS
from .uniform import RANDOM

BOTS = (RANDOM, GREEDY, MCTS, LEARNED)
