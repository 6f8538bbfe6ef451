"""Searching to the end of the game, or of a region that can be played apart."""

from contextlib import suppress

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.endgame.regions import regions
from minesweeper.analysis.endgame.solve import Plan, solve_region
from minesweeper.analysis.odds import Analysis
from minesweeper.core.move import Move
from minesweeper.errors import TooComplexError
from minesweeper.guessers.fifty_fifty import FORCED
from minesweeper.helpers.wording import percent
from minesweeper.strategies.exact import guess

# Enough for nearly every search. The rest give up, and leave the guess to looking ahead.
_STEPS_A_LAYOUT, _FEWEST_STEPS = 200, 100_000


def endgame_guess(analysis: Analysis, most_layouts: int) -> Move | None:
    """Return the best guess in the first region that is small enough to search.

    The more layouts it has, the fewer replies are tried at each turn, to keep the cost level.
    """
    budget = Budget(max(_FEWEST_STEPS, _STEPS_A_LAYOUT * most_layouts))
    with suppress(TooComplexError):
        for region in regions(analysis, budget):
            if not region.census.has_at_most(most_layouts):
                continue
            layouts = region.census.layouts()
            plan = solve_region(analysis, region, budget, max(1, most_layouts // (3 * layouts)))
            if plan.cell is not None:
                return guess(analysis, plan.cell, _reason(plan, layouts))
    return None


def _reason(plan: Plan, layouts: int) -> str:
    if layouts == 2:
        return FORCED
    play = "perfect play clears" if plan.perfect else "a search clears at least"
    return f"endgame: {play} {percent(float(plan.chance))} of this region's {layouts:,} layouts"
