"""What went wrong in a mistake, what was better, and why."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from typing import TYPE_CHECKING

import attrs

from minesweeper.coach.grade import Verdict
from minesweeper.coach.hint import Hint, hint
from minesweeper.coach.review.summary import play_of, risk_text
from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position
from minesweeper.render.window import Window, surroundings

if TYPE_CHECKING:
    from minesweeper.coach.review.results import Review, ReviewedMove

_MARGIN = 2  # A clue beside a cell is no use without the cells beside that clue.
_WHOLE_CELLS = 100  # A board this small is shown whole, so that it can be pasted and analysed.


@attrs.frozen(kw_only=True)
class Explanation:
    """A mistake in words, with the cells that those words are about."""

    heading: str
    text: str
    """What the move risked, and what was on offer."""
    position: Position
    played: tuple[Cell, ...]
    best: Cell | None
    advice: Hint | None
    """Why the best cell was better, or why a flagged cell was safe."""

    def windows(self, most: tuple[int, int]) -> list[Window]:
        """Return the part of the board that matters, or two if the better cell is far away."""
        rules = self.position.rules
        if rules.rows * rules.cols <= _WHOLE_CELLS and rules.cols <= most[1]:
            return [Window.whole(rules)]
        row, col = focus = self.best or self.played[0]
        clues = self.advice.clues if self.advice else ()
        reason = [focus, *sorted(clues, key=lambda at: (abs(at[0] - row) + abs(at[1] - col), at))]
        apart = [
            surroundings(rules, cells, margin=_MARGIN, most=most) for cells in (self.played, reason)
        ]
        both = Window.holding([*apart[0].corners, *apart[1].corners])
        return [both] if len(both.rows) <= most[0] and len(both.cols) <= most[1] else apart


def explained_mistakes(review: Review) -> Iterator[Explanation]:
    """Explain each mistake. A fatal chord is told with the last wrong flag that caused it."""
    chord = review.fatal
    for move in review.mistakes:
        explanation = explain(review, move)
        if chord and move.number in chord.caused_by[-1:]:
            explanation = _with_chord(review, explanation, move, chord)
        yield explanation


def explain(review: Review, move: ReviewedMove) -> Explanation:
    """Explain one move whose verdict is a mistake."""
    assert move.position is not None
    position = copy(move.position)  # The review's own must not gain cached sets of cells.
    if move.verdict is Verdict.WRONG_FLAG:
        advice = _why_safe(position, move.move.cell, review.board)
        proof = "provably safe" if advice else "safe, and nothing had proved it a mine"
        text = f"The flagged cell was {proof}."
    else:
        advice = _why_better(position, move.best)
        text = _odds_text(move)
    fatal = " It lost the game." if move is review.fatal else ""
    return Explanation(
        heading=f"Move {move.number}, {play_of(move)}: {move.verdict.value}.{fatal}",
        text=text,
        position=position,
        played=(move.move.cell,),
        best=move.best,
        advice=advice,
    )


def _with_chord(
    review: Review, of_flag: Explanation, flag: ReviewedMove, chord: ReviewedMove
) -> Explanation:
    heading = (
        f"Moves {flag.number} and {chord.number}, {play_of(flag)} and {play_of(chord)}: "
        "wrong flag. The chord that trusted it lost the game."
    )
    text = of_flag.text
    if chord.verdict.is_mistake:
        shown = explain(review, chord)
        if chord.best != flag.move.cell or chord.best_risk:
            text += " " + _odds_text(chord, "The chord's")
    else:
        shown = of_flag
        text += f" The chord was a fair guess, with a risk of {risk_text(chord, chord.risk)}."
    played = flag.move.cell, chord.move.cell
    return attrs.evolve(shown, heading=heading, text=text, played=played)


def _odds_text(move: ReviewedMove, whose: str = "Its") -> str:
    text = f"{whose} risk was {risk_text(move, move.risk)}"
    if move.best is None:
        return f"{text}."
    if not move.best_risk:
        return f"{text}, and {move.best} was safe."
    best_risk = risk_text(move, move.best_risk)
    if move.best_risk < move.risk:
        return f"{text}, and {move.best} had {best_risk}."
    return f"{text}. {move.best} had {best_risk}, but a better outlook."


def _why_better(position: Position, best: Cell | None) -> Hint | None:
    advice = hint(position) if best else None
    return advice if advice and advice.move.cell == best else None


def _why_safe(position: Position, cell: Cell, board: Board | None) -> Hint | None:
    """Prove a cell safe, if that can be done. A hint does so when it has the only wrong flag."""
    if not position.started:
        return None
    right_flags = position.flags & board.mines if board else frozenset()
    advice = hint(Position(position.rules, position.numbers(), flags=[*right_flags, cell]))
    return advice if advice.move.cell == cell and not advice.risk else None
