"""Small strategies for the tests, at the top level so that workers can import them."""

import os
from functools import cache

from minesweeper import Move, Rules, analyze, load_strategy, solve_endgame

SMALL = Rules(rows=5, cols=5, mines=5)
SAFEST = load_strategy("safest")


def top_left(position, rng):
    return [Move.reveal(min(position.hidden))]


def by_lot(position, rng):
    return [Move.reveal(rng.choice(sorted(position.hidden)))]


def perfect(position, rng):
    """Play a tiny board as well as it can be played, from a corner."""
    return [_best_move(position)]


@cache
def _best_move(position):
    cell = solve_endgame(position).cell if position.started else (0, 0)
    return Move.reveal(cell, risk=analyze(position).probability(cell))


def flaky(position, rng):
    if rng.random() < 0.1:
        raise LookupError("lost my place")
    return SAFEST(position, rng)


def crashing(position, rng):
    os._exit(3)
