"""Gives each learned bot at a table its model: a stored file, or the training that it needs."""

import importlib
import logging
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from sim.backends.choice import backend_of, for_stored_bots
from sim.contract.errors import InputError
from sim.contract.game import AnyGame
from sim.contract.rules import BaseRules
from sim.engine.arm import Arm, Player
from sim.engine.bans import CardAction
from sim.inputs.files import read_bytes
from sim.learning.bot_file import LARGEST_BOT, Shape, StoredBot, decoded, shape_of
from sim.learning.format1.header import OldBot, old_shape_of
from sim.learning.format1.model import OldTrained
from sim.learning.jobs import LazyModel
from sim.learning.model import UNTRAINED, Trained
from sim.learning.policy import LearnerParams
from sim.learning.training import TrainingJob
from sim.plugins.catalog import Source
from sim.variants.bot_specs import is_stored, learner
from sim.variants.catalogue import cards_of
from sim.variants.kinds import offered_kinds
from sim.variants.rules import build_rules
from sim.variants.syntax import COLON
from sim.variants.variant import Variant


def with_models(player: Player, variant: Variant, rules: BaseRules, practised: tuple[CardAction, ...] = ()) -> Player:
    if not isinstance(player.params, LearnerParams):
        return replace(player, guide=with_models(player.guide, variant, rules)) if player.guide else player
    name = re.split(COLON, player.spec)[0].strip()
    if not is_stored(name):
        return replace(player, model=_lazy_model(player, variant, rules, practised if player.params.sparing else None))
    return _playing(player, stored_bot(name, variant, rules.players))


def _playing(player: Player, bot: StoredBot | OldBot) -> Player:
    """One that was trained before the game had a heuristic goes on without it."""
    player = replace(player, guide=None if bot.shape.heuristic is None else player.guide)
    if isinstance(bot, StoredBot):
        return replace(player, model=Trained([bot.network]))
    older = importlib.import_module(player.bot.choose.__module__).FORMAT_1
    model, params = OldTrained(bot.network, bot.shape.state_size), older.params(**dict(player.params))
    return replace(player, bot=older, params=params, model=model, kinds=bot.shape.kinds)


def _lazy_model(
    player: Player, variant: Variant, rules: BaseRules, practised: tuple[CardAction, ...] | None
) -> LazyModel:
    settings = dict(player.params)
    own, adaptation = (
        model_for(variant.source, rules, settings["effort"], settings["seed"], None, practised),
        variant.adaptation,
    )
    if adaptation is None:
        return own
    baseline, start = adaptation.baseline, own
    if baseline.source.game.players[0] <= rules.players <= baseline.source.game.players[1]:
        changes = [setting for setting in baseline.settings if not setting.key.startswith("bot.")]
        try:
            theirs = build_rules(baseline.source.game.rules, rules.players, changes)
            if practised:
                there = {card_action.key: card_action for card_action in cards_of(baseline, theirs)}
                practised = tuple(there.get(card_action.key, card_action) for card_action in practised)
            start = model_for(baseline.source, theirs, settings["effort"], settings["seed"], None, practised)
        except InputError:
            pass  # a sweep's baseline need not be playable, least of all at every player count
    if problem := start.shape.mismatch(own.shape):
        _warn(
            f"warning: the baseline's learned bot cannot play {variant.label}, since {problem}. That has a bot of its"
            " own, and the luck of the two first trainings is not in the intervals"
        )
        start = own
    return own.adapted_from(start, adaptation.seed, adaptation.repeats) if adaptation.repeats else start


def model_for(
    source: Source,
    rules: BaseRules,
    effort: float,
    seed: int,
    start: StoredBot | OldBot | None = None,
    practised: tuple[CardAction, ...] | None = None,
) -> LazyModel:
    """With `practised`, it is now and then denied one of those things, or a whole kind of action."""
    game, shape = source.game, _shape(source, rules.players)
    untrained = replace(learner(source, sparing=practised is not None), model=Trained([UNTRAINED]))
    teacher = _playing(learner(source, "teacher"), start) if isinstance(start, OldBot) else None
    kinds = teacher.kinds if teacher else offered_kinds(game) if practised is not None else ()
    seats = (untrained,) * rules.players
    table = Arm(game.name, game, rules, seats, False, {}, (), practised=practised or (), known_kinds=kinds)
    network = start.network if isinstance(start, StoredBot) else None
    return LazyModel(
        [TrainingJob(table.plan, seed, effort, network, table.agent_for(teacher) if teacher else None)], shape
    )


def stored_bot(name: str, variant: Variant, players: int, is_trained_on: bool = False) -> StoredBot | OldBot:
    """The bot in a .bot file, unless it cannot play this game."""
    bot, shape = _read(name, variant), _shape(variant.source, players)
    problem = (
        bot.shape.mismatch(shape) if isinstance(bot, StoredBot) else _old_mismatch(bot, variant.source.game, shape)
    )
    if problem:
        raise InputError(f"{name} cannot play here, since {problem}; `sim train` makes a new one")
    if is_trained_on:
        return bot
    if isinstance(bot, StoredBot) and bot.shape.code != shape.code:
        _warn(f"warning: the game's code has changed since {name} was trained; `sim train --from` brings it up to date")
    if bot.shape.heuristic not in (None, shape.heuristic):
        was = f"version {bot.shape.heuristic} of the heuristic, which is now version {shape.heuristic}"
        _warn(f"warning: {name} was trained on {was}; `sim train --from` brings it up to date")
    if bot.shape.features not in (None, shape.features):
        _warn(f"warning: the game's `features` has changed since {name} was trained, so it may play badly")
    return bot


def _old_mismatch(bot: OldBot, game: AnyGame, now: Shape) -> str:
    spec, kinds = backend_of(game).spec(None), offered_kinds(game)
    if not spec.is_closed and set(bot.shape.kinds[:-1]) <= {*kinds, *spec.names}:
        kinds = bot.shape.kinds  # it goes on taking the rest for one kind
    return bot.shape.mismatch(
        old_shape_of(game, now.players, kinds, None if bot.shape.heuristic is None else now.heuristic)
    )


def as_trained(variant: Variant, names: Iterable[str]) -> Variant:
    """With its game compiled as it was for any of these .bot files of format 1, where that has since changed."""
    bots = [_read(name, variant) for name in names]
    game = for_stored_bots(variant.source.game, [bot.shape.state for bot in bots if isinstance(bot, OldBot)])
    return replace(variant, source=replace(variant.source, game=game))


def stored_names(player: Player) -> list[str]:
    learners = [each for each in player.with_guides() if isinstance(each.params, LearnerParams)]
    return [name for each in learners if is_stored(name := re.split(COLON, each.spec)[0].strip())]


def _read(name: str, variant: Variant) -> StoredBot | OldBot:
    return _decoded(variant.bot_files.get(name) or read_bytes(Path(os.path.expanduser(name)), LARGEST_BOT), name)


_decoded = lru_cache(maxsize=8)(decoded)


@lru_cache(maxsize=8)
def _warn(text: str) -> None:
    """Once, however many arms there are."""
    logging.getLogger("sim").warning(text)


def _shape(source: Source, players: int) -> Shape:
    guide = learner(source).guide
    return shape_of(source.game, players, guide.bot.version if guide else None)
