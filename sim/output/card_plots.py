"""The plots of what each card is worth, and of how decks fare."""

from collections.abc import Iterator
from typing import Any, Final

import numpy as np

from sim.output import drawing
from sim.output.arm_plots import BARS, Plot, scale_of
from sim.results import formats
from sim.results.card_tables import card_groups, matchup_grids
from sim.results.summary import CardWorth, Change, Summary

MOST_ROWS: Final = 60
MOST_FAR: Final = 10
"""The cards within the band that get a label."""
BAND: Final = "#DCEBF5"
RULE: Final = "A card is out of line if its whole interval lies outside the band."


def _unit(card: CardWorth) -> str:
    return "worth, in points of " + ("wins" if card.share else "score")


def worth_by_cost(summary: Summary) -> Iterator[Plot]:
    for (group, players), every in card_groups(summary).items():
        cards = sorted((each for each in every if each.cost is not None and each.band), key=lambda each: each.cost or 0)
        if len({card.cost for card in cards}) < 2:
            continue
        canvas, (axes,) = drawing.panels(f"Worth by cost: {group}, {formats.plural(players, 'player')}", [3.4])
        costs, scale = np.array([card.cost for card in cards], float), scale_of(cards[0].share)
        rows = [(card.worth.value, card.worth.low, card.worth.high, card.curve, card.band) for card in cards]
        value, low, high, curve, band = scale * np.array(rows, float).T
        step = np.diff(np.unique(costs)).min()
        ends = costs[[0, -1]] + np.array([-step, step]) / 2
        line = np.polyval(np.polyfit(costs, curve, 1), ends)
        axes.fill_between(ends, line - band[0], line + band[0], color=BAND, linewidth=0)
        axes.plot(ends, line, color=drawing.FAINT, linewidth=1)
        places = costs.copy()
        for cost in np.unique(costs):  # cards of one cost stand side by side
            places[costs == cost] += step * np.linspace(-0.35, 0.35, (costs == cost).sum() + 2)[1:-1]
        is_named = np.array([bool(card.verdict) for card in cards])
        for shown, colour in ((~is_named, drawing.COLOURS[0]), (is_named, drawing.COLOURS[1])):
            axes.vlines(places[shown], low[shown], high[shown], color=colour, linewidth=1)
            axes.plot(places[shown], value[shown], "o", color=colour, markersize=3.5)
        axes.set(xlabel="cost", ylabel=_unit(cards[0]), xlim=tuple(ends))
        far = sorted((at for at, card in enumerate(cards) if card.is_far), key=lambda at: -cards[at].off_curve)
        labelled = [*np.flatnonzero(is_named), *far[:MOST_FAR]]
        _label(axes, [drawing.short(cards[at].name) for at in labelled], places[labelled], value[labelled])
        axes.locator_params("x", integer=bool(step >= 1))
        yield Plot(f"curve-{group}", canvas, f"Each dot is a card, with its 95% interval. {RULE}")


def _label(axes: Any, names: list[str], across: Any, up: Any) -> None:
    """A name that would run into another is moved toward 0, with a line to its dot."""
    placed, ends, gap = list[tuple[float, float]](), np.array(axes.get_xlim()), np.ptp(axes.get_ylim()) / 22
    for at in np.argsort(-abs(up)):
        way, side = (-1, "right") if across[at] > ends.mean() else (1, "left")
        sign = np.sign(up[at])
        near = [abs(y) for x, y in placed if abs(x - across[at]) < np.ptp(ends) / 2 and y * sign > 0]
        level = sign * min(abs(up[at]), min(near, default=np.inf) - gap)
        placed.append((across[at], level))
        leader = {"arrowstyle": "-", "color": drawing.FAINT, "relpos": (way < 0, 0.5)} if level != up[at] else None
        spot = {"xytext": (way * (12 if leader else 6), level), "textcoords": ("offset points", "data")}
        axes.annotate(names[at], (across[at], up[at]), **spot, arrowprops=leader, ha=side, va="center", fontsize=9)


def card_worths(summary: Summary) -> Iterator[Plot]:
    for (group, players), every in card_groups(summary).items():
        ends = MOST_ROWS // 2
        cards = every if len(every) <= MOST_ROWS else [*every[:ends], *every[-ends:]]
        title = f"What each is worth: {group}, {formats.plural(players, 'player')}"
        canvas, (axes,) = drawing.panels(title, [drawing.rows_height(len(cards), 1)])
        labels = [card.name + (f" (costs {card.cost:g})" if card.cost is not None else "") for card in cards]
        worths = [Change(**dict(card.worth), significant=bool(card.verdict)) for card in cards]
        scale = scale_of(cards[0].share)
        for row, card in enumerate(cards):
            if card.curve is not None and card.band:
                axes.barh(row, 2 * scale * card.band, 1, scale * (card.curve - card.band), color=BAND, zorder=0)
        drawing.dots(axes, labels, [worths], scale, _unit(cards[0]))
        axes.use_sticky_edges = False
        axes.axvline(0, color=drawing.INK, linewidth=0.8)
        only = f" These are the {ends} best and the {ends} worst." * (len(cards) < len(every))
        yield Plot(f"worth-{group}", canvas, f"{BARS}{f' {RULE}' * bool(cards[0].band)}{only}")


def matchups(summary: Summary) -> Iterator[Plot]:
    for title, names, cells in matchup_grids(summary):
        canvas, (axes,) = drawing.panels(title, [1.2 + 0.45 * len(names)])
        numbered = [f"{at + 1}. {name}" for at, name in enumerate(names)]
        mesh = drawing.heat(
            axes, numbered, [str(at + 1) for at in range(len(names))], cells, 100, (0, 1), shades="PuOr"
        )
        axes.set_yticks(range(len(names)), [drawing.short(name, 36) for name in numbered], fontsize=9)
        axes.set_xlabel("against")
        canvas.colorbar(mesh, label="wins, %")
        yield Plot("matchups", canvas, "How often each row wins against each column, with the reach of a 95% interval.")
