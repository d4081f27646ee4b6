"""The commands that read stored studies, and play nothing."""

import json
import os
from pathlib import Path
from typing import Annotated

from typer import Argument

from sim.cli.flags import Flags, Markdown, command
from sim.inputs.shell import command_line

Folder = Annotated[Path, Argument(metavar="DIR", help="A study's folder.")]


@command("out", "overwrite", "open", "json", out="[default: the study's own folder]")
def report(flags: Flags, folder: Folder) -> None:
    """Draw a stored study's tables, plots and page again, without playing."""
    from sim.cli.study_runner import show, store
    from sim.output import files, folders

    summary = files.read_study(folder)
    home = folder if folder.is_dir() else folder.parent
    elsewhere = flags.out is not None and os.path.realpath(flags.out) != os.path.realpath(home)
    with folders.claimed(flags.out or home, "report", flags.overwrite or not elsewhere) as out:
        show(summary, flags.json)
        store(summary, out, flags.open, drawn_again=not elsewhere)


@command("name", "out", "overwrite", "no_report", "open", "json")
def diff(flags: Flags, first: Folder, second: Folder, markdown: Markdown = None) -> None:
    """What differs between two stored studies: the second less the first."""
    from sim.cli.study_runner import show, store
    from sim.output import ci, folders
    from sim.output.stored import difference

    with ci.writing_changes(markdown) as write:
        summary = difference(first, second, flags.out)
        summary.name, summary.repeat = flags.name or "", command_line(["sim", "diff", str(first), str(second)])
        show(summary, flags.json)
        write(summary)
    if not flags.no_report:
        with folders.claimed(flags.out, f"diff-{flags.name or second.name}", flags.overwrite) as out:
            store(summary, out, flags.open)


@command("open", "json")
def studies(flags: Flags, folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("reports/runs")) -> None:
    """List the studies that are stored under a folder, and write a page that links to them."""
    import webbrowser

    from sim.output.study_index import list_studies, write_index
    from sim.output.terminal import print_table, say
    from sim.results.text_table import TextTable

    found = list_studies(folder)
    if flags.json:
        print(json.dumps(found))
    else:
        headings = ["date", "name", "command", "game", "folder"]
        print_table(TextTable("", headings, [[each[name] for name in headings] for each in found]))
    if found:
        say(f"Index: {(page := write_index(folder, found))}", errors=True)
        if flags.open and not webbrowser.open(page.resolve().as_uri()):
            say("No browser was found to open it with.", errors=True)
