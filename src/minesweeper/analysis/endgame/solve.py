"""Perfect play, when few layouts are left."""

from fractions import Fraction
from math import prod
from typing import NamedTuple

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget, as_steps
from minesweeper.analysis.counting.clues import SAFE
from minesweeper.analysis.endgame.regions import Region, regions
from minesweeper.analysis.endgame.search import Search, probes_of
from minesweeper.analysis.indexed_odds import IndexedOdds, count_layouts
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position, check_playing, check_position, grid_under
from minesweeper.core.rules import FirstClick
from minesweeper.errors import TooComplexError

# Listing a layout costs about this many steps. It also keeps hopeless searches from starting.
_STEPS_A_LAYOUT = 50


@attrs.frozen
class Endgame:
    """The best move in a position, and what it is worth."""

    cell: Cell
    """A cell that no other beats. It is a safe one if there is any."""
    win_probability: Fraction
    """The chance of winning, if every move from here is the best."""


def solve_endgame(position: Position, *, budget: float = DEFAULT_BUDGET) -> Endgame:
    """Find the move that wins the most layouts, by searching every way that the game can go.

    Before the first click, the search includes that click and its protection.

    >>> from minesweeper import FirstClick, Position, Rules
    >>> solve_endgame(Position(Rules(rows=3, cols=3, mines=2, first_click=FirstClick.SAFE)))
    Endgame(cell=(0, 1), win_probability=Fraction(6, 7))

    Args:
        position: A game that is not over. Flags are ignored.
        budget: The most steps of work to spend. The default is usually enough for some thousands
            of layouts.

    Raises:
        ContradictionError: If no layout fits.
        IllegalMoveError: If the game is over.
        TooComplexError: If the budget is too small.
    """
    check_position(position)
    steps = as_steps(budget)
    odds = count_layouts(position, steps)
    check_playing(position)
    if position.rules.mines == len(position.hidden):  # With no safe cell, the first click loses.
        return Endgame(min(position.hidden), Fraction(0))
    work = Budget(steps)
    parts = regions(odds, work)
    if not position.started and position.rules.first_click is not FirstClick.UNPROTECTED:
        return _best_start(position, parts[-1], work)
    for region in parts:
        work.spend(_listing_cost(region, steps))
    solved = [solve_region(odds, region, work) for region in parts]
    guesses = [plan.cell for plan in solved if plan.cell is not None]
    cell = odds.grid.cells[guesses[0]] if guesses else min(position.hidden)
    chance = prod([plan.chance for plan in solved], start=Fraction(1))
    safes = odds.certain(SAFE)
    return Endgame(odds.grid.cells[min(safes)] if safes else cell, chance)


class Plan(NamedTuple):
    """How to play a region."""

    cell: int | None
    """Where to start, unless the region is all mines."""
    chance: Fraction
    """The chance of clearing it."""
    perfect: bool
    """Whether no other play can do better."""


def solve_region(
    odds: IndexedOdds, region: Region, budget: Budget, width: int | None = None
) -> Plan:
    """Search a region, trying every guess or only the ``width`` safest after the first."""
    if not region.cells:
        return Plan(None, Fraction(1), True)
    layouts = region.layouts(budget)
    probes = probes_of(region.cells, layouts, odds.grid.around)
    search = Search(len(layouts), budget, width)
    wins, index = search.best((1 << len(layouts)) - 1, probes)
    if index is None:  # Only one layout can be won, and any cell that might be safe will do.
        safe, _, safest = max(probes, key=lambda probe: probe.safe.bit_count())
        index = safest if safe else None
    return Plan(index, Fraction(wins, len(layouts)), search.perfect)


def _best_start(position: Position, board: Region, budget: Budget) -> Endgame:
    rules, grid = position.rules, grid_under(position)
    budget.spend(_listing_cost(board, budget.steps))
    layouts = board.layouts(budget)
    probes = {
        grid.cells[probe.cell]: probe for probe in probes_of(board.cells, layouts, grid.around)
    }
    search = Search(len(layouts), budget)
    starts = []
    for cell, probe in probes.items():
        if 2 * cell[0] < rules.rows and 2 * cell[1] < rules.cols:  # The rest are mirror images.
            dealt = probe.safe
            for protected in rules.protected(cell):
                dealt &= probes[protected].safe
            wins = search.wins_after(probe, dealt, list(probes.values()))
            starts.append(Endgame(cell, Fraction(wins, dealt.bit_count())))
    return max(starts, key=lambda start: start.win_probability)


def _listing_cost(region: Region, steps: int) -> int:
    each = _STEPS_A_LAYOUT + len(region.cells)
    if not region.total.has_at_most(steps // each):
        raise TooComplexError(
            f"too many layouts are left to search them all in {steps:,} steps: "
            "open more cells first, or pass a larger budget"
        )
    return region.total.count() * each
