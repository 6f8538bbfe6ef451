"""Searching to the end of the game, or of a region that can be played apart."""

from contextlib import suppress
from fractions import Fraction
from random import Random

from minesweeper.analysis.budget import Budget, over_budget
from minesweeper.analysis.endgame import (
    Plan,
    Probe,
    Region,
    Search,
    probes_of,
    regions,
    solve_region,
)
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.core import Move
from minesweeper.core.rules import checked_count
from minesweeper.errors import TooComplexError
from minesweeper.guessers.fifty_fifty import FORCED
from minesweeper.guessers.safest import Candidate, Kind, guess, is_dense
from minesweeper.wording import percent

DEFAULT_LAYOUTS = 3_000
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
            replies = max(1, most_layouts // (3 * layouts))
            plan = solve_region(odds, region, budget, replies)
            if plan.cell is not None:
                return planned_guess(odds, plan, layouts)
    return None


# The first pass values exactly each move that wins this share of what the leader wins.
_CONTENDER = 0.85


class RegionSearch:
    """Searches one region as widely as a budget allows.

    A narrow pass, with one reply at each turn, puts the first moves in order. A wide pass then
    takes them in that order, so that if the budget runs out, the likeliest have been compared.

    Attributes:
        layouts: How many layouts the region has.
        order: The best first move, and then the others as the narrow pass rated them.
        plan: The best first move, with its chance.

    Raises:
        TooComplexError: If the budget is too small to value even one move.
    """

    def __init__(
        self, odds: IndexedOdds, region: Region, budget: Budget, favorite: int | None = None
    ) -> None:
        layouts = region.layouts(budget)
        self.layouts, self._every = len(layouts), (1 << len(layouts)) - 1
        probes = probes_of(region.cells, layouts, odds.grid.around)
        self._probes = {probe.cell: probe for probe in probes}
        moves, before = self._first_moves(favorite), budget.left
        by_promise = is_dense(odds)  # On Expert, safety alone is as good a guide, and cheaper.
        self._narrow = self._widest = Search(self.layouts, budget, 1, by_promise)
        if not (wins := self._values(self._narrow, moves, _CONTENDER)):
            raise over_budget(budget.steps)
        moves.sort(key=lambda move: (-wins.get(move.cell, 0), -move.safe.bit_count()))
        if not self._narrow.perfect and (width := budget.left // (before - budget.left)) > 1:
            wide = Search(self.layouts, budget, width, by_promise)
            if better := self._values(wide, moves, 1):
                self._widest, wins = wide, better
        self._unvalued = {move.cell for move in moves} - wins.keys()
        best = max(wins, key=wins.__getitem__)
        self.order = [best, *[move.cell for move in moves if move.cell != best]]
        is_perfect = self._widest.perfect and not self._unvalued
        self.plan = Plan(best, Fraction(wins[best], self.layouts), is_perfect)

    def compare(self, cell: int, rival: int, steps: int) -> tuple[Plan, Plan]:
        """Return the plans that start with two cells, by the wider pass if the steps allow.

        Raises:
            TooComplexError: If they are too few for the narrow pass too.
        """

        def plans(earlier: Search, budget: Budget) -> tuple[Plan, Plan]:
            search, probes = earlier.resumed(budget), list(self._probes.values())
            wins = [search.wins_after(self._probes[c], self._every, probes) for c in (cell, rival)]
            first, second = (Fraction(won, self.layouts) for won in wins)
            return Plan(cell, first, search.perfect), Plan(rival, second, search.perfect)

        if cell not in self._unvalued:
            with suppress(TooComplexError):
                return plans(self._widest, Budget(steps * 3 // 4))
        return plans(self._narrow, Budget(steps // 4))

    def _values(self, search: Search, moves: list[Probe], margin: float) -> dict[int, int]:
        """Return the wins of as many moves as the budget allows: a bound, if past the margin."""
        wins: dict[int, int] = {}
        probes = list(self._probes.values())
        with suppress(TooComplexError):
            for move in moves:
                beat = int(margin * max(wins.values(), default=0))
                wins[move.cell] = search.wins_after(move, self._every, probes, beat)
        return wins

    def _first_moves(self, favorite: int | None) -> list[Probe]:
        """Return the cells worth trying: any that is as good as the favorite, then the safest."""
        by_safety = sorted(self._probes.values(), key=lambda probe: -probe.safe.bit_count())
        moves: list[Probe] = []
        for probe in by_safety:
            # A cell that is safe whenever this one is safe does at least as well.
            if len(probe.showings) > 1 and all(probe.safe & ~other.safe for other in moves):
                moves.append(probe)
        if favorite in self._probes:
            safe = self._probes[favorite].safe
            moves.sort(key=lambda move: bool(safe & ~move.safe))
        return moves or by_safety[:1]


def planned_guess(odds: IndexedOdds, plan: Plan, layouts: int) -> Candidate:
    """Return the first move of a plan for a region with so many layouts."""
    assert plan.cell is not None
    if layouts == 2:
        return guess(odds, plan.cell, Kind.FIFTY_FIFTY, FORCED)
    play = "perfect play clears" if plan.perfect else "a search clears at least"
    reason = f"endgame: {play} {percent(float(plan.chance))} of this region's {layouts:,} layouts"
    return guess(odds, plan.cell, Kind.ENDGAME, reason)
