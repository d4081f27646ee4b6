"""The fields of a state and who sees each, from the annotations."""

import ast
import collections.abc
import contextlib
import types
import typing
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, cast, get_args, get_origin

from sim.backends.objects.sources import definition
from sim.contract.errors import InputError
from sim.contract.records import Array, BaseState, hints_of
from sim.contract.rules import RuleGroup
from sim.contract.secrets import SeenBy, Shown

_LISTS = (list, Array, collections.deque, collections.abc.Sequence)
_DICTS = (dict, collections.defaultdict)
_UNIONS = (typing.Union, types.UnionType)


class Attribute(NamedTuple):
    owner: type
    name: str


class Field(NamedTuple):
    name: str
    """As in `seats[].hand`."""
    path: tuple[Attribute | None, ...]
    """From the state to each of its items. None is every item of a list, or every value of a dict."""
    start: int
    """How much of the path leads to the field itself."""
    mark: SeenBy | Shown | None
    item: Any
    """The annotation of an item."""

    @property
    def is_secret(self) -> bool:
        return self.mark not in (None, SeenBy.EVERYBODY)

    @property
    def has_owner(self) -> bool:
        return self.is_secret and self.mark is not SeenBy.NOBODY


def state_fields(state: type) -> tuple[Field, ...]:
    return _state_fields(cast(Any, state))


@lru_cache(maxsize=64)
def _state_fields(state: type) -> tuple[Field, ...]:
    if _has_secret(hints_of(state).get("team")):
        advice = "give each seat a `Private` role, and set `s.team` only as the game ends"
        raise InputError(f"{state.__name__}.team cannot be secret; {advice}")
    found = tuple(each for each in _within(state, "", (), ()) if each.name not in hints_of(BaseState))
    for field in found:
        if field.has_owner and None not in field.path:
            advice = "put it in a list with an item for each seat, or in the class of such an item"
            raise InputError(f"{state.__name__}.{field.name} has no owner; {advice}")
        is_card = field.is_secret and isinstance(field.item, type) and _holds_fields(field.item)
        is_card = is_card and not secrets_in(field.item)
        for name in (name for name, hint in declared_in(field.item).items() if is_public(hint)) if is_card else ():
            advice = "if all see a card's back, leave the list open and declare each field of its face Hidden"
            raise InputError(f"{field.item.__name__}.{name} is Public, but `{field.name}` hides it whole; {advice}")
        if isinstance(field.mark, Shown) and shown_by(field, found) is None:
            raise InputError(
                f"{state.__name__}.{field.name}: there is no Private field '{field.mark.field}' to be shown"
            )
    return found


def shown_by(field: Field, fields: collections.abc.Sequence[Field]) -> int | None:
    """The place of the secret of which this one holds a seat's knowledge."""
    name = field.mark.field if isinstance(field.mark, Shown) else None
    secrets = ((at, each) for at, each in enumerate(fields) if each.is_secret and None in each.path)
    return next((at for at, each in secrets if each.name.rpartition(".")[2] == name), None)


def optional_fields(state: type) -> Iterator[tuple[str, int]]:
    """The name of each that is annotated `| None`, and in how many lists or dicts that lies."""
    for owner, name in {part for field in state_fields(state) for part in field.path if part}:
        hint, depth = declared_in(owner)[name], 0
        while hint:
            if types.NoneType in get_args(_bare(hint, optional=False)):
                yield name, depth
            hint, depth = next(reversed(get_args(_bare(hint))), None), depth + 1


def declared_in(cls: type) -> dict[str, Any]:
    """The annotation of each field: in the class, or where a method assigns to it."""
    found: dict[str, Any] = {}
    for method in [each for level in reversed(cls.__mro__) for each in vars(level).values()]:
        tree = definition(method) if isinstance(method, types.FunctionType) else None
        params = {arg.arg: arg.annotation for arg in (*tree.args.args, *tree.args.kwonlyargs)} if tree else {}
        for node in ast.walk(tree) if tree and params else ():
            match node:
                case ast.AnnAssign(ast.Attribute(ast.Name(owner), name), hint) if owner == next(iter(params)):
                    found[name] = _evaluated(hint, method)
                case ast.Assign([ast.Attribute(ast.Name(owner), name)], value) if owner == next(iter(params)):
                    given = params.get(value.id) if isinstance(value, ast.Name) else getattr(value, "func", None)
                    if (
                        given
                        and name not in found
                        and (_mark(hint := _evaluated(given, method)) or _holds_fields(hint))
                    ):
                        found[name] = hint
    return found | {name: hint for name, hint in hints_of(cls).items() if _mark(hint) or not _mark(found.get(name))}


