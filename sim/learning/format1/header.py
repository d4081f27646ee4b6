"""The `bot.json` of format 1. Compiled code trusts the offsets and sizes in it, so every one is checked."""

from dataclasses import dataclass
from typing import Any

import pydantic

from sim.backends.choice import backend_of
from sim.backends.layout import LARGEST_STATE
from sim.contract.game import AnyGame
from sim.contract.records import MAX_PLAYERS
from sim.learning.format1.inputs import LARGEST, MOST_FIELDS, VIEW, Reading
from sim.learning.format1.model import MOST_ROWS, Feature, OldNetwork, rows_for


class Data(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)


class OldShape(Data):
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

    def mismatch(self, now: "OldShape") -> str:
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


def old_shape_of(game: AnyGame, players: int, kinds: tuple[str, ...], heuristic: int | None) -> OldShape:
    size, fields, features = backend_of(game).observed()
    return OldShape(
        game=game.name,
        players=players,
        kinds=kinds,
        state=fields,
        state_size=size,
        evaluates=game.evaluate is not None,
        features=features,
        heuristic=heuristic,
    )


class _Header(Data):
    format: int
    shape: OldShape
    follows: bool
    features: tuple[Feature, ...] = pydantic.Field(max_length=MOST_FIELDS)


@dataclass(frozen=True)
class OldBot:
    shape: OldShape
    network: OldNetwork


def old_bot(written: Any, weights: Any) -> OldBot:
    header = _Header.model_validate(written)
    for number, feature in enumerate(header.features, 1):
        if not _is_sound(feature, header.shape):
            raise ValueError(f"feature {number} is out of range")
    if not len(weights) == rows_for(header.features) <= MOST_ROWS:
        raise ValueError(f"it has {len(weights):,} rows of weights for {rows_for(header.features):,}")
    if header.follows and header.shape.heuristic is None:
        raise ValueError("it follows a heuristic that it was trained without")
    return OldBot(header.shape, OldNetwork(header.features, weights, header.follows))


def _is_sound(feature: Feature, shape: OldShape) -> bool:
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
