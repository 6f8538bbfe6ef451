"""A limit on work. It counts steps, never seconds, so that results repeat."""

from minesweeper.errors import TooComplexError

DEFAULT_BUDGET = 10_000_000
"""About ten seconds, and under a gigabyte."""


class Budget:
    """What is left of an allowance of steps. A step takes a microsecond at most."""

    def __init__(self, steps: int) -> None:
        if steps < 0:
            raise ValueError(f"a budget is a number of steps from 0, not {steps}")
        self.steps = self.left = steps

    def spend(self, steps: int) -> None:
        """Take steps from the allowance, or raise if there are too few."""
        self.left -= steps
        if self.left < 0:
            raise TooComplexError(
                f"an exact answer needs more than {self.steps:,} steps: pass a larger budget"
            )
