import io
import sys

import pytest

from minesweeper.cli import progress


def shown(monkeypatch, *, terminal):
    """Return what a resumed run shows, if each step takes three seconds."""
    stream, clock = io.StringIO(), iter(range(0, 99, 3))
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    with progress.show_progress(1000) as tell:
        for done in (400, 500, 600, 1000):
            tell(done)
    return stream.getvalue()


LINES = """400 of 1,000 games are already stored
500 of 1,000 games, about 0:00:15 left
1,000 of 1,000 games
"""


def test_a_terminal_gets_a_bar(monkeypatch):
    pytest.importorskip("tqdm")
    assert "| 400/1000" in shown(monkeypatch, terminal=True)


def test_a_pipe_gets_a_plain_line_every_few_seconds(monkeypatch):
    assert shown(monkeypatch, terminal=False) == LINES


def test_so_does_a_terminal_without_tqdm(monkeypatch):
    monkeypatch.setitem(sys.modules, "tqdm", None)
    assert shown(monkeypatch, terminal=True) == LINES
