"""What a guesser is."""

from collections.abc import Callable
from operator import index as as_int
from random import Random

from minesweeper.analysis.odds import Analysis
from minesweeper.core.move import Move

Guesser = Callable[[Analysis, Random], Move | None]
"""Chooses a move when no cell is safe, or returns None to pass to the next guesser."""


def effort(name: str, value: int, least: int = 0) -> int:
    """Return a setting of effort as a plain int, or refuse it by name."""
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} is a whole number, not {value!r}")
    if value < least:
        raise ValueError(f"{name} is a whole number from {least}, not {value}")
    return as_int(value)
