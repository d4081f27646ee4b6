"""Logs of real games as people keep them. Each file holds the twelve games of clean.csv."""

import pytest

import sim
from sim.experiments.options import Options
from sim.studies.playtests.log import Log
from tests.helpers import FIXTURES

FILES = FIXTURES / "files"


def read(path, first_seat=None):
    return Log(path, Options().variant(FILES / "fair.py").source.game, 3, first_seat)


def results(log):
    return [(game.players, game.winners, sorted(game.scores)) for game in log.games]


@pytest.mark.parametrize("name", ["bgg_plays", "form", "row_per_player"])
def test_it_reads_as_the_clean_log(name):
    log, clean = read(FILES / f"{name}.csv"), read(FILES / "clean.csv")
    assert results(log) == results(clean)
    assert [game.minutes for game in log.games] == [game.minutes for game in clean.games]
    assert [game.rounds for game in log.games] == [game.rounds * (name != "bgg_plays") for game in clean.games]


def test_seats_that_seem_to_count_from_0_need_the_option_that_settles_it():
    with pytest.raises(sim.InputError, match=r"row 2.*count from 0.*--first-seat 0"):
        read(FILES / "winner_from_0.csv")
    assert read(FILES / "winner_from_0.csv", 0).games == read(FILES / "clean.csv").games
    assert read(FILES / "winner_from_0.csv", 1).games[0].winners == frozenset()


@pytest.mark.parametrize("name", ["blank_score", "blank_score_players"])
def test_a_blank_score_costs_only_that_games_scores(name):
    log = read(FILES / f"{name}.csv")
    assert [each[:2] for each in results(log)] == [each[:2] for each in results(read(FILES / "clean.csv"))]
    assert sum(not game.scores for game in log.games) == 1
    assert "row 9" in log.warnings[0]


@pytest.mark.parametrize(
    ("text", "winners"),
    [
        ("Player 1,Player 2,Winner\nAnn,Sandy,Sandy\nSandy,Ann,Ann and Sandy\n", [{1}, {0, 1}]),
        ("game,seat,place\n7,0,2\n8,1,2\n7,1,1\n8,0,1\n", [{1}, {0}]),
        ("seat,winner,score\n1,,3\n2,x,4\n1,x,5\n2,,1\n", [{1}, {0}]),
        ("winner,score 0,score 1\n0,5,3\n1,2,4\n", [{0}, {1}]),
        ("players,winner\n2,0\n2,2\n", [set(), {1}]),
    ],
)
def test_other_ways_of_saying_who_won(folder, text, winners):
    (folder / "log.csv").write_text(text)
    assert [(game.players, game.winners) for game in read(folder / "log.csv").games] == [(2, each) for each in winners]


def test_the_order_of_an_export_is_not_taken_for_the_seats(folder):
    titles = [f"player {n} {what}" for n in (1, 2) for what in ("name", "startposition", "score", "win")]
    (folder / "log.csv").write_text(",".join(titles) + "\nAnn,,5,1,Bo,,3,0\n")
    log = read(folder / "log.csv")
    assert (log.games[0].winners, log.games[0].scores) == (None, (5, 3))
    assert "could not be used" in log.warnings[0]


@pytest.mark.parametrize(
    ("sheet", "key"),
    [("bullets_1252.csv", "Crêpe Stand"), ("pk_header.csv", "Carousel"), ("equals_name.csv", "=1+1")],
)
def test_an_odd_sheet_is_read_and_its_cell_can_be_set(sheet, key):
    result = sim.run(FILES / "fair.py", set=[f"sheets.stalls={FILES / sheet}", f"stalls.{key}.price=4"], games=10)
    assert result.arms[0].changes[f"stalls.{sim.slug(key)}.price"] == 4


def test_strict_open_xml_is_named():
    with pytest.raises(sim.InputError, match=r"Strict Open XML.*Save As"):
        sim.run(FILES / "fair.py", set={"sheets.stalls": str(FILES / "strict.xlsx")})


def test_a_games_title_is_known_however_it_is_typed_and_other_games_are_named(folder):
    (folder / "log.csv").write_text("game name,players,winner\nFair,2,1\nfair.,2,2\nＦａｉｒ,2,1\nFlair,2,2\n", "utf-8")
    log = read(folder / "log.csv")
    assert [game.winners for game in log.games] == [{0}, {1}, {0}]
    assert "another game: 1 row (Flair)" in log.warnings[0]


def test_a_file_that_is_no_log_is_told_only_the_columns_that_people_write(folder):
    (folder / "log.csv").write_text("a,b\n1,2\n")
    with pytest.raises(sim.InputError, match=r"columns players, winner, rounds, minutes, scores$"):
        read(folder / "log.csv")
