"""What a benchmark adds to the cost of playing its games, with the two interleaved."""

from collections import Counter
from time import process_time

from minesweeper import EXPERT, Game, benchmark, load_strategy, play

CLASSIC = EXPERT.with_first_click("safe")
GAMES_PER_ROUND = 10


def measure(name, rounds):
    agent, seconds = load_strategy(name), Counter()

    def bare(seed):
        for number in range(GAMES_PER_ROUND):
            play(Game(CLASSIC, seed=seed * 10**9 + number), agent)

    def refereed(seed):
        benchmark({name: agent}, CLASSIC, games=GAMES_PER_ROUND, seed=seed)

    for seed in range(rounds):
        bare(seed)  # So that each way finds the same caches.
        for way in (bare, refereed):
            start = process_time()
            way(seed)
            seconds[way] += process_time() - start
    each = 1000 * seconds[bare] / rounds / GAMES_PER_ROUND
    ratio = seconds[refereed] / seconds[bare]
    print(f"{name}: {each:.2f} ms to play, {ratio:.2f} times as long refereed")


if __name__ == "__main__":
    for name, rounds in (("random", 20), ("basic", 15), ("safest", 20), ("lookahead", 20)):
        measure(name, rounds)
