"""Boards that can be cleared without a guess: dealing them, grading them and sharing them."""

from minesweeper.puzzles.dealer import NoGuess
from minesweeper.puzzles.difficulty import Difficulty
from minesweeper.puzzles.puzzle import Puzzle

__all__ = ["Difficulty", "NoGuess", "Puzzle"]
