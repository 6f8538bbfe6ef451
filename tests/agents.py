"""Small strategies for the tests, at the top level so that workers can import them."""

import os
import signal
from functools import cache
from random import SystemRandom

from minesweeper import Move, Rules, analyze, load_strategy, solve_endgame
from minesweeper.playing import strategy_rng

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


def segfaulting(position, rng):
    """Crash the interpreter in game 2 of seed 0, and in no earlier one."""
    if rng.getstate() == strategy_rng(2).getstate():
        os.kill(os.getpid(), signal.SIGSEGV)
    return top_left(position, rng)


def own_chance(position, rng):
    return [Move.reveal(SystemRandom().choice(sorted(position.hidden)))]


class Remote:
    """Counts its calls and can be cut off, so it says who it is."""

    identity = "remote, version 1"

    def __init__(self):
        self.calls, self.down = 0, False

    def __call__(self, position, rng):
        self.calls += 1
        if self.down:
            raise ConnectionError("no route")
        return top_left(position, rng)
