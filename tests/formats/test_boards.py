import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import EXPERT, Board, FormatError, Game
from minesweeper.formats import format_board, parse_board, read_board, read_replay, write_board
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
