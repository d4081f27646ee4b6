"""A variant to its checked arms, one for each player count."""

import contextlib
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sim.backends import choice
from sim.backends.base import bot_mode, mode_for
from sim.backends.choice import backend_of
from sim.backends.routines import Unit
from sim.contract.errors import InputError, PlayError, unknown
from sim.contract.game import AnyGame
from sim.contract.rules import BaseRules
from sim.contract.sheets import slug
from sim.engine.arm import Arm, Player
from sim.inputs.problems import UnknownKey
from sim.plugins.loader import explained
from sim.variants.bot_specs import default_bot, make_player
from sim.variants.catalogue import MOST_PRACTISED, choices_of
from sim.variants.decks import decks_at_table
from sim.variants.kinds import offered_kinds, require_kinds
from sim.variants.learners import as_trained, stored_names, with_models
from sim.variants.rules import build_rules, differences, everything, own_values
from sim.variants.sheet_files import accounts
from sim.variants.variant import Variant


def player_counts(variant: Variant) -> tuple[int, ...]:
    """As asked for; else one seat for each bot of a list; else the game's usual number."""
    return variant.players or (len(variant.bots) if len(variant.bots) > 1 else variant.source.game.usual_players,)


def make_arms(variant: Variant) -> list[Arm]:
    return [make_arm(variant, players) for players in player_counts(variant)]


def first_arm(variant: Variant) -> Arm:
    """For a command that gives no summary, and so must tell of its sheets now."""
    arm = make_arms(variant)[0]
    for text in (*arm.sheets_read, *arm.sheets_unread):
        logging.getLogger("sim").warning("%s", text)
    return arm


def takes_players(game: AnyGame) -> str:
    fewest, most = game.players
    return f"{game.name} takes {f'{fewest} to ' * (fewest < most)}{most} player{'s' * (most > 1)}"


def make_arm(variant: Variant, players: int) -> Arm:
    source, game = variant.source, variant.source.game
    fewest, most = game.players
    if not fewest <= players <= most:
        raise InputError(f"{takes_players(game)}, not {players}")
    if variant.start and variant.start.players != players:
        raise InputError(f"the position has {variant.start.players} players, not {players}")
    specs = variant.bots or (default_bot(source),)
    if len(specs) not in (1, players):
        raise InputError(f"{len(specs)} bots were named for {players} players; name one for all, or one for each seat")
    for_bots = [setting for setting in variant.settings if setting.key.startswith("bot.")]
    made = {spec: make_player(source, spec, for_bots) for spec in specs}
    playing = sorted({player.name for player in made.values()})
    for setting in for_bots:
        if setting.key.split(".")[1] not in playing or setting.key.count(".") < 2:
            raise UnknownKey(f"{setting.key}: {unknown('bot at this table', setting.key.split('.')[1], playing)}")

    words = [variant.word, "--players", str(players), "--bots", ",".join(specs)]
    words += ["--decks", ",".join(variant.decks)] * bool(variant.decks)
    words += variant.setting_words
    with _authors_errors():
        own_bots = [each.bot for player in made.values() for each in player.with_guides() if not each.generic]
        variant = as_trained(variant, [name for player in made.values() for name in stored_names(player)])
        game = choice.for_bots(variant.source.game, own_bots)
        variant = replace(variant, source=replace(source, game=game))
        own_code = _authors_units(game, made.values())
        rules = build_rules(game.rules, players, [s for s in variant.settings if s not in for_bots])
        _require_unchanged(own_code)
        sparing = any(dict(player.params).get("sparing") for player in made.values() if player.generic)
        denies = sparing or any("." in key for player in made.values() for key in player.labels)
        card_actions = tuple(choices_of(variant, rules) if denies else ())
        practised = tuple(
            card_action for card_action in card_actions if card_action.primary and "." in card_action.key
        )[: MOST_PRACTISED * sparing]
        made = {spec: with_models(player, variant, rules, practised) for spec, player in made.items()}
        read, unread = accounts(game.rules, variant.settings, source.installed)
        decks = decks_at_table(variant.decks, game, rules)
        arm = Arm(
            label=variant.label,
            game=game,
            rules=rules,
            players=tuple(made[spec] for spec in specs) * (players // len(specs)),
            rotate=variant.rotate,
            changes=_changes(rules) if variant.settings else {},
            words=(*words, *([] if variant.rotate else ["--no-rotate"])),
            sheets_read=tuple(read),
            sheets_unread=tuple(unread),
            start=variant.start,
            card_actions=card_actions,
            practised=practised,
            known_kinds=offered_kinds(game) if denies else (),
            decks=tuple(deck.cards for deck in decks),
            deck_names=tuple(deck.name for deck in decks),
        )
        require_kinds(arm, (slug(kind) for kind in game.secret if isinstance(kind, str)), "Game(secret=...)")
        require_kinds(arm, arm.named_kinds, "plan" if any(each.plans for each in made.values()) else "forbid")
        arm.plan, arm.marks, [player.cost for player in made.values()]
        _require_unchanged(own_code)
    return arm


@contextlib.contextmanager
def _authors_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, PlayError):
        raise
    except Exception as error:
        raise explained(error) from error


def _authors_units(game: AnyGame, players: Iterable[Player]) -> list[Unit]:
    units = [backend_of(game).unit()] if mode_for(game) == "checked" else []
    units += [
        backend_of(game).unit(each.bot)
        for each in players
        if not each.generic and bot_mode(each.bot, game) == "checked"
    ]
    return units


def _require_unchanged(units: list[Unit]) -> None:
    """Refuse rules whose checks or tables write to a global that compiled code reads. Arms would share its value."""
    for unit in units:
        unit.require_unchanged()


def _changes(rules: BaseRules) -> dict[str, Any]:
    return {
        key: new for key, (_, new) in differences(own_values(type(rules), rules.players), everything(rules)).items()
    }
