"""A bot as typed (`mcts:sims=200`) to a bot with checked parameters."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pydantic

from sim.backends.abi import SearchParams
from sim.bots import __path__ as our_bots
from sim.contract.bot import Bot
from sim.contract.errors import InputError, unknown
from sim.engine.arm import Player
from sim.engine.plans import read_plan
from sim.inputs.problems import UnknownKey, first_problem
from sim.plugins.catalog import LEARNED, Source, bots_for, bots_in
from sim.plugins.loader import load_module
from sim.variants.syntax import COLON, Setting, key_and_text, value_of

HEURISTIC = "heuristic"
CLASSICS = ("tictactoe", "connect4", "pig", "shut_the_box")
ALIAS = "as"
"""`heuristic:as=mine` lets a key tell one of two like bots from the other."""
PLAN = "plan"
"""Any bot can be held to one, unless it has a parameter of this name."""


def default_bot(source: Source) -> str:
    """The best that is at hand. A classic is there for its exact odds under random play."""
    if HEURISTIC in bots_for(source) and not shipped_bot(source):
        return HEURISTIC
    return "random" if source.installed and source.word in CLASSICS else LEARNED


def written_bot(source: Source) -> str:
    """For what must answer in seconds."""
    return HEURISTIC if HEURISTIC in bots_for(source) else "random"


def shipped_bot(source: Source) -> Path | None:
    """The trained bot that comes with a game whose heuristic is far from strong play."""
    file = Path(our_bots[0], "trained", f"{source.word}.bot")
    return file if source.installed and file.is_file() else None


def make_player(source: Source, spec: str, settings: Sequence[Setting] = ()) -> Player:
    """`settings` may hold `bot.NAME.PARAMETER` keys, which override the spec's own."""
    in_file = re.fullmatch(r"(.+?\.py)(?::(.*))?", spec)
    name, *parts = [in_file[1], *(in_file[2] or "").split(":")] if in_file else re.split(COLON, spec)
    name, parts = name.strip(), [part.strip() for part in parts if part.strip()]
    if in_file:
        chosen = parts.pop(0) if parts and "=" not in parts[0] else ""
        bot, generic = _bot_in_file(source, Path(name), chosen), False
    elif is_stored(name):
        bot, generic = bots_for(source)[LEARNED]
    else:
        known = bots_for(source)
        if name not in known:
            raise InputError(unknown("bot", name, [*known, "FILE.py", "FILE.bot"]))
        bot, generic = known[name]
    values = {key: value_of(text) for key, text in (key_and_text(part, f"the bot {spec}:") for part in parts)}
    if not re.fullmatch(r"\w+", str(values.get(ALIAS, ALIAS))):
        raise InputError(f"the bot {spec}: give `{ALIAS}` a name of letters, digits and underscores")
    called = str(values.pop(ALIAS, bot.name))
    prefix = f"bot.{called}."
    values |= {each.key.removeprefix(prefix): each.value for each in settings if each.key.startswith(prefix)}
    for key in values.keys() & {"effort", "seed", "sparing"} if is_stored(name) else ():
        raise InputError(f"the bot {spec} is trained already, so it takes no {key}; `sim train --from` trains it on")
    plans = (read_plan(str(values.pop(PLAN))),) if PLAN in values.keys() - bot.params.model_fields.keys() else ()
    return replace(_player(source, spec, bot, {**bot.preset, **values}, generic, called), plans=plans)


def is_stored(name: str) -> bool:
    return name.lower().endswith(".bot")


def learner(source: Source, spec: str = LEARNED, **values: Any) -> Player:
    return _player(source, spec, bots_for(source)[LEARNED][0], values, True, LEARNED)


def _player(source: Source, spec: str, bot: Bot, values: dict[str, Any], generic: bool, called: str) -> Player:
    params, guide = _params(source, bot, values), None
    if isinstance(params, SearchParams):
        adviser, its_values = params.adviser()
        if adviser:
            guide = learner(source, adviser, **its_values)
        elif HEURISTIC in bots_for(source) and bots_for(source)[HEURISTIC][0] is not bot:
            guide = make_player(source, HEURISTIC)
    return Player(spec, bot, params, generic, called, guide)


def key_prefix(source: Source, spec: str) -> str:
    """How the keys for this bot's parameters begin."""
    return f"bot.{make_player(source, spec).name}."


def _bot_in_file(source: Source, path: Path, name: str) -> Bot:
    bots = {bot.name: bot for bot in bots_in(load_module(path, source.game))}
    if name and name not in bots:
        raise InputError(f"{path}: {unknown('bot', name, bots)}")
    if not name and len(bots) != 1:
        advice = f"choose one as {path}:{next(iter(bots))}" if bots else "add `BOT = Bot(...)`"
        raise InputError(f"{path}: this file has {len(bots)} bots; {advice}")
    return bots[name] if name else next(iter(bots.values()))


def _params(source: Source, bot: Bot, values: dict[str, Any]) -> Any:
    for key in values.keys() - bot.params.model_fields.keys():
        raise UnknownKey(unknown(f"parameter of {bot.name}", key, bot.params.model_fields))
    if isinstance(values.get("forbid"), str):
        values["forbid"] = [] if values["forbid"] == "none" else values["forbid"].split("+")
    try:
        params = bot.params.model_validate(values)
    except pydantic.ValidationError as error:
        raise InputError(": ".join(filter(None, (f"the bot {bot.name}", *first_problem(error))))) from None
    return params
