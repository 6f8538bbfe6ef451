import pytest
from hypothesis import given

from minesweeper import BEGINNER, Game, Position, Rules, RulesError
from tests.oracle import positions

pytest.importorskip("gymnasium", reason='the environment needs the extra "rl"')

import numpy as np

from minesweeper.env import CHANNELS, HIDDEN_CHANNEL, decode, encode
from minesweeper.env.environment import frame_of

EVERY_TILE = Position(
    Rules(rows=3, cols=4, mines=2),
    {divmod(number, 4): number for number in range(9)},
    flags=[(2, 2)],
    exploded=[(2, 3)],
)


def pixels(position):
    return frame_of(position, "rgb_array")


def check_cell_by_cell(position):
    observation = encode(position)
    assert observation.shape == (CHANNELS, position.rules.rows, position.rules.cols)
    for row, col in position.rules.cells():
        number = position.number((row, col))
        hot = HIDDEN_CHANNEL if number is None else number
        assert observation[:, row, col].tolist() == [n == hot for n in range(CHANNELS)]
        assert encode(position, codes=True)[row, col] == hot


@given(positions())
def test_each_cell_is_one_hot_on_its_number(position):
    check_cell_by_cell(position)


def test_flags_and_exploded_mines_are_encoded_as_hidden():
    check_cell_by_cell(EVERY_TILE)


@given(positions())
def test_decode_inverts_encode(position):
    unflagged = Position(position.rules, position.numbers())
    for codes in (False, True):
        assert decode(encode(position, codes=codes), position.rules) == unflagged


def test_decode_takes_a_levels_name_and_any_kind_of_number():
    position = Position(BEGINNER, {(0, 1): 2})
    planes, codes = encode(position), encode(position, codes=True)
    for observation in (planes.astype(bool), planes.tolist(), codes.astype(float), codes.tolist()):
        assert decode(observation, "beginner") == position


@pytest.mark.parametrize(
    ("observation", "cause"),
    [
        (np.zeros((1, 10, 9, 9)), r"shaped \(10, 9, 9\)"),
        (np.zeros((9, 9, 10)), r"shaped \(10, 9, 9\)"),
        (np.zeros((10, 9, 9)), "not one-hot"),
        (np.ones((10, 9, 9)), "not one-hot"),
        (encode(Position(BEGINNER)) / 2, "not one-hot"),
        (np.full((9, 9), -1), "holds -1"),
        (np.full((9, 9), 0.5), "holds 0.5"),
    ],
)
def test_decode_refuses_what_is_no_observation(observation, cause):
    with pytest.raises(RulesError, match=cause):
        decode(observation, BEGINNER)


def test_a_game_is_not_mistaken_for_a_position():
    with pytest.raises(TypeError, match=r"expected a Position, .* not Game"):
        encode(Game(BEGINNER))


def test_a_frame_draws_every_kind_of_cell_differently():
    frame = pixels(EVERY_TILE)
    assert (frame.shape, frame.dtype) == ((96, 128, 3), "uint8")
    tiles = frame.reshape(3, 32, 4, 32, 3)
    assert len({tiles[row, :, col].tobytes() for row, col in EVERY_TILE.rules.cells()}) == 12


def test_a_cell_is_drawn_in_its_own_place():
    rules = Rules(rows=3, cols=5, mines=2)
    changed = pixels(Position(rules)) != pixels(Position(rules, {(1, 3): 2}))
    ys, xs, _ = changed.nonzero()
    assert {*zip(ys // 32, xs // 32, strict=True)} == {(1, 3)}


def test_a_large_board_gets_smaller_cells():
    assert pixels(Position(Rules(rows=2, cols=200, mines=1))).shape == (16, 1600, 3)
