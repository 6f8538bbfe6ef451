"""How a benchmark scales: the speed-up on two workers, and memory against games played.

Run ``python -m tests.benchmarks.workers`` on a machine with two idle cores. Unix only, as peak
memory is read with ``resource``.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from minesweeper import EXPERT, Move, Rules, benchmark, load_strategy

LEAST_SPEED_UP = 1.8
MOST_GROWTH = 1.1


def speed_up(games):
    """Return the median of three ratios of wall time, with the start of the workers included."""
    agents = {"safest": load_strategy("safest")}

    def timed(workers):
        start = perf_counter()
        report = benchmark(agents, EXPERT, games=games, seed=1, workers=workers)
        return perf_counter() - start, report

    ratios = []
    for _ in range(3):
        (two, shared), (one, alone) = timed(2), timed(1)
        assert shared == alone
        print(f"{games:,} Expert games: {one:.2f} s on one worker, {two:.2f} s on two")
        ratios.append(one / two)
    return median(ratios)


def one_click(position, rng):
    return [Move.reveal((0, 0), risk=0)]


def print_peak_memory(games, out):
    rules = Rules(rows=1, cols=1, mines=0)  # The quickest game there is.
    benchmark({"one click": one_click}, rules, games=games, workers=2, out=out)
    whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    peak = max(resource.getrusage(who).ru_maxrss for who in whose)
    print(peak / (2**20 if sys.platform == "darwin" else 2**10))


def peak_megabytes(games, out):
    """Return the largest process's peak in a new run, which resumes from the file."""
    code = f"import {__spec__.name} as w; w.print_peak_memory({games}, {str(out)!r})"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def memory_growth(games):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "games.jsonl")
        few, many = peak_megabytes(games // 20, out), peak_megabytes(games, out)
        resumed = peak_megabytes(games, out)
    print(f"peak memory: {few:.1f} MB for {games // 20:,} games, {many:.1f} MB for {games:,}")
    print(f"peak memory: {resumed:.1f} MB to read {games:,} games back")
    return max(many, resumed) / few


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--games", type=int, default=5_000, help="for the speed-up")
    parser.add_argument("--memory-games", type=int, default=1_000_000)
    args = parser.parse_args()
    growth, ratio = memory_growth(args.memory_games), speed_up(args.games)
    print(f"memory grew {growth:.2f} times (at most {MOST_GROWTH})")
    print(f"two workers are {ratio:.2f} times as fast (at least {LEAST_SPEED_UP})")
    return 0 if ratio >= LEAST_SPEED_UP and growth <= MOST_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
