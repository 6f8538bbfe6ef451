import pytest
from hypothesis import given

from minesweeper import BEGINNER, Game, Position, Rules
from tests.oracle import positions

pytest.importorskip("gymnasium", reason='the environment needs the extra "rl"')

from minesweeper.env import CHANNELS, HIDDEN_CHANNEL, encode
from minesweeper.env.frames import frame_of

EVERY_TILE = Position(
    Rules(rows=3, cols=4, mines=2),
    {divmod(number, 4): number for number in range(9)},
    flags=[(2, 2)],
    exploded=[(2, 3)],
)


def check_cell_by_cell(position):
    observation = encode(position)
    assert observation.shape == (CHANNELS, position.rules.rows, position.rules.cols)
    for row, col in position.rules.cells():
        number = position.number((row, col))
        hot = HIDDEN_CHANNEL if number is None else number
        assert observation[:, row, col].tolist() == [n == hot for n in range(CHANNELS)]


@given(positions())
def test_each_cell_is_one_hot_on_its_number(position):
    check_cell_by_cell(position)


def test_flags_and_exploded_mines_are_encoded_as_hidden():
    check_cell_by_cell(EVERY_TILE)


def test_a_game_is_not_mistaken_for_a_position():
    with pytest.raises(TypeError, match="needs a Position, not Game"):
        encode(Game(BEGINNER))


def test_a_frame_draws_every_kind_of_cell_differently():
    frame = frame_of(EVERY_TILE)
    assert (frame.shape, frame.dtype) == ((96, 128, 3), "uint8")
    tiles = frame.reshape(3, 32, 4, 32, 3)
    assert len({tiles[row, :, col].tobytes() for row, col in EVERY_TILE.rules.cells()}) == 12


def test_a_cell_is_drawn_in_its_own_place():
    rules = Rules(rows=3, cols=5, mines=2)
    changed = frame_of(Position(rules)) != frame_of(Position(rules, {(1, 3): 2}))
    ys, xs, _ = changed.nonzero()
    assert {*zip(ys // 32, xs // 32, strict=True)} == {(1, 3)}


def test_a_large_board_gets_smaller_cells():
    assert frame_of(Position(Rules(rows=2, cols=200, mines=1))).shape == (16, 1600, 3)
