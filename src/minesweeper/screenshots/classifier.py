"""What each cell of a lattice holds, by a small convolutional network.

``examples/screenshots`` defines the same network for PyTorch, and trains it on painted pictures.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]

CELL_PIXELS = 24
"""The side to which each cell is scaled."""
OUTSIDE, CUT = " ", "/"
"""The symbols for a place that is no cell of a board, and for a cell that is partly out of view."""
SYMBOLS = OUTSIDE + CUT + "HF*012345678"
POOLS = 4
"""How many summaries of the whole lattice each cell is compared with."""
_CELLS_AT_ONCE = 1_000  # bounds the memory of the first layers


class Classification(NamedTuple):
    """What the network makes of a lattice. Each array starts with its rows and columns."""

    chances: Floats  # of each of SYMBOLS
    offsets: Floats  # across and down to the true cell, in cells

    @property
    def is_cell(self) -> Floats:
        """The chance that each place holds a whole cell of a board."""
        return np.asarray(1 - self.chances[..., : SYMBOLS.index("H")].sum(2))


def classify(pixels: NDArray[np.uint8]) -> Classification:
    """Classify the cells that ``Lattice.resample`` gives."""
    own = _look(pixels)
    # Hidden and empty cells may differ only by contrast, so each cell sees its neighbours...
    x = _layer("narrow", own)
    x += _layer("near1", x)
    x += _layer("near2", x)
    # ...and is compared with typical cells of the whole lattice.
    values = _convolve("value", np.dstack([own, x]))
    attention = _softmax(_convolve("attend", x).reshape(-1, POOLS), axis=0)
    attention = attention.repeat(values.shape[2] // POOLS, 1).reshape(values.shape)
    typical = np.broadcast_to((attention * values).sum((0, 1)), values.shape)
    x += _layer("compare", np.dstack([x, np.abs(values - typical), typical]))
    x += _layer("far1", x)
    x += _layer("far2", x)
    output = _convolve("output", _layer("merge", np.dstack([own, x])))
    return Classification(_softmax(output[..., :-2], axis=2), output[..., -2:])


def _look(pixels: NDArray[np.uint8]) -> Floats:
    """Return the features of each cell's own pixels, working in bands of rows."""
    rows, cols = pixels.shape[0] // CELL_PIXELS, pixels.shape[1] // CELL_PIXELS
    step, bands = max(4, _CELLS_AT_ONCE // cols), []
    for row in range(0, rows, step):
        first = max(row - 1, 0)  # The kernels reach into the next row on each side.
        band = pixels[first * CELL_PIXELS : (row + step + 1) * CELL_PIXELS]
        x: Floats = (band.astype(np.float32) - np.float32(128)) / np.float32(64)
        for name, stride in ("look1", 3), ("look2", 2), ("look3", 2), ("look4", 2):
            x = _layer(name, x, stride)
        bands.append(x[row - first :][:step])
    return np.concatenate(bands)


def _layer(name: str, x: Floats, stride: int = 1) -> Floats:
    return np.maximum(_convolve(name, x, stride), 0)


def _convolve(name: str, x: Floats, stride: int = 1) -> Floats:
    kernel, bias = weights()[name], weights()[f"{name}_bias"]
    size, _, channels, outputs = kernel.shape
    if pad := (size - stride + 1) // 2:
        x = np.pad(x, [(pad, pad), (pad, pad), (0, 0)])
    windows = sliding_window_view(x, (size, size, channels))[::stride, ::stride, 0]
    flat = windows.reshape(-1, size * size * channels) @ kernel.reshape(-1, outputs) + bias
    return flat.reshape(*windows.shape[:2], outputs)


def _softmax(scores: Floats, axis: int) -> Floats:
    powers = np.exp(scores - scores.max(axis, keepdims=True))
    return np.asarray(powers / powers.sum(axis, keepdims=True))


@cache
def weights() -> dict[str, Floats]:
    """Return each layer's kernel and bias."""
    with (files(__package__) / "weights.npz").open("rb") as file, np.load(file) as arrays:
        return {name: arrays[name].astype(np.float32) for name in arrays}
