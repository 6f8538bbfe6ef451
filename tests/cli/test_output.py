import io
import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper.cli import output
from minesweeper.cli.output import command_line


def shown(monkeypatch, *, terminal):
    """Return what a resumed run shows, if each step takes three seconds."""
    stream, clock = io.StringIO(), iter(range(0, 99, 3))
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(output, "monotonic", lambda: next(clock))
    with output.show_progress(1000) as tell:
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


@given(st.lists(st.text("a 雷'\"\\$`!%&;*#~:.-"), max_size=3))
def test_a_posix_shell_reads_back_the_words(words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", "linux")
        assert shlex.split(command_line(*words)) == ["minesweeper", *words]


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("mine.py:agent", "mine.py:agent"),
        (r"C:\My agents\mine.py:agent", r'"C:\My agents\mine.py:agent"'),
        ("Tom's & Jo's.txt", "\"Tom's & Jo's.txt\""),
        (r"\\host\a b.txt", r'"\\host\a b.txt"'),
        ("a b\\", r'"a b\\"'),
        ("%PATH%.txt", '""^%"PATH"^%".txt"'),
    ],
)
def test_windows_gets_no_single_quotes(word, written, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(word) == f"minesweeper {written}"
