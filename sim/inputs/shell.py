"""Commands as a user can paste them."""

import re
import shlex
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str], windows: bool = sys.platform == "win32") -> str:
    return " ".join(map(_for_windows, words)) if windows else shlex.join(words)


def _for_windows(word: str) -> str:
    """Double quotes are the only ones that cmd and PowerShell share, and both take `""` for one inside them."""
    if re.fullmatch(r"[\w./\\:=+-]+", word) and not re.match(r"-[^-].*[.:]", word):
        return word
    return '"' + re.sub(r'(\\+)("|$)', r"\1\1\2", word).replace('"', '""') + '"'
