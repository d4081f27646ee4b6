"""The processor that code is compiled for: always the one that it will run on."""

from functools import cache
from typing import Any

import llvmlite.binding as llvm


def target_machine(generic: bool = False) -> Any:
    """This machine. If `generic`, it has the same instructions but is tuned for no processor in particular."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    name, features = processor()
    name = "" if generic else name
    return target.create_target_machine(name, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True)


@cache
def avoid_guesses() -> None:
    """Dice make every branch a guess. A wrong guess costs most at a jump table, and nothing at a conditional move."""
    llvm.set_option("sim", "-min-jump-table-entries=100")
    if llvm.get_process_triple().startswith("x86"):
        llvm.set_option("sim", "-x86-cmov-converter=false")


def processor() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features of every processor
        return llvm.get_host_cpu_name(), ""
