import json
from itertools import groupby
from string import ascii_letters, digits

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import Board, FormatError
from minesweeper.formats import parse_board, parse_position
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
        (parse_board, "b=32&m=6", "has 2 characters after m=, but this has 1"),
        (parse_board, "b=32&m=6z", "'z' has no place"),
        (parse_board, "b=32&m=61", "runs past the board"),
        (parse_board, "b=302&m=60", "not the size"),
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
