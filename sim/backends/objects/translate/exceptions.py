"""`raise`, `try` and `with`. A failure of the runtime is only a message, which a handler turns into an object."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

from sim.backends.objects.assembly.body import Loop
from sim.backends.objects.generators import iterators
from sim.backends.objects.generators.lowering import OURS, without_with
from sim.backends.objects.runtime import raising
from sim.backends.objects.translate.arguments import SPREAD
from sim.backends.objects.translate.emitter import NONE
from sim.backends.objects.translate.frames import MISSING, Variable
from sim.backends.objects.translate.patterns import Patterns
from sim.backends.objects.translate.values import Static, Value

CATCHABLE: Final = IndexError, KeyError, ValueError, ZeroDivisionError, AttributeError, AssertionError, StopIteration
"""Of the runtime's failures. Any other may be a limit of ours, where Python would go on, so it stops the game."""
FALLS, RETURNS, BREAKS, CONTINUES, FAILS = range(5)


class Caught(NamedTuple):
    error: str
    problem: str
    site: str


class Exceptions(Patterns):
    def run_raise(self, error: ast.expr | None) -> None:
        if error is None:
            self._again(self.frame.handling[-1]) if self.frame.handling else self.fail("RuntimeError: nothing to raise")
            return
        kind, args = (error.func, error.args) if isinstance(error, ast.Call) else (error, [])
        if (
            self.program.registry.of("instance", StopIteration) not in self.program.instances(StopIteration)
            or self._is_library
        ):
            self.stop(ast.unparse(kind), args[0] if args else None)
            return
        if isinstance(error, ast.Call) and not any(isinstance(each, ast.Starred) for each in args):
            named = {each.arg or SPREAD: self.value(each.value) for each in error.keywords}
            made = self.call(self.value(kind), [self._argument(each) for each in args], named)
        else:
            made = self.value(error)
        made = self.call(made, []) if isinstance(made, Static) and isinstance(made.value, type) else made
        if isinstance(kind, ast.Name) and kind.id in self.frame.names:  # it has the message that it was made with
            self.runtime(raising.throw_again, self.word(made), self.program.module.address_of("Exception: raised here"))
        else:
            text = _message(ast.unparse(kind), args[0] if args else None)
            self.runtime(raising.throw, self.word(made), self.program.module.address_of(text))
        self.body.jump(self.failure())

    def _argument(self, node: ast.expr) -> Value:
        """A message is seldom read, so one that cannot be worded here is only left out."""
        if not isinstance(node, ast.JoinedStr):
            return self.value(node)
        text, failed = self.body.variable(), self.body.label()
        depth, counts = self.runtime(raising.depth_of), self.runtime(raising.counts_now)
        with self.block() as after:
            with self.failing_to(failed):
                self.body.put(text, self.word_of(node))
            self.body.jump(after)
            self.body.place(failed)
            self.runtime(raising.recover, 0, depth, counts)
            self.body.put(text, MISSING)
        return self.body.get(text)

    @property
    def _is_library(self) -> bool:
        return str(self.frame.function.__module__).startswith("sim.backends.objects.library")

    def stop(self, error: str, message: ast.expr | None) -> None:
        """Playing the step again in plain Python gives the rest of the message."""
        self.fail(_message(error, message))

    def _again(self, caught: Caught) -> None:
        self.runtime(raising.restore, *caught)
        self.body.jump(self.failure())

    def run_with(self, node: ast.With) -> None:
        def fresh() -> str:
            name = f"<with {len(self.frame.names)}>"
            self.frame.names[name] = self.declare(name, self.frame.tree)
            return name

        self.frame.names[OURS] = Variable(fixed=Static(iterators))
        self.run(without_with(node, fresh))

    def _catch(self, label: str, depth: str, counts: str) -> Caught:
        """The code at `label`, where failures go."""
        self.body.place(label)
        self._note(raising.note_site, self.body.get(self._site))
        problem, site = self.runtime(raising.problem_of), self.runtime(raising.site_of)
        cases = [
            ([int.from_bytes(cls.__name__.encode()[:8], "little")], partial(self.blank, cls, {"args": MISSING}))
            for cls in CATCHABLE
        ]
        made = self.runtime(raising.thrown)
        error = self.either(
            self.compare("ne", made, 0),
            partial(str, made),
            partial(self.switch, self.runtime(raising.first_letters), cases, partial(str, NONE)),
        )
        self.body.leave_if(self.compare("eq", error, NONE), self.failure())
        self.runtime(raising.recover, error, depth, counts)
        return Caught(error, problem, site)

    def run_try(self, node: ast.Try) -> None:
        self.program.shape("instance", StopIteration)
        if node.finalbody:
            self._finally([ast.copy_location(ast.Try(node.body, node.handlers, node.orelse, []), node)], node.finalbody)
            return
        if not node.handlers:
            self.run(node.body)
            return
        body, failed = self.body, self.body.label()
        depth, counts = self.runtime(raising.depth_of), self.runtime(raising.counts_now)
        with self.block() as after:
            with self.failing_to(failed):
                self.run(node.body)
            self.run(node.orelse)
            body.jump(after)
            caught = self._catch(failed, depth, counts)
            for handler in node.handlers:
                self.frame.line = handler.lineno
                with self.block() as otherwise, self.branch():
                    if handler.type:
                        body.leave_unless(self.is_instance(caught.error, self.value(handler.type)), otherwise)
                    self._handle(handler, caught)
                    body.jump(after)
            self._again(caught)

    def _handle(self, handler: ast.ExceptHandler, caught: Caught) -> None:
        if handler.name:
            self.store(handler.name, caught.error)
        self.frame.handling.append(caught)
        self.run(handler.body)
        self.frame.handling.pop()

    def _finally(self, statements: Sequence[ast.stmt], final: Sequence[ast.stmt]) -> None:
        body, frame = self.body, self.frame
        way, result, held = body.variable(), body.variable(), [body.variable() for _ in Caught._fields]
        labels = [body.label() for _ in range(FAILS + 1)]

        def give(value: Value) -> None:
            body.put(result, self.word(value))
            body.jump(labels[RETURNS])

        depth, counts = self.runtime(raising.depth_of), self.runtime(raising.counts_now)
        inner = replace(frame, on_return=give, loops=[Loop(labels[CONTINUES], labels[BREAKS])])
        with self.failing_to(labels[FAILS]), self.inside(inner):
            self.run(statements)
        with self.block() as ending:
            for number, label in enumerate(labels):
                if number == FAILS:
                    for variable, word in zip(held, self._catch(label, depth, counts), strict=True):
                        body.put(variable, word)
                else:
                    body.place(label)
                body.put(way, str(number))
                body.jump(ending)
        self.run(final)
        for number, target in zip((CONTINUES, BREAKS), self.loops[-1] if self.loops else ()):
            body.leave_if(self.compare("eq", body.get(way), number), target)
        with body.when(self.compare("eq", body.get(way), RETURNS)):
            frame.on_return(body.get(result))
        with body.when(self.compare("eq", body.get(way), FAILS)):
            self._again(Caught(*map(body.get, held)))


def _message(error: str, message: ast.expr | None) -> str:
    return f"{error}: {message.value!s}" if isinstance(message, ast.Constant) else error
