"""The page, the plots and the tables."""

import itertools
import json
import os
import re
import shutil
import subprocess

import polars as pl
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import sim
from sim.output import drawing
from tests.helpers import COIN, FIXTURES, game_file, near

NASTY = ["<script>alert(1)</script>", "$\\frac{a$", "[bold red]x[/]", "=HYPERLINK(1)", "\x1b[31mred", "{{ 7 * 7 }}"]


@pytest.fixture
def nasty(folder):
    """A variant whose file name and cards try every kind of markup."""
    (folder / "cards.csv").write_text(
        "name,worth,effect,rare\n" + "".join(f"{name},{n},,\n" for n, name in enumerate(NASTY))
    )
    (folder / "=1+1.toml").write_text(f"game = '{FIXTURES / 'market.py'}'\n[sheets]\ncards = 'cards.csv'")
    return "=1+1.toml"


def test_users_text_stays_text_everywhere(cli, folder, nasty):
    done = cli("run", nasty, "--games", 2000, "--out", "out")
    assert done.status == 0
    assert "[bold red]x[/]" in done.out
    assert "\x1b" not in done.out
    page = (folder / "out/report.html").read_text("utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)" in page
    assert "{{ 7 * 7 }}" in page
    assert set(pl.read_csv("out/metrics.csv")["label"]) == {"'=1+1"}
    assert set(pl.read_parquet("out/metrics.parquet")["label"]) == {"=1+1"}
    labels = sim.load("out").plots()["win-by-card"].axes[0].get_yticklabels()
    assert NASTY[1] in [label.get_text() for label in labels]


def test_letters_that_no_font_has_get_the_name_of_one(folder, monkeypatch):
    monkeypatch.setattr("sim.output.drawing.families", lambda: ["DejaVu Sans"])
    top = "M = Measure('mine', 'Mine', ['戦争'])\ndef record(s, rules, tally): tally.note(M, 1)"
    page = sim.run(game_file(folder, top=top, more="measures=[M], record=record"), games=9).save("out")
    assert "Install Noto Sans CJK" in page.read_text("utf-8")


def test_report_draws_the_same_files_again_without_the_game(cli, folder):
    shutil.copy(FIXTURES / "offers.py", folder)
    cli("compare", "offers.py", "--try", "knight=2", "--tension", "--games", 500, "--out", "out")
    files = {path: path.read_bytes() for path in (folder / "out").rglob("*.*")}
    for path in (folder / "offers.py", *files):
        if path.suffix in (".html", ".png", ".svg", ".csv", ".parquet") or path.parent == folder:
            path.unlink()
    assert cli("report", "out").status == 0
    assert {path: path.read_bytes() for path in (folder / "out").rglob("*.*")} == files
    page = files[folder / "out/report.html"].decode()
    sections = ["Findings", "Results", "Tables", "Tension", "Rules", "How this was made", "What this cannot tell"]
    assert re.findall("<h2.*?>(.*?)</h2>", page) == sections
    assert "0; 2 (changed)" in page
    assert "sim compare offers.py --try knight=2 --tension --games 500<" in page


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"format": 2}', "newer than this version"), ('{"format": 1}', "not a summary"), ("[", "not a summary")],
)
def test_a_newer_or_broken_summary_is_refused(cli, folder, content, cause):
    (folder / "summary.json").write_text(content)
    done = cli("report", ".")
    assert done.status == 2
    assert cause in done.err


def test_tension_has_its_exact_values_in_a_game_of_one_round():
    """One lead is read, after the first turn, and it is level 1 time in 8. The finale then tosses for the win."""
    figures = sim.run(FIXTURES / "offers.py", set={"turns": 1, "finale": 99}, tension=True).metrics
    exact = {
        "choices": 2,
        "forced": 0,
        "lead_changes": 0,
        "comeback": 7 / 16,
        "early_leader_wins": 0.5,
        "last_turn": 9 / 16,
    }
    assert all(near(figures[f"tension.{name}"], truth) for name, truth in exact.items())
    assert "tension.choices" not in sim.run(COIN, games=10).metrics


def test_rows_agree_with_the_tallies(folder):
    result = sim.run("jim", players="2,3", games=500, rows="games.parquet")
    rows = pl.read_parquet("games.parquet")
    assert rows["game"].to_list() == [*range(500)] * 2
    three = rows.filter(players=3)
    for column, metric in (("won.seat.3", "win.seat.3"), ("actions", "length.actions"), ("uses.buy", "uses.buy")):
        assert three[column].mean() == pytest.approx(result.arms[1].metrics[metric].value)


@pytest.mark.parametrize(("game", "players"), [("heist", "3-6"), ("blalil", "2,8")])
def test_no_label_is_clipped_or_overlaps_another(game, players):
    for name, figure in sim.run(game, players=players, games=2000, bots="heuristic").plots().items():
        with drawing.style():
            canvas = FigureCanvasAgg(figure)
            canvas.draw()
        hidden = set()
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            low, high = sorted(axis.get_view_interval())
            hidden |= {
                label
                for tick in axis.majorTicks
                if not low <= tick.get_loc() <= high
                for label in (tick.label1, tick.label2)
            }
        texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text() and text not in hidden]
        boxes = {text: text.get_window_extent(canvas.get_renderer()).padded(-1) for text in texts}
        assert [text for text, box in boxes.items() if figure.bbox.count_contains(box.corners()) < 4] == [], name
        upright = [text for text in texts if text.get_rotation() in (0, 90)]
        assert [(a, b) for a, b in itertools.combinations(upright, 2) if boxes[a].overlaps(boxes[b])] == [], name


