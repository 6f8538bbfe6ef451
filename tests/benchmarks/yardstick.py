"""The unit of every speed figure: ms-toollib's mean time on Expert positions that need a guess."""

from functools import cache
from random import Random
from time import process_time

import ms_toollib

from minesweeper import EXPERT, FirstClick, Game, Safest, Status

CLASSIC = EXPERT.with_first_click(FirstClick.SAFE)


def as_grid(position):
    """The position as ms-toollib takes it: 0 to 8 are open, and 10 is hidden."""
    return position.to_grid(hidden=10)


@cache
def guess_positions(games=300):
    """Each position where `safest` has to guess, in the classic Expert games of seeds from 0."""
    positions, agent, rng = [], Safest(), Random(0)
    for seed in range(games):
        game = Game(CLASSIC, seed=seed)
        while game.status is Status.PLAYING:
            moves = agent(game.position, rng)
            if moves[-1].risk:
                positions.append(game.position)
            for move in moves:
                if game.status is Status.PLAYING:
                    game.apply(move)
    return positions


def seconds(work):
    """The CPU time of one call."""
    start = process_time()
    work()
    return process_time() - start


@cache
def unit():
    """One unit, in seconds."""
    grids = [as_grid(position) for position in guess_positions()]
    return seconds(lambda: [ms_toollib.cal_probability_onboard(g, 99) for g in grids]) / len(grids)
