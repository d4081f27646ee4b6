"""What there is: the games, and a game's rules and bots."""

from typing import Any

from sim.contract.values import about, plain, span
from sim.experiments.options import Options
from sim.plugins.catalog import bots_for, game_names, installed_game
from sim.sheets.own import sheet_fields
from sim.variants.arms import first_arm
from sim.variants.bot_specs import default_bot, make_player
from sim.variants.kinds import offered_kinds
from sim.variants.rules import declared, rule_values
from sim.variants.variant import Target

Rows = list[dict[str, Any]]


def list_games() -> Rows:
    games = {name: installed_game(name).game for name in game_names()}
    return [
        {"name": name, "players": "-".join(map(str, dict.fromkeys(game.players))), "summary": game.summary}
        for name, game in games.items()
    ]


def list_rules(target: Target, options: Options) -> Rows:
    """Each rule, and then each sheet."""
    arm = first_arm(options.variant(target))
    values, model = rule_values(arm.rules), arm.game.rules
    rows = [
        {"rule": key, "value": values[key], "range": span(info.annotation, about(info)), "about": about(info)}
        for key, info in declared(model)
    ]
    for name, info in sheet_fields(model).items():
        size = f"{len(getattr(arm.rules, name))} rows"
        rows.append(
            {"rule": name, "value": size, "range": f"a sheet of up to {about(info).most}", "about": about(info)}
        )
    for row in rows:
        limits = row.pop("about")
        changed = any(key == row["rule"] or key.startswith(f"{row['rule']}.") for key in arm.changes)
        row |= {"origin": limits.origin, "meaning": limits.meaning, "changed": changed}
    return rows


def list_bots(target: Target) -> Rows:
    source = Options().variant(target).source
    rows = []
    for name, (bot, _) in bots_for(source).items():
        params = make_player(source, name).params
        parameters = [
            {
                "name": key,
                "value": plain(getattr(params, key)),
                "range": span(info.annotation, about(info))
                if key != "forbid"
                else ", ".join(offered_kinds(source.game)),
                "meaning": about(info).meaning,
            }
            for key, info in bot.params.model_fields.items()
        ]
        default = name == default_bot(source)
        rows.append({"name": name, "default": default, "summary": bot.summary, "parameters": parameters})
    return rows
