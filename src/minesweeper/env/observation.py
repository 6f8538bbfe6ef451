"""A position as an array, for a network to read, and back again."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from minesweeper.core.board import truth_of
from minesweeper.core.game import Game
from minesweeper.core.grid import EXPLODED, HIDDEN, Grid, grid_of
from minesweeper.core.position import Position, check_position, grid_under, view_of
from minesweeper.core.rules import Rules
from minesweeper.env.settings import rules_from
from minesweeper.errors import RulesError

CHANNELS = 10
"""How many channels an observation has: one for each number from 0 to 8, and one for hidden."""
HIDDEN_CHANNEL = 9
"""The channel that marks hidden cells, and so their number code."""

# Column ``code`` is that code's one-hot vector. Flags and exploded mines count as hidden.
_ONE_HOT = np.eye(CHANNELS, dtype=np.float32)[:, np.minimum(np.arange(256), HIDDEN)].copy()
_EACH_CHANNEL = np.arange(CHANNELS, dtype=np.uint8)[:, None, None]


def encode(position: Position, *, codes: bool = False) -> NDArray[Any]:
    """Return the position as the environments show it.

    >>> position = Position(Rules(rows=1, cols=4, mines=1), {(0, 0): 0, (0, 1): 1})
    >>> encode(position).shape
    (10, 1, 4)
    >>> encode(position, codes=True).tolist()
    [[0, 1, 9, 9]]

    Args:
        position: What the player sees.
        codes: Whether to give each cell's channel as a number, in a fortieth of the memory.

    Returns:
        One-hot float32 planes, shaped (channels, rows, cols). Channel *n* marks the open cells
        that show *n*, and the last channel marks all the others, flagged or not. With ``codes``,
        uint8 shaped (rows, cols).
    """
    check_position(position)
    cells = cells_of(position)
    return np.minimum(cells, HIDDEN) if codes else _ONE_HOT.take(cells, axis=1)


def decode(observation: ArrayLike, rules: Rules | str) -> Position:
    """Return the position that an observation shows, so that any agent or analysis can read it.

    This inverts :func:`encode`, except that flags and exploded mines come back as hidden cells.

    >>> print(decode([[0, 1, 9, 9]], Rules(rows=1, cols=4, mines=1)))
    01HH

    Args:
        observation: One game's observation, as one-hot planes or as number codes.
        rules: The game's rules or its level's name, since an observation holds no mine count.

    Raises:
        RulesError: If the array is not an observation of a board of this size.
    """
    array, rules = np.asarray(observation), rules_from(rules)
    size = (rules.rows, rules.cols)
    if array.shape not in (size, (CHANNELS, *size)):
        raise RulesError(
            f"one observation under these rules is shaped {(CHANNELS, *size)}, or {size} as "
            f"codes, not {array.shape}"
        )
    codes = array if array.shape == size else array.argmax(axis=0)
    if codes is not array and len(wrong := np.argwhere(array != one_hot(codes))):
        _, row, col = wrong[0]
        raise RulesError(f"({row}, {col}) is not one-hot: one channel holds 1, and the others 0")
    return Position.from_grid(
        codes, mines=rules.mines, hidden=HIDDEN_CHANNEL, first_click=rules.first_click
    )


def one_hot(codes: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Return number codes as planes, for one board or for a batch."""
    return np.equal(codes[..., None, :, :], _EACH_CHANNEL).astype(np.float32)


def space_of(rules: Rules, *, codes: bool) -> Box:
    """Return the space of one game's observations."""
    if codes:
        return Box(0, HIDDEN_CHANNEL, (rules.rows, rules.cols), np.uint8)
    return Box(0, 1, (CHANNELS, rules.rows, rules.cols))


def labels_of(game: Game) -> NDArray[np.bool_]:
    """Return where the mines are, shaped (rows, cols). There are none before the deal."""
    grid = grid_of(game.rules.rows, game.rules.cols)
    truth = grid.blank if game.board is None else truth_of(game.board)
    return np.equal(_without_wall(truth, grid), EXPLODED)


def cells_of(position: Position) -> NDArray[np.uint8]:
    """Return the position's view without its wall, shaped (rows, cols) and read-only."""
    return _without_wall(view_of(position), grid_under(position))


def _without_wall(view: bytes, grid: Grid) -> NDArray[np.uint8]:
    corner = grid.stride + 1
    return np.ndarray((grid.rows, grid.cols), np.uint8, view, corner, (grid.stride, 1))
