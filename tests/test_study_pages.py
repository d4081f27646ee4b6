"""scripts/studies.py fills a page's figures in from its commands, and refuses a claim that they do not bear out."""

import runpy

import pytest

import sim
from sim.results import formats
from tests.helpers import ROOT

write = runpy.run_path(str(ROOT / "scripts" / "studies.py"))["write"]


def test_a_page_quotes_its_run_and_is_kept_from_a_false_claim(folder):
    template = folder / "reports" / "templates" / "tictactoe.md.jinja"
    template.parent.mkdir(parents=True)
    run = '{% set x = sim("x", "run tictactoe --games 2k") %}'
    template.write_text(run + '{{ x["win.seat.1"] }}{{ holds(x["win.seat.1"] > x["win.seat.2"]) }}')
    write(folder / "reports", "tictactoe")
    expected = formats.give_or_take(sim.run("tictactoe", games=2000).metrics["win.seat.1"], True)
    assert (folder / "reports" / "tictactoe.md").read_text("utf-8") == expected

    template.write_text(run + '{{ holds(x["win.seat.1"] > 0.5, x["win.seat.1"] < x["win.seat.2"]) }}')
    with pytest.raises(ValueError, match="claim 2"):
        write(folder / "reports", "tictactoe", keep=True)
    assert (folder / "reports" / "tictactoe.md").read_text("utf-8") == expected
