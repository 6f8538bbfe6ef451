"""Codes against the real program, Debian's sgt-mines, whose board is read from its screenshots."""

import os
import shutil
import subprocess
from random import Random

import pytest

from minesweeper import EXPERT, Rules
from minesweeper.puzzles import NoGuess, Puzzle
from tests.oracle import board_from

MINES = shutil.which("sgt-mines") or shutil.which("sgt-mines", path="/usr/games")
TILE, BORDER = 20, 30  # In pixels.

pytestmark = pytest.mark.skipif(
    not (MINES and shutil.which("Xvfb")), reason="needs Debian's sgt-puzzles and xvfb"
)


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def covered(display, tmp_path):
    """Start the program, and return the size of its board and the tiles that are not open."""
    imread = pytest.importorskip("matplotlib.image").imread
    settings = {"DISPLAY": display, "HOME": str(tmp_path), "PATH": os.defpath, "NO_AT_BRIDGE": "1"}

    def look(*arguments):
        command = [MINES, "--screenshot", tmp_path / "shot.png", *arguments]
        subprocess.run(command, env=settings, check=True, timeout=60)
        pixels = imread(tmp_path / "shot.png")
        # A covered tile has a white left edge.
        edges = pixels[BORDER + TILE // 2 : -BORDER : TILE, BORDER:-BORDER:TILE].min(axis=2)
        return edges.shape, set(zip(*(edges == 1).nonzero(), strict=True))

    return look


def solved(code, folder):
    """Write one of the program's saved games, in which its Solve command has flagged the mines."""
    size, layout = code.split(":")
    fields = {
        "SAVEFILE": "Simon Tatham's Portable Puzzle Collection",
        "VERSION": "1",
        "GAME": "Mines",
        "PARAMS": size,
        "CPARAMS": size,
        "DESC": layout,
        "NSTATES": "2",
        "STATEPOS": "2",
        "SOLVE": "S",
    }
    path = folder / "solved.sav"
    path.write_text("".join(f"{key:8}:{len(value)}:{value}\n" for key, value in fields.items()))
    return path


def assert_same(code, puzzle, covered, folder):
    size = (puzzle.board.rows, puzzle.board.cols)
    assert covered(code) == (size, puzzle.game().position.hidden)
    assert covered("--load", solved(code, folder)) == (size, puzzle.board.mines)


def generated(settings, count):
    command = [MINES, "--generate", str(count), settings]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.parametrize(
    "puzzle",
    [
        Puzzle(NoGuess("hard")(EXPERT, (12, 27), Random(0)), (12, 27)),
        Puzzle(NoGuess("easy")(Rules(rows=11, cols=7, mines=14), (9, 1), Random(0)), (9, 1)),
        Puzzle(board_from(".*./.../..*"), (1, 0)),  # Its smallest board, from a number.
    ],
    ids=["expert", "tall", "tiny"],
)
def test_it_opens_our_code_as_the_same_board_and_start(puzzle, covered, tmp_path):
    assert_same(puzzle.code, puzzle, covered, tmp_path)


def test_we_open_its_id_as_the_same_board_and_start(covered, tmp_path):
    [code] = generated("13x7n20#1", 1)
    assert_same(code, Puzzle.from_code(code), covered, tmp_path)


@pytest.mark.parametrize(
    ("cols", "rows", "mines"), [(9, 9, 10), (30, 16, 99), (5, 7, 6), (6, 5, 7)]
)
def test_its_ids_need_no_guess_here_and_are_written_back_unchanged(cols, rows, mines):
    codes = generated(f"{cols}x{rows}n{mines}#1", 10)
    assert len(codes) == 10
    for code in codes:
        puzzle = Puzzle.from_code(code)
        assert (puzzle.board.cols, puzzle.board.rows) == (cols, rows)
        assert (len(puzzle.board.mines), puzzle.code) == (mines, code)
        assert puzzle.difficulty is not None
