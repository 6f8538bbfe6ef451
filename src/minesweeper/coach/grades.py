"""Grading one move by what the player could see, never by how it turned out."""

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum

import attrs

from minesweeper.analysis.indexed_odds import certain
from minesweeper.analysis.odds import Analysis, analyze, as_float, chord_risk, estimate, safest_risk
from minesweeper.coach.hints import hint
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import (
    Position,
    check_playing,
    check_position,
    position_of,
    view_of,
)
from minesweeper.errors import TooComplexError
from minesweeper.guessers.ranking import is_close_enough

# An estimate cannot rank cells whose risks are closer than this.
_ESTIMATE_TOLERANCE = 0.1


class Verdict(Enum):
    """What a move was worth, whatever came of it."""

    CERTAIN = "certain"
    """It could not lose, or it flagged a provable mine."""
    NECESSARY_GUESS = "necessary guess"
    """Nothing was safe, and it was the safest guess or one that is rated as good as the best."""
    FORGIVEN_GUESS = "forgiven guess"
    """It met a mine, which the game's redealer moved away. Only a review gives this verdict."""
    NEEDLESS_GUESS = "needless guess"
    """It took a risk while a cell was provably safe."""
    WORSE_ODDS = "worse odds than needed"
    """Nothing was safe, but a better guess was on offer."""
    PROVABLE_MINE = "provable mine"
    """It was sure to hit a mine."""
    WRONG_FLAG = "wrong flag"
    """It flagged a safe cell."""
    UNPROVEN_FLAG = "unproven flag"
    """It flagged a cell that was not provably a mine. That risks nothing until a chord."""

    @property
    def is_mistake(self) -> bool:
        """Whether the player could have done better."""
        guesses = Verdict.NECESSARY_GUESS, Verdict.FORGIVEN_GUESS
        return self not in (Verdict.CERTAIN, Verdict.UNPROVEN_FLAG, *guesses)


@attrs.frozen
class Grade:
    """What one move was worth. Get one from :func:`grade`."""

    verdict: Verdict
    """The judgement."""
    risk: float = 0.0
    """The chance that the move would lose the game."""
    best_risk: float = 0.0
    """The risk of :attr:`best`, or else the lowest on offer. If nothing was risked, it is 0."""
    best: Cell | None = None
    """After a risky mistake, the cell that :func:`hint` would have named."""
    exact: bool = True
    """False if the position was too complex, so that the risks are estimates."""


def grade(position: Position, move: Move) -> Grade:
    """Judge a move by what the player could see, never by how it turns out.

    Guesses to which :func:`rank_moves` gives the same risk and score get the same verdict.

    >>> from minesweeper import Move, Position, grade
    >>> position = Position.from_grid(["?1?1???"], mines=2, hidden="?")
    >>> result = grade(position, Move.reveal((0, 2)))
    >>> result.verdict.value, result.best, f"{result.risk:.0%} against {result.best_risk:.0%}"
    ('worse odds than needed', (0, 4), '67% against 33%')

    Args:
        position: What the player saw before the move.
        move: Any move. One that would change nothing risks nothing, and so is certain.

    Raises:
        ContradictionError: If no layout fits.
        IllegalMoveError: If the game is over, or the move is off the board.
    """
    check_position(position)
    position.targets(move)
    with suppress(TooComplexError):
        analyze(position)  # A judge trusts its game, and would not notice an impossible one.
    check_playing(position)
    return Judge()(position, move)


