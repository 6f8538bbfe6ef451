import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper.cli.shell import command_line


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
