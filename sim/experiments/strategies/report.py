"""The findings on the strategies that were listed."""

from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np

from sim.experiments.strategies.arena import USUAL_PLAY
from sim.experiments.strategies.decks import DeckSearch
from sim.experiments.strategies.search import BEYOND_CHANCE, CLEAR, PAIR_GAMES
from sim.experiments.strategies.standing import VIABLE, Standing
from sim.inputs.shell import command_line, without_bots
from sim.results import formats
from sim.results.summary import Figure, Finding
from sim.stats.intervals import USUAL, Estimate, normal_reach

LEADING: Final = 0.5
"""A share of the mix."""
MOST_KEYS: Final = 3
MOST_NAMED: Final = 40


def findings_of(standing: Standing) -> Iterator[Finding]:
    search, top, edge = standing.search, standing.ways[0], standing.top_edge
    arm, noun = search.arena.base, search.noun
    words = list(without_bots(arm.words) if arm.learns else arm.words)
    usual = standing.between.get((top.name, search.usual_name))
    is_answered = not search.is_settled or bool(usual and usual.edge.high < 0)
    keys = _rests_on(standing) if edge.value is not None else {}
    told = [f"without {name} by {formats.amount(fall, True)}" for name, fall in keys.items()]
    rests = f" Against itself it falls behind {', '.join(told)}." * bool(told)
    holders = [way for way in standing.ways if keys and arm.game.deck and keys.keys() <= way.cards.keys()]
    again = command_line(["sim", "cards", *words]) * any(each.sheet for each in arm.spec.cards.values())
    is_ordinary = not (rests or arm.game.deck) and (usual is None or usual.edge.low <= CLEAR)
    low, high = top.share_interval
    leads = low > LEADING or edge.low > 0 or (len(holders) > 1 and sum(way.share for way in holders) > LEADING)
    if edge.value is not None and leads and is_ordinary:
        text = f"The best plan, '{top.name}', is ordinary good play: it rests on nothing that most other plans lack."
        yield Finding(kind="ordinary_play", text=text, size=0.6, estimate=Figure.of(edge))
    elif edge.value is not None and edge.low > CLEAR and not is_answered:
        text = f"No answer was found to the {noun} '{top.name}': it wins {formats.amount(edge, True)} more often than"
        text += f" the best of the unlike {noun}s.{rests}"
        yield Finding(kind="dominant_strategy", text=text, size=1, estimate=Figure.of(edge), next=again)
    elif edge.value is not None and leads:
        verb = "leads" if low > 0 or edge.low > 0 else "may lead"
        text = f"The {noun} '{top.name}' {verb}, with {top.share:.0%} ({low:.0%} to {high:.0%}) of the best mix. "
        if top.share > LEADING:
            text += f"Its edge over the unlike {noun} that does best against it is"
            text += f" {formats.stated(edge, True, True)} points.{rests}"
        else:
            text += f"Most of that mix is decks that hold {', '.join(keys)}.{rests}"
        yield Finding(kind="leading_strategy", text=text, size=0.8, estimate=Figure.of(edge), next=again)
    viable = standing.metrics[VIABLE]
    text = f"Viable {noun}s: {viable.value:g} of the {len(standing.ways)}"
    text += f" ({viable.low:g} to {viable.high:g}, allowing for chance)" * (viable.low < viable.high)
    text += f". A viable one is less than {CLEAR * 100:.0f} points behind the best mix."
    yield Finding(kind="viable", text=text, size=0.5, metric=VIABLE, estimate=Figure.of(viable))
    if isinstance(search, DeckSearch):
        yield from _cards(standing, search.names)
        return
    beating = [each for each in standing.matchups if each.against == search.usual_name and each.edge.low > CLEAR]
    if beating:
        best, spec = max(beating, key=lambda each: each.edge.low), arm.lineup[0]
        text = f"The plan '{best.name}' beats {spec}, and wins {formats.stated(best.wins, True)} against it. So the"
        text += " figures that other studies take from that bot may not hold for good players."
        bot = next(way.bot for way in standing.ways if way.name == best.name)
        again = command_line(["sim", "train", *without_bots(arm.words), "--against", bot])
        yield Finding(kind="exploitable", text=text, size=0.9, estimate=best.wins, next=again)


def _rests_on(standing: Standing) -> dict[str, Estimate]:
    """How far it falls behind itself without each of the parts that it needs most."""
    search, (top, *others) = standing.search, standing.listed
    parts = search.without_each(top, others)
    pairings = [(each, top) for ways in parts.values() for each in ways]
    games = int(np.clip(standing.games / 2, *PAIR_GAMES))
    edges = iter(search.arena.play(pairings, games * len(parts)).edges.tolist() if pairings else ())
    losses = {name: -float(np.mean([next(edges) for _ in ways])) for name, ways in parts.items()}
    error = 1 / np.sqrt(games)
    keys = sorted(
        (name for name in losses if losses[name] > max(BEYOND_CHANCE * error, CLEAR)), key=lambda name: -losses[name]
    )
    reach = normal_reach(USUAL) * error
    return {
        name: Estimate(losses[name], losses[name] - reach, min(losses[name] + reach, 1)) for name in keys[:MOST_KEYS]
    }


def _cards(standing: Standing, names: Sequence[str]) -> Iterator[Finding]:
    decks = [set(way.cards) for way in standing.ways]
    everywhere, nowhere = set.intersection(*decks), set(names).difference(*decks)
    for kind, cards, where in (("staples", everywhere, "every one"), ("unplayed", nowhere, "none")):
        listed = [name for name in names if name in cards]
        if listed and len(decks) > 1:
            more = f" and {len(listed) - MOST_NAMED} more" * (len(listed) > MOST_NAMED)
            text = f"In {where} of the {len(decks)} decks: {', '.join(listed[:MOST_NAMED])}{more}."
            yield Finding(kind=kind, text=text, size=0.4)


def notes_of(standing: Standing) -> Iterator[str]:
    search = standing.search
    found = formats.plural(sum(each != USUAL_PLAY for each in search.pool), search.noun)
    text = f"{len(search.gains)} searches found {found}. "
    if search.is_settled:
        yield text + "The last two found none that gains on the best mix."
    else:
        yield (
            text
            + f"One of the last two still gained on the best mix, so more --effort may find a better {search.noun}."
        )
