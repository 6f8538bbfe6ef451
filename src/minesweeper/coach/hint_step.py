"""The parts of a hint that a front end can read without reading its English."""

from enum import Enum

import attrs

from minesweeper.core.grid import Cell


class HintKind(str, Enum):
    """What a hint, or one of its steps, rests on. It equals its value."""

    FIRST_CLICK = "first click"
    """No cell is open yet."""
    WRONG_FLAG = "wrong flag"
    """A flagged cell is safe. The hint's steps show why."""
    ONE_NUMBER = "one number"
    """Numbers that are read one at a time."""
    COMPARISON = "comparison"
    """Numbers that share cells and must be compared, as in a pattern."""
    MINE_COUNT = "mine count"
    """The number of mines on the whole board."""
    FULL_ANALYSIS = "full analysis"
    """No layout that fits has a mine there, but the inference rules cannot show it."""
    FIFTY_FIFTY = "forced 50/50"
    """A guess at even odds, which no later clue can settle."""
    GUESS = "guess"
    """Any other guess with an exact risk."""
    ESTIMATE = "estimate"
    """A guess with a rough risk, as the position is too complex for exact odds."""

    def __str__(self) -> str:
        return str(self.value)


@attrs.frozen(kw_only=True)
class HintStep:
    """One step of a hint's proof: these numbers show that so many of these cells are mines.

    It may take for granted the steps before it, and the hint's flagged :attr:`~Hint.mines`. It
    prints as its text.
    """

    kind: HintKind
    """``ONE_NUMBER``, ``COMPARISON``, ``MINE_COUNT`` or ``FULL_ANALYSIS``."""
    cells: frozenset[Cell]
    """The hidden cells that it draws a conclusion about."""
    count: int
    """How many of them are mines. It is none or all, except on the way to a longer comparison."""
    clues: frozenset[Cell]
    """The open cells whose numbers it uses."""
    text: str
    """The step as one sentence."""

    def __str__(self) -> str:
        return self.text
