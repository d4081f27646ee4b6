"""`python -m benchmarks.profile GAME BOTS` shows which functions a run spends its time in; or a training, for `train`.

It needs Linux's `perf` and binutils. The code is compiled as usual but with debugging records, so that a sample in an
inlined function counts for that function and for each one that it was inlined into.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from numba.core import compiler, debuginfo, errors

import sim
from benchmarks.timing import heading, row, sized
from sim.backends.llvm import cache
from sim.experiments.options import Options, one_arm
from sim.learning.training import Progress, TrainingState, begin, train_stage

SECONDS = 5
SHOWN = 45


class Debugging(compiler.Flags):  # type: ignore[misc]
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.debuginfo = self.dbg_directives_only = True


def keep_inlined_names() -> None:
    """Numba's own choices either lose the inlined functions or change the code."""
    usual = debuginfo.DIBuilder._di_compile_unit

    def unit(builder: Any) -> Any:
        builder.emission_kind = "FullDebug"
        return usual(builder)

    compiler.Flags, debuginfo.DIBuilder._di_compile_unit = Debugging, unit
    warnings.simplefilter("ignore", errors.NumbaDebugInfoWarning)


def output(*command: object, given: str = "") -> str:
    return subprocess.run(list(map(str, command)), input=given, capture_output=True, text=True, check=True).stdout


def workload(game: str, bots: str) -> Callable[[], object]:
    """With its code compiled."""
    if bots != "train":
        return partial(sim.run, game, threads=1, **sized(game, SECONDS, bots=bots))
    job = one_arm(game, Options(bots="learned:effort=0.05")).plan.models[0].jobs[0]

    def train(so_far: TrainingState) -> None:
        while so_far.stage < job.stages:
            so_far = train_stage(job, so_far, 1, Progress())

    return partial(train, begin(job))


def sample(work: Callable[[], object], data: Path) -> Counter[int]:
    """How often it was found at each address."""
    perf = subprocess.Popen(["perf", "record", "-q", "-e", "cpu-clock", "-o", data, "-p", str(os.getpid())])
    time.sleep(1)  # perf misses a thread that starts while it is attaching
    work()
    perf.send_signal(signal.SIGINT)
    perf.wait()
    return Counter(int(address, 16) for address in output("perf", "script", "-i", data, "-F", "ip").split())


def callers(file: Path, engine: Any, addresses: Counter[int]) -> dict[int, list[str]]:
    """The functions at each of the addresses that this object file holds, innermost first."""
    symbols = [line.split() for line in output("nm", "-S", "--defined-only", file).splitlines()]
    code = [(int(words[0], 16), int(words[1], 16), words[2], words[3]) for words in symbols if words[2] in "Tt"]
    start = next(engine.get_function_address(name) - offset for offset, _, kind, name in code if kind == "T")
    end = start + max(offset + size for offset, size, _, _ in code)
    inside = [address for address in addresses if start <= address < end]
    frames = output("addr2line", "-afip", "-e", file, given="".join(f"{address - start:x}\n" for address in inside))
    return {
        address: [plain(name) for name in re.findall(r"_ZN6kernel\S+", text)]
        for address, text in zip(inside, re.split(r"^0x", frames, flags=re.MULTILINE)[1:], strict=True)
    }


def plain(symbol: str) -> str:
    mangled = re.match(r"_ZN6kernel(\d+)(.*)", symbol)
    return re.sub(r"_[0-9a-f]{8,}$", "", mangled[2][: int(mangled[1])] if mangled else symbol)


def main(game: str, bots: str) -> None:
    keep_inlined_names()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BALANCE_SIM_CACHE"] = folder
        addresses = sample(workload(game, bots), Path(folder, "samples"))
        shares: Counter[str] = Counter()
        for key, engine in ((key, engine) for keys, engine in cache._engines.items() for key in keys.split()):
            Path(folder, "code.o").write_bytes(cache._files[key])
            for address, functions in callers(Path(folder, "code.o"), engine, addresses).items():
                shares.update(dict.fromkeys(["(compiled code)", *functions], addresses[address]))
    heading("function", "share of the time")
    for name, count in shares.most_common(SHOWN):
        row(name, f"{count / addresses.total():.1%}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
