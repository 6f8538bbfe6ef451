"""The game behind Gymnasium's interface."""

from math import isfinite
from numbers import Real
from operator import index as as_int
from typing import Any, SupportsIndex

import attrs
import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from minesweeper.core.board import Dealer, uniform
from minesweeper.core.game import Game, engine_of
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Status
from minesweeper.core.rules import BEGINNER, Rules
from minesweeper.env.frames import frame_of
from minesweeper.env.observation import CHANNELS, HIDDEN_CHANNEL, encode
from minesweeper.errors import IllegalMoveError

# Looking up an enum's member is slow before Python 3.12, and every step needs these.
_PLAYING, _WON, _REVEAL = Status.PLAYING, Status.WON, Action.REVEAL


def _finite(reward: float) -> float:
    if not isinstance(reward, Real) or not isfinite(reward):
        raise ValueError(f"a reward is a finite number, not {reward!r}")
    return float(reward)


@attrs.frozen(kw_only=True)
class Rewards:
    """What a step pays. Each step earns exactly one of the four."""

    win: float = attrs.field(default=1.0, converter=_finite)
    """For opening the last safe cell."""
    loss: float = attrs.field(default=-1.0, converter=_finite)
    """For revealing a mine."""
    safe: float = attrs.field(default=0.1, converter=_finite)
    """For any other reveal of a hidden cell, however many cells it opens."""
    masked: float = attrs.field(default=-0.1, converter=_finite)
    """For choosing a cell that is already open, which changes nothing."""


class MinesweeperEnv(gymnasium.Env[NDArray[np.float32], SupportsIndex]):
    """One game an episode. Action ``row * cols + col`` reveals that cell.

    An observation is :func:`encode` of the position. ``info`` holds ``action_mask``, an int8 array
    with 1 for each hidden cell, and ``is_success``, which is true once the game is won.

    >>> env = MinesweeperEnv()
    >>> observation, info = env.reset(seed=1)
    >>> observation, reward, terminated, truncated, info = env.step(40)
    >>> reward, terminated, int(info["action_mask"][40])
    (0.1, False, 0)

    Args:
        rules: The size, mine count and first-click rule.
        rewards: What a step pays. By default, ``Rewards()``.
        dealer: Places the mines.
        max_masked: An episode is truncated when it has had this many masked actions, so an agent
            that obeys the mask is never cut short. By default, the number of cells.
        render_mode: ``"ansi"`` for text, ``"rgb_array"`` for pixels, or None.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        rules: Rules = BEGINNER,
        *,
        rewards: Rewards | None = None,
        dealer: Dealer = uniform,
        max_masked: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if not isinstance(rules, Rules):
            raise TypeError(f"rules are Rules, such as EXPERT, not {rules!r}")
        if not isinstance(rewards, Rewards | None):
            raise TypeError(f"rewards are Rewards, such as Rewards(safe=0), not {rewards!r}")
        if not callable(dealer):
            raise TypeError(f"a dealer is a function, such as no_guess, not {dealer!r}")
        if max_masked is not None and not (
            isinstance(max_masked, SupportsIndex) and max_masked > 0
        ):
            raise ValueError(f"max_masked is a whole number from 1, not {max_masked!r}")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"a render mode is ansi or rgb_array, not {render_mode!r}")
        self._rules, self._dealer = rules, dealer
        self._rewards = rewards or Rewards()
        self._cells = rules.rows * rules.cols
        self._max_masked = as_int(max_masked or self._cells)
        self._masked = 0
        self._game: Game | None = None
        self.render_mode = render_mode
        self.action_space = gymnasium.spaces.Discrete(self._cells)
        self.observation_space = gymnasium.spaces.Box(0, 1, (CHANNELS, rules.rows, rules.cols))

    @property
    def game(self) -> Game:
        """The episode's game, to log or review. It knows the mines, so keep it from the agent."""
        if self._game is None:
            raise ResetNeeded("there is no game yet: call reset() first")
        return self._game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """Start a game, and return the observation and ``info``.

        A seed fixes this game and all that follow it. There are no options.
        """
        if options:
            raise ValueError(f"reset takes no options, but got {options!r}")
        super().reset(seed=seed)
        deal = int(self.np_random.integers(2**63))
        self._game, self._masked = Game(self._rules, seed=deal, dealer=self._dealer), 0
        return self._observe(self._game)

    def step(
        self, action: SupportsIndex
    ) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        """Reveal a cell, and return the observation, reward, terminated, truncated and ``info``.

        Raises:
            IllegalMoveError: If the action is outside the action space, or the game is over.
                Nothing changes.
        """
        game, rewards = self.game, self._rewards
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
        return observation, reward, status is not _PLAYING, self._masked >= self._max_masked, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions are on hidden cells, under the name that sb3-contrib looks for."""
        return np.asarray(encode(self.game.position)[HIDDEN_CHANNEL].ravel(), np.bool_)

    def render(self) -> Any:
        """Return what the player sees, as text or as an RGB array; None without a render mode."""
        if self.render_mode is None:
            return None
        position = self.game.position
        return f"{position}\n" if self.render_mode == "ansi" else frame_of(position)

    def _move(self, action: SupportsIndex) -> Move:
        try:
            index = as_int(action)
        except TypeError:
            index = -1
        if not 0 <= index < self._cells:
            raise IllegalMoveError(
                f"an action is row * cols + col, from 0 to {self._cells - 1}, not {action!r}"
            )
        return Move(_REVEAL, divmod(index, self._rules.cols))

    @staticmethod
    def _observe(game: Game) -> tuple[NDArray[np.float32], dict[str, Any]]:
        observation = encode(game.position)
        mask = observation[HIDDEN_CHANNEL].ravel().astype(np.int8)
        return observation, {"action_mask": mask, "is_success": game.status is _WON}
