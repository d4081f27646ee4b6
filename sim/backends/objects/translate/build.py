"""Translates some functions and all that they reach. One is translated again if a class met later would change it."""

import inspect
import types
import zlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from enum import EnumType
from functools import partial
from typing import Any, Final, NamedTuple

from sim.backends.objects import words
from sim.backends.objects.assembly.module import COPIED, RECURSIVE
from sim.backends.objects.generators.lowering import Misplaced
from sim.backends.objects.generators.machine import factory_of
from sim.backends.objects.images import CACHED
from sim.backends.objects.library import protocols
from sim.backends.objects.runtime import caching, engine_calls, memory, objects
from sim.backends.objects.shapes import Shape, Shapes, Unsupported
from sim.backends.objects.sources import definition, is_generator, names_in
from sim.backends.objects.translate.attributes import Cases
from sim.backends.objects.translate.calls import CallForm, source_of
from sim.backends.objects.translate.frames import Frame, Variable
from sim.backends.objects.translate.program import CHANGE, Place, Program
from sim.backends.objects.translate.statements import Statements
from sim.backends.objects.translate.values import Mismatch, Static, Value
from sim.contract.counts import Counted
from sim.contract.decks import Deck

_TEXTS: Final = (".__str__", ".__repr__")
_CHANGES_AHEAD: Final = (
    "this generator changes something or uses rng, and here it would be run to its end at once;"
    " loop over it with `for`, or make it a list"
)
ANSWER: Final = "answer"
ARGUMENTS: Final = 5
"""Every export takes the heap and this many words, and gives a word; or MISSING if it failed."""


class Export(NamedTuple):
    function: Any
    """A class stands for making one of its instances with every field at its start."""
    params: tuple[str, ...]
    may_fail: bool = False
    """What cannot be compiled in it is no reason to refuse the game."""


def translated(
    registry: Shapes, known: Iterable[Shape], exports: Mapping[str, Export], samples: Iterable[Any], first_site: int = 1
) -> Program:
    """`samples` are values like those that the functions will be given, to show their classes."""
    program, texts = Program(registry, known, first_site), dict[str, str]()
    for sample in samples:
        try:
            program.shape("instance", sample) if isinstance(sample, type) else program.meet(sample)
        except Unsupported as problem:
            program.refusals[_place_of(sample if isinstance(sample, type) else type(sample)), str(problem)] = None
    met = None
    while met != (now := (len(program.shapes), len(registry.factories))):
        has_new_factory, met = bool(met and met[1] != now[1]), now
        program.waiting += [
            key for key, name in program.symbols.items() if has_new_factory or program.is_outdated(name)
        ]
        if registry.factories or program.has_own_comparisons:
            _export(program, ANSWER, Export(protocols.answer, ("question", "a", "b")))
        for name, export in exports.items():
            _export(program, name, export)
        while program.waiting:
            key = program.waiting.popleft()
            texts[program.symbols[key]] = _text(program, key)
        program.begin("")  # so that no function is taken to have asked what comes next
    _refuse_changes_ahead(program)
    program.refuse_left_out()
    needed = [ANSWER, *(name for name, export in exports.items() if not export.may_fail)]
    _gather_refusals(program, [f"{name}.inner" for name in needed])
    for name, text in texts.items():
        if len(text) > COPIED and name in _reached(program, program.calls[name]):
            texts[name] = text.replace(" {\n", f" {RECURSIVE} {{\n", 1)
    for name in _recursive(program.calls):
        texts[f"{name}.body"] = texts[name].replace(f'@"{name}"', f'@"{name}.body"', 1)
        texts[name] = _guard(program, name, texts[name])
    program.module.parts.update(texts)
    return program


def _reached(program: Program, start: Iterable[str], is_followed: Callable[[str], bool] = bool) -> list[str]:
    """These functions, and all that they come to call."""
    reached = list(start)
    met = set(reached)
    for name in reached:
        reached += (new := sorted(filter(is_followed, program.calls.get(name, set()) - met)))
        met.update(new)
    return reached


def _refuse_changes_ahead(program: Program) -> None:
    """A call through a variable is not followed, since it may reach any function at all."""
    unknown = {symbol for key, symbol in program.symbols.items() if isinstance(key, CallForm)}
    for name, iterators in program.run_ahead.items():
        for place, called in iterators:
            if CHANGE in _reached(program, called - unknown, lambda each: each not in unknown):
                program.refused[name][place, _CHANGES_AHEAD] = None


def _gather_refusals(program: Program, needed: list[str]) -> None:
    """Any f-string may call any `__str__`, and `getattr` any method. Some are for `show`, so all fail only in play."""
    doubtful = *_TEXTS, *(f".{name}" for name in program.looked_up)
    for name in _reached(program, needed, lambda each: not each.endswith(doubtful)):
        program.refusals |= program.refused[name]


def _place_of(thing: Any) -> Place:
    try:
        if isinstance(thing, types.FunctionType):
            return thing.__code__.co_filename, thing.__code__.co_firstlineno
        return inspect.getfile(thing), inspect.getsourcelines(thing)[1]
    except (OSError, TypeError):
        return "", 0


