"""A board as the counts of clicks see it, on grid indexes."""

from collections.abc import Callable, Iterable
from functools import cached_property

from minesweeper.core.board import Board, truth_of
from minesweeper.core.grid import EXPLODED, WALL, grid_of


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
