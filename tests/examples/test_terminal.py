import os
import subprocess
import sys
from pathlib import Path

from minesweeper import BEGINNER, Game, hint

ROOT = Path(__file__).parents[2]


def transcript(lines, *options):
    """Type the lines into the real program, and return all that it printed."""
    typed = b"\n".join(line if isinstance(line, bytes) else line.encode() for line in lines)
    done = subprocess.run(
        [sys.executable, "-m", "examples.terminal", "--seed", "1", *options],
        input=typed,
        cwd=ROOT,
        env=os.environ | {"PYTHONIOENCODING": "utf-8:strict"},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().strip()


def opened_game():
    game = Game(BEGINNER, seed=1)
    game.reveal((2, 2))
    return game


def test_typos_get_messages_and_the_game_can_still_be_won():
    game = opened_game()
    safe = [f"{row} {col}" for row, col in sorted(game.position.hidden - game.board.mines)]
    typos = ["", "3", "x y", "1 2 3", "f", "-1 0", "² ²", "9" * 5000 + " 1", "99 0", "u"]
    text = transcript([*typos, "(2, 2)", *safe])
    assert text.count("That is not a move") == 7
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
