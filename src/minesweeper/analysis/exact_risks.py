"""Risks as fractions, for telling a tie from a near miss."""

from fractions import Fraction

from minesweeper.analysis.counting.clues import SAFE
from minesweeper.analysis.counting.mine_total import chance
from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.core.grid import Cell


def as_float(risk: Fraction) -> float:
    """Round a risk, but never to a certainty."""
    return chance(risk.numerator, risk.denominator)


def safest_risk(analysis: Analysis) -> Fraction:
    """Return the lowest risk of any hidden cell, or 1 if there is none."""
    odds = odds_of(analysis)
    if odds.certain(SAFE):
        return Fraction(0)
    lowest = min([risk for risk, _ in odds.group_risks], default=1.0)
    risks = [odds.exact_risk(group[0]) for risk, group in odds.group_risks if risk == lowest]
    interior = [Fraction(*odds.layouts.interior_share())] if odds.layouts.interior else []
    return min(risks + interior, default=Fraction(1))


def chord_risk(odds: Analysis, clue: Cell) -> Fraction:
    """Return the chance that a chord hits a mine, which it does unless all its flags are right."""
    position = odds.position
    around = [cell for cell in position.rules.neighbors(clue) if position.number(cell) is None]
    flags = [cell for cell in around if position.is_flagged(cell) and cell not in odds.mines]
    opened = [cell for cell in around if not position.is_flagged(cell) and cell not in odds.safes]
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
