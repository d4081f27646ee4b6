"""The Typer application, and the exit statuses."""

from enum import IntEnum
from typing import Annotated

import typer

from sim.version import VERSION

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    BROKE = 4
    INTERRUPTED = 130


def _version(asked: bool) -> None:
    if asked:
        print(f"balance-sim {VERSION}")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Balance testing for tabletop games. A TARGET is a game's name, a .toml or .py file, or a study's folder."""
