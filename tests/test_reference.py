"""The API reference is made of the docstrings, so they must hold what it promises."""

import enum
import inspect
import re
from importlib import import_module
from pathlib import Path

import attrs
import pytest

import minesweeper

SPECIALISTS = "efficiency env formats frontend guessers logic puzzles render screenshots strategies"
MODULES = ["minesweeper", *(f"minesweeper.{name}" for name in SPECIALISTS.split())]

# Their names and types say it all.
PLAIN_ARGUMENTS = {
    *("self", "analysis", "board", "cell", "event", "first_click", "game", "knowledge", "label"),
    *("move", "path", "position", "rng", "rules", "text"),
}
# Users read these, and the library makes them.
RESULTS = {
    *(
        "Analysis",
        "Disagreement",
        "FragmentAnalysis",
        "Candidate",
        "Grade",
        "Report",
        "SentenceAnalysis",
        "Strategy",
    ),
    *("Comparison", "Endgame", "Failure", "Hint", "HintStep", "MoveResult", "Overlay", "Result"),
    *("Review", "ReviewedMove", "Standing", "Screenshot", "Tile", "Note"),
}


def public():
    pytest.importorskip("gymnasium")
    for module in map(import_module, MODULES):
        for name in module.__all__:
            thing = getattr(module, name)
            is_ours = getattr(thing, "__module__", "").startswith("minesweeper")
            if is_ours and (inspect.isfunction(thing) or inspect.isclass(thing)):
                yield name, thing


def is_constructed(thing):
    given = BaseException, enum.Enum, minesweeper.Event, str
    return inspect.isclass(thing) and not issubclass(thing, given) and thing.__name__ not in RESULTS


def callables():
    for name, thing in public():
        if inspect.isfunction(thing) or is_constructed(thing):
            yield name, thing
        for member in vars(thing) if inspect.isclass(thing) else ():
            method = getattr(thing, member)
            if not member.startswith("_") and inspect.isroutine(method) and callable(method):
                yield f"{name}.{member}", method


def test_every_argument_is_explained_unless_its_name_is_enough():
    unexplained = []
    for name, thing in callables():
        # The fields of a class have docstrings of their own.
        fields = {field.name for field in attrs.fields(thing)} if attrs.has(thing) else set()
        words = set(re.findall(r"\w+", (inspect.getdoc(thing) or "").split(">>>")[0]))
        words |= set(re.findall(r"^ +\*?(\w+):", inspect.getdoc(thing) or "", re.MULTILINE))
        arguments = set(inspect.signature(thing).parameters)
        if name == "MinesweeperVectorEnv":  # It refers to the single one for what they share.
            arguments -= set(inspect.signature(dict(public())["MinesweeperEnv"]).parameters)
        unexplained += [f"{name}: {each}" for each in arguments - words - fields - PLAIN_ARGUMENTS]
    assert sorted(unexplained) == []


def test_every_function_and_every_class_that_users_construct_has_an_example():
    wanted = [
        (n, thing) for n, thing in public() if inspect.isfunction(thing) or is_constructed(thing)
    ]
    assert [name for name, thing in wanted if ">>>" not in thing.__doc__] == []


def test_the_reference_has_every_public_name():
    pytest.importorskip("gymnasium")
    pages = (Path(__file__).parents[1] / "docs/reference").glob("api*/*.rst")
    words = set(re.findall(r"\w+", " ".join(page.read_text("utf-8") for page in pages)))
    for module in MODULES:
        assert set(import_module(module).__all__) - words == set()
