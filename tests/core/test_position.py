import pickle

import attrs
import pytest
from hypothesis import given

from minesweeper import BEGINNER, FirstClick, Game, Position, Rules, RulesError  # noqa: F401
from tests.oracle import board_from, number, positions


def test_boards_that_look_the_same_give_identical_positions():
    one, other = (Game.from_board(board_from(text)) for text in ("..*.*.", "..*..*"))
    one.reveal((0, 0))
    other.flag((0, 5))
    other.reveal((0, 1))
    other.reveal((0, 0))
    other.unflag((0, 5))
    assert len(one.position.hidden) == 4
    assert one.position == other.position
    assert hash(one.position) == hash(other.position)
    assert pickle.dumps(one.position) == pickle.dumps(other.position)


@given(positions())
def test_a_position_survives_its_repr_and_its_pickle(position):
    assert eval(repr(position)) == pickle.loads(pickle.dumps(position)) == position


@given(positions())
def test_clues_are_the_numbers_that_touch_a_hidden_cell(position):
    touching = [item for item in position.numbers().items() if number(position.hidden, item[0])]
    assert list(position.clues()) == touching
    assert position.hidden == set(position.rules.cells()) - position.numbers().keys()
    assert position.flags <= position.hidden
    assert position.mines_left == position.rules.mines - len(position.flags)


def test_a_position_is_frozen():
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        Position(BEGINNER).rules = None


def test_a_cell_cannot_show_nine_or_be_open_and_flagged():
    with pytest.raises(RulesError, match="0 to 8"):
        Position(BEGINNER, {(0, 0): 9})
    with pytest.raises(RulesError, match="is open"):
        Position(BEGINNER, {(0, 0): 1}, flags=[(0, 0)])
