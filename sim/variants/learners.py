"""Gives each learned bot at a table its model: a stored file, or the training that it needs."""

import importlib
import logging
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Final, cast

from sim.backends.choice import backend_of, for_stored_bots
from sim.contract.errors import InputError
from sim.contract.game import AnyGame
from sim.contract.rules import BaseRules
from sim.engine.arm import Arm, Player
from sim.engine.bans import CardAction
from sim.inputs.files import read_bytes
from sim.inputs.shell import command_line
from sim.learning.bot_file import LARGEST_BOT, Shape, StoredBot, decoded, shape_of
from sim.learning.format1.header import OldBot, old_shape_of
from sim.learning.format1.model import OldTrained
from sim.learning.jobs import LEAST_FURTHER, LazyModel
from sim.learning.model import UNTRAINED, Trained
from sim.learning.policy import LearnerParams
from sim.learning.training import TrainingJob
from sim.plugins.catalog import Source
from sim.variants.bot_specs import HEURISTIC, is_stored, learner, shipped_bot
from sim.variants.catalogue import cards_of
from sim.variants.kinds import offered_kinds
from sim.variants.rules import build_rules, fingerprint
from sim.variants.syntax import COLON
from sim.variants.variant import Variant

FROM_SHIPPED: Final = 1 / 3
"""The effort that fits a game's own trained bot to other rules, or to another number of players."""
AFTER_A_SAVE: Final = 0.1


def with_models(player: Player, variant: Variant, rules: BaseRules, practised: tuple[CardAction, ...] = ()) -> Player:
    if not isinstance(player.params, LearnerParams):
        return replace(player, guide=with_models(player.guide, variant, rules)) if player.guide else player
    name = re.split(COLON, player.spec)[0].strip()
    if not is_stored(name):
        return replace(player, model=_lazy_model(player, variant, rules, practised if player.params.sparing else None))
    bot = stored_bot(name, variant, rules)
    words = ["sim", "train", variant.word, "--players", str(rules.players), *variant.setting_words]
    update = f"`{command_line([*words, '--from', name, '--effort', '0.1'])}` brings it up to date"
    doubts = _doubts(name, bot, _shape(variant.source, rules), player.params.as_is, update)
    return replace(_playing(player, bot), doubts=doubts)


def _doubts(name: str, bot: StoredBot | OldBot, now: Shape, as_is: bool, update: str) -> tuple[str, ...]:
    """What a study must say of it. After a change of code it may play anyhow, so it is refused unless `as_is`."""
    was = bot.shape
    changes = {
        "the game's code": isinstance(was, Shape) and was.code != now.code,
        "the heuristic's version": was.heuristic not in (None, now.heuristic),
        "the game's `features`": was.features not in (None, now.features),
    }
    changed = next((part for part in changes if changes[part]), "")
    if changed and isinstance(was, Shape) and not as_is:
        raise InputError(
            f"{name} cannot be trusted here, since {changed} has changed since it was trained. {update}."
            f" Or use --bots learned, or play it as it is with {name}:as_is=true"
        )
    if changed := changed or "a rule, a sheet or a table" * (isinstance(was, Shape) and was.has_other_values(now)):
        return (f"{name} may play badly: {changed} has changed since it was trained. {update}.",)
    unknown = f"{name} is of format 1, which cannot tell whether the game has changed since it was trained. {update}."
    return () if isinstance(was, Shape) or as_is else (unknown,)


def with_replicas(arm: Arm) -> Arm | None:
    """Unless it has no bot that was trained just once for it."""

    def replaced(player: Player) -> Player:
        is_once = isinstance(model := player.model, LazyModel) and not model.parent
        guide = player.guide and replaced(player.guide)
        return replace(player, guide=guide, model=cast(LazyModel, model).replicas if is_once else model)

    if not any(isinstance(model, LazyModel) and not model.parent for model in arm.plan.models):
        return None
    return replace(arm, players=tuple(map(replaced, arm.players)))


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
    own, adaptation = _usual_model(variant.source, rules, player, practised), variant.adaptation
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
            start = _usual_model(baseline.source, theirs, player, practised)
        except InputError:
            pass  # a sweep's baseline need not be playable, least of all at every player count
    if problem := start.shape.mismatch(own.shape):
        _warn(
            f"warning: the baseline's learned bot cannot play {variant.label}, since {problem}. That has a bot of its"
            " own, and the luck of the two first trainings is not in the intervals"
        )
        start = own
    return own.adapted_from(start, adaptation.seed, adaptation.repeats) if adaptation.repeats else start


