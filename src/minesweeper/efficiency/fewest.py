"""The search for the shortest win of a board whose mines are known."""

from collections.abc import Iterator, Sequence
from math import exp
from random import Random

from minesweeper.core.board import Board, uncover
from minesweeper.core.grid import FLAG, HIDDEN
from minesweeper.core.move import Move
from minesweeper.efficiency.chord_set import ChordSet
from minesweeper.efficiency.greedy import GreedyPlay
from minesweeper.efficiency.terrain import Terrain, connected
from minesweeper.helpers.effort import checked_effort

# A round of annealing cools from one temperature, in clicks, to the other in this many sweeps over
# the numbers. Many quick rounds beat a few slow ones, since the best of each is kept.
_HOT, _COLD, _SWEEPS = 0.33, 0.12, 30


def fewest_clicks(board: Board, *, effort: int = 40) -> Sequence[Move]:
    """Return the shortest win found for a board, as reveals, flags and chords.

    It is the best that a search found, and no proof. It is never longer than :func:`zini` says, and
    the same board and effort give the same moves. The time grows in step with the effort and with
    the number of cells.

    >>> from minesweeper import Game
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
    rounds, terrain = checked_effort("effort", effort), Terrain(board)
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
