"""What every study's command does before and after the study itself."""

import contextlib
import webbrowser
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import typer

from sim.cli.app import Exit
from sim.cli.flags import Flags
from sim.cli.resume import from_copies, without
from sim.contract.errors import InputError
from sim.engine.execution.checkpoint import Checkpoint
from sim.engine.execution.cluster import start_workers
from sim.engine.execution.runner import Runner
from sim.experiments.options import Options
from sim.experiments.summaries import for_storing
from sim.inputs.shell import command_line
from sim.output import files, folders
from sim.output.progress import showing_progress
from sim.output.terminal import print_summary, say
from sim.results.summary import BOT_FILE, Summary
from sim.variants.input_copies import InputCopies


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
    if flags.overwrite and not (flags.out or flags.resume or "--rows" in " ".join(words)):
        say("warning: --overwrite does nothing without --out", errors=True)
    with contextlib.ExitStack() as stack:
        checkpoint = None
        if not flags.no_report:
            title, options = f"{words[0]}-{flags.name or Path(name).stem}", replace(options, copies=InputCopies())
            checkpoint = stack.enter_context(folders.resumable(flags.out, flags.resume, flags.overwrite, title, words))
        try:
            with (
                showing_progress() as progress,
                Runner(start_workers(flags.threads, flags.scheduler), progress, checkpoint) as runner,
            ):
                summary = study(options, runner)
        except KeyboardInterrupt:
            if checkpoint and checkpoint.can_resume:
                _offer_resuming(words[0], checkpoint)
            raise
        summary.name, summary.repeat = flags.name or "", command_line(["sim", *words])
        summary.folder.again = from_copies(words, summary.folder.targets)
        try:
            show(summary, flags.json)
        finally:  # output that cannot be printed costs no files
            if also:
                also(summary)
            if checkpoint:
                _finish(summary, checkpoint, flags.open)
    statuses = {"failed": Exit.FAILED, "undecided": Exit.UNDECIDED}
    raise typer.Exit(Exit.INTERRUPTED if summary.partial else statuses.get(summary.status, Exit.DONE))


def show(summary: Summary, as_json: bool) -> None:
    if as_json:
        for warning in summary.warnings:
            say(warning, errors=True)
        print(summary.model_dump_json(), flush=True)
    else:
        print_summary(summary)


def _finish(summary: Summary, checkpoint: Checkpoint, browse: bool) -> None:
    out = checkpoint.out
    try:
        if not summary.partial:
            store(summary, out, browse)
            checkpoint.remove()
        elif files.store(for_storing(summary, with_examples=False), out, drawn=False):  # Ctrl-C wants a prompt
            say(f"Draw what there is with: {command_line(['sim', 'report', str(out)])}", errors=True)
        else:
            say(f"The finished study in {out} was left as it is.", errors=True)
    except (OSError, KeyboardInterrupt):
        say("The files could not all be written.", errors=True)
        _offer_resuming(summary.command, checkpoint)
        raise
    if summary.partial:
        _offer_resuming(summary.command, checkpoint)


def _offer_resuming(command: str, checkpoint: Checkpoint) -> None:
    checkpoint.save(now=True)
    if checkpoint.can_resume:
        say(f"Go on with: {command_line(['sim', command, '--resume', str(checkpoint.out)])}", errors=True)


def store(summary: Summary, out: Path, browse: bool, drawn_again: bool = False) -> None:
    if not files.store(for_storing(summary), out, drawn_again=drawn_again):
        raise InputError(f"{out} holds a finished study, which an unfinished one does not replace")
    say(
        f"Report: {out / files.PAGE}" + f"\nVariant file: {out / files.variant_file(summary)}" * bool(summary.variant),
        errors=True,
    )
    if summary.training and (out / BOT_FILE).exists():
        say(f"Play it with: {command_line(['--bots', str(out / BOT_FILE)])}", errors=True)
    if browse and not webbrowser.open((out / files.PAGE).resolve().as_uri()):
        say("No browser was found to open it with.", errors=True)
