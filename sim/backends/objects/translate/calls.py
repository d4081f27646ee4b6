"""Calls of functions and classes that are known, and of those that a variable holds."""

import ast
import contextlib
import dataclasses
import inspect
import types
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, Flag
from functools import cached_property, partial
from typing import Any, Final, NamedTuple

from sim.backends.objects import words
from sim.backends.objects.assembly.word_level import signature
from sim.backends.objects.generators import iterators
from sim.backends.objects.images import CACHED, is_thing
from sim.backends.objects.library import HEAP, containers
from sim.backends.objects.runtime import lists, memory, methods, objects
from sim.backends.objects.shapes import Shape, Unsupported, is_foreign, is_written
from sim.backends.objects.sources import TREES, Definition, definition, inner_code, is_generator, is_named_as, own_nodes
from sim.backends.objects.translate.arguments import (
    SPREAD,
    Arguments,
    Named,
    Param,
    defaults_of,
    signature_for,
    signature_of,
)
from sim.backends.objects.translate.emitter import NONE
from sim.backends.objects.translate.frames import Frame, Variable
from sim.backends.objects.translate.lifetimes import can_be_in_place, gives_iterator, is_read_once
from sim.backends.objects.translate.values import Consumer, Items, Lazy, Mismatch, Rest, Static, Value
from sim.contract.play import Ask
from sim.contract.records import Record, blank_fields

MOST_SPREAD: Final = 8
_NO_SOURCE: Final = "this function cannot be compiled; write it with `def`, on lines of its own"
_MANAGING: Final = contextlib.contextmanager(iter).__code__


class CallForm(NamedTuple):
    """A call through a variable."""

    count_: int
    names: tuple[str, ...]


def source_of(function: Any) -> Definition:
    name, tree = getattr(function, "__name__", function), None
    if isinstance(function, types.FunctionType):
        home = types.SimpleNamespace(__module__=function.__globals__.get("__name__"))
        if is_foreign(home) and not is_foreign(function):
            raise Unsupported(f"{name}() has a decorator from {home.__module__} that cannot be compiled; remove it")
        tree = definition(function)
    if tree is None and name == "__init__":
        raise Unsupported("the __init__ that @dataclass writes cannot be called by name; write __post_init__ instead")
    if tree is None:
        raise Unsupported(f"the source of {name} was not found; write it with `def`, in a file")
    return tree


