"""The commands that start and test a designer's own files."""

import shlex
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument

from sim.cli.flags import Flags, TargetWord, command


@command("players", "bots", "set")
def init(flags: Flags, game: TargetWord, folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Write an editable copy of a game's rules and sheets."""
    from sim.output.terminal import say
    from sim.variants.writing import init

    written = init(flags.options().variant(game), folder)
    say("\n".join(f"Wrote {path}" for path in written))
    say(f"Edit, and then: {shlex.join(['sim', 'compare', game, str(written[0])])}")


@command("")
def new(flags: Flags, name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Write NAME.py: a small working game, to turn into your own."""
    from sim.output.terminal import say
    from sim.variants.writing import new_game

    path = shlex.quote(str(new_game(name)))
    say(f"Wrote {path}. Try: sim run {path}")


@command()
def check(flags: Flags, target: TargetWord) -> None:
    """Whether a game is sound. Exits 1 on a fault, and writes files only with --out."""
    from sim.cli.session import conduct
    from sim.studies.check import check

    flags.no_report = flags.no_report or not (flags.out or flags.resume or flags.open)
    conduct(flags, target, partial(check, target))
