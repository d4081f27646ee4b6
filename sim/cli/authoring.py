"""The commands that start and test a designer's own files."""

from functools import partial

from sim.cli.flags import Flags, TargetWord, command


@command()
def check(flags: Flags, target: TargetWord) -> None:
    """Whether a game is sound. Exits 1 on a fault, and writes files only with --out."""
    from sim.cli.session import conduct
    from sim.studies.check import check

    flags.no_report = flags.no_report or flags.out is None
    conduct(flags, f"check-{target}", partial(check, target))
