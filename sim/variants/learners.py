"""Gives each learned bot at a table its model: a stored file, or the training that it needs."""

import logging
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from sim.backends.choice import backend_of, for_stored_bots
from sim.contract.errors import InputError
from sim.contract.rules import BaseRules
from sim.engine.arm import Arm, Player
from sim.engine.bans import CardAction
from sim.inputs.files import read_bytes
from sim.learning.bot_file import LARGEST_BOT, Shape, StoredBot, decoded, shape_of
from sim.learning.jobs import LazyModel
from sim.learning.model import Trained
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
        model = _lazy_model(player, variant, rules, practised if player.params.sparing else None)
        return replace(player, model=model, kinds=model.shape.kinds)
    bot = stored_bot(name, variant, rules.players, alone=True)
    guide = None if bot.shape.heuristic is None else player.guide
    return replace(player, guide=guide, model=Trained([bot.network], bot.shape.state_size), kinds=bot.shape.kinds)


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
    start: StoredBot | None = None,
    practised: tuple[CardAction, ...] | None = None,
) -> LazyModel:
    """With `practised`, it is now and then denied one of those things, or a whole kind of action."""
    game, shape = source.game, _shape(source, rules.players)
    untrained = replace(learner(source, sparing=practised is not None), model=Trained([], 0), kinds=shape.kinds)
    table = Arm(game.name, game, rules, (untrained,) * rules.players, False, {}, (), practised=practised or ())
    job = TrainingJob(
        table.plan,
        table.backend.max_moves,
        game.players[1],
        seed,
        effort,
        start.network if start else None,
    )
    return LazyModel([job], shape)


def stored_bot(name: str, variant: Variant, players: int, alone: bool = False) -> StoredBot:
    """The bot in a .bot file, unless it cannot play this game.

    With `alone`, one that was trained before the game had a heuristic may go on without it.
    """
    bot, shape = _read(name, variant), _shape(variant.source, players)
    if alone and bot.shape.heuristic is None:
        shape = shape.model_copy(update={"heuristic": None})
    spec = backend_of(variant.source.game).spec(None)
    if alone and not spec.is_closed and set(bot.shape.kinds[:-1]) <= {*shape.kinds, *spec.names}:
        shape = shape.model_copy(update={"kinds": bot.shape.kinds})  # it goes on taking the rest for one kind
    if problem := bot.shape.mismatch(shape):
        raise InputError(f"{name} cannot play here, since {problem}; `sim train` makes a new one")
    if bot.shape.heuristic not in (None, shape.heuristic):
        was = f"version {bot.shape.heuristic} of the heuristic, which is now version {shape.heuristic}"
        _warn(f"warning: {name} was trained on {was}; `sim train --from` brings it up to date")
    if bot.shape.features != shape.features:
        _warn(f"warning: the game's `features` has changed since {name} was trained, so it may play badly")
    return bot


def as_trained(variant: Variant, names: Iterable[str]) -> Variant:
    """With its game compiled as it was for these .bot files, where that has since changed."""
    game = for_stored_bots(variant.source.game, [_read(name, variant).shape.state for name in names])
    return replace(variant, source=replace(variant.source, game=game))


def stored_names(player: Player) -> list[str]:
    learners = [each for each in player.with_guides() if isinstance(each.params, LearnerParams)]
    return [name for each in learners if is_stored(name := re.split(COLON, each.spec)[0].strip())]


def _read(name: str, variant: Variant) -> StoredBot:
    return _decoded(variant.bot_files.get(name) or read_bytes(Path(os.path.expanduser(name)), LARGEST_BOT), name)


_decoded = lru_cache(maxsize=8)(decoded)


@lru_cache(maxsize=8)
def _warn(text: str) -> None:
    """Once, however many arms there are."""
    logging.getLogger("sim").warning(text)


def _shape(source: Source, players: int) -> Shape:
    guide = learner(source).guide
    return shape_of(source.game, players, offered_kinds(source.game), guide.bot.version if guide else None)
