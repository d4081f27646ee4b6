"""What `random` and `print` are while an author's code runs as plain Python: its files' names for them are swapped."""

import builtins
import contextlib
import linecache
import random
import sys
import types
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from sim.backends.base import Steps, printed
from sim.backends.objects.generators.story import steps_of
from sim.backends.objects.runtime.engine_calls import NO_CHANCE
from sim.backends.objects.shapes import is_foreign
from sim.backends.routines import one_at_a_time
from sim.contract.chance import IN_PLACE_OF_RANDOM
from sim.contract.decks import brought
from sim.contract.game import AnyGame

Scope = dict[str, Any]


def _draw(ours: Any, rng: Any, *args: Any, **named: Any) -> Any:
    if rng is None:
        raise RuntimeError(NO_CHANCE)
    return ours(rng, *args, **named)


def _print(*args: Any, **named: Any) -> None:
    if (file := printed.get()) is not None:
        named["file"] = file
        builtins.print(*args, **named)


def _is_random(value: Any) -> bool:
    is_function = isinstance(value, types.MethodType | types.BuiltinMethodType)
    return value is random or (
        is_function and isinstance(value.__self__, random.Random) and value in IN_PLACE_OF_RANDOM
    )


def _scope_of(value: Any) -> Scope | None:
    """The globals of the author's file that it comes from."""
    module = value.__name__ if isinstance(value, types.ModuleType) else getattr(value, "__module__", None)
    if not isinstance(module, str) or module.partition(".")[0] == "sim":
        return None
    if is_foreign(types.SimpleNamespace(__module__=module)):
        return None
    scope = getattr(value, "__globals__", None) or getattr(sys.modules.get(module), "__dict__", {})
    return None if "site-packages" in str(scope.get("__file__")) and not hasattr(value, "__globals__") else scope


@lru_cache(maxsize=256)
def _names(function: Any) -> list[tuple[Scope, str]]:
    scopes = list(
        {id(each): each for each in map(_scope_of, (function, getattr(function, "__wrapped__", None))) if each}.values()
    )
    for scope in scopes:
        used = (each for each in list(scope.values()) if isinstance(each, type | types.ModuleType | types.FunctionType))
        for other in filter(None, map(_scope_of, used)):
            scopes += [] if any(other is each for each in scopes) else [other]
    names = [(scope, name) for scope in scopes for name, value in list(scope.items()) if _is_random(value)]
    texts = ["".join(linecache.getlines(scope.get("__file__") or "")) or "print" for scope in scopes]
    return names + [(scope, "print") for scope, text in zip(scopes, texts) if "print" in text and "print" not in scope]


@contextlib.contextmanager
def substitutes(function: Any, rng: Any, prints: bool = False) -> Iterator[None]:
    """`rng` is None for a function that is given none."""
    names = _names(function)
    with one_at_a_time if names else contextlib.nullcontext():
        before = [scope.get(name) for scope, name in names]
        ours = {original: partial(_draw, each, rng) for original, each in IN_PLACE_OF_RANDOM.items() if names}
        for (scope, name), value in zip(names, before, strict=True):
            if value is random:
                scope[name] = types.SimpleNamespace(**vars(random) | {each.__name__: ours[each] for each in ours})
            elif value is None or _is_random(value):
                scope[name] = ours.get(value, builtins.print if prints else _print)
        try:
            yield
        finally:
            for (scope, name), value in zip(names, before, strict=True):
                scope.pop(name) if value is None else scope.update({name: value})


def as_plain_python(game: AnyGame, prints: bool) -> Steps:
    def step(function: Any, has_rng: bool, *args: Any) -> None:
        with substitutes(function, args[-1] if has_rng else None, prints):
            if game.deck:
                brought.set(partial(game.deck.sample, args[1]))
            if function:
                function(*args)

    steps = steps_of(game)
    return Steps(*(partial(step, function, function is not steps.legal) for function in steps))
