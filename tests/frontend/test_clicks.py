import pytest

from minesweeper import (
    BEGINNER,
    Action,
    IllegalMoveError,
    Move,
    Position,
    move_for_click,
)
from tests.oracle import position_from


@pytest.mark.parametrize(
    ("col", "flag", "action"),
    [
        (0, False, Action.CHORD),
        (0, True, Action.CHORD),
        (1, False, Action.REVEAL),
        (1, True, Action.FLAG),
        (2, True, Action.UNFLAG),
    ],
)
def test_a_click_means_what_it_does_in_the_classic_game(col, flag, action):
    assert move_for_click(position_from("1HF", 1), (0, col), flag=flag) == Move(action, (0, col))


def test_a_click_off_the_board_is_refused():
    with pytest.raises(IllegalMoveError, match="off the board"):
        move_for_click(Position(BEGINNER), (-1, 0))
