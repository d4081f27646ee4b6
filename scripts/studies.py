"""Writes the studies in reports/ from their templates: `make studies`, or `python scripts/studies.py [--keep] GAME...`.

A template, in reports/templates, runs its own commands with `sim`, and every figure on its page is filled in from their
results. What a sentence claims is stated beside it with `holds`. If that is no longer so, the page is not written.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

import sim
from sim.results import formats
from sim.results.summary import Figure, Summary

ROOT = Path(__file__).parent.parent


@dataclass
class Quote:
    """A figure that prints with its interval. `<` and `>` are true only of the whole interval."""

    figure: Figure
    share: bool
    signed: bool = False
    name: str = ""

    def __str__(self) -> str:
        text = formats.give_or_take(self.figure, self.share)
        return formats.value(self.figure, self.share, True) + text[text.index(" ±") :] if self.signed else text

    def __lt__(self, other: "Quote | float") -> bool:
        return self.figure.high < (other.figure.low if isinstance(other, Quote) else other)

    def __gt__(self, other: "Quote | float") -> bool:
        return self.figure.low > (other.figure.high if isinstance(other, Quote) else other)


@dataclass
class Figures:
    """Those of one arm, one difference or a study's cards, by name."""

    quotes: dict[str, Quote]

    def __getitem__(self, name: str) -> Quote:
        return self.quotes[name]

    def ranked(self, family: str = "") -> list[Quote]:
        """The members of a family, from the least."""
        seen = [quote for name, quote in self.quotes.items() if name.startswith(family)]
        named = [Quote(each.figure, each.share, each.signed, each.name.removeprefix(family)) for each in seen]
        return sorted(
            (each for each in named if each.figure.value is not None), key=lambda each: each.figure.value or 0
        )


class Study:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.summary: Summary = sim.load(folder)
        self.arms = [self._quoted(dict(arm.metrics), signed=False) for arm in self.summary.arms]
        self.changes = [self._quoted(dict(each.metrics), signed=True) for each in self.summary.differences]
        self.faults = [each.card for each in self.summary.findings if each.kind in ("overpowered", "underpowered")]
        names = {f"{card.group}.{card.name}": card for card in self.summary.cards}
        self.cards = Figures({name: Quote(card.worth, card.share, True, name) for name, card in names.items()})
        self.ways = [(way, Quote(way.edge, True, True)) for way in self.summary.strategies]
        self.kinds = [each.kind for each in self.summary.findings]

    def __getitem__(self, metric: str) -> Quote:
        return self.arms[0][metric]

    @property
    def first_bot(self) -> Quote:
        """Its wins."""
        return self[f"win.bot.{self.summary.arms[0].bots[0]}"]

    def _quoted(self, metrics: dict[str, Figure], signed: bool) -> Figures:
        return Figures({name: Quote(each, self.summary.is_share(name), signed, name) for name, each in metrics.items()})


@dataclass
class Page:
    """What a template can call."""

    reports: Path
    game: str
    keep: bool
    commands: list[str] = field(default_factory=list)

    def sim(self, name: str, command: str) -> Study:
        out = f"{self.reports.name}/runs/{self.game}/{name}"
        folder, command = self.reports.parent / out, f"sim {command} --out {out}"
        done = folder.with_suffix(".command")
        self.commands.append(command)
        if not (self.keep and done.exists() and done.read_text("utf-8") == command):
            print(f"\n$ {command}", flush=True)
            done.unlink(missing_ok=True)
            subprocess.run(
                [sys.executable, "-m", *shlex.split(command), "--overwrite"], cwd=self.reports.parent, check=True
            )
            done.write_text(command, "utf-8")
        return Study(folder)

    def plot(self, study: Study, name: str, caption: str) -> str:
        link = f"figures/{self.game}/{study.folder.name}-{name}.png"
        (self.reports / link).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(study.folder / "plots" / f"{name}.png", self.reports / link)
        return f"![{caption}]({link})"


def holds(*claims: bool) -> str:
    if not all(claims):
        raise ValueError(f"the figures no longer bear out claim {claims.index(False) + 1} of this `holds`")
    return ""


def write(reports: Path, game: str, keep: bool = False) -> None:
    loader = jinja2.FileSystemLoader(reports / "templates")
    templates = jinja2.Environment(
        loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    page = Page(reports, game, keep)
    calls = {"sim": page.sim, "plot": page.plot, "holds": holds, "commands": page.commands, "game": game}
    text = templates.get_template(f"{game}.md.jinja").render(calls)
    (reports / f"{game}.md").write_text(re.sub(r"\n{3,}", "\n\n", text), "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["jim", "heist", "agents", "telltale", "blalil"])
    parser.add_argument("--keep", action="store_true", help="do not play again a command that has not changed")
    arguments = parser.parse_args()
    for each in arguments.games:
        write(ROOT / "reports", each, arguments.keep)
