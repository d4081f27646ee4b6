"""Functions gathered into one LLVM module."""

from typing import Any

_UNLIKELY = '!0 = !{!"branch_weights", i32 1, i32 100000}'
_ROOT = '!1 = !{!"words"}'


class Module:
    def __init__(self) -> None:
        self.parts: dict[Any, str] = {}
        self._regions: dict[str, int] = {}
        self._texts: dict[str, str] = {}

    def region(self, name: str) -> str:
        """What to add to a load or a store, to tell LLVM that it cannot overlap one of another region.

        Never add `!invariant.group`. On a load that is not of a pointer, LLVM 22's GVN pass reads freed memory
        (llvm/llvm-project#219885).
        """
        return f", !tbaa !{2 + 2 * self._regions.setdefault(name, len(self._regions))}"

    def address_of(self, text: str) -> str:
        name = self._texts.setdefault(text, f"@text{len(self._texts)}")
        return f"ptrtoint (ptr {name} to i64)"

    def __str__(self) -> str:
        lines = [*self.parts.values(), _UNLIKELY, _ROOT]
        for text, name in self._texts.items():
            data = text.encode() + b"\0"
            escaped = "".join(f"\\{byte:02x}" for byte in data)
            lines.append(f'{name} = private constant [{len(data)} x i8] c"{escaped}"')
        for region, place in self._regions.items():
            tag = 2 + 2 * place
            lines += [f"!{tag} = !{{!{tag + 1}, !{tag + 1}, i64 0}}", f'!{tag + 1} = !{{!"{region}", !1, i64 0}}']
        return "\n".join(lines)
