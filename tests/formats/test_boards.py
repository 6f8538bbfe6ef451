import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import Board, FormatError
from minesweeper.formats import parse_board, read_board, read_replay, write_board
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
    ],
)
def test_the_content_tells_the_format(data):
    assert read_board(io.BytesIO(data)) == BOARD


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
        (bytes(4), "1 to 1,000 rows"),
        (b"..*\n*.\n...", "line 2 has 2 cells"),
        (b"..*\n*1.", "line 2: '1' is not a cell of a layout"),
        (b"3x2x5\n..*\n*..", "header says 5 mines, but the grid has 2"),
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
