"""The cost of a classic Expert game: ``python -m tests.benchmarks.agents GAMES SEED STRATEGY``.

One strategy a run, since a second would find the first one's odds cached.
"""

import sys

from minesweeper import benchmark, load_strategy
from tests.benchmarks.yardstick import CLASSIC, unit


def main(games, seed, name):
    print(f"one unit: {1000 * unit():.2f} ms")
    report = benchmark({name: load_strategy(name)}, CLASSIC, games=int(games), seed=int(seed))
    standing = report.strategies[name]
    print(report)
    print(f"mean {standing.seconds_per_game / unit():.1f} units a game")
    print(f"worst {standing.slowest_seconds / unit():,.0f} units")


if __name__ == "__main__":
    main(*sys.argv[1:])
