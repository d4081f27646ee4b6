"""Values all the cards of one table at once, with the sheets as they are or with other numbers in them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final

import numpy as np

from sim.contract.errors import InputError, PlayError
from sim.contract.rules import BaseRules
from sim.contract.sheets import slug
from sim.engine.execution.runner import Runner
from sim.engine.plan import Plan
from sim.engine.series import Series
from sim.experiments.cards.cards import Card, cards_in, is_deck, names_a_cost
from sim.experiments.cards.copies import worth_of_copies
from sim.experiments.cards.design import Design, Group, design_from, pilot_protocol
from sim.experiments.cards.fit import Exposures, Fit, Sides
from sim.experiments.cards.logs import ENTRY, Floats, Log, play_log
from sim.experiments.cards.lots import worth_of_lots
from sim.experiments.cards.payments import is_any_barred, payment
from sim.experiments.cards.records import NO_CARD, OFFERED
from sim.experiments.cards.roles import dealt_roles, role_groups, worth_of_roles
from sim.experiments.cards.verdicts import Curve, curve_through, far_above, hides_a_tier
from sim.experiments.cards.ways import are_nobodys, come_to_seats, seldom_drawn
from sim.experiments.duels import play_each, seated
from sim.learning.jobs import LazyModel
from sim.learning.model import Trained, with_model
from sim.results.labels import plain
from sim.stats.intervals import REPLICAS, USUAL, Estimate, normal_reach, student_reach
from sim.variants.decks import card_names
from sim.variants.kinds import offered_kinds
from sim.variants.rules import build_rules
from sim.variants.syntax import Setting
from sim.variants.variant import Variant

NARROWEST: Final = {"dealt": 0.02}
USUALLY_NARROWEST: Final = 0.05
"""The least band, in shares of the wins. No designer would act on less."""
CLOSER: Final = 4
LOOKS: Final = 3
FOR_LOOKS: Final = 1.2
"""So many cards at a time get more games, so many times. Stopping once a card is named makes its interval too narrow,
by Pocock's factor for four looks in all."""
PLAINLY: Final = 5.4
"""Chance alone gives four trainings so many times their expected variance once in a thousand."""
POOLING: Final = 6
"""The degrees of freedom with which a card's luck of training is drawn towards that of all cards."""
FEWEST_OFFERS: Final = 5
NOBODYS: Final = (
    "cards of it lie open to all, and no seat is seen to get one. If they are prizes, put each in a list of its"
    " winner's, as `s.won[seat].append(card)` does"
)

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Worths:
    """Each card's worth against the sound cards of its group; NaN where it could not be valued."""

    variant: Variant
    cards: Sequence[Card]
    values: Floats
    errors: Floats
    curves: dict[int, Curve]
    """By card. The cards that a curve names are numbered as here."""
    games: int
    exposures: Exposures | None

    def worth(self, card: int) -> Estimate:
        return within(self.values[card], self.errors[card])

    def excess(self, card: int) -> float:
        """How far above the curve it lies."""
        return float(self.values[card] - self.curves[card].at(self.cards[card].cost)) if card in self.curves else np.nan

    def kinds_for(self, card: int) -> set[int]:
        """Those of the actions that it was often offered in."""
        offers = self.exposures.log.of(OFFERED) if self.exposures else np.zeros(0, ENTRY)
        return set(np.flatnonzero(np.bincount(offers["kind"][offers["card"] == card]) > FEWEST_OFFERS).tolist())

    def is_idle(self, card: int) -> bool:
        """Seats come by it, but play it far less often than the others. Its numbers then say little of its worth."""
        return bool(self.exposures and card in self.exposures.idle) and not self.worth(card).low > 0

    @property
    def named(self) -> list[int]:
        """The furthest first."""
        found = [card for card, curve in self.curves.items() if card in curve.named]
        return sorted(found, key=lambda card: -abs(self.excess(card)))


def within(value: float, error: float, alpha: float = USUAL) -> Estimate:
    reach = normal_reach(alpha) * float(error)
    return Estimate(None, -1, 1) if np.isnan(value) else Estimate(float(value), value - reach, value + reach)


