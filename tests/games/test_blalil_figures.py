"""Blalil's figures against exact calculations, its bots against each other, and its sheet's errors."""

from collections import Counter, defaultdict
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import InputError
from sim.games.blalil.scroll import BLANK, STAGE_NAMES
from tests.helpers import ROOT, arm, metrics, near, new_rng, position, states

SHEET = (ROOT / "sim/games/blalil/sheets/points.csv").read_text(encoding="utf-8")
DIE = ("up", "up", "down", "down", "back", "diverge")


def sheet_for(folder, rows):
    path = folder / f"rows-{rows}.csv"
    lines = [f"{stage},{row},{row}" for stage in STAGE_NAMES for row in range(1, rows + 1)]
    path.write_text("\n".join(["stage,row,points", *lines]), encoding="utf-8")
    return str(path)


def chances(votes, path):
    """What the votes for one tracker do to it. A random player who trumps alone tosses a coin."""
    if not votes:
        return {"wait": 1}
    if votes.count("trump") == 1:
        return {"up": 0.5, "down": 0.5}
    if "trump" not in votes and votes.count("up") != votes.count("down"):
        return {max(("up", "down"), key=votes.count): 1}
    faces = [face for face in DIE if face != "back" or len(path) > 1]
    return {face: faces.count(face) / len(faces) for face in faces}


def moved(paths, faces, rows):
    """A tracker is its path, and the list runs from the oldest to the newest."""
    old, new = [], []
    for path, face in zip(paths, faces):
        up = (*path, path[-1] - 1 if path[-1] > 1 else 2)
        down = (*path, path[-1] + 1 if path[-1] < rows else rows - 1)
        old.append({"wait": path, "back": path[:-1], "up": up, "diverge": up, "down": down}[face])
        new += [down] * (face == "diverge")
    return tuple(old + new)[-2:]


def exact_stage(start, steps, rows):
    """For two random players: the chance of each list of rows recorded, the newest last."""
    now, ends = {(((start,),), (True, True)): 1.0}, Counter()
    while sum(now.values()) > 1e-6:
        then = defaultdict(float)
        for (paths, trumps), chance in now.items():
            hands = [product(("up", "down", "change", "trump")[: 3 + has], range(len(paths))) for has in trumps]
            ballots = list(product(*hands))
            for ballot in ballots:
                left = tuple(has and vote != "trump" for has, (vote, _) in zip(trumps, ballot))
                fates = [chances([v for v, on in ballot if on == at], path) for at, path in enumerate(paths)]
                for faces in product(*fates):
                    part = chance / len(ballots)
                    for fate, face in zip(fates, faces):
                        part *= fate[face]
                    after = moved(paths, faces, rows)
                    if arrived := tuple(path[-1] for path in after if len(path) > steps):
                        ends[arrived] += part
                    else:
                        then[after, left] += part
        now = then
    return ends


def test_a_small_scroll_has_the_odds_of_an_exact_calculation(tmp_path):
    rows, steps = 5, [2, 3]
    rules = {"rows": rows, "steps": steps, "sheets.points": sheet_for(tmp_path, rows)}
    figures = metrics("blalil", 400_000, players=2, bots="random", set=rules)
    starts, both = {3: 1.0}, 0.0
    for stage, length in zip(STAGE_NAMES, steps):
        odds, onward = Counter(), Counter()
        for start, share in starts.items():
            for recorded, chance in exact_stage(start, length, rows).items():
                odds.update(dict.fromkeys(recorded, share * chance))
                onward[recorded[-1]] += share * chance
                both += share * chance * (len(set(recorded)) - 1) / len(steps)
        assert {name for name in figures if name.startswith(f"card.chance.{stage}.")} == {
            f"card.chance.{stage}.{row}" for row in odds
        }
        for row, chance in odds.items():
            assert near(figures[f"card.chance.{stage}.{row}"], chance)
            assert near(figures[f"card.points.{stage}.{row}"], chance * row)
        starts = onward
    assert near(figures["both_count"], both)


@pytest.mark.parametrize(("players", "ties"), [(2, 0.5), (3, 0), (4, 0.375), (5, 0), (6, 0.3125), (7, 0)])
def test_how_often_random_votes_tie(players, ties):
    figures = metrics("blalil", 3000, players=players, bots="random:forbid=trump+change", set={"die.diverge": 0})
    assert near(figures["settled_by.tie"], ties) if ties else figures["settled_by.tie"].value == 0
    assert figures["die_decides"].value == figures["settled_by.tie"].value


