"""The commands that give a designer something to start from."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sim.cli.flags import Flags, TargetWord, command
from sim.inputs.shell import command_line


@command("players", "bots", "set")
def init(
    flags: Flags,
    game: TargetWord,
    folder: Annotated[Path, Argument(metavar="DIR")],
    xlsx: Annotated[bool, Option("--xlsx", help="Put the sheets in one workbook, with drop-down lists.")] = False,
) -> None:
    """Write an editable copy of a game's rules and sheets."""
    from sim.output.terminal import say
    from sim.variants.writing import init

    written = init(flags.options().variant(game), folder, xlsx)
    say("\n".join(f"Wrote {path}" for path in written))
    say(f"Edit, and then: {command_line(['sim', 'compare', game, str(written[0])])}")


@command("")
def new(
    flags: Flags,
    name: Annotated[str, Argument(metavar="NAME")],
    template: Annotated[
        str, Option(metavar="KIND", help="tricks; town, with a sheet of cards; or battler, with decks too.")
    ] = "tricks",
) -> None:
    """Write NAME.py: a small working game, to turn into your own."""
    from sim.output.terminal import say
    from sim.variants.writing import new_game

    paths = [command_line([str(path)]) for path in new_game(name, template)]
    say(f"Wrote {' and '.join(paths)}. Try: sim run {paths[0]}")


@command("")
def guide(flags: Flags) -> None:
    """Print the one page from which a game can be written."""
    from importlib import resources

    print((resources.files("sim") / "guide.md").read_text("utf-8"), end="")
