"""Saves a study's totals as it goes, so that it can be resumed.

A study is a fixed sequence of requests ("this series, up to so many deals"), each decided by the totals before it.
So a resumed study simply starts again, and each request begins from whatever was saved for it.
"""

import hashlib
import io
import json
import logging
import shutil
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

import numpy as np

from sim import atomic
from sim.contract.errors import InputError
from sim.engine.series import Series
from sim.engine.session import engine_unit
from sim.signals import uninterrupted
from sim.stats.totals import Totals

FORMAT: Final = 1
FOLDER: Final = "checkpoint"
SECONDS_BETWEEN_SAVES: Final = 2.0
MOST_UNSAVED: Final = 16
"""Series whose totals are held only to be saved."""

_PARTS: Final = ("the code of the game or of a bot has", "the rules have", "the options have")


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]


def read_manifest(out: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((out / FOLDER / "manifest.json").read_text("utf-8"))
        stored = manifest["format"], manifest["words"], manifest["folder"], manifest["requests"]
    except FileNotFoundError:
        raise InputError(f"{out}: there is nothing to resume here; a finished study keeps no checkpoint") from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{out}: the checkpoint cannot be read: {error}") from None
    if stored[0] != FORMAT:
        raise InputError(f"{out}: the checkpoint has format {stored[0]}, and this version reads format {FORMAT}")
    return manifest


class Checkpoint:
    def __init__(self, out: Path, words: list[str], resume: bool) -> None:
        self.out, self.folder = out, out / FOLDER
        fresh = {"format": FORMAT, "words": words, "folder": str(Path.cwd()), "requests": []}
        self._manifest: dict[str, Any] = read_manifest(out) if resume else fresh
        self._step = 0
        self._current: dict[str, Series] = {}
        self._unsaved: dict[str, Totals] = {}
        self._saved: dict[str, int] = {}
        self._due = 0.0
        self._warned = False

    def begin(self, targets: Sequence[tuple[Series, int]]) -> None:
        """Take note of a request, and move its series on to what was saved."""
        self._note_progress()
        plans = [series.arm.plan for series, _ in targets]
        code = [[plan.unit.fingerprint, *(bot.unit.fingerprint for bot in plan.bots)] for plan in plans]
        keys = [_digest((s.arm.plan.key, s.seed, s.salt, s.tension, deals)) for s, deals in targets]
        signature = [
            _digest((engine_unit().fingerprint, code)),
            _digest([plan.packed for plan in plans]),
            _digest(keys),
        ]
        requests = self._manifest["requests"]
        if self._step == len(requests):
            requests.append(signature)
        for part, then, now in zip(_PARTS, requests[self._step], signature):
            if then != now:
                raise InputError(f"{self.out}: cannot resume, since {part} changed; start a new run")
        self._step += 1
        self._current = {}
        for key, (series, _) in zip(keys, targets):
            if series.on_rows is None:  # one that lists its games is played again, since its rows were not kept
                stored = self._load(key)
                if stored and stored.deals > series.totals.deals:
                    series.totals = stored
                    series.arm.spec.met.update(stored.uses)
                self._saved[key] = series.totals.deals
                self._current[key] = series  # last, since a Ctrl-C here is followed by a save

    def _load(self, key: str) -> Totals | None:
        try:
            with uninterrupted(), np.load(self.folder / f"{key}.npz") as data:
                uses = dict(zip(data["kinds"].tolist(), data["uses"], strict=True))
                return Totals(int(data["deals"]), data["sums"], data["lengths"], data["examples"], data["noted"], uses)
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None  # never saved, or damaged: those deals are played again

    def _note_progress(self) -> None:
        self._unsaved |= {key: s.totals for key, s in self._current.items() if s.totals.deals > self._saved[key]}

    def save(self, now: bool = False) -> None:
        start = time.monotonic()
        if start < self._due and not now and len(self._unsaved) < MOST_UNSAVED:
            return
        self._note_progress()
        try:
            self.folder.mkdir(exist_ok=True)
            atomic.write(self.folder / "manifest.json", json.dumps(self._manifest))
            for key, totals in self._unsaved.items():
                data, arrays = io.BytesIO(), vars(totals).copy()
                arrays.update(kinds=[*totals.uses], uses=[*totals.uses.values()])
                with uninterrupted():
                    np.savez_compressed(data, **arrays)
                atomic.write(self.folder / f"{key}.npz", data.getvalue())
                self._saved[key] = totals.deals
        except OSError as error:
            if not self._warned:
                logging.getLogger("sim").warning("warning: the checkpoint cannot be saved (%s); playing on", error)
            self._warned = True
        self._unsaved.clear()
        # However many series there are, saving takes a small part of the time.
        self._due = start + max(SECONDS_BETWEEN_SAVES, 30 * (time.monotonic() - start))

    @property
    def can_resume(self) -> bool:
        """Whether the folder holds this study's manifest, and not none, or an earlier study's."""
        try:
            return bool(read_manifest(self.out)["words"] == self._manifest["words"])
        except InputError:
            return False

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
