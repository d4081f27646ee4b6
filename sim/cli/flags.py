"""The options that every command that plays games takes."""

import copy
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer
from typer import Option

from sim.cli.app import app
from sim.cli.interrupts import interruptible
from sim.experiments.own_options import NOT_TAKEN
from sim.output import painter

if TYPE_CHECKING:
    from sim.experiments.options import Options

TargetWord = Annotated[
    str, typer.Argument(metavar="TARGET", help="A game's name, a .toml variant, a .py game or a study's folder.")
]
JsonFlag = Annotated[bool, Option("--json", help="Print only JSON on standard output.")]

Markdown = Annotated[Path | None, Option(metavar="FILE", help="Also write the result as Markdown, for a pull request.")]


@dataclass
class Flags:
    players: Annotated[str | None, Option(metavar="N", help="4, 2-4 or 2,4: one arm for each count.")] = None
    bots: Annotated[str | None, Option(metavar="A,B", help="One for each seat, or one for all: mcts:sims=200.")] = None
    decks: Annotated[str | None, Option(metavar="A,B", help="A deck list for each seat.  [default: random]")] = None
    rotate: Annotated[bool, Option(help="Unlike bots take every seat in turn, on the same deals.")] = True
    set: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Change a rule, cell, sheet or bot.")] = None
    games: Annotated[str | None, Option(metavar="N", help="Games to play: 2000000, 2e6 or 2M.")] = None
    precision: Annotated[str | None, Option(metavar="0.2pp", help="Play until win rates are this exact.")] = None
    seed: Annotated[int | None, Option(metavar="S", help="The same seed gives the same games.  [default: 0]")] = None
    tension: Annotated[bool, Option("--tension", help="Also measure lead changes, comebacks and choices.")] = False
    threads: Annotated[int | None, Option(metavar="N", help="[default: all usable cores]")] = None
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None
    resume: Annotated[Path | None, Option(metavar="DIR", help="Go on with the interrupted study in DIR.")] = None
    out: Annotated[Path | None, Option(metavar="DIR", help="[default: a new folder in reports/runs]")] = None
    name: Annotated[str | None, Option(metavar="TEXT", help="What to call the study, to find it again.")] = None
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an earlier run's files in --out.")] = False
    no_report: Annotated[bool, Option("--no-report", help="Write no files.")] = False
    open: Annotated[bool, Option("--open", help="Open the report in a browser.")] = False
    json: JsonFlag = False
    words: list[str] = field(default_factory=list)
    """The whole command line."""

    def options(self) -> "Options":
        from sim.experiments.options import Options

        return Options(
            self.players,
            self.bots,
            self.rotate,
            self.set or (),
            self.games,
            self.precision,
            self.seed,
            self.tension,
            self.decks,
        )


def _reworded(annotation: Any, words: str | None) -> Any:
    kind, option = get_args(annotation)
    option = copy.copy(option)
    option.help, option.hidden = words, words is None
    return Annotated[kind, option]


def command(*only: str, **helps: str | None) -> Callable[[Callable[..., None]], None]:
    """Add a command whose first parameter is a Flags. Each of its fields, or `only` these, becomes an option.

    `helps` says what an option means here. With None, it is taken but not listed.
    """
    keyword = inspect.Parameter.KEYWORD_ONLY

    def add(function: Callable[..., None]) -> None:
        left_out = "words", *NOT_TAKEN.get(function.__name__, ())
        shared = [each for each in fields(Flags) if (each.name in only if only else each.name not in left_out)]
        kinds = {
            each.name: _reworded(each.type, helps[each.name]) if each.name in helps else each.type for each in shared
        }

        @functools.wraps(function)
        def wrapper(context: typer.Context, **values: Any) -> None:
            flags = Flags(**{each.name: values.pop(each.name) for each in shared}, words=context.obj)
            if not (only or flags.no_report):
                painter.get_ready()
            with interruptible():
                function(flags, **values)

        parameters = [
            inspect.Parameter("context", keyword, annotation=typer.Context),
            *(each.replace(kind=keyword) for each in list(inspect.signature(function).parameters.values())[1:]),
            *(
                inspect.Parameter(each.name, keyword, default=each.default, annotation=kinds[each.name])
                for each in shared
            ),
        ]
        vars(wrapper)["__signature__"] = inspect.Signature(parameters)
        wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
        app.command()(wrapper)

    return add
