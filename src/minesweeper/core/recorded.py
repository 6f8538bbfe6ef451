"""A new game on a layout that is already known, under the rules it was first played by."""

from collections.abc import Iterable

from minesweeper.core.board import Board, Dealer, Redealer, check_fit, uniform
from minesweeper.core.engine import Engine
from minesweeper.core.game import Game, game_on
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position
from minesweeper.core.rules import FirstClick, Rules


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
    redealer: Redealer | None = None,
    lives: int = 1,
) -> Game:
    """Return a game with no moves yet, in which revealing ``first`` meets this layout.

    With a ``start``, it plays on from there. ``dealer`` makes any deal but the recorded one.
    """
    if board and start:
        check_fit(start, board)
    is_given = board and (start or (seed is None and rules.first_click is FirstClick.UNPROTECTED))
    return game_on(
        Engine(
            rules,
            seed=seed,
            dealer=None if is_given else dealer,
            redealer=redealer,
            lives=lives,
            start=start,
            board=board,
            first=first,
        )
    )


def rewound(game: Game) -> Game:
    """Return a new game as this one stood before its first move, with no observers.

    The same moves lead to the same positions, with no call to the first game's dealer or redealer:
    a redealt board fits all that was seen, so the whole history replays on the last board.
    """
    first = first_reveal(game.history)
    return recorded_game(
        game.rules, game.board, first, game.seed, start=given_start(game), lives=game.lives
    )
