"""How few clicks a board needs, and the other counts that players judge a board by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush
from math import exp
from random import Random

from minesweeper.core import Board, Move, Position
from minesweeper.core.board import check_is_board, truth_of, uncover
from minesweeper.core.grid import EXPLODED, FLAG, HIDDEN, WALL, grid_of
from minesweeper.core.position import view_of
from minesweeper.core.rules import checked_count

__all__ = ["fewest_clicks", "islands", "openings", "zini"]


class Layout:
    """A board on grid indexes, with its goals: the openings and the isolated numbers.

    An isolated number touches no zero. A board is clear once every goal is open, and 3BV is their
    count. A goal is named by an index at which one click opens it: the isolated number itself, or
    the opening's first zero.
    """

    def __init__(self, board: Board) -> None:
        check_is_board(board)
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
    """
    return len(Layout(board).openings)


def islands(board: Board) -> int:
    """Return how many islands a board has: touching groups of the numbers that touch no zero.

    No opening uncovers these numbers, so each adds one to :attr:`~minesweeper.Board.three_bv`.

    >>> from minesweeper import Board
    >>> from minesweeper.efficiency import islands
    >>> islands(Board(rows=1, cols=7, mines=[(0, 1), (0, 4)]))
    2
    """
    layout = Layout(board)
    return len(connected(layout.isolated, layout.safe_around))


