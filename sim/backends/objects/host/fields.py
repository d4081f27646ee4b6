"""The secret fields of a state, from its annotations."""

import collections.abc
import types
import typing
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from sim.backends.objects.runtime.secrets import EACH
from sim.backends.objects.shapes import Shapes, classes_in
from sim.contract.errors import InputError
from sim.contract.records import Array, hints_of
from sim.contract.secrets import SeenBy, Shown, is_secret_mark

_LISTS = (list, Array, collections.deque, collections.abc.Sequence)
_DICTS = (dict, collections.defaultdict)


class SecretField(NamedTuple):
    name: str
    """As in `seats[].hand`."""
    path: tuple[int, ...]
    mark: SeenBy | Shown
    item: Any
    """The annotation of what is blanked."""

    @property
    def private(self) -> bool:
        return self.mark is not SeenBy.NOBODY


def secret_fields(state: type, shapes: Shapes) -> list[SecretField]:
    found = list(_within(state, "", (), shapes, ()))
    for field in found:
        if field.private and EACH not in field.path:
            advice = "put it in a list with an item for each seat, or in the class of such an item"
            raise InputError(f"{state.__name__}.{field.name} has no owner; {advice}")
        if isinstance(field.mark, Shown) and shown_by(field, found) is None:
            raise InputError(
                f"{state.__name__}.{field.name}: there is no Private field '{field.mark.field}' to be shown"
            )
    return found


def shown_by(field: SecretField, fields: list[SecretField]) -> int | None:
    """The place of the secret of which this one holds a seat's knowledge."""
    name = field.mark.field if isinstance(field.mark, Shown) else None
    others = (at for at, each in enumerate(fields) if each.name.rpartition(".")[2] == name and EACH in each.path)
    return next(others, None)


def _bare(hint: Any) -> Any:
    """Without `Annotated` and `| None`."""
    if get_origin(hint) is Annotated:
        return _bare(get_args(hint)[0])
    options = [each for each in get_args(hint) if each is not types.NoneType]
    return _bare(options[0]) if get_origin(hint) in (typing.Union, types.UnionType) and len(options) == 1 else hint


def _mark(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        return next(filter(is_secret_mark, get_args(hint)[1:]), None) or _mark(get_args(hint)[0])
    optional = get_origin(hint) in (typing.Union, types.UnionType)
    return next(filter(None, map(_mark, get_args(hint))), None) if optional else None


def _within(
    hint: Any, name: str, path: tuple[int, ...], shapes: Shapes, around: tuple[type, ...]
) -> Iterator[SecretField]:
    mark, bare = _mark(hint), _bare(hint)
    origin, args = get_origin(bare), get_args(bare)
    if mark:
        yield _blanked(name, path, mark, bare)
    elif args and origin in (*_LISTS, *_DICTS):
        yield from _within(args[-1], f"{name}[]", (*path, EACH), shapes, around)
    elif classes_in(bare) == [bare] and bare not in around:
        hints, order = hints_of(bare), shapes.of("instance", bare).fields
        for field in filter(hints.__contains__, order):
            inner = f"{name}.{field}" if name else field
            yield from _within(hints[field], inner, (*path, order.index(field)), shapes, (*around, bare))
    elif bare not in around and any(next(_within(arg, name, path, shapes, around), None) for arg in args):
        raise InputError(
            f"{name} has a secret inside a tuple, a set or a choice of classes; keep it in a list or a field"
        )


def _blanked(name: str, path: tuple[int, ...], mark: SeenBy | Shown, hint: Any) -> SecretField:
    """The items of lists are blanked one by one, and so are a dict's values, unless they are counts."""
    while args := get_args(hint):
        origin, gives_owner = get_origin(hint), mark is not SeenBy.NOBODY and EACH not in path
        by_value = origin in _DICTS and not isinstance(mark, Shown) and _bare(args[-1]) is not int
        if not (origin in _LISTS or by_value or (origin in _DICTS and gives_owner and args[0] is int)):
            break
        path, hint = (*path, EACH), _bare(args[-1])
    if hint in (list, collections.deque):
        path, hint = (*path, EACH), Any
    return SecretField(name, path, mark, hint)
