"""Why two numbers are compared outside ``logic``: ``python -m tests.benchmarks.pairwise``.

Each copy is timed beside the inference rules doing the same job.
"""

from minesweeper import KnowledgeBase, analyze
from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget
from minesweeper.analysis.clues import settle
from minesweeper.coach.proof import Goal, inferred_deductions, shortest_proof
from minesweeper.logic import all_mines, all_safe, overlap_bounds
from tests.benchmarks.hints import hints_of_a_game
from tests.benchmarks.yardstick import seconds


def goal_in(position):
    odds = analyze(position)
    return Goal(position, odds.safes, odds.safes, odds.mines, granted=frozenset())


def by_rules(goal):
    KnowledgeBase.from_position(goal.position, [all_safe, all_mines, overlap_bounds]).infer()


JOBS = {
    "analysis/clues.py, to settle cells": (lambda goal: settle(goal.position), by_rules),
    "coach/proof.py, to find a proof": (
        lambda goal: shortest_proof(goal, Budget(DEFAULT_BUDGET)),
        lambda goal: inferred_deductions(goal, Budget(DEFAULT_BUDGET)),
    ),
}


def main():
    hints = [advice for seed in range(3) for advice in hints_of_a_game(seed) if advice.steps]
    goals = [goal_in(advice.position) for advice in hints]
    for name, ways in JOBS.items():
        times = [[seconds(lambda way=way, goal=goal: way(goal)) for way in ways] for goal in goals]
        own, rules = map(sum, zip(*times, strict=True))
        print(f"{name}: {rules / own:.1f} times as fast as the rules, on {len(goals)} positions")


if __name__ == "__main__":
    main()
