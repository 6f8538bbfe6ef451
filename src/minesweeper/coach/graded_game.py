"""A game with a grade for each move, and its statistics."""

from functools import cached_property
from math import prod, ulp

import attrs

from minesweeper import efficiency
from minesweeper.coach.grades import Verdict
from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.core.move import Move
from minesweeper.core.position import Position, Status
from minesweeper.core.rules import Rules


@attrs.frozen(kw_only=True)
class ReviewedMove:
    """A move, with its grade."""

    number: int
    """Its place in the game, from 1."""
    move: Move
    """What the player did."""
    verdict: Verdict
    """What it was worth."""
    risk: float
    """The chance that it would lose the game."""
    best_risk: float
    """The risk of the best move on offer. For a move that risks nothing, it is 0."""
    best: Cell | None
    """After a risky mistake, the cell that :func:`hint` gives, which also says why."""
    exact: bool
    """False if the position was too complex, so that the risks are estimates."""
    time: float | None
    """The clock at the move, in seconds, if the game was timed."""
    position: Position | None = attrs.field(repr=False)
    """What the player saw before it. It is kept only if the verdict is a mistake."""
    caused_by: tuple[int, ...] = ()
    """For a chord that hit a mine, the numbers of the moves that placed its wrong flags."""


@attrs.frozen(kw_only=True, slots=False)
class GradedGame:
    """The grades of a game's moves, and its statistics. :class:`Review` adds ways to show them."""

    rules: Rules
    """The rules that it was played by."""
    status: Status
    """How it stands."""
    moves: tuple[ReviewedMove, ...] = attrs.field(repr=False)
    """Every move that changed something, in order."""
    three_bv: int | None
    """The fewest reveals that clear the board from its start, or None if it has not been dealt."""
    solved_three_bv: int
    """How much of the 3BV was cleared. In a win, it is all."""
    clicks: int
    """The clicks of a replay, wasted ones included, or else the number of moves."""
    seconds: float | None
    """The clock at the last move, if the game was timed."""
    left_clicks: int | None = None
    """The clicks that asked for a reveal. This and the next three are None if not known."""
    right_clicks: int | None = None
    """The clicks that asked to set or clear a mark."""
    chords: int | None = None
    """The clicks that asked for a chord."""
    effective_clicks: int | None = None
    """The reveals of safe cells, the chords that opened something and each mine's first flag."""
    player: str = ""
    """The player's name, just as the replay has it."""
    board: Board | None = attrs.field(default=None, repr=False)
    """Where the mines are, once they are dealt."""
    start: Position | None = attrs.field(default=None, repr=False)
    """The position that the game played on from, or None if it began on a blank board."""

    @property
    def mistakes(self) -> tuple[ReviewedMove, ...]:
        """The moves where the player could have done better.

        A wrong flag and the chord that it caused are one mistake, for which the flag stands.
        """
        return tuple(move for move in self.moves if move.verdict.is_mistake and not move.caused_by)

    @property
    def guesses(self) -> tuple[ReviewedMove, ...]:
        """The moves that could have lost, mistakes or not."""
        return tuple(move for move in self.moves if move.risk)

    @property
    def fatal(self) -> ReviewedMove | None:
        """The move that lost the game, if one did."""
        return self.moves[-1] if self.status is Status.LOST and self.moves else None

    @property
    def survival(self) -> float:
        """The chance of surviving all the guesses."""
        chances = [1 - move.risk for move in self.guesses]
        return max(prod(chances, start=1.0), ulp(0)) if all(chances) else 0.0  # 0 means certain.

    @property
    def efficiency(self) -> float | None:
        """The 3BV cleared for each click, or None without a click. Chords can take it past 1."""
        return ratio(self.solved_three_bv, self.clicks)

    @property
    def correctness(self) -> float | None:
        """The share of the clicks that were effective, or None without a click."""
        return ratio(self.effective_clicks, self.clicks)

    @property
    def throughput(self) -> float | None:
        """The 3BV cleared for each effective click, or None without one."""
        return ratio(self.solved_three_bv, self.effective_clicks)

    @property
    def three_bv_per_second(self) -> float | None:
        """The 3BV cleared in a second, or None if no time was measured."""
        return ratio(self.solved_three_bv, self.seconds)

    @cached_property
    def openings(self) -> int | None:
        """The whole board's :func:`~minesweeper.efficiency.openings`, once it is dealt."""
        return efficiency.openings(self.board) if self.board else None

    @cached_property
    def islands(self) -> int | None:
        """The whole board's :func:`~minesweeper.efficiency.islands`, once it is dealt."""
        return efficiency.islands(self.board) if self.board else None

    @cached_property
    def zini(self) -> int | None:
        """The board's :func:`~minesweeper.efficiency.zini`, to compare with the clicks.

        It counts from a blank board, so a game that played on from a position has None.
        """
        return efficiency.zini(self.board) if self.board and not self.start else None


def ratio(part: float | None, whole: float | None) -> float | None:
    """Divide, or return None where that has no meaning."""
    return part / whole if whole and part is not None else None
