"""Boards that can be cleared without a guess: dealing them, grading them and sharing them."""

from minesweeper.puzzles.dealer import NoGuess, no_guess
from minesweeper.puzzles.puzzle import Puzzle
from minesweeper.puzzles.solver import Difficulty

__all__ = ["Difficulty", "NoGuess", "Puzzle", "no_guess"]
