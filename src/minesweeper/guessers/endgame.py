"""Searching to the end of the game, or of a region that can be played apart."""

from contextlib import suppress
from random import Random

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.endgame import Plan, regions, solve_region
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.core.move import Move
from minesweeper.core.rules import checked_count
from minesweeper.errors import TooComplexError
from minesweeper.guessers.fifty_fifty import FORCED
from minesweeper.guessers.safest import Candidate, Kind, guess
from minesweeper.wording import percent

DEFAULT_LAYOUTS, CHAMPION_LAYOUTS = 3_000, 20_000
# Enough for nearly every search. The rest give up, and leave the guess to looking ahead.
_STEPS_PER_LAYOUT, _FEWEST_STEPS = 200, 100_000


def endgame_search(
    analysis: Analysis, rng: Random, /, *, layouts: int = DEFAULT_LAYOUTS
) -> Move | None:
    """Guess the cell that wins the most layouts of a small region, or pass if none is small.

    >>> from random import Random
    >>> from minesweeper import Position, analyze
    >>> from minesweeper.guessers import endgame_search
    >>> position = Position.from_grid(["?1?1???"], mines=2, hidden="?")
    >>> print(endgame_search(analyze(position), Random(0)).reason)
    endgame: perfect play clears 66.7% of this region's 3 layouts

    Args:
        analysis: The odds of a position with no safe cell.
        rng: Not used: the choice is always the same.
        layouts: The most layouts that a region may have. The nearer it comes to that, the fewer
            replies are tried at each turn, to keep the cost level.
    """
    found = searched_guess(odds_of(analysis), checked_count("layouts", layouts))
    return found.move if found else None


def searched_guess(odds: IndexedOdds, most_layouts: int = DEFAULT_LAYOUTS) -> Candidate | None:
    """Return the best guess in the first region that is small enough to search."""
    # A region that stands apart from the mine total is made of components with a fixed count.
    may_split = any(len(component.ways) == 1 for component in odds.layouts.components)
    if not (may_split or odds.layouts.has_at_most(most_layouts)):
        return None
    budget = Budget(max(_FEWEST_STEPS, _STEPS_PER_LAYOUT * most_layouts))
    with suppress(TooComplexError):
        for region in regions(odds, budget):
            if not region.total.has_at_most(most_layouts):
                continue
            layouts = region.total.count()
            plan = solve_region(odds, region, budget, replies(layouts, most_layouts))
            if plan.cell is not None:
                return planned_guess(odds, plan, layouts)
    return None


def replies(layouts: int, most_layouts: int = DEFAULT_LAYOUTS) -> int:
    """Return how many guesses a search of so many layouts tries at each later turn."""
    return max(1, most_layouts // (3 * layouts))


def planned_guess(odds: IndexedOdds, plan: Plan, layouts: int) -> Candidate:
    """Return the first move of a plan for a region with so many layouts."""
    assert plan.cell is not None
    if layouts == 2:
        return guess(odds, plan.cell, Kind.FIFTY_FIFTY, FORCED)
    play = "perfect play clears" if plan.perfect else "a search clears at least"
    reason = f"endgame: {play} {percent(float(plan.chance))} of this region's {layouts:,} layouts"
    return guess(odds, plan.cell, Kind.ENDGAME, reason)
