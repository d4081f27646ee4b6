"""The commands that list what there is."""

import json

from sim.cli.flags import Flags, TargetWord, command


@command("json")
def games(flags: Flags) -> None:
    """The games that are installed."""
    from sim.output.terminal import print_table
    from sim.results.text_table import TextTable
    from sim.studies.listings import list_games

    rows = list_games()
    if flags.json:
        print(json.dumps(rows))
    else:
        print_table(TextTable("", ["game", "players", ""], [list(row.values()) for row in rows]))


@command("players", "set", "json")
def rules(flags: Flags, target: TargetWord) -> None:
    """Each rule's value, range, origin and meaning."""
    from sim.output.terminal import print_table
    from sim.results.formats import shown
    from sim.results.text_table import TextTable
    from sim.studies.listings import list_rules

    rows = list_rules(target, flags.options())
    if flags.json:
        print(json.dumps(rows))
        return
    table = TextTable("", ["rule", "value", "range", "origin", "meaning"])
    for row in rows:
        value = shown(row["value"]) + " (changed)" * row["changed"]
        table.rows.append([row["rule"], value, row["range"], row["origin"], row["meaning"]])
    table.note = "stated: the designer gave it. inferred: their text implies it. invented: a stand-in, to be replaced."
    print_table(table)


@command("json")
def bots(flags: Flags, target: TargetWord) -> None:
    """The bots that can play a game, and their parameters."""
    from sim.contract.bot import BaseParams
    from sim.output.terminal import print_table
    from sim.results.formats import shown
    from sim.results.text_table import TextTable
    from sim.studies.listings import list_bots

    rows = list_bots(target)
    if flags.json:
        print(json.dumps(rows))
        return
    table = TextTable("", ["bot or parameter", "value", "range", "meaning"])
    for row in [*rows, {**rows[0], "name": "", "default": False, "summary": ""}]:
        table.rows.append([(row["name"] or "every bot") + " (default)" * row["default"], "", "", row["summary"]])
        for each in row["parameters"]:
            if (each["name"] in BaseParams.model_fields) != bool(row["name"]):
                table.rows.append([f"  {each['name']}", shown(each["value"]), each["range"], each["meaning"]])
    table.note = "Give parameters after the name, as in --bots mcts:sims=200:mistakes=0.1"
    print_table(table)
