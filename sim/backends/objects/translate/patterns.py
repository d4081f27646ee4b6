"""The `match` statement."""

import ast
from collections.abc import Sequence

from sim.backends.objects import words
from sim.backends.objects.runtime import comparing, lists, methods, objects, tags
from sim.backends.objects.shapes import Unsupported, is_foreign
from sim.backends.objects.translate.expressions import Expressions
from sim.backends.objects.translate.frames import MISSING
from sim.backends.objects.translate.values import Static


class Patterns(Expressions):
    def run_match(self, node: ast.Match) -> None:
        subject = self.word_of(node.subject)
        with self.block() as after:
            for case in node.cases:
                self.frame.line = case.pattern.lineno
                with self.block() as otherwise, self.branch():
                    self.fit(case.pattern, subject, otherwise)
                    if case.guard:
                        self.require(case.guard, otherwise)
                    self.run(case.body)
                    self.body.jump(after)

    def fit(self, pattern: ast.pattern, x: str, otherwise: str) -> None:
        """As Python does, give the names their values only once the whole pattern fits."""
        found = {name: self.body.variable() for name in _captures(pattern)}
        self._fit(pattern, x, otherwise, found)
        for name, variable in found.items():
            self.store(name, self.body.get(variable))

    def _fit(self, pattern: ast.pattern, x: str, otherwise: str, found: dict[str, str]) -> None:
        body = self.body
        match pattern:
            case ast.MatchValue(value):
                body.leave_unless(self.holds(comparing.equal, x, self.word_of(value)), otherwise)
            case ast.MatchSingleton(value):
                body.leave_unless(self.compare("eq", x, self.word(Static(value))), otherwise)
            case ast.MatchAs(inner, name):
                if inner:
                    self._fit(inner, x, otherwise, found)
                if name:
                    body.put(found[name], x)
            case ast.MatchOr(options):
                with self.block() as fits:
                    for option in options:
                        with self.block() as next_option:
                            self._fit(option, x, next_option, found)
                            body.jump(fits)
                    body.jump(otherwise)
            case ast.MatchSequence(parts):
                self._fit_items(parts, x, otherwise, found)
            case ast.MatchMapping(keys, parts, None):
                body.leave_unless(self.is_instance(x, Static(dict)), otherwise)
                for key, part in zip(keys, parts, strict=True):
                    item = self.runtime(methods.get, x, self.word_of(key), words.MISSING)
                    body.leave_if(self.compare("eq", item, words.MISSING), otherwise)
                    self._fit(part, item, otherwise, found)
            case ast.MatchClass():
                self._fit_fields(pattern, x, otherwise, found)
            case _:
                self.refuse("`**` in a pattern cannot be compiled; name the whole dict with `as`")

    def _fit_items(self, parts: Sequence[ast.pattern], x: str, otherwise: str, found: dict[str, str]) -> None:
        body = self.body
        star = next((at for at, part in enumerate(parts) if isinstance(part, ast.MatchStar)), len(parts))
        body.leave_unless(self.holds(tags.is_sequence, x), otherwise)
        count, starred = self.runtime(objects.count_of, x), star < len(parts)
        body.leave_unless(self.compare("sge" if starred else "eq", count, len(parts) - starred), otherwise)
        for at, part in enumerate(parts):
            if not isinstance(part, ast.MatchStar):
                place = at if at < star else body.op(f"add i64 {count}, {at - len(parts)}")
                self._fit(part, self.runtime(objects.item_at, x, place), otherwise, found)
            elif part.name:
                body.put(found[part.name], self.runtime(lists.between, x, at, len(parts) - at - 1))

    def _fit_fields(self, pattern: ast.MatchClass, x: str, otherwise: str, found: dict[str, str]) -> None:
        cls = self.value(pattern.cls)
        self.body.leave_unless(self.is_instance(x, cls), otherwise)
        assert isinstance(cls, Static)
        if is_foreign(cls.value):
            for part in pattern.patterns:
                self._fit(part, x, otherwise, found)
            return
        self.program.shape("instance", cls.value)
        by_place = getattr(cls.value, "__match_args__", ())
        if len(pattern.patterns) > len(by_place):
            raise Unsupported(
                f"{cls.value.__name__} has no {len(pattern.patterns)} fields to match by place; name them"
            )
        names = [*by_place[: len(pattern.patterns)], *pattern.kwd_attrs]
        for name, part in zip(names, [*pattern.patterns, *pattern.kwd_patterns], strict=True):
            is_declared = name in self.program.shape("instance", cls.value).fields or hasattr(cls.value, name)
            value = self.word(self.attribute(x, name, None if is_declared else MISSING))
            self.body.leave_unless(self.compare("ne", value, MISSING), otherwise)
            self._fit(part, value, otherwise, found)


def _captures(pattern: ast.pattern) -> list[str]:
    names = [node.name for node in ast.walk(pattern) if isinstance(node, ast.MatchAs | ast.MatchStar)]
    return list(dict.fromkeys(filter(None, names)))