def _evaluated(hint: ast.expr, method: Any) -> Any:
    holder = type("Holder", (), {"__annotations__": {"it": ast.unparse(hint)}, "__module__": method.__module__})
    with contextlib.suppress(Exception):  # Python itself never looks at such an annotation
        return hints_of(holder)["it"]
    return Any


def is_frozen(cls: type) -> bool:
    """A tuple, or a frozen dataclass."""
    return issubclass(cls, tuple) or getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)


def secrets_in(cls: type) -> list[str]:
    """The names of its own fields that are declared secret."""
    return [name for name, hint in declared_in(cls).items() if _has_secret(hint)]


def _has_secret(hint: Any) -> bool:
    return _mark(hint) not in (None, SeenBy.EVERYBODY) or any(map(_has_secret, get_args(hint)))


def is_public(hint: Any) -> bool:
    """Whether it, or each of its items, is declared so."""
    return _mark(hint) is SeenBy.EVERYBODY or any(map(is_public, get_args(hint)))


def _holds_fields(hint: Any) -> bool:
    """A class of the author's whose instances can change, or a list or a dict that may hold them."""
    if get_origin(hint):
        return any(map(_holds_fields, get_args(hint)))
    fixed = (Enum, RuleGroup, int, float, str, list, dict, set, frozenset)
    return isinstance(hint, type) and hint.__module__ not in ("builtins", "typing") and not issubclass(hint, fixed)


def _bare(hint: Any, optional: bool = True) -> Any:
    """Without `Annotated`, and without `| None` if `optional`."""
    if get_origin(hint) is Annotated:
        return _bare(get_args(hint)[0], optional)
    options = [each for each in get_args(hint) if each is not types.NoneType]
    return _bare(options[0]) if optional and get_origin(hint) in _UNIONS and len(options) == 1 else hint


def _mark(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        marks = (each for each in get_args(hint)[1:] if isinstance(each, SeenBy | Shown))
        return next(marks, None) or _mark(get_args(hint)[0])
    return next(filter(None, map(_mark, get_args(hint))), None) if get_origin(hint) in _UNIONS else None


def _within(hint: Any, name: str, path: tuple[Any, ...], around: tuple[type, ...]) -> Iterator[Field]:
    mark, bare = _mark(hint), _bare(hint)
    origin, args = get_origin(bare), get_args(bare)
    inner: list[Field] = []
    if mark not in (None, SeenBy.EVERYBODY):
        yield _secret(name, path, mark, hint)
        return
    if args and origin in (*_LISTS, *_DICTS):
        inner = list(_within(args[-1], f"{name}[]", (*path, None), around))
    elif not origin and _holds_fields(bare) and bare not in around:
        for field, its in declared_in(bare).items():
            inner += _within(its, f"{name}.{field}".lstrip("."), (*path, Attribute(bare, field)), (*around, bare))
    elif any(each.is_secret for arg in args for each in _within(arg, name, path, around)):
        raise InputError(
            f"{name} has a secret inside a tuple, a set or a choice of classes; keep it in a list or a field"
        )
    if any(each.mark or each.name != f"{name}[]" for each in inner):
        yield from (each._replace(mark=each.mark or mark) for each in inner)
    else:
        yield Field(name, path, len(path), mark, bare)


def _secret(name: str, path: tuple[Any, ...], mark: SeenBy | Shown, hint: Any) -> Field:
    """The items of a list are secret one by one. So are the values of a dict by seat, or of one that nobody owns."""
    start, hint = len(path), _bare(hint, optional=False)
    while args := get_args(hint):
        origin, by_seat = get_origin(hint), mark is not SeenBy.NOBODY and None not in path
        by_value = by_seat or (mark is SeenBy.NOBODY and _bare(args[-1]) is not int)
        if not (origin in _LISTS or (origin in _DICTS and by_value)):
            break
        path, hint = (*path, None), _bare(args[-1], optional=False)
    if hint in (list, collections.deque):
        path, hint = (*path, None), Any
    return Field(name, path, start, mark, _bare(hint))


def items_at(value: Any, path: tuple[Attribute | None, ...], owner: Any = None) -> Iterator[tuple[Any, Any]]:
    """What a path leads to in a state, each with its place in the first list on the way, or its key in that dict."""
    if not path:
        yield owner, value
    elif path[0] and hasattr(value, path[0].name):
        yield from items_at(getattr(value, path[0].name), path[1:], owner)
    elif not path[0] and value is not None and not isinstance(value, str):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from items_at(item, path[1:], key if owner is None else owner)
