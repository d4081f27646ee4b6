"""Real games beside the simulation. The "people" here are bots, so the right answer is known."""

import io

import polars as pl
import pytest

import sim

TABLE = 12


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    path = tmp_path_factory.mktemp("rows") / "games.parquet"
    sim.run("jim", players=3, games=20 * TABLE, seed=99, rows=path)
    winner = pl.when("won.seat.1").then(1).when("won.seat.2").then(2).when("won.seat.3").then(3)
    return pl.read_parquet(path).select("players", "rounds", winner=winner)


def kinds(games, **options):
    games.write_csv("log.csv")
    return [finding.kind for finding in sim.playtests("jim", "log.csv", **{"games": 400} | options).findings]


def test_it_seldom_objects_to_the_bots_own_games(folder, games, monkeypatch):
    monkeypatch.setattr("sim.studies.playtests.questions.DRAWS", 4000)
    objections = ["disagreement" in kinds(games[TABLE * seed :][:TABLE], seed=seed) for seed in range(20)]
    assert sum(objections) <= 1


def test_it_catches_games_that_run_half_as_long_again(folder, games):
    longer = games[:TABLE].with_columns((pl.col("rounds") * 1.5).round().cast(int))
    assert "disagreement" in kinds(longer)


def test_it_names_the_level_of_bot_and_turns_rounds_into_minutes(folder):
    sim.run("pig", bots="random", games=60, seed=5, rows="rows.parquet")
    pl.read_parquet("rows.parquet").select("rounds", minutes=2 * pl.col("rounds")).write_csv("log.csv")
    result = sim.playtests("pig", "log.csv", bots="hold", games=2000)
    found = {finding.kind: finding for finding in result.findings}
    assert "random is most like your table" in found["likeness"].text
    assert found["minutes"].estimate.value == pytest.approx(2 * result.metrics["length.rounds"].value)


@pytest.mark.parametrize("sheet", ['Scores\n"9; 1; 2"\n"8; 0; 1"\n', "Score 1;Score 2;Score 3\n9;1;2\n8;0;1\n"])
def test_scores_are_read_from_one_column_or_from_one_for_each_seat(folder, cli, sheet):
    cli("new", "mine")
    (folder / "log.csv").write_text(sheet)
    people = {each.about: each.people for each in sim.playtests("mine.py", "log.csv", games=200).agreements}
    assert people == {"mean score": pytest.approx(3.5), "winning margin": 7}


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("winner\n3\n", "row 2, column 'winner'"),
        ("players\n9\n", "row 2, column 'players'"),
        ("a,b\n1,2\n", "no header"),
    ],
)
def test_a_bad_sheet_is_refused_at_its_cell(folder, sheet, cause):
    (folder / "log.csv").write_text(sheet)
    with pytest.raises(sim.InputError, match=cause):
        sim.playtests("pig", "log.csv")


def test_play_adds_its_game_and_leaves_the_rest_of_the_sheet_alone(folder, cli, monkeypatch):
    before = "Notes;Rounds;Winner\r\ncafé;4;2".encode("cp1252")
    (folder / "log.csv").write_bytes(before)
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 9))
    done = cli("play", "tictactoe", "--sheet", "log.csv")
    winner = "none" if "Nobody wins" in done.out else done.out.split("Seat ")[-1][0]
    assert (folder / "log.csv").read_bytes() == before + f"\r\n;{done.out.split()[-1][:-1]};{winner}\r\n".encode()
    assert "no column for: players" in done.err
