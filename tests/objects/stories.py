"""Random programs of generators and exceptions. Each gives a log of all that it did."""

import sys
from random import Random

from tests.objects.oracle import Programs

TOP = """
import contextlib
class Foul(Exception):
    pass
class Renege(Foul):
    def __init__(self, seat):
        super().__init__("renege")
        self.seat = seat
class Phase:
    def __init__(self, log, swallows):
        self.log, self.swallows = log, swallows
    def __enter__(self):
        self.log.append("in")
        return len(self.log)
    def __exit__(self, kind, error, trace):
        self.log.append(kind is None)
        return self.swallows
@contextlib.contextmanager
def boost(log):
    log.append("up")
    try:
        yield 2
    finally:
        log.append("down")
def noted(log, x):
    log.append(x)
    return x
def drive(generator, log):
    try:
        item = next(generator)
        for turn in range(40):
            log.append(item)
            item = generator.throw(Foul()) if turn % 11 == 10 else generator.send(turn * 7 % 4)
    except StopIteration as end:
        log.append(("end", end.value))
    except (Foul, LookupError, ArithmeticError) as error:
        log.append(("failed", isinstance(error, Foul), isinstance(error, LookupError)))
    return list(log)
"""
ERRORS = "Foul", "Renege", "IndexError", "LookupError", "ZeroDivisionError", "(KeyError, Foul)", "Exception"


class Writer:
    def __init__(self, rng, callees):
        self.rng, self.callees = rng, callees

    def number(self, asks, depth=2):
        forms = ["a", "b", "c", "1", "2", "0", "len(row)"]
        if depth:
            forms += ["({} + {}) % 5", "noted(log, {})", "row[{}]", "(6 // {})", "({} if {} else {})", "({} and {})"]
            forms += ["({} or {})", "int({} < {} <= {})", "max({}, {})", "[{}, {}][a % 2]", "dict(k={}, j={})['k']"]
            forms += ["(yield {})"] * 4 * asks + [f"(yield from {name}(log, {{}}))" for name in self.callees] * asks
        form = self.rng.choice(forms)
        return form.format(*(self.number(asks, depth - 1) for _ in range(form.count("{}"))))

    def block(self, asks, depth, in_loop):
        return [line for _ in range(self.rng.randint(1, 3)) for line in self.statement(asks, depth, in_loop)]

    def statement(self, asks, depth, in_loop):
        rng, name = self.rng, self.rng.choice("abc")

        def n():
            return self.number(asks)

        def under(head, asks=asks, in_loop=in_loop):
            return [head, *(f"    {line}" for line in self.block(asks, depth - 1, in_loop))]

        def perhaps(head, **how):
            return under(head, **how) if rng.random() < 0.4 else []

        simple = [f"{name} = {n()}", f"{name} += {n()}", f"log.append({n()})", f"row[{name} % 2] += {n()}"]
        simple += [f"a, b = {n()}, {n()}", "log.append((lambda: a + c)())", f"row[0] = {n()}"] + [f"yield {n()}"] * asks
        leaving = [f"return {n()}", "raise Foul('no')", f"raise Renege({name})", *["break", "continue"] * in_loop]
        kind = rng.randrange(9) if depth else rng.randrange(2) * (rng.random() < 0.3)
        if kind in (0, 8):
            return [rng.choice(simple)]
        if kind == 1:
            return [f"if {n()}:", f"    {rng.choice(leaving)}"]
        if kind == 2:
            return under(f"if {n()}:") + perhaps(f"elif {n()}:") + perhaps("else:")
        if kind == 3:
            source = rng.choice(
                ["row", f"range({n()} % 3)", "reversed(row)", "(x for x in row if x != b)", "map(abs, row)"]
            )
            pairs = rng.choice(["enumerate(row)", "zip(row, itertools.count())", "dict(enumerate(row)).items()"])
            head = rng.choice([f"for {name} in {source}:", f"for a, b in {pairs}:"])
            return under(head, in_loop=True) + perhaps("else:")
        if kind == 4:
            return under(f"while noted(log, len(log)) < 25 and {n()}:", in_loop=True) + perhaps("else:")
        if kind == 5:
            lines = under("try:") + under(f"except {rng.choice(ERRORS)}:") + ["    raise"] * (rng.random() < 0.2)
            lines += ["except Renege as error:", "    c = error.seat"] * (rng.random() < 0.3)
            return lines + perhaps("else:") + perhaps("finally:", asks=False, in_loop=False)
        if kind == 6:
            managers = [
                f"Phase(log, {rng.random() < 0.5}) as {name}",
                "boost(log)",
                "contextlib.suppress(Foul, IndexError)",
            ]
            return under(f"with {', '.join(rng.sample(managers, rng.randint(1, 2)))}:")
        cases = [
            line for pattern in ("0", "1 | 2 if a", "c")[: rng.randint(1, 3)] for line in under(f"case {pattern}:")
        ]
        return [f"match {n()}:", *(f"    {line}" for line in cases)]


def explore(seed, count=6):
    """How many gave Python's answer. Every third has exceptions alone."""
    rng, texts, bodies, generators = Random(seed), [], [], []
    for number in range(count):
        asks = number % 3 != 2
        lines = ["b, c, row = 1, 2, [1, 0, 2]", *Writer(rng, generators[-2:]).block(asks, 3, False), "return a + b"]
        lines[1:1] = ["yield a"] * asks
        texts.append(f"def g{number}(log, a):\n    " + "\n    ".join(lines))
        generators += [f"g{number}"] * asks
        plain = f"try:\n    log.append(g{number}(log, a))\nexcept (Foul, LookupError, ArithmeticError):\n    pass\nreturn log"
        bodies.append("log = []\n" + (f"return drive(g{number}(log, a), log)" if asks else plain))
    programs = Programs(bodies, "a", "\n".join([TOP, *texts]))
    found = []
    for which, text in enumerate(texts):
        for a in range(4):
            try:
                found.append(programs.compare(which, [a]))
            except AssertionError as error:
                raise AssertionError(f"{error}\n{text}") from None
    return found.count("the same answer")


if __name__ == "__main__":
    print(sum(explore(seed) for seed in range(int(sys.argv[1]))), "runs gave Python's answer")
