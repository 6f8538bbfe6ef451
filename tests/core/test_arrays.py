from random import Random

import pytest
from hypothesis import given

from minesweeper import (
    EXPERT,
    Game,
    Move,
    Position,
    RulesError,
    analyze,
    grade,
    rank_moves,
    uniform,
)
from tests.oracle import position_from, positions

np = pytest.importorskip("numpy")


@given(positions())
def test_a_grid_keeps_the_numbers_whatever_marks_a_hidden_cell(position):
    expected, mines = Position(position.rules, position.numbers()), position.rules.mines
    assert Position.from_grid(position.to_grid(), mines=mines) == expected
    for hidden, kind in ((-1, np.int8), (10, np.uint8), (float("nan"), np.float32), ("?", str)):
        grid = np.array(position.to_grid(hidden), kind)
        assert Position.from_grid(grid, mines=mines, hidden=hidden) == expected
    masked = np.ma.masked_equal(position.to_grid(-1), -1)
    assert Position.from_grid(masked, mines=mines) == expected


def test_a_grid_is_rows_of_columns():
    assert position_from("01H/0FH", 1).to_grid() == [[0, 1, None], [0, None, None]]


@pytest.mark.parametrize(
    ("grid", "hidden", "words"),
    [
        ([[1, -1]], None, r"\(0, 1\) holds -1.*hidden=None"),
        ([[1, 9]], -1, "holds 9"),
        ([[1.5, -1]], -1, "holds 1.5"),
        ([[True, False]], -1, "holds True"),
        ([[1, None], [None]], None, "row 1 has 1 cells, but row 0 has 2"),
        ([[[1], [2]]], None, r"holds \[1\]"),
        ([1, None], None, "list of rows"),
        ("1H\nHH", "H", "parse_position"),
        ([], None, "1 to 1,000 rows"),
        ([[1, 0]], 0, "one value that marks"),
        ([[1, 0]], [[False, True]], "one value that marks"),
    ],
)
def test_a_grid_that_could_be_misread_is_refused(grid, hidden, words):
    with pytest.raises(RulesError, match=words):
        Position.from_grid(grid, mines=1, hidden=hidden)


@pytest.mark.parametrize("kind", ["uint8", "int8"])
def test_small_numpy_integers_name_the_same_cells_as_plain_ones(kind):
    game = Game(EXPERT, seed=1)
    game.reveal(np.array([12, 25], kind))
    position, board, odds = game.position, game.board, analyze(game.position)
    readers = (
        odds.probability,
        odds.fraction,
        board.is_mine,
        board.number,
        position.number,
        position.is_flagged,
        EXPERT.neighbors,
        EXPERT.protected,
    )
    for cell in EXPERT.cells():
        small = tuple(np.array(cell, kind))
        assert [read(small) for read in readers] == [read(cell) for read in readers]
    far, small = (15, 0), tuple(np.array([15, 0], kind))
    assert odds.outcomes(small).keys() == odds.outcomes(far).keys()
    assert rank_moves(position, cells=[small]) == rank_moves(position, cells=[far])
    assert grade(position, Move.reveal(small)) == grade(position, Move.reveal(far))
    assert Position(EXPERT, {small: np.uint8(1)}) == Position(EXPERT, {far: 1})
    assert uniform(EXPERT, small, Random(1)) == uniform(EXPERT, far, Random(1))
