"""The measures that a game's score, events and traits give it, in the order in which `standings` notes them."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any, Final

from sim.contract.counts import Counted
from sim.contract.errors import InputError
from sim.contract.game import AnyGame
from sim.contract.measures import Measure
from sim.contract.rules import BaseRules
from sim.contract.sheets import slug

SCORED: Final = ("score.seat", "score.bot", "score.margin")
"""The measures that also have a histogram, in the order of those."""


def label_names(counted: Counted, rules: BaseRules) -> list[str]:
    labels = counted.labels_for(rules)
    names = [_name(label) for label in labels]
    if len(set(names)) < len(names) or not names or (labels != [None] and not all(names)):
        raise InputError(f"'{counted.name}' needs one label or more, each with a name of its own")
    return names


def _name(label: Any) -> str:
    if isinstance(label, tuple) and not hasattr(label, "name"):
        return "_".join(map(_name, label))
    return "" if label is None else slug(str(label.name if isinstance(label, Enum) else getattr(label, "name", label)))


def derived_measures(game: AnyGame, rules: BaseRules, specs: Sequence[str]) -> Iterator[Measure]:
    seats = [str(seat + 1) for seat in range(rules.players)]
    if game.score:
        yield Measure("score.seat", "Each seat's score", seats, False, "none", unit="points")
        yield Measure("score.bot", "Each bot's score", list(dict.fromkeys(specs)), False, "none", unit="points")
    if game.score and rules.players > 1:
        yield Measure("score.margin", "How far the best score is from the next", None, False, "none", unit="points")
        meaning = "Each seat's place by score; seats that tie share their places"
        yield Measure("place.seat", meaning, seats, False, "none", range=(1, rules.players))
        yield _grid("grid.seat.place", "How often each seat takes each place by score", seats, seats, "seat", "place")
    for event in game.events:
        meaning = f"{event.meaning or event.name}, times in a game"
        yield Measure(event.name, meaning, None if event.labels is None else label_names(event, rules), False)
        if event.by_seat:
            yield Measure(f"{event.name}.seat", f"{meaning} for each seat", seats, False)
    for at, trait in enumerate(game.traits):
        name, labels = trait.name, label_names(trait, rules)
        yield Measure(f"win.by.{name}", f"Wins of the seats of each {name}", labels)
        yield _grid(f"grid.{name}.seat", f"Wins of each {name} in each seat", labels, seats, name, "seat")
        if rules.players > 1:
            meaning = f"Wins of each {name} with each {name} among the other seats"
            yield _grid(f"grid.{name}.{name}", meaning, labels, labels, name, f"against {name}")
        for other in game.traits[at + 1 :]:
            meaning, columns = f"Wins of each {name} with each {other.name}", label_names(other, rules)
            yield _grid(f"grid.{name}.{other.name}", meaning, labels, columns, name, other.name)


def _grid(name: str, meaning: str, rows: list[str], columns: list[str], down: str, across: str) -> Measure:
    labels = [f"{row}.{column}" for row in rows for column in columns]
    return Measure(name, meaning, labels, plot="grid", unit=down, across=across)
