"""Our code can be generated for every platform that we support, from any machine; and LLVM cannot end the process."""

import ctypes
import io
import os
import signal
from functools import partial

import llvmlite.binding as llvm
import pytest
from elftools.elf.elffile import ELFFile
from macholib.MachO import MachO
from macholib.SymbolTable import SymbolTable

import sim
from sim import forks
from sim.backends.llvm import laps, machine_code
from sim.backends.llvm.machine_code import C_LIBRARY, Pipeline
from sim.backends.llvm.target import Target, host
from sim.backends.objects.host.units import RUNTIME
from sim.backends.objects.native import PIPELINE, QUICK, provided_to
from sim.learning.trainer import training_unit
from tests.helpers import POSIX, arm, game_file

TARGETS = {
    "Linux on Arm": Target("aarch64-unknown-linux-gnu", "neoverse-n1", ""),
    "macOS on Arm": Target("arm64-apple-darwin23.0.0", "apple-m1", ""),
    "Windows": Target("x86_64-pc-windows-msvc-elf", "x86-64", ""),  # the format that llvmlite loads there
}
ONLY_ON = {
    "bcmp": ("Linux", "macOS"),
    "bzero": ("Linux", "macOS"),
    "memset_pattern16": ("macOS",),
    "__chkstk": ("Windows",),
}
ARITHMETIC = """wide = (1 << 70 + action) // (rules.goal + action) % 1000003
real = math.sqrt(wide) ** 0.3 + math.exp(action) % math.log(wide + 2) + float(1 << 64 + action) / 3 // 7
s.round += (round(math.tanh(real)) + math.floor(math.log2(real)) + int(real) + nth_bit(wide, action)) // 10**20"""
CALLING = "declare double @{0}(double)\n"
CALLING += "define double @entry(double %a) {{ %b = call double @{0}(double %a)\n ret double %b }}"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The runtime and a game for one compiler; and for the other, checked arithmetic and the trainer's vectors."""
    folder, found = tmp_path_factory.mktemp("games"), [(RUNTIME._text(), PIPELINE, ())]
    ordinary, arrays = (
        arm(game_file(folder, name, top="import math", fields=fields, apply=ARITHMETIC)).plan
        for name, fields in (("ordinary", "log: list[int]"), ("arrays", "pass"))
    )
    assert type(ordinary.prepared) is not type(arrays.prepared)
    found += [(text, each, provided_to(text)) for text in ordinary.unit.pieces for each in (QUICK, PIPELINE)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "sim.backends.llvm.target.host", lambda: TARGETS["Linux on Arm"]
        )  # so no x86 instruction is asked for
        patch.setattr("sim.backends.arrays.frontend._lowered", {})
        patch.setattr(machine_code, "object_file", lambda ir, pipeline: found.append((ir, pipeline, ())))
        next(piece for piece in arrays.unit._pieces("checked", False) if "sim_apply" in piece.entries).compiled()
        training_unit()._pieces("fast", False)[0].compiled()
    return found


def generated(programs, target):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return [machine_code.emitted(ir, pipeline, target, provided) for ir, pipeline, provided in programs]


def symbols(data, folder):
    """Those that an object file defines, and those that it needs."""
    if data.startswith(b"\x7fELF"):
        table = ELFFile(io.BytesIO(data)).get_section_by_name(".symtab")
        found = {each.name: each["st_shndx"] != "SHN_UNDEF" for each in table.iter_symbols() if each.name}
    else:
        (folder / "mach.o").write_bytes(data)
        found = {
            name.decode().removeprefix("_"): each.n_sect > 0
            for each, name in SymbolTable(MachO(folder / "mach.o")).nlists
        }
    return {name for name in found if found[name]}, {name for name in found if not found[name]}


@pytest.mark.parametrize("platform", TARGETS)
def test_code_for_another_platform_needs_only_what_we_provide(programs, platform, folder):
    files = [symbols(data, folder) for data in forks.isolated(partial(generated, programs, TARGETS[platform]))]
    library = {name for name in C_LIBRARY if platform.startswith(ONLY_ON.get(name, ""))}
    (runtime, _), _, (game, of_the_game), (_, of_arrays), _ = files
    assert [needed - library - runtime - {laps.SYMBOL} for _, needed in files] == [set()] * len(files)
    assert "sim_setup" in runtime and "own_apply" in game and of_the_game & runtime and "tanh" in of_arrays


def test_this_machine_has_the_c_library_that_we_count_on():
    everywhere = sorted(C_LIBRARY - ONLY_ON.keys())
    text = "".join(f"declare void @{name}()\n@use.{name} = global ptr @{name}\n" for name in everywhere)
    engine = machine_code.link([machine_code.object_file(text, Pipeline(0))])
    assert all(ctypes.c_void_p.from_address(engine.get_global_value_address(f"use.{n}")).value for n in everywhere)


@pytest.mark.parametrize("forked", sorted({forks.FORKS, False}))
def test_a_fault_of_llvms_is_an_error_with_a_way_on(monkeypatch, capfd, forked):
    monkeypatch.setattr(forks, "FORKS", forked)
    assert machine_code.object_file(CALLING.format("exp"), Pipeline(2))
    with pytest.raises(sim.InputError, match="needs 'no_such_function'"):
        machine_code.object_file(CALLING.format("no_such_function"), Pipeline(2))
    elsewhere = "llvm.aarch64.neon.frecpe.f64" if host().is_x86 else "llvm.amdgcn.rcp.f64"
    with pytest.raises(sim.PlayError, match=r"LLVM, which .* crashed .* BALANCE_SIM_UNOPTIMISED=1"):
        machine_code.object_file(CALLING.format(elsewhere), Pipeline(2))
    assert "LLVM ERROR" in capfd.readouterr().err


@POSIX
@pytest.mark.skipif(not forks.FORKS, reason="the fault is planted in this process")
def test_a_study_survives_a_crash_of_the_optimiser_and_gives_the_same_figures_without_it(cli, folder, monkeypatch):
    def crashing(ir, pipeline, *rest, real=machine_code.emitted):
        return real(ir, pipeline, *rest) if pipeline.level == 0 else os.kill(os.getpid(), signal.SIGKILL)

    words = "--games", 500, "--json", "--no-report"
    usual = cli("run", game_file(folder, "usual", fields="log: list[int]"), *words).json()
    monkeypatch.setattr(machine_code, "emitted", crashing)
    path = game_file(folder, fields="log: list[int]", apply=f"s.log = [{os.getpid()}, '{folder.parent.name}']")
    done = cli("run", path, *words)
    assert (done.status, "BALANCE_SIM_UNOPTIMISED=1" in done.err, "Traceback" in done.err) == (4, True, False)
    monkeypatch.setenv("BALANCE_SIM_UNOPTIMISED", "1")
    assert cli("run", path, *words).json()["arms"][0]["metrics"] == usual["arms"][0]["metrics"]
