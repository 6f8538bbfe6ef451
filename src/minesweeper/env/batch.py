"""The rules of the game again, for many boards at once in NumPy arrays.

Each board is one row of an array, laid out as in :mod:`minesweeper.core.grid`. Every row brings
its own wall, so one flat index names a cell of any board, and a cascade never leaves its board.
"""

import numpy as np
from numpy.typing import NDArray

from minesweeper.core.board import Dealer, truth_of, uniform
from minesweeper.core.game import Game
from minesweeper.core.grid import EXPLODED, FLAG, HIDDEN, grid_of
from minesweeper.core.position import Position, position_of
from minesweeper.core.rules import FirstClick, Rules

Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Batch:
    """Games under the same rules, in which the only move is a reveal."""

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
        if first.any():
            deal = self._deal_uniformly if self._dealer is uniform else self._ask_dealer
            self._truths[games[first]] = deal(actions[first], rng)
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

    def _ask_dealer(self, first: Indexes, rng: np.random.Generator) -> NDArray[np.uint8]:
        """Return a truth for each first click, by way of a game, which checks the dealer's work."""
        truths = []
        for action in first.tolist():
            game = Game(self._rules, seed=int(rng.integers(2**63)), dealer=self._dealer)
            game.reveal(divmod(action, self._rules.cols))
            assert game.board is not None
            truths.append(np.frombuffer(truth_of(game.board), np.uint8))
        return np.stack(truths)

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
