"""The house of docs/architecture.md: each layer imports only from those below it, and no modules form a circle."""

import ast
import graphlib

import pytest

from tests.helpers import ROOT

LAYERS = [
    "version", "atomic", "forks", "signals", "contract", "inputs", "sheets", "backends", "stats", "engine",
    "learning", "games", "bots", "plugins", "variants", "results", "experiments", "studies", "output",
    "api", "cli", "__main__",
]  # fmt: skip


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(("sim", "bots", *parts[1:]) if parts[0] == "strategies" else parts).removesuffix(".__init__")


FILES = {module_name(path): path for top in ("sim", "strategies") for path in (ROOT / top).rglob("*.py")}


def imported(name):
    """The modules of ours that one imports, wherever in the file it does so."""
    found = set()
    for node in ast.walk(ast.parse(FILES[name].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = ".".join(filter(None, ["sim.bots" * node.level, node.module]))
            found |= {f"{base}.{alias.name}" if f"{base}.{alias.name}" in FILES else base for alias in node.names}
    return found & FILES.keys()


# `sim` itself is the front door: it names the contract, and loads the API only when a study is asked for.
GRAPH = {name: imported(name) - {"sim"} for name in FILES if name != "sim"}


def layer(name):
    return name.split(".")[1]


def test_each_layer_imports_only_from_those_below_it():
    upward = [
        (a, b) for a, targets in GRAPH.items() for b in targets if LAYERS.index(layer(b)) > LAYERS.index(layer(a))
    ]
    assert upward == []
    assert {layer(name) for name in GRAPH} == set(LAYERS)


def test_no_modules_import_each_other_in_a_circle():
    assert len(list(graphlib.TopologicalSorter(GRAPH).static_order())) == len(GRAPH)


@pytest.mark.parametrize("parent", ["sim.games", "sim.studies"])
def test_no_game_imports_another_and_no_study_does(parent):
    def part(name):
        return name.split(".")[2] if name.startswith(f"{parent}.") else None

    across = {(part(a), part(b)) for a in GRAPH for b in GRAPH[a] if part(a) and part(b) not in (part(a), None)}
    assert across == set()


def test_the_games_use_only_the_public_names():
    assert {layer(b) for a in GRAPH if layer(a) == "games" for b in GRAPH[a]} == {"games"}


def test_only_one_module_imports_numbas_private_names():
    assert [name for name, path in FILES.items() if "numba.core" in path.read_text("utf-8")] == [
        "sim.backends.arrays.numba_internals"
    ]


def test_nothing_outside_the_backends_names_either_compiler():
    inside = ("sim.backends.arrays", "sim.backends.objects")
    assert [(a, b) for a in GRAPH if layer(a) != "backends" for b in GRAPH[a] if b.startswith(inside)] == []
