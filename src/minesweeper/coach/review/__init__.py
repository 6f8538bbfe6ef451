"""Going over a game, to tell its mistakes from its luck."""

from minesweeper.coach.review.grading import review
from minesweeper.coach.review.results import Review, ReviewedMove

__all__ = ["Review", "ReviewedMove", "review"]