@dataclass(eq=False)
class Valuer:
    variant: Variant
    players: int
    runner: Runner
    bot: str = "random"
    combos: dict[Pair, float] = field(default_factory=dict)
    """What each pair that is known to be one gives. A card is valued without its partner."""
    luck: Floats | float = 0.0
    """The variance of each card's worth from one training to the next."""
    strongest: Sequence[int] = ()
    """Chosen cards that are far above the rest. Those on offer beside them would look weak for that alone."""
    at_any_cost: set[int] = field(default_factory=set)
    """Cards whose curve is flat, since every seat can afford them and so nothing excuses a rise."""
    refusals: dict[str, str] = field(default_factory=dict)
    """By group."""

    def __post_init__(self) -> None:
        self.arm = seated(self.variant, self.players, ["random"])
        self.cards, game = cards_in(self.variant, self.arm), self.arm.game
        self.pool, known = card_names(game, self.arm.rules) if game.deck else [], set[str]()
        known = known.union(*(card.names for card in self.cards))
        self.cards += [Card("cards", slug(name), name) for name in self.pool if name not in known]
        is_team = bool(game.teams) and not self.arm.plays_for_score
        sign = -1 if self.arm.plays_for_score and game.best == "lowest" else 1
        self.sides = Sides(self.players > 1 and not (is_team or self.arm.plays_for_score), is_team, sign)
        self.pilot: Log | None = None
        self._others, self._roles, self._spread = list[Group](), dict[str, str](), 0.5

    @property
    def has_cards(self) -> bool:
        return bool(self.cards or role_groups(self.arm))

    @cached_property
    def members(self) -> dict[str, list[int]]:
        groups = dict.fromkeys(card.group for card in self.cards)
        return {group: [at for at, card in enumerate(self.cards) if card.group == group] for group in groups}

    def _team_sizes(self) -> set[int]:
        """Of the first team."""
        return {int(team).bit_count() for team in self.pilot.first_team} if self.pilot else set()

    @property
    def has_rival_teams(self) -> bool:
        return self.sides.is_team and not self._team_sizes() <= {0, self.players}

    def _is_fixed_deck(self, group: str, pilot: Log) -> bool:
        """One that a single side plays against, and cannot buy from; or one of events, between unlike teams."""
        card = self.cards[self.members[group][0]]
        if not hasattr(card.row, "copies") or card.cost is not None or not (self.sides.is_team or self.players == 1):
            return False
        is_even = self._team_sizes() == {self.players / 2}
        return not self.has_rival_teams or not (is_even or come_to_seats(pilot, self.members[group]))

    def _is_prize(self, group: Group, pilot: Log) -> bool:
        is_shared = self.sides.is_team and not self.has_rival_teams
        return group.how == "turned" and not is_shared and are_nobodys(pilot.about(group.cards))

    def survey(self, base: Series, games: int) -> None:
        """Find how seats come by each group of cards."""
        roles = list(dealt_roles(self.variant, base, self.runner))
        unlisted = {name for _, sheet, names in roles for name in names if not sheet}
        only_names_roles = all(card.row or card.key in unlisted for card in self.cards)
        if only_names_roles and not self.pool:
            self.cards = [card for card in self.cards if card.row]
        self.design = Design([], [], [], [], [], 0.0)
        numbers = {name: at for at, card in reversed(list(enumerate(self.cards))) for name in card.names}
        pool = [numbers.get(name, NO_CARD) for name in self.pool]
        if self.cards:
            plan, protocol = self._plan(self.variant), pilot_protocol(self.cards, pool)
            pilot = play_log(plan, protocol, base.seed, games, self.players, self.runner)
            if turned := [card for members in self.members.values() for card in seldom_drawn(pilot, members)]:
                protocol = protocol._replace(seldom_drawn=turned)
                pilot = play_log(plan, protocol, base.seed, games, self.players, self.runner)
            self.pilot = pilot
            wanted = {group: cards for group, cards in self.members.items() if not self._is_fixed_deck(group, pilot)}
            self._others = [Group(group, "dealt", own) for group, own in self.members.items() if group not in wanted]
            design = design_from(self.cards, wanted, [sheet for _, sheet, _ in roles], pool, pilot)
            groups = [group for group in design.groups if not self._is_prize(group, pilot)]
            self.refusals |= {group.name: NOBODYS for group in design.groups if group not in groups}
            self.design = design._replace(groups=groups, seldom_drawn=turned)
            self._find_costs(pilot)
            self._spread = float(np.std(pilot.outcomes)) if self.arm.plays_for_score else self._spread
        self._add_roles(roles)

    def _find_costs(self, pilot: Log) -> None:
        """A card that a seat holds is played by the action that pays for it, and not by one that discards it."""
        for group in self.design.groups:
            kind, paid = payment(pilot, self.cards, group.cards)
            for card in self.members[group.name]:
                if not any(map(names_a_cost, known := self.cards[card].costs)):
                    self.cards[card] = self.cards[card]._replace(costs=tuple(dict.fromkeys([*known, *paid])))
            offered = (entries := pilot.about(group.cards).of(OFFERED))["card"][entries["kind"] == kind]
            for card in np.unique(offered) if group.how != "chosen" else ():
                self.design.kinds[card] = kind

    def _add_roles(self, roles: Iterable[tuple[str, str, list[str]]]) -> None:
        for measure, sheet, names in roles:
            group = sheet or measure
            taken = {
                self.cards[card].key for each in self.groups if each.name in (group, "cards") for card in each.cards
            }
            if not taken & set(names):
                self.cards = [*self.cards, *(Card(group, name, plain(name)) for name in names if not sheet)]
                numbers = {(card.group, card.key): at for at, card in enumerate(self.cards)}
                self._others.append(Group(group, "role", [numbers[group, name] for name in names]))
                self._roles[group] = measure

    @property
    def groups(self) -> list[Group]:
        return [*self.design.groups, *self.design.lots, *self._others]

    def group_of(self, card: int) -> Group:
        return next(group for group in self.groups if card in group.cards)

    def narrowest(self, group: Group) -> float:
        """For a score, as large a part of its spread."""
        return (1 if group.how == "role" else 2 * self._spread) * NARROWEST.get(group.how, USUALLY_NARROWEST)

    def left_out(self) -> Iterator[tuple[str, bool]]:
        """Each group that cannot be valued, and whether it looks like cards."""
        for name, members in self.members.items():
            if name in self.refusals or all(group.name != name for group in self.groups):
                yield name, name in self.refusals or is_deck([self.cards[members[0]].row])

    def allows(self, variant: Variant, *changes: Setting) -> bool:
        settings = [each for each in (*variant.settings, *changes) if not each.key.startswith("bot.")]
        try:
            build_rules(self.arm.game.rules, self.players, settings)
        except InputError:
            return False
        return True

    def changed(self, settings: Iterable[Setting], adapting_seed: int | None = None) -> Variant:
        """With a seed, a learned bot is trained on for the new numbers."""
        variant = self.variant.changed(settings)
        return variant if adapting_seed is None else variant.adapted(self.variant, adapting_seed, 1)

    def rules_of(self, variant: Variant) -> BaseRules:
        return seated(variant, self.players, ["random"]).rules

    def _plan(self, variant: Variant) -> Plan:
        arm = seated(variant, self.players, [self.bot])
        return replace(arm, is_read=True, known_kinds=offered_kinds(arm.game)).plan

    def _tried(self, plan: Plan, seed: int, games: int, focus: Sequence[int] = ()) -> tuple[Fit, Exposures | None]:
        """The cards of the design."""
        design, fit, exposures = self.design, Fit(*np.full((2, len(self.cards)), np.nan)), None
        if design.groups:
            log = play_log(plan, design.protocol(focus), seed, games, self.players, self.runner)
            fit = (exposures := Exposures(log, design, len(self.cards), self.sides)).worths_without(self.strongest)
        if won := design.won:
            protocol = design.protocol()._replace(lots=won)
            try:
                log = play_log(replace(plan, redeals=True), protocol, seed, games // 2, self.players, self.runner)
                fit.values[won], fit.errors[won] = (each[won] for each in worth_of_lots(log, design, self.sides))
            except PlayError as error:
                why = f"when what no seat had seen was dealt afresh, {str(error).splitlines()[0]}"
                self.refusals |= {group.name: why for group in design.lots}
        return fit, exposures

    def measure(self, variant: Variant, seed: int, games: int, focus: Sequence[int] = ()) -> Worths:
        rules = self.rules_of(variant)
        cards = [card.under(rules) for card in self.cards]
        fit, exposures = self._tried(self._plan(variant), seed, games, focus)
        if exposures and variant is self.variant and not (focus or self.strongest):
            chosen = self.design.chosen
            self.strongest = [chosen[at] for at in far_above(fit.values[chosen], fit.errors[chosen])]
            again = exposures.worths_without(self.strongest) if self.strongest else fit
            fit.values[chosen], fit.errors[chosen] = again.values[chosen], again.errors[chosen]
            self.at_any_cost = {card for group in self.design.groups for card in self._with_tiers(group, fit)}
        for name, how, members, *_ in self._others:
            own = [cards[card] for card in members]
            if how == "role":
                play_each(self.runner, [series := Series(seated(variant, self.players, [self.bot]), seed)], games)
                values, errors = worth_of_roles(series, self._roles[name], [card.key for card in own])
                fit.values[members], fit.errors[members] = values, errors
                continue
            try:
                values, errors = worth_of_copies(variant, self.players, self.bot, own, seed, games, self.runner)
                fit.values[members], fit.errors[members] = self.sides.sign * values, errors
            except InputError as refusal:
                self.refusals[name] = str(refusal)
        worths = Worths(variant, cards, fit.values, np.sqrt(fit.errors**2 + self.luck), {}, games, exposures)
        return self.judged(worths, self.combos)

    def _with_tiers(self, group: Group, fit: Fit) -> list[int]:
        valued = [card for card in group.cards if not np.isnan(fit.values[card])]
        assert self.pilot
        if group.how != "chosen" or not valued or is_any_barred(self.pilot, self.cards, valued, self.design.kinds):
            return []
        costs = np.array([self.cards[card].cost or 0 for card in valued], float)
        return group.cards if hides_a_tier(fit.values[valued], fit.errors[valued], costs, self.narrowest(group)) else []

    def looked_closer(self, worths: Worths, seeds: Iterable[int], games: int) -> Worths:
        """With more games for each seed, in which the chosen cards that may be out of line are tried far more often."""
        weights, widening = self._weights(worths), np.ones(len(worths.cards))
        for seed in seeds:
            if not (unsure := self._unsure(worths)[:CLOSER]):
                break
            more = self.measure(worths.variant, seed, games, unsure)
            added, widening[unsure] = self._weights(more), FOR_LOOKS
            total = np.where(weights > 0, weights + added, np.nan)
            values = (weights * worths.values + added * np.nan_to_num(more.values)) / total
            weights, errors = total, np.sqrt(widening**2 / total + self.luck)
            worths = self.judged(replace(worths, values=values, errors=errors, games=worths.games + games), {})
        return worths

    def _weights(self, worths: Worths) -> Floats:
        weights: Floats = np.nan_to_num(1 / np.maximum(worths.errors**2 - self.luck, 1e-12))
        return weights

    def _unsure(self, worths: Worths) -> list[int]:
        """The furthest from the curve first."""
        unsure = [
            card
            for card, curve in worths.curves.items()
            if (group := self.group_of(card)).how == "chosen"
            and card not in curve.named
            and abs(worths.excess(card)) > max(self.narrowest(group), curve.band - 2 * worths.errors[card])
        ]
        return sorted(unsure, key=lambda card: -abs(worths.excess(card)))

    def judged(self, worths: Worths, combos: Mapping[Pair, float]) -> Worths:
        """With those combos taken out, and its curves."""
        values, curves = worths.values.copy(), dict[int, Curve]()
        for pair, gain in combos.items():
            values -= gain * worths.exposures.credit_for(*pair) if worths.exposures else 0
        for group in self.groups:
            if valued := [card for card in group.cards if not np.isnan(values[card])]:
                costs = np.array([worths.cards[card].cost or 0 for card in valued], float)
                costs *= valued[0] not in self.at_any_cost
                curve = curve_through(values[valued], worths.errors[valued], costs, self.narrowest(group))
                shift = float(np.delete(values[valued], curve.named).mean()) * (len(valued) > 1)
                values[valued] -= shift
                curve = curve._replace(at_zero=curve.at_zero - shift, named=tuple(valued[at] for at in curve.named))
                curves |= dict.fromkeys(valued, curve)
        return replace(worths, values=values, curves=curves)

    def measure_luck(self, seed: int, games: int) -> None:
        """From short trainings, which differ more than long ones do."""
        plan, groups = self._plan(self.variant), [*self.design.groups, *self.design.lots]
        if not (groups and isinstance(model := plan.agents[0].model, LazyModel)):
            return
        model.prepare([model.replicas], self.runner)
        fits = [
            self._tried(with_model(plan, Trained([network])), seed ^ at + 1 << 40, games // REPLICAS)[0]
            for at, network in enumerate(model.replicas.trained.networks)
        ]
        values, errors = (np.array(each) for each in zip(*fits, strict=True))
        is_tried = np.isin(range(len(self.cards)), [card for group in groups for card in group.cards])
        self.luck = luck_of(values.var(0, ddof=1), (errors**2).mean(0)) * is_tried


def luck_of(spreads: Floats, noises: Floats) -> Floats:
    """From each card's variance between the trainings, and the part of that which their deals explain.

    A few games of each tell little, so only luck that shows beyond their noise is counted: that of all the cards
    together, or else a card's own.
    """
    own, freedom, is_known = spreads - noises, REPLICAS - 1, ~np.isnan(spreads - noises)
    if not is_known.any():
        return np.zeros(len(own))
    doubt = np.sqrt(2 / freedom * (noises[is_known] ** 2).sum()) / is_known.sum()
    usual = max(float(own[is_known].mean() - normal_reach(USUAL) * doubt), 0)
    is_own = np.nan_to_num(spreads) > PLAINLY * np.nan_to_num(noises + usual, nan=np.inf)
    pooled = np.where(is_own, (freedom * own + POOLING * usual) / (freedom + POOLING), usual)
    widening = student_reach(USUAL, freedom + min(POOLING, freedom * (is_known.sum() - 1)) + 1) / normal_reach(USUAL)
    luck: Floats = pooled * widening**2
    return luck
