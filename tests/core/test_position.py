import pickle

import attrs
import pytest
from hypothesis import assume, given

from minesweeper import (  # noqa: F401
    BEGINNER,
    Action,
    FirstClick,
    Game,
    Move,
    Position,
    Rules,
    RulesError,
    Status,
)
from tests.oracle import board_from, layouts, number, position_from, positions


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


@given(positions())
def test_a_moves_targets_are_what_the_game_changes_first(position):
    assume(position.status is Status.PLAYING)
    mines = layouts(position)[0]
    for move in [Move(action, cell) for action in Action for cell in position.rules.cells()]:
        game, cells = Game.from_position(position, mines), position.targets(move)
        assert game.apply(move).changed == bool(cells)
        before, after = str(position).split(), str(game).split()
        changed = [(r, c) for r, c in position.rules.cells() if before[r][c] != after[r][c]]
        assert game.position.changes_since(position) == changed
        assert set(cells) <= set(changed)
        if game.status is not Status.WON and 0 not in map(game.position.number, cells):
            assert cells == changed


def test_only_a_flag_under_a_reveal_is_taken_off_first():
    moves = [Move.reveal((0, 0)), Move.flag((0, 1)), Move.reveal((0, 2))]
    assert position_from("HFF", 1).unflag_first(moves) == [Move.unflag((0, 2)), *moves]
