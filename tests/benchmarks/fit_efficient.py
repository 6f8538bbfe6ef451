"""Tune the efficient agent's weights: ``python -m tests.benchmarks.fit_efficient PAIRS SEED``.

It plays each classic Expert board twice, with the weights nudged one way and the opposite way, and
steps towards the better. The agent wins the boards that ``lookahead`` wins, so the rest are
skipped. A pair is very noisy: telling a gain of 0.1 points takes tens of thousands.
"""

import sys
from itertools import count, islice
from random import Random

import attrs

from minesweeper import Game, Lookahead, play
from minesweeper.strategies.efficient import Efficient, Weights
from tests.benchmarks.yardstick import CLASSIC

NUDGE = 0.08  # Larger shows more through the noise, but favours weights that merely bear noise.
STEP = 0.003  # The share of a nudge that is kept, for each point of efficiency that it gained.


def efficiency(weights, seed):
    game = Game(CLASSIC, seed=seed)
    play(game, Efficient(Weights(**weights)))
    return 100 * game.board.three_bv / len(game.history)


def main(pairs, seed):
    rng, weights = Random(seed), attrs.asdict(Weights())
    seeds = (rng.getrandbits(48) for _ in count())
    winnable = (seed for seed in seeds if play(Game(CLASSIC, seed=seed), Lookahead()).won)
    for board_seed in islice(winnable, pairs):
        nudges = {name: rng.gauss(0, NUDGE) for name in weights}
        up, down = (
            efficiency({name: weights[name] + sign * nudges[name] for name in weights}, board_seed)
            for sign in (1, -1)
        )
        for name in weights:
            weights[name] += STEP * (up - down) * nudges[name]
    for name, value in weights.items():
        print(f"{name}: float = {value:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
