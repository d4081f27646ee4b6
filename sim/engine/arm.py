"""One thing to be played many times: a game, its checked rules and a bot for each seat."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Final

from sim.backends.abi import MAX_BANS, SearchParams, choose_uniformly
from sim.backends.base import Backend, Kinds, Prepared, bot_mode
from sim.backends.choice import backend_of, generic_unit
from sim.backends.layout import Vector, layout_for, layout_of
from sim.backends.packing import to_bytes
from sim.backends.spec import GameSpec
from sim.contract.bot import BaseParams, Bot
from sim.contract.counts import label_key
from sim.contract.errors import InputError, unknown
from sim.contract.game import AnyGame
from sim.contract.measures import WIDEST_MEASURE, Measure
from sim.contract.play import KIND_SHIFT, MAX_KINDS
from sim.contract.rules import BaseRules, Slot
from sim.contract.sheets import slug
from sim.engine.bans import KIND_BITS, CardAction, Pattern, for_a_while
from sim.engine.decks import DeckList, DeckPlan
from sim.engine.derived_measures import SCORED, derived_measures
from sim.engine.plan import AgentPlan, Model, Plan, Standings
from sim.engine.plans import Menus, Rules, menus_for
from sim.engine.start import Start
from sim.stats.columns import MEASURES

MAX_LABELS: Final = 2000


@dataclass(frozen=True)
class Player:
    """A bot with its parameters."""

    spec: str
    """As the user typed it."""
    bot: Bot
    params: BaseParams
    generic: bool
    """It plays every game, knowing only `BaseState`."""
    name: str
    """What `bot.NAME.PARAMETER` keys know it by."""
    guide: "Player | None" = None
    """The bot that advises it, if it is a search or a learner."""
    model: Model | None = None
    kinds: tuple[str, ...] = ()
    """For a `.bot` file of format 1, the kinds of action as it knows them."""
    doubts: tuple[str, ...] = ()
    """For a `.bot` file, why it may play badly here."""
    plans: tuple[Rules, ...] = ()
    """It is held to each in turn, a deal at a time."""
    watched: tuple[str, ...] = ()
    """The labels of action whose uses are counted, besides those of its plans."""

    @cached_property
    def labels(self) -> list[str]:
        """The actions that it is denied or that its plans mention."""
        return [*self.params.forbid, *sorted({*self.watched, *(rule.label for plan in self.plans for rule in plan)})]

    @cached_property
    def cost(self) -> float:
        cost = self.bot.cost(self.params) if callable(self.bot.cost) else self.bot.cost
        if not (isinstance(cost, int | float) and 0 < cost < math.inf):
            raise InputError(f"the bot {self.bot.name}: its cost must be a number above 0, not {cost!r}")
        return float(cost)

    def with_guides(self) -> Iterator["Player"]:
        yield self
        yield from self.guide.with_guides() if self.guide else ()


@dataclass(frozen=True, eq=False)
class Arm:
    label: str
    game: AnyGame
    rules: BaseRules
    players: tuple[Player, ...]
    """One for each seat."""
    rotate: bool
    changes: dict[str, Any]
    """The rules and cells that differ from the game's own."""
    words: tuple[str, ...]
    """The target and options that name this arm on a command line."""
    sheets_read: tuple[str, ...] = ()
    """A sentence on what each replaced sheet gave."""
    sheets_unread: tuple[str, ...] = ()
    """A sentence on each sheet that has columns or rows which were not read."""
    start: Start | None = None
    card_actions: tuple[CardAction, ...] = ()
    """All that its bots could be denied, if any is to be."""
    practised: tuple[CardAction, ...] = ()
    """Those that a sparing learner has been trained to do without."""
    known_kinds: tuple[str, ...] = ()
    """The kinds of action as the patterns of `card_actions` number them."""
    is_read: bool = False
    """A study reads its states by name, as a learned bot does."""
    decks: tuple[DeckList, ...] = ()
    deck_names: tuple[str, ...] = ()
    """One for each bot, which takes its deck from seat to seat. With none, decks are built at random."""

    @property
    def specs(self) -> list[str]:
        return [player.spec for player in self.players]

    @property
    def lineup(self) -> list[str]:
        """The bots as they are named to a user: one for each seat, or just one if all are alike."""
        return self.specs if len(set(self.specs)) > 1 else self.specs[:1]

    @property
    def entrants(self) -> list[str]:
        """What `win.bot.` calls each: by its deck, its bot or both, whichever tells them apart."""
        if len(set(self.deck_names)) < 2:
            return self.specs
        return [name + f" ({spec})" * (len(self.lineup) > 1) for name, spec in zip(self.deck_names, self.specs)]

    @cached_property
    def rotations(self) -> int:
        """The fewest turns of the table that bring every bot back to a seat that its like held at the start."""
        specs = self.entrants
        return next(n for n in range(1, len(specs) + 1) if specs[n:] + specs[:n] == specs) if self.rotate else 1

    @cached_property
    def backend(self) -> Backend:
        return backend_of(self.game)

    @cached_property
    def spec(self) -> GameSpec:
        return self.backend.spec(self.rules)

    @property
    def named_kinds(self) -> list[str]:
        """Those that its bots are denied or their plans mention, or that are declared secret."""
        keys = [re.split("[.@]", key)[0] for player in self.players for key in player.labels]
        return [slug(kind) for kind in (*keys, *self.game.secret) if isinstance(kind, str)]

    @cached_property
    def _numbering(self) -> Kinds:
        learned = {each.kinds for player in self.players for each in player.with_guides() if each.kinds}
        if len(learned) > 1:
            raise InputError("these learned bots know different kinds of action; `sim train` the older one again")
        known = learned.pop() if learned else self.known_kinds or self.spec.listed({})
        names = list(dict.fromkeys([*known, *(() if self.spec.is_closed else self.named_kinds)]))
        if len(names) > MAX_KINDS:
            raise InputError(f"'{names[-1]}' cannot be named, since the game has {MAX_KINDS} kinds of action besides")
        return Kinds(names, len(known) - 1)

    @property
    def kinds(self) -> list[str]:
        """Those that its codes tell apart. Its totals have every other too, by name."""
        return self._numbering.names

    @cached_property
    def measures(self) -> list[Measure]:
        return [*self.game.measures, *derived_measures(self.game, self.rules, self.entrants)]

    @property
    def binned_scores(self) -> tuple[str, ...]:
        scored = [each for each in self.measures[len(self.game.measures) :] if each.name in SCORED]
        return tuple(name for measure in scored for name in measure.metrics_for(self.rules))

    @cached_property
    def labels(self) -> list[list[str]]:
        return [measure.labels_for(self.rules) for measure in self.measures]

    @cached_property
    def ranges(self) -> list[tuple[float, float] | None]:
        return [measure.range_for(self.rules) for measure in self.measures]

    @cached_property
    def marks(self) -> dict[str, dict[str, float]]:
        """The places that each measure's plot points out."""
        given = {measure.name: measure.marks(self.rules) for measure in self.game.measures if measure.marks}
        return {name: {str(text): float(at) for text, at in marks.items()} for name, marks in given.items()}

    def deals_for(self, games: int) -> int:
        return -(-games // self.rotations)

    @cached_property
    def bans(self) -> list[CardAction]:
        named = {slug(key) for player in self.players for key in player.params.forbid} - set(self.kinds)
        if self.card_actions and tuple(self.kinds[: len(self.known_kinds)]) != self.known_kinds:
            raise InputError("this stored bot lacks some of the game's kinds of action; `sim train` it again")
        known = {card_action.key: card_action for card_action in self.card_actions}
        known |= {
            key: card_action
            for key in sorted(named - known.keys())
            if (card_action := for_a_while(key, self.kinds, known))
        }
        for key in sorted(named - known.keys()):
            raise InputError(f"forbid: {unknown('action on a named card', key, known)}")
        bans = list(dict.fromkeys([*self.practised, *(known[key] for key in sorted(named))]))
        if len(bans) > MAX_BANS:
            raise InputError(f"forbid: at most {MAX_BANS - len(self.practised)} things can be denied at one table")
        return bans

    @property
    def goal(self) -> str:
        """The metric that one side plays for, where it has the table to itself."""
        teams = self.game.team_names
        return "score.seat.1" if self.plays_for_score else f"win.team.{teams[0]}" if teams else "win.seat.1"

    @property
    def plays_for_score(self) -> bool:
        game = self.game
        return game.aim == "score" or (game.aim is None and game.score is not None and self.rules.players == 1)

    @property
    def learns(self) -> bool:
        return any(each.model for player in self.players for each in player.with_guides())

    @cached_property
    def prepared(self) -> Prepared:
        own = [each for player in self.players for each in player.with_guides() if not each.generic]
        bots = {_seat_key(each): (each.bot, each.params) for each in own}
        start, is_read = self.start and self.start.state, self.learns or self.is_read
        return self.backend.prepare(self.rules, self._numbering, bots, start, is_read)

    @cached_property
    def secret_kinds(self) -> set[int]:
        """The kinds of action that are declared secret."""
        return {self.kinds.index(slug(kind)) if isinstance(kind, str) else int(kind) for kind in self.game.secret}

    @cached_property
    def plan(self) -> Plan:
        game, backend, prepared, deck = self.game, self.backend, self.prepared, self.game.deck
        for measure, labels in zip(game.measures, self.labels):
            if len(set(labels)) < len(labels):
                raise InputError(f"the measure '{measure.name}' has two labels of the same name")
        if sum(map(len, self.labels)) > MAX_LABELS:
            raise InputError(f"{game.name}'s measures have more than {MAX_LABELS:,} labels in all")
        unlike = {spec: self.agent_for(player) for spec, player in dict(zip(self.specs, self.players)).items()}
        agents = tuple(unlike[spec] for spec in self.specs)
        facts = {
            "kinds": len(self.kinds),
            "teams": len(game.team_names),
            "secret": sum(1 << kind for kind in self.secret_kinds),
            "hides": game.hide is not None or prepared.has_secrets,
            "evaluates": game.evaluate is not None and not self.plays_for_score,
            "records": game.record is not None,
            "has_features": self.learns and game.features is not None,
            "has_scores": game.score is not None,
            "low_wins": game.best == "lowest",
            "for_score": self.plays_for_score,
            "practised_bans": len(self.practised),
        }
        return Plan(
            unit=backend.unit(),
            mode=backend.mode(),
            prepared=prepared,
            packed=to_bytes(prepared.layouts[1], self.rules),
            facts=facts,
            agents=agents,
            learners_units=backend.learners_units() if self.learns or self.is_read else (),
            rotations=self.rotations,
            counts_rounds=game.counts_rounds,
            measure_columns=tuple(accumulate((2 * len(labels) for labels in self.labels), initial=MEASURES)),
            ranges=tuple(each or (-WIDEST_MEASURE, WIDEST_MEASURE) for each in self.ranges[: len(game.measures)]),
            standings=self._standings(),
            bans=tuple(card_action.pattern for card_action in self.bans),
            has_start=self.start is not None,
            seen_by=self.start and self.start.seen_by,
            decks=DeckPlan(len(deck.cards(self.rules)), deck.size, deck.copies, self.decks) if deck else None,
        )

    def _standings(self) -> Standings:
        game, unlike, traits = self.game, list(dict.fromkeys(self.entrants)), len(self.game.traits)
        return Standings(
            bots=tuple(map(unlike.index, self.entrants)),
            events=tuple((len(event.labels_for(self.rules)), event.by_seat) for event in game.events),
            traits=tuple(len(trait.labels_for(self.rules)) for trait in game.traits),
            trait_measures=traits * (2 + (self.rules.players > 1)) + math.comb(traits, 2),
            label_keys=tuple(label_key(label) for each in game.counted for label in each.labels_for(self.rules)),
        )

    def agent_for(self, player: Player) -> AgentPlan:
        bot, params = player.bot, player.params
        unit = generic_unit(bot) if player.generic else self.backend.unit(bot)
        layout = layout_of(bot.params) if player.generic else self.backend.params_layout(bot)
        slots = {name: value for level in bot.params.__mro__ for name, value in vars(level).items()}
        workspaces = {
            name: Vector(layout_for(slot.kind), slot.count(params))
            for name, slot in slots.items()
            if isinstance(slot, Slot) and slot.count
        }
        bits = {kind: at for at, kind in enumerate(self.kinds)} | {
            each.key: MAX_KINDS + at for at, each in enumerate(self.bans)
        }
        forbidden = sum({1 << bits[slug(key)] for key in params.forbid})
        guide = self.agent_for(player.guide) if player.guide else None
        # A learner only passes on what it is told, so it need not be told if its guide would not listen.
        listens = not player.model or bool(guide and guide.observes)
        return AgentPlan(
            unit=unit,
            mode=bot_mode(bot, None) if player.generic else self.backend.mode(bot),
            layout=layout,
            packed=to_bytes(layout, params),
            forbidden=forbidden,
            uniform=bot.choose is choose_uniformly and not (forbidden or player.plans),
            observes=bot.observe is not None and listens,
            searches=isinstance(params, SearchParams),
            workspaces=workspaces,
            guide=guide,
            model=player.model,
            seat_key="" if player.generic else _seat_key(player),
            menus=self._menus(player) if player.plans else None,
        )

    def _menus(self, player: Player) -> Menus:
        kinds = {kind: Pattern(KIND_BITS, at << KIND_SHIFT) for at, kind in enumerate(self.kinds)}
        return menus_for(player.plans, player.watched, kinds | {each.key: each.pattern for each in self.card_actions})


def _seat_key(player: Player) -> str:
    return f"{player.spec} {player.params!r}"
