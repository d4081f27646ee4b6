"""What a search found, played again on fresh deals: the match-ups, the best mix, and what a designer should know."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Any, Final

import numpy as np

from sim.contract.errors import InputError
from sim.engine.execution.runner import Runner
from sim.engine.plans import plan_text
from sim.engine.series import Series
from sim.experiments.duels import seated, seconds_per_game, with_parameters
from sim.experiments.matchups import matchups_of, pairs_of
from sim.experiments.metrics import as_one_training
from sim.experiments.options import require_effort
from sim.experiments.strategies.arena import USUAL_PLAY, Arena, Strategy
from sim.experiments.strategies.decks import DeckSearch
from sim.experiments.strategies.mixes import chances_of, likely_mixes
from sim.experiments.strategies.plans import DECISION, PlanSearch
from sim.experiments.strategies.search import CLEAR, Search
from sim.plugins.catalog import LEARNED
from sim.results.summary import Figure, WayToWin
from sim.stats.intervals import USUAL, Estimate, normal_reach
from sim.stats.totals import Floats
from sim.variants.bot_specs import default_bot
from sim.variants.catalogue import choices_of
from sim.variants.kinds import offered_kinds
from sim.variants.variant import Variant

SEARCHING, CONFIRMING = 420.0, 80.0
"""Seconds of one core, at an effort of 1."""
PILOT_GAMES: Final = 200
PAIR_GAMES: Final = (200, 20_000)
VIABLE, TOP_EDGE = METRICS = ("strategies.viable", "strategies.top_edge")


def search_for(variant: Variant, players: int, effort: float, seed: int, runner: Runner) -> Search:
    game = variant.source.game
    require_effort(effort)
    if len(set(variant.bots)) > 1:
        raise InputError("one bot plays every strategy; give --bots one bot for all")
    if players == 1 or game.teams:
        raise InputError(f"strategies are found by playing them against each other, and {game.name} has no lone rivals")
    bot = variant.bots[0] if variant.bots else default_bot(variant.source)
    bot = with_parameters(bot, effort=f"{effort:g}") if not variant.bots and bot == LEARNED and effort != 1 else bot
    arm = seated(replace(variant, decks=()), players, [bot])
    if arm.players[0].plans:
        raise InputError(f"--bots {bot}: the search gives the bot its plans, so name it without one")
    runner.play_or_raise([(pilot := Series(arm, seed), PILOT_GAMES)])
    actions, rounds = (as_one_training(pilot).estimate(f"length.{each}").value or 1 for each in ("actions", "rounds"))
    seconds = max(seconds_per_game(arm, actions), 4 * DECISION * actions)
    if game.deck:
        return DeckSearch(Arena(arm, seed, runner), seconds, SEARCHING * effort)
    arm = replace(arm, card_actions=tuple(choices_of(variant, arm.rules)), known_kinds=offered_kinds(arm.game))
    return PlanSearch(Arena(arm, seed, runner), seconds, SEARCHING * effort, actions, rounds)


class Standing:
    """`listed` and `ways` have the strongest first."""

    def __init__(self, search: Search, effort: float, games: int = 0) -> None:
        search.run()
        self.search, arena, listed = search, search.arena, search.listed()
        everyone, count = list(dict.fromkeys([*listed, USUAL_PLAY])), len(listed)
        pairs = pairs_of(len(everyone), arena.base.rules.players)
        tables = {(str(a), str(b)): Series(arena.table([(everyone[a], everyone[b])]), arena.seed) for a, b in pairs}
        affordable = CONFIRMING * effort / max(len(pairs), 1) / search.cost(*everyone)
        self.games, self.base = games or int(np.clip(affordable, *PAIR_GAMES)), Series(arena.base, arena.seed)
        # They were bred for this one training of the bot, so other trainings have no say in their intervals.
        arena.runner.play_or_raise([(each, each.arm.deals_for(self.games)) for each in (self.base, *tables.values())])
        self.matchups, (edges, errors) = list(matchups_of(tables)), np.zeros((2, count + 1, count + 1))
        for each in self.matchups:
            at, reach = (int(each.name), int(each.against)), (each.edge.high - each.edge.low) / 2
            edges[at], errors[at] = each.edge.value or 0, reach / normal_reach(USUAL)
        figures = self._mix_figures(listed, edges[:count, :count], errors[:count, :count])
        order = sorted(range(count), key=lambda at: (-round(figures[at]["share"], 2), -figures[at]["edge"].value))
        self.listed = [listed[at] for at in order]
        titles, texts = zip(*search.words(self.listed), strict=True)
        names = {str(at): name for at, name in zip([*order, count], [*_unlike(titles), search.usual_name], strict=True)}
        for each in self.matchups:
            each.name, each.against = names[each.name], names[each.against]
        self.between = {(each.name, each.against): each for each in self.matchups}
        self.ways = [
            WayToWin(name=names[str(at)], text=text, bot=self._bot(listed[at]), **figures[at])
            for at, text in zip(order, texts, strict=True)
        ]
        for number, (way, deck) in enumerate(zip(self.ways, self.listed, strict=True), 1):
            if isinstance(search, DeckSearch):
                way.cards, way.deck = {search.names[card]: deck.count(card) for card in deck}, f"deck-{number}.txt"

    def _mix_figures(self, listed: list[Strategy], edges: Floats, errors: Floats) -> list[dict[str, Any]]:
        """With several rivals, each also meets every group of them that do not all play alike."""
        arena, count = self.search.arena, len(listed)
        seats, random = arena.base.rules.players - 1, np.random.default_rng(0)
        groups = [each for each in combinations_with_replacement(range(count), seats) if len(set(each)) > 1]
        rivals = np.array([*seats * np.eye(count), *(np.bincount(each, None, count) for each in groups)])
        if groups:
            tables = [(own, *(listed[at] for at in random.permutation(each))) for own in listed for each in groups]
            games = max(self.games * count / len(groups), seats + 1)
            edges = np.c_[edges, arena.play(tables, games * len(tables)).edges.reshape(count, -1)]
            errors = np.c_[errors, np.full((count, len(groups)), 1 / np.sqrt(games))]
        mixes = likely_mixes(edges, errors, rivals if seats > 1 else None)
        shares, (least, most) = mixes.mean(0), np.quantile(mixes, [USUAL / 2, 1 - USUAL / 2], 0)
        chances = chances_of(rivals, shares)
        strength, reach = edges @ chances, normal_reach(USUAL) * np.sqrt(errors**2 @ chances**2)
        low, high = np.maximum(strength - reach, -1), strength + reach
        return [
            {
                "share": share,
                "share_interval": (min(least[at], share), max(most[at], share)),
                "edge": Figure(value=strength[at], low=low[at], high=high[at]),
            }
            for at, share in enumerate(shares)
        ]

    def _bot(self, strategy: Strategy) -> str:
        (spec,) = self.search.arena.base.lineup
        is_plan = isinstance(self.search, PlanSearch) and strategy
        return with_parameters(spec, plan=plan_text(strategy)) if is_plan else spec

    @property
    def top_edge(self) -> Estimate:
        """Of the strongest, over the one that does best against it: whether that has one seat, or all but one."""
        top, others = self.ways[0].name, [each.name for each in self.ways[1:]]
        edges = [self.between[top, name].edge for name in others]
        for each in (self.between[name, top].edge for name in others):
            edges.append(Figure(value=-(each.value or 0), low=-each.high, high=-each.low))
        if not edges:
            return Estimate(None, -1, 1)
        hardest = min(edges, key=lambda each: each.value or 0)
        return Estimate(hardest.value, min(each.low for each in edges), hardest.high)

    @property
    def metrics(self) -> dict[str, Estimate]:
        ends = np.array([(way.edge.value, way.edge.low, way.edge.high) for way in self.ways], float)
        value, low, high = np.maximum((ends > -CLEAR).sum(0), 1).tolist()
        return {VIABLE: Estimate(value, low, high), TOP_EDGE: self.top_edge}


def strategy_metrics(variant: Variant, players: int, seed: int, runner: Runner) -> dict[str, Estimate]:
    """For a comparison or a gate, whose variants adapt one learned bot."""
    once = variant.adapted(variant.adaptation.baseline, seed, 1) if variant.adaptation else variant
    effort = float(getattr(seated(variant, players, variant.bots[:1]).players[0].params, "effort", 1))
    return Standing(search_for(once, players, min(effort, 1), seed, runner), min(effort, 1)).metrics


def _unlike(names: Sequence[str]) -> Iterator[str]:
    for at, name in enumerate(names):
        yield f"{name} ({names[: at + 1].count(name)})" if name in names[:at] else name
