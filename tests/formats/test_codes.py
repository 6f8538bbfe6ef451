import json
from itertools import groupby
from string import ascii_letters, digits
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import Board, FormatError
from minesweeper.formats import parse_board, parse_position
from minesweeper.puzzles.puzzle import Puzzle, is_game_id, parse_game_id
from tests.oracle import board_from, number, position_from, positions

CALCULATOR = "https://pttacgfans.github.io/Minesweeper-ZiNi-Calculator/"
ANALYSIS = "https://davidnhill.github.io/JSMinesweeper/?board=5x3x4&analysis=afadaaaedTbm2SblU"


def analysis_code(position, rng):
    """Write a position as JSMinesweeper does, taking mines off the numbers wherever it can."""
    rules, numbers, symbols = position.rules, position.numbers(), {}
    for cell in sorted(position.hidden):
        near = [other for other in numbers if number([cell], other)]
        reduced = rng.random() < 0.5 and all(numbers[other] for other in near)
        numbers |= {other: numbers[other] - reduced for other in near}
        symbols[cell] = ("OF" if cell in position.flags else "HI")[reduced]
    alphabet, slices = iter(ascii_letters + digits), {}
    for symbol, size in zip(
        "012345678IHFO", [10, 7, 5, 5, 4, 3, 3, 1, 1, 4, 10, 8, 1], strict=True
    ):
        slices[symbol] = "".join(next(alphabet) for _ in range(size))

    def written(value, base):
        if len(base) == 1:
            return base * value
        return written(value // len(base), base) + base[value % len(base)] if value else ""

    sizes = [(rules.cols, 2), (rules.rows, 2), (rules.mines, 4)]
    head = "".join(written(value, ascii_letters + digits).rjust(n, "a") for value, n in sizes)
    runs = groupby(str((numbers | symbols)[cell]) for cell in rules.cells())
    return head + "".join(written(len(list(run)), slices[symbol]) for symbol, run in runs)


@given(positions(max_rows=5, max_cols=8, max_hidden=20), st.randoms(use_true_random=True))
def test_an_analysis_link_gives_back_the_true_numbers(position, rng):
    assert parse_position("analysis=" + analysis_code(position, rng)) == position


def test_sizes_and_runs_may_take_several_digits():
    position = position_from("/".join(["H" * 70] * 2), 63)
    assert parse_position("analysis=biacaabbSVR") == position


@pytest.mark.parametrize(
    "text",
    [
        ANALYSIS,
        f"  {ANALYSIS}#top\n",
        ANALYSIS.replace("&", "&amp;"),
        f"Is there a safe cell? See [this]({ANALYSIS}).",
        f"Stuck again\n<{ANALYSIS}>\nThanks!",
        f"{ANALYSIS} any ideas?",
        f"{ANALYSIS}\nThanks",
    ],
)
def test_a_link_is_found_as_people_send_it(text):
    assert parse_position(text) == position_from("001HH/012FH/01HHH", 4)


def test_a_grid_counts_for_more_than_a_link_beside_it():
    for text in (f"From {ANALYSIS}\n1H", f"{ANALYSIS}\n1H", f"1H\n{ANALYSIS}"):
        assert parse_position(text, mines=1) == position_from("1H", 1)


def test_a_game_id_as_a_position_is_its_start():
    assert parse_position("4x3:0,2,u102") == position_from("001H/012H/01HH", 2)


@pytest.mark.parametrize(
    ("text", "board"),
    [
        (f"{CALCULATOR}?b=32&m=60", board_from("..*/*..")),
        ("https://llamasweeper.com/#/game/board-editor?b=32&m=60", board_from("..*/*..")),
        ("Try ?m=60&b=32, it is short.", board_from("..*/*..")),
        ("?b=210&m=g000", Board(rows=10, cols=2, mines=[(0, 0)])),
        ("?b=32&m=60&analysis=adacaaacX", board_from("..*/*..")),
        ("b=1201&m=g08", board_from("*..........*")),
        ("b=1&m=" + "0" * 16 + "g", Board(rows=9, cols=9, mines=[(8, 8)])),
        ("b=2&m=" + "0" * 51 + "g", Board(rows=16, cols=16, mines=[(15, 15)])),
        ("b=3&m=" + "0" * 6 + "8" + "0" * 89, Board(rows=16, cols=30, mines=[(1, 1)])),
    ],
)
def test_a_pttacg_link_gives_its_layout(text, board):
    assert parse_board(text) == board


def test_published_boards_have_their_published_3bv(corpus):
    published = json.loads((corpus / "fewest_clicks.json").read_text())
    assert published
    for entry in published:
        assert parse_board(f"{CALCULATOR}?{entry['code']}").three_bv == entry["three_bv"]


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (parse_board, "b=32&m=6", "of 2 characters, but this has 1"),
        (parse_board, "b=32&m=6z", "'z' has no place"),
        (parse_board, "b=32&m=61", "runs past the board"),
        (parse_board, "b=7&m=60", "not the size"),
        (parse_board, "b=99999999&m=0", "1 to 1,000 rows"),
        (parse_board, ANALYSIS, "holds a position"),
        (parse_board, "9x9n10#12345", "holds a seed"),
        (parse_board, "https://example.org/board.mbf", "nothing is downloaded"),
        (parse_board, "Either b=32&m=60 or b=32&m=30", "2 codes or links"),
        (parse_position, "b=32&m=60", "a layout with no start"),
        (parse_position, ANALYSIS[:-1], "do not fill its 5x3 board"),
        (parse_position, "analysis=afad", "cut short"),
        (parse_position, "analysis=afadaaae" + "0" * 5000, "do not fill"),
        (parse_position, "analysis=9999aaaab", "1 to 1,000 rows"),
        (parse_position, "analysis=acabaaabM2", "shows 9"),
        (parse_position, "analysis=afad-aaedT", "'-' has no place"),
        (lambda text: parse_position(text, mines=5), ANALYSIS, "total of 4, not 5"),
    ],
    ids=lambda value: str(value)[:30] if isinstance(value, str) else "",
)
def test_a_broken_or_misplaced_link_is_refused_with_its_cause(parse, text, message):
    with pytest.raises(FormatError, match=message):
        parse(text)