@attrs.define
class Judge:
    """Grades the moves of one game, in order. What is proved stays true, so it is proved once."""

    advises: bool = True
    """Whether to find the best cell after a mistake, which costs a hint."""
    _safes: set[Cell] = attrs.Factory(set)
    _mines: set[Cell] = attrs.Factory(set)

    def __call__(self, position: Position, move: Move) -> Grade:
        """Grade the game's next move."""
        if move.action is Action.FLAG:
            return self._grade_flag(position, move.cell)
        if move.action is Action.UNFLAG or (not position.started and _is_protected(position, move)):
            return Grade(Verdict.CERTAIN)
        cells = position.targets(move)
        if self._prove(position, cells, self._safes):
            return Grade(Verdict.CERTAIN)
        # On a copy, so that a caller who keeps the position does not keep the sets cached on it.
        position = position_of(position.rules, view_of(position))
        try:
            found = _grade_exactly(self._analyze(position), move, cells)
        except TooComplexError:
            found = _grade_roughly(position, cells)
        return _advised(found, position) if self.advises and found.verdict.is_mistake else found

    def _prove(self, position: Position, cells: Sequence[Cell], proved: set[Cell]) -> bool:
        """Return whether cheap reasoning puts all the cells among the safes, or the mines."""
        if not proved.issuperset(cells):
            safes, mines = certain(position)
            self._safes.update(safes)
            self._mines.update(mines)
        return proved.issuperset(cells)

    def _analyze(self, position: Position) -> Analysis:
        odds = analyze(position)
        self._safes.update(odds.safes)
        self._mines.update(odds.mines)
        return odds

    def _grade_flag(self, position: Position, cell: Cell) -> Grade:
        if position.number(cell) is not None or self._prove(position, [cell], self._mines):
            return Grade(Verdict.CERTAIN)
        try:
            risk, exact = self._analyze(position).probability(cell), True
        except TooComplexError:
            risk, exact = estimate(position)[cell], False
        verdict = {0.0: Verdict.WRONG_FLAG, 1.0: Verdict.CERTAIN}.get(risk, Verdict.UNPROVEN_FLAG)
        return Grade(verdict, exact=exact)


def _is_protected(position: Position, first: Move) -> bool:
    return bool(position.rules.protected(first.cell))


def _grade_exactly(odds: Analysis, move: Move, cells: list[Cell]) -> Grade:
    doubtful = [cell for cell in cells if cell not in odds.safes]
    if not doubtful:
        return Grade(Verdict.CERTAIN)
    exact_risk = odds.fraction(doubtful[0]) if len(doubtful) == 1 else chord_risk(odds, move.cell)
    risk = as_float(exact_risk)
    lowest = safest_risk(odds)
    # A chord is as good as any of its cells that carries all of its risk.
    stand_ins = [cell for cell in doubtful if odds.fraction(cell) == exact_risk]
    if exact_risk == 1:
        verdict = Verdict.PROVABLE_MINE
    elif odds.safes:
        verdict = Verdict.NEEDLESS_GUESS
    elif exact_risk <= lowest or any(is_close_enough(odds, cell) for cell in stand_ins):
        verdict = Verdict.NECESSARY_GUESS
    else:
        verdict = Verdict.WORSE_ODDS
    return Grade(verdict, risk, as_float(lowest))


def _grade_roughly(position: Position, cells: list[Cell]) -> Grade:
    """Grade by an estimate, and give the player the benefit of the doubt."""
    risks = estimate(position)
    risk, lowest = max(risks[cell] for cell in cells), min(risks.values())
    if risk == 0:
        return Grade(Verdict.CERTAIN)
    if risk == 1:
        verdict = Verdict.PROVABLE_MINE
    elif lowest == 0:
        verdict = Verdict.NEEDLESS_GUESS
    elif risk > lowest + _ESTIMATE_TOLERANCE:
        verdict = Verdict.WORSE_ODDS
    else:
        verdict = Verdict.NECESSARY_GUESS
    return Grade(verdict, risk, lowest, exact=False)


def _advised(mistake: Grade, position: Position) -> Grade:
    advice = hint(position)
    return attrs.evolve(mistake, best=advice.move.cell, best_risk=advice.risk)


def judge(position: Position, move: Move) -> Grade:
    """Give the verdict on a move of a real game, without the checks and advice of :func:`grade`."""
    return Judge(advises=False)(position, move)
