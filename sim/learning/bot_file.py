"""The .bot file: a zip archive of `bot.json` and the weights, as little-endian half-precision numbers.

Compiled code trusts the offsets and sizes in it, so every one is checked as it is read.
"""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
import pydantic

from sim.backends.choice import backend_of
from sim.backends.layout import LARGEST_STATE
from sim.backends.vectors import LANES
from sim.contract.errors import InputError
from sim.contract.game import AnyGame
from sim.contract.records import MAX_PLAYERS
from sim.learning.features import LARGEST, MOST_FIELDS, VIEW, Reading
from sim.learning.model import MOST_ROWS, Feature, Network, rows_for
from sim.signals import uninterrupted
from sim.stats.intervals import Estimate

FORMAT: Final = 1
LARGEST_BOT: Final = 12_000_000
"""In bytes: of the file, and of each part once it is unpacked."""
_HEADER: Final = "bot.json"
_WEIGHTS: Final = "weights.f16"


class _Data(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)


class Shape(_Data):
    """What a network's weights stand for. It can play any rules of a game that has the same shape."""

    game: str
    players: int = pydantic.Field(ge=1, le=MAX_PLAYERS)
    kinds: tuple[str, ...]
    state: tuple[str, ...]
    state_size: int = pydantic.Field(ge=0, le=LARGEST_STATE)
    evaluates: bool
    features: str | None
    """A fingerprint of the game's `features`."""
    heuristic: int | None
    """Its version."""

    def mismatch(self, now: "Shape") -> str:
        """Why a network of this shape cannot play a game of that one; empty if it can."""
        if self.game != now.game:
            return f"it was trained for {self.game}, not {now.game}"
        if self.players != now.players:
            return f"it was trained for {self.players} players, not {now.players}"
        for what, old, new in (("state has", self.state, now.state), ("kinds of action have", self.kinds, now.kinds)):
            for then, here in zip((*old, "nothing"), (*new, "nothing")):
                if then != here:
                    return f"the game's {what} changed: there is '{here}' where there was '{then}'"
        parts = {
            "`evaluate`": (self.evaluates, now.evaluates),
            "`features`": (self.features is not None, now.features is not None),
            "a heuristic": (self.heuristic is not None, now.heuristic is not None),
        }
        for part, (had, has) in parts.items():
            if had != has:
                return f"the game has {'gained' if has else 'lost'} {part} since it was trained"
        return "" if self.state_size <= now.state_size else "the game's state has changed in size"


def shape_of(game: AnyGame, players: int, kinds: tuple[str, ...], heuristic: int | None) -> Shape:
    size, fields, features = backend_of(game).observed()
    return Shape(
        game=game.name,
        players=players,
        kinds=kinds,
        state=fields,
        state_size=size,
        evaluates=game.evaluate is not None,
        features=features,
        heuristic=heuristic,
    )


class Point(_Data):
    """One checkpoint of a training."""

    decisions: int
    edge: Estimate
    """How much more often it wins than the heuristic does in its place; without one, than the last checkpoint."""


class History(_Data):
    """How a network was trained, and what was measured on the way."""

    effort: float
    seed: int
    decisions: int
    curve: tuple[Point, ...] = ()
    kept: int = 0
    """The decisions behind the checkpoint that was kept."""
    edge: Estimate | None = None
    """Of that checkpoint over the heuristic, on further deals."""
    late_gain: Estimate | None = None
    """Of the last checkpoint over the one halfway."""


class _Header(_Data):
    format: int
    shape: Shape
    history: History
    follows: bool
    features: tuple[Feature, ...] = pydantic.Field(max_length=MOST_FIELDS)


@dataclass(frozen=True)
class StoredBot:
    shape: Shape
    history: History
    network: Network


def encoded(bot: StoredBot) -> bytes:
    """The same bot always gives the same bytes."""
    network, data = bot.network, io.BytesIO()
    header = _Header(
        format=FORMAT, shape=bot.shape, history=bot.history, follows=network.follows, features=network.features
    )
    with uninterrupted(), zipfile.ZipFile(data, "w") as archive:
        parts = {_HEADER: header.model_dump_json().encode(), _WEIGHTS: network.weights.astype("<f2").tobytes()}
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return data.getvalue()


def decoded(data: bytes, name: str) -> StoredBot:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            written = json.loads(_part(archive, _HEADER, name))
            if written["format"] > FORMAT:
                raise InputError(
                    f"{name}: format {written['format']} is newer than this version reads; upgrade balance-sim"
                )
            header = _Header.model_validate(written)
            weights = np.frombuffer(_part(archive, _WEIGHTS, name), "<f2").reshape(-1, LANES)
        _check(header, weights)
    except InputError:
        raise
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise _damaged(name, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, TypeError, OSError, EOFError, RuntimeError) as error:
        raise _damaged(name, str(error)) from None
    return StoredBot(header.shape, header.history, Network(header.features, weights, header.follows))


def _damaged(name: str, cause: str) -> InputError:
    return InputError(f"{name}: this is not a bot that `sim train` wrote, or it is damaged ({cause})")


def _part(archive: zipfile.ZipFile, part: str, name: str) -> bytes:
    with archive.open(part) as file:
        content = file.read(LARGEST_BOT + 1)
    if len(content) > LARGEST_BOT:
        raise InputError(f"{name}: its {part} is larger than the limit of {LARGEST_BOT // 1_000_000} MB")
    return content


def _check(header: _Header, weights: Any) -> None:
    for number, feature in enumerate(header.features, 1):
        if not _is_sound(feature, header.shape):
            raise ValueError(f"feature {number} is out of range")
    if not len(weights) == rows_for(header.features) <= MOST_ROWS:
        raise ValueError(f"it has {len(weights):,} rows of weights for {rows_for(header.features):,}")
    if not np.isfinite(weights).all():
        raise ValueError("a weight is not a number")
    if header.follows and header.shape.heuristic is None:
        raise ValueError("it follows a heuristic that it was trained without")


def _is_sound(feature: Feature, shape: Shape) -> bool:
    size, end = feature.size, VIEW + shape.state_size
    return (
        size in (1, 2, 4, 8)
        and len(feature.offsets) == shape.players
        and all(0 <= offset <= end - size and offset % size == 0 for offset in feature.offsets)
        and feature.reading in list(Reading)
        and (feature.reading != Reading.FRACTION or size == 8)
        and 1 <= feature.knots <= 64
        and -(2**63) <= feature.usual < 2**63
        and (feature.reading != Reading.FRACTION or abs(feature.usual) <= 2 * LARGEST)
        and abs(feature.low) <= 2 * LARGEST
        and 0 < feature.density <= 1
        and 0 <= feature.slope <= 2
        and 0 < feature.scale < float("inf")
    )
