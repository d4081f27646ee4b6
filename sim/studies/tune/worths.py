"""A goal on a card's worth, as a goal on the wins of a seat that is denied the card."""

from dataclasses import replace

from sim.contract.errors import InputError, unknown
from sim.contract.sheets import slug
from sim.experiments.duels import seated, with_parameters
from sim.experiments.play import sparing_learner
from sim.studies.tune.search import Goal
from sim.variants.arms import player_counts
from sim.variants.catalogue import cards_of
from sim.variants.variant import Variant

WORTH = "worth."


def with_worths(variant: Variant, goals: list[Goal]) -> tuple[Variant, list[Goal]]:
    """With n seats and every game won, a worth of w leaves that seat (1 - (n - 1) w) / n of the wins."""
    asked = {goal.metric for goal in goals if goal.metric.startswith(WORTH)}
    if not asked:
        return variant, goals
    players, *more = player_counts(variant)
    arm = seated(variant, players, ["random"])
    if any(measure.name.partition(".")[0] == "worth" for measure in arm.measures):
        return variant, goals
    if more or len(asked) > 1 or len(set(variant.bots)) > 1 or arm.game.teams or players == 1:
        raise InputError(
            "a goal on worth takes one card, one bot and one player count, in a game of rivals without teams"
        )
    card_actions = {
        card_action.name: card_action for card_action in cards_of(variant, arm.rules) if card_action.primary
    }
    if (name := slug(asked.pop().removeprefix(WORTH))) not in card_actions:
        raise InputError(f"--goal: {unknown('card', name, card_actions)}")
    bot = variant.bots[0] if variant.bots else sparing_learner(1)
    denied = with_parameters(bot, forbid=card_actions[name].key)

    def on_wins(goal: Goal) -> Goal:
        low, high = ((1 - (players - 1) * worth) / players for worth in (goal.high, goal.low))
        return Goal(goal.text, f"win.bot.{denied}", low, high)

    table = replace(variant, bots=(denied, *[bot] * (players - 1)))
    return table, [on_wins(goal) if goal.metric.startswith(WORTH) else goal for goal in goals]
