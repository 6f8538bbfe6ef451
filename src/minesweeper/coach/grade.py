"""Grading one move by what the player could see, never by how it turned out."""

from collections.abc import Sequence
from enum import Enum
from fractions import Fraction
from random import Random

import attrs

from minesweeper.analysis.certain import certain
from minesweeper.analysis.counting.mine_total import chance
from minesweeper.analysis.endgame.solve import solve_endgame
from minesweeper.analysis.estimate import estimate
from minesweeper.analysis.odds import Analysis, analyze
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position
from minesweeper.errors import TooComplexError
from minesweeper.strategies.lookahead import Lookahead

# An estimate cannot rank cells whose risks are closer than this.
_ESTIMATE_TOLERANCE = 0.1
# Larger endgames would clear a few more guesses, at a cost to every review and benchmark.
_ENDGAME_LAYOUTS, _ENDGAME_BUDGET = 500, 100_000


class Verdict(Enum):
    """What a move was worth, whatever came of it."""

    CERTAIN = "certain"
    """It could not lose, or it flagged a provable mine."""
    NECESSARY_GUESS = "necessary guess"
    """Nothing was safe, and it was the safest guess, the default agent's, or perfect play."""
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
        return self not in (Verdict.CERTAIN, Verdict.NECESSARY_GUESS, Verdict.UNPROVEN_FLAG)


@attrs.frozen
class Judgement:
    """The grade of one move."""

    verdict: Verdict
    risk: float = 0.0
    """The chance that the move would lose the game."""
    best_risk: float = 0.0
    """The lowest risk that was on offer. For a move that risks nothing, it is 0."""
    best: Cell | None = None
    """After a risky mistake, a cell with that lowest risk."""
    exact: bool = True
    """False if the position was too complex, so that the risks are estimates."""


def judge(position: Position, move: Move) -> Judgement:
    """Grade a move that is about to be made in this position."""
    return Judge()(position, move)


@attrs.define
class Judge:
    """Grades the moves of one game, in order. What is proved stays true, so it is proved once."""

    _safes: set[Cell] = attrs.Factory(set)
    _mines: set[Cell] = attrs.Factory(set)

    def __call__(self, position: Position, move: Move) -> Judgement:
        """Grade the game's next move."""
        if move.action is Action.FLAG:
            return self._judge_flag(position, move.cell)
        if move.action is Action.REVEAL and move.cell in self._safes:
            return Judgement(Verdict.CERTAIN)
        cells = _at_stake(position, move)
        if self._prove(position, cells, self._safes):
            return Judgement(Verdict.CERTAIN)
        try:
            return self._judge_exactly(position, move, cells)
        except TooComplexError:
            return _judge_roughly(position, cells)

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

    def _judge_flag(self, position: Position, cell: Cell) -> Judgement:
        if position.number(cell) is not None or self._prove(position, [cell], self._mines):
            return Judgement(Verdict.CERTAIN)
        try:
            risk, exact = self._analyze(position).probability(cell), True
        except TooComplexError:
            risk, exact = estimate(position)[cell], False
        verdict = {0.0: Verdict.WRONG_FLAG, 1.0: Verdict.CERTAIN}.get(risk, Verdict.UNPROVEN_FLAG)
        return Judgement(verdict, exact=exact)

    def _judge_exactly(self, position: Position, move: Move, cells: list[Cell]) -> Judgement:
        odds = self._analyze(position)
        doubtful = [cell for cell in cells if cell not in odds.safes]
        if not doubtful:
            return Judgement(Verdict.CERTAIN)
        exact_risk = odds.fraction(doubtful[0]) if len(doubtful) == 1 else _chord_risk(odds, move)
        risk = chance(exact_risk.numerator, exact_risk.denominator)
        best = min(position.hidden, key=lambda cell: _rank(odds.probability(cell), cell, move.cell))
        best_risk = odds.probability(best)
        if risk == 1:
            verdict = Verdict.PROVABLE_MINE
        elif exact_risk <= odds.fraction(best) or _is_worth_it(odds, doubtful, exact_risk):
            return Judgement(Verdict.NECESSARY_GUESS, risk, best_risk)
        else:
            verdict = Verdict.NEEDLESS_GUESS if odds.safes else Verdict.WORSE_ODDS
        return Judgement(verdict, risk, best_risk, best)