def three_bv_from(board: Board, start: Position, end: Position) -> tuple[int, int]:
    """Return the fewest reveals that clear a board from ``start``, and how many ``end`` has made.

    An opening counts only once all its zeros are open, which a flag on one of them can hold up.
    """
    layout, before, after = Layout(board), view_of(start), view_of(end)
    closed = [index for index in layout.safe if before[index] >= HIDDEN]
    zeros = [index for index in closed if layout.truth[index] == 0]
    cascaded = {near for zero in zeros for near in [zero, *layout.safe_around(zero)]}
    goals = connected(zeros, layout.safe_around) + [[i] for i in closed if i not in cascaded]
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
    """
    return GreedyPlay(Layout(board)).clicks


class GreedyPlay:
    """One whole game by the greedy rule.

    A number's premium is the clicks that its chord saves: the closed goals in its 3x3 block, less
    its unflagged mines, less the chord, less one more if the number must be opened first.
    """

    def __init__(self, layout: Layout) -> None:
        self.clicks = 0
        self.chorded: list[int] = []
        self._layout, self._view = layout, bytearray(layout.grid.blank)
        self._premiums: dict[int, int] = {}
        self._reaching: dict[int, list[int]] = defaultdict(list)
        for number in layout.numbers:
            goals = layout.goals_in_block(number)
            self._premiums[number] = len(goals) - layout.truth[number] - 2
            for goal in goals:
                self._reaching[goal].append(number)
        # Every change of a premium adds an entry, and an outdated one is skipped when it comes up.
        self._queue = [self._entry(number) for number in layout.numbers]
        heapify(self._queue)
        self._play()

    def _play(self) -> None:
        for index in sorted(self._layout.goal_at, key=self._scan_order):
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
        for mine in self._layout.mines_around(number):
            if self._view[mine] == HIDDEN:
                self._view[mine] = FLAG
                self.clicks += 1
                self._adjust(self._layout.safe_around(mine), +1)
        self.clicks += 1
        self.chorded.append(number)
        for near in self._layout.safe_around(number):
            self._open(near)

    def _click(self, index: int) -> None:
        self.clicks += self._view[index] == HIDDEN
        self._open(index)

    def _open(self, index: int) -> None:
        layout = self._layout
        if shown := uncover(self._view, layout.truth, index, layout.grid.around):
            self._adjust([near for near in shown if layout.truth[near]], +1)
            if index in layout.goal_at:
                self._adjust(self._reaching[layout.goal_at[index]], -1)

    def _adjust(self, numbers: list[int], change: int) -> None:
        for number in numbers:
            self._premiums[number] += change
            if self._premiums[number] >= 0:
                heappush(self._queue, self._entry(number))

    def _entry(self, number: int) -> tuple[int, int, int]:
        return -self._premiums[number], self._scan_order(number), number

    def _scan_order(self, index: int) -> int:
        grid = self._layout.grid
        row, col = grid.cells[index]
        return col * grid.rows + row


# The search for the shortest win.
#
# With the mines known, the order of clicks does not matter, only which numbers are chorded. Call
# two chorded numbers linked if they touch, since either chord opens the other number, and link each
# to the openings beside it too. One click then starts a whole *chain* of links, and
#     clicks = chords + mines beside a chord + chains + isolated numbers that no chord opens
# where an opening with no link is a chain by itself. The model is that of qqwref's DOMS solver.

# How far to follow a chain in search of a loop. Longer loops are rare, and missing one only
# misprices a change by a click, while following them would make large boards cost more per cell.
_LONGEST_LOOP = 64


class ChordSet:
    """The numbers to chord, with tables that make a change of one quick to price."""

    def __init__(self, layout: Layout, chorded: Iterable[int] = ()) -> None:
        size = layout.grid.size
        self.chorded: set[int] = set()
        self.links: dict[int, set[int]] = {zeros[0]: set() for zeros in layout.openings}
        """For each number and opening, the chords and openings that it is or would be linked to."""
        self._linkable: dict[int, list[int]] = {}
        # Chords share two kinds of cell: a mine costs a click if any needs it flagged, and an
        # isolated number saves one if any opens it.
        self._shares: dict[int, list[int]] = {}
        self._sharers: dict[int, list[int]] = {}
        self._worth = [1] * size
        for index in layout.isolated:
            self._worth[index] = -1
        self._uses = [0] * size
        self._price = [0] * size
        """What a number's chord adds to the clicks of all the other chords, chains aside."""
        for number in layout.numbers:
            goals = layout.goals_in_block(number)
            openings = [goal for goal in goals if layout.truth[goal] == 0]
            touching = [near for near in layout.safe_around(number) if layout.truth[near]]
            self.links[number] = set(openings)
            self._linkable[number] = touching + openings
            shares = layout.mines_around(number) + [goal for goal in goals if layout.truth[goal]]
            self._shares[number] = shares
            self._price[number] = 1 + sum(self._worth[index] for index in shares)
            for index in shares:
                self._sharers.setdefault(index, []).append(number)
        for number in chorded:
            self.toggle(number)

    def least_rise(self, number: int) -> int:
        """Return a quick lower bound on :meth:`rise`."""
        if number in self.chorded:
            return -self._price[number] - (not self.links[number])
        return self._price[number] + 1 - len(self.links[number])

    def rise(self, number: int) -> int:
        """Return the clicks that toggling a number would add, which is negative for a saving."""
        added = self._price[number] + 1 - self._chains_around(number)
        return -added if number in self.chorded else added

    def toggle(self, number: int) -> None:
        """Chord a number if it is not chorded, and otherwise stop chording it."""
        chorded, price, uses = self.chorded, self._price, self._uses
        chorded ^= {number}
        change = 1 if number in chorded else -1
        for near in self._linkable[number]:
            self.links[near] ^= {number}
        for index in self._shares[number]:
            others = uses[index] - (change < 0)
            uses[index] += change
            # A cell's worth is in the price of a number only while no other chord uses the cell.
            if others < 2:
                shift = change * self._worth[index]
                for sharer in self._sharers[index]:
                    if sharer != number and (not others or sharer in chorded):
                        price[sharer] -= shift

    def interacting(self, number: int) -> list[int]:
        """Return the numbers nearby whose chords change what this one's costs."""
        sharers = [other for index in self._shares[number] for other in self._sharers[index]]
        return sharers + self._linkable[number]

    def _chains_around(self, number: int) -> int:
        """Return how many chains a number's chord joins into one."""
        if len(self.links[number]) < 2:
            return len(self.links[number])
        ends, chains = set(self.links[number]), 0
        while ends:
            chains += 1
            chain = [ends.pop()]
            seen = {number, *chain}
            for member in chain:  # The list grows as we walk it.
                if not ends or len(seen) + len(self.links[member]) > _LONGEST_LOOP:
                    break
                if found := self.links[member] - seen:
                    seen |= found
                    ends -= found
                    chain += found
        return chains


