"""A position as an array, for a network to read."""

import numpy as np
from numpy.typing import NDArray

from minesweeper.core.grid import HIDDEN
from minesweeper.core.position import Position, grid_under, view_of

CHANNELS = 10
"""How many channels an observation has: one for each number from 0 to 8, and one for hidden."""
HIDDEN_CHANNEL = 9
"""The channel that marks hidden cells. Flattened, it is the mask of useful actions."""

# Column ``code`` is that code's one-hot vector. Flags and exploded mines count as hidden.
_ONE_HOT = np.eye(CHANNELS, dtype=np.float32)[:, np.minimum(np.arange(256), HIDDEN)].copy()


def encode(position: Position) -> NDArray[np.float32]:
    """Return the position as the environment shows it: one-hot, shaped (channels, rows, cols).

    Channel *n* marks the open cells that show *n*, and the last channel marks all the others,
    flagged or not.

    >>> from minesweeper import Rules
    >>> observation = encode(Position(Rules(rows=1, cols=4, mines=1), {(0, 0): 0, (0, 1): 1}))
    >>> observation.shape
    (10, 1, 4)
    >>> observation.argmax(axis=0).tolist()
    [[0, 1, 9, 9]]
    """
    if not isinstance(position, Position):
        raise TypeError(f"encode needs a Position, not {type(position).__name__}")
    return _ONE_HOT.take(codes_of(position), axis=1)


def codes_of(position: Position) -> NDArray[np.uint8]:
    """Return the position's view without its wall, shaped (rows, cols) and read-only."""
    grid = grid_under(position)
    corner = grid.stride + 1
    return np.ndarray((grid.rows, grid.cols), np.uint8, view_of(position), corner, (grid.stride, 1))
