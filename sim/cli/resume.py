"""Commands that stand for an earlier one: `sim run --resume DIR`, and the one that plays a stored study again."""

import os
from pathlib import Path

from sim.contract.errors import InputError

_WITHOUT_VALUE = ("--json", "--open", "--overwrite", "--no-report", "--tension", "--rotate", "--no-rotate", "--update")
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


def from_copies(words: list[str], copies: list[str]) -> list[str]:
    """The same command on a study's copies of its targets, which have its rules and bots in them."""
    from sim.results.study_folder import FOLDER
    from sim.variants.stored_studies import INPUTS

    if not copies or not all(copies) or words[0] == "gate":
        return []
    words = without(
        words, "--set", "--try", "--bots", "--decks", "--players", "--name", "--rows", "--markdown", "--json"
    )
    takes_value = [word.startswith("--") and "=" not in word and word not in _WITHOUT_VALUE for word in words]
    options = [word for word, is_value in zip(words[1:], takes_value) if is_value or word.startswith("--")]
    return ["sim", words[0], FOLDER, *(f"{FOLDER}/{INPUTS}/{name}" for name in copies[1:]), *options]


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
