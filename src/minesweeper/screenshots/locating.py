"""Where the board is: a proposed lattice is grown and fitted until it holds all the cells."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import attrs
import numpy as np
from PIL import Image

from minesweeper.screenshots.classifier import SYMBOLS, Classification, classify
from minesweeper.screenshots.lattice import Floats, Lattice, proposals

MOST_CELLS = 120  # on a side
_FEWEST_CELLS = 3
_WEAK, _STRONG = 2, 9  # scores of a probe, which is grown last or at once
_MOST_GROWN = 5
_CLEAR_DIGITS = 5  # that rule out any other size of cell in the same place
_MOST_ROUNDS = 24
_MARGIN = 3  # cells around a board that the classifier is shown
_WHOLE = 0.85  # the share of a cell that must be in the picture


class Found(NamedTuple):
    """Some cells, and the chances of their symbols."""

    board: Lattice
    chances: Floats

    @property
    def score(self) -> float:
        """How many cells are read with confidence. Any grid has blank ones, which count less."""
        weights = np.array([0.3 if symbol in "H0" else 1 for symbol in SYMBOLS[2:]])
        return float((self.chances[..., 2:] ** 4 @ weights).sum())

    def explains(self, probe: Lattice) -> bool:
        """Return whether a probe lies on these cells, and could find nothing better there."""
        left, top, right, bottom = self.board.box
        x, y, _, _ = probe.part(probe.rows / 2, probe.cols / 2).box
        stretch = probe.width / self.board.width, probe.height / self.board.height
        digits = (self.chances[..., SYMBOLS.index("1") :] > 0.9).sum()
        is_clear = digits >= _CLEAR_DIGITS and self.chances[..., 2:].max(2).mean() > 0.95
        is_alike = np.allclose(stretch, 1, atol=0.04)
        return bool(left < x < right and top < y < bottom and (is_clear or is_alike))


def locate(image: Image.Image) -> Lattice | None:
    """Return the cells of the picture's most convincing board, if it has one."""
    boards: list[Found] = []
    weak: list[Found] = []
    grown = 0

    def is_new(lattice: Lattice) -> bool:
        return grown < _MOST_GROWN and not any(found.explains(lattice) for found in boards)

    def probes() -> Iterator[Found]:
        """Yield strong probes as they come, so that their boards spare the later ones."""
        for lattice in filter(is_new, proposals(image)):
            found = _probe(image, lattice)
            if found.score >= _STRONG:
                yield found
            elif found.score >= _WEAK:
                weak.append(found)
        yield from sorted(weak, key=lambda found: -found.score)

    for probe in probes():
        if is_new(probe.board):
            grown += 1
            boards += filter(None, [_grow(image, probe.board)])
    return max(boards, key=lambda found: found.score).board if boards else None


def _probe(image: Image.Image, proposal: Lattice) -> Found:
    """Try a lattice in four places, one of which is within a quarter of a cell of the true ones."""
    tried = []
    for row, col in product((0, 0.5), (0, 0.5)):
        lattice = proposal.part(row, col)
        seen = classify(lattice.resample(image))
        tried.append(Found(_fitted(lattice, seen), seen.chances))
    return max(tried, key=lambda found: found.score)


def _grow(image: Image.Image, board: Lattice) -> Found | None:
    """Classify the cells around a board and fit it again, until it stays the same."""
    sizes: list[tuple[int, int]] = []
    for _ in range(_MOST_ROUNDS):
        # The size of a cell is known only roughly at first, so the margin grows with the board.
        margin = min(max(max(board.rows, board.cols) // 2, _MARGIN), 2 * _MARGIN)
        lattice = _widened(board, margin, image)
        seen = classify(lattice.resample(image))
        rows, cols = _best_rectangle(seen.is_cell * _in_view(lattice, image) - np.float32(0.5))
        sizes.append(size := (rows.stop - rows.start, cols.stop - cols.start))
        if min(size) < _FEWEST_CELLS:
            return None
        inside = Classification(seen.chances[rows, cols], seen.offsets[rows, cols])
        before, board = board, _fitted(lattice.part(rows.start, cols.start, *size), inside)
        moved = np.abs(np.subtract(board.box, before.box)).max() / board.width
        if moved < 0.04 or max(size) > MOST_CELLS or sizes.count(size) == 3:
            break
    return Found(board, inside.chances)


def _widened(board: Lattice, margin: int, image: Image.Image) -> Lattice:
    """Add a margin of cells, which stops soon after the picture does."""
    top, left, bottom, right = (
        min(margin, math.ceil(max(gap, 0)) + 1) for gap in room(board, image)
    )
    return board.part(-top, -left, board.rows + top + bottom, board.cols + left + right)


def room(board: Lattice, image: Image.Image) -> tuple[float, float, float, float]:
    """Return how many cells would fit in the picture past the top, left, bottom and right."""
    left, top, right, bottom = board.box
    below, beside = image.height - bottom, image.width - right
    return top / board.height, left / board.width, below / board.height, beside / board.width


def _in_view(lattice: Lattice, image: Image.Image) -> Floats:
    """Return 1 for each cell that is all but whole in the picture, and 0 for the others."""
    top, left, bottom, right = room(lattice, image)
    rows, cols = np.arange(lattice.rows), np.arange(lattice.cols)
    down = np.minimum(top + rows, bottom + rows[::-1]) > _WHOLE - 1
    across = np.minimum(left + cols, right + cols[::-1]) > _WHOLE - 1
    return np.outer(down, across).astype(np.float32)


def _best_rectangle(gains: Floats) -> tuple[slice, slice]:
    """Return the rows and columns of the rectangle with the largest sum."""
    sums = np.pad(gains.cumsum(0).cumsum(1), [(1, 0), (1, 0)])
    best, found = 0.0, (slice(0, 0), slice(0, 0))
    for top in range(len(gains)):
        bands = sums[top + 1 :] - sums[top]  # For each bottom row, the sum left of each column.
        totals = bands - np.minimum.accumulate(bands, 1)
        band, right = map(int, np.unravel_index(totals.argmax(), totals.shape))
        if totals[band, right] > best:
            left = int(bands[band, :right].argmin())
            best, found = totals[band, right], (slice(top, top + band + 1), slice(left, right))
    return found


def _fitted(lattice: Lattice, seen: Classification) -> Lattice:
    """Move and stretch a lattice by the straight lines that best fit its cells' offsets."""
    rows, cols = np.indices((lattice.rows, lattice.cols)) + 0.5
    weights = seen.is_cell**4 + 1e-6

    def fit(places: Floats, offsets: Floats) -> tuple[float, float]:
        middle, shift = (np.average(values, weights=weights) for values in (places, offsets))
        spread = weights * (places - middle)
        # The constant holds the size still where few cells say anything.
        stretch = (spread * (offsets - shift)).sum() / ((spread * places).sum() + 10)
        return float(shift - stretch * middle), float(1 + stretch)

    (col, wider), (row, higher) = fit(cols, seen.offsets[..., 0]), fit(rows, seen.offsets[..., 1])
    return attrs.evolve(
        lattice.part(row, col), width=lattice.width * wider, height=lattice.height * higher
    )
