"""Fonts for the scripts that Matplotlib's own lacks."""

from functools import cache
from typing import Final

import matplotlib
from matplotlib import font_manager

_FALLBACKS: Final = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "PingFang SC",
    "Hiragino Sans", "Apple SD Gothic Neo", "Arial Unicode MS", "WenQuanYi Micro Hei", "Droid Sans Fallback",
    "Noto Sans Thai", "Noto Sans Devanagari", "Nirmala UI", "Leelawadee UI", "Segoe UI Symbol", "Noto Emoji",
)  # fmt: skip


@cache
def families() -> list[str]:
    """Matplotlib takes each letter from the first of these that has it."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _FALLBACKS if name in installed)]


def font_advice(missing: set[str]) -> str:
    letters = "".join(sorted(missing))
    asian = any("\u2e80" <= letter <= "\ud7ff" for letter in letters)
    return (
        f"The plots show boxes for letters that no font here has, such as {letters[:6]}. Install "
        f"{'Noto Sans CJK' if asian else 'the Noto font for them'}, delete the list of fonts in "
        f"{matplotlib.get_cachedir()}, and run `sim report` on this folder."
    )
