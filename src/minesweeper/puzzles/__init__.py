"""Games that are not lost to a forced guess: boards that need none, and redealers that forgive."""

from minesweeper.puzzles.dealer import Difficulty, NoGuess, no_guess
from minesweeper.puzzles.fair_play import cruel, forgiving
from minesweeper.puzzles.puzzle import Puzzle

__all__ = ["Difficulty", "NoGuess", "Puzzle", "cruel", "forgiving", "no_guess"]
