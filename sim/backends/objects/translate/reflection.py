"""`getattr`, `hasattr` and `setattr`. A name that is worked out is a switch over those that the classes have."""

import ast
import fnmatch
import inspect
import types
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, Final

from sim.backends.objects import words
from sim.backends.objects.library import protocols
from sim.backends.objects.runtime import objects, tags
from sim.backends.objects.shapes import Shape, Unsupported, is_authors, is_foreign
from sim.backends.objects.translate.arguments import Named, need_arity
from sim.backends.objects.translate.attributes import METHOD_TYPES, Cases, is_namespace
from sim.backends.objects.translate.classes import Classes
from sim.backends.objects.translate.emitter import NONE
from sim.backends.objects.translate.frames import OURS
from sim.backends.objects.translate.values import Static, Thunk, Value

_BUILT_IN_TYPES: Final = int, str, float, list, tuple, range, deque, dict, Counter, set, frozenset, types.NoneType
_NOT_READ: Final = "NotImplementedError: getattr() cannot give this; if it is your method, call it in the same function"


class Reflection(Classes):
    def _getattr(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("getattr", args, named, 2, 3)
        owner, name, *default = args
        if isinstance(name, Static) and (is_namespace(owner) or not default):
            return self.attribute(owner, name.value, *map(self.word, default))
        owner = owner if is_namespace(owner) else self.word(owner)
        if default:
            self.note_sought(name)
        found = self.looked_up(owner, name, ["*"] if isinstance(name, Static) else [*_methods_sought(self.frame.tree)])

        def lacking() -> Value:
            with self.body.when(self.is_in_class(owner, name)):
                self.fail(_NOT_READ)
            return default[0] if default else self.fail("AttributeError: getattr() finds nothing of this name")

        return self.either(self.compare("eq", found, words.MISSING), lacking, partial(str, found))

    def _hasattr(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("hasattr", args, named, 2)
        owner, name = args
        if is_namespace(owner) and isinstance(name, Static):
            return Static(hasattr(owner.value, name.value))  # type: ignore[union-attr]
        self.note_sought(name)
        x = self.word(owner)
        is_missing = self.compare("eq", self.looked_up(x, name, []), words.MISSING)
        return self.either(is_missing, lambda: self.as_word(self.is_in_class(x, name)), partial(Static, True))

    def _setattr(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        need_arity("setattr", args, named, 3)
        x, word, missing = self.word(args[0]), self.word(args[2]), "AttributeError: setattr() finds no such field"
        names = [*self.field_names(), *(name for name, found in self._written() if isinstance(found, property))]
        self.by_name(args[1], names, lambda name: self.by_class(x, self.writings(x, name, word), missing), missing)
        return NONE

    def _set_frozen(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        """For `object.__setattr__`. What is frozen may be shared once it has been made."""
        need_arity("object.__setattr__", args, named, 3)
        name = args[1].value if isinstance(args[1], Static) else ""
        if getattr(self.frame.tree, "name", "") not in ("__init__", "__post_init__") or not self.holders(name):
            raise Unsupported("object.__setattr__ can only set a declared field by its name, in __post_init__")
        x, word = self.word(args[0]), self.word(args[2])
        cases: Cases = [
            (shapes, partial(self.runtime, objects.set_frozen_field, x, shapes[0].fields.index(name), word))
            for shapes in self.holders(name)
        ]
        self.by_class(x, cases, f"AttributeError: this value has no '{name}'")
        return NONE

    def note_sought(self, name: Value) -> None:
        patterns = [name.value] if isinstance(name, Static) else [each for each, _ in _lookups(self.frame.tree)]
        self.program.sought |= dict.fromkeys(patterns, self.place or ("", 0))

    def looked_up(self, owner: Value, name: Value, methods: list[str]) -> str:
        """MISSING if it finds none. Of the methods, it tries only those that match one of these patterns."""
        absent = self.word(Static(words.ABSENT))
        if isinstance(name, Static):
            is_method = any(isinstance(each.own(name.value), METHOD_TYPES) for each in self.program.having(name.value))
            return absent if is_method and not methods else self.word(self.attribute(owner, name.value, absent))
        names = [] if is_namespace(owner) else self.field_names()
        for each, found in _within(owner.value) if is_namespace(owner) else self._written():  # type: ignore[union-attr]
            if not isinstance(found, METHOD_TYPES):
                names.append(each)
            elif any(fnmatch.fnmatchcase(each, pattern) for pattern in methods):
                names.append(each)
                self.program.looked_up.add(each)

        def read(each: str) -> Value:
            try:
                return self.word(self.attribute(owner, each, absent))
            except Unsupported as problem:
                return self.fail(f"NotImplementedError: {problem}")

        return self.by_name(name, names, read, partial(str, absent))

    def by_name(self, name: Value, names: Iterable[str], use: Callable[[str], Value], missing: Thunk | str) -> str:
        cases = [([int(self.word(Static(each)))], partial(use, each)) for each in dict.fromkeys(names)]
        return self.switch(self.runtime(tags.plain, self.word(name)), cases, missing)

    def _written(self) -> Iterator[tuple[str, Any]]:
        return (pair for shape in self.program.instances() for pair in _within(shape.source))

    def is_in_class(self, owner: Value, name: Value) -> str:
        """Whether Python would find the name, other than as a field."""
        test = protocols.class_has if isinstance(name, Static) else protocols.class_has_any
        return self.compare("eq", self.word(self.call(Static(test), [owner, name])), words.TRUE)

    def _class_has(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        x, name = self.word(args[0]), args[1]

        def among(names: Iterable[str]) -> Value:
            if isinstance(name, Static):
                return Static(name.value in names)
            keys = sorted({words.immediate(each) or 0 for each in names})
            return self.switch(self.runtime(tags.plain, self.word(name)), [(keys, partial(Static, True))], no)

        def built_in(left: Sequence[type]) -> Value:
            if not left:
                return no()
            return self.either(self.is_a(x, left[-1]), partial(among, dir(left[-1])), partial(built_in, left[:-1]))

        no = partial(Static, False)
        sought = [each for each in _BUILT_IN_TYPES if not isinstance(name, Static) or hasattr(each, name.value)]
        shapes = self.program.those(_has, name.value) if isinstance(name, Static) else self.program.shapes
        shapes = [*dict.fromkeys([*shapes, *(self.program.instances() if sought else ())])]
        classes = [(shape, _names_in(shape)) for shape in shapes]
        cases: Cases = [([shape], partial(among, names)) for shape, names in classes]
        return self.by_class(x, cases, partial(built_in, sought))


def _names_in(shape: Shape) -> set[str]:
    """Other than its fields."""
    if shape.form == "instance":
        return {name for level in shape.source.__mro__ for name in vars(level)} - {*shape.fields}
    return {*dir(shape.source), *dir(type(shape.source))} if shape.form == "thing" else {*dir(types.FunctionType)}


def _has(shape: Shape, name: str) -> bool:
    return name in _names_in(shape)


def _within(namespace: Any) -> Iterator[tuple[str, Any]]:
    """What an author has written in a class and its bases, or in a module."""
    yield from getattr(namespace, "__members__", {}).items()
    bases = getattr(namespace, "__mro__", ())
    levels = [each for each in bases if is_authors(each) and not each.__module__.startswith(OURS)]
    for level in [namespace] if inspect.ismodule(namespace) else levels:
        for name, found in vars(level).items():
            is_plain = isinstance(found, (*METHOD_TYPES, property, cached_property)) or not hasattr(found, "__get__")
            is_imported = inspect.ismodule(level) and callable(found) and (is_foreign(found) or not is_authors(found))
            is_generated = name.startswith(("__", "_abc", "model_")) or name[0] == name[-1] == "_"
            if is_plain and not (is_imported or is_generated):
                yield name, found


def _lookups(tree: ast.AST) -> Iterator[tuple[str, ast.Call]]:
    """Each call of `getattr` or `hasattr`, after a pattern for its name."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("getattr", "hasattr") and len(node.args) > 1:
            yield _pattern(node.args[1]), node


def _methods_sought(tree: ast.AST) -> Iterator[str]:
    """Patterns for those that it may look up. Each that is allowed for slows every call through a variable."""
    called = {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value):
                called |= {ast.unparse(value)} if value and ast.unparse(target) in called else set()
    for pattern, node in _lookups(tree):
        is_optional = [ast.unparse(each) for each in node.args[2:]] == ["None"]
        if pattern.strip("*") or is_optional or any(ast.unparse(node) in each for each in called):
            yield pattern


def _pattern(name: ast.expr) -> str:
    match name:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(map(_pattern, parts))
        case ast.BinOp(left, ast.Add(), right):
            return _pattern(left) + _pattern(right)
    return "*"
