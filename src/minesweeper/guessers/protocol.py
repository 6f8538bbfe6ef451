"""What a guesser is."""

from collections.abc import Callable
from random import Random

from minesweeper.analysis.odds import Analysis
from minesweeper.core.move import Move

Guesser = Callable[[Analysis, Random], Move | None]
"""Chooses a move when no cell is safe, or returns None to pass to the next guesser."""
