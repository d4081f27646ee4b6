"""What every study's command does before and after the study itself."""

import contextlib
import shlex
import webbrowser
from collections.abc import Callable
from pathlib import Path

import typer

from sim.cli.app import Exit
from sim.cli.flags import Flags
from sim.cli.progress import showing_progress
from sim.cli.resume import without
from sim.contract.errors import InputError
from sim.engine.execution.checkpoint import Checkpoint
from sim.engine.execution.cluster import start_workers
from sim.engine.execution.runner import Runner
from sim.output import files
from sim.output.terminal import print_summary, say
from sim.results.summary import BOT_FILE, Summary
from sim.studies.common.options import Options


def conduct(
    flags: Flags,
    name: str,
    study: Callable[[Options, Runner], Summary],
    also: Callable[[Summary], None] | None = None,
) -> None:
    """Run a study, print it, write its files and exit. `also` writes whatever else the command was asked for."""
    options, words = flags.options(), without(flags.words, "--out", "--resume", "--overwrite", "--open")
    if flags.no_report and (flags.out or flags.resume or flags.open):
        raise InputError("--no-report writes no files, so it does not go with --out, --resume or --open")
    with contextlib.ExitStack() as stack:
        checkpoint = None
        if not flags.no_report:
            title = f"{words[0]}-{Path(name).stem}"
            checkpoint = stack.enter_context(files.resumable(flags.out, flags.resume, flags.overwrite, title, words))
        with (
            showing_progress() as progress,
            Runner(start_workers(flags.threads, flags.scheduler), progress, checkpoint) as runner,
        ):
            summary = study(options, runner)
        summary.repeat = shlex.join(["sim", *words])
        try:
            show(summary, flags.json)
        finally:  # a reader that closes the pipe early loses no files by it
            if also:
                also(summary)
            if checkpoint:
                _store(summary, checkpoint.out, checkpoint, flags.open)
    statuses = {"failed": Exit.FAILED, "undecided": Exit.UNDECIDED}
    raise typer.Exit(Exit.INTERRUPTED if summary.partial else statuses.get(summary.status, Exit.DONE))


def show(summary: Summary, as_json: bool) -> None:
    if as_json:
        print(summary.model_dump_json(), flush=True)
    else:
        print_summary(summary)


def _store(summary: Summary, out: Path, checkpoint: Checkpoint, browse: bool) -> None:
    resume = f"Go on with: sim {summary.command} --resume {shlex.quote(str(out))}"
    try:
        files.write_summary(summary, out)
        if summary.partial:  # drawing takes seconds, and whoever pressed Ctrl-C wants their prompt back
            say(f"{resume}\nOr draw what there is: sim report {shlex.quote(str(out))}", errors=True)
            return
        draw(summary, out, browse)
    except OSError:
        say(f"The files could not all be written. {resume}", errors=True)
        raise
    checkpoint.remove()


def draw(summary: Summary, out: Path, browse: bool) -> None:
    page = files.write_report(summary, out)
    say(f"Report: {page}" + f"\nVariant file: {out / files.TUNED}" * bool(summary.variant), errors=True)
    if summary.training and (out / BOT_FILE).exists():
        say(f"Play it with: --bots {shlex.quote(str(out / BOT_FILE))}", errors=True)
    if browse and not webbrowser.open(page.resolve().as_uri()):
        say("No browser was found to open it with.", errors=True)
