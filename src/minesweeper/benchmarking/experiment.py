"""What a benchmark is asked to do, and what it keeps of each game."""

from collections.abc import Mapping
from enum import Enum
from typing import Any, Literal, NamedTuple

import attrs

from minesweeper.core.board import Board, Dealer
from minesweeper.core.position import Position
from minesweeper.core.rules import Rules
from minesweeper.playing.loop import PATIENCE
from minesweeper.strategies.protocol import Strategy

MAX_GAMES = 1_000_000_000


def game_seed(seed: int, number: int) -> int:
    """Return the seed of a benchmark's game. Plain digits, so that a person can work it out."""
    return seed * MAX_GAMES + number


class GivenBoard(NamedTuple):
    """One of a fixed list of boards, with what the player sees of it at first."""

    start: Position
    board: Board


class Task(NamedTuple):
    """A game to play, and who is to play it."""

    number: int
    names: tuple[str, ...]
    given: GivenBoard | None


@attrs.frozen(kw_only=True)
class Setup:
    """All that decides how game *i* of a benchmark goes."""

    strategies: Mapping[str, Strategy]
    rules: Rules
    seed: int
    method: Literal["plain", "weighted"]
    dealer: Dealer
    start: Position | None = None
    boards: tuple[GivenBoard, ...] = ()
    """Workers are not sent these, since each task brings its own."""
    boards_digest: str | None = None
    """Stands for the boards in a results file."""
    patience: int = PATIENCE
    retries: int = 0
    time_limit: float | None = None
    record: bool = False

    def task(self, number: int, names: tuple[str, ...] = ()) -> Task:
        """Return a game for these strategies to play."""
        return Task(number, names, self.boards[number] if self.boards else None)


class Ending(Enum):
    """How a benchmark's game ended. Its value is the key used in JSON."""

    WON = "won"
    """Every safe cell was opened."""
    PROVABLE_MINE = "provable_mine"
    """The losing move opened a cell that was certain to be a mine."""
    NEEDLESS_GUESS = "needless_guess"
    """The losing move was a guess, made while another cell was certain to be safe."""
    WORSE_ODDS = "worse_odds"
    """A guess was due, but the losing one was not the safest, and was rated below the best."""
    BAD_LUCK = "bad_luck"
    """The losing move was as safe as any, perfect endgame play, or rated as good as the best."""
    UNJUDGED = "unjudged"
    """The position of the losing move was too complex for exact odds."""
    STALLED = "stalled"
    """The strategy kept moving without opening a cell. In results from 1.0.0, or it abstained."""
    ILLEGAL_MOVE = "illegal_move"
    """The strategy moved off the board, or returned something other than moves."""
    RAISED = "raised"
    """The strategy raised an exception."""
    ABSTAINED = "abstained"
    """The strategy returned no moves."""
    TIMED_OUT = "timed_out"
    """The game was still going at the time limit."""


FAULTS = (Ending.RAISED, Ending.ILLEGAL_MOVE, Ending.STALLED, Ending.ABSTAINED, Ending.TIMED_OUT)


class Trace(NamedTuple):
    """Enough of a game to know it again and, in a recorded run, to rebuild it."""

    checksum: int
    recording: dict[str, Any] | None


@attrs.frozen
class Record:
    """One strategy's game. What a file from 1.0.0 does not hold is None.

    In a weighted game, the first mine fixes all but the score, the error and the weighted trace.
    """

    score: float
    ending: Ending
    guesses: int
    seconds: float
    error: str = ""
    moves: int | None = None
    wasted: int | None = None
    retries: int = 0
    cleared: float | None = None
    three_bv: int | None = None
    efficiency: float | None = None
    redone: int = 0
    """How many failed plays of this game it replaces."""
    trace: Trace | None = None
    weighted_trace: Trace | None = None
    """The whole of a game that went on past a mine."""


# The records of one game, by strategy.
Round = dict[str, Record]


def figures_of(record: Record) -> dict[str, Any]:
    """Return a record, less its traces, as plain data."""
    return {
        "score": record.score,
        "ending": record.ending.value,
        "guesses": record.guesses,
        "moves": record.moves,
        "wasted": record.wasted,
        "retries": record.retries,
        "cleared": record.cleared,
        "three_bv": record.three_bv,
        "efficiency": record.efficiency,
        "seconds": record.seconds,
        "redone": record.redone,
        "error": record.error or None,
    }


def conditions_of(setup: Setup) -> dict[str, Any]:
    """Return as plain data what, beside the rules, the seed and the method, a result rests on."""
    return {
        "start": setup.start and str(setup.start).splitlines(),
        "boards": setup.boards_digest,
        "patience": setup.patience,
        "retries": setup.retries,
    }
