"""Clearing a board with ms-toollib's odds, as a check that shares no logic with the dealer."""

import ms_toollib

from minesweeper import Game, Status
from tests.benchmarks.yardstick import as_grid


def peer_clears(board, first):
    """Whether opening only the cells that ms-toollib gives no risk at all wins the game."""
    game = Game.from_board(board)
    safes = [first]
    while safes:
        for cell in safes:
            if game.reveal(cell).status is not Status.PLAYING:
                return game.status is Status.WON
        risks, _ = ms_toollib.cal_probability_onboard(as_grid(game.position), len(board.mines))
        safes = [(row, col) for row, col in game.position.hidden if risks[row][col] == 0]
    return False