def test_the_map_of_a_coin_tossing_blalil_is_binomial():
    figures = metrics("blalil", 20_000, bots="random", set={"die.back": 0, "die.diverge": 0})
    assert figures["scroll.0.7"].value == 1
    assert all(near(figures[f"scroll.4.{row}"], ways / 16) for row, ways in {3: 1, 5: 4, 7: 6, 9: 4, 11: 1}.items())
    assert figures["scroll.22.13"].value == figures["card.chance.job.13"].value


def test_one_heuristic_among_random_bots_wins_at_least_35_percent():
    assert metrics("blalil", 4000, bots="heuristic,random,random,random")["win.bot.heuristic"].low > 0.35


def test_only_diverge_makes_the_heuristic_favour_one_half():
    figures = metrics("blalil", 10_000, set={"die.diverge": 0})
    assert near(figures["scroll.1.6"], figures["scroll.1.8"].value)
    assert near(figures["card.chance.job.3"], figures["card.chance.job.11"].value)


def test_an_event_that_holds_all_the_points_is_the_only_decisive_one():
    free = {f"points.preschool.{row}.points": 0 for row in (3, 5, 7, 9, 11)}
    figures = metrics("blalil", 2000, set={"steps": [4, 5]} | free)
    assert figures["stage.decisive.preschool"].value == figures["stage.points.preschool"].value == 0
    assert figures["stage.decisive.clique"].value > 0.5


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("preschool,3,6", "preschool,3,lots", ("row 4", "column 'points'", "lots")),
        ("preschool,3,6", "preschool,3,-1", ("row 4", "column 'points'", "-1")),
        ("preschool,3,6", "prison,3,6", ("row 4", "column 'stage'", "prison")),
        ("preschool,3,6", "preschool,14,6", ("row 4", "column 'row'", "13 rows")),
        ("preschool,3,6", "preschool,2,6", ("row 4",)),
        ("job,13,20\n", "", ("no points for job, row 13",)),
    ],
)
def test_a_bad_sheet_is_refused_by_row_and_column(tmp_path, old, new, words):
    path = tmp_path / "mine.csv"
    path.write_text(SHEET.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError) as error:
        arm("blalil", rules={"sheets.points": str(path)})
    assert all(word in str(error.value) for word in ("mine.csv", *words))


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"copies": 1}, "preschool has 5 cards for 6 players"),
        ({"die.up": 0, "die.down": 0, "die.diverge": 0}, "the die needs a face"),
        ({"steps": []}, "steps is empty"),
    ],
)
def test_rules_that_leave_the_game_undefined_are_refused(rules, words):
    with pytest.raises(InputError, match=words):
        arm("blalil", 6, rules=rules)


any_rules = st.fixed_dictionaries(
    {
        "rows": st.sampled_from([2, 3, 6, 15]),
        "steps": st.lists(st.sampled_from([1, 2, 5, 10]), min_size=1, max_size=4),
        "stage_start": st.sampled_from(["continue", "recentre"]),
        "draft": st.sampled_from(["seat_order", "snake", "random"]),
        "trumps": st.integers(0, 3),
        "die.diverge": st.integers(0, 6),
    }
)


@settings(max_examples=25)
@given(any_rules, st.integers(2, 8), st.sampled_from(["random", "heuristic"]), st.integers(0, 999))
def test_on_any_scroll_play_and_guesses_keep_to_the_cards_and_spaces(tmp_path_factory, rules, players, bot, game):
    fewest = 1 if rules["rows"] < 4 else 2
    copies = -(-players // fewest)
    sheet = sheet_for(tmp_path_factory.getbasetemp(), rules["rows"])
    session = position(
        "blalil", players, rules | {"copies": copies, "sheets.points": sheet}, bots=bot, game=game, mode="checked"
    )
    rng, stages = new_rng(), range(len(rules["steps"]))
    for number, s in enumerate(states(session, 150)):
        if s.player >= 0:
            seen = session.view(number % players)
            guess = session.determinize(seen, number % players, rng)
            assert session.view(number % players, guess)._bytes == seen._bytes
            for stage in stages:
                held = Counter(guess.seats[player].cards[stage] for player in range(players))
                assert held.pop(BLANK, 0) == sum(s.seats[player].cards[stage] == BLANK for player in range(players))
                assert all(n <= copies and session.rules.sections[stage].outcomes >> c & 1 for c, n in held.items())
    assert all(visited & ~spaces == 0 for visited, spaces in zip(session.state.log.visited, session.rules.spaces))
