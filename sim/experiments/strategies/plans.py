"""The search in a game without decks. A plan is a few commitments that the bot plays round, or a whole menu."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Final, NamedTuple

import numpy as np

from sim.engine.cost_model import work_per_action
from sim.engine.plans import ALWAYS, Rule, can_be_typed
from sim.engine.session import Session
from sim.experiments.strategies.arena import USUAL_PLAY, Arena, Strategy
from sim.experiments.strategies.evolution import Schedule, evolve
from sim.experiments.strategies.menus import Genome
from sim.experiments.strategies.mixes import nearest_blend
from sim.experiments.strategies.search import HOPELESS, Search
from sim.results.labels import plain
from sim.stats.columns import BATCHES
from sim.stats.totals import Floats

PROFILE_DEALS: Final = 48
UNLIKE: Final = 0.35
"""Of the distance between the two plans that are least alike."""
LEAST_APART: Final = 0.35
BLENDED: Final = 0.5
"""A plan that is this near to a blend of others, where 1 is unlike, is no plan of its own unless it does better."""
MOST_SCREEN_GAMES: Final = 2000
FIRST_PLANS: Final = (32, 6)
"""How many of the first commitments are looked at, and how many of those are kept."""
POPULATION: Final = 256
GENERATIONS: Final = (10, 150)
DECISION: Final = 0.4e-6
GENERATION: Final = 0.07
"""Seconds: for an action that a menu settles, and for setting a generation's table."""
VIEWING: Final = 4
"""What an action takes with its view, against the rules alone."""
MOST_TOLD: Final = 8


class Profile(NamedTuple):
    """How a plan plays against itself. The first three are by label."""

    offers: Floats
    times: Floats
    rounds: Floats
    left_open: float
    """The share of its decisions that the bot makes."""


