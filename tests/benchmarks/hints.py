"""The length and cost of hints, over whole Expert games played by hints alone, with no flags.

The target: 99% of texts have at most 240 characters, and none has over 400. A guess that would
lose is taken back and a safe cell opened in its place, so that every game is played to its end.

    python -m tests.benchmarks.hints [GAMES [FIRST_SEED]]
"""

import sys
from collections import Counter
from random import Random
from statistics import median
from time import process_time

from minesweeper import EXPERT, Game, Status, hint


def hints_of_a_game(seed):
    game, rng = Game(EXPERT, seed=seed), Random(seed)
    while game.status is Status.PLAYING:
        advice = hint(game.position)
        yield advice
        if game.apply(advice.move).status is Status.LOST:
            game.undo()
            game.reveal(rng.choice(sorted(game.position.hidden - game.board.mines)))


def main(games=100, first_seed=2027):
    lengths, steps, kinds, start = [], Counter(), Counter(), process_time()
    for seed in range(first_seed, first_seed + games):
        for advice in hints_of_a_game(seed):
            lengths.append(len(advice.text))
            steps[min(len(advice.steps), 6)] += 1
            kinds[advice.kind.value] += 1
    milliseconds = (process_time() - start) * 1000 / len(lengths)
    short = sum(length <= 240 for length in lengths) / len(lengths)
    print(f"{len(lengths):,} hints in {games} games from seed {first_seed}")
    print(f"{milliseconds:.1f} ms each")
    print(f"characters: median {median(lengths):.0f}, most {max(lengths)}; {short:.2%} within 240")
    print("steps, up to 6 or more:", dict(sorted(steps.items())))
    print("kinds:", dict(kinds.most_common()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
