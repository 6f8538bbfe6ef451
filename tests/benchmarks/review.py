"""The time to read and review an Expert game. The target is at most 1,000 units.

With paths, it times those replays. Without, it times games of the `basic` agent in which a guess
that would lose is swapped for a lucky one, so that each is long and full of poor guesses.

    python -m tests.benchmarks.review [REPLAY...]
"""

import sys
from functools import partial
from random import Random

from minesweeper import Game, Status, load_strategy, review
from minesweeper.formats import read_replay
from tests.benchmarks.yardstick import CLASSIC, seconds, unit

GAMES = 20


def lucky_game(seed):
    game, agent, rng = Game(CLASSIC, seed=seed), load_strategy("basic"), Random(seed)
    while game.status is Status.PLAYING:
        for move in agent(game.position, rng):
            if game.status is Status.PLAYING and game.apply(move).status is Status.LOST:
                game.undo()
                game.reveal(rng.choice(sorted(game.position.hidden - game.board.mines)))
    return game


def main(paths):
    print(f"1 unit = {unit() * 1000:.2f} ms")
    for path in paths:
        print(f"{path}: {seconds(lambda path=path: review(read_replay(path))) / unit():.0f} units")
    if not paths:
        costs = [seconds(partial(review, lucky_game(seed))) / unit() for seed in range(GAMES)]
        print(f"{GAMES} won games: mean {sum(costs) / GAMES:.0f} units, worst {max(costs):.0f}")


if __name__ == "__main__":
    main(sys.argv[1:])
