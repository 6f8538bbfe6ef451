"""No import goes up a layer or round in a circle, and each package exports its public names."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

import minesweeper

SOURCE = Path(minesweeper.__file__).parent
# From the bottom. Those on one line do not import each other.
LAYERS = """
errors wording version
core
logic
analysis
puzzles observers efficiency guessers
formats
render
env screenshots
strategies
coach
playing
benchmarking checks frontend
cli
__main__ __init__
"""
LEVEL = {name: at for at, line in enumerate(LAYERS.splitlines()) for name in line.split()}
MODULES = {".".join(p.relative_to(SOURCE).with_suffix("").parts): p for p in SOURCE.rglob("*.py")}


def nodes(tree):
    """Walk all code but the hooks by which a notebook asks an object for its picture."""
    for node in ast.iter_child_nodes(tree):
        if getattr(node, "name", "") != "_repr_svg_":
            yield node
            yield from nodes(node)


@cache
def parsed(module):
    return list(nodes(ast.parse(MODULES[module].read_text("utf-8"))))


def imports(module):
    """Yield each module of the library that this one imports, with the name taken from it."""
    for node in parsed(module):
        if isinstance(node, ast.Import):
            assert not any(alias.name.startswith("minesweeper") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            root, *path = node.module.split(".")
            for name in [alias.name for alias in node.names if root == "minesweeper"]:
                endings = [name], [name, "__init__"], [], ["__init__"]
                tried = [".".join(path + ending) for ending in endings]
                yield next(each for each in tried if each in MODULES), name


def package(module):
    return module.partition(".")[0]


def test_no_import_goes_up():
    upward = [
        (module, imported)
        for module in MODULES
        for imported, _ in imports(module)
        if package(imported) != package(module)
        and LEVEL[package(imported)] >= LEVEL[package(module)]
    ]
    assert upward == []


def test_no_import_goes_round():
    graph = {module: {imported for imported, _ in imports(module)} for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_an_agent_cannot_see_the_mines():
    for module in MODULES:
        if package(module) in ("logic", "analysis", "guessers", "strategies"):
            for imported, name in imports(module):
                assert imported not in ("core.board", "core.game", "core.engine"), module
                assert name not in ("Board", "Game"), module


def test_no_module_imports_an_underscore_name():
    private = [(m, name) for m in MODULES for _, name in imports(m) if name[0] == "_" != name[1]]
    assert private == []


@pytest.mark.parametrize("name", minesweeper.__all__)
def test_a_name_also_imports_from_the_package_that_holds_it(name):
    home = next(imported for imported, taken in imports("__init__") if taken == name)
    assert getattr(import_module(f"minesweeper.{package(home)}"), name) is vars(minesweeper)[name]


def test_playing_a_game_loads_only_attrs_and_typing_extensions():
    code = """
import sys
before = set(sys.modules)
from minesweeper import BEGINNER, Game, load_strategy, play
play(Game(BEGINNER, seed=1), load_strategy("lookahead"))
loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
print(*loaded - sys.stdlib_module_names | loaded & {"multiprocessing"})
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(loaded) <= {"attr", "attrs", "typing_extensions", "minesweeper"}
