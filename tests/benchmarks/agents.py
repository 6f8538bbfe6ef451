"""The cost of a classic Expert game: ``python -m tests.benchmarks.agents GAMES STRATEGY...``."""

import sys
from statistics import mean

from minesweeper import Game, load_strategy, play
from tests.benchmarks.yardstick import CLASSIC, seconds, unit


def main(games, *names):
    print(f"one unit: {1000 * unit():.2f} ms")
    for name in names:
        agent = load_strategy(name)
        costs = [
            seconds(lambda seed=seed, agent=agent: play(Game(CLASSIC, seed=seed), agent)) / unit()
            for seed in range(int(games))
        ]
        print(f"{name}: mean {mean(costs):.1f} units, worst {max(costs):,.0f}, of {games} games")


if __name__ == "__main__":
    main(*sys.argv[1:])
