"""The search behind `sim tune`. Optuna proposes candidates, and each plays only until it is clearly out of the race."""

import itertools
import math
import re
from dataclasses import dataclass, field
from typing import Any, Final

from sim.contract.errors import InputError
from sim.engine.arm import Arm
from sim.engine.execution.runner import Runner
from sim.engine.series import Series
from sim.experiments.metrics import check_metric, estimates_of, metrics_of
from sim.experiments.ranges import at_point
from sim.inputs.problems import WrongAtAnyValue
from sim.stats.intervals import Estimate
from sim.studies.tune.worths import CardGoals, is_worth
from sim.variants.arms import make_arms
from sim.variants.rules import everything, rule_values
from sim.variants.variant import Variant

STAGES: Final = (1 / 64, 1 / 16, 1 / 4, 1)
"""The parts of its full number of games after which a candidate may be dropped."""
FEWEST_GAMES: Final = 200
INVALID: Final = 1e6


@dataclass(frozen=True)
class Goal:
    text: str
    metric: str
    low: float
    high: float

    def miss(self, value: float) -> float:
        """How far a value is past the bound, in proportion to it. It is negative inside."""
        bound = self.high if math.isfinite(self.high) else self.low
        return max(self.low - value, value - self.high) / max(abs(bound), 0.01)


def read_goal(text: str) -> Goal:
    found = re.fullmatch(r"\s*(.+?)\s*([<>])=?\s*(-?\d*\.?\d+(?:e-?\d+)?)\s*(%|pp)?\s*", text)
    if not found or re.search("[<>]", found[1]):
        raise InputError(f"--goal {text!r}: write it like 'seat_gap<=0.03' or 'win.seat.1>=24%', in quotes")
    bound = float(found[3]) / (100 if found[4] else 1)
    return Goal(text.strip(), found[1], *((-math.inf, bound) if found[2] == "<" else (bound, math.inf)))


@dataclass
class Candidate:
    point: dict[str, Any]
    variant: Variant
    distance: float
    """From the rules as they are: 0 to 1."""
    series: list[Series] = field(default_factory=list)
    miss: float = INVALID
    """The worst goal's miss, by the estimates."""
    sure: bool = False
    """Every interval meets its goal."""

    @property
    def cost(self) -> float:
        """What the search minimises: first meet the goals, and then change least."""
        return 2 + self.miss + self.distance / 100 if self.miss > 0 else self.distance + self.miss / 1e6


