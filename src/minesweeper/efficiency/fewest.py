"""The search for the shortest win of a board whose mines are known."""

from collections.abc import Iterable, Iterator, Sequence
from math import exp
from random import Random

from minesweeper.core.board import Board, uncover
from minesweeper.core.grid import FLAG, HIDDEN
from minesweeper.core.move import Move
from minesweeper.core.rules import checked_count
from minesweeper.efficiency.counts import GreedyPlay, Terrain, connected

# A choice of numbers to chord, and what each change to it costs in clicks.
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

    def __init__(self, terrain: Terrain, chorded: Iterable[int] = ()) -> None:
        size = terrain.grid.size
        self.chorded: set[int] = set()
        self.links: dict[int, set[int]] = {zeros[0]: set() for zeros in terrain.openings}
        """For each number and opening, the chords and openings that it is or would be linked to."""
        self._linkable: dict[int, list[int]] = {}
        # Chords share two kinds of cell: a mine costs a click if any needs it flagged, and an
        # isolated number saves one if any opens it.
        self._shares: dict[int, list[int]] = {}
        self._sharers: dict[int, list[int]] = {}
        self._worth = [1] * size
        for index in terrain.isolated:
            self._worth[index] = -1
        self._uses = [0] * size
        self._price = [0] * size
        """What a number's chord adds to the clicks of all the other chords, chains aside."""
        for number in terrain.numbers:
            goals = terrain.goals_in_block(number)
            openings = [goal for goal in goals if terrain.truth[goal] == 0]
            touching = [near for near in terrain.safe_around(number) if terrain.truth[near]]
            self.links[number] = set(openings)
            self._linkable[number] = touching + openings
            shares = terrain.mines_around(number) + [goal for goal in goals if terrain.truth[goal]]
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

    def bound_up_with(self, number: int) -> list[int]:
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
    rounds, terrain = checked_count("effort", effort), Terrain(board)
    greedy = GreedyPlay(terrain).chorded
    best, trial, rng = ChordSet(terrain, greedy), ChordSet(terrain, greedy), Random(0)
    shortest = list(_moves(terrain, best))
    for _ in range(rounds):
        _anneal(trial, terrain.numbers, rng)
        if _adopt_gains(best, trial):  # A price can be wrong about a long loop, so count in full.
            shortest = min(shortest, list(_moves(terrain, best)), key=len)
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
    for patch in connected(sorted(best.chorded ^ trial.chorded), best.bound_up_with):
        rise = 0
        for number in patch:
            rise += best.rise(number)
            best.toggle(number)
        if rise > 0:
            for number in patch:
                best.toggle(number)
        gained |= rise < 0
    return gained


def _moves(terrain: Terrain, chords: ChordSet) -> Iterator[Move]:
    """Play each chain from one click, and then the isolated numbers that are left."""
    grid, view = terrain.grid, bytearray(terrain.grid.blank)
    members = [zeros[0] for zeros in terrain.openings] + sorted(chords.chorded)
    chains = connected(members, lambda member: sorted(chords.links[member]))
    for index in [member for chain in chains for member in chain] + terrain.isolated:
        if uncover(view, terrain.truth, index, grid.around):
            yield Move.reveal(grid.cells[index])
        closed = [near for near in terrain.safe_around(index) if view[near] == HIDDEN]
        if index in chords.chorded and closed:
            for mine in terrain.mines_around(index):
                if view[mine] == HIDDEN:
                    view[mine] = FLAG
                    yield Move.flag(grid.cells[mine])
            yield Move.chord(grid.cells[index])
            for near in closed:
                uncover(view, terrain.truth, near, grid.around)
