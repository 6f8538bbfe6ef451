from random import Random

import pytest

from minesweeper import BEGINNER, Game, Status
from minesweeper.efficiency import islands, openings, three_bv_from, zini
from tests.efficiency.boards import as_numbers, mixed_boards
from tests.oracle import board_from, position_from


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (".", (1, 0, 1)),
        ("*", (0, 0, 0)),
        ("**/**", (0, 0, 0)),
        (".*", (0, 1, 1)),
        (".*.", (0, 2, 2)),
        ("...*...", (2, 0, 2)),
        (".../.*./...", (0, 1, 5)),
        ("...*/..../..../*...", (1, 0, 1)),  # The zeros touch only at a corner.
    ],
)
def test_small_boards_have_the_counts_worked_out_by_rule(layout, expected):
    board = board_from(layout)
    assert (openings(board), islands(board), zini(board)) == expected


def test_the_counts_are_those_of_ms_toollib_on_a_thousand_boards():
    ms_toollib = pytest.importorskip("ms_toollib")
    for board in mixed_boards(1_000, seed=1):
        peer = ms_toollib.Board(as_numbers(board))
        assert (openings(board), islands(board), zini(board)) == (peer.op, peer.isl, peer.zini)


@pytest.mark.parametrize("count", [openings, islands, zini])
@pytest.mark.parametrize("thing", [None, Game(BEGINNER), "..*"])
def test_what_is_not_a_board_is_refused_by_name(count, thing):
    with pytest.raises(TypeError, match=f"expected a Board.*not {type(thing).__name__}"):
        count(thing)


def progress(game):
    return three_bv_from(game.board, game.start, game.position)


def test_from_a_position_only_the_reveals_that_are_left_count():
    # The open zero cuts one opening in two, and has not cascaded to its neighbours.
    game = Game.from_position(position_from("HH0HHHH1", mines=1), [(0, 6)])
    assert progress(game) == (2, 0)
    game.reveal((0, 4))
    assert progress(game) == (2, 1)


def test_an_opening_is_solved_only_once_all_its_zeros_are_open():
    game = Game.from_board(board_from("....*"))
    game.flag((0, 0))
    game.reveal((0, 2))
    assert progress(game) == (1, 0)
    game.unflag((0, 0))
    game.reveal((0, 0))
    assert progress(game) == (1, 1)


def test_solved_three_bv_follows_ms_toollib_through_games_with_wrong_flags():
    ms_toollib = pytest.importorskip("ms_toollib")
    rng = Random(2)
    for board in mixed_boards(40, seed=2, max_rows=7, max_cols=8):
        game, peer = Game.from_board(board), ms_toollib.MinesweeperBoard(as_numbers(board))
        while game.status is Status.PLAYING:
            cell = rng.choice(sorted(game.position.hidden - board.mines))
            if game.position.is_flagged(cell):
                act, button = game.unflag, "r"
            else:
                act, button = rng.choice([(game.flag, "r"), (game.reveal, "l")])
            act(cell)
            peer.step_flow([(button + "c", cell), (button + "r", cell)])
            assert progress(game) == (board.three_bv, peer.bbbv_solved)
