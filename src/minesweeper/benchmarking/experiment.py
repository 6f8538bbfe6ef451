"""What a benchmark is asked to do, and what it keeps of each game."""

from collections.abc import Mapping
from enum import Enum
from typing import Literal

import attrs

from minesweeper.core.board import Dealer
from minesweeper.core.position import Position
from minesweeper.core.rules import Rules
from minesweeper.strategies.protocol import Strategy

MAX_GAMES = 1_000_000_000


def game_seed(seed: int, number: int) -> int:
    """Return the seed of a benchmark's game. Plain digits, so that a person can work it out."""
    return seed * MAX_GAMES + number


@attrs.frozen(kw_only=True)
class Setup:
    """All that decides how game *i* of a benchmark goes."""

    strategies: Mapping[str, Strategy]
    rules: Rules
    seed: int
    method: Literal["plain", "weighted"]
    dealer: Dealer
    start: Position | None = None


class Ending(Enum):
    """How a benchmark's game ended. Its value is the key used in JSON."""

    WON = "won"
    """Every safe cell was opened."""
    PROVABLE_MINE = "provable_mine"
    """The losing move opened a cell that was certain to be a mine."""
    NEEDLESS_GUESS = "needless_guess"
    """The losing move was a guess, made while another cell was certain to be safe."""
    WORSE_ODDS = "worse_odds"
    """A guess was due, but the losing one was neither the safest nor the default agent's."""
    BAD_LUCK = "bad_luck"
    """The losing move was as safe as any, or was the default agent's choice."""
    UNJUDGED = "unjudged"
    """The position of the losing move was too complex for exact odds."""
    STALLED = "stalled"
    """The strategy abstained, or kept moving without opening a cell."""
    ILLEGAL_MOVE = "illegal_move"
    """The strategy moved off the board, or returned something other than moves."""
    RAISED = "raised"
    """The strategy raised an exception."""


FAULTS = (Ending.STALLED, Ending.ILLEGAL_MOVE, Ending.RAISED)


@attrs.frozen
class Record:
    """One strategy's game. In a weighted game, the first mine fixes all but score and error."""

    score: float
    ending: Ending
    guesses: int
    seconds: float
    error: str = ""


# The records of one game, in the order of the strategies.
Round = tuple[Record, ...]