def _at_stake(position: Position, move: Move) -> list[Cell]:
    """Return the cells that a move would open, unless the first click is protected."""
    rules = position.rules
    if move.action is Action.REVEAL and (position.started or not rules.protected(move.cell)):
        cells: Sequence[Cell] = [move.cell]
    elif move.action is Action.CHORD:
        cells = rules.neighbors(move.cell)
        if position.number(move.cell) != len(position.flags.intersection(cells)):
            return []
    else:
        return []
    return [cell for cell in cells if position.number(cell) is None and cell not in position.flags]


def _rank(risk: float, cell: Cell, played: Cell) -> tuple[float, int, Cell]:
    """Order cells by risk, and then by how near they are to where the player was looking."""
    return risk, abs(cell[0] - played[0]) + abs(cell[1] - played[1]), cell


def _chord_risk(odds: Analysis, move: Move) -> Fraction:
    """Return the chance that a chord hits a mine, which it does unless all its flags are right."""
    position = odds.position
    around = [cell for cell in position.rules.neighbors(move.cell) if cell in position.hidden]
    flags = [cell for cell in around if cell in position.flags and cell not in odds.mines]
    opened = [cell for cell in around if cell not in position.flags and cell not in odds.safes]
    # The two counts are equal, and the work grows fast with the number of cells.
    good = _all_mined(odds, flags) if len(flags) < len(opened) else _all_safe(odds, opened)
    return 1 - Fraction(good, odds.layouts)


def _all_safe(odds: Analysis, cells: list[Cell]) -> int:
    """Count the layouts with no mine in any of the cells."""
    if not cells:
        return odds.layouts
    return sum(_all_safe(after, cells[1:]) for after in odds.outcomes(cells[0]).values())


def _all_mined(odds: Analysis, cells: list[Cell]) -> int:
    """Count the layouts with a mine in each of the cells."""
    if not cells:
        return odds.layouts
    first_is_safe = sum(_all_mined(after, cells[1:]) for after in odds.outcomes(cells[0]).values())
    return _all_mined(odds, cells[1:]) - first_is_safe


def _is_worth_it(odds: Analysis, cells: list[Cell], risk: Fraction) -> bool:
    """Return whether a guess is good play, although a safer one was on offer."""
    if odds.safes:
        return False
    return _agent_agrees(odds, cells, risk) or (len(cells) == 1 and _is_perfect(odds, cells[0]))


def _is_perfect(odds: Analysis, cell: Cell) -> bool:
    """Return whether a small endgame's search finds no move that wins more often."""
    if odds.layouts > _ENDGAME_LAYOUTS:
        return False
    try:
        most, outcomes = _wins(odds), odds.outcomes(cell).values()
        survived = sum(after.layouts for after in outcomes)
        return survived >= most and sum(map(_wins, outcomes)) == most
    except TooComplexError:
        return False


def _wins(odds: Analysis) -> Fraction:
    """Count the layouts that the best play wins."""
    if odds.layouts == 1:
        return Fraction(1)
    return odds.layouts * solve_endgame(odds.position, budget=_ENDGAME_BUDGET).win_probability


def _agent_agrees(odds: Analysis, cells: list[Cell], risk: Fraction) -> bool:
    """Return whether the default agent would take this risk, or the other side of its coin toss.

    A chord may open more than the agent's cell, as long as that adds no risk.
    """
    moves = Lookahead()(odds.position, Random(0))
    guesses = [move.cell for move in moves if move.action is Action.REVEAL and move.risk]
    return any(
        odds.fraction(guess) == risk and (guess in cells or _is_coin_toss(odds, guess, cells))
        for guess in guesses
    )


def _is_coin_toss(odds: Analysis, guess: Cell, others: list[Cell]) -> bool:
    """Return whether an even guess is wrong whenever the others are all safe."""
    return odds.fraction(guess) == Fraction(1, 2) and _all_safe(odds, [guess, *others]) == 0


def _judge_roughly(position: Position, cells: list[Cell]) -> Judgement:
    """Grade by an estimate, and give the player the benefit of the doubt."""
    risks = estimate(position)
    risk = max(risks[cell] for cell in cells)
    best = min(risks, key=lambda cell: _rank(risks[cell], cell, cells[0]))
    if risk == 0:
        return Judgement(Verdict.CERTAIN)
    if risk == 1:
        verdict = Verdict.PROVABLE_MINE
    elif risks[best] == 0:
        verdict = Verdict.NEEDLESS_GUESS
    elif risk > risks[best] + _ESTIMATE_TOLERANCE:
        verdict = Verdict.WORSE_ODDS
    else:
        return Judgement(Verdict.NECESSARY_GUESS, risk, risks[best], exact=False)
    return Judgement(verdict, risk, risks[best], best, exact=False)
