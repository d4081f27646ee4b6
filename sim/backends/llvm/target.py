"""The processor that code is compiled for."""

from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm


class Target(NamedTuple):
    triple: str
    processor: str
    features: str

    @property
    def is_x86(self) -> bool:
        return self.triple.startswith("x86")

    def machine(self, generic: bool = False, is_quick: bool = False) -> Any:
        """If `generic`, it has the same instructions but is tuned for no processor in particular."""
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        return llvm.Target.from_triple(self.triple).create_target_machine(
            "" if generic else self.processor,
            self.features,
            opt=0 if is_quick else 3,
            reloc="static" if self.is_x86 else "default",
            codemodel="jitdefault",
            jit=True,
        )


@cache
def host() -> Target:
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features of every processor
        features = ""
    return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)
