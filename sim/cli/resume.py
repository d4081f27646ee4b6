"""Lets `sim run --resume DIR` stand for the whole command that was interrupted."""

import os
from pathlib import Path

from sim.contract.errors import InputError

_WITHOUT_VALUE = ("--json", "--open", "--overwrite")
_INCIDENTAL = ("--resume", "--threads", "--scheduler", "--json", "--open")
"""Options that change no figure."""


def without(words: list[str], *options: str) -> list[str]:
    """A command line without these options and their values."""
    kept, skip = [], False
    for word in words:
        if not skip and word.split("=")[0] not in options:
            kept.append(word)
        skip = not skip and word in options and word not in _WITHOUT_VALUE
    return kept


def completed(words: list[str]) -> list[str]:
    """The stored command, if `words` names only a folder to resume. Its paths are those of the folder it ran in."""
    rest = without(words, "--resume")
    if rest == words or without(words, *_INCIDENTAL) != words[:1] or words[-1] == "--resume":
        return words
    from sim.engine.execution.checkpoint import read_manifest

    at = next(at for at, word in enumerate(words) if word.split("=")[0] == "--resume")
    out = Path(words[at].partition("=")[2] or words[at + 1])
    manifest = read_manifest(out)
    if not manifest["words"]:
        raise InputError(f"{out}: this study was started from Python; make the same call again, with resume=")
    if Path(manifest["folder"]).is_dir() and not Path.cwd().samefile(manifest["folder"]):
        out = out.resolve()
        os.chdir(manifest["folder"])
    return [*without(manifest["words"], *_INCIDENTAL), *rest[1:], "--resume", str(out)]
