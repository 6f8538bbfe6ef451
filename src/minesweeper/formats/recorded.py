"""A new game on a layout that is already known, under the rules it was first played by."""

from collections.abc import Iterable
from random import Random

import attrs

from minesweeper.core.board import Board, uniform
from minesweeper.core.game import Game, engine_of
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.rules import FirstClick, Rules


@attrs.frozen
class _RecordedDeal:
    """A dealer that repeats one deal. After an undo, another first click gets a new one."""

    board: Board | None
    first: Cell | None

    def __call__(self, rules: Rules, first: Cell, rng: Random) -> Board:
        return self.board if self.board and first == self.first else uniform(rules, first, rng)


def first_reveal(moves: Iterable[Move]) -> Cell | None:
    """Return the cell at which the mines were dealt, if they were."""
    return next((move.cell for move in moves if move.action is Action.REVEAL), None)


def recorded_game(
    rules: Rules, board: Board | None, first: Cell | None, seed: int | None = None
) -> Game:
    """Return a game with no moves yet, in which revealing ``first`` meets this layout."""
    if board and seed is None and rules.first_click is FirstClick.UNPROTECTED:
        return Game.from_board(board)
    game = Game(rules, seed=seed or 0, dealer=_RecordedDeal(board, first))
    engine_of(game).seed = seed  # A game from another program has none, and must not claim one.
    return game
