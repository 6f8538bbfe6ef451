from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import Board, FormatError
from minesweeper.formats.tatham import format_game_id, is_game_id, parse_game_id
from tests.oracle import board_from

PAGE = "https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/mines.html#"
# Printed by `sgt-mines --generate 1 9x9n10#1`.
REAL = "9x9:7,8,mc0d6254bc6da9d1f40490"


def test_a_plain_id_gives_the_width_and_the_column_first():
    assert parse_game_id("4x3:0,2,u102") == (board_from("...*/..../..*."), (2, 0))


def test_a_real_scrambled_id_is_read_and_written_back():
    board, start = parse_game_id(REAL)
    assert (len(board.mines), start, board.number(start)) == (10, (8, 7), 0)
    assert format_game_id(board, start) == REAL


def test_an_id_may_leave_out_its_start():
    assert parse_game_id("4x3:u102") == (board_from("...*/..../..*."), None)


@pytest.mark.parametrize(
    "text",
    [
        f"  {REAL}\r\n",
        f"{REAL[:15]}\n{REAL[15:]}",
        REAL[:9] + REAL[9:].upper(),
        REAL.replace("9x9", "9x9n10"),
        REAL.replace("9x9", "9x9n10aX7Y8"),
        PAGE + REAL,
        PAGE + quote(REAL),
    ],
)
def test_an_id_reads_the_same_however_it_was_passed_on(text):
    assert is_game_id(text)
    assert parse_game_id(text) == parse_game_id(REAL)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9x9n10#12345", "holds a seed"),
        (PAGE + "9x9n10%2312345", "holds a seed"),
        ("9x9:r10,u,0a1b2c", "holds a seed"),
        (REAL[:-1], "21 digits, but this has 20"),
        (REAL + ".", r"'\.' has no place"),
        (REAL[:-1] + "1", "runs past the board"),
        (REAL.replace("9x9", "9x9n11"), "says 11 mines, but its layout has 10"),
        ("4x3:3,0,u102", r"starts on a mine, at \(0, 3\)"),
        ("4x3:4,0,u102", r"\(0, 4\) is off the board"),
        ("0x3:0,0,u", "1 to 1,000 rows"),
        ("999999999x999999999:0,0,u0", "1 to 1,000 rows"),
    ],
)
def test_a_broken_id_is_known_for_an_id_and_refused_with_the_cause(text, cause):
    assert is_game_id(text)
    with pytest.raises(FormatError, match=cause):
        parse_game_id(text)


@pytest.mark.parametrize("text", ["", "board.txt", "9x9x10\n..*", "3x1:\n..*", "0: ..*", PAGE])
def test_other_text_is_no_id(text):
    assert not is_game_id(text)
    with pytest.raises(FormatError, match="is not a game id"):
        parse_game_id(text)


@given(st.integers(1, 20), st.integers(1, 20), st.randoms(use_true_random=True))
def test_any_board_comes_back_from_its_id(rows, cols, rng):
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    start, *mines = rng.sample(cells, rng.randint(1, len(cells)))
    board = Board(rows=rows, cols=cols, mines=mines)
    assert parse_game_id(format_game_id(board, start)) == (board, start)


@given(st.integers(0, len(REAL)), st.integers(0, 3), st.text("0189afmnrux:,#% \n٣", max_size=3))
def test_a_damaged_id_gives_a_board_or_a_format_error(at, dropped, added):
    try:
        board, start = parse_game_id(REAL[:at] + added + REAL[at + dropped :])
    except FormatError:
        return
    assert start not in board.mines
