"""The next move, with the simplest true reason."""

from collections.abc import Iterable
from contextlib import suppress

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET
from minesweeper.analysis.odds import analyze
from minesweeper.coach.proof import simplest_proof
from minesweeper.coach.proof_text import in_words
from minesweeper.core.grid import Cell
from minesweeper.core.move import Move
from minesweeper.core.position import Position, Status
from minesweeper.errors import IllegalMoveError, TooComplexError
from minesweeper.guessers.candidate import Kind
from minesweeper.guessers.ranking import best_move
from minesweeper.helpers.wording import percent
from minesweeper.logic.knowledge_base import KnowledgeBase

# A person is waiting: a longer count is begun only if the inference rules find no safe cell.
_QUICK_BUDGET = DEFAULT_BUDGET // 20


@attrs.frozen
class Hint:
    """Advice on one move. It prints as its text."""

    move: Move
    """A reveal, or an unflag if a flag is wrong or stands on the cell to open."""
    risk: float
    """The chance that the move's cell holds a mine. It is 0.0 unless a guess is due."""
    text: str
    """The reason, in plain words."""
    clues: frozenset[Cell]
    """The open cells to highlight."""

    def __str__(self) -> str:
        return self.text


def hint(position: Position) -> Hint:
    r"""Return the next move, with the simplest true reason for it.

    A flag that is provably wrong comes first. Then comes a safe cell, shown by one number, by a
    pattern, by the mine count or by full analysis, in that order. If there is none, it is the
    guess of the ``lookahead`` agent. A flag shortens the reason only if it is provably right.

    >>> from minesweeper.formats import parse_position
    >>> print(hint(parse_position("1HH\nHHH", mines=1)))
    The mine count leaves 1 mine to find, and the cells around the 1 at (0, 0) must hold it,
    so (0, 2) is safe.

    Raises:
        IllegalMoveError: If the game is over.
        ContradictionError: If no layout fits the position.
    """
    # This comes first, so that an impossible position is never called a won one.
    safes, mines, _ = _certainties(position)
    if position.status is not Status.PLAYING:
        raise IllegalMoveError(f"the game is already {position.status.value}: there is no move")
    if not position.started:
        return _first_click(position)
    if safes:
        return _safe_cell(position, safes & position.flags or safes, mines & position.flags)
    return _guess(position)


def _certainties(position: Position) -> tuple[frozenset[Cell], frozenset[Cell], bool]:
    """Return the proven safe cells and mines, and whether those are all that there are."""
    with suppress(TooComplexError):
        analysis = analyze(position, budget=_QUICK_BUDGET)
        return analysis.safes, analysis.mines, True
    knowledge = _all_inferred(position)
    if not knowledge.safes:
        with suppress(TooComplexError):
            analysis = analyze(position)
            return analysis.safes, analysis.mines, True
    return knowledge.safes, knowledge.mines, False


def _all_inferred(position: Position) -> KnowledgeBase:
    knowledge = KnowledgeBase.from_position(position)
    knowledge.infer()
    return knowledge


def _safe_cell(position: Position, safes: frozenset[Cell], granted: frozenset[Cell]) -> Hint:
    if proof := simplest_proof(position, safes, granted):
        cell, text, clues = proof.cell, in_words(position, proof), proof.clues
    else:
        cell = min(safes)
        text = f"Full analysis shows that {cell} is safe: no layout that fits has a mine there."
        clues = _linked_clues(position, cell)
    if cell in position.flags:
        text = f"The flag on {cell} is wrong. {text}"
        return Hint(Move.unflag(cell, reason=text), 0.0, text, clues)
    return _advise(position, cell, 0.0, text, clues)


def _first_click(position: Position) -> Hint:
    best = best_move(position)
    chance = f"has a risk of {percent(best.risk)}" if best.risk else "is safe"
    text = f"Start at {best.cell}. The first click {chance}."
    return _advise(position, best.cell, best.risk, text)


def _guess(position: Position) -> Hint:
    best = best_move(position)
    cell, risk = best.cell, best.risk
    if best.kind is Kind.ESTIMATE:
        text = (
            "This is too complex for exact odds, and no safe cell was found. "
            f"Guess {cell}: its risk is an estimate, {percent(risk)}."
        )
    else:
        lead = "No cell is certainly safe, so you must guess"
        if best.kind is Kind.FIFTY_FIFTY and risk == 0.5:
            lead = "This is a forced 50/50: no later clue can settle it, so guess now"
        text = f"{lead}. Try {cell}, with a risk of {percent(risk)}."
    return _advise(position, cell, risk, text, _clues_around(position, cell))


def _advise(
    position: Position, cell: Cell, risk: float, text: str, clues: Iterable[Cell] = ()
) -> Hint:
    """Return the hint to open a cell, or to clear the way if it is flagged."""
    if cell in position.flags:
        text += " Take its flag off first."
        return Hint(Move.unflag(cell, reason=text), risk, text, frozenset(clues))
    return Hint(Move.reveal(cell, reason=text, risk=risk), risk, text, frozenset(clues))


def _clues_around(position: Position, cell: Cell) -> list[Cell]:
    return [near for near in position.rules.neighbors(cell) if position.number(near) is not None]


def _linked_clues(position: Position, cell: Cell) -> frozenset[Cell]:
    """Return the clues that reach the cell through a chain of undecided cells."""
    knowledge = _all_inferred(position)
    clues: set[Cell] = set()
    reached, edge = {cell}, {cell}
    while edge:
        sentences = knowledge.about(*edge)
        clues.update(*[sentence.clues for sentence in sentences])
        edge = {near for sentence in sentences for near in sentence.cells} - reached
        reached |= edge
    return frozenset(clues)
