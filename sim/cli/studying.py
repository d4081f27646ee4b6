"""The commands that play many games."""

from functools import partial

from sim.cli.flags import Flags, TargetWord, command


@command()
def run(flags: Flags, target: TargetWord) -> None:
    """Who wins, how long it takes, and what gets used."""
    from sim.cli.session import conduct
    from sim.studies.run import run

    conduct(flags, f"run-{target}", partial(run, target))
