"""The sheets of Quantum Entanglement Agents, and what whole runs of it show."""

import runpy
from collections import Counter

import pytest

from sim import InputError
from sim.games.agents.play import leaders
from tests.helpers import ROOT, arm, metrics, position, states

SHEETS = ROOT / "sim/games/agents/sheets"


def family(figures, prefix):
    return [figure for name, figure in figures.items() if name.startswith(prefix)]


def test_the_seeded_script_writes_the_shipped_story_sheet():
    script = runpy.run_path(str(ROOT / "scripts/agents_story.py"))
    shipped = (SHEETS / "story.csv").read_text(encoding="utf-8")
    assert script["story"](script["SEED"]) == shipped
    assert script["story"](script["SEED"] + 1) != shipped


def test_the_story_has_432_choices_with_more_bonus_cards_early():
    story = arm("agents").rules.story
    bonuses = [sum(row.bonus for row in story if row.stage == stage) for stage in range(1, 13)]
    assert len(story) == 432
    assert bonuses == sorted(bonuses, reverse=True)
    assert bonuses[0] > bonuses[-1] > 0


@pytest.mark.parametrize(
    ("sheet", "row", "text", "error"),
    [
        ("story", 3, "1,1,2,lots,0,0,0", "row 3, column 'treaty'"),
        ("story", 4, "13,1,3,0,0,0,0", "row 4, column 'stage'.*1 to 12"),
        ("story", 5, "1,1,4,0,0,0,-1", "row 5, column 'bonus'"),
        ("story", 6, "1,1,1,0,0,0,0", "row 6, column 'choice'.*already has a row"),
        ("story", 9, "", "no row for stage 1, reality 2, choice 2"),
        ("story", 1, "stage,reality,choice,treaty,death,lvoe,bonus", "row 1: the column 'love' is missing"),
        ("cards", 2, "swap,3", "row 2, column 'name'"),
        ("cards", 7, "stage,101", "row 7, column 'copies'"),
        ("dooms", 2, "grim,war,all dead,love", "row 2, column 'agents'"),
    ],
)
def test_a_bad_sheet_is_refused_by_row_and_column(folder, sheet, row, text, error):
    lines = (SHEETS / f"{sheet}.csv").read_text(encoding="utf-8").splitlines()
    lines[row - 1] = text
    (folder / "mine.csv").write_text("\n".join(lines), encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.csv.*{error}"):
        arm("agents", rules={f"sheets.{sheet}": "mine.csv"})


def test_each_player_needs_a_doom_card(folder):
    (folder / "few.csv").write_text("name,world,agents,bond\na,war,one dead,love\nb,treaty,one dead,love\n")
    assert len(arm("agents", 2, rules={"sheets.dooms": "few.csv"}).rules.dooms) == 2
    with pytest.raises(InputError, match=r"few\.csv: 2 Doom cards are too few for 3"):
        arm("agents", 3, rules={"sheets.dooms": "few.csv"})


@pytest.mark.parametrize(
    ("rules", "cause"),
    [({"stages": 4}, "stages is only 4"), ({"open_stages": 3}, "is only 3"), ({"threshold.one_dead": 9}, "above")],
)
def test_rules_that_contradict_each_other_are_refused(rules, cause):
    with pytest.raises(InputError, match=cause):
        arm("agents", rules=rules)


@pytest.mark.parametrize("players", range(2, 7))
def test_the_heuristic_seldom_stalls_every_ending_occurs_and_the_doom_cards_are_close(players):
    figures = metrics("agents", 10_000, players=players)
    dooms, endings = family(figures, "win.by.doom."), family(figures, "ending.")
    assert figures["end.timeout"].high + figures["end.deadlock"].high < 0.05
    assert len(dooms) == len(endings) == 12
    assert min(ending.low for ending in endings) > 0.04
    assert max(doom.high for doom in dooms) < 1.5 * min(doom.low for doom in dooms)


def test_one_heuristic_among_random_bots_wins_at_least_35_percent():
    assert metrics("agents", 1000, bots="heuristic,random,random,random")["win.bot.heuristic"].low > 0.35


def test_stallers_stall_the_rules_as_written_and_forced_stage_repairs_that():
    written = metrics("agents", 200, bots="staller")
    assert written["end.timeout"].low > 0.5
    assert sum(each.value for each in family(written, "stalled_at.")) == pytest.approx(written["end.timeout"].value)
    assert metrics("agents", 200, bots="staller", set={"forced_stage": True})["end.timeout"].value == 0


@pytest.mark.parametrize("kind", ["sync", "suspend"])
def test_forbidding_a_combination_shows_its_worth(kind):
    bot = f"heuristic:forbid={kind}"
    assert metrics("agents", 200, bots=bot)[f"uses.{kind}"].value == 0
    assert metrics("agents", 2000, bots=f"{bot},heuristic,heuristic,heuristic")[f"win.bot.{bot}"].high < 0.25


def test_the_timing_measures_agree_with_watching_the_games():
    games, seen, bot = 40, Counter(), "heuristic:nerve=0.2"
    for game in range(games):
        session = position("agents", bots=bot, game=game, mode="checked")
        ending, turn, present, changed, place, first_lead = session.state.ending, 0, 0, 0, "setup", 0
        for s in states(session):
            if s.ending != ending and turn:
                changed, place = turn, f"stage_{present + 1}" if present < 12 else "tiebreak"
            if s.turn and not first_lead:
                first_lead = leaders(s, session.rules, s.ending)
            ending, turn, present = s.ending, s.turn, s.present
            if present == 12 and s.player >= 0:
                seen[game] = 1
        seen["tie"] += seen.pop(game, 0)
        seen[f"last_change.{place}"] += 1
        seen["settled_turns"] += turn - changed
        seen["last_turn_decides"] += turn == changed
        share = (first_lead & s.winners).bit_count() / s.winners.bit_count()
        seen["leader_wins.stage_1"] += share / first_lead.bit_count()
    figures = metrics("agents", games, bots=bot)
    assert 0 < seen["tie"] < games
    assert {name: figures[name].value * games for name in seen} == pytest.approx(dict(seen), abs=1e-3)
