"""The time to read and review an Expert game. The target is at most 1,000 units.

With a replay's path, it times that file. Without, it times games of the `basic` agent that are
spared their mines, so that each is long and full of poor guesses.
"""

import sys
from functools import partial
from random import Random

from minesweeper import Game, Status, load_strategy, review
from minesweeper.formats import read_replay
from tests.benchmarks.yardstick import CLASSIC, seconds, unit


def lucky_game(seed):
    game, agent, rng = Game(CLASSIC, seed=seed), load_strategy("basic"), Random(seed)
    while game.status is Status.PLAYING:
        for move in agent(game.position, rng):
            if game.status is Status.PLAYING and game.apply(move).status is Status.LOST:
                game.undo()
    return game


def main(paths):
    print(f"1 unit = {unit() * 1000:.2f} ms")
    for path in paths:
        print(f"{path}: {seconds(lambda path=path: review(read_replay(path))) / unit():.0f} units")
    if not paths:
        costs = [seconds(partial(review, lucky_game(seed))) / unit() for seed in range(20)]
        print(f"20 won games: mean {sum(costs) / len(costs):.0f} units, worst {max(costs):.0f}")


if __name__ == "__main__":
    main(sys.argv[1:])
