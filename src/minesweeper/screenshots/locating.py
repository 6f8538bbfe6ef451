"""Where the board is: a proposed lattice is grown and fitted until it holds all the cells."""

import math
from itertools import product
from typing import NamedTuple

import attrs
import numpy as np
from PIL import Image

from minesweeper.screenshots.classifier import SYMBOLS, Classification, classify
from minesweeper.screenshots.lattice import Floats, Lattice, proposals

MOST_CELLS = 120  # on a side
_FEWEST_CELLS = 3
_PROPOSALS_GROWN = 4
_ROUNDS = 24
_MARGIN = 3  # cells around a board that the classifier is shown
_WHOLE = 0.85  # the share of a cell that must be in the picture


class Found(NamedTuple):
    """A board's cells, and how much they look like one."""

    board: Lattice
    score: float


def locate(image: Image.Image) -> Lattice | None:
    """Return the cells of the picture's most convincing board, if it has one."""
    probes = [
        max((_probe(image, lattice.part(row, col)) for row, col in product((0, 0.5), (0, 0.5))),
            key=lambda found: found.score)
        for lattice in proposals(image)
    ]  # fmt: skip
    boards: list[Found] = []
    for probe in sorted(probes, key=lambda found: -found.score):
        if probe.score < 2 or len(boards) == _PROPOSALS_GROWN:
            break
        if not any(_is_part(probe.board, found.board) for found in boards):
            boards.append(_grow(image, probe.board))
    best = max(boards, key=lambda found: found.score, default=None)
    return best.board if best and best.score else None


def _probe(image: Image.Image, lattice: Lattice) -> Found:
    seen = classify(lattice.resample(image))
    return Found(_fitted(lattice, seen), _evidence(seen.chances))


def _evidence(chances: Floats) -> float:
    """Count the cells that are read with confidence. Plain ones could be any grid's."""
    weights = np.array([{"H": 0.3, "0": 0.3}.get(symbol, 1) for symbol in SYMBOLS[2:]])
    return float((chances[..., 2:] ** 4 @ weights).sum())


def _is_part(probe: Lattice, board: Lattice) -> bool:
    left, top, right, bottom = board.box
    x, y, _, _ = probe.part(probe.rows / 2, probe.cols / 2).box
    is_alike = max(abs(probe.width / board.width - 1), abs(probe.height / board.height - 1)) < 0.04
    return is_alike and left < x < right and top < y < bottom


def _grow(image: Image.Image, board: Lattice) -> Found:
    """Look past each side in turn, until the board stays the same."""
    score = 0.0
    tried = []
    for _ in range(_ROUNDS):
        # The size of a cell is known only roughly at first, so the margin grows with the board.
        lattice = _widened(
            board, min(max(max(board.rows, board.cols) // 2, _MARGIN), 2 * _MARGIN), image
        )
        seen = classify(lattice.resample(image))
        rows, cols = _best_rectangle(seen.is_cell * in_view(lattice, image) - np.float32(0.5))
        size = rows.stop - rows.start, cols.stop - cols.start
        if min(size) < _FEWEST_CELLS:
            return Found(board, 0)
        inside = Classification(seen.chances[rows, cols], seen.offsets[rows, cols])
        before, board = board, _fitted(lattice.part(rows.start, cols.start, *size), inside)
        score = _evidence(inside.chances)
        moved = np.abs(np.subtract(board.box, before.box)).max() / board.width
        tried.append(size)
        if moved < 0.04 or max(size) > MOST_CELLS or tried.count(size) == 3:
            break
    return Found(board, score)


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


def in_view(lattice: Lattice, image: Image.Image) -> Floats:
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
