"""Counts of a board's openings, islands and 3BV, and of its clicks by greedy ZiNi."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from heapq import heapify, heappop, heappush

from minesweeper.core.board import Board, truth_of, uncover
from minesweeper.core.grid import EXPLODED, FLAG, HIDDEN, WALL, grid_of
from minesweeper.core.position import Position, view_of


class Terrain:
    """The goals of a board: its openings, and the isolated numbers, which touch no zero.

    A board is clear once every goal is open, and 3BV is the count of them. A goal is named by
    an index at which one click opens it: the isolated number itself, or the opening's first zero.
    """

    def __init__(self, board: Board) -> None:
        if not isinstance(board, Board):
            raise TypeError(
                "expected a Board, such as game.board once a cell is open, "
                f"not {type(board).__name__}"
            )
        self.grid = grid = grid_of(board.rows, board.cols)
        self.truth = truth = bytes(
            WALL if blank == WALL else code
            for blank, code in zip(grid.blank, truth_of(board), strict=True)
        )
        """A number, EXPLODED or WALL for each index."""
        self.safe = [index for index, code in enumerate(truth) if code < EXPLODED]
        self.openings = connected([i for i in self.safe if truth[i] == 0], self.safe_around)
        """The zeros of each opening."""
        self.goal_at = {zero: zeros[0] for zeros in self.openings for zero in zeros}
        """The goal that a click on a cell opens. A number at an opening's edge has none."""
        self.isolated = [
            index
            for index in self.safe
            if truth[index] and all(truth[index + step] for step in grid.around)
        ]
        self.goal_at.update((index, index) for index in self.isolated)

    @cached_property
    def numbers(self) -> list[int]:
        """The safe cells that touch a mine, which are the ones that can be chorded."""
        return [index for index in self.safe if self.truth[index]]

    def safe_around(self, index: int) -> list[int]:
        """Return the neighbours that hold no mine."""
        return [index + step for step in self.grid.around if self.truth[index + step] < EXPLODED]

    def mines_around(self, index: int) -> list[int]:
        """Return the neighbours that hold a mine."""
        return [index + step for step in self.grid.around if self.truth[index + step] == EXPLODED]

    def goals_in_block(self, index: int) -> list[int]:
        """Return the goals that are open once a number has been opened and chorded."""
        block = [index, *self.safe_around(index)]
        return sorted({self.goal_at[near] for near in block if near in self.goal_at})


def connected(indexes: Iterable[int], around: Callable[[int], Iterable[int]]) -> list[list[int]]:
    """Return the indexes in connected groups, each in an order that follows the connections."""
    order = list(indexes)
    left, groups = set(order), []
    for first in order:
        if first in left:
            left.remove(first)
            group = [first]
            for index in group:  # The list grows as we walk it.
                for near in around(index):
                    if near in left:
                        left.remove(near)
                        group.append(near)
            groups.append(group)
    return groups


def openings(board: Board) -> int:
    """Return how many openings a board has: groups of zeros that touch, at a corner or a side.

    One click opens a whole opening, with the numbers at its edge.

    >>> from minesweeper import Board
    >>> from minesweeper.efficiency import openings
    >>> openings(Board(rows=1, cols=7, mines=[(0, 3)]))
    2

    Raises:
        TypeError: If ``board`` is not a :class:`~minesweeper.Board`.
    """
    return len(Terrain(board).openings)


def islands(board: Board) -> int:
    """Return how many islands a board has: touching groups of the numbers that touch no zero.

    No opening uncovers these numbers, so each adds one to :attr:`~minesweeper.Board.three_bv`.

    >>> from minesweeper import Board
    >>> from minesweeper.efficiency import islands
    >>> islands(Board(rows=1, cols=7, mines=[(0, 1), (0, 4)]))
    2

    Raises:
        TypeError: If ``board`` is not a :class:`~minesweeper.Board`.
    """
    terrain = Terrain(board)
    return len(connected(terrain.isolated, terrain.safe_around))


def three_bv_from(board: Board, start: Position, end: Position) -> tuple[int, int]:
    """Return the fewest reveals that clear a board from ``start``, and how many ``end`` has made.

    An opening counts only once all its zeros are open, which a flag on one of them can hold up.
    """
    terrain, before, after = Terrain(board), view_of(start), view_of(end)
    closed = [index for index in terrain.safe if before[index] >= HIDDEN]
    zeros = [index for index in closed if terrain.truth[index] == 0]
    cascaded = {near for zero in zeros for near in [zero, *terrain.safe_around(zero)]}
    goals = connected(zeros, terrain.safe_around) + [[i] for i in closed if i not in cascaded]
    return len(goals), sum(all(after[index] < HIDDEN for index in goal) for goal in goals)


def zini(board: Board) -> int:
    """Return a board's greedy ZiNi, the usual estimate of how few clicks clear it with chords.

    A player who sees the mines keeps chording the number that saves the most clicks, counting its
    flags. When every chord would lose clicks, they open one cell. Ties go to the first cell, column
    by column, so a board and its mirror image can differ.

    >>> from minesweeper import Board
    >>> from minesweeper.efficiency import zini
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
