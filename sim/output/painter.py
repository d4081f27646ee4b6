"""Draws plots. A command loads Matplotlib in another process while its games are played."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from sim.forks import Waiter

if TYPE_CHECKING:
    from sim.results.summary import Summary

_waiting: list[Waiter] = []


class RenderedPlot(NamedTuple):
    name: str
    caption: str
    title: str
    images: dict[str, bytes]
    """By the kind of file."""


Painted = tuple[list[RenderedPlot], list[str]]
"""With any advice on fonts."""


def get_ready() -> None:
    """To be called before any thread is started."""
    if not _waiting and "matplotlib" not in sys.modules:
        _waiting.append(Waiter(_load))


def _load() -> None:
    """Matplotlib spends a third of its start on the help of each class, which nobody reads in that process."""
    from matplotlib.artist import Artist

    setattr(Artist, "_update_set_signature_and_docstring", lambda: None)  # noqa: B010
    from matplotlib.backends import backend_agg, backend_svg  # noqa: F401

    from sim.output import plots  # noqa: F401
    from sim.results.summary import Summary

    Summary.model_rebuild()


def start_painting(summary: "Summary") -> Callable[[], Painted]:
    """What it returns gives the pictures, once they are ready."""
    here = partial(_painted, summary)
    return _waiting.pop().start(partial(_painted_from, summary.model_dump_json()), here) if _waiting else here


def _painted_from(text: str) -> Painted:
    from sim.results.summary import Summary

    return _painted(Summary.model_validate_json(text))


def _painted(summary: "Summary") -> Painted:
    from sim.output.drawing import rendered
    from sim.output.fonts import font_advice
    from sim.output.plots import plots_of

    missing: set[str] = set()
    pictures = [
        RenderedPlot(plot.name, plot.caption, plot.canvas.get_suptitle(), rendered(plot.canvas, missing))
        for plot in plots_of(summary)
    ]
    return pictures, [font_advice(missing)] if missing else []
