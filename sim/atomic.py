"""Writes a file whole or not at all."""

import contextlib
import logging
import os
import uuid
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` only if the block ends well."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield draft
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def stand_in(name: str) -> str:
    return f"new-{name}"


def put_in_place(draft: Path, path: Path) -> None:
    """Windows cannot replace a file that is open in a spreadsheet. A table then goes beside it, with a warning."""
    try:
        os.replace(draft, path)
    except PermissionError:
        if path.suffix not in (".csv", ".parquet"):
            raise
        os.replace(draft, beside := path.with_name(stand_in(path.name)))
        logging.getLogger("sim").warning("warning: %s is open elsewhere, so the new figures are in %s", path, beside)


def write(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())
