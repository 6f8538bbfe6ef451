import io
import os
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import pytest

from examples.terminal import main
from minesweeper import BEGINNER, EXPERT, Game, hint
from minesweeper.formats import parse_position

ROOT = Path(__file__).parents[2]


def transcript(lines, *options):
    """Type the lines into the program, and return all that it printed."""
    typed = b"\n".join(line if isinstance(line, bytes) else line.encode() for line in lines)
    stdin, argv = io.TextIOWrapper(io.BytesIO(typed), "utf-8"), ["terminal", "--seed=1", *options]
    with mock.patch.multiple(sys, stdin=stdin, argv=argv), redirect_stdout(io.StringIO()) as out:
        main()
    return out.getvalue().strip()


def opened_game():
    game = Game(BEGINNER, seed=1)
    game.reveal((2, 2))
    return game


def test_typos_get_messages_and_the_game_can_still_be_won():
    game = opened_game()
    safe = [f"{row} {col}" for row, col in sorted(game.position.hidden - game.board.mines)]
    typos = ["", "3", "x y", "1 2 3", "f", "-1 0", "² ²", "9" * 5000 + " 1", "99 0", "u"]
    text = transcript([*typos, "Open row 2, column 2", *safe])
    assert text.count("is not a clear move") == 7
    assert text.count("q quits") == 2
    assert "(99, 0) is off the board" in text
    assert "there is no move to undo" in text
    assert text.endswith("You won.")


def test_a_flag_protects_a_mine_until_it_is_undone():
    row, col = min(opened_game().board.mines)
    *before, last = transcript(
        ["2 2", f"F {row} {col}", f"{row} {col}", "u", f"{row} {col}"]
    ).split("> ")
    assert "9 mines left" in before[2]
    assert "That changes nothing." in before[3]
    assert "*" not in "".join(before)
    assert (last.count("X"), last.count("*")) == (1, 9)
    assert last.endswith("You lost.")


def test_a_hint_is_shown_and_quit_quits():
    text = transcript(["2 2", "h", "q", "h"])
    assert text.count(hint(opened_game().position).text) == 1
    assert "[#]" in text
    assert text.endswith("Bye.")


def test_bytes_that_are_no_text_get_a_message():
    assert "can't decode" in transcript([b"\xff\xfe"], "expert", "--no-guess")


def test_a_second_flag_takes_it_off_and_a_flag_on_a_number_never_chords():
    game = opened_game()
    row, col = min(game.board.mines)
    number = " ".join(map(str, next(game.position.clues())[0]))
    answers = transcript(["2 2", f"f {row} {col}", f"f {number}", f"flag ({row}, {col})"]).split(
        "> "
    )
    assert "9 mines left" in answers[2]
    assert "That changes nothing." in answers[3]
    assert "10 mines left" in answers[4]


def test_a_lost_life_is_told_and_counted_and_can_be_undone():
    hit, undone = transcript(["2 2", "0 8", "u"], "--mode", "lives").split("> ")[2:4]
    assert "9 mines left, and 2 of 3 lives\n(0, 8) was a mine" in hit
    assert (hit.count("K"), undone.count("K")) == (1, 0)
    assert "10 mines left, and 3 of 3 lives" in undone


@pytest.fixture
def terminal(tmp_path):
    """Return a function that types into a game of Expert at 80x24, and gives the screen."""
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")

    def tmux(*words):
        command = ["tmux", "-S", "socket", "-f", os.devnull, *words]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout

    def answer(line, ending):
        if line:
            tmux("send-keys", line, "Enter")
        deadline = time.monotonic() + 60
        while not "".join((screen := tmux("capture-pane", "-p")).split()).endswith(
            "".join(ending.split()) + ">"
        ):
            assert time.monotonic() < deadline, screen
            time.sleep(0.02)
        return screen

    program = shlex.join([sys.executable, "-m", "examples.terminal", "expert", "--seed", "1"])
    tmux("new-session", "-d", "-x", "80", "-y", "24", "-c", str(ROOT), program)
    yield answer
    tmux("kill-server")


def test_expert_fits_a_terminal_of_80_by_24(terminal):
    def board_on(screen):
        """Read the last 16 rows and their heading, which fails if any is wrapped or out of view."""
        lines = screen.split("\n")
        last = max(index for index, line in enumerate(lines) if line.startswith("15"))
        assert last >= 17
        return parse_position("\n".join(lines[last - 17 : last + 1]), mines=99)

    game = Game(EXPERT, seed=1)
    first = terminal("", "you may have to guess.")
    assert first.startswith("ROW COL opens")
    assert board_on(first).hidden == game.position.hidden
    game.reveal((8, 15))
    terminal("8 15", "99 mines left")
    for _ in range(8):
        advice = hint(game.position)
        screen = terminal("h", advice.text)
        assert (str(board_on(screen)), screen.count("[#]") > 0) == (str(game.position), True)
        game.apply(advice.move)
        terminal(" ".join(map(str, advice.move.cell)), "99 mines left")
