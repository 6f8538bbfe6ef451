import shlex

import pytest

from minesweeper import EXPERT, Game
from minesweeper.formats import read_board
from minesweeper.puzzles import Puzzle
from tests.cli.command import answer, output, refusal, run


def test_the_board_is_the_one_that_the_seed_and_start_deal():
    told = answer("generate", "--seed", 5)
    game = Game(EXPERT, seed=5)
    game.reveal(told["start"])
    assert told["start"] == [3, 3]
    assert set(map(tuple, told["mines"])) == game.board.mines


@pytest.mark.parametrize("name", ["board.mbf", "board.txt"])
def test_a_written_board_reads_back(tmp_path, name):
    told = answer("generate", "--level", "beginner", "--seed", 5, "-o", tmp_path / name)
    assert read_board(tmp_path / name).mines == set(map(tuple, told["mines"]))


@pytest.mark.parametrize("options", ["--no-guess", "--difficulty medium"])
@pytest.mark.parametrize("seed", range(3))
def test_a_no_guess_board_keeps_its_start_in_every_form(options, seed, tmp_path):
    words = ("generate", *options.split(), "--level", "beginner", "--start", 8, 5, "--seed", seed)
    piped = answer("solve", "--board", "-", stdin=output(*words))
    assert (piped["status"], piped["guesses"]) == ("won", [])
    output(*words, "--out", tmp_path / "b.txt")
    assert answer("solve", "--board", tmp_path / "b.txt") == piped
    _, out, err = run(*words, "--out", tmp_path / "b.mbf")
    command = (out + err).partition("played: minesweeper")[2].splitlines()[0]
    assert answer(*shlex.split(command)) == piped


def test_an_unprotected_start_on_a_mine_is_pointed_out():
    full = ("--rows", 3, "--cols", 3, "--mines", 8, "--first-click", "unprotected", "--seed", 1)
    mine = answer("generate", *full)["mines"][0]
    assert "which is a mine" in output("generate", *full, "--start", *mine)
    assert answer("generate", *full, "--start", *mine)["code"] is None


def test_a_start_off_the_board_is_refused():
    assert "(16, 0) is off the board" in refusal("generate", "--start", 16, 0)


def test_the_command_that_is_suggested_plays_the_board_from_its_start(tmp_path):
    text = output("generate", "--level", "beginner", "--seed", 1, "-o", tmp_path / "a b.mbf")
    assert "'" not in text  # Windows' shell knows only double quotes.
    suggested = shlex.split(text.partition("played: minesweeper")[2])
    assert answer(*suggested)["moves"] > 1
    assert "pass --start ROW COL" in output(*suggested[:-3])


@pytest.mark.parametrize("grade", ["easy", "medium", "hard"])
def test_with_a_difficulty_the_output_is_the_code_alone(grade):
    words = ("generate", "--difficulty", grade, "--level", "beginner", "--start", 8, 1, "--seed", 5)
    _, code, title = run(*words)
    puzzle, told = Puzzle.from_code(code), answer(*words)
    assert (puzzle.difficulty.value, puzzle.start, code) == (grade, (8, 1), f"{puzzle.code}\n")
    assert title == f"{grade.title()} no-guess board of seed 5: start at (8, 1)\n"
    assert (told["code"], told["difficulty"], told["no_guess"]) == (puzzle.code, grade, True)


def test_a_grade_that_no_board_has_is_refused_and_an_earlier_file_is_kept(tmp_path):
    (tmp_path / "b.txt").write_text("*..")
    tiny = ("--rows", 1, "--cols", 2, "--mines", 0, "-o", tmp_path / "b.txt")
    assert "found no hard board" in refusal("generate", "--difficulty", "hard", *tiny)
    assert (tmp_path / "b.txt").read_text() == "*.."
