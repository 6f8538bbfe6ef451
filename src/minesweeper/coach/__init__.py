"""Help for a person: a hint before a move, and a review after the game."""

from minesweeper.coach.explanation import HintKind, HintStep
from minesweeper.coach.grades import Grade, Verdict, grade
from minesweeper.coach.hints import Hint, hint
from minesweeper.coach.review_moves import ReviewedMove
from minesweeper.coach.reviews import Review, review

__all__ = [
    "Grade",
    "Hint",
    "HintKind",
    "HintStep",
    "Review",
    "ReviewedMove",
    "Verdict",
    "grade",
    "hint",
    "review",
]
