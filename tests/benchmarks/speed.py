"""The speed of the rules and of exact odds: ``python -m tests.benchmarks.speed``."""

import tracemalloc
from contextlib import suppress

from minesweeper import Game, Position, Rules, TooComplexError, analyze, load_strategy, play
from minesweeper.analysis import clues, components, indexed_odds
from tests.benchmarks.yardstick import CLASSIC, guess_positions, seconds, unit
from tests.oracle import lattice


def clear_caches():
    components._cache.clear()
    clues.settle.cache_clear()
    indexed_odds._last_count.cache_clear()
    clues.first_step.cache_clear()


def cold_odds(position):
    clear_caches()
    with suppress(TooComplexError):
        return analyze(position).safes  # This needs the odds of every cell.


def megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def report(name, work):
    print(f"{name:<44}{seconds(work) / unit():>9,.0f} units{megabytes(work):>7,.0f} MB")


def seconds_a_cell(side, games):
    """`safest` on square boards with 12% mines."""
    rules, agent = (
        Rules(rows=side, cols=side, mines=side * side * 12 // 100),
        load_strategy("safest"),
    )
    boards = [Game(rules, seed=seed) for seed in range(games)]
    spent = seconds(lambda: [play(game, agent) for game in boards])
    return spent / sum(len(game.position.numbers()) for game in boards)


def main():
    print(f"one unit: {1000 * unit():.2f} ms")
    positions = guess_positions()
    cold = seconds(lambda: [cold_odds(position) for position in positions]) / len(positions)
    print(f"{'cold odds of an Expert position':<44}{cold / unit():>9.2f} units")
    agent = load_strategy("safest")
    game = seconds(lambda: [play(Game(CLASSIC, seed=seed), agent) for seed in range(1000)]) / 1000
    print(f"{'a classic Expert game of safest':<44}{game / unit():>9.2f} units")
    growth = seconds_a_cell(70, 40) / seconds_a_cell(22, 400)
    print(f"{'time a cell, 70x70 over 22x22':<44}{growth:>9.2f}")

    empty = Rules(rows=500, cols=500, mines=10)
    report("one click opens 500x500/10", lambda: Game(empty, seed=1).reveal((250, 250)))
    one_clue = Position(Rules(rows=300, cols=300, mines=18_000), {(150, 150): 1})
    report("300x300/18000 with one clue", lambda: cold_odds(one_clue))
    for rows, cols in (16, 30), (30, 16):
        lattices = [lattice(rows, cols, 99, seed) for seed in range(10)]
        worst = max(lattices, key=lambda position: seconds(lambda: cold_odds(position)))
        report(f"the worst of 10 lattices, {cols}x{rows}/99", lambda p=worst: cold_odds(p))
    hopeless = lattice(100, 100, 2000, 0)
    report("giving up on a 100x100/2000 lattice", lambda: cold_odds(hopeless))


if __name__ == "__main__":
    main()
