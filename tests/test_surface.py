import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests import surface

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def current():
    pytest.importorskip("gymnasium")
    return surface.current()


def test_nothing_that_was_released_has_gone_or_changed(current):
    assert surface.broken(surface.recorded(), current) == []


def test_every_addition_is_recorded(current):
    assert sorted(current - surface.recorded()) == [], "run python -m tests.surface"


@pytest.mark.parametrize(
    ("changed", "breaks"),
    [
        (lambda a, b=1, *, c=2, new=0: None, False),
        (lambda a, b=1, new=0, *, c=2: None, False),
        (lambda a=None, b=1, *, c=2: None, False),
        (lambda a, b=1, c=2: None, False),
        (lambda a, b, *, c=2: None, True),
        (lambda a, /, b=1, *, c=2: None, True),
        (lambda a, b=1, *, c=3: None, True),
        (lambda a, b=1, *, c=2, new: None, True),
        (lambda a, new=0, b=1, *, c=2: None, True),
        (lambda a, b=0, *, c=2: None, True),
        (lambda a, *, b=1, c=2: None, True),
        (lambda z, b=1, *, c=2: None, True),
        (lambda a, b=1: None, True),
    ],
)
def test_the_record_tells_a_break_from_an_addition(changed, breaks):
    before = set(surface.describe("f", lambda a, b=1, *, c=2: None))
    assert bool(surface.broken(before, set(surface.describe("f", changed)))) == breaks


def test_the_reference_has_every_public_name(current):
    text = " ".join(page.read_text("utf-8") for page in (ROOT / "docs/reference/api").glob("*.rst"))
    words = set(text.replace("()", "").split())
    for module in surface.MODULES:
        assert set(import_module(module).__all__) <= words


def test_importing_the_library_loads_nothing_heavy():
    heavy = ["multiprocessing", "numpy", "torch", "gymnasium", "tqdm", "importlib.metadata"]
    code = f"import sys, minesweeper; print([name for name in {heavy} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
