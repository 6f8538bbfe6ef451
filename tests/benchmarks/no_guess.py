"""The cost of a no-guess board from a random first click. An independent solver grades each one."""

from collections import Counter
from random import Random
from statistics import median
from time import process_time

from minesweeper import BEGINNER, EXPERT, INTERMEDIATE, Rules, no_guess
from minesweeper.puzzles import Difficulty, NoGuess
from tests.benchmarks.yardstick import unit
from tests.puzzles.peer import peer_grade

BOARDS, SEED = 100, 2027
EVIL = Rules(rows=20, cols=30, mines=130)
DENSE = Rules(rows=16, cols=30, mines=170)
TARGETS = {
    (no_guess, EXPERT): 30,
    (no_guess, EVIL): 300,
    (no_guess, DENSE): 3_000,
    (NoGuess("easy"), EXPERT): 30,
    (NoGuess("medium"), EXPERT): 30,
    (NoGuess("hard"), EXPERT): 300,
}


def measure(dealer, rules):
    rng, costs, grades = Random(SEED), [], Counter()
    for _ in range(BOARDS):
        first = rng.choice(rules.cells())
        start = process_time()
        board = dealer(rules, first, rng)
        costs.append((process_time() - start) / unit())
        grade = peer_grade(board, first)
        grades[grade.value if grade else "with a guess"] += 1
    target = f" (target {TARGETS[dealer, rules]:,})" if (dealer, rules) in TARGETS else ""
    print(
        f"{getattr(dealer, '__name__', dealer)} on {rules.cols}x{rules.rows}/{rules.mines}: "
        f"median {median(costs):.1f} units{target}, worst {max(costs):.0f}; "
        + ", ".join(f"{count} {grade}" for grade, count in grades.most_common())
    )


def main():
    print(f"1 unit = {unit() * 1000:.2f} ms; {BOARDS} boards a line, seed {SEED}")
    for rules in (EXPERT, EVIL, DENSE):
        measure(no_guess, rules)
    for rules in (BEGINNER, INTERMEDIATE, EXPERT, EVIL):
        for difficulty in Difficulty:
            measure(NoGuess(difficulty), rules)


if __name__ == "__main__":
    main()
