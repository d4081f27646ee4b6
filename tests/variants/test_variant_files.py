import pytest

import sim
from sim.plugins.catalog import game_names
from sim.variants import syntax
from sim.variants.rules import fingerprint
from tests.helpers import arm

VARIANT = (
    'game = "jim"  # café\nplayers = 3\nbots = ["racer"]\n\n[rules]\nmove_cost.inner = 2\ncollect.middle = [1, 2, 4]\n'
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_variant_file_in_any_encoding_with_windows_line_ends(folder, encoding):
    (folder / "v.toml").write_bytes(VARIANT.replace("\n", "\r\n").encode(encoding))
    played = arm("v.toml", bots=None)
    assert (played.specs, played.changes) == (["racer"] * 3, {"move_cost.inner": 2, "collect.middle": [1, 2, 4]})


def test_a_variant_extends_another_relative_to_its_own_folder_and_options_come_last(folder):
    (folder / "sub").mkdir()
    (folder / "base.toml").write_text(VARIANT, "utf-8")
    (folder / "sub/v.toml").write_text("extends = '..\\base.toml'\n[rules.move_cost]\ninner = 1\nouter = 2\n")
    played = arm(
        "sub/v.toml", 4, None, ["move_cost.outer=0", "collect.middle[1]=0", "start_particles[4]=7", "movable=any"]
    )
    assert played.changes == {
        "start_particles": [5, 5, 5, 7],
        "move_cost.outer": 0,
        "move_cost.inner": 1,
        "collect.middle": [0, 2, 4],
        "movable": "any",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game = jim", r"v\.toml: this is not valid TOML.*line 1"),
        ("game = “jim”", "curly quotes"),
        ('game =\u00a0"jim"', "non-breaking space"),
        ("players = 3", "give either game"),
        ('extends = "v.toml"', "extends itself"),
        ('extends = "gone.toml"', r"gone\.toml: cannot be read"),
        ('game = "jim"\n[rule]', "did you mean 'rules'"),
        ('game = "jim"\nrules = 3', "must be a table"),
        ('game = "jim"\n[rules]\nbanks = 1', r"v\.toml: unknown rule 'banks'; did you mean 'bank'"),
        ('game = "jim"\n[rules]\nbank = "many"', r"v\.toml: bank: 'many' is not a number"),
        ('game = "jim"\n[rules]\nbank = true', "true is not a number"),
        ('game = "jim"\n[rules]\nmove_cost = 2', "choose from move_cost.outer"),
        ('game = "jim"\n[sheets]\ncards = "a.csv"', "unknown sheet 'cards'"),
    ],
)
def test_a_broken_variant_file_is_named_with_its_cause(folder, text, cause):
    (folder / "v.toml").write_text(text, "utf-8")
    with pytest.raises(sim.InputError, match=cause):
        arm("v.toml")


@pytest.mark.parametrize("name", game_names())
def test_init_writes_files_that_give_the_games_own_rules_and_never_overwrites(cli, folder, name):
    assert cli("init", name, "mine").status == 0
    assert fingerprint(arm(f"mine/{name}.toml").rules) == fingerprint(arm(name).rules)
    assert "; invented)\nmax_rounds = " in (folder / f"mine/{name}.toml").read_text("utf-8")
    (folder / f"mine/{name}.toml").write_text("mine")
    assert cli("init", name, "mine").status == 2
    assert (folder / f"mine/{name}.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        *((syntax.count_of, text, 2_000_000) for text in ("2000000", "2e6", "2M", "2,000,000", "2000k", 2e6)),
        *((syntax.precision_of, text, 0.002) for text in ("0.2pp", "0.2%", 0.002)),
        (syntax.players_of, "2-4", (2, 3, 4)),
        (syntax.players_of, "2, 4", (2, 4)),
        (syntax.parse_range, "1..3", [1, 2, 3]),
        (syntax.parse_range, "0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        (syntax.parse_range, "own,any", ["own", "any"]),
        (syntax.parse_range, "[1,3,5],[1,2,3]", [[1, 3, 5], [1, 2, 3]]),
        (syntax.value_of, "[hacker, sniper]", ["hacker", "sniper"]),
    ],
)
def test_what_is_typed_on_a_command_line(parse, text, value):
    assert parse(text) == value


@pytest.mark.parametrize("value", ["art", "a b", "true", "12", 'say "x";y', [1, 2], ["a", "b c"], 0.5, False])
def test_a_value_survives_being_written_into_a_command(value):
    assert syntax.value_of(syntax.written(value)) == value
