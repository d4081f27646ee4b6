"""Invents the story sheet of Quantum Entanglement Agents.

    python scripts/agents_story.py > sim/games/agents/sheets/story.csv

Every stage shuffles the same balanced set of pulls for each plot line, so no stage leans toward an ending.
"""

import argparse
import random
import sys

SEED = 5
STAGES, REALITIES, CHOICES = 12, 6, 6
PULLS = {-3: 3, -2: 5, -1: 6, 0: 8, 1: 6, 2: 5, 3: 3}
"""How many of a stage's 36 choices have each pull, on each plot line."""
ONE_CARD = (9, 9, 8, 8, 6, 6, 4, 4, 3, 2, 1, 1)
TWO_CARDS = (3, 3, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0)
"""How many choices give this bonus, stage by stage."""


def shuffled(counts: dict[int, int], rng: random.Random) -> list[int]:
    # Python promises the same numbers in every version for random(), but not for shuffle().
    return sorted((value for value, count in counts.items() for _ in range(count)), key=lambda _: rng.random())


def story(seed: int) -> str:
    rng = random.Random(seed)
    lines = ["stage,reality,choice,treaty,death,love,bonus"]
    for stage, one, two in zip(range(STAGES), ONE_CARD, TWO_CARDS, strict=True):
        bonuses = {0: REALITIES * CHOICES - one - two, 1: one, 2: two}
        columns = [shuffled(counts, rng) for counts in (PULLS, PULLS, PULLS, bonuses)]
        for place, cells in enumerate(zip(*columns, strict=True)):
            reality, choice = divmod(place, CHOICES)
            lines.append(",".join(map(str, (stage + 1, reality + 1, choice + 1, *cells))))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a story sheet for the game 'agents' to standard output.")
    parser.add_argument("--seed", type=int, default=SEED, help=f"the built-in sheet has seed {SEED}")
    sys.stdout.write(story(parser.parse_args().seed))
