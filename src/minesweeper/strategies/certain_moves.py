"""The moves that need no guess, each with the number that settles it."""

from collections.abc import Callable
from functools import lru_cache

from minesweeper.analysis.certain import FULL, SATISFIED, first_certainties
from minesweeper.core.grid import FLAG, Grid
from minesweeper.core.move import Move
from minesweeper.core.position import Position, grid_under, view_of
from minesweeper.guessers.rating import MINE_REASON, SAFE_REASON
from minesweeper.helpers.wording import plural

# What a number shows, by its value.
_HAS_ITS_MINES = ["touches no mine", *(f"already touches {plural(n, 'mine')}" for n in range(1, 9))]
_HAS_NO_ROOM = [f"touches only {plural(n, 'hidden cell')}" for n in range(9)]


def certain_moves(position: Position) -> tuple[list[Move], list[Move]]:
    """Return flags for some proven mines, and the moves that open some safe cells.

    There are none of the second only if a guess is due, or the position is too complex.
    """
    safes, mines, clues = first_certainties(position)
    view, grid = view_of(position), grid_under(position)
    flags = _moves(_flag, mines, FULL, clues, view, grid)
    reveals = _moves(_reveal, safes, SATISFIED, clues, view, grid)
    is_blocked = FLAG in map(view.__getitem__, safes)
    return flags, position.unflag_first(reveals) if is_blocked else reveals


def _moves(
    move: Callable[[Grid, int, int, int], Move],
    indexes: list[int],
    kind: int,
    clues: bytes,
    view: bytes,
    grid: Grid,
) -> list[Move]:
    """Make a move on each index, naming the first neighbour that is this kind of clue, if any."""
    moves, around = [], grid.around
    for index in indexes:
        for step in around:
            if clues[index + step] & kind:
                moves.append(move(grid, index, step, view[index + step]))
                break
        else:
            moves.append(move(grid, index, 0, 0))
    return moves


# Most of a game is these moves, and looking one up is quicker than building it.
@lru_cache(maxsize=16_384)
def _reveal(grid: Grid, index: int, step: int, number: int) -> Move:
    cell, clue = grid.cells[index], grid.cells[index + step]
    if clue == cell:
        return Move.reveal(cell, reason=SAFE_REASON, risk=0.0)
    return Move.reveal(cell, reason=f"the {number} at {clue} {_HAS_ITS_MINES[number]}", risk=0.0)


@lru_cache(maxsize=16_384)
def _flag(grid: Grid, index: int, step: int, number: int) -> Move:
    cell, clue = grid.cells[index], grid.cells[index + step]
    if clue == cell:
        return Move.flag(cell, reason=MINE_REASON)
    return Move.flag(cell, reason=f"the {number} at {clue} {_HAS_NO_ROOM[number]}")
