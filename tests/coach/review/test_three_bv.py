from random import Random

import pytest

from minesweeper import Game, Move, Position, Status
from minesweeper.coach.review.three_bv import three_bv_from
from tests.efficiency.boards import as_numbers, mixed_boards


def test_from_a_blank_board_it_follows_ms_toollib_through_wrong_flags():
    ms_toollib = pytest.importorskip("ms_toollib")
    rng = Random(2)
    for board in mixed_boards(30, seed=2, max_rows=7, max_cols=8):
        game, peer = Game.from_board(board), ms_toollib.MinesweeperBoard(as_numbers(board))
        while game.status is Status.PLAYING:
            cell = rng.choice(sorted(game.position.hidden - board.mines))
            action = "unflag" if game.position.is_flagged(cell) else rng.choice(["flag", "reveal"])
            game.apply(Move(action, cell))
            button = "l" if action == "reveal" else "r"
            peer.step_flow([(button + "c", cell), (button + "r", cell)])
            found = three_bv_from(board, game.start, game.position)
            assert found == (board.three_bv, peer.bbbv_solved)


def test_from_any_start_it_is_the_reveals_that_win_with_zeros_first():
    rng = Random(3)
    for board in mixed_boards(40, seed=3, max_rows=7, max_cols=8):
        rules = Game.from_board(board).rules
        safe = sorted(set(rules.cells()) - board.mines)
        shown = {cell: board.number(cell) for cell in safe if rng.random() < 0.3}
        game = Game.from_position(Position(rules, shown), board)
        for cell in sorted(safe, key=board.number):
            if game.status is Status.PLAYING:
                game.reveal(cell)
        assert three_bv_from(board, game.start, game.position) == (len(game.history),) * 2
