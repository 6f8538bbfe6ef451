"""Exact odds on hexagons and on a torus. The game is ours, and the library does the counting."""

from collections.abc import Mapping
from random import Random

from minesweeper import Sentence, analyze_sentences

Place = tuple[int, ...]
Grid = Mapping[Place, set[Place]]
"""Every cell, with its neighbours."""


def hexagons(radius: int) -> Grid:
    """Return a hexagon of hexagons. Each has three coordinates, which add up to 0."""
    span = range(-radius, radius + 1)
    cells = [(q, r, -q - r) for q in span for r in span if abs(q + r) <= radius]

    def touch(one: Place, other: Place) -> bool:
        return max(abs(a - b) for a, b in zip(one, other, strict=True)) == 1

    return {cell: {other for other in cells if touch(cell, other)} for cell in cells}


def torus(rows: int, cols: int) -> Grid:
    """Return a rectangle whose edges wrap around."""
    steps = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
    return {
        (row, col): {((row + down) % rows, (col + across) % cols) for down, across in steps}
        for row in range(rows)
        for col in range(cols)
    }


def play(grid: Grid, mine_count: int, rng: Random) -> tuple[bool, list[float]]:
    """Play one game with a safe start, and return whether it was won and each guess's risk."""
    start, *others = grid
    mines = set(rng.sample(others, mine_count))
    hidden, to_open = set(grid), {start}
    numbers: dict[Place, int] = {}
    risks: list[float] = []
    while to_open.isdisjoint(mines):
        hidden -= to_open
        numbers |= {cell: len(grid[cell] & mines) for cell in sorted(to_open)}
        if len(hidden) == mine_count:
            return True, risks
        clues = [Sentence(grid[cell] & hidden, number) for cell, number in numbers.items()]
        odds = analyze_sentences(clues, total=Sentence(hidden, mine_count))
        to_open = set(odds.safes)
        if not to_open:
            guess = min(odds.probabilities, key=odds.probability)
            to_open = {guess}
            risks.append(odds.probability(guess))
    return False, risks


def main() -> None:
    """Play some games on each grid."""
    for name, grid in (("91 hexagons", hexagons(5)), ("a 9x9 torus", torus(9, 9))):
        games = [play(grid, 12, Random(seed)) for seed in range(20)]
        wins, guesses = sum(won for won, _ in games), sum(len(risks) for _, risks in games)
        print(f"{name}, 12 mines: won {wins} of {len(games)} games, with {guesses} guesses")


if __name__ == "__main__":
    main()
