"""A strategy of your own, which looks one move ahead. Measure it with:

minesweeper bench examples/custom_strategy.py:two_steps safest --first-click safe --method weighted
"""

from random import Random

from minesweeper import Analysis, Cell, ExactStrategy, Move


def best_two_steps(odds: Analysis, rng: Random) -> Move:
    """Guess the cell that is the likeliest to survive both this guess and the next."""
    risks, rules = odds.probabilities, odds.position.rules
    promising = sorted(risks, key=lambda cell: (risks[cell], len(rules.neighbors(cell))))[:8]
    best = max(promising, key=lambda cell: survivors(odds, cell))
    return Move.reveal(best, reason="the best two steps")


def survivors(odds: Analysis, cell: Cell) -> float:
    """Return the share of layouts that survive this cell, and then the safest one after it."""
    return sum(
        after.layouts / odds.layouts * safety(after) for after in odds.outcomes(cell).values()
    )


def safety(odds: Analysis) -> float:
    """Return the chance of surviving the safest move, or 1 if the game is won."""
    lowest = min(odds.probabilities.values(), default=1.0)
    return 1 - lowest if lowest < 1 else 1.0


two_steps = ExactStrategy(best_two_steps)