def has_init_var(cls: Any) -> bool:
    fields = {each.name for each in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else None
    return fields is not None and not signature_for(cls).parameters.keys() <= fields


class Calls(Arguments):
    @abstractmethod
    def call_built_in(self, function: Any, args: Sequence[Value], named: Named) -> Value | None: ...

    @abstractmethod
    def call_method(self, owner: Value, name: str, args: Sequence[Value], named: Named) -> Value: ...

    def call(self, callee: Value, args: Sequence[Value], named: Named | None = None) -> Value:
        named = named or {}
        function: Any = callee.value if isinstance(callee, Static) else None
        if isinstance(function, types.MethodType | types.BuiltinMethodType) and not is_thing(function):
            result = self.call_built_in(function, args, named)
            if result is None and isinstance(function, types.MethodType):
                return self.call(Static(function.__func__), [Static(function.__self__), *args], named)
            if result is None and isinstance(function.__self__, type):
                raise Unsupported(f"{function.__qualname__}() cannot be compiled; write it out")
            return result or self.call_method(Static(function.__self__), function.__name__, args, named)
        if not is_thing(function):
            form = CallForm(len(args), tuple(named))
            given = [self.word(each) for each in (callee, *args, *named.values())]
            return self.own_call(self.program.symbol(form, "call"), given)
        if (result := self.call_built_in(function, args, named)) is not None:
            return result
        if isinstance(function, type):
            return self.construct(function, args, named)
        if isinstance(function, CACHED):
            return self.call_cached(function, args, named)
        if str(function.__module__).startswith("sim.backends.objects.runtime."):
            return self.call_runtime(function, args, named)
        return self.call_function(function, args, named)

    def call_runtime(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        form = signature_for(function)
        if SPREAD in named:
            raise Mismatch("`**` cannot be compiled in a call of this built-in; name each argument")
        heap = [Static(HEAP)] * ("h" in form.parameters and not (args and getattr(args[0], "value", None) is HEAP))
        given = self.bound(function.__name__, form, [*heap, *args], named)
        names = [name for name in signature(function)[0] if name != "h"]
        values = [self.forced(given[name]) if name in given else form.parameters[name].default for name in names]
        result = self.runtime(function, *values)
        return self.as_word(self.compare("ne", result, 0)) if form.return_annotation is bool else result

    def call_cached(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        inner = function.__wrapped__
        if not isinstance(inner, types.FunctionType) or gives_iterator(inner):
            raise Unsupported("only a plain function can be cached; have it return a tuple, or remove the cache")
        source_of(inner)
        self.program.bindings.of_function(inner)
        form = signature_for(inner)
        given = self.completed(form, self.bound(inner.__name__, form, args, named), Static)
        return self.own_call(self.program.symbol(function, inner.__name__), map(self.word, given.values()))

    def call_function(self, function: Any, args: Sequence[Value], named: Named) -> Value:
        if getattr(function, "__code__", None) is _MANAGING:
            return self.construct(
                iterators.Managed, [self.word(self.call(Static(function.__wrapped__), args, named))], {}
            )
        tree, form = source_of(function), signature_for(function)
        self.program.bindings.of_function(function)
        given = self.completed(form, self.bound(function.__name__, form, args, named), Static)
        ours = str(function.__module__).startswith("sim.backends.objects.library.")
        lazily = {name for name, each in form.parameters.items() if ours and "Iterable" in str(each.annotation)}
        for name, value in given.items():
            if isinstance(value, Lazy) and name not in lazily:
                body = tree.body if isinstance(tree.body, list) else [tree.body]
                if not (ours or value.kept) and is_read_once(tree, name, body) and not self.is_inside(tree):
                    lazily.add(name)
                else:
                    given[name] = self.forced(value) if ours else self.word(value)
        if is_generator(function) and function.__name__ == "__iter__":
            return self.resumable(function, given)
        if is_generator(function) and not ours:
            return self.generator(function, tree, {}, given, partial(self.resumable, function, given))
        if gives_iterator(function):
            return self.generated(function, tree, {}, given)
        if lazily:
            return self.in_place(function, tree, given)
        return self.own_call(self.program.symbol(function, function.__name__), map(self.word, given.values()))

    def run_body(self, frame: Frame, args: Named) -> None:
        with self.branch():
            self.open_frame(frame, args)
            with self.inside(frame):
                tree = frame.tree
                self.run(
                    tree.body if isinstance(tree, ast.FunctionDef) else [ast.copy_location(ast.Return(tree.body), tree)]
                )
                frame.on_return(NONE)

    def in_place(self, function: Any, tree: Definition, args: Named) -> Value:
        result = self.body.variable()
        with self.block() as after:

            def give(value: Value) -> None:
                self.body.put(result, self.word(value))
                self.body.jump(after)

            self.run_body(Frame(function, tree, {}, give, None, self.frame), args)
        return self.body.get(result)

    def is_inside(self, tree: Definition) -> bool:
        frame: Frame | None = self.frame
        while frame and frame.tree is not tree:
            frame = frame.caller
        return frame is not None

    def resumable(self, function: Any, given: Named) -> str:
        self.program.shape("instance", iterators.Resumable)
        return self.own_call(self.program.symbol(function, function.__name__), map(self.word, given.values()))

    def generator(
        self, function: Any, tree: Definition, outer: Mapping[str, Variable], args: Named, make: Callable[[], str]
    ) -> Lazy:
        """An author's. Where it can be, its loop is written in place, which is faster than making it."""
        place = function.__code__.co_filename, tree.lineno
        if self.is_inside(tree) or not can_be_in_place(tree):
            return Lazy(lambda consumer: self.each(make(), consumer), place=place, resumable=make)
        return dataclasses.replace(self.generated(function, tree, outer, args), resumable=make)

    def generated(self, function: Any, tree: Definition, outer: Mapping[str, Variable], args: Named) -> Lazy:
        if self.is_inside(tree):
            raise Unsupported(
                "a function that gives an iterator made from its own cannot be compiled; use `yield from`"
            )
        caller, place = self.frame, (function.__code__.co_filename, tree.lineno)
        if not any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own_nodes(tree)):
            given: list[Value] = []  # it only returns an iterator, so its own code runs now
            self.run_body(Frame(function, tree, dict(outer), given.append, None, caller), args)
            return Lazy(partial(self.each, given[0]), place=place, resumable=getattr(given[0], "resumable", None))

        def run(consumer: Consumer) -> None:
            with self.block() as after:
                self.run_body(
                    Frame(function, tree, dict(outer), lambda _: self.body.jump(after), consumer, caller), args
                )

        if view := containers.VIEWS.get(function):
            return Lazy(run, partial(self.runtime, methods.view_of, self.word(args["table"]), view))
        return Lazy(run, place=place)

    def call_inner_generator(self, tree: ast.FunctionDef, args: Sequence[Value], named: Named) -> Lazy:
        form = signature_of(tree, defaults_of(tree))
        given = self.completed(form, self.bound(tree.name, form, args, named), self.value)
        given = {name: self.word(value) for name, value in given.items()}
        words_given = [self.word(each) for each in (self.load(tree.name), *given.values())]
        shape = self.program.shape("closure", (self.code_of(tree), self.frame.function))

        def make() -> str:
            return self.own_call(self.program.symbol(shape, tree.name), words_given)

        return self.generator(self.frame.function, tree, self.frame.names, given, make)

    def call_spread(self, call: Any, items: str) -> Value:
        """`call` takes the arguments, whose number is not known until the list is made."""

        def with_so_many(count: int) -> Any:
            args: list[Value] = [self.runtime(objects.item_at, items, at) for at in range(min(count, MOST_SPREAD))]
            if count > MOST_SPREAD:
                args.append(Rest(self.runtime(lists.slice_of, items, MOST_SPREAD << 2, NONE, NONE)))
            return self.escaping(call(args))

        cases = [([count], partial(with_so_many, count)) for count in range(MOST_SPREAD + 1)]
        return self.switch(self.runtime(objects.count_of, items), cases, partial(with_so_many, MOST_SPREAD + 1))

    def code_of(self, tree: Definition) -> types.CodeType | None:
        """Of an inner function. Python drops code that cannot be reached."""
        function = self.frame.function
        ours = function.__globals__.get(TREES, {})
        namesakes = [each for each in inner_code(function.__code__) if is_named_as(tree, each) or each in ours]
        code = next((each for each in namesakes if definition(function, each) is tree), None)
        if code is None and not all(definition(function, each) for each in namesakes):
            raise Unsupported(_NO_SOURCE)
        return code

    def closure(self, tree: Definition) -> str:
        """A function that is made here: the cells of the variables that it uses, and its defaults."""
        function, code = self.frame.function, self.code_of(tree)
        if code is None:
            return self.fail(f"NotImplementedError: {_NO_SOURCE}")
        outermost = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        cells = [
            self.frame.names[name].cell if name in self.frame.names else self.word(Static(outermost[name]))
            for name in code.co_freevars
        ]
        defaults = [self.value(node) for node in defaults_of(tree)]
        shape = self.program.shape("closure", (code, function))
        made = self.new_record(shape, [*cells, self.word(Items(defaults) if defaults else Static(()))])
        self.closures |= {} if defaults else {made: shape}
        return made

    def call_shape(self, shape: Shape, callee: str, args: Sequence[Value], named: Named) -> Value:
        """Call a value of this shape."""
        if shape.form == "thing":
            return self.escaping(self.call(Static(shape.source), args, named))
        if shape.form == "method":
            owner = self.runtime(objects.field_at, callee, 0)
            return self.escaping(self.call_method(owner, shape.source, args, named))
        if shape.form == "partial":
            function, *held = (self.runtime(objects.field_at, callee, at) for at in range(len(shape.fields)))
            count, names = shape.source
            if count + len(args) > MOST_SPREAD:
                raise Mismatch("too many arguments")
            return self.call(
                function, [*held[:count], *args], dict(sorted({**dict(zip(names, held[count:])), **named}.items()))
            )
        if shape.form == "instance":
            return self.call(Static(shape.own("__call__")), [callee, *args], named)
        code, outer = shape.source
        tree: Any = definition(outer, code)
        form = signature_of(tree, range(len(defaults_of(tree))))
        defaults = self.runtime(objects.field_at, callee, len(shape.fields) - 1)
        given = self.bound(code.co_name, form, args, named)
        values = self.completed(form, given, lambda at: self.runtime(objects.item_at, defaults, at))
        return self.own_call(self.program.symbol(shape, code.co_name), [callee, *map(self.word, values.values())])

    def construct(self, cls: Any, args: Sequence[Value], named: Named) -> Value:
        if issubclass(cls, Flag):
            return self.call(Static(self.program.shape("instance", cls).own("_of")), args, named)
        if issubclass(cls, Enum):
            return self.call(Static(containers.member_of), [Static(tuple(cls)), *args], named)
        if hasattr(cls, "model_fields"):
            raise Unsupported(f"{cls.__name__}(...) cannot be made during a game; use a dataclass")
        shape = self.program.shape("instance", cls)
        if inspect.isabstract(cls):
            return self.fail(f"TypeError: {cls.__name__} is abstract")
        if cls is Ask:  # its options are listed at once
            self.program.asks_in_secret |= len(args) > 2 or "secret" in named
            args, named = [*map(self.forced, args)], {name: self.forced(each) for name, each in named.items()}
        is_error = issubclass(cls, BaseException)
        start: dict[str, Value] = {"args": Items(list(args)), "value": args[0] if args else NONE} if is_error else {}
        if is_error and not isinstance(cls.__init__, types.FunctionType):
            return self.blank(cls, start)
        if is_written(cls.__init__) and cls.__init__ is not Record.__init__:
            made = self.blank(cls, {"args": start["args"]} if is_error else {})
            self.call(Static(cls.__init__), [made, *args], named)
            return made
        if cls.__init__ is Record.__init__:
            form = inspect.Signature([Param(name, Param.POSITIONAL_OR_KEYWORD, default=None) for name in shape.fields])
            return self.blank(cls, self.bound(cls.__name__, form, args, named))
        form = signature_for(cls)
        given = self.bound(cls.__name__, form, args, named)
        if shape.is_tuple:
            return self.new_record(shape, [self.word(each) for each in self.completed(form, given, Static).values()])
        fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
        if has_init_var(cls):
            raise Unsupported(f"{cls.__name__} has an InitVar, which cannot be compiled; make it a field")
        for each in fields:
            if each.default_factory is not dataclasses.MISSING:
                given[each.name] = self.given_or(given, each.name, partial(self.call, Static(each.default_factory), []))
            elif each.default is not dataclasses.MISSING:
                given[each.name] = self.given_or(given, each.name, partial(Static, each.default))
        made = self.blank(cls, given)
        if hasattr(cls, "__post_init__"):
            self.call(Static(cls.__post_init__), [made])
        return made

    def blank(self, cls: type, given: Named | None = None) -> str:
        """A new instance, with these fields. A Record's others start at zero; any other class's at its own value."""
        shape, given = self.program.shape("instance", cls), given or {}
        zeros = blank_fields(cls) if issubclass(cls, Record) else {}
        parts = []
        for name in shape.fields:
            is_unset = isinstance(shape.own(name), types.MemberDescriptorType | cached_property)
            usual = words.ABSENT if is_unset else shape.own(name)
            start = partial(self.fresh, zeros[name]) if name in zeros else partial(Static, usual)
            parts.append(self.word(self.given_or(given, name, start)))
        made = self.new_record(shape, parts)
        for at, name in enumerate(shape.fields):
            if isinstance(shape.own(name), types.FunctionType) and name not in {*given, *zeros}:
                method = self.new_record(self.program.shape("partial", (1, ())), [parts[at], made])
                self.runtime(objects.fill_field, made, at, method)
        return made

    def fresh(self, value: Any) -> str:
        """A copy that can be changed."""
        if type(value) is list and not value:
            return self.runtime(memory.new_list, 2 * memory.SLACK)
        word = self.word(Static(value))
        if words.immediate(value) is not None:
            return word
        flat = type(value) is list and all(words.immediate(item) is not None for item in value)
        if flat:
            return self.runtime(lists.copy_of, word)
        return self.runtime(methods.shallow_copy if not value and type(value) in (dict, set) else objects.thawed, word)
