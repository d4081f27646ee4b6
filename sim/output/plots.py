"""Which plots a summary gets."""

import base64
import re
from collections.abc import Callable, Iterator

from matplotlib.figure import Figure as Canvas

from sim.output import drawing
from sim.output.arm_plots import Plot, arm_plots
from sim.output.card_plots import card_worths, matchups, worth_by_cost
from sim.output.study_plots import (
    agreements,
    changed_matrices,
    contests,
    forests,
    ladder,
    learning_curve,
    sweep,
    tornado,
    verdicts,
)
from sim.results.summary import Summary


def plots_of(summary: Summary) -> list[Plot]:
    """The study's own plots, and then those of its arms. Tension comes last."""
    makers: dict[str, list[Callable[[Summary], Iterator[Plot]]]] = {
        "compare": [forests, changed_matrices, arm_plots],
        "diff": [forests, changed_matrices, arm_plots],
        "playtests": [agreements],
        "sweep": [sweep],
        "gate": [verdicts],
        "cards": [worth_by_cost, card_worths],
        "balance": [worth_by_cost, card_worths],
        "audit": [worth_by_cost, card_worths, tornado, contests, arm_plots],
        "tune": [verdicts, forests, arm_plots],
        "train": [learning_curve, ladder, forests],
        "strategies": [matchups],
        "run": [matchups if summary.matchups else arm_plots],
    }
    with drawing.style():
        plots = [plot for make in makers.get(summary.command, []) for plot in make(summary)]
    names = [re.sub(r"[^a-z0-9]+", "-", plot.name.lower()).strip("-")[:60] or "plot" for plot in plots]
    names = [f"{name}-{at}" if name in names[:at] else name for at, name in enumerate(names)]
    return [Plot(name, plot.canvas, plot.caption) for name, plot in zip(names, plots)]


class Gallery(dict[str, Canvas]):
    """Plots by name, all of which a notebook shows."""

    def _repr_html_(self) -> str:
        images = (base64.b64encode(drawing.rendered(canvas, set())["png"]).decode() for canvas in self.values())
        return "".join(
            f'<img alt="{name}" width="560" src="data:image/png;base64,{image}">' for name, image in zip(self, images)
        )
