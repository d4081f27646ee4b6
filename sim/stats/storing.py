"""Totals as a file, so that two stored studies can be compared deal by deal."""

import dataclasses
import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from typing import Any, Final

import numpy as np

from sim.signals import uninterrupted
from sim.stats.estimates import Estimates
from sim.stats.metrics import Label, Metrics
from sim.stats.totals import Totals

FORMAT: Final = 1
LARGEST: Final = 1 << 30
_ARRAYS: Final = ("sums", "lengths", "examples", "noted")
_ABOUT: Final = "arms.json"


def encoded(arms: Sequence[Estimates]) -> bytes:
    """A zip file of JSON and of NumPy's .npy files. The same totals give the same bytes."""
    about = [
        dataclasses.asdict(arm.metrics)
        | {"deals": arm.totals.deals, "replicas": arm.replicas and arm.replicas.totals.deals}
        for arm in arms
    ]
    parts = {str(at): arm for at, arm in enumerate(arms)}
    parts |= {f"{at}-replicas": arm.replicas for at, arm in parts.items() if arm.replicas}
    with uninterrupted(), zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(_ABOUT), json.dumps({"format": FORMAT, "arms": about}), zipfile.ZIP_DEFLATED)
        for at, arm in parts.items():
            for name in _ARRAYS:
                np.save(array := io.BytesIO(), getattr(arm.totals, name))
                archive.writestr(zipfile.ZipInfo(f"{at}-{name}.npy"), array.getvalue(), zipfile.ZIP_DEFLATED, 1)
    return data.getvalue()


def decoded(data: bytes) -> list[Estimates]:
    """Raises ValueError if it is damaged, or of a newer format."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(each.file_size for each in archive.infolist()) > LARGEST:
                raise ValueError("it is too large")
            about = json.loads(archive.read(_ABOUT))
            if about["format"] > FORMAT:
                raise ValueError("it is of a newer format")
            return [_arm(archive, at, **arm) for at, arm in enumerate(about["arms"])]
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, IndexError, EOFError) as error:
        raise ValueError(f"{type(error).__name__}: {error}") from None


def _arm(
    archive: zipfile.ZipFile, at: int, deals: int, measures: list[list[Any]], replicas: int | None = None, **more: Any
) -> Estimates:
    def totals(part: str, count: int) -> Totals:
        return Totals(count, *(np.load(io.BytesIO(archive.read(f"{part}-{name}.npy"))) for name in _ARRAYS))

    labels = tuple(Label(name, share, limits and tuple(limits), least) for name, share, limits, least in measures)
    fields: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in more.items()}
    others = totals(f"{at}-replicas", replicas) if replicas else None
    return Estimates(Metrics(measures=labels, **fields), totals(str(at), deals), others)
