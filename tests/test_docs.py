"""The code in the docs runs, the names that they show exist, and their links lead somewhere."""

import inspect
import json
import re
import shlex
import textwrap

import pytest
import typer

import sim
from sim.cli import app
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), *sorted((ROOT / "reports").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def test_the_tutorial_finds_its_balance_problem_and_fixes_it(cli, folder, brief_crosscheck):
    (folder / "tricks.py").write_text("\n\n".join(blocks("tutorial.md", "python")))
    for line in "".join(blocks("tutorial.md", "sh")).splitlines():
        fewer = ["--games", 50] * ("--no-report" in line)  # nothing below rests on those figures
        assert cli(*shlex.split(line)[1:], *fewer).status == 0, line
    before = json.loads((folder / "first-run/summary.json").read_text())["arms"][0]["metrics"]
    assert before["win.seat.3"]["low"] > before["win.seat.1"]["high"] + 0.1
    assert sim.run("fix/tuned.toml", seed=99).metrics["seat_gap"].high < 0.08


def test_sim_new_writes_the_tutorials_game(cli, folder):
    def code(text):
        return re.sub(r'""".*?"""|\s', "", text, flags=re.DOTALL)

    cli("new", "tricks")
    assert code((folder / "tricks.py").read_text("utf-8")) == code("".join(blocks("tutorial.md", "python")))


@pytest.mark.parametrize("name", ["town", "battler"])
def test_sim_new_writes_the_examples(cli, folder, name):
    cli("new", name, "--template", name)
    for file in (f"{name}.py", f"{name}.csv"):
        example = (ROOT / "examples" / file).read_text("utf-8").replace('"""Town:', '"""town:')
        assert (folder / file).read_text("utf-8") == example


def test_the_guide_makes_a_sound_game(cli, folder, brief_crosscheck):
    code, sheet, commands = re.findall(r"^```\w+\n(.*?)^```", cli("guide").out, re.DOTALL | re.MULTILINE)
    (folder / "relics.py").write_text(code)
    (folder / "relics.csv").write_text(sheet)
    done = [cli(*shlex.split(line, comments=True)[1:]) for line in commands.splitlines()]
    assert [each.status for each in done] == [0, 0]
    assert "warning" not in done[0].out
    assert "Card(" not in done[1].out


def test_a_week_of_studies(cli, folder):
    for line in blocks("studies.md", "sh")[0].splitlines():
        assert cli(*shlex.split(line.replace("20k", "2k"))[1:]).status == 0, line
    assert "Changed: connector_price: 2 → 1" in (folder / "change.md").read_text("utf-8")
    (folder / "playtests.csv").write_text(blocks("studies.md", "csv")[0])
    result = sim.playtests("restored/jim.toml", "playtests.csv", games=200)
    assert (result.warnings, result.agreements[0].people) == ([], 27.5)


def test_the_python_example(folder):
    (code,) = blocks("python.md", "python")
    names = {}
    exec(code, names)
    assert names["table"]["goal"].n_unique() == 2
    assert list(names["change"].to_pandas("differences").columns)[-1] == "significant"
    assert "seat_gap" in str(names["result"])


def test_the_compilers_page_shows_the_code_that_was_made(capsys):
    exec(*blocks("compilers.md", "python"), {})
    shown = capsys.readouterr().out
    assert "def apply" in shown and "define internal" in shown


AROUND_THE_REFERENCE = """
import enum
from dataclasses import dataclass
from sim import *
Draft, Effect, Action = enum.IntEnum("Draft", "SNAKE"), enum.IntEnum("Effect", "NONE"), int
class Tile(Record): ...
class Costs(RuleGroup): ...
class Beliefs(Record): ...
class Role(Row):
    name: str = column("Name")
CARDS = ["ace"]
{rules}
Numbers = Rules
{sheet}
class Rules(Rules, Numbers):
    roles: tuple[Role, ...] = sheet("cards.csv", "Roles", most=4)
{state}
@dataclass
class Player(Player):
    points: int = 0
    role: int = 0
{declared}
{measures}
def worth(view, rules, me, action):
    return action * me.nerve
{bot}
def setup(s, rules, rng):
    s.seats, s.deck = [Player([]) for _ in range(rules.players)], list(rules.cards)
def legal(s, rules, moves):
    moves.add(0)
    moves.add(1)
def apply(s, rules, action, rng):
    seat, card = s.player, "ace"
{counted}
    s.seats[seat].points = action * rules.squares[3]
    declare_winner(s, seat)
{game}
"""


def test_the_examples_of_the_game_reference_make_a_game(folder):
    state, rules, sheet, counts, measures, bot, position = blocks("game-reference.md", "python")
    declared, counted, game = counts.split("\n\n")
    rest = "name='shown', rules=Rules, state=State, setup=setup, legal=legal, apply=apply, record=record"
    game = game.replace("...", f"{rest}, measures=[ROLE, COINS]")
    parts = {"state": state, "rules": rules, "sheet": sheet, "declared": declared, "measures": measures, "bot": bot}
    parts |= {
        "counted": textwrap.indent(counted, "    "),
        "game": game.replace("...", f"{rest}, measures=[ROLE, COINS]"),
    }
    (folder / "shown.py").write_text(AROUND_THE_REFERENCE.format(**parts))
    (folder / "cards.csv").write_text("name,copies,effect,bonus\nace,,none,*\n")
    found = sim.run("shown.py", bots="bold", games=20).metrics
    assert [found[name].value for name in ("score.seat.1", "bought.ace", "raids", "coins")] == [9, 2, 1, 3]
    names = {"sim": sim}
    exec(position, names)
    names["test_the_sentry_knocks_out_a_seat_whose_card_it_names"]()


def test_each_command_and_option_that_the_docs_show_exists():
    commands = {
        name: {word for each in command.params for word in (*each.opts, *each.secondary_opts)} | {"--help"}
        for name, command in typer.main.get_command(app).commands.items()
    }
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    shown = re.findall(r"(?:^|`)sim ([a-z]+)\b([^`#|\n]*)", text, re.MULTILINE)
    assert {name for name, _ in shown} == commands.keys()
    for name, rest in shown:
        assert set(re.findall(r"(?<!\S)--[a-z-]+", rest)) <= commands[name], name + rest
    alone = re.findall(r"`(--[a-z-]+)", (ROOT / "docs" / "commands.md").read_text("utf-8"))
    assert set(alone) <= set().union(*commands.values(), {"--version"})


def test_each_function_that_the_python_page_lists_takes_what_it_shows():
    table = (ROOT / "docs" / "python.md").read_text("utf-8").partition("A target is a name")[0]
    shown = re.findall(r"(?:^\| |, )`(\w+)\((.*?)\)`", table, re.MULTILINE)
    assert len(shown) > 12
    for name, params in shown:
        wanted = set(re.findall(r"(?:^|, )\*?([a-z]\w*)", params))
        assert wanted <= inspect.signature(getattr(sim, name)).parameters.keys(), name


def test_each_public_name_is_in_the_docs():
    words = set(re.findall(r"\w+", " ".join(page.read_text("utf-8") for page in PAGES)))
    assert set(sim.__all__) - words == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    links = re.findall(r"\]\(([^)#]*)(?:#([^)]*))?\)", re.sub(r"`[^`]*`", "", page.read_text("utf-8")))
    for file, heading in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], heading
