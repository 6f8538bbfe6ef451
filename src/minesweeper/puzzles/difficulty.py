"""The grades of a puzzle."""

from enum import Enum
from functools import total_ordering


@total_ordering
class Difficulty(Enum):
    """The hardest step that a board forces on a player who always takes the easiest.

    A mine that has been proved stays known, and is taken off the numbers around it.

    >>> Difficulty("hard") > Difficulty.EASY
    True
    """

    EASY = "easy"
    """One number at a time is always enough."""
    MEDIUM = "medium"
    """At some point two numbers must be compared, as in the 1-1 and 1-2 patterns."""
    HARD = "hard"
    """At some point it takes three or more numbers, or the mine count."""

    def __lt__(self, other: "Difficulty") -> bool:
        if not isinstance(other, Difficulty):
            return NotImplemented
        grades = list(Difficulty)
        return grades.index(self) < grades.index(other)

    def __repr__(self) -> str:
        return f"Difficulty.{self.name}"
