"""One game behind Gymnasium's interface, with its rewards, observations and rendered frames."""

from collections.abc import Mapping
from math import isfinite
from numbers import Real
from operator import index as as_int
from reprlib import repr as brief
from typing import Any, SupportsIndex

import attrs
import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from numpy.typing import ArrayLike, NDArray

from minesweeper.core import Action, Move
from minesweeper.core.board import Dealer, truth_of, uniform
from minesweeper.core.game import Game, engine_of
from minesweeper.core.grid import EXPLODED, HIDDEN, Grid
from minesweeper.core.position import Position, Status, check_position, grid_under, view_of
from minesweeper.core.rules import BEGINNER, LEVELS, FirstClick, Rules, checked_count
from minesweeper.errors import IllegalMoveError, RulesError

CHANNELS = 10
"""How many channels an observation has: one for each number from 0 to 8, and one for hidden."""
HIDDEN_CHANNEL = 9
"""The channel that marks hidden cells, and so their number code."""

# Column ``code`` is that code's one-hot vector. Flags and exploded mines count as hidden.
_ONE_HOT = np.eye(CHANNELS, dtype=np.float32)[:, np.minimum(np.arange(256), HIDDEN)].copy()
_EACH_CHANNEL = np.arange(CHANNELS, dtype=np.uint8)[:, None, None]

# Looking up an enum's member is slow before Python 3.12, and every step needs these.
_PLAYING, _WON, _REVEAL = Status.PLAYING, Status.WON, Action.REVEAL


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


class MinesweeperEnv(gymnasium.Env[NDArray[Any], SupportsIndex]):
    """One game an episode. Action ``row * cols + col`` reveals that cell.

    An observation is :func:`encode` of the position. ``info`` holds ``action_mask``, an int8 array
    with 1 for each hidden cell, and ``is_success``, which is true once the game is won.

    >>> from minesweeper.env import MinesweeperEnv
    >>> env = MinesweeperEnv()
    >>> observation, info = env.reset(seed=1)
    >>> observation, reward, terminated, truncated, info = env.step(40)
    >>> reward, terminated, int(info["action_mask"][40])
    (0.1, False, 0)

    Args:
        rules: The size, mine count and first-click rule: :class:`~minesweeper.Rules`, a dict of
            its fields, or ``"beginner"``, ``"intermediate"`` or ``"expert"``.
        rows: Replaces the height in ``rules``.
        cols: Replaces the width in ``rules``.
        mines: Replaces the mine count in ``rules``.
        first_click: Replaces the rule in ``rules``: ``"opening"``, ``"safe"`` or ``"unprotected"``.
        rewards: What a step pays: :class:`Rewards`, or a dict of some of its fields.
        dealer: Places the mines.
        max_masked: An episode is truncated when it has had this many masked actions, so an agent
            that obeys the mask is never cut short. By default, the number of cells.
        codes: Whether an observation is one number a cell, in place of one-hot planes.
        mine_count: Whether ``info["mine_count"]`` gives the number of mines on the board.
        labels: Whether ``info["labels"]`` gives the true mines, as booleans shaped (rows, cols).
            They are all false until the mines are dealt. Train on them, but never play by them.
        render_mode: ``"ansi"`` for text, ``"rgb_array"`` for pixels, or None.

    Raises:
        RulesError: If there is no such level, or no such board.
        TypeError: If a setting is of the wrong kind.
        ValueError: If a setting is out of range.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        rules: Rules | str | Mapping[str, Any] = BEGINNER,
        *,
        rows: int | None = None,
        cols: int | None = None,
        mines: int | None = None,
        first_click: FirstClick | str | None = None,
        rewards: Rewards | Mapping[str, float] | None = None,
        dealer: Dealer = uniform,
        max_masked: int | None = None,
        codes: bool = False,
        mine_count: bool = False,
        labels: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if not callable(dealer):
            raise TypeError(f"a dealer is a function, such as no_guess, not {dealer!r}")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"a render mode is ansi or rgb_array, not {render_mode!r}")
        for name, switch in {"codes": codes, "mine_count": mine_count, "labels": labels}.items():
            if switch not in (True, False):  # The text "false" would count as true.
                raise TypeError(f"{name} is True or False, not {switch!r}")
        if not isinstance(rewards, Rewards | Mapping | None):
            raise TypeError(f'rewards are Rewards or a dict such as {{"safe": 0}}, not {rewards!r}')
        self.rules = _rules_from(rules, rows=rows, cols=cols, mines=mines, first_click=first_click)
        self.rewards = rewards if isinstance(rewards, Rewards) else Rewards(**rewards or {})
        self.dealer, self.render_mode = dealer, render_mode
        self.codes, self.mine_count, self.labels = codes, mine_count, labels
        size = self.rules.rows, self.rules.cols
        self._cells = cells = size[0] * size[1]
        max_masked = cells if max_masked is None else max_masked
        self.max_masked = checked_count("max_masked", max_masked, 1)
        self.action_space = Discrete(cells)
        self.observation_space = (
            Box(0, HIDDEN_CHANNEL, size, np.uint8) if codes else Box(0, 1, (CHANNELS, *size))
        )
        self._masked = 0
        self._game: Game | None = None

    @property
    def game(self) -> Game:
        """The episode's game, to log or review. It knows the mines, so keep it from the agent."""
        if self._game is None:
            raise ResetNeeded("there is no game yet: call reset() first")
        return self._game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Start a game, and return the observation and ``info``.

        Args:
            seed: Fixes this game and all that follow it. Each game's own seed is drawn from it,
                so ``reset(seed=7)`` is not the board of ``Game(rules, seed=7)``.
            options: ``{"board": board}`` plays this episode on a :class:`~minesweeper.Board` of
                the environment's size, with any number of mines and an unprotected first click.

        Raises:
            RulesError: If the board has another size. Nothing changes.
            ValueError: If there is any other option.
        """
        if options and set(options) != {"board"}:
            raise ValueError(f'the only option is "board", but reset got {brief(options)}')
        game, rules = Game.from_board(options["board"]) if options else None, self.rules
        if game and (game.rules.rows, game.rules.cols) != (rules.rows, rules.cols):
            raise RulesError(
                f"the board is {game.rules.rows}x{game.rules.cols}, but the environment's spaces "
                f"are for {rules.rows}x{rules.cols}: make one with the board's rows and cols"
            )
        super().reset(seed=seed)
        if game is None:
            game = Game(rules, seed=int(self.np_random.integers(2**63)), dealer=self.dealer)
        self._game, self._masked = game, 0
        return self._observe(game)

    def step(self, action: SupportsIndex) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        """Reveal a cell, and return the observation, reward, terminated, truncated and ``info``.

        Raises:
            IllegalMoveError: If the action is outside the action space, or the game is over.
                Nothing changes.
        """
        game, rewards = self.game, self.rewards
        changed = engine_of(game).make(self._move(action))
        status = game.status
        if not changed:
            self._masked += 1
            reward = rewards.masked
        elif status is _PLAYING:
            reward = rewards.safe
        else:
            reward = rewards.win if status is _WON else rewards.loss
        observation, info = self._observe(game)
        return observation, reward, status is not _PLAYING, self._masked >= self.max_masked, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions are on hidden cells, under the name that sb3-contrib looks for.

        The wrappers of ``gymnasium.make`` do not pass it on: call ``env.unwrapped.action_masks()``.
        """
        return np.asarray(encode(self.game.position, codes=True).ravel() == HIDDEN_CHANNEL)

    def render(self) -> Any:
        """Return what the player sees, as text or as an RGB array; None without a render mode."""
        return frame_of(self.game.position, self.render_mode) if self.render_mode else None

    def _move(self, action: SupportsIndex) -> Move:
        try:
            index = as_int(action)
        except TypeError:
            index = -1
        if not 0 <= index < self._cells:
            raise IllegalMoveError(
                f"an action is row * cols + col, from 0 to {self._cells - 1}, not {action!r}"
            )
        return Move(_REVEAL, divmod(index, self.rules.cols))

    def _observe(self, game: Game) -> tuple[NDArray[Any], dict[str, Any]]:
        observation = encode(game.position, codes=self.codes)
        hidden = observation == HIDDEN_CHANNEL if self.codes else observation[HIDDEN_CHANNEL]
        info = {"action_mask": hidden.ravel().astype(np.int8), "is_success": game.status is _WON}
        if self.mine_count:
            info["mine_count"] = game.rules.mines
        if self.labels:
            grid = grid_under(game.position)
            truth = truth_of(game.board) if game.board else grid.blank
            info["labels"] = _without_wall(truth, grid) == EXPLODED
        return observation, info


