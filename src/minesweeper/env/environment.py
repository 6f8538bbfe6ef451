"""One game behind Gymnasium's interface."""

from collections.abc import Mapping
from operator import index as as_int
from reprlib import repr as brief
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from minesweeper.core.board import Board, Dealer, uniform
from minesweeper.core.game import Game, engine_of
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Status
from minesweeper.core.rules import BEGINNER, FirstClick, Rules, checked_count
from minesweeper.env.observation import (
    HIDDEN_CHANNEL,
    RENDER_MODES,
    Rewards,
    check_settings,
    encode,
    labels_of,
    rendered,
    rewards_from,
    rules_from,
    space_of,
)
from minesweeper.errors import IllegalMoveError, RulesError

# Looking up an enum's member is slow before Python 3.12, and every step needs these.
_PLAYING, _WON, _REVEAL = Status.PLAYING, Status.WON, Action.REVEAL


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

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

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
        check_settings(dealer, render_mode, codes=codes, mine_count=mine_count, labels=labels)
        self._rules = rules_from(rules, rows=rows, cols=cols, mines=mines, first_click=first_click)
        self._rewards, self._dealer = rewards_from(rewards), dealer
        self._cells = cells = self._rules.rows * self._rules.cols
        max_masked = cells if max_masked is None else max_masked
        self._max_masked = checked_count("max_masked", max_masked, 1)
        self._codes, self._mine_count, self._labels = codes, mine_count, labels
        self._masked = 0
        self._game: Game | None = None
        self.render_mode = render_mode
        self.action_space = gymnasium.spaces.Discrete(cells)
        self.observation_space = space_of(self._rules, codes=codes)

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
        game = self._game_on(options["board"]) if options else None
        super().reset(seed=seed)
        if game is None:
            game = Game(self._rules, seed=int(self.np_random.integers(2**63)), dealer=self._dealer)
        self._game, self._masked = game, 0
        return self._observe(game)

    def step(self, action: SupportsIndex) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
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
        """Return which actions are on hidden cells, under the name that sb3-contrib looks for.

        The wrappers of ``gymnasium.make`` do not pass it on: call ``env.unwrapped.action_masks()``.
        """
        return np.asarray(encode(self.game.position, codes=True).ravel() == HIDDEN_CHANNEL)

    def render(self) -> Any:
        """Return what the player sees, as text or as an RGB array; None without a render mode."""
        return rendered(self.game.position, self.render_mode) if self.render_mode else None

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

    def _game_on(self, board: Board) -> Game:
        game, rules = Game.from_board(board), self._rules
        if (board.rows, board.cols) != (rules.rows, rules.cols):
            raise RulesError(
                f"the board is {board.rows}x{board.cols}, but the environment's spaces are for "
                f"{rules.rows}x{rules.cols}: make one with the board's rows and cols"
            )
        return game

    def _observe(self, game: Game) -> tuple[NDArray[Any], dict[str, Any]]:
        observation = encode(game.position, codes=self._codes)
        hidden = observation == HIDDEN_CHANNEL if self._codes else observation[HIDDEN_CHANNEL]
        info = {"action_mask": hidden.ravel().astype(np.int8), "is_success": game.status is _WON}
        if self._mine_count:
            info["mine_count"] = game.rules.mines
        if self._labels:
            info["labels"] = labels_of(game)
        return observation, info
