"""Commands as a user can paste them."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence


def command_line(words: Iterable[str], windows: bool = sys.platform == "win32") -> str:
    return " ".join(map(_for_windows, words)) if windows else shlex.join(words)


def _for_windows(word: str) -> str:
    """Double quotes are the only ones that cmd and PowerShell share, and both take `""` for one inside them."""
    if re.fullmatch(r"[\w./\\:=+-]+", word) and not re.match(r"-[^-].*[.:]", word):
        return word
    return '"' + re.sub(r'(\\+)("|$)', r"\1\1\2", word).replace('"', '""') + '"'


def without_bots(words: Sequence[str]) -> list[str]:
    """A target and its options."""
    return [*words[: words.index("--bots")], *words[words.index("--bots") + 2 :]]


def with_setting(words: Sequence[str], setting: str) -> list[str]:
    """In the place of any that has the same key."""
    key = setting.partition("=")[0]
    same = [at for at, word in enumerate(words) if word.startswith(f"{key}=") and words[at - 1] == "--set"]
    return [*(word for at, word in enumerate(words) if at not in same and at + 1 not in same), "--set", setting]
