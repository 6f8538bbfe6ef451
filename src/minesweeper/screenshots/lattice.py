"""Where the board is in a picture.

Evenly spaced edges propose small lattices. One that the classifier takes for cells is grown and
fitted until it holds the whole board.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import attrs
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from minesweeper.screenshots.classifier import (
    CELL_PIXELS,
    SYMBOLS,
    Classification,
    Floats,
    classify,
)

_PROBE_CELLS = 6  # on a side of a proposed lattice
_PITCHES = np.geomspace(9, 320, 900)  # the sizes of cell that are tried, in pixels
_MOST_OBLONG = 1.5
_STRIP = 8  # Edges are averaged over so many pixels, which favours straight ones.
MOST_CELLS = 120  # on a side
_FEWEST_CELLS = 3
_WEAK, _STRONG = 2, 9  # scores of a probe, which is grown last or at once
_MOST_GROWN = 5
_CLEAR_DIGITS = 5  # that rule out any other size of cell in the same place
_MOST_ROUNDS = 14
_LEAST_CONFIDENCE = 0.6
_MARGIN = 3  # cells around a board that the classifier is shown
_WHOLE = 0.85  # the share of a cell that must be in the picture


@attrs.frozen
class Lattice:
    """Rows and columns of equal cells, in a picture's pixels. It may reach past the picture."""

    left: float
    top: float
    width: float
    height: float
    rows: int
    cols: int

    @property
    def box(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of all the cells."""
        right, bottom = self.left + self.cols * self.width, self.top + self.rows * self.height
        return self.left, self.top, right, bottom

    def part(self, row: float, col: float, rows: int = 0, cols: int = 0) -> "Lattice":
        """Return the lattice that starts at this cell, by default with as many rows and columns."""
        left, top = self.left + col * self.width, self.top + row * self.height
        return Lattice(left, top, self.width, self.height, rows or self.rows, cols or self.cols)

    def resample(self, image: Image.Image) -> NDArray[np.uint8]:
        """Return the cells at ``CELL_PIXELS`` a side: red, green, blue and local contrast."""
        left, top, right, bottom = self.box
        x, y = math.floor(left), math.floor(top)
        cut = image.crop((x, y, math.ceil(right) + 1, math.ceil(bottom) + 1))
        size = self.cols * CELL_PIXELS, self.rows * CELL_PIXELS
        scaled = cut.resize(
            size, Image.Resampling.BICUBIC, (left - x, top - y, right - x, bottom - y)
        )
        grey = scaled.convert("L")
        detail = np.asarray(grey, np.float32) - np.asarray(grey.filter(ImageFilter.BoxBlur(3)))
        # Faint lines and digits matter as much as strong ones.
        contrast = 128 + 127 * detail / (np.abs(detail) + 10)
        return np.dstack([np.asarray(scaled), contrast.astype(np.uint8)])


class _Found(NamedTuple):
    """Some cells, and the chances of their symbols."""

    board: Lattice
    chances: Floats

    @property
    def score(self) -> float:
        """How many cells are read with confidence. Any grid has blank ones, which count less."""
        weights = np.array([0.3 if symbol in "H0" else 1 for symbol in SYMBOLS[2:]])
        return float((self.chances[..., 2:] ** 4 @ weights).sum())

    @property
    def confidence(self) -> float:
        """The mean chance of each cell's likeliest symbol."""
        return float(self.chances[..., 2:].max(2).mean())

    def explains(self, probe: Lattice) -> bool:
        """Return whether a probe lies on these cells, and could find nothing better there."""
        left, top, right, bottom = self.board.box
        x, y, _, _ = probe.part(probe.rows / 2, probe.cols / 2).box
        stretch = probe.width / self.board.width, probe.height / self.board.height
        digits = (self.chances[..., SYMBOLS.index("1") :] > 0.9).sum()
        is_clear = digits >= _CLEAR_DIGITS and self.confidence > 0.95
        is_alike = np.allclose(stretch, 1, atol=0.04)
        return bool(left < x < right and top < y < bottom and (is_clear or is_alike))


def locate(image: Image.Image) -> Lattice | None:
    """Return the cells of the picture's most convincing board, if it has one."""
    boards: list[_Found] = []
    weak: list[_Found] = []
    grown = 0

    def is_new(lattice: Lattice) -> bool:
        return grown < _MOST_GROWN and not any(found.explains(lattice) for found in boards)

    def probes() -> Iterator[_Found]:
        """Yield strong probes as they come, so that their boards spare the later ones."""
        for lattice in filter(is_new, _proposals(image)):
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


def _probe(image: Image.Image, proposal: Lattice) -> _Found:
    """Try a lattice in four places, one of which is within a quarter of a cell of the true ones."""
    tried = []
    for row, col in product((0, 0.5), (0, 0.5)):
        lattice = proposal.part(row, col)
        seen = classify(lattice.resample(image))
        tried.append(_Found(_fitted(lattice, seen), seen.chances))
    return max(tried, key=lambda found: found.score)


def _grow(image: Image.Image, board: Lattice) -> _Found | None:
    """Classify the cells around a board and fit it again, until it stays the same."""
    sizes: list[tuple[int, int]] = []
    margins = [_MARGIN] * 4
    for _ in range(_MOST_ROUNDS):
        # A margin stops soon after the picture does.
        top, left, bottom, right = np.minimum(margins, np.ceil(room(board, image)).clip(0) + 1)
        size = int(top + board.rows + bottom), int(left + board.cols + right)
        lattice = board.part(-int(top), -int(left), *size)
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
        # Where the board filled its margin, look as far again as the size of a cell is good for.
        spare = rows.start, cols.start, lattice.rows - rows.stop, lattice.cols - cols.stop
        margins = [
            _MARGIN if gap else max(_MARGIN, n * 2 // 3)
            for gap, n in zip(spare, size * 2, strict=True)
        ]
    found = _Found(board, inside.chances)
    return found if found.confidence > _LEAST_CONFIDENCE else None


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


def _proposals(image: Image.Image) -> Iterator[Lattice]:
    """Yield small lattices where the picture repeats itself, the likeliest first.

    Each has about the size of the repeat, but may lie across the cells.
    """
    pixels = np.asarray(image)
    across, down = _edges(pixels), _edges(np.asarray(image.transpose(Image.Transpose.TRANSPOSE)))
    wide, high = _periodicity(across), _periodicity(down)
    sizes = [(pitch, pitch) for pitch in _peaks(np.sqrt(wide * high) + (wide + high) / 8, 6)]
    for width in _peaks(wide, 3):
        for height in _peaks(high, 3):
            if 1.03 < max(width / height, height / width) < _MOST_OBLONG:
                sizes.append((width, height))
    for width, height in sizes:
        strength = np.sqrt(_repeats(across, width, height) * _repeats(down, height, width).T)
        for _ in range(2):
            row, col = map(int, np.unravel_index(strength.argmax(), strength.shape))
            if not strength[row, col]:
                break
            left = _line_near(across, col * _STRIP, row, width, height) - width * _PROBE_CELLS / 2
            top = _line_near(down, row * _STRIP, col, height, width) - height * _PROBE_CELLS / 2
            yield Lattice(left, top, width, height, _PROBE_CELLS, _PROBE_CELLS)
            reach = round(_PROBE_CELLS * width / _STRIP)
            strength[max(row - reach, 0) : row + reach, max(col - reach, 0) : col + reach] = 0


def _edges(pixels: NDArray[np.uint8]) -> Floats:
    """Return how strong an upright edge is at each x, in each strip of rows."""
    strips = pixels[: len(pixels) // _STRIP * _STRIP].reshape(-1, _STRIP, *pixels.shape[1:])
    means = strips.sum(1, dtype=np.int16)
    steps = np.abs(np.diff(means, axis=1, prepend=means[:, :1]))
    step = np.maximum.reduce([steps[..., channel] for channel in range(3)]).astype(np.float32)
    # A faint line counts nearly as much as a strong one.
    return _blur(step / (step + np.float32(10 * _STRIP)), 2)


def _blur(values: Floats, length: float) -> Floats:
    """Return the running mean along each row."""
    size = max(1, round(length))
    sums = np.pad(values, [(0, 0), (size // 2 + 1, (size - 1) // 2)]).cumsum(1)
    return np.asarray((sums[:, size:] - sums[:, :-size]) / size, np.float32)


def _periodicity(edges: Floats) -> Floats:
    """Return how well the edges match themselves when moved by one, two and three of each pitch."""
    lines = _blur(edges.T, 4).T[::2]
    length = edges.shape[1]
    power = (np.abs(np.fft.rfft(lines, 2 * length)) ** 2).sum(0)
    match = np.fft.irfft(power)[:length].astype(np.float32)
    total = np.zeros(len(_PITCHES), np.float32)
    for times in 1, 2, 3:
        # Against the match at lags nearby, so that a busy area scores nothing by itself.
        lags = _PITCHES[:, None] * (times + np.linspace(-0.5, 0.5, 13))
        matches = np.interp(lags, np.arange(length), match, right=0)
        total += np.sqrt(np.maximum(matches[:, 6] - matches.mean(1), 0))
    return total


def _peaks(scores: Floats, count: int) -> list[float]:
    """Return the pitches with the best scores, no two of them close."""
    scores, found = scores.copy(), list[float]()
    while len(found) < count and scores.any():
        found.append(float(_PITCHES[scores.argmax()]))
        scores[np.abs(_PITCHES / found[-1] - 1) < 0.06] = 0
    return found


def _repeats(edges: Floats, width: float, height: float) -> Floats:
    """Return how strongly edges repeat at this width around each square of ``_STRIP`` pixels."""
    lines = _blur(edges.T, height / _STRIP).T
    lines -= _blur(lines, width)
    step, length = round(width), edges.shape[1] // _STRIP * _STRIP
    padded = np.pad(lines, [(0, 0), (step, step)])
    repeated = (lines * (padded[:, : -2 * step] + padded[:, 2 * step :]))[:, :length]
    squares = _blur(repeated, _PROBE_CELLS * width)[:, _STRIP // 2 :: _STRIP]
    return np.maximum(_blur(squares.T, _PROBE_CELLS * height / _STRIP).T, 0)


def _line_near(edges: Floats, x: int, strip: int, width: float, height: float) -> float:
    """Return the place, within half a cell of ``x``, whose repeats have the strongest edges."""
    reach = math.ceil(_PROBE_CELLS * height / _STRIP / 2)
    profile = edges[max(strip - reach, 0) : strip + reach].sum(0)
    places = x + np.arange(-width / 2, width / 2)
    repeats = places[:, None] + width * (np.arange(_PROBE_CELLS + 1) - _PROBE_CELLS // 2)
    return float(places[np.interp(repeats, np.arange(len(profile)), profile).sum(1).argmax()])
