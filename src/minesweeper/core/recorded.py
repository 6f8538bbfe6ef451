"""A new game on a layout that is already known, under the rules it was first played by."""

from collections.abc import Iterable
from random import Random

import attrs

from minesweeper.core.board import Board, Dealer, uniform
from minesweeper.core.game import Game, engine_of
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position
from minesweeper.core.rules import FirstClick, Rules


@attrs.frozen(repr=False)
class _RecordedDeal:
    """A dealer that repeats one deal. After an undo, another first click gets a new one."""

    board: Board
    first: Cell | None
    otherwise: Dealer

    def __call__(self, rules: Rules, first: Cell, rng: Random) -> Board:
        return self.board if first == self.first else self.otherwise(rules, first, rng)

    def __repr__(self) -> str:
        return "a record"  # The log says "dealt by a record", and so gives no mine away.


def first_reveal(moves: Iterable[Move]) -> Cell | None:
    """Return the cell at which the mines were dealt, if they were."""
    return next((move.cell for move in moves if move.action is Action.REVEAL), None)


def given_start(game: Game) -> Position | None:
    """Return the position that a game plays on from, or None if it began on a blank board."""
    start = game.start
    return None if start == Position(game.rules) else start


def recorded_game(
    rules: Rules,
    board: Board | None,
    first: Cell | None,
    seed: int | None = None,
    *,
    start: Position | None = None,
    dealer: Dealer = uniform,
) -> Game:
    """Return a game with no moves yet, in which revealing ``first`` meets this layout.

    With a ``start``, it plays on from there. ``dealer`` makes any deal but the recorded one.
    """
    game = Game(rules, seed=seed or 0, dealer=dealer)  # This checks the seed and the dealer.
    if board and start:
        game = Game.from_position(start, board)
    elif board and seed is None and rules.first_click is FirstClick.UNPROTECTED:
        game = Game.from_board(board)
    elif board:
        engine_of(game).dealer = _RecordedDeal(board, first, dealer)
    engine_of(game).seed = seed  # A game from another program has none, and must not claim one.
    return game


def rewound(game: Game) -> Game:
    """Return a new game as this one stood before its first move, with no observers.

    Making the same moves in it meets the same mines, and never calls the first game's dealer.
    """
    first = first_reveal(game.history)
    return recorded_game(game.rules, game.board, first, game.seed, start=given_start(game))
