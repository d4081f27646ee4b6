"""Fits the arguments of a call to a function's parameters."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Final

from sim.backends.objects import words
from sim.backends.objects.library import containers
from sim.backends.objects.runtime import lists, memory, methods, objects, tables
from sim.backends.objects.sources import Definition
from sim.backends.objects.translate.frames import MISSING
from sim.backends.objects.translate.loops import Loops
from sim.backends.objects.translate.values import Items, Mismatch, Rest, Static, Thunk, Value

Named = Mapping[str, Value]
Param: Final = inspect.Parameter

SPREAD: Final = "**"
"""The name of an argument that is a dict of more."""


@dataclass(frozen=True)
class Perhaps:
    """From such a dict: a word that is MISSING if it had none."""

    word: str


signature_for = lru_cache(maxsize=4096)(partial(inspect.signature, follow_wrapped=False))


def defaults_of(tree: Definition) -> list[ast.expr]:
    return [*tree.args.defaults, *filter(None, tree.args.kw_defaults)]


def signature_of(tree: Definition, defaults: Sequence[Any]) -> inspect.Signature:
    """`defaults` stands for those of `defaults_of`."""
    args, left = tree.args, iter(defaults)
    positional = [*args.posonlyargs, *args.args]
    optional = positional[len(positional) - len(args.defaults) :]
    params = [
        Param(arg.arg, Param.POSITIONAL_OR_KEYWORD, default=next(left) if arg in optional else Param.empty)
        for arg in positional
    ]
    params += [Param(args.vararg.arg, Param.VAR_POSITIONAL)] if args.vararg else []
    params += [
        Param(arg.arg, Param.KEYWORD_ONLY, default=next(left) if default else Param.empty)
        for arg, default in zip(args.kwonlyargs, args.kw_defaults, strict=True)
    ]
    return inspect.Signature(params + ([Param(args.kwarg.arg, Param.VAR_KEYWORD)] if args.kwarg else []))


def need_arity(name: str, args: Sequence[Value], named: Named, *counts: int) -> None:
    if named or len(args) not in counts:
        raise Mismatch(f"{name}() does not take these arguments")


class Arguments(Loops):
    def bound(self, name: str, form: inspect.Signature, args: Sequence[Value], named: Named) -> dict[str, Any]:
        """Each parameter that was given a value, or perhaps was."""
        written = {key: value for key, value in named.items() if key != SPREAD}
        try:
            given = dict((form.bind_partial if SPREAD in named else form.bind)(*args, **written).arguments)
        except TypeError as problem:
            raise Mismatch(f"{name}(): {problem}") from None
        rest = next((key for key, param in form.parameters.items() if param.kind is Param.VAR_KEYWORD), None)
        if SPREAD not in named and rest is None:
            return given
        table = self.runtime(memory.new_table, words.DICT)
        others = given.pop(rest, {}) if rest else {}
        for key, value in named.items():
            if key == SPREAD:
                self.call(Static(containers.update), [table, value])
            elif key in others:
                self.runtime(tables.put, table, self.word(Static(key)), self.word(value))
        if SPREAD in named:
            for key, param in form.parameters.items():
                if key not in given and param.kind in (Param.POSITIONAL_OR_KEYWORD, Param.KEYWORD_ONLY):
                    given[key] = self._taken(
                        table, key, f"TypeError: {name}() is not given '{key}'" * (param.default is Param.empty)
                    )
        if rest:
            return given | {rest: table}
        with self.body.when(self.compare("ne", self.runtime(objects.count_of, table), 0)):
            self.fail(f"TypeError: {name}() is given an argument that it does not take")
        return given

    def _taken(self, table: str, key: str, if_missing: str) -> Perhaps | str:
        word = self.runtime(methods.get, table, self.word(Static(key)), MISSING)
        self.runtime(methods.pop, table, self.word(Static(key)), words.NONE)
        if not if_missing:
            return Perhaps(word)
        with self.body.when(self.compare("eq", word, MISSING)):
            self.fail(if_missing)
        return word

    def given_or(self, given: Mapping[str, Any], name: str, default: Thunk) -> Value:
        value = given.get(name)
        if isinstance(value, Perhaps):
            return self.either(self.compare("eq", value.word, MISSING), default, partial(str, value.word))
        return default() if value is None else value

    def packed(self, args: Sequence[Value]) -> Value:
        """The tuple of them."""
        if not (args and isinstance(rest := args[-1], Rest)):
            return Items([self.forced(each) for each in args])
        items = self.listed(Items([self.forced(each) for each in args[:-1]]))
        self.runtime(lists.extend, items, rest.items)
        return self.runtime(lists.as_tuple, items)

    def completed(
        self, form: inspect.Signature, given: Mapping[str, Any], default: Callable[[Any], Value]
    ) -> dict[str, Value]:
        """A value for every parameter, in their order."""
        return {
            name: self.packed(given.get(name, ()))
            if param.kind is Param.VAR_POSITIONAL
            else self.given_or(given, name, partial(default, param.default))
            for name, param in form.parameters.items()
        }
