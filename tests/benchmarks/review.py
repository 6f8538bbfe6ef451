"""The time to read and review an Expert game. The target is at most 1,000 units.

It also gives the size of the games' web pages, whose target is under 1 MB.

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
        games = [lucky_game(seed) for seed in range(GAMES)]
        costs = [seconds(partial(review, game)) / unit() for game in games]
        print(f"{GAMES} won games: mean {sum(costs) / GAMES:.0f} units, worst {max(costs):.0f}")
        print(f"largest page: {max(len(review(game).to_html()) for game in games) / 1000:.0f} kB")


if __name__ == "__main__":
    main(sys.argv[1:])