class Search:
    def __init__(
        self, variant: Variant, ranges: dict[str, list[Any]], goals: list[Goal], seed: int, games: int, runner: Runner
    ) -> None:
        if "players" in ranges:
            raise InputError("players cannot be tuned; with --players 2-4 the goals must hold at every count")
        self.variant, self.ranges, self.goals, self.seed, self.games = variant, ranges, goals, seed, games
        self.runner = runner
        self.tension = any(goal.metric.startswith("tension.") for goal in goals)
        arms = make_arms(variant)
        worths = [goal.metric for goal in goals if is_worth(goal.metric, arms[0])]
        for arm, goal in itertools.product(arms, (goal for goal in goals if goal.metric not in worths)):
            check_metric(goal.metric, arm, self.tension)
            if metrics_of(arm, self.tension).is_share(goal.metric) and min(abs(goal.low), abs(goal.high)) > 1:
                raise InputError(f"--goal {goal.text!r}: {goal.metric} is a share from 0 to 1; write 0.25 or 25%")
        now = everything(arms[0].rules)
        now |= {f"bot.{p.name}.{key}": value for p in arms[0].players for key, value in rule_values(p.params).items()}
        self._now = {key: _current(now, key) for key in ranges}
        self._tried: dict[tuple[int, ...], Candidate] = {}
        self._games = 0
        self.skipped: dict[str, str] = {}
        self.cards = CardGoals(variant, worths, seed, games, runner) if worths else None

    def ranked(self) -> list[Candidate]:
        return sorted((each for each in self._tried.values() if each.miss < INVALID), key=lambda each: each.cost)

    def is_share(self, metric: str, arm: Arm) -> bool:
        return self.cards.is_share if self.cards and is_worth(metric, arm) else metrics_of(arm, True).is_share(metric)

    def games_played(self) -> int:
        return self._games

    def run(self, trials: int) -> None:
        sizes = [len(values) for values in self.ranges.values()]
        home = tuple(min(range(size), key=lambda at: self._away(key, at)) for key, size in zip(self.ranges, sizes))
        if math.prod(sizes) <= trials:
            for places in sorted(itertools.product(*map(range, sizes)), key=self._distance):
                self._try(places)
        else:
            self._explore(home, trials)
            self._polish(sizes, trials)
        if not self.ranked():
            cause = "; at {}: {}".format(*next(iter(self.skipped.items()))) if self.skipped else ""
            raise InputError(f"no candidate could be measured{cause}")

    def _explore(self, home: tuple[int, ...], trials: int) -> None:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(  # Optuna changes its defaults now and then
            seed=self.seed % 2**32, n_startup_trials=10, n_ei_candidates=24, multivariate=True, constant_liar=False
        )
        study = optuna.create_study(sampler=sampler)
        study.enqueue_trial(dict(zip(self.ranges, home)))
        for _ in range(3 * trials):  # a candidate that is proposed again costs nothing
            if len(self._tried) >= trials:
                return
            trial = study.ask()
            places = tuple(
                trial.suggest_int(key, 0, len(values) - 1)
                if all(map(_is_number, values))
                else trial.suggest_categorical(key, range(len(values)))
                for key, values in self.ranges.items()
            )
            study.tell(trial, self._try(places).cost)

    def _polish(self, sizes: list[int], trials: int) -> None:
        """Step from the best candidate to its neighbours for as long as that helps."""
        while len(self._tried) < 2 * trials:
            best = min(self._tried, key=lambda places: self._tried[places].cost)
            steps = [(*best[:at], place + way, *best[at + 1 :]) for at, place in enumerate(best) for way in (-1, 1)]
            fresh = [s for s in steps if s not in self._tried and all(0 <= p < size for p, size in zip(s, sizes))]
            if not fresh:
                return
            self._try(min(fresh, key=self._distance))

    def _away(self, key: str, place: int) -> float:
        values, now = self.ranges[key], self._now[key]
        if not all(map(_is_number, [*values, now])):
            return float(values[place] != now)
        return float(abs(values[place] - now) / (max(*values, now) - min(*values, now) or 1))

    def _distance(self, places: tuple[int, ...]) -> float:
        return sum(map(self._away, self.ranges, places)) / len(places)

    def _try(self, places: tuple[int, ...]) -> Candidate:
        if places in self._tried:
            return self._tried[places]
        point = {key: values[place] for (key, values), place in zip(self.ranges.items(), places)}
        best = min((each.cost for each in self._tried.values()), default=math.inf)
        candidate = Candidate(point, at_point(self.variant, point), self._distance(places))
        try:
            candidate.series = [Series(arm, self.seed, tension=self.tension) for arm in make_arms(candidate.variant)]
        except WrongAtAnyValue:
            raise
        except InputError as error:
            self.skipped[candidate.variant.label] = str(error)
        for stage in STAGES if candidate.series else ():
            games = min(max(round(self.games * stage), FEWEST_GAMES), self.games)
            self.runner.play_or_raise([(series, series.arm.deals_for(games)) for series in candidate.series])
            hope = self._score(
                candidate, self.cards.estimates(candidate.variant, self.seed, games) if self.cards else {}
            )
            if candidate.sure or (hope > 0 and 2 + hope > best):
                break
        self._games += sum(series.totals.games for series in candidate.series)
        self._tried[places] = candidate
        for other in self.ranked()[10:]:
            other.series = []  # only the leaders' totals are worth their memory
        return candidate

    def _score(self, candidate: Candidate, worths: dict[str, Estimate]) -> float:
        """Update the candidate's miss, and return the smallest that its intervals still allow."""
        misses, hopes, fears = [], [], []
        for estimates, goal in itertools.product(map(estimates_of, candidate.series), self.goals):
            estimate = worths.get(goal.metric) or estimates.estimate(goal.metric)
            ends = goal.miss(estimate.low), goal.miss(estimate.high)
            misses.append(max(*ends, 0) + 1 if estimate.value is None else goal.miss(estimate.value))
            hopes.append(min(ends))
            fears.append(max(ends))
        candidate.miss, candidate.sure = min(max(misses), INVALID / 2), max(fears) <= 0
        return max(hopes)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _current(values: dict[str, Any], key: str) -> Any:
    indexed = re.fullmatch(r"(.+)\[(\d+)\]", key)
    value = values.get(indexed[1] if indexed else key)
    if indexed and isinstance(value, list):
        return value[int(indexed[2]) - 1] if 0 < int(indexed[2]) <= len(value) else None
    return value