def _export(program: Program, name: str, export: Export) -> None:
    t, params = Statements(program, f"{name}.inner"), [f"%a{at}" for at in range(ARGUMENTS)]
    function = export.function
    program.begin(t.name)
    if name != ANSWER:
        t.runtime(engine_calls.allow_draws, int("rng" in export.params))
        if ANSWER in program.module.parts:
            t.runtime(memory.set_answer, t.body.op(f'ptrtoint ptr @"own_{ANSWER}" to i64'))
    try:
        result = (
            t.blank(function) if isinstance(function, type) else t.call(Static(function), params[: len(export.params)])
        )
        t.body.give(t.word(result))
    except Mismatch as problem:
        program.refusals[_place_of(function), f"{problem}; it is given {', '.join(export.params)}"] = None
    except Unsupported as problem:
        program.refusals[_place_of(function), str(problem)] = None
    listed = ", ".join(f"i64 {each}" for each in ("%h", *params))
    program.module.parts[t.name] = t.finished(params, "alwaysinline")
    program.module.parts[name] = (
        f'define i64 @"own_{name}"({listed}) nounwind {{\n%r = call {{i64, i1}} @"{t.name}"({listed})\n'
        "%word = extractvalue {i64, i1} %r, 0\n%failed = extractvalue {i64, i1} %r, 1\n"
        f"%result = select i1 %failed, i64 {words.MISSING}, i64 %word\nret i64 %result\n}}"
    )


def _text(program: Program, key: Hashable) -> str:
    t = Statements(program, program.symbols[key])
    program.begin(t.name)
    if isinstance(key, CallForm):
        return _dispatcher(t, key)
    if isinstance(key, CACHED):
        return _cached(t, key.__wrapped__)
    function: Any = key.source[1] if isinstance(key, Shape) else key
    code = key.source[0] if isinstance(key, Shape) else function.__code__
    tree: Any = definition(function, code) if isinstance(key, Shape) else source_of(function)
    cells = code.co_freevars if isinstance(key, Shape) else ()
    outer = {name: Variable(cell=t.runtime(objects.field_at, "%self", at)) for at, name in enumerate(cells)}
    if "__class__" in function.__code__.co_freevars:
        outer.pop("__class__", None)  # super() needs to know it now
    args = {name: f"%a{at}" for at, name in enumerate(names_in(tree).params)}
    hints = {} if isinstance(key, Shape) else function.__annotations__
    t.members |= {word: hints[name] for name, word in args.items() if isinstance(hints.get(name), EnumType)}
    try:
        if is_generator(code):
            function = factory_of(function, code)
            tree = source_of(function)
        t.run_body(Frame(function, tree, outer, lambda value: t.body.give(t.word(value))), args)
    except Misplaced as problem:
        program.refused[t.name][(code.co_filename, problem.line), str(problem)] = None
    return t.finished([*["%self"] * isinstance(key, Shape), *args.values()])


def _cached(t: Statements, function: Any) -> str:
    params = [f"%a{at}" for at in range(len(names_in(source_of(function)).params))]
    args = t.new_tuple(params)
    key = t.runtime(caching.key_of, zlib.crc32(t.name.encode()), args)
    known = t.runtime(caching.recalled, key, args)
    with t.body.when(t.compare("ne", known, words.MISSING)):
        t.body.give(known)
    counts = t.runtime(caching.swap_counts, caching.NOT_NOW)
    result = t.own_call(t.program.symbol(function, function.__name__), params)
    t.runtime(caching.swap_counts, counts)
    t.runtime(caching.remember, key, args, result)
    t.body.give(result)
    return t.finished(params)


def _dispatcher(t: Statements, form: CallForm) -> str:
    """Calls whichever function a value is."""
    params = [f"%a{at}" for at in range(form.count_ + len(form.names))]
    args, named = params[: form.count_], dict(zip(form.names, params[form.count_ :], strict=True))

    def call(shape: Shape) -> Value:
        try:
            return t.call_shape(shape, "%f", args, named)
        except Unsupported as problem:  # a class that is only compared, say, need not be one that can be called
            return t.fail(f"TypeError: {problem}")

    shapes = [
        shape for shape in t.program.shapes if shape.form != "instance" or shape.own("__call__") is not words.ABSENT
    ]
    cases: Cases = [
        ([shape], partial(call, shape))
        for shape in shapes
        if not isinstance(shape.source, types.ModuleType | Counted | Deck)
    ]
    t.body.give(t.word(t.by_class("%f", cases, "TypeError: this value cannot be called")))
    return t.finished(["%f", *params])


def _recursive(calls: Mapping[str, set[str]]) -> list[str]:
    """Enough functions that every circle of calls has one of them."""
    found: dict[str, None] = {}
    state: dict[str, bool] = {}

    def visit(name: str) -> None:
        state[name] = True
        for callee in sorted(calls.get(name, ())):
            if state.get(callee):
                found[callee] = None
            elif callee not in state:
                visit(callee)
        state[name] = False

    for name in sorted(calls):
        if name not in state:
            visit(name)
    return list(found)


def _guard(program: Program, name: str, text: str) -> str:
    """What stands in for the function and counts the depth of calls, so that the stack cannot overflow."""
    head = text.partition("\n")[0]
    params = [each.removeprefix("i64 ") for each in head[head.rindex("(") + 1 : head.rindex(")")].split(", ")[1:]]
    t = Statements(program, name)
    t.runtime(objects.recurse)
    result = t.own_call(f"{name}.body", params)
    t.runtime(memory.ascend)
    t.body.give(result)
    return t.finished(params)
