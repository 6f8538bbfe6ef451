"""What weighted games gain on Expert, and what they cost.

Run ``python -m tests.benchmarks.weighted [STRATEGY]``.
"""

import argparse
from time import process_time

from minesweeper import EXPERT, FirstClick, benchmark, load_strategy


def measure(name, rules, games, seed, method):
    start = process_time()
    report = benchmark({name: load_strategy(name)}, rules, games=games, seed=seed, method=method)
    seconds, standing = (process_time() - start) / games, report.strategies[name]
    print(
        f"  {method:8}  {standing.win_rate:.2%} ({standing.low:.2%} to {standing.high:.2%}), "
        f"variance {standing.variance:.4f}, {1000 * seconds:.1f} CPU ms a game"
    )
    return standing.variance, seconds


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("strategy", nargs="?", default="safest")
    parser.add_argument("--games", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for first_click in (FirstClick.SAFE, FirstClick.OPENING):
        rules = EXPERT.with_first_click(first_click)
        print(f"{args.strategy}, {rules}, {args.games:,} games, seed {args.seed}")
        plain, weighted = (
            measure(args.strategy, rules, args.games, args.seed, method)
            for method in ("plain", "weighted")
        )
        variance, cost = (after / before for before, after in zip(plain, weighted, strict=True))
        print(f"  {variance:.3f} of the variance (aim: 0.333), {cost:.2f} times the cost")


if __name__ == "__main__":
    main()
