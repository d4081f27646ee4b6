"""The .bot file: a zip archive of `bot.json`, the inputs' keys, and the weights as half-precision numbers.

Compiled code trusts the sizes in it, so every one is checked as it is read. All numbers are little-endian.
"""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from typing import Final

import numpy as np
import pydantic

from sim.backends.choice import backend_of
from sim.backends.usage import usage_of
from sim.backends.vectors import LANES
from sim.contract.errors import InputError
from sim.contract.game import AnyGame
from sim.contract.records import MAX_PLAYERS
from sim.learning.format1.header import Data, OldBot, old_bot
from sim.learning.model import FORMAT, Network
from sim.learning.network import FIRST_ROW, VIEW_BIAS
from sim.learning.vocabulary import MOST_ROWS
from sim.signals import uninterrupted
from sim.stats.intervals import Estimate

LARGEST_BOT: Final = 20_000_000
"""In bytes: of the file, and of each part once it is unpacked."""
_HEADER: Final = "bot.json"
_KEYS: Final = "keys.i64"
_WEIGHTS: Final = "weights.f16"


class Shape(Data):
    """What a network was trained for."""

    game: str
    players: int = pydantic.Field(ge=1, le=MAX_PLAYERS)
    code: str
    """A fingerprint of the functions that the game is played by."""
    rules: str = ""
    """And one of the rules and the sheets."""
    tables: str = ""
    """And one of the numbers and texts in the code's tables and objects. Either is empty if the file does not say."""
    evaluates: bool
    features: str | None
    """A fingerprint of the game's `features`."""
    heuristic: int | None
    """Its version."""

    def has_other_values(self, now: "Shape") -> bool:
        return self.rules not in ("", now.rules) or self.tables not in ("", now.tables)

    def mismatch(self, now: "Shape") -> str:
        """Why a network of this shape cannot play a game of that one; empty if it can."""
        if self.game != now.game:
            return f"it was trained for {self.game}, not {now.game}"
        if self.players != now.players:
            return f"it was trained for {self.players} players, not {now.players}"
        lost = {
            "`evaluate`": self.evaluates and not now.evaluates,
            "`features`": self.features is not None and now.features is None,
            "a heuristic": self.heuristic is not None and now.heuristic is None,
        }
        return next((f"the game has lost {part} since it was trained" for part in lost if lost[part]), "")


def shape_of(game: AnyGame, players: int, rules: str, heuristic: int | None) -> Shape:
    backend = backend_of(game)
    usage = usage_of(game, backend.unit())
    return Shape(
        game=game.name,
        players=players,
        code=usage.fingerprint,
        rules=rules,
        tables=usage.tables,
        evaluates=game.evaluate is not None,
        features=backend.observed().features,
        heuristic=heuristic,
    )


class Point(Data):
    """One checkpoint of a training."""

    decisions: int
    edge: Estimate
    """How much more often it wins than the heuristic does in its place; without one, than the last checkpoint."""
    entropy: Estimate | None = None
    """Of its choices, in bits."""
    explained_variance: Estimate | None = None


class History(Data):
    """How a network was trained, and what was measured on the way."""

    effort: float
    seed: int
    decisions: int
    microseconds: float = 0.0
    """That a decision of its training was taken to cost."""
    is_full: bool = False
    """It met more inputs than it has room for."""
    curve: tuple[Point, ...] = ()
    kept: int = 0
    """The decisions behind the checkpoint that was kept."""
    edge: Estimate | None = None
    """Of that checkpoint over the heuristic, on further deals."""
    late_gain: Estimate | None = None
    """Of the last checkpoint over the one halfway."""
    late_moves: dict[str, Estimate] = pydantic.Field(default_factory=dict)
    """From a table of the one to a table of the other, those of the headline figures that surely changed."""
    by_score: bool = False
    """The edges and the gain are in score, and not in wins."""
    scale: float = 1.0
    """What counts as much as a whole win."""


class _Header(Data):
    format: int
    shape: Shape
    history: History
    sharpness: float = pydantic.Field(ge=0.1, le=100)
    is_normalised: bool = True
    follows: bool


@dataclass(frozen=True)
class StoredBot:
    shape: Shape
    history: History
    network: Network


def encoded(bot: StoredBot) -> bytes:
    """The same bot always gives the same bytes."""
    network, data = bot.network, io.BytesIO()
    assert network.format > 2
    settings = {name: getattr(network, name) for name in ("format", "sharpness", "follows")}
    header = _Header(shape=bot.shape, history=bot.history, **settings)
    parts = {
        _HEADER: header.model_dump_json(exclude={"is_normalised"}).encode(),
        _KEYS: network.keys.astype("<i8").tobytes(),
        _WEIGHTS: network.weights.astype("<f2").tobytes(),
    }
    with uninterrupted(), zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return data.getvalue()


def decoded(data: bytes, name: str) -> StoredBot | OldBot:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            written = json.loads(_part(archive, _HEADER, name))
            if written["format"] > FORMAT:
                raise InputError(
                    f"{name}: format {written['format']} is newer than this version reads; upgrade balance-sim"
                )
            weights = np.frombuffer(_part(archive, _WEIGHTS, name), "<f2").reshape(-1, LANES)
            if not np.isfinite(weights).all():
                raise ValueError("a weight is not a number")
            if written["format"] < 2:
                return old_bot(written, weights)
            header, keys = _Header.model_validate(written), np.frombuffer(_part(archive, _KEYS, name), "<i8")
        if header.format == 2 and len(weights) >= VIEW_BIAS:
            weights = np.insert(weights, VIEW_BIAS, 0, 0)
        if not len(weights) == (rows := FIRST_ROW + len(keys)) <= MOST_ROWS:
            raise ValueError(f"it has {len(weights):,} rows of weights for {rows:,}")
        if len(np.unique(keys)) < len(keys):
            raise ValueError("two of its inputs have one key")
        if header.follows and header.shape.heuristic is None:
            raise ValueError("it follows a heuristic that it was trained without")
    except InputError:
        raise
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise _damaged(name, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, TypeError, OSError, EOFError, RuntimeError) as error:
        raise _damaged(name, str(error)) from None
    network = Network(keys, weights, header.sharpness, header.follows, header.format, header.is_normalised)
    return StoredBot(header.shape, header.history, network)


def _damaged(name: str, cause: str) -> InputError:
    return InputError(f"{name}: this is not a bot that `sim train` wrote, or it is damaged ({cause})")


def _part(archive: zipfile.ZipFile, part: str, name: str) -> bytes:
    with archive.open(part) as file:
        content = file.read(LARGEST_BOT + 1)
    if len(content) > LARGEST_BOT:
        raise InputError(f"{name}: its {part} is larger than the limit of {LARGEST_BOT // 1_000_000} MB")
    return content
