"""Cells that a position's symmetry makes interchangeable."""

from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.core.grid import FLAG, HIDDEN, Cell


class Mirrors:
    """The reflections and turns that leave a position's numbers as they are."""

    def __init__(self, odds: IndexedOdds) -> None:
        grid, view = odds.grid, odds.view.replace(bytes([FLAG]), bytes([HIDDEN]))
        self._last_row, self._last_col = grid.rows - 1, grid.cols - 1
        starts = [grid.index((row, 0)) for row in range(grid.rows)]
        rows = [view[start : start + grid.cols] for start in starts]
        cols = [view[starts[0] + col :: grid.stride][: grid.rows] for col in range(grid.cols)]
        # Each is three choices: swap rows with columns, and a direction for each of the two.
        self._ways = [
            (swapped, down, across)
            for swapped in (False, True)
            for down in (1, -1)
            for across in (1, -1)
            if [line[::across] for line in (cols if swapped else rows)[::down]] == rows
        ]

    def images(self, cell: Cell) -> set[Cell]:
        """Return the cell and all its mirror images."""
        found = set()
        for swapped, down, across in self._ways:
            row, col = cell[::-1] if swapped else cell
            row = row if down == 1 else self._last_row - row
            found.add((row, col if across == 1 else self._last_col - col))
        return found