PAGE = "https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/mines.html#"
# Printed by `sgt-mines --generate 1 9x9n10#1`.
REAL = "9x9:7,8,mc0d6254bc6da9d1f40490"


def test_a_plain_id_gives_the_width_and_the_column_first():
    assert parse_game_id("4x3:0,2,u102") == Puzzle(board_from("...*/..../..*."), (2, 0))


def test_a_real_scrambled_id_is_read_and_written_back():
    puzzle = parse_game_id(REAL)
    board, start = puzzle.board, puzzle.start
    assert (len(board.mines), start, board.number(start)) == (10, (8, 7), 0)
    assert puzzle.code == REAL


@pytest.mark.parametrize(
    "text", ["4:0,0,u0001", "4x4n3:0,0,u0001", "4:0,0,0001", "Try\n4:0,0,u0001"]
)
def test_an_id_may_give_one_side_or_any_mine_count_as_tathams_mines_allows(text):
    assert parse_board(text) == Board(rows=4, cols=4, mines=[(3, 3)])


def test_a_link_with_a_layout_and_a_position_gives_the_position_too():
    assert parse_position("?b=32&m=60&analysis=adacaaacX") == position_from("HHH/HHH", 2)


def test_an_id_may_leave_out_its_start():
    assert parse_game_id("4x3:u102") == board_from("...*/..../..*.")


@pytest.mark.parametrize(
    "text",
    [
        f"  {REAL}\r\n",
        f"{REAL[:15]}\n{REAL[15:]}",
        REAL[:9] + REAL[9:].upper(),
        REAL.replace("9x9", "9x9n10"),
        REAL.replace("9x9", "9x9n11"),
        REAL.replace("9x9", "9"),
        REAL.replace("9x9", "9n10a"),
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
        ("9n10#12345", "holds a seed"),
        (PAGE + "9x9n10%2312345", "holds a seed"),
        ("9x9:r10,u,0a1b2c", "holds a seed"),
        (REAL[:-1], "21 characters, but this has 20"),
        (REAL + ".", r"'\.' has no place"),
        (REAL[:-1] + "1", "runs past the board"),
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


@pytest.mark.parametrize(
    "text",
    ["", "board.txt", "9x9x10\n..*", "3x1:\n..*", "0: ..*", "0:..*", "1:0,0,1", "12:30", PAGE],
)
def test_other_text_is_no_id(text):
    assert not is_game_id(text)
    with pytest.raises(FormatError, match="is not a game id"):
        parse_game_id(text)


@given(st.integers(1, 20), st.integers(1, 20), st.randoms(use_true_random=True))
def test_any_board_comes_back_from_its_id(rows, cols, rng):
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    start, *mines = rng.sample(cells, rng.randint(1, len(cells)))
    board = Board(rows=rows, cols=cols, mines=mines)
    assert parse_game_id(Puzzle(board, start).code) == Puzzle(board, start)


@given(st.integers(0, len(REAL)), st.integers(0, 3), st.text("0189afmnrux:,#% \n٣", max_size=3))
def test_a_damaged_id_gives_a_board_or_a_format_error(at, dropped, added):
    try:
        found = parse_game_id(REAL[:at] + added + REAL[at + dropped :])
    except FormatError:
        return
    assert isinstance(found, Board | Puzzle)
