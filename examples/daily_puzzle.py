"""A puzzle for each day, which gets harder through the week.

Run it with ``python examples/daily_puzzle.py``, or give a date such as ``2027-01-03``.
"""

import argparse
from datetime import date
from random import Random

from minesweeper import INTERMEDIATE
from minesweeper.puzzles import Difficulty, NoGuess, Puzzle
from minesweeper.render import to_text


def daily(day: date) -> Puzzle:
    """Return the day's puzzle: easy from Monday, medium from Thursday and hard at the weekend."""
    rng = Random(day.isoformat())
    grade = list(Difficulty)[day.weekday() * 3 // 7]
    start = rng.choice(INTERMEDIATE.cells())
    return Puzzle(NoGuess(grade)(INTERMEDIATE, start, rng), start)


def iso_date(text: str) -> date:
    """Read a date. Its name is the word that argparse uses for a bad one."""
    return date.fromisoformat(text)


def main() -> None:
    """Print a day's puzzle as a player first sees it, and its code."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("day", nargs="?", type=iso_date, default=date.today(), help="YYYY-MM-DD")
    day = parser.parse_args().day
    puzzle = daily(day)
    assert puzzle.difficulty is not None
    print(f"{day:%A} {day}: {puzzle.difficulty.value}, {len(puzzle.board.mines)} mines\n")
    print(to_text(puzzle.game()))
    print(f"\n{puzzle.code}")


if __name__ == "__main__":
    main()
