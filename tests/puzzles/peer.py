"""Clearing and grading a board by means that share no logic with the dealer.

One and two numbers are read by trying every way to fill their cells. Anything harder is left to
ms-toollib's odds, or on a tiny board to a list of all its layouts.
"""

from functools import cache
from itertools import combinations

import ms_toollib

from minesweeper import Game, Status
from minesweeper.puzzles import Difficulty
from tests.benchmarks.yardstick import as_grid
from tests.oracle import layouts


def peer_safes(position):
    risks, _ = ms_toollib.cal_probability_onboard(as_grid(position), position.rules.mines)
    return [(row, col) for row, col in position.hidden if risks[row][col] == 0]


def brute_force_safes(position):
    return position.hidden.difference(*layouts(position))


def peer_clears(board, first, safes_in=peer_safes):
    """Whether opening only the cells that have no risk at all wins the game."""
    game = Game.from_board(board)
    game.reveal(first)
    return _clears(game, safes_in)


def peer_grade(board, first, safes_in=peer_safes):
    """The first grade whose steps clear the board, or None."""
    game, mines = Game.from_board(board), set()
    game.reveal(first)
    for grade, groups_of in ((Difficulty.EASY, _singles), (Difficulty.MEDIUM, _pairs)):
        while game.status is Status.PLAYING and _step(game, mines, groups_of):
            pass
        if game.status is Status.WON:
            return grade
    return Difficulty.HARD if _clears(game, safes_in) else None


def _clears(game, safes_in):
    while game.status is Status.PLAYING and (safes := safes_in(game.position)):
        _open(game, safes)
    return game.status is Status.WON


def _open(game, cells):
    for cell in cells:
        if game.status is Status.PLAYING:
            game.reveal(cell)


def _step(game, mines, groups_of):
    """Settle what each group of numbers settles on its own, and return whether any did."""
    position, clues = game.position, []
    for cell, number in position.clues():
        around = position.hidden.intersection(position.rules.neighbors(cell))
        if around - mines:
            clues.append((around - mines, number - len(around & mines)))
    found = [_agreed(group) for group in groups_of(clues)]
    for safes, proved in found:
        _open(game, safes)
        mines |= proved
    return any(safes or proved for safes, proved in found)


def _singles(clues):
    return [(clue,) for clue in clues]


def _pairs(clues):
    return _singles(clues) + [(a, b) for a, b in combinations(clues, 2) if a[0] & b[0]]


@cache
def _agreed(group):
    """The cells that are safe, and those that are mines, in every filling of these clues."""
    fillings, seen = [frozenset()], frozenset()
    for cells, need in group:
        fillings = [
            filling.union(more)
            for filling in fillings
            if (lacking := need - len(filling & cells)) >= 0
            for more in combinations(cells - seen, lacking)
        ]
        seen |= cells
    return seen.difference(*fillings), seen.intersection(*fillings)
