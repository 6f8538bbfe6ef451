"""What both environments share: their settings, observations and rendered frames."""

from collections.abc import Mapping
from math import isfinite
from numbers import Real
from typing import Any

import attrs
import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from minesweeper.core.board import Dealer, truth_of
from minesweeper.core.game import Game
from minesweeper.core.grid import EXPLODED, HIDDEN, Grid, grid_of
from minesweeper.core.position import Position, check_position, grid_under, view_of
from minesweeper.core.rules import LEVELS, Rules
from minesweeper.errors import RulesError

RENDER_MODES = ["ansi", "rgb_array"]


def _finite(reward: float) -> float:
    if not isinstance(reward, Real) or not isfinite(reward):
        raise ValueError(f"a reward is a finite number, not {reward!r}")
    return float(reward)


@attrs.frozen(kw_only=True)
class Rewards:
    """What a step pays. Each step earns exactly one of the four.

    >>> from minesweeper.env import Rewards
    >>> Rewards(safe=0)
    Rewards(win=1.0, loss=-1.0, safe=0.0, masked=-0.1)

    Raises:
        ValueError: If a reward is not a finite number.
    """

    win: float = attrs.field(default=1.0, converter=_finite)
    """For opening the last safe cell."""
    loss: float = attrs.field(default=-1.0, converter=_finite)
    """For revealing a mine."""
    safe: float = attrs.field(default=0.1, converter=_finite)
    """For any other reveal of a hidden cell, however many cells it opens."""
    masked: float = attrs.field(default=-0.1, converter=_finite)
    """For choosing a cell that is already open, which changes nothing."""


def rules_from(rules: Rules | str | Mapping[str, Any], **changes: Any) -> Rules:
    """Return the rules that are given or named, with those changes that are not None."""
    if isinstance(rules, str):
        if rules.lower() not in LEVELS:
            raise RulesError(f"a level is beginner, intermediate or expert, not {rules!r}")
        rules = LEVELS[rules.lower()]
    elif isinstance(rules, Mapping):
        rules = Rules(**rules)
    elif not isinstance(rules, Rules):
        raise TypeError(f'rules are Rules, such as EXPERT, or a name, "expert", not {rules!r}')
    given = {name: value for name, value in changes.items() if value is not None}
    return attrs.evolve(rules, **given)


def rewards_from(rewards: Rewards | Mapping[str, float] | None) -> Rewards:
    """Return the rewards that are given, with the default for any that is left out."""
    if isinstance(rewards, Rewards):
        return rewards
    if not isinstance(rewards, Mapping | None):
        raise TypeError(f'rewards are Rewards, or a dict such as {{"safe": 0}}, not {rewards!r}')
    return Rewards(**rewards or {})


def check_settings(dealer: Dealer, render_mode: str | None, **switches: bool) -> None:
    """Refuse a bad setting among those that are used as they come."""
    if not callable(dealer):
        raise TypeError(f"a dealer is a function, such as no_guess, not {dealer!r}")
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"a render mode is ansi or rgb_array, not {render_mode!r}")
    for name, switch in switches.items():
        if switch not in (True, False):  # The text "false" would count as true.
            raise TypeError(f"{name} is True or False, not {switch!r}")


CHANNELS = 10
"""How many channels an observation has: one for each number from 0 to 8, and one for hidden."""
HIDDEN_CHANNEL = 9
"""The channel that marks hidden cells, and so their number code."""

# Column ``code`` is that code's one-hot vector. Flags and exploded mines count as hidden.
_ONE_HOT = np.eye(CHANNELS, dtype=np.float32)[:, np.minimum(np.arange(256), HIDDEN)].copy()
_EACH_CHANNEL = np.arange(CHANNELS, dtype=np.uint8)[:, None, None]


def encode(position: Position, *, codes: bool = False) -> NDArray[Any]:
    """Return the position as the environments show it.

    >>> from minesweeper import Position, Rules
    >>> from minesweeper.env import encode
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

    >>> from minesweeper import Rules
    >>> from minesweeper.env import decode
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


_Color = tuple[int, int, int]

_OPEN, _COVERED, _BLAST, _LINE = (232, 232, 232), (160, 170, 184), (230, 60, 50), (112, 120, 132)
_BLACK, _RED = (0, 0, 0), (200, 0, 0)
_TILE = 8  # Dots a side: room for a line, a margin and a 5x5 glyph.
_MOST_ZOOM = 4  # Pixels a dot.
_LONG_SIDE = 2048  # Large boards get less zoom, to keep a frame within this many pixels if it can.


def _tile(paper: _Color, ink: _Color = _BLACK, glyph: str = "") -> NDArray[np.uint8]:
    tile = np.full((_TILE, _TILE, 3), paper, np.uint8)
    tile[0] = tile[:, 0] = _LINE
    for row, dots in enumerate(glyph.split(), start=2):
        for col, dot in enumerate(dots.center(5), start=2):
            if dot == "#":
                tile[row, col] = ink
    return tile


# In the order of a view's codes: 0 to 8, hidden, flag, exploded.
_TILES = np.stack(
    [
        _tile(_OPEN),
        _tile(_OPEN, (0, 0, 230), ".#. ##. .#. .#. ###"),
        _tile(_OPEN, (0, 120, 0), "### ..# ### #.. ###"),
        _tile(_OPEN, _RED, "### ..# ### ..# ###"),
        _tile(_OPEN, (0, 0, 120), "#.# #.# ### ..# ..#"),
        _tile(_OPEN, (120, 0, 0), "### #.. ### ..# ###"),
        _tile(_OPEN, (0, 120, 120), "### #.. ### #.# ###"),
        _tile(_OPEN, _BLACK, "### ..# ..# ..# ..#"),
        _tile(_OPEN, (96, 96, 96), "### #.# ### #.# ###"),
        _tile(_COVERED),
        _tile(_COVERED, _RED, "##. ### ##. #.. #.."),
        _tile(_BLAST, _BLACK, "#.#.# .###. ##### .###. #.#.#"),
    ]
)


def rendered(position: Position, render_mode: str) -> str | NDArray[np.uint8]:
    """Return the position in one of the environments' render modes."""
    return f"{position}\n" if render_mode == "ansi" else frame_of(position)


def frame_of(position: Position) -> NDArray[np.uint8]:
    """Return an RGB picture of the position, shaped (height, width, 3)."""
    rows, cols = position.rules.rows, position.rules.cols
    zoom = max(1, min(_MOST_ZOOM, _LONG_SIDE // (_TILE * max(rows, cols))))
    dots = _TILES[cells_of(position)].swapaxes(1, 2).reshape(rows * _TILE, cols * _TILE, 3)
    return dots.repeat(zoom, axis=0).repeat(zoom, axis=1)