def _rules_from(rules: Rules | str | Mapping[str, Any], **changes: Any) -> Rules:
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
    cells = _without_wall(view_of(position), grid_under(position))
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
    array, rules = np.asarray(observation), _rules_from(rules)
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


def _without_wall(view: bytes, grid: Grid) -> NDArray[np.uint8]:
    """Return a view as a read-only array, shaped (rows, cols)."""
    corner = grid.stride + 1
    return np.ndarray((grid.rows, grid.cols), np.uint8, view, corner, (grid.stride, 1))


_Color = tuple[int, int, int]

_OPEN, _COVERED, _HIT, _LINE = (232, 232, 232), (160, 170, 184), (230, 60, 50), (112, 120, 132)
_BLACK, _RED = (0, 0, 0), (200, 0, 0)
_TILE = 8  # Dots a side: room for a line, a margin and a 5x5 glyph.
_MAX_ZOOM = 4  # Pixels a dot.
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
        _tile(_HIT, _BLACK, "#.#.# .###. ##### .###. #.#.#"),
    ]
)


def frame_of(position: Position, render_mode: str) -> str | NDArray[np.uint8]:
    """Return the position as text, or as RGB pixels shaped (height, width, 3)."""
    if render_mode == "ansi":
        return f"{position}\n"
    grid = grid_under(position)
    zoom = max(1, min(_MAX_ZOOM, _LONG_SIDE // (_TILE * max(grid.rows, grid.cols))))
    tiles = _TILES[_without_wall(view_of(position), grid)]
    dots = tiles.swapaxes(1, 2).reshape(grid.rows * _TILE, grid.cols * _TILE, 3)
    return dots.repeat(zoom, axis=0).repeat(zoom, axis=1)