def browse(page, folder):
    """What Chromium logs to its console for a page, and the addresses that the page makes it ask for."""
    words = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    words += " --disable-component-update --enable-logging=stderr --dump-dom"
    words += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    log = folder / f"{page.stem}-net.json"
    options = [f"--user-data-dir={folder / page.stem}", f"--log-net-log={log}", "--host-resolver-rules=MAP * ~NOTFOUND"]
    done = subprocess.run(
        ["chromium", *words.split(), *options, page.as_uri()], capture_output=True, text=True, timeout=120
    )
    assert "</html>" in done.stdout
    events = [event.get("params", {}) for event in json.loads(log.read_text())["events"]]
    asked = {each["url"] for each in events if "url" in each and each.get("initiator") in ("null", "file://")}
    return [line for line in done.stderr.splitlines() if ":CONSOLE" in line], asked


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_a_browser_finds_no_console_error_and_makes_no_request(cli, folder, nasty):
    cli("run", nasty, "--tension", "--games", 500, "--out", "out")
    assert browse(folder / "out/report.html", folder) == ([], set())
    # The same test does see a page that misbehaves. The browser resolves no names, so nothing is sent.
    (folder / "bad.html").write_text('<img src="http://example.invalid/x.png"><script>missing()</script>')
    errors, asked = browse(folder / "bad.html", folder)
    assert errors
    assert asked == {"http://example.invalid/x.png"}


def test_arms_share_their_axes_and_a_few_timeouts_do_not_stretch_them(folder):
    stalls = "if s.round == 1 and rng.below(100) == 0: s.stuck = 1\nif s.stuck: action = 0"
    game = game_file(folder, fields="stuck: I8", apply=stalls)
    result = sim.compare(game, tries=["goal=5"], set={"max_rounds": 500}, games=2000)
    assert max(result.arms[0].lengths["rounds"]) == 500
    for name in ("length", "seats"):
        first, second = result.plots()[name].axes
        assert (first.get_xlim(), first.get_ylim()) == (second.get_xlim(), second.get_ylim())
    assert result.plots()["length"].axes[0].get_xlim()[1] < 20


def test_the_heist_leads_with_its_snafus_and_says_who_loses(folder):
    assert next(iter(sim.run("heist", bots="heuristic", games=500, out="out").plots())) == "win-by-snafu"
    page = (folder / "out/report.html").read_text("utf-8")
    assert "the crew loses" in page
    assert "nobody wins" not in page.lower()


def test_a_measure_that_was_seen_once_does_not_flatten_its_plot(folder):
    top = "M = Measure('last', 'Last score', [str(n) for n in range(20)], share=False, plot='line')\n"
    top += "def record(s, rules, tally): tally.note(M, s.score[0], s.round)"
    result = sim.run(game_file(folder, top=top, more="measures=[M], record=record"), games=20)
    assert any(each.value and each.high == 1e6 for each in result.metrics.values())
    assert max(map(abs, result.plots()["last"].axes[0].get_ylim())) < 30


def test_plots_speak_in_words_and_name_their_axes():
    plots = sim.run("heist", bots="heuristic", games=300).plots()
    rise, losses = plots["detection-rise"].axes[0], plots["loss"].axes[0]
    assert (rise.get_xlabel(), rise.get_ylabel()) == ("detection as the turn began", "mean change")
    assert [label.get_text() for label in losses.get_yticklabels()] == ["crew down", "target lost", "authorities"]
    (swept,) = sim.sweep(COIN, {"first": "400,500"}, metrics=["win.seat.1"], games=100).plots().values()
    assert (swept.get_suptitle(), swept.axes[0].get_ylabel()) == ("Seat 1 wins, by first", "% of games won")


def test_a_long_family_is_drawn_in_order_of_size():
    widths = [bar.get_width() for bar in sim.run("agents", games=300).plots()["win-by-doom"].axes[0].patches]
    assert len(widths) == 12
    assert widths == sorted(widths, reverse=True)


def test_a_map_marks_the_columns_that_its_game_names():
    result = sim.run("blalil", games=100)
    assert result.arms[0].marks == {"scroll": {"preschool": 4, "clique": 9, "college": 15, "job": 22}}
    assert [line.get_xdata()[0] for line in result.plots()["scroll"].axes[0].lines] == [4, 9, 15, 22]


def test_several_player_counts_are_shown_side_by_side():
    text = str(sim.run("jim", players="2-4", games=200)).split("By player count")[1]
    cells = {line.split()[0]: line.count("±") for line in text.splitlines() if line.startswith("win.seat")}
    assert cells == {"win.seat.1": 3, "win.seat.2": 3, "win.seat.3": 2, "win.seat.4": 1}
