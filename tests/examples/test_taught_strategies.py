"""Every strategy that the manual, the README and the examples define passes the strict check.

They are found by their shape, so a new one is checked without being listed here.
"""

import ast
import doctest
import re
import textwrap
from importlib import import_module
from pathlib import Path

import pytest

from minesweeper import ExactStrategy, Move, check_strategy
from minesweeper.formats import parse_position

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.rst"))]
COMPOSITIONS = ("ExactStrategy", "FirstOf")
CODE_BLOCK = re.compile(r"code-block:: python\n\n((?: +.*\n|\n)+)|```python\n([^`]*)```")


def statements_in(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        return ast.parse(text).body
    examples = [example.source for example in doctest.DocTestParser().get_examples(text)]
    blocks = [textwrap.dedent("".join(block)) for block in CODE_BLOCK.findall(text)]
    sources = examples + [block for block in blocks if ">>>" not in block]
    return [statement for source in sources for statement in ast.parse(source).body]


def takes(function, *firsts):
    names = [argument.arg for argument in function.args.posonlyargs + function.args.args]
    return [name for name in names if name != "self"] in [[first, "rng"] for first in firsts]


def kind_of(statement):
    """Tell a strategy from a guesser, and both from any other statement."""
    match statement:
        case ast.Assign(value=ast.Call(func=ast.Name(name))) if name in COMPOSITIONS:
            return "strategy"
        case ast.ClassDef(body=body):
            calls = [part for part in body if getattr(part, "name", "") == "__call__"]
            return kind_of(calls[0]) if calls else None
        case ast.FunctionDef() if takes(statement, "position"):
            return "strategy"
        case ast.FunctionDef() if takes(statement, "odds", "analysis"):
            return "guesser"
    return None


def names_in(statement, context):
    nodes = ast.walk(statement)
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def bound_by(statement):
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
    return {statement.name} if hasattr(statement, "name") else names_in(statement, ast.Store)


def read_by(statement):
    """The page's names that a statement reads. A definition's own locals are not among them."""
    names = names_in(statement, ast.Load)
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
        return names - arguments - names_in(statement, ast.Store)
    return names


def defined(statements):
    """Run the last statement and those that it needs, but not the page's slow benchmarks."""
    [name] = wanted = bound_by(statements[-1])
    needed = []
    for statement in reversed(statements):
        if wanted & bound_by(statement):
            needed.insert(0, statement)
            wanted = (wanted - bound_by(statement)) | read_by(statement)
    names = {"__name__": "page"}
    exec(compile(ast.Module(needed, []), "<page>", "exec"), names)
    return names[name]


def obedient_model(prompt):
    """Stand in for a language model: read the board, and name its first hidden cell."""
    rules, board, _ = prompt.split("\n\n")
    position = parse_position(board, mines=int(re.search(r"\d+", rules)[0]))
    return f"Move: {position.unflag_first([Move.reveal(min(position.hidden))])[0]}"


def is_part(statement, later):
    """Whether a later composition uses it, and so has it checked."""
    wholes = [other for other in later if isinstance(other, ast.Assign) and kind_of(other)]
    return any(bound_by(statement) & names_in(whole, ast.Load) for whole in wholes)


def taught(paths):
    return [
        pytest.param(path, statements[:end], id=f"{path.relative_to(ROOT)}:{min(bound_by(last))}")
        for path in paths
        for statements in [statements_in(path)]
        for end, last in enumerate(statements, 1)
        if kind_of(last) and not is_part(last, statements[end:])
    ]


def check(thing, statement):
    player = thing() if isinstance(thing, type) else thing
    check_strategy(
        ExactStrategy(player) if kind_of(statement) == "guesser" else player, strict=True
    )


@pytest.mark.parametrize(("path", "statements"), taught(PAGES))
def test_a_strategy_in_the_manual_passes_the_strict_check(path, statements):
    check(defined(statements), statements[-1])


@pytest.mark.parametrize(("path", "statements"), taught(sorted(ROOT.glob("examples/**/*.py"))))
def test_a_strategy_in_the_examples_passes_the_strict_check(path, statements):
    if path.with_name("weights.safetensors").exists():
        pytest.importorskip("torch")
    module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    thing = getattr(module, min(bound_by(statements[-1])))
    if path.name == "cs50_adapter.py":
        thing = thing(import_module("tests.examples.test_cs50_adapter").ai_class())
    elif path.name == "text_agent.py":
        thing = thing(obedient_model, "obedient")
    check(thing, statements[-1])


def test_the_search_finds_strategies_and_keeps_the_globals_that_they_read(tmp_path):
    page = tmp_path / "page.rst"
    page.write_text(
        ">>> from minesweeper import Move, Rules\n"
        ">>> rules = Rules(rows=8, cols=8, mines=13)\n"
        ">>> position = 1 / 0\n"
        ">>> def careful(position, rng):\n"
        "...     return [Move.reveal(min(position.hidden, key=rules.neighbors))]\n"
    )
    statements = statements_in(page)
    assert [kind_of(statement) for statement in statements] == [None, None, None, "strategy"]
    with pytest.raises(AssertionError, match="off the board"):
        check(defined(statements), statements[-1])
    assert len(taught(PAGES)) > 5
