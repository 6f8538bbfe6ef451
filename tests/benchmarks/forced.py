"""``safest``, but taking forced 50/50s first: ``bench tests/benchmarks/forced.py:agent safest``."""

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget
from minesweeper.guessers.fifty_fifty import coin_flips, forced_guess
from minesweeper.strategies.exact import next_moves
from minesweeper.strategies.safest import safest_guess


def choose(analysis):
    flips = coin_flips(analysis, Budget(DEFAULT_BUDGET))
    return forced_guess(analysis, flips) or safest_guess(analysis)


def agent(position, rng):
    return next_moves(position, choose)
