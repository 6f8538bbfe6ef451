import os
import re
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from minesweeper import __version__
from minesweeper.cli import COMMANDS, main, solve
from tests.cli.command import answer, refusal, run

COMMAND = [sys.executable, "-m", "minesweeper"]
PAGES = Path(__file__).parents[2] / "docs" / "reference"
REFERENCE = "".join(
    page.read_text("utf-8") for page in [PAGES / "commands.rst", *PAGES.glob("commands/*.rst")]
)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "required: COMMAND"),
        ("slove", "invalid choice: 'slove'"),
        ("solve --level hard", "invalid choice: 'hard'"),
        ("solve --rows 5", "also needs --cols and --mines"),
        ("solve --level expert --mines 5", "but not both"),
        ("solve --rows 5 --cols 5 --mines 17", "use at most 16"),
        ("generate --rows 9999999 --cols 9999999 --mines 1", "1 to 1,000 rows"),
        ("solve --seed -1", "--seed: use a whole number from 0"),
        ("solve --strategy best", "unknown strategy 'best'"),
        ("solve --save nowhere/game.json", "there is no folder nowhere"),
        ("solve --log .", "is a folder"),
        ("solve --log -", "name a file"),
        ("analyze missing.mine", "missing.mine: No such file"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(words, cause):
    assert cause in refusal(*words.split())


def test_control_codes_in_a_name_stay_text():
    assert "a\\x1b[2J\\nb" in refusal("analyze", "a\x1b[2J\nb")


def test_a_closed_standard_input_is_named(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", None)
    assert main(["analyze", "-"]) == 2
    assert "standard input is closed" in capsys.readouterr().err


def test_board_options_set_the_rules():
    rules = answer("generate", "--rows", 4, "--cols", 7, "--mines", 3, "--first-click", "safe")
    assert rules["rules"] == {"rows": 4, "cols": 7, "mines": 3, "first_click": "safe"}
    assert answer("generate", "--level", "Beginner")["rules"]["mines"] == 10


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main([command, "--help"])
    assert stop.value.code == 0
    assert "--json" in capsys.readouterr().out


def test_the_version_needs_no_package_metadata(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "importlib.metadata", None)
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out.strip() == __version__


def test_ctrl_c_ends_a_command_without_a_traceback(monkeypatch):
    monkeypatch.setattr(solve, "play", mock.Mock(side_effect=KeyboardInterrupt))
    assert run("solve") == (130, "", "minesweeper: interrupted\n")


@pytest.mark.slow
def test_a_reader_that_leaves_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "generate"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.slow
def test_an_ascii_console_gets_escapes_for_what_it_lacks(tmp_path):
    (tmp_path / "雷.txt").write_text("..*")
    done = subprocess.run(
        [*COMMAND, "solve", "--board", "雷.txt"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert rb"from \u96f7.txt" in done.stdout
    assert b"\x1b" not in done.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_names_every_option(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"--[a-z-]*[a-z]\b(?!-)", capsys.readouterr().out))
    assert options - set(re.findall(r"--[a-z-]+", REFERENCE)) == set()


def test_the_reference_names_every_json_key(tmp_path):
    keys = {
        *answer("solve", "--level", "beginner", "--save", tmp_path / "game.json"),
        *answer("review", tmp_path / "game.json"),
        *answer("analyze", "-", stdin="2x2x1\n11\nHH"),
        *answer("generate"),
    }
    assert keys - set(re.findall(r"``(\w+)``", REFERENCE)) == set()
