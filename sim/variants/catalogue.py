"""The things that a variant's bots can be denied."""

from dataclasses import replace
from functools import lru_cache
from typing import Final

from sim.backends.choice import backend_of
from sim.contract.errors import InputError
from sim.contract.rules import BaseRules
from sim.engine.arm import Arm
from sim.engine.bans import NO_ACTION, CardAction
from sim.variants.bot_specs import HEURISTIC, make_player, written_bot
from sim.variants.cards import cards_in
from sim.variants.kinds import offered_kinds
from sim.variants.rules import build_rules, fingerprint
from sim.variants.variant import Variant

MISTAKES: Final = 0.2
"""The usual bot's, while it looks: it reaches the late game, and strays enough to see all that is there."""
MOST_PRACTISED: Final = 28


def cards_of(variant: Variant, rules: BaseRules) -> list[CardAction]:
    return [each for each in choices_of(variant, rules) if not each.is_number]


def choices_of(variant: Variant, rules: BaseRules) -> list[CardAction]:
    """A variant has those of the baseline that it is compared with, so that a learned bot knows them alike.

    Each is told by the variant's own pattern, since a card's code may follow its numbers or its place in a sheet.
    """
    own = _found(variant, rules)
    baseline = variant.adaptation.baseline if variant.adaptation else variant
    if baseline is variant or baseline.source.game.name != variant.source.game.name:
        return own
    try:
        changes = [setting for setting in baseline.settings if not setting.key.startswith("bot.")]
        theirs = _found(variant, build_rules(variant.source.game.rules, rules.players, changes))
    except InputError:
        return own  # a sweep's baseline need not be playable
    patterns = {card_action.key: card_action.pattern for card_action in own}
    # One that was not seen may only be rare, so it keeps its pattern unless that now means another.
    unseen = {
        card_action.key: NO_ACTION if card_action.pattern in patterns.values() else card_action.pattern
        for card_action in theirs
    }
    return [card_action._replace(pattern=(unseen | patterns)[card_action.key]) for card_action in theirs]


def _found(variant: Variant, rules: BaseRules) -> list[CardAction]:
    source = replace(variant.source, own_bots=tuple(bot for bot in variant.source.own_bots if bot.name == HEURISTIC))
    known = _known(source, backend_of(source.game).unit(), rules.players, fingerprint(rules))
    if not known:
        specs = ["random", *[f"{HEURISTIC}:mistakes={MISTAKES}"] * (written_bot(source) == HEURISTIC)]
        tables = [(make_player(source, spec),) * rules.players for spec in specs]
        kinds = offered_kinds(source.game)
        known.append(
            cards_in([Arm("", source.game, rules, table, False, {}, (), known_kinds=kinds) for table in tables])
        )
    return known[0]


@lru_cache(maxsize=32)
def _known(*key: object) -> list[list[CardAction]]:
    return []
