import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import EXPERT, Board, FormatError, Game
from minesweeper.formats import (
    format_board,
    parse_board,
    read_board,
    read_puzzle,
    read_replay,
    write_board,
)
from minesweeper.puzzles import Puzzle
from tests.oracle import board_from

BOARD = board_from("..*/*..")
MBF = bytes.fromhex("03 02 00 02 02 00 00 01")  # As JSMinesweeper writes that board.


@st.composite
def boards(draw):
    rows, cols = (draw(st.sampled_from([1, 2, 9, 46, 128, 255])) for _ in range(2))
    cells = st.tuples(st.integers(0, rows - 1), st.integers(0, cols - 1))
    return Board(rows=rows, cols=cols, mines=draw(st.sets(cells, max_size=8)))


@pytest.mark.parametrize(
    "data",
    [
        MBF,
        bytes.fromhex("03 02 00 02 00 01 02 00"),
        b"03 02 00 02 02 00 00 01\r\n",
        b"..*\n*..\n",
        b"A small board\r\n```\r\n  . . *\r\n  * . .\r\n```",
        "3x2x2\n..*\n*..".encode("utf-16"),
        "A board\n..*\n*..".encode("utf-16-le"),
        "03 02 00 02 02 00 00 01".encode("utf-16"),
        "  A B C\n ┌─────┐\n1│. . *│\n2│* . .│\n └─────┘".encode(),
        b'[[".", ".", "*"], ["*", ".", "."]]',
        b"b=32&m=60\r\n",
        b"3x2:0,0,u30",
    ],
)
def test_the_content_tells_the_format(data):
    assert read_board(io.BytesIO(data)) == BOARD


@pytest.mark.parametrize(
    "text",
    [
        "[[0,0,0,0],[0,1,0,0],[0,0,0,1]]",
        "[['E','E','E','E'],['E','M','E','E'],['E','E','E','M']]",
        "[[false,false,false,false],\n [false,true,false,false],\n [false,false,false,true]]",
        "[[0. 0. 0. 0.]\n [0. 1. 0. 0.]\n [0. 0. 0. 1.]]",
        "int a[3][4] = {{0,0,0,0},{0,1,0,0},{0,0,0,1}};",
        "((1, 1, 1, 0), (1, -1, 2, 1), (1, 1, 2, -1))",
        "0000\n0100\n0001",
        "3 4\n....\n.*..\n...*",
        "0,0,0,0\n0,*,0,0\n0,0,0,*",
        "1110\n1*21\n112*",
        "1 1 1 .\n1 9 2 1\n1 1 2 9",
        "O O O O\nO X O O\nO O O X",
        "----\n-#--\n---#",
        "⬜⬜⬜⬜\n⬜💣⬜⬜\n⬜⬜⬜💣",
        "4x3\n+----+\n|    |\n| *  |\n|   *|\n+----+",
    ],
)
def test_a_layout_is_read_in_the_usual_ways_to_type_one(text):
    assert parse_board(text) == board_from("..../.*../...*")


def test_blanks_within_a_frame_are_safe_cells():
    board = parse_board("+----+\n|*   |\n|   *|\n| *  |\n+----+")
    assert board == Board(rows=3, cols=4, mines=[(0, 0), (1, 3), (2, 1)])


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("aab\nbaa", {"a": "safe", "b": "mine"}),
        ("110\n011", {0: "mine", 1: "safe"}),
        ("##*\n*##", {"#": "hidden"}),
        ("..Q\nQ..", {"Q": "mine"}),
        (",,*\n*,,", {"": "zero"}),
        ("grass grass bomb\nbomb grass grass", {"grass": "safe", "bomb": "mine"}),
    ],
)
def test_a_caller_can_say_what_a_symbol_means(text, symbols):
    assert parse_board(text, symbols=symbols) == BOARD
    assert read_board(io.BytesIO(text.encode()), symbols=symbols) == BOARD


def test_a_puzzle_keeps_its_start_in_any_text_and_is_not_written_without_it(tmp_path):
    puzzle = Puzzle(BOARD, (1, 2))
    write_board(puzzle, tmp_path / "a.txt")
    assert (
        read_puzzle(tmp_path / "a.txt") == read_puzzle(io.BytesIO(puzzle.code.encode())) == puzzle
    )
    with pytest.raises(FormatError, match="MBF cannot hold a start"):
        write_board(puzzle, tmp_path / "a.mbf")
    with pytest.raises(FormatError, match="has no start"):
        read_puzzle(io.BytesIO(MBF))


