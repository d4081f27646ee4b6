"""The secret fields of a game, as `slots` reads them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from sim.backends.fields import Field, secrets_in, shown_by
from sim.backends.objects.generators.story import Story
from sim.backends.objects.secrets.slots import EACH, NO_SEAT, ONE_SEAT, ONE_TEAM
from sim.backends.objects.translate.program import Program
from sim.contract.errors import InputError
from sim.contract.secrets import SeenBy


class Secret(NamedTuple):
    path: tuple[int, ...]
    """It is empty for the variables of the game's generators."""
    start: int
    seen_by: int
    pool: int
    """The first secret whose items have the same type."""
    by_owner: int
    """1 if each seat has a deck of that type to itself."""
    shows: int | None
    """The secret of which it holds what a seat has been shown."""
    name: str = ""
    is_own_deck: int = 0
    """1 if each seat has one, from which it draws unseen into a hand of its own."""
    card_classes: tuple[int, ...] = ()
    """The numbers of those that an item of any secret may have."""


def secrets_table(secrets: Sequence[Field], program: Program) -> list[tuple[Any, ...]]:
    _require_reached(secrets, program)
    table, cards = [], _card_classes(secrets, program)
    for field in secrets:
        steps = [program.registry.of("instance", at.owner).fields.index(at.name) if at else EACH for at in field.path]
        alike = [each for each in secrets if each.item == field.item]
        in_seats = all(None in each.path[:-1] for each in alike)
        by_owner = in_seats and {each.has_owner for each in alike} == {False, True} and _in_one_list(alike)
        seen_by = ONE_TEAM if field.mark is SeenBy.TEAM else ONE_SEAT if field.has_owner else NO_SEAT
        pool = secrets.index(alike[0])
        shows = shown_by(field, secrets)
        hands = [each for each in alike if each.has_owner and None in each.path[:-1]]
        is_own = not field.has_owner and None in field.path[:-1] and any(_in_one_list([field, each]) for each in hands)
        table.append(Secret(tuple(steps), field.start, seen_by, pool, +by_owner, shows, field.name, +is_own, cards))
    has_story = any(shape.source is Story for shape in program.shapes)
    if has_story and (table or program.draws or program.asks_in_secret):
        table.append(Secret((), 0, NO_SEAT, len(table), 0, None))
    return list(map(tuple, table))


def _card_classes(secrets: Sequence[Field], program: Program) -> tuple[int, ...]:
    items = [object if each is Any else each for field in secrets for each in get_args(field.item) or [field.item]]
    holders = {step.owner for field in secrets for step in field.path if step}
    return tuple(
        shape.number
        for shape in program.shapes
        if shape.form == "instance" and shape.source not in holders and any(map(items.count, shape.source.__mro__))
    )


def _in_one_list(fields: Sequence[Field]) -> bool:
    return len({field.path[: field.path.index(None)] for field in fields}) == 1


def _require_reached(secrets: Sequence[Field], program: Program) -> None:
    """A secret is found by the annotations on the way to it, so one that they do not lead to would be in full view."""
    reached = {step for field in secrets for step in field.path if step}
    for cls in (shape.source for shape in program.shapes if shape.form == "instance"):
        hidden_whole = [field.item for field in secrets if field.mark is SeenBy.NOBODY and field.item in cls.__mro__]
        covered = {name for base in hidden_whole for name in secrets_in(base)}
        for name in (each for each in secrets_in(cls) if each not in covered):
            kin = (owner for owner, its in reached if its == name)
            if not any(issubclass(cls, owner) or issubclass(owner, cls) for owner in kin):
                advice = f"annotate the field that holds it with its class, as in `seats: list[{cls.__name__}]`"
                raise InputError(
                    f"{cls.__name__}.{name} is secret, but no annotation of the state leads to it; {advice}"
                )
