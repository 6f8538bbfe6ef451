"""Where the cells of a picture might lie, judged by its straight, evenly spaced edges."""

import math
from collections.abc import Iterator

import attrs
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Floats = NDArray[np.float32]

CELL_PIXELS = 24  # the side to which each cell is scaled for the classifier
PROBE_CELLS = 6  # on a side of a proposed lattice
_PITCHES = np.geomspace(9, 320, 900)  # the sizes of cell that are tried, in pixels
_MOST_OBLONG = 1.5
_STRIP = 8  # Edges are averaged over so many pixels, which favours straight ones.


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


def proposals(image: Image.Image) -> Iterator[Lattice]:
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
            left = _line_near(across, col * _STRIP, row, width, height) - width * PROBE_CELLS / 2
            top = _line_near(down, row * _STRIP, col, height, width) - height * PROBE_CELLS / 2
            yield Lattice(left, top, width, height, PROBE_CELLS, PROBE_CELLS)
            reach = round(PROBE_CELLS * width / _STRIP)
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
    squares = _blur(repeated, PROBE_CELLS * width)[:, _STRIP // 2 :: _STRIP]
    return np.maximum(_blur(squares.T, PROBE_CELLS * height / _STRIP).T, 0)


def _line_near(edges: Floats, x: int, strip: int, width: float, height: float) -> float:
    """Return the place, within half a cell of ``x``, whose repeats have the strongest edges."""
    reach = math.ceil(PROBE_CELLS * height / _STRIP / 2)
    profile = edges[max(strip - reach, 0) : strip + reach].sum(0)
    places = x + np.arange(-width / 2, width / 2)
    repeats = places[:, None] + width * (np.arange(PROBE_CELLS + 1) - PROBE_CELLS // 2)
    return float(places[np.interp(repeats, np.arange(len(profile)), profile).sum(1).argmax()])