class PlanSearch(Search):
    noun, usual_name = "plan", "the bot left to itself"

    def __init__(self, arena: Arena, game: float, seconds: float, actions: float, rounds: float) -> None:
        super().__init__(arena, game, seconds)
        self.actions, self.rounds, self.genes = actions, rounds, dict[Strategy, Floats]()
        named = [each for each in arena.base.card_actions if "." in each.key and can_be_typed(each.key)]
        self.titles = {kind: plain(kind) for kind in arena.base.kinds if can_be_typed(kind)}
        self.titles |= {each.key: " ".join(dict.fromkeys((plain(each.kind), each.title))) for each in named}
        self.labels, self.profile = list(self.titles), cache(self._profile)
        self.genome = Genome(self.labels, arena.base, rounds)
        self.kinds = sorted(
            self.labels[: -len(named) or None], key=lambda kind: all(each.kind != kind for each in named)
        )
        self.step = DECISION + work_per_action(arena.base, None) * VIEWING
        telling = {each.key for each in named if each.primary and each.sheet}
        self.weights = np.array([1.0 if label in telling or not telling else 0.25 for label in self.labels])

    def _profile(self, strategy: Strategy) -> Profile:
        arm = self.arena.table([(strategy, strategy)], watched=self.labels)
        session, menus = Session(arm.plan, self.arena.seed), arm.plan.agents[0].menus
        games, menu = session.play(0, PROFILE_DEALS)[0].games, session.match.agents[0].following.menu
        assert menus
        uses = [menu.uses[menus.labels.index(label) + 1] for label in self.labels]
        offers, times, rounds = np.array([(use.offers, use.total, use.rounds) for use in uses], float).T
        return Profile(
            offers / games, times / games, rounds / np.maximum(times, 1), menu.left_open / max(menu.decisions, 1)
        )

    def cost(self, *sides: Strategy) -> float:
        left_open = float(np.mean([self.profile(each).left_open for each in sides]))
        return left_open * self.game + self.step * self.actions

    def answers(self, number: int, seconds: float) -> Iterator[Strategy]:
        """Each try also breeds a menu from nothing that favours another kind of action, since an engine pays late."""
        strength = dict(zip(self.pool, self.strength, strict=True))
        best = max(self.genes, key=lambda each: strength[each], default=None)
        if number > 1 and best is not None and strength[best] < HOPELESS:
            yield from self._committed(number, seconds)
            return
        yield from self._committed(number, seconds / 3)
        if best is not None:
            yield self._evolved(self.genes[best], seconds / 3, POPULATION // 2)
        for kind in [*[""] * (number == 0), *self.kinds[number : number + 1]]:
            yield self._evolved(self.genome.blank, seconds / 3, favoured=kind)

    def _committed(self, number: int, seconds: float) -> Iterator[Strategy]:
        """By successive halving, among the top plan and the bot itself with one commitment more."""
        ways = [(ALWAYS, 0), (0, 0), (1, 0), *[(ALWAYS, round(self.rounds / 2))] * (self.rounds >= 4)]
        plans = [
            (Rule(label, *way), *(rule for rule in parent if rule.label != label))
            for parent in dict.fromkeys([self.top, *[USUAL_PLAY] * (self.top not in self.genes)])
            for label, offers in zip(self.labels, self.profile(parent).offers, strict=True)
            for way in ways * bool(offers)
        ]
        edges, rivals = np.zeros(len(plans)), self.rivals(8)
        for stage in range(3 * bool(plans)):
            games = min(seconds / 3 / self.cost(self.top), MOST_SCREEN_GAMES * len(plans))
            pairings = [(plan, rival) for plan in plans for rival in dict.fromkeys(rivals)]
            wins = self.arena.play(pairings, games).edges.reshape(len(plans), -1)
            edges = edges / 4 + wins @ [rivals.count(rival) / len(rivals) for rival in dict.fromkeys(rivals)]
            order = np.argsort(-edges, kind="stable")
            if number == stage == 0:
                yield from self._least_alike([plans[at] for at in order[: FIRST_PLANS[0]] if edges[at] > HOPELESS])
            order = order[: max(len(plans) // 4, 2)]
            plans, edges = [plans[at] for at in order], edges[order]
        yield from plans[:1]

    def _least_alike(self, plans: list[Strategy]) -> Iterator[Strategy]:
        points, chosen = self._points([USUAL_PLAY, *plans]), [0]
        for _ in range(min(len(plans), FIRST_PLANS[1])):
            apart = np.linalg.norm(points[:, None] - points[chosen], axis=2).min(1)
            if apart.max() > LEAST_APART / 2:
                chosen.append(int(apart.argmax()))
                yield plans[chosen[-1] - 1]

    def _evolved(self, start: Floats, seconds: float, of_mix: int = 0, favoured: str = "") -> Strategy:
        """It meets so many rivals of the mix, and otherwise itself, so that it is sound as well as cunning."""

        def rivals(mean: Floats) -> list[Strategy]:
            return [*self.rivals(of_mix), *[self.genome.menu(mean)] * (POPULATION - of_mix)]

        game = self.cost(*rivals(start), *[self.genome.menu(start)] * POPULATION)
        games = BATCHES * len(self.arena.base.players)
        generations = int(np.clip(seconds / (GENERATION + games * game), *GENERATIONS))
        generations = min(generations, max(3 * len(self.labels), 2 * GENERATIONS[0]))
        games = int(np.clip((seconds / generations - GENERATION) / game, 0, 2 * games))
        mean = evolve(
            self.arena, self.genome.menu, start, rivals, Schedule(POPULATION, generations, games, True, favoured)
        )
        plan = self._shortened(self.genome.menu(mean))
        self.genes[plan] = mean
        return plan

    def _shortened(self, menu: Strategy) -> Strategy:
        """Without the rules that never come up."""
        profile = self.profile(menu)
        offers, times = (dict(zip(self.labels, each, strict=True)) for each in (profile.offers, profile.times))
        never = [Rule(label, 0) for label in self.labels if offers[label] and not times[label]]
        return (*(rule for rule in menu if times[rule.label]), *never)

    def _points(self, plans: Sequence[Strategy]) -> Floats:
        times = np.array([self.profile(plan).times for plan in plans])
        points: Floats = self.weights * times / (times.max(0) + 1)
        return points

    def _scaled(self) -> Floats:
        points = self._points(self.pool)
        return points / max(UNLIKE * float(np.linalg.norm(points[:, None] - points, axis=2).max()), LEAST_APART)

    def distances(self) -> Floats:
        points = self._scaled()
        apart: Floats = np.linalg.norm(points[:, None] - points, axis=2)
        return apart

    def candidates(self) -> list[int]:
        """A bot that tosses a coin between two plans has no third. Those nearest the middle are looked at first."""
        points, kept = self._scaled(), list(range(len(self.pool)))
        for at in sorted(kept, key=lambda at: (at > 0, float(np.linalg.norm(points[at] - points.mean(0))))):
            if others := [each for each in kept if each != at]:
                weights, apart = nearest_blend(points[at], points[others])
                better = self.edges[at, kept] - weights @ self.edges[np.ix_(others, kept)]
                if apart < BLENDED and better.mean() < 2 * self.errors[at, kept].mean():
                    kept = others
        return kept

    def _telling(self, plan: Strategy, others: Sequence[Strategy]) -> list[int]:
        """The labels that it takes, by how much more than the others do."""
        own, *rest = self._points([plan, *others])
        more = own - (np.mean(rest, 0) if rest else 0)
        return [at for at in np.argsort(-more, kind="stable").tolist() if self.profile(plan).times[at] >= 0.3]

    def words(self, listed: Sequence[Strategy]) -> list[tuple[str, str]]:
        found = []
        for plan in listed:
            telling, profile = self._telling(plan, [each for each in listed if each != plan]), self.profile(plan)
            main = [at for at in telling if self.weights[at] == 1] or telling
            told = sorted(
                [*main, *(at for at in telling if at not in main)][: max(MOST_TOLD, min(len(main), 14))],
                key=lambda at: profile.rounds[at],
            )
            parts = [
                f"{self.titles[self.labels[at]]} {_times(profile.times[at])}"
                + f" around round {profile.rounds[at]:.0f}" * (self.rounds >= 3)
                for at in told
            ]
            name = " and ".join(self.titles[self.labels[at]] for at in main[:2]) or "no choice"
            if plan and plan not in self.genes and profile.left_open > 0.5:  # what it takes is mostly the bot's doing
                name = " and ".join("never " * (not rule.most) + self.titles[rule.label] for rule in plan[:2])
                name += f" and {len(plan) - 2} more" * (len(plan) > 2)
            text = f"In a usual game: {'; '.join(parts) or 'it has nothing to choose'}."
            found.append((name, "The bot left to itself. " * (not plan) + text))
        return found

    def without_each(self, strategy: Strategy, others: Sequence[Strategy]) -> dict[str, list[Strategy]]:
        """What most plans do as well, such as scoring, is no key to one of them."""
        usual = np.median([self.profile(each).times for each in others], 0)
        telling = [at for at in self._telling(strategy, others) if self.profile(strategy).times[at] > 2 * usual[at]]
        labels = [self.labels[at] for at in [at for at in telling if self.weights[at] == 1][:MOST_TOLD]]
        return {
            self.titles[label]: [(Rule(label, 0), *(rule for rule in strategy if rule.label != label))]
            for label in labels
        }


def _times(mean: float) -> str:
    return "in some games" if mean < 0.7 else {1: "once", 2: "twice"}.get(round(mean), f"{mean:.0f} times")
