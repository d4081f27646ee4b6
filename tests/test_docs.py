"""The code in the docs runs, and their links lead somewhere."""

import json
import re
import shlex

import pytest

import sim
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), *sorted((ROOT / "reports").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def test_the_tutorial_finds_its_balance_problem_and_fixes_it(cli, folder, brief_twins):
    (folder / "tricks.py").write_text("\n\n".join(blocks("tutorial.md", "python")))
    for line in "".join(blocks("tutorial.md", "sh")).splitlines():
        fewer = ["--games", 50] * ("--no-report" in line)  # nothing below rests on those figures
        assert cli(*shlex.split(line)[1:], *fewer).status == 0, line
    before = json.loads((folder / "first-run/summary.json").read_text())["arms"][0]["metrics"]
    assert before["win.seat.3"]["low"] > before["win.seat.1"]["high"] + 0.1
    assert sim.run("fix/tuned.toml", seed=99).metrics["seat_gap"].high < 0.08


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    links = re.findall(r"\]\(([^)#]*)(?:#([^)]*))?\)", re.sub(r"`[^`]*`", "", page.read_text("utf-8")))
    for file, heading in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], heading
