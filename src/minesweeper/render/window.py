"""The part of a board that a picture shows."""

from collections.abc import Iterable

import attrs

from minesweeper.core.grid import Cell
from minesweeper.core.rules import Rules


@attrs.frozen
class Window:
    """A rectangle of cells."""

    rows: range
    cols: range

    @classmethod
    def whole(cls, rules: Rules) -> "Window":
        """Return the window on all of a board."""
        return cls(range(rules.rows), range(rules.cols))

    @classmethod
    def holding(cls, cells: Iterable[Cell]) -> "Window":
        """Return the smallest window that holds one or more cells."""
        rows, cols = zip(*cells, strict=True)
        return cls(range(min(rows), max(rows) + 1), range(min(cols), max(cols) + 1))

    @property
    def corners(self) -> tuple[Cell, Cell]:
        """The first cell and the last, as ``crop`` takes them."""
        return (self.rows[0], self.cols[0]), (self.rows[-1], self.cols[-1])

    def __contains__(self, cell: Cell) -> bool:
        return cell[0] in self.rows and cell[1] in self.cols


def surroundings(
    rules: Rules, cells: Iterable[Cell], *, margin: int, most: tuple[int, int]
) -> Window:
    """Return a window on some cells with a margin, of at most so many rows and columns.

    The cells come in order of importance: one that does not fit beside those before it is left out.
    """
    first, *rest = cells
    window = Window.holding([first])
    for cell in rest:
        wider = Window.holding([*window.corners, cell])
        if len(wider.rows) <= most[0] and len(wider.cols) <= most[1]:
            window = wider
    return Window(
        _widened(window.rows, margin, most[0], rules.rows),
        _widened(window.cols, margin, most[1], rules.cols),
    )


def _widened(span: range, margin: int, most: int, size: int) -> range:
    """Add to each end in turn, as far as the margin, the board and the longest length allow."""
    start, stop = span.start, span.stop
    for _ in range(margin):
        if start > 0 and stop - start < most:
            start -= 1
        if stop < size and stop - start < most:
            stop += 1
    return range(start, stop)
