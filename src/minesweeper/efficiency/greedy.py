"""Greedy ZiNi: the clicks of a player who sees the mines and always takes the best chord."""

from collections import defaultdict
from heapq import heapify, heappop, heappush

from minesweeper.core.board import Board, uncover
from minesweeper.core.grid import FLAG, HIDDEN
from minesweeper.efficiency.terrain import Terrain


def zini(board: Board) -> int:
    """Return a board's greedy ZiNi, the usual estimate of how few clicks clear it with chords.

    A player who sees the mines keeps chording the number that saves the most clicks, counting its
    flags. When every chord would lose clicks, they open one cell. Ties go to the first cell, column
    by column, so a board and its mirror image can differ.

    >>> board = Board(rows=3, cols=3, mines=[(1, 1)])
    >>> board.three_bv, zini(board)
    (8, 5)

    Raises:
        TypeError: If ``board`` is not a :class:`~minesweeper.Board`.
    """
    return GreedyPlay(Terrain(board)).clicks


class GreedyPlay:
    """One whole game by the greedy rule.

    A number's premium is the clicks that its chord saves: the closed goals in its 3x3 block, less
    its unflagged mines, less the chord, less one more if the number must be opened first.
    """

    def __init__(self, terrain: Terrain) -> None:
        self.clicks = 0
        self.chorded: list[int] = []
        self._terrain, self._view = terrain, bytearray(terrain.grid.blank)
        self._premiums: dict[int, int] = {}
        self._reaching: dict[int, list[int]] = defaultdict(list)
        for number in terrain.numbers:
            goals = terrain.goals_in_block(number)
            self._premiums[number] = len(goals) - terrain.truth[number] - 2
            for goal in goals:
                self._reaching[goal].append(number)
        # Every change of a premium adds an entry, and an outdated one is skipped when it comes up.
        self._queue = [self._entry(number) for number in terrain.numbers]
        heapify(self._queue)
        self._play()

    def _play(self) -> None:
        for index in sorted(self._terrain.goal_at, key=self._scan_order):
            while (number := self._best_number()) is not None:
                self._chord(number)
            self._click(index)

    def _best_number(self) -> int | None:
        """Return the first number with the highest premium, unless that is negative."""
        while self._queue and self._queue[0][0] <= 0:
            entry = heappop(self._queue)
            if entry == self._entry(number := entry[-1]):
                return number
        return None

    def _chord(self, number: int) -> None:
        self._click(number)
        for mine in self._terrain.mines_around(number):
            if self._view[mine] == HIDDEN:
                self._view[mine] = FLAG
                self.clicks += 1
                self._adjust(self._terrain.safe_around(mine), +1)
        self.clicks += 1
        self.chorded.append(number)
        for near in self._terrain.safe_around(number):
            self._open(near)

    def _click(self, index: int) -> None:
        self.clicks += self._view[index] == HIDDEN
        self._open(index)

    def _open(self, index: int) -> None:
        terrain = self._terrain
        if shown := uncover(self._view, terrain.truth, index, terrain.grid.around):
            self._adjust([near for near in shown if terrain.truth[near]], +1)
            if index in terrain.goal_at:
                self._adjust(self._reaching[terrain.goal_at[index]], -1)

    def _adjust(self, numbers: list[int], change: int) -> None:
        for number in numbers:
            self._premiums[number] += change
            if self._premiums[number] >= 0:
                heappush(self._queue, self._entry(number))

    def _entry(self, number: int) -> tuple[int, int, int]:
        return -self._premiums[number], self._scan_order(number), number

    def _scan_order(self, index: int) -> int:
        grid = self._terrain.grid
        row, col = grid.cells[index]
        return col * grid.rows + row