def _usual_model(
    source: Source, rules: BaseRules, player: Player, practised: tuple[CardAction, ...] | None
) -> LazyModel:
    """While a study is watched, the bot of the last save is trained on a little, if anything has changed for it."""
    model, settings = _first_model(source, rules, player, practised), dict(player.params)
    if not source.carried:
        return model
    key = rules.players, settings["effort"], settings["seed"], practised is None
    if (old := source.carried.before.get(key)) and old.shape == model.shape:
        model = old
    elif old and not old.shape.mismatch(model.shape):
        effort = max(AFTER_A_SAVE * settings["effort"], min(settings["effort"], LEAST_FURTHER))
        model = model_for(source, rules, effort, settings["seed"], old.bot, practised)
        model.replicas = old.replicas
    source.carried.now.setdefault(key, model)
    return model


def _first_model(
    source: Source, rules: BaseRules, player: Player, practised: tuple[CardAction, ...] | None
) -> LazyModel:
    """A plain `learned` is the bot that comes with the game, if one does; for other rules, that trained further."""
    settings, file = dict(player.params), shipped_bot(source)
    if not file or practised is not None or (settings["effort"], settings["seed"]) != (1, 0):
        return model_for(source, rules, settings["effort"], settings["seed"], None, practised)
    bot, model = _decoded(file.read_bytes(), file.name), model_for(source, rules, 1, 0)
    assert isinstance(bot, StoredBot)
    if bot.shape == model.shape.model_copy(update={"tables": bot.shape.tables}):
        model.take(bot)
        # Short trainings from nothing are no guide to one so long: the agents' would stall most games.
        model.replicas = model_for(source, rules, 1, 0, bot).replicas
        return model
    further = model_for(source, rules, FROM_SHIPPED, 0, bot)
    further.replicas = model.replicas
    return further


def model_for(
    source: Source,
    rules: BaseRules,
    effort: float,
    seed: int,
    start: StoredBot | OldBot | None = None,
    practised: tuple[CardAction, ...] | None = None,
) -> LazyModel:
    """With `practised`, it is now and then denied one of those things, or a whole kind of action."""
    game, shape = source.game, _shape(source, rules)
    untrained = replace(learner(source, sparing=practised is not None), model=Trained([UNTRAINED]))
    network = start.network if isinstance(start, StoredBot) and start.network.format > 2 else None
    teacher = _playing(learner(source, "teacher"), start) if start and not network else None
    kinds = teacher.kinds if teacher and teacher.kinds else offered_kinds(game) if practised is not None else ()
    seats = (untrained,) * rules.players
    table = Arm(game.name, game, rules, seats, False, {}, (), practised=practised or (), known_kinds=kinds)
    return LazyModel(
        [TrainingJob(table.plan, seed, effort, network, table.agent_for(teacher) if teacher else None)], shape
    )


def taught(model: LazyModel, arm: Arm, source: Source) -> LazyModel:
    """It begins by copying the arm's first bot, and has that for a rival."""
    teacher, job = arm.players[0], model.jobs[0]
    if not (teacher.model or (teacher.generic and not teacher.guide) or teacher.name == HEURISTIC):
        raise InputError(f"--against {teacher.spec}: name a plan, a learned bot or the heuristic")
    untrained = replace(learner(source), model=Trained([UNTRAINED]))
    table = replace(arm, players=(untrained,) * len(arm.players))
    return LazyModel([replace(job, plan=table.plan, teacher=arm.plan.agents[0])], model.shape)


def stored_bot(name: str, variant: Variant, rules: BaseRules) -> StoredBot | OldBot:
    """The bot in a .bot file, unless it cannot play this game."""
    bot, shape = _read(name, variant), _shape(variant.source, rules)
    problem = (
        bot.shape.mismatch(shape) if isinstance(bot, StoredBot) else _old_mismatch(bot, variant.source.game, shape)
    )
    if problem:
        raise InputError(f"{name} cannot play here, since {problem}; `sim train` makes a new one")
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


def _shape(source: Source, rules: BaseRules) -> Shape:
    guide = learner(source).guide
    return shape_of(source.game, rules.players, fingerprint(rules), guide.bot.version if guide else None)
