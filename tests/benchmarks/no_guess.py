"""The cost of a no-guess board from a random first click. ms-toollib then clears each one."""

from random import Random
from statistics import median
from time import process_time

from minesweeper import EXPERT, Rules, no_guess
from tests.benchmarks.yardstick import unit
from tests.puzzles.peer import peer_clears

BOARDS = 100
TARGETS = {
    EXPERT: 30,
    Rules(rows=20, cols=30, mines=130): 300,
    Rules(rows=16, cols=30, mines=170): 3_000,
}


def main():
    print(f"1 unit = {unit() * 1000:.2f} ms; seeds 0 to {BOARDS - 1}")
    for rules, target in TARGETS.items():
        costs, cleared = [], 0
        for seed in range(BOARDS):
            rng = Random(seed)
            first = rng.choice(rules.cells())
            start = process_time()
            board = no_guess(rules, first, rng)
            costs.append((process_time() - start) / unit())
            cleared += peer_clears(board, first)
        print(
            f"{rules.cols}x{rules.rows}/{rules.mines}: median {median(costs):.1f} units "
            f"(target {target:,}), worst {max(costs):.0f}; ms-toollib cleared {cleared}"
        )


if __name__ == "__main__":
    main()
