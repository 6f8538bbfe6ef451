"""The moves that need no guess, each with the number that settles it."""

from functools import lru_cache

from minesweeper.analysis.certain import first_certainties
from minesweeper.core.grid import FLAG, Cell
from minesweeper.core.move import Move
from minesweeper.core.position import Position, grid_under, view_of
from minesweeper.guessers.rating import MINE_REASON, SAFE_REASON
from minesweeper.helpers.wording import plural


def certain_moves(position: Position) -> tuple[list[Move], list[Move]]:
    """Return flags for some proven mines, and the moves that open some safe cells.

    There are none of the second only if a guess is due, or the position is too complex.
    """
    safes, mines, full, satisfied = first_certainties(position)
    view, grid = view_of(position), grid_under(position)
    cells, around = grid.cells, grid.around
    flags = [
        _flag(cells[index], cells[clue], view[clue])
        for index, clue in _with_clues(mines, full, around)
    ]
    reveals = [
        _reveal(cells[index], cells[clue], view[clue])
        for index, clue in _with_clues(safes, satisfied, around)
    ]
    is_blocked = FLAG in map(view.__getitem__, safes)
    return flags, position.unflag_first(reveals) if is_blocked else reveals


def _with_clues(indexes: list[int], clues: bytes, around: tuple[int, ...]) -> list[tuple[int, int]]:
    """Pair each index with a neighbour that is marked as a clue, or with itself if none is."""
    pairs = []
    for index in indexes:
        for step in around:
            if clues[index + step]:
                pairs.append((index, index + step))
                break
        else:
            pairs.append((index, index))
    return pairs


# Most of a game is these moves, and looking one up is quicker than building it.
@lru_cache(maxsize=16_384)
def _reveal(cell: Cell, clue: Cell, number: int) -> Move:
    if clue == cell:
        return Move.reveal(cell, reason=SAFE_REASON, risk=0.0)
    has = f"already touches {plural(number, 'mine')}" if number else "touches no mine"
    return Move.reveal(cell, reason=f"the {number} at {clue} {has}", risk=0.0)


@lru_cache(maxsize=16_384)
def _flag(cell: Cell, clue: Cell, number: int) -> Move:
    if clue == cell:
        return Move.flag(cell, reason=MINE_REASON)
    hidden = plural(number, "hidden cell")
    return Move.flag(cell, reason=f"the {number} at {clue} touches only {hidden}")