# A round of annealing cools from one temperature, in clicks, to the other in this many sweeps over
# the numbers. Many quick rounds beat a few slow ones, since the best of each is kept.
_HOT, _COLD, _SWEEPS = 0.33, 0.12, 30


def fewest_clicks(board: Board, *, effort: int = 40) -> Sequence[Move]:
    """Return the shortest win found for a board, as reveals, flags and chords.

    It is the best that a search found, and no proof. It is never longer than :func:`zini` says, and
    the same board and effort give the same moves. The time grows in step with the effort and with
    the number of cells.

    >>> from minesweeper import Board, Game
    >>> from minesweeper.efficiency import fewest_clicks
    >>> board = Board(rows=3, cols=3, mines=[(1, 1)])
    >>> game = Game.from_board(board)
    >>> for move in fewest_clicks(board):
    ...     _ = game.apply(move)
    >>> game.status.value, len(game.history)
    ('won', 5)

    Args:
        board: The layout. The first move may be on any cell. With no safe cell there are no moves.
        effort: How many rounds to search for. More never gives a longer win. With 0, it only puts
            the chords of greedy ZiNi in their best order.

    Raises:
        TypeError: If ``board`` is not a :class:`~minesweeper.Board`, or ``effort`` is not an int.
        ValueError: If ``effort`` is negative.
    """
    rounds, layout = checked_count("effort", effort), Layout(board)
    greedy = GreedyPlay(layout).chorded
    best, trial, rng = ChordSet(layout, greedy), ChordSet(layout, greedy), Random(0)
    shortest = list(_moves(layout, best))
    for _ in range(rounds):
        _anneal(trial, layout.numbers, rng)
        if _adopt_gains(best, trial):  # A price can be wrong about a long loop, so count in full.
            shortest = min(shortest, list(_moves(layout, best)), key=len)
    return tuple(shortest)


def _anneal(chords: ChordSet, numbers: list[int], rng: Random) -> None:
    """Toggle numbers by the Metropolis rule: a rise of n clicks passes with chance exp(-n / T)."""
    draw, least_rise = rng.random, chords.least_rise
    for sweep in range(_SWEEPS):
        temperature = _HOT + (_COLD - _HOT) * sweep / _SWEEPS
        one_more = exp(-1 / temperature)
        for number in numbers:
            allowed = 0
            while draw() < one_more:
                allowed += 1
            if least_rise(number) <= allowed and chords.rise(number) <= allowed:
                chords.toggle(number)


def _adopt_gains(best: ChordSet, trial: ChordSet) -> bool:
    """Copy each patch of the board where the trial does no worse, and return whether any gained.

    A trial is seldom better everywhere at once, and on a large board never.
    """
    gained = False
    for patch in connected(sorted(best.chorded ^ trial.chorded), best.interacting):
        rise = 0
        for number in patch:
            rise += best.rise(number)
            best.toggle(number)
        if rise > 0:
            for number in patch:
                best.toggle(number)
        gained |= rise < 0
    return gained


def _moves(layout: Layout, chords: ChordSet) -> Iterator[Move]:
    """Play each chain from one click, and then the isolated numbers that are left."""
    grid, view = layout.grid, bytearray(layout.grid.blank)
    members = [zeros[0] for zeros in layout.openings] + sorted(chords.chorded)
    chains = connected(members, lambda member: sorted(chords.links[member]))
    for index in [member for chain in chains for member in chain] + layout.isolated:
        if uncover(view, layout.truth, index, grid.around):
            yield Move.reveal(grid.cells[index])
        closed = [near for near in layout.safe_around(index) if view[near] == HIDDEN]
        if index in chords.chorded and closed:
            for mine in layout.mines_around(index):
                if view[mine] == HIDDEN:
                    view[mine] = FLAG
                    yield Move.flag(grid.cells[mine])
            yield Move.chord(grid.cells[index])
            for near in closed:
                uncover(view, layout.truth, near, grid.around)
