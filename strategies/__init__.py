"""The bots. These four play every game; each game's own are in a module of its name."""

from strategies.greedy import GREEDY
from strategies.learned import LEARNED
from strategies.mcts import MCTS
from strategies.uniform import RANDOM

BOTS = (RANDOM, GREEDY, MCTS, LEARNED)
