"""A limit on work. It counts steps, never seconds, so that results repeat."""

from minesweeper.errors import TooComplexError

DEFAULT_BUDGET = 10_000_000
"""About ten seconds, and under a gigabyte."""

_ENDLESS = 1e18


class Budget:
    """What is left of an allowance of steps. A step takes a microsecond at most."""

    def __init__(self, steps: int) -> None:
        self.steps = self.left = steps

    def spend(self, steps: int) -> None:
        """Take steps from the allowance, or raise if there are too few."""
        self.left -= steps
        if self.left < 0:
            raise over_budget(self.steps)


def as_steps(budget: float) -> int:
    """Return a caller's budget as a plain int. It may be written as ``1e6``, or be infinite."""
    if not hasattr(budget, "__float__"):
        raise TypeError(f"a budget is a number of steps, not {budget!r}")
    if not budget >= 0:
        raise ValueError(f"a budget is a number of steps from 0, not {budget}")
    return int(min(float(budget), _ENDLESS))


def over_budget(steps: int) -> TooComplexError:
    """Return the error for work that needs more steps than these."""
    return TooComplexError(f"an exact answer needs more than {steps:,} steps: pass a larger budget")
