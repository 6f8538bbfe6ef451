import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import EXPERT, Game, IllegalMoveError, Position
from minesweeper.render import supports_color, to_text
from tests.oracle import board_from, position_from, positions


def without_color(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def test_a_lost_game_shows_every_kind_of_cell():
    game = Game.from_board(board_from("***.../......"))
    game.flag((0, 0)), game.flag((1, 0)), game.reveal((0, 5)), game.reveal((0, 1))
    assert to_text(game.position, board=game.board).splitlines() == [
        "  0 1 2 3 4 5",
        "0 F X * 1 . .",
        "1 ! # # 1 . .",
    ]


def test_brackets_mark_the_clues_and_the_best_move():
    text = to_text(position_from("HHH/121", 2), highlight=[(1, 0), (1, 1)], best=(0, 2))
    assert text.splitlines() == ["  0  1  2", "0 #  # [#]", "1(1)(2) 1"]


@pytest.mark.parametrize("color", [False, True])
def test_an_expert_board_with_a_best_move_fits_a_hundred_columns(color):
    text = without_color(to_text(Position(EXPERT), best=(0, 29), color=color))
    assert max(map(len, text.splitlines())) <= 100


@given(positions(), st.booleans(), st.booleans(), st.randoms(use_true_random=True))
def test_every_cell_stands_under_its_column_number(position, color, with_odds, rng):
    cells = position.rules.cells()
    odds = {cell: rng.choice([0.05, 0.5]) for cell in position.hidden} if with_odds else {}
    marked = rng.sample(cells, 2)
    text = to_text(position, odds=odds, highlight=marked, best=rng.choice(cells), color=color)
    header, *lines = without_color(text).splitlines()
    ends = [match.end() for match in re.finditer(r"\d+", header)]
    for row, col in cells:
        number, flagged = position.number((row, col)), (row, col) in position.flags
        hidden = "F" if flagged else "%" if odds else "#"
        assert lines[row][ends[col] - 1] == (hidden if number is None else str(number or "."))
    body = "".join(lines)
    assert body.count("(") == body.count(")") >= 1
    assert body.count("[") == body.count("]") == 1
    assert text.isascii()


def test_colour_ends_with_each_line():
    _, *lines = to_text(position_from("1H/HH", 1), color=True).splitlines()
    assert [line[-4:] for line in lines] == ["\x1b[0m"] * 2


def test_a_mark_off_the_board_is_refused():
    with pytest.raises(IllegalMoveError, match="off the board"):
        to_text(position_from("1H", 1), best=(0, 2))


@pytest.mark.parametrize(
    ("terminal", "variables", "expected"),
    [
        (True, {}, True),
        (True, {"NO_COLOR": ""}, True),
        (True, {"NO_COLOR": "1"}, False),
        (True, {"TERM": "dumb"}, False),
        (False, {}, False),
    ],
)
def test_colour_is_for_terminals_that_want_it(monkeypatch, terminal, variables, expected):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in ({"TERM": "xterm"} | variables).items():
        monkeypatch.setenv(name, value)
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    assert supports_color(stream) is expected


def test_a_crop_says_that_it_is_one():
    position = position_from("001H/012H/01HH", 2)
    assert to_text(position, crop=[(0, 0), (1, 2)], best=(2, 3)).splitlines() == [
        "  0 1 2  (cropped)",
        "0 . . 1",
        "1 . 1 2",
    ]
    assert to_text(position, crop=[(0, 0), (2, 3)]) == to_text(position)


@pytest.mark.parametrize("color", [False, True])
def test_narrow_text_has_two_characters_a_cell_whatever_is_marked(color):
    clues = [(0, col) for col in (0, 1, 2, 9, 11)]
    position = position_from("121HHHHHH1H1", 3)
    text = to_text(position, highlight=clues, best=(0, 10), color=color, narrow=True)
    assert [line.rstrip() for line in without_color(text).splitlines()] == [
        "                      1 1",
        "  0 1 2 3 4 5 6 7 8 9 0 1",
        "0(1 2 1)# # # # # #(1[#]1)",
    ]


def test_narrow_text_refuses_odds():
    with pytest.raises(ValueError, match="leave out narrow"):
        to_text(position_from("1H", 1), odds={(0, 1): 1}, narrow=True)
