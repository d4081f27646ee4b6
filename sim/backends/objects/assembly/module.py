"""Functions gathered into one LLVM module, which is compiled in pieces if it is large.

Nothing in a function's text depends on its place in the program. So after an edit, most pieces are as they were.
"""

import hashlib
import re
import zlib
from typing import Any, Final

WHOLE: Final = 500_000
PIECE: Final = 250_000
COPIED: Final = 5000
"""Characters: the most that are compiled together, the usual size of a piece, and the most in a function that each
piece has its own copy of, so that LLVM can inline it."""
RECURSIVE: Final = '"recursive"'
"""An attribute of each large function that can come to call itself."""
_SYMBOL: Final = re.compile(r'@"[^"]+"|@[\w.]+')
_REGION: Final = re.compile(r"!tbaa !(\d+)")
_COMMON: Final = '!0 = !{!"branch_weights", i32 1, i32 100000}', '!1 = !{!"words"}'


def region_tag(name: str) -> str:
    """What to add to a load or a store, to tell LLVM that it cannot overlap one of another region.

    Never add `!invariant.group`. On a load that is not of a pointer, LLVM 22's GVN pass reads freed memory
    (llvm/llvm-project#219885).
    """
    return f", !tbaa !{2 + (zlib.crc32(name.encode()) >> 3) * 2}"


class Module:
    def __init__(self) -> None:
        self.parts: dict[Any, str] = {}
        """Each defines or declares one symbol, which is the first in its text."""
        self.infallible: set[Any] = set()

    def address_of(self, text: str) -> str:
        data = text.encode() + b"\0"
        name = f"@text.{hashlib.sha256(data).hexdigest()[:16]}"
        if name not in self.parts:
            escaped = "".join(f"\\{byte:02x}" for byte in data)
            self.parts[name] = f'{name} = private constant [{len(data)} x i8] c"{escaped}"'
        return f"ptrtoint (ptr {name} to i64)"

    def __str__(self) -> str:
        return _completed(list(self.parts.values()))

    def pieces(self) -> list[str]:
        size = sum(map(len, self.parts.values()))
        if size <= WHOLE:
            return [str(self)]
        found = {symbols[0]: (text, symbols) for text in self.parts.values() if (symbols := _SYMBOL.findall(text))}
        count = 1 << (size // PIECE - 1).bit_length()
        homes = {
            name: zlib.crc32(name.encode()) % count + count * is_recursive(text)
            for name, (text, _) in found.items()
            if _has_one_home(text)
        }

        def piece(number: int) -> str:
            names, texts = sorted(name for name, home in homes.items() if home == number), []
            met = set(names)
            for name in names:
                text, symbols = found[name]
                text = text.replace("define internal", "define", 1) if name in homes else text
                if homes.get(name, number) != number:
                    text, symbols = text.partition(" {\n")[0].replace("define", "declare", 1), []
                texts.append(text)
                names += sorted(new := {each for each in symbols if each in found} - met)
                met |= new
            return _completed(texts)

        return [piece(number) for number in sorted(set(homes.values()))]


def is_recursive(text: str) -> bool:
    """Whether it defines a function that is marked so. Those have pieces to themselves."""
    return f"{RECURSIVE} {{\n" in text


def _has_one_home(text: str) -> bool:
    head = text.partition("\n")[0]
    is_large = len(text) > COPIED and "alwaysinline" not in head
    return head.startswith("define") and (is_large or not head.startswith("define internal"))


def _completed(parts: list[str]) -> str:
    text = "\n".join([*parts, *_COMMON])
    tags = sorted(set(map(int, _REGION.findall(text))))
    lines = [f'!{tag} = !{{!{tag + 1}, !{tag + 1}, i64 0}}\n!{tag + 1} = !{{!"{tag}", !1, i64 0}}' for tag in tags]
    return "\n".join([text, *lines])
