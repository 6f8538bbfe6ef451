"""Many games at once in NumPy arrays, behind Gymnasium's vector interface."""

import operator
from collections.abc import Mapping, Sequence
from enum import Enum
from reprlib import repr as brief
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from minesweeper.core import BEGINNER, Dealer, FirstClick, Game, Position, Rules, uniform
from minesweeper.core.board import truth_of
from minesweeper.core.grid import EXPLODED, FLAG, HIDDEN, grid_of
from minesweeper.core.position import position_of
from minesweeper.core.rules import checked_count
from minesweeper.env.environment import MinesweeperEnv, frame_of, one_hot
from minesweeper.errors import IllegalMoveError

Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]


class _Batch:
    """The rules again, for many games at once, in which the only move is a reveal.

    Each board is one row of an array, laid out as in :mod:`minesweeper.core.grid`. Every row has
    its own wall, so one flat index names a cell of any board, and a cascade stays on its board.
    """

    def __init__(self, size: int, rules: Rules, dealer: Dealer) -> None:
        self._rules, self._dealer = rules, dealer
        self._grid = grid = grid_of(rules.rows, rules.cols)
        self._around = np.array(grid.around)
        self._blank = np.frombuffer(grid.blank, np.uint8)
        self._index_of = np.flatnonzero(self._blank == HIDDEN)  # Of each action, within a row.
        self._views = np.tile(self._blank, (size, 1))
        self._truths = np.zeros_like(self._views)  # Each view with every cell revealed.
        self._opened = np.zeros(size, np.intp)
        self.lost = np.zeros(size, np.bool_)
        self.seeds: dict[int, int] = {}  # Of the games that do not share the random generator.

    @property
    def won(self) -> Mask:
        """Which games have every safe cell open."""
        safe_cells = len(self._index_of) - self._rules.mines
        won: Mask = (self._opened == safe_cells) & (self._opened > 0)
        return won

    def codes(self) -> NDArray[np.uint8]:
        """Return what the players see, shaped (games, rows, cols). An exploded mine is hidden."""
        return np.minimum(self._without_walls(self._views), HIDDEN)

    def mines(self) -> Mask:
        """Return where the mines are, shaped (games, rows, cols). There are none before a deal."""
        return np.equal(self._without_walls(self._truths), EXPLODED)

    def positions(self) -> list[Position]:
        """Return what the players see, game by game. A win flags the mines, as in any game."""
        views = self._views.copy()
        views[self.won[:, None] & (views == HIDDEN)] = FLAG
        return [position_of(self._rules, view.tobytes()) for view in views]

    def restart(self, games: Mask) -> None:
        """Begin these games anew."""
        self._views[games] = self._blank
        self._truths[games] = self._opened[games] = 0
        self.lost[games] = False

    def reveal(self, games: Indexes, actions: Indexes, rng: np.random.Generator) -> Mask:
        """Reveal one cell in each of these unfinished games, and return which games changed."""
        first = self._opened[games] == 0
        if self._dealer is not uniform or self.seeds:
            for game, action in zip(games[first].tolist(), actions[first].tolist(), strict=True):
                self._truths[game] = self._deal_one(game, action, rng)
        elif first.any():
            self._truths[games[first]] = self._deal_uniformly(actions[first], rng)
        views, truths, width = self._views.ravel(), self._truths.ravel(), self._grid.size
        cells = games * width + self._index_of[actions]
        cells = cells[views[cells] == HIDDEN]
        changed = np.zeros_like(self.lost)
        changed[cells // width] = True
        views[cells] = truths[cells]
        exploded = truths[cells] == EXPLODED
        self.lost[cells[exploded] // width] = True
        opened = self._cascade(cells[~exploded])
        self._opened += np.bincount(opened // width, minlength=len(changed))
        return changed

    def _cascade(self, ring: Indexes) -> Indexes:
        """Spread from the zeros among these open cells, ring by ring, and return every ring."""
        views, truths = self._views.ravel(), self._truths.ravel()
        rings = [ring]
        while len(zeros := ring[truths[ring] == 0]):
            near = (self._around[:, None] + zeros).ravel()
            ring = _distinct(near[views[near] == HIDDEN])
            views[ring] = truths[ring]
            rings.append(ring)
        return np.concatenate(rings)

    def _deal_uniformly(self, first: Indexes, rng: np.random.Generator) -> NDArray[np.uint8]:
        """Return a truth for each first click: the unprotected cells of lowest key are mined."""
        count, each = self._rules.mines, np.arange(len(first))[:, None]
        keys = rng.random((len(first), len(self._index_of)))
        keys[each, self._protected(first)] = 2.0  # Above every key that can be drawn.
        mined = self._index_of[keys.argpartition(count - 1)[:, :count]]
        marks = np.zeros((len(first), self._grid.size), np.uint8)
        marks[each, mined] = 1
        truths = sum((np.roll(marks, step) for step in self._grid.around), np.zeros_like(marks))
        truths[each, mined] = EXPLODED
        return truths

    def _protected(self, first: Indexes) -> Indexes:
        """Return the cells that each first click keeps clear. At an edge, some come twice."""
        rules = self._rules
        reach = {FirstClick.OPENING: [-1, 0, 1], FirstClick.SAFE: [0], FirstClick.UNPROTECTED: []}
        steps = np.array(reach[rules.first_click], np.intp)
        rows = (first[:, None] // rules.cols + steps).clip(0, rules.rows - 1)
        cols = (first[:, None] % rules.cols + steps).clip(0, rules.cols - 1)
        block: Indexes = rows[:, :, None] * rules.cols + cols[:, None, :]
        return block.reshape(len(first), -1)

    def _deal_one(self, index: int, action: int, rng: np.random.Generator) -> NDArray[np.uint8]:
        """Return the truth for one first click, dealt by a game, which checks the dealer's work."""
        seed = self.seeds[index] if index in self.seeds else int(rng.integers(2**63))
        game = Game(self._rules, seed=seed, dealer=self._dealer)
        game.reveal(divmod(action, self._rules.cols))
        assert game.board is not None
        return np.frombuffer(truth_of(game.board), np.uint8)

    def _without_walls(self, boards: NDArray[np.uint8]) -> NDArray[np.uint8]:
        grid = self._grid
        rows = boards[:, grid.stride + 1 : -grid.stride]
        return rows.reshape(-1, grid.rows, grid.stride)[:, :, : grid.cols]


def _distinct(indexes: Indexes) -> Indexes:
    """Do as ``numpy.unique``, which takes several times as long on small arrays."""
    indexes = np.sort(indexes)
    is_new = np.ones(len(indexes), np.bool_)
    is_new[1:] = indexes[1:] != indexes[:-1]
    return indexes[is_new]


_NEXT_STEP, _SAME_STEP, _DISABLED = "NextStep", "SameStep", "Disabled"
# From Gymnasium 1.1, wrappers look for a member of this enum. 1.0 lacks it, and looks for nothing.
_AutoresetMode = getattr(gymnasium.vector, "AutoresetMode", str)


class MinesweeperVectorEnv(gymnasium.vector.VectorEnv[NDArray[Any], ArrayLike, NDArray[Any]]):
    """Many games in NumPy arrays, many times as fast as a vector of :class:`MinesweeperEnv`.

    Observations, rewards and the entries of ``info`` are those of :class:`MinesweeperEnv`, with
    one more axis in front, for the game.

    >>> from minesweeper.env import MinesweeperVectorEnv
    >>> envs = MinesweeperVectorEnv(3, "expert", codes=True)
    >>> observations, info = envs.reset(seed=1)
    >>> observations, rewards, terminated, truncated, info = envs.step([0, 93, 479])
    >>> observations.shape, info["action_mask"].shape, rewards.tolist()
    ((3, 16, 30), (3, 480), [0.1, 0.1, 0.1])

    Args:
        num_envs: How many games are played at once.
        rules: As for :class:`MinesweeperEnv`.
        max_episode_steps: An episode is truncated after this many steps. By default, never.
        autoreset_mode: When a finished game gives way to a new one, as a member of Gymnasium's
            ``AutoresetMode`` or its value. With ``"NextStep"``, the next step does it: that step
            ignores the game's action and pays 0. With ``"SameStep"``, the last step does it, and
            puts what it would have returned in ``info["final_obs"]`` and ``info["final_info"]``.
            With ``"Disabled"``, only :meth:`reset` does.
        settings: The other arguments of :class:`MinesweeperEnv`, which raise the same errors. Any
            ``dealer`` but ``uniform`` deals one game at a time, at its usual speed.
    """

    metadata = MinesweeperEnv.metadata | {"autoreset_mode": _AutoresetMode(_NEXT_STEP)}

    def __init__(
        self,
        num_envs: int,
        rules: Rules | str | Mapping[str, Any] = BEGINNER,
        *,
        max_episode_steps: int | None = None,
        autoreset_mode: Enum | str = _NEXT_STEP,
        **settings: Any,
    ) -> None:
        self._single = single = MinesweeperEnv(rules, **settings)  # It holds the settings.
        self._mode = getattr(autoreset_mode, "value", autoreset_mode)
        if self._mode not in (_NEXT_STEP, _SAME_STEP, _DISABLED):
            raise ValueError(
                f"an autoreset mode is NextStep, SameStep or Disabled, not {autoreset_mode!r}"
            )
        self.num_envs = checked_count("num_envs", num_envs, 1)
        self._max_steps = np.inf
        if max_episode_steps is not None:
            self._max_steps = checked_count("max_episode_steps", max_episode_steps, 1)
        self._batch = _Batch(self.num_envs, single.rules, single.dealer)
        self._steps, self._masked = np.zeros((2, self.num_envs), np.intp)
        self._generators: dict[int, np.random.Generator] = {}  # Of games with a seed of their own.
        self._was_reset = False
        self.metadata = self.metadata | {"autoreset_mode": _AutoresetMode(self._mode)}
        self.render_mode = single.render_mode
        self.single_action_space = single.action_space
        self.single_observation_space = single.observation_space
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Start new games, and return the observations and ``info``.

        Args:
            seed: With the actions, it fixes these games and all that follow. Given one number, the
                games share a random generator, so a board depends on the other games too. Given
                a list, each game gets the boards that :class:`MinesweeperEnv` deals from its seed,
                which is slower.
            options: ``{"reset_mask": mask}`` restarts only the games that a boolean array marks.

        Raises:
            ValueError: If there is any other option, or a list of seeds has the wrong length.
        """
        others = dict(options or {})
        games = np.asarray(others.pop("reset_mask", np.ones(self.num_envs, np.bool_)))
        if others:
            raise ValueError(f'the only option is "reset_mask", but reset got {brief(others)}')
        if games.shape != (self.num_envs,) or games.dtype != np.bool_:
            raise ValueError(f"a reset_mask has one boolean for each game, not {brief(games)}")
        self._seed(seed, games)
        self._restart(games)
        self._was_reset = True
        return self._observe(games)

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[Any], NDArray[np.float64], Mask, Mask, dict[str, Any]]:
        """Reveal a cell in each game, and return what :meth:`MinesweeperEnv.step` does, batched.

        Raises:
            IllegalMoveError: If the actions are outside the action space, or a game is over while
                autoreset is disabled. Nothing changes.
        """
        self._check_reset()
        cells, batch, pays = self._checked(actions), self._batch, self._single.rewards
        over = np.logical_or(*self._endings())
        if self._mode == _DISABLED and over.any():
            raise IllegalMoveError(
                f"game {over.argmax()} is over, and autoreset is disabled: call "
                'reset(options={"reset_mask": terminated | truncated})'
            )
        playing = np.flatnonzero(~over)
        changed = batch.reveal(playing, cells[playing], self.np_random)
        self._steps += 1
        self._masked += ~changed
        self._restart(over)
        rewards = np.select(
            [over, ~changed, batch.lost, batch.won],
            [0.0, pays.masked, pays.loss, pays.win],
            default=pays.safe,
        )
        terminated, truncated = self._endings()
        final = self._finish(terminated | truncated) if self._mode == _SAME_STEP else {}
        observations, info = self._observe(np.ones(self.num_envs, np.bool_))
        return observations, rewards, terminated, truncated, info | final

    def action_masks(self) -> Mask:
        """Return which actions are on hidden cells, shaped (games, actions)."""
        self._check_reset()
        return np.equal(self._batch.codes(), HIDDEN).reshape(self.num_envs, -1)

    def render(self) -> tuple[Any, ...] | None:
        """Return what each player sees, as text or as an RGB array; None without a render mode."""
        if self.render_mode is None:
            return None
        self._check_reset()
        return tuple(frame_of(position, self.render_mode) for position in self._batch.positions())

    def call(self, name: str) -> tuple[Any, ...]:
        """Return each game's value of a method or attribute of :class:`MinesweeperEnv`.

        Args:
            name: ``"action_masks"``, ``"render"``, ``"render_mode"``, ``"action_space"``,
                ``"observation_space"``, ``"metadata"`` or ``"spec"``.

        Raises:
            AttributeError: For any other name.
        """
        if name in ("action_masks", "render"):
            values = getattr(self, name)()
            return (None,) * self.num_envs if values is None else tuple(values)
        if name in ("action_space", "observation_space"):
            return (getattr(self, f"single_{name}"),) * self.num_envs
        if name in ("render_mode", "metadata", "spec"):
            return (getattr(self, name),) * self.num_envs
        raise AttributeError(
            f"the batched games have no {name!r}: for a vector of single environments, "
            'pass vectorization_mode="sync" to make_vec'
        )

    get_attr = call

    def _seed(self, seed: Any, games: Mask) -> None:
        if np.ndim(seed) == 0:
            super().reset(seed=seed)
            if seed is not None:
                self._generators.clear()
                self._batch.seeds.clear()
        elif len(seed) != self.num_envs:
            raise ValueError(f"give one seed, or one for each of the {self.num_envs} games")
        else:
            self._generators |= {
                game: seeding.np_random(operator.index(seed[game]))[0]
                for game in np.flatnonzero(games).tolist()
                if seed[game] is not None
            }

    def _check_reset(self) -> None:
        if not self._was_reset:
            raise ResetNeeded("there are no games yet: call reset() first")

    def _checked(self, actions: ArrayLike) -> Indexes:
        try:
            cells = np.asarray(actions)
        except ValueError:  # The rows differ in length.
            cells = np.asarray(actions, object)
        if cells.shape != (self.num_envs,) or cells.dtype.kind not in "iu":
            raise IllegalMoveError(
                f"a step takes one whole number for each game, shaped ({self.num_envs},), "
                f"not {cells.dtype} shaped {cells.shape}"
            )
        count = self._single.rules.rows * self._single.rules.cols
        if (outside := (cells < 0) | (cells >= count)).any():
            raise IllegalMoveError(
                f"an action is row * cols + col, from 0 to {count - 1}, "
                f"but game {outside.argmax()} got {cells[outside][0]}"
            )
        return cells.astype(np.intp)

    def _endings(self) -> tuple[Mask, Mask]:
        """Return which games are terminated, and which are truncated."""
        truncated = (self._masked >= self._single.max_masked) | (self._steps >= self._max_steps)
        return self._batch.won | self._batch.lost, truncated

    def _restart(self, games: Mask) -> None:
        self._batch.restart(games)
        self._steps[games] = self._masked[games] = 0
        for game, generator in self._generators.items():
            if games[game]:
                self._batch.seeds[game] = int(generator.integers(2**63))

    def _finish(self, over: Mask) -> dict[str, Any]:
        """Restart these games, and return their last observations as Gymnasium's vectors do."""
        if not over.any():
            return {}
        codes = self._batch.codes()
        final = np.full(self.num_envs, None)
        for game, observation in zip(np.flatnonzero(over), self._encoded(codes[over]), strict=True):
            final[game] = observation
        info = _with_masks(
            {"final_obs": final, "final_info": _with_masks(self._info(codes), over)}, over
        )
        self._restart(over)
        return info

    def _observe(self, games: Mask) -> tuple[NDArray[Any], dict[str, Any]]:
        codes = self._batch.codes()
        return self._encoded(codes), _with_masks(self._info(codes), games)

    def _encoded(self, codes: NDArray[np.uint8]) -> NDArray[Any]:
        return codes if self._single.codes else one_hot(codes)

    def _info(self, codes: NDArray[np.uint8]) -> dict[str, Any]:
        mask = (codes == HIDDEN).reshape(self.num_envs, -1).view(np.int8)
        info = {"action_mask": mask, "is_success": self._batch.won}
        if self._single.mine_count:
            info["mine_count"] = np.full(self.num_envs, self._single.rules.mines)
        if self._single.labels:
            info["labels"] = self._batch.mines()
        return info


def _with_masks(info: dict[str, Any], games: Mask) -> dict[str, Any]:
    """Add Gymnasium's ``_key`` beside each ``key``, to say for which games it holds."""
    return info | {f"_{key}": games.copy() for key in info}
