import pickle
from random import Random

import attrs
import pytest
from hypothesis import assume, given

from minesweeper import (  # noqa: F401
    BEGINNER,
    EXPERT,
    Action,
    FirstClick,
    Game,
    Move,
    Position,
    Rules,
    RulesError,
    Status,
    analyze,
    grade,
    rank_moves,
    uniform,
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


@pytest.mark.parametrize("flag", ["F", 11, None, float("nan")])
def test_a_grid_may_mark_its_flags(flag):
    assert str(Position.from_grid([[1, flag, -1]], mines=1, hidden=-1, flag=flag)) == "1FH"
    with pytest.raises(RulesError, match="cannot both be"):
        Position.from_grid([[1, flag]], mines=1, hidden=flag, flag=flag)
