import io
import re
import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper.cli.output import command_line, show_progress


def shown(monkeypatch, *, terminal, seconds_per_step):
    """Return what a resumed run shows."""
    stream, now = io.StringIO(), 0
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr("tqdm.std.time", lambda: now)
    with show_progress(1000, "moves") as tell:
        for done in range(400, 1001, 100):
            tell(done)
            now += seconds_per_step
    return stream.getvalue()


def test_a_terminal_gets_a_bar_whose_pace_leaves_out_what_was_resumed(monkeypatch):
    assert "500/1000 [00:04<00:20, 25.00 moves/s]" in shown(
        monkeypatch, terminal=True, seconds_per_step=4
    )


def test_a_log_gets_fewer_updates(monkeypatch):
    log = shown(monkeypatch, terminal=False, seconds_per_step=4)
    assert re.findall(r"(\d+)/1000", log) == ["700", "1000"]


def test_quick_work_shows_nothing(monkeypatch):
    assert shown(monkeypatch, terminal=True, seconds_per_step=0.1) == ""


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
