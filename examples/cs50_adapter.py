"""Play your own ``MinesweeperAI`` from CS50's AI course, and find its first unsound conclusion.

    python examples/cs50_adapter.py path/to/your/minesweeper.py

Do not copy this file into your project's folder: your ``minesweeper.py`` would hide the library.
Nothing here solves the assignment. Your conclusions are only compared with the exact odds.
"""

import argparse
import random
import runpy
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Protocol

from minesweeper import (
    Cell,
    FirstClick,
    Game,
    MinesweeperError,
    Move,
    Position,
    Rules,
    analyze,
    benchmark,
    load_strategy,
    play,
)


class MinesweeperAI(Protocol):
    """What the assignment asks for. It is built as ``MinesweeperAI(height=..., width=...)``."""

    mines: set[Cell]
    safes: set[Cell]

    def add_knowledge(self, cell: Cell, count: int) -> None:
        """Learn that a cell is open and touches this many mines."""

    def make_safe_move(self) -> Cell | None:
        """Return a cell that is known to be safe and is not yet played, if there is one."""

    def make_random_move(self) -> Cell | None:
        """Return a cell that is neither played nor a known mine, if there is one."""


class UnsoundError(Exception):
    """The AI concluded something that does not follow from what it was told."""


class Adapter:
    """A ``MinesweeperAI`` class as a strategy. With ``audit``, an unsound conclusion raises."""

    def __init__(self, ai_class: Callable[..., MinesweeperAI], *, audit: bool = False) -> None:
        self.ai_class, self.audit = ai_class, audit
        self.ai: MinesweeperAI | None = None
        self.told: dict[Cell, int] = {}

    def fresh(self) -> "Adapter":
        """Start each game with an AI that knows nothing."""
        return Adapter(self.ai_class, audit=self.audit)

    def __call__(self, position: Position, rng: random.Random, /) -> Sequence[Move]:
        """Tell the AI of each newly opened cell, then ask for a safe move or else a random one."""
        rules = position.rules
        # The assignment draws from the shared generator: seed it, so that a game can be replayed.
        outer_state = random.getstate()
        random.seed(rng.random())
        try:
            ai = self.ai = self.ai or self.ai_class(height=rules.rows, width=rules.cols)
            for cell, count in position.numbers().items():
                if cell not in self.told:
                    self.told[cell] = count
                    ai.add_knowledge(cell, count)
                    self._check(rules, f"add_knowledge({cell}, {count})", ai.safes, ai.mines)
            if (move := ai.make_safe_move()) is not None:
                self._check(rules, "make_safe_move()", {move}, set())
                return [Move.reveal(move, reason="make_safe_move", risk=0)]
            if (move := ai.make_random_move()) is not None:
                return [Move.reveal(move, reason="make_random_move", at_random=True)]
            return []
        finally:
            random.setstate(outer_state)

    def _check(self, rules: Rules, call: str, safes: set[Cell], mines: set[Cell]) -> None:
        if not self.audit:
            return
        known = Position(rules, self.told)
        for fault in unsound_claims(known, safes, mines):
            raise UnsoundError(
                f"After {call}, the AI holds that {fault}.\n"
                f"It had been told this (H is hidden; cells are (row, column), from 0):\n\n{known}"
            )


def unsound_claims(known: Position, safes: set[Cell], mines: set[Cell]) -> Iterator[str]:
    """Describe each claim that some fitting layout of mines contradicts."""
    odds, on_board = analyze(known), set(known.rules.cells())
    for cells, claim, needed in ((safes, "safe", 0), (mines, "a mine", 1)):
        for cell in sorted(cells):
            if cell not in on_board:
                yield f"{cell} is {claim}, but that cell is off the board"
            elif (risk := odds.probability(cell)) != needed:
                yield f"{cell} is {claim}, but its chance of being a mine is {risk:.1%}"


def first_unsound(ai_class: Callable[..., MinesweeperAI], rules: Rules, games: int) -> str | None:
    """Play until the AI concludes something unsound, and describe it."""
    for seed in range(games):
        try:
            play(Game(rules, seed=seed), Adapter(ai_class, audit=True))
        except UnsoundError as error:
            return f"Unsound in game {seed}. {error}"
    return None


def main(argv: Sequence[str] | None = None) -> int:
    """Audit the AI and, if it is sound, compare it with the library's sentence agent."""
    parser = argparse.ArgumentParser(description="Test your CS50 MinesweeperAI.")
    parser.add_argument("file", type=Path, help="your minesweeper.py")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--rows", type=int, default=8)
    parser.add_argument("--cols", type=int, default=8)
    parser.add_argument("--mines", type=int, default=8)
    args = parser.parse_args(argv)
    if not args.file.is_file():
        parser.error(f"there is no file {args.file}")
    sys.path.append(str(args.file.parent))  # For any modules of your own that it imports.
    ai_class = runpy.run_path(str(args.file)).get("MinesweeperAI")
    if ai_class is None:
        parser.error(f"{args.file} defines no MinesweeperAI")
    try:
        # As in the assignment, the first click can lose.
        rules = Rules(
            rows=args.rows, cols=args.cols, mines=args.mines, first_click=FirstClick.UNPROTECTED
        )
        with redirect_stdout(StringIO()):  # Debugging prints would bury the findings.
            fault = first_unsound(ai_class, rules, args.games)
            players = {"yours": Adapter(ai_class), "knowledge": load_strategy("knowledge")}
            report = None if fault else benchmark(players, rules, games=args.games)
    except MinesweeperError as error:
        parser.error(str(error))
    print(fault or f"No unsound conclusion in {args.games} games.\n\n{report}")
    return 1 if fault else 0


if __name__ == "__main__":
    sys.exit(main())
