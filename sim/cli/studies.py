"""The commands that play many games."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sim.cli.flags import Flags, Markdown, TargetWord, command

Ranges = Annotated[list[str] | None, Option(metavar="KEY=RANGE", help="1..5, 0..1:0.25, a,b or [1,3,5],[1,2,3].")]
Watch = Annotated[bool, Option("--watch", help="Play again whenever the game, a sheet or the variant is saved.")]
Metrics = Annotated[list[str] | None, Option(metavar="NAME", help="Show only this metric or family; all are stored.")]


def _conductor(watches: bool) -> Callable[..., None]:
    from sim.cli.study_runner import conduct
    from sim.cli.watching import watch

    return watch if watches else conduct


@command()
def run(
    flags: Flags,
    target: TargetWord,
    rows: Annotated[Path | None, Option(metavar="FILE", help="A .csv or .parquet with a row for each game.")] = None,
    metric: Metrics = None,
    watch: Watch = False,
) -> None:
    """Who wins, how long it takes, and what gets used."""
    from sim.output.folders import listing_games
    from sim.studies.run import run

    _conductor(watch)(
        flags,
        target,
        listing_games(partial(run, target, focus=metric or []), rows, replace=flags.overwrite or bool(flags.resume)),
    )


@command()
def compare(
    flags: Flags,
    targets: Annotated[list[str], Argument(metavar="TARGET...", help="The baseline, and any variants of it.")],
    tries: Annotated[
        list[str] | None, Option("--try", metavar="KEY=VALUE", help="A variant of the baseline: 'a=1;b=2', bots=mcts.")
    ] = None,
    metric: Metrics = None,
    markdown: Markdown = None,
) -> None:
    """What a tweak changes, on the same deals."""
    from sim.cli.study_runner import conduct
    from sim.output import ci
    from sim.studies.compare import compare

    with ci.writing_changes(markdown) as write:
        conduct(flags, targets[0], partial(compare, targets, tries or [], focus=metric or []), write)


@command()
def sweep(
    flags: Flags,
    target: TargetWord,
    vary: Ranges = None,
    metric: Metrics = None,
) -> None:
    """How the metrics move across a range or a grid of rules."""
    from sim.cli.study_runner import conduct
    from sim.studies.sweep import sweep

    conduct(flags, target, partial(sweep, target, vary or [], metric or []))


@command(games="The most games for each check.")
def gate(
    flags: Flags,
    file: Annotated[Path, Argument(metavar="FILE", help="A gate file (.toml).")],
    update: Annotated[bool, Option("--update", help="Write the baseline that drift is measured from.")] = False,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write the verdicts as JUnit XML.")] = None,
    markdown: Markdown = None,
) -> None:
    """Whether balance still holds. Exits 1 if a check fails, and 3 if one cannot be decided."""
    from sim.output import ci

    with ci.writing(junit, markdown) as write:
        from sim.cli.study_runner import conduct
        from sim.studies.gate import gate

        conduct(flags, str(file), partial(gate, file, update), write)


@command()
def audit(
    flags: Flags,
    target: TargetWord,
    effort: Annotated[float, Option(metavar="X", help="1 takes about three minutes on two cores.")] = 1.0,
) -> None:
    """What is wrong with a game."""
    from sim.cli.study_runner import conduct
    from sim.studies.audit import audit

    conduct(flags, target, partial(audit, target, effort))


@command(games="Games for each card.")
def cards(
    flags: Flags,
    target: TargetWord,
    effort: Annotated[float, Option(metavar="X", help="1 takes up to five minutes on two cores.")] = 1.0,
    watch: Watch = False,
) -> None:
    """What each card is worth, by experiment, and which is too strong or too weak."""
    from sim.studies.cards import cards

    _conductor(watch)(flags, target, partial(cards, target, effort))


@command(games="Games for each card.")
def balance(
    flags: Flags,
    target: TargetWord,
    columns: Annotated[str, Option(metavar="A,B", help="The columns that may change. Default: any number.")] = "",
    effort: Annotated[float, Option(metavar="X", help="1 takes up to ten minutes on two cores.")] = 1.0,
) -> None:
    """The fewest changes to the sheets that bring every card into line. Writes balanced.toml."""
    from sim.cli.study_runner import conduct
    from sim.studies.balance import balance

    conduct(flags, target, partial(balance, target, columns, effort))


@command(games="Games for each match-up.", bots="The one bot that plays every deck or plan.")
def strategies(
    flags: Flags,
    target: TargetWord,
    effort: Annotated[float, Option(metavar="X", help="1 takes up to ten minutes on two cores.")] = 1.0,
) -> None:
    """The ways to win, or the strongest decks, and how they fare against each other."""
    from sim.cli.study_runner import conduct
    from sim.studies.strategies import strategies

    conduct(flags, target, partial(strategies, target, effort))


@command(games="The most games for each candidate.")
def tune(
    flags: Flags,
    target: TargetWord,
    vary: Ranges = None,
    goal: Annotated[list[str] | None, Option(metavar="METRIC<=X", help="Such as 'seat_gap<=0.03'.")] = None,
    trials: Annotated[int, Option(metavar="N", help="Candidates to try; --games is the most for each.")] = 60,
) -> None:
    """The smallest change of rules that meets your goals. Exits 1 if none is found."""
    from sim.cli.study_runner import conduct
    from sim.studies.tune import tune

    conduct(flags, target, partial(tune, target, vary or [], goal or [], trials))


@command(games="Games for each rung of the ladder.")
def train(
    flags: Flags,
    target: TargetWord,
    effort: Annotated[float, Option(metavar="E", help="1 takes two to four minutes on two cores.")] = 1.0,
    start: Annotated[Path | None, Option("--from", metavar="FILE", help="Train this .bot file further.")] = None,
    against: Annotated[str, Option(metavar="BOT", help="First copy this bot, and then learn to beat it.")] = "",
) -> None:
    """Train the learned bot, see how well it plays, and write learned.bot. --bots names its rivals."""
    from sim.cli.study_runner import conduct
    from sim.studies.train import train

    conduct(flags, target, partial(train, target, effort, start, against))


@command()
def playtests(
    flags: Flags,
    target: TargetWord,
    file: Annotated[Path, Argument(metavar="FILE", help="A sheet: players, winner, rounds, minutes, scores.")],
    first_seat: Annotated[int | None, Option(metavar="N", help="Whether its seats count from 0 or from 1.")] = None,
) -> None:
    """Games that people played, beside the simulation."""
    from sim.cli.study_runner import conduct
    from sim.studies.playtests import playtests

    conduct(flags, target, partial(playtests, target, file, first_seat))


@command(out="Write files here.  [default: none]")
def check(flags: Flags, target: TargetWord, watch: Watch = False) -> None:
    """Whether a game is sound. Exits 1 on a fault, and writes files only with --out."""
    from sim.studies.check import check

    flags.no_report = flags.no_report or not (flags.out or flags.resume or flags.open)
    _conductor(watch)(flags, target, partial(check, target))
