"""A strategy of your own, which looks one move ahead. Measure it with:

minesweeper bench examples/custom_strategy.py:two_steps safest --first-click safe --method weighted
"""

from random import Random

from minesweeper import Analysis, Cell, Move, Position, analyze


def two_steps(position: Position, rng: Random) -> list[Move]:
    """Open what is safe, or else the cell likeliest to survive both this guess and the next."""
    odds = analyze(position)
    if odds.safes or not position.started:
        return [Move.reveal(cell) for cell in sorted(odds.safes) or [(0, 0)]]

    def glance(cell: Cell) -> tuple[float, int, Cell]:
        return odds.probability(cell), len(position.rules.neighbors(cell)), cell

    best = max(sorted(position.hidden, key=glance)[:8], key=lambda cell: survivors(odds, cell))
    return [Move.reveal(best, reason="the best two steps", risk=odds.probability(best))]


def survivors(odds: Analysis, cell: Cell) -> float:
    """Return the share of layouts that survive this cell, and then the safest one after it."""
    return sum(
        after.layouts / odds.layouts * (1 - min(map(after.probability, after.position.hidden)))
        for after in odds.outcomes(cell).values()
    )
