"""What the runtime's source uses to speak to its compiler."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from sim.backends.llvm import laps

F = TypeVar("F", bound=Callable[..., Any])

Wide = Annotated[int, "i256"]

ATTRIBUTES: dict[Any, str] = {}


def inline(function: F) -> F:
    """A short path that is copied into each caller, in an author's code too."""
    ATTRIBUTES[function] = "alwaysinline"
    return function


def apart(function: F) -> F:
    """A long path, which would make its caller save registers on the short one too."""
    ATTRIBUTES[function] = "noinline"
    return function


def rare(function: F) -> F:
    """A path that is kept out of the way."""
    ATTRIBUTES[function] = "cold noinline"
    return function


@dataclass(frozen=True)
class Instruction:
    """Lines of LLVM, of which the last gives the result. `{0}` is an argument, and `{t}` begins a temporary's name."""

    lines: str
    takes: str = "i64"
    gives: str = "i64"
    needs: str = ""
    """A declaration."""

    def __call__(self, *args: Any) -> Any:
        raise NotImplementedError("the runtime only runs compiled")


def library(name: str, count: int = 1) -> Instruction:
    """A function of fractions, from LLVM or from the C library."""
    given = ", ".join(f"double {{{at}}}" for at in range(count))
    exact = "" if name.startswith("llvm.") else " nobuiltin"
    declared = f"declare double @{name}({', '.join(['double'] * count)}){exact}"
    return Instruction(f"call double @{name}({given})", "double", "double", declared)


def overflow_of(operation: str) -> Instruction:
    name = f"llvm.s{operation}.with.overflow.i64"
    return Instruction(
        f"{{t}}a = call {{{{i64, i1}}}} @{name}(i64 {{0}}, i64 {{1}})\n"
        "{t}b = extractvalue {{i64, i1}} {t}a, 1\nzext i1 {t}b to i64",
        needs=f"declare {{i64, i1}} @{name}(i64, i64)",
    )


below = Instruction("{t}a = icmp ult i64 {0}, {1}\nzext i1 {t}a to i64")
"""Whether 0 <= the first < the second."""
shift_down = Instruction("lshr i64 {0}, {1}")
rotate_down = Instruction(
    "call i64 @llvm.fshr.i64(i64 {0}, i64 {0}, i64 {1})", needs="declare i64 @llvm.fshr.i64(i64, i64, i64)"
)
is_usual = Instruction(
    "call i64 @llvm.expect.with.probability.i64(i64 {0}, i64 1, double 0.875)",
    needs="declare i64 @llvm.expect.with.probability.i64(i64, i64, double)",
)
is_likely = Instruction("call i64 @llvm.expect.i64(i64 {0}, i64 1)", needs="declare i64 @llvm.expect.i64(i64, i64)")
high_product = Instruction(
    "{t}a = zext i64 {0} to i128\n{t}b = zext i64 {1} to i128\n{t}c = mul i128 {t}a, {t}b\n"
    "{t}d = lshr i128 {t}c, 64\ntrunc i128 {t}d to i64"
)
sum_overflows, difference_overflows, product_overflows = map(overflow_of, ("add", "sub", "mul"))


def _of_eight(test: str) -> Instruction:
    """One bit for each of the eight words at an address. The test has them as `{t}w`, and the arguments' copies."""
    lines = ["{t}a = inttoptr i64 {0} to ptr", "{t}w = load <8 x i64>, ptr {t}a, align 8"]
    for at in (each for each in "12" if "{t}." + each in test):
        lines += [f"{{t}}i{at} = insertelement <8 x i64> poison, i64 {{{at}}}, i32 0"]
        lines += [f"{{t}}.{at} = shufflevector <8 x i64> {{t}}i{at}, <8 x i64> poison, <8 x i32> zeroinitializer"]
    return Instruction("\n".join([*lines, test, "{t}y = bitcast <8 x i1> {t}x to i8", "zext i8 {t}y to i64"]))


equal_of_eight = _of_eight("{t}x = icmp eq <8 x i64> {t}w, {t}.1")
odd_of_eight = _of_eight("{t}x = trunc <8 x i64> {t}w to <8 x i1>")
sharing_of_eight = _of_eight("{t}b = and <8 x i64> {t}w, {t}.1\n{t}x = icmp ne <8 x i64> {t}b, zeroinitializer")
"""Those that have a bit in common with a word."""
outside_of_eight = _of_eight("{t}b = sub <8 x i64> {t}w, {t}.1\n{t}x = icmp uge <8 x i64> {t}b, {t}.2")
"""Those that are not in the range with this start and size."""
copy_eight = Instruction(
    "{t}a = inttoptr i64 {0} to ptr\n{t}b = inttoptr i64 {1} to ptr\n{t}w = load <8 x i64>, ptr {t}b, align 8\n"
    "store <8 x i64> {t}w, ptr {t}a, align 8\nadd i64 0, 0"
)
lowest_bit = Instruction("call i64 @llvm.cttz.i64(i64 {0}, i1 false)", needs="declare i64 @llvm.cttz.i64(i64, i1)")
as_bits = Instruction("bitcast double {0} to i64", "double")
from_bits = Instruction("bitcast i64 {0} to double", gives="double")
widen = Instruction("add i256 {0}, 0", "i256", "i256")
ones = Instruction("call i256 @llvm.ctpop.i256(i256 {0})", "i256", "i256", "declare i256 @llvm.ctpop.i256(i256)")
leading_zeros = Instruction(
    "call i256 @llvm.ctlz.i256(i256 {0}, i1 false)", "i256", "i256", "declare i256 @llvm.ctlz.i256(i256, i1)"
)
move_bytes = Instruction(
    "{t}a = inttoptr i64 {0} to ptr\n{t}b = inttoptr i64 {1} to ptr\n"
    "call void @llvm.memmove.p0.p0.i64(ptr {t}a, ptr {t}b, i64 {2}, i1 false)\nadd i64 0, 0",
    needs="declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)",
)
zero_bytes = Instruction(
    "{t}a = inttoptr i64 {0} to ptr\ncall void @llvm.memset.p0.i64(ptr {t}a, i8 0, i64 {1}, i1 false)\nadd i64 0, 0",
    needs="declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)",
)
lap_limit = Instruction(
    f"load atomic i64, ptr @{laps.SYMBOL} monotonic, align 8", needs=f"@{laps.SYMBOL} = external global i64"
)
call_own = Instruction(
    "{t}a = inttoptr i64 {0} to ptr\ncall i64 {t}a(i64 {1}, i64 {2}, i64 {3}, i64 {4}, i64 {5}, i64 {6})",
)
"""Call one of an author's functions by its address, with the heap and five words."""
floor, ceiling, nearest, square_root = (library(f"llvm.{name}.f64") for name in ("floor", "ceil", "rint", "sqrt"))
copy_sign, fused_multiply_add = library("llvm.copysign.f64", 2), library("llvm.fma.f64", 3)
remainder, real_power = library("fmod", 2), library("pow", 2)
exponential, logarithm, binary_logarithm, hyperbolic_tangent = map(library, ("exp", "log", "log2", "tanh"))