@pytest.mark.parametrize(
    ("name", "data"), [("a.mbf", MBF), ("a.ABF", MBF), ("a.txt", b"..*\n*..\n")]
)
def test_the_extension_chooses_what_is_written(tmp_path, name, data):
    write_board(BOARD, tmp_path / name)
    assert (tmp_path / name).read_bytes() == data


@given(boards(), st.sampled_from(["board.mbf", "board.txt"]))
def test_a_written_board_reads_back(tmp_path_factory, board, name):
    path = tmp_path_factory.getbasetemp() / name
    write_board(board, path)
    assert read_board(path) == board == parse_board(str(board))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the input is empty"),
        (b"..*\n*.. <- start here", "line 2 may be a row with a remark"),
        (MBF[:3], "at least 4 bytes"),
        (MBF[:-1], "2 mines has 8 bytes, but this has 7"),
        (MBF + b"\0\0", "but this has 10"),
        (MBF[:-1] + b"\2", r"\(2, 0\) is off the board"),
        (MBF[:-2] + b"\2\0", r"\(0, 2\) is listed twice"),
        (bytes(4), "binary data"),
        (b"..*\n*.\n...", "line 2 has 2 cells"),
        (b"..*\n*1.", "line 1: cell 1 is '.', but touches 1 mine"),
        (b"3x2x5\n..*\n*..", "mine total of 5, not 2"),
        (b"01H\n01H", "'H' is not a cell of a layout"),
        (b"*x.\n...", "'x' is unclear"),
        (b"###\n###", "'#' may be a mine or a safe cell"),
        (b"*\n   *\n *", "may be 4x3, or have more blank cells"),
        (b"|* *|\n|  *|", "may be 2x2 or 3x2"),
        (b"| *  |\n|  * |", "may be 4x2 or 2x2"),
        (b"[(0, 1), (1, 0)]", "line 1"),
        (b"Start at (0, 2)\n..*\n*..", r"\(0, 2\) holds a mine"),
        (b"Start at (5, 0)\n..*\n*..", "off the board"),
        (b"Start at (0, 0)\nStart at (0, 1)\n..*\n*..", "starts at both"),
    ],
)
def test_a_broken_board_is_refused_with_its_cause(data, message):
    with pytest.raises(FormatError, match=message):
        read_board(io.BytesIO(data))


@pytest.mark.parametrize(("name", "message"), [("a.mbf", "up to 255"), ("a.mine", "a position")])
def test_a_format_that_cannot_hold_the_board_is_refused(tmp_path, name, message):
    with pytest.raises(FormatError, match=message):
        write_board(Board(rows=1, cols=256, mines=[]), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("stem", ["arbiter_exp", "Cus_8x30_30mines"])
def test_public_boards_match_their_replays_and_are_written_alike(corpus, tmp_path, stem):
    path = corpus / "boards" / f"{stem}.mbf"
    board = read_board(path)
    assert board == read_replay(corpus / "replays" / f"{stem}.rawvf").game.board
    write_board(board, tmp_path / "copy.mbf")
    assert (tmp_path / "copy.mbf").read_bytes() == path.read_bytes()


def test_a_board_is_written_to_a_string_or_to_any_stream(tmp_path):
    text, binary = io.StringIO(), io.BytesIO()
    write_board(BOARD, text), write_board(BOARD, binary)
    assert format_board(BOARD) == text.getvalue() == binary.getvalue().decode() == "..*\n*..\n"
    with (tmp_path / "a.mbf").open("wb") as file:
        write_board(BOARD, file)
    assert (tmp_path / "a.mbf").read_bytes() == MBF
    with (tmp_path / "b.mbf").open("w") as file, pytest.raises(TypeError, match='"wb"'):
        write_board(BOARD, file)


@pytest.mark.parametrize("name", ["a.txt", "a.mbf"])
@pytest.mark.parametrize("thing", [Game(EXPERT).board, Game(EXPERT), Game(EXPERT).position, "..*"])
def test_what_is_no_board_is_refused_and_the_file_stays_whole(tmp_path, thing, name):
    (tmp_path / name).write_text("old")
    with pytest.raises(TypeError, match="expected a Board"):
        write_board(thing, tmp_path / name)
    with pytest.raises(TypeError, match="expected a Board"):
        format_board(thing)
    assert (tmp_path / name).read_text() == "old"
