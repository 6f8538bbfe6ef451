"""Training samples: a square of lattice cells laid over a painting, and what each cell holds."""

from math import prod
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from examples.screenshots.painter import Box, Painting, clutter, deal, paint
from examples.screenshots.skins import Skin
from minesweeper.screenshots.classifier import CUT, OUTSIDE, SYMBOLS
from minesweeper.screenshots.lattice import Lattice

CELLS = 12  # on a side
UNGRADED = -100  # the label of a cell for which either answer would do
_READ_AS = str.maketrans("?X", "H*")
_SIDES = 4, 6, 8, 8, 9, 9, 10, 10, 11, 12, 13, 14, 16, 19  # of the boards


class Sample(NamedTuple):
    """The network's input, and the right output."""

    pixels: NDArray[np.uint8]
    labels: NDArray[np.int64]
    offsets: NDArray[np.float32]  # across and down to the true cell, in cells


def sample(rng: Random) -> Sample:
    """Paint a picture, and lay a lattice over it: mostly the right one, and never exactly."""
    rows = deal(rng, rng.choice(_SIDES), rng.choice(_SIDES))
    if rng.random() < 0.5:
        # High digits are rare in play, and the network should read a digit, not deduce it.
        rows = ["".join(_any_digit(rng, symbol) for symbol in line) for line in rows]
    beyond = rng.choice([2, 2, 2, 3, 7])  # how far the lattice may reach past the board
    painting = paint(rng, rows, margin=max(beyond + 1, 4))
    left, top, right, bottom = painting.board
    height, width = len(rows), len(rows[0])
    true = Lattice(left, top, (right - left) / width, (bottom - top) / height, height, width)
    kind = rng.random()
    spread = 0.025 if kind < 0.7 else 0.06
    row, col = (
        rng.randint(*sorted((-beyond, side + beyond - CELLS)))
        + (rng.uniform(-0.5, 0.5) if 0.82 < kind < 0.93 else rng.gauss(0, spread))
        for side in (height, width)
    )
    across, down = (1 + rng.gauss(0, spread / 9) for _ in range(2))
    if 0.93 < kind < 0.98:
        across = down = rng.choice([1 / 2, 1 / 2, 1 / 3, 2, 2, 3, 2 / 3, 3 / 2, 3 / 4, 4 / 3])
        across, down = rng.choice([(across, down)] * 4 + [(1, down), (across, 1)])
        row, col = round(height / 2 - down * CELLS / 2), round(width / 2 - across * CELLS / 2)
    corner = true.part(row, col, CELLS, CELLS)
    lattice = Lattice(
        corner.left, corner.top, true.width * across, true.height * down, CELLS, CELLS
    )
    labels, offsets = _truth(painting, true, lattice)
    if kind >= 0.98:
        painting.image.paste(painting.image.getpixel((0, 0)) or 0, (0, 0, *painting.image.size))
        clutter(rng, painting.image, Skin(rng), round(true.height), rng.choice([0, 3, 25, 25]))
    if kind > 0.93:
        labels[:] = SYMBOLS.index(OUTSIDE)
    return Sample(lattice.resample(painting.image), labels, offsets)


def _any_digit(rng: Random, symbol: str) -> str:
    return rng.choice("12345567788") if symbol in "123" and rng.random() < 0.6 else symbol


def _truth(
    painting: Painting, true: Lattice, lattice: Lattice
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    labels = np.full((CELLS, CELLS), SYMBOLS.index(OUTSIDE))
    offsets = np.zeros((2, CELLS, CELLS), np.float32)
    for row, col in np.ndindex(CELLS, CELLS):
        x = (lattice.left + col * lattice.width - true.left) / true.width
        y = (lattice.top + row * lattice.height - true.top) / true.height
        r, c = round(y), round(x)
        if not (0 <= r < true.rows and 0 <= c < true.cols):
            continue
        offsets[:, row, col] = c - x, r - y
        error = max(abs(c - x), abs(r - y))
        box = true.part(r, c, 1, 1).box
        seen, covered = min(_overlap(box, painting.view)), prod(_overlap(box, painting.cover))
        if error > 0.36 or seen <= 0:
            continue
        if error > 0.28 or seen < 0.1 or 0.72 < seen < 0.86 or 0.2 < covered < 0.45:
            labels[row, col] = UNGRADED
        else:
            symbol = (
                painting.rows[r][c].translate(_READ_AS) if seen > 0.8 and covered < 0.3 else CUT
            )
            labels[row, col] = SYMBOLS.index(symbol)
    return labels, offsets


def _overlap(cell: Box, box: Box) -> list[float]:
    """Return the shares of a cell's width and height that lie in a box."""
    return [
        max(min(cell[at + 2], box[at + 2]) - max(cell[at], box[at]), 0) / (cell[at + 2] - cell[at])
        for at in (0, 1)
    ]
