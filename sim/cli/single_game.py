"""The commands that show one game."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Option

from sim.cli.app import Exit
from sim.cli.flags import Flags, TargetWord, command

_ARM = ("players", "bots", "decks", "rotate", "set", "seed", "threads", "no_report")
_HELPS = {"players": "The number of players.", "no_report": None}


@command(*_ARM, "games", **_HELPS, games="The games among which --pick chooses.")
def replay(
    flags: Flags,
    target: TargetWord,
    game: Annotated[int | None, Option(metavar="N", help="The game's number, from 0.  [default: 0]")] = None,
    pick: Annotated[
        str | None,
        Option(metavar="SORT", help="longest, shortest, typical, deadlock, timeout, shared or none, among --games."),
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Show what each bot weighed.")] = False,
    boards: Annotated[Literal["action", "turn", "round", "end"], Option(help="When to draw the board.")] = "round",
    seat: Annotated[int | None, Option(metavar="N", help="Show only what this seat sees.")] = None,
    plain: Annotated[bool, Option("--plain", help="Run as ordinary Python, for a debugger.")] = False,
    baseline: Annotated[
        str | None, Option(metavar="TARGET", help="For a game of a comparison or a sweep: its baseline.")
    ] = None,
) -> None:
    """One game of a run, move by move. Give the run's own --players, --bots, --set and --seed."""
    from sim.engine.execution.runner import Runner
    from sim.engine.execution.workers import Threads
    from sim.experiments.narration import replay
    from sim.experiments.options import one_arm
    from sim.output.escapes import harmless
    from sim.output.progress import showing_progress
    from sim.output.terminal import say
    from sim.studies.replay import game_to_show

    if flags.games and not pick:
        say("warning: --games does nothing without --pick", errors=True)
    options = flags.options()
    arm = one_arm(target, options, baseline)
    with showing_progress() as progress, Runner(Threads(flags.threads), progress) as runner:
        number = game_to_show(arm, game, pick, plain, options, runner)
    viewer = None if seat is None else seat - 1
    for line in replay(arm, options.base_seed, number, explain=explain, boards=boards, plain=plain, seat=viewer):
        print(harmless(line))


@command(*_ARM, **_HELPS)
def play(
    flags: Flags,
    target: TargetWord,
    seat: Annotated[int, Option(metavar="N", help="Your seat.")] = 1,
    game: Annotated[int, Option(metavar="N", help="The deal to play.")] = 0,
    sheet: Annotated[Path | None, Option(metavar="FILE", help="Add the game to this .csv of playtests.")] = None,
) -> None:
    """Take a seat against the bots. You see only what that seat may see."""
    from sim.engine.execution.runner import Runner
    from sim.engine.execution.workers import Threads
    from sim.experiments.narration import replay
    from sim.experiments.options import one_arm
    from sim.output.escapes import harmless
    from sim.output.progress import showing_progress
    from sim.studies.replay import game_to_show

    flags.rotate = False
    ended = _adding_to(sheet) if sheet else None
    options = flags.options()
    arm = one_arm(target, options)
    with showing_progress() as progress, Runner(Threads(flags.threads), progress) as runner:
        game_to_show(arm, game, None, False, options, runner)
    for line in replay(
        arm, options.base_seed, game, boards="end", seat=seat - 1, ask=_ask, ended=ended and partial(ended, arm)
    ):
        print(harmless(line))


def _adding_to(sheet: Path) -> Callable[[Any, Any], None]:
    """A sheet that could not take the game is refused before it is played."""
    from sim.output.folders import check_writable
    from sim.output.terminal import say
    from sim.studies.playtests import appending

    check_writable(sheet)
    appending.check_appendable(sheet)

    def add(arm: Any, last_state: Any) -> None:
        lost = appending.append(sheet, arm, last_state)
        say(f"Added to {sheet}." + f" It has no column for: {', '.join(lost)}." * bool(lost), errors=True)

    return add


def _ask(choices: list[str]) -> int:
    from sim.output.escapes import harmless

    for number, text in enumerate(choices, 1):
        print(harmless(f"  {number:3}. {text}"))
    while True:
        try:
            answer = " ".join(input("Your move (its number or its words, or q to quit): ").lower().split())
        except EOFError:
            answer = "q"
        if answer in ("q", "quit"):
            print("\nYou left the game.")
            raise typer.Exit(Exit.DONE)
        exact = [at for at, text in enumerate(choices) if answer in (str(at + 1), text.lower())]
        within = [at for at, text in enumerate(choices) if answer in text.lower() and answer and not answer.isdigit()]
        if len(exact or within) == 1:
            return (exact or within)[0]
        print(harmless(f"'{answer}' {'fits several moves' if within else 'is not a move'}; type 1 to {len(choices)}."))
