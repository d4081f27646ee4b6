"""What every study's command does before and after the study itself."""

import shlex
from collections.abc import Callable

import typer

from sim.cli.app import Exit
from sim.cli.flags import Flags
from sim.cli.progress import showing_progress
from sim.engine.runner import Runner
from sim.engine.workers import Threads
from sim.output.terminal import print_summary
from sim.studies.options import Options
from sim.studies.summary import Summary


def conduct(flags: Flags, name: str, study: Callable[[Options, Runner], Summary]) -> None:
    options = flags.options()
    with showing_progress() as progress, Runner(Threads(flags.threads), progress) as runner:
        summary = study(options, runner)
    summary.repeat = shlex.join(["sim", *flags.words])
    if flags.json:
        print(summary.model_dump_json())
    else:
        print_summary(summary)
    statuses = {"failed": Exit.FAILED, "undecided": Exit.UNDECIDED}
    raise typer.Exit(Exit.INTERRUPTED if summary.partial else statuses.get(summary.status, Exit.DONE))
