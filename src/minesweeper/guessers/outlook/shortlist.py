"""The few cells that are worth looking ahead from."""

from math import inf, log

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.guessers.outlook.prospect import ONE_MOVE, Prospect, futures, prospect_above

# What a glance trades against the logarithm of a cell's safety. Fewer unknown neighbours, and
# above all fewer that no clue touches, make its number likelier to settle something.
_COST_OF_CLUTTER = 0.01


def shortlist(
    odds: IndexedOdds, defused: dict[int, float], length: int, budget: Budget, margin: float = 0.0
) -> list[Prospect]:
    """Look ahead from the most promising cells, and return the best, first, with its close rivals.

    A dead cell can show only one number. It tells nothing, now or later, so it is left out.
    A rival that scores more than ``margin`` below the best may be too.
    """
    scored: list[tuple[float, Prospect]] = []
    best, looks = -inf, 0
    for hope, cell in at_a_glance(odds, defused):
        if hope > best:
            following = futures(odds, cell, budget)
            if len(following) == 1:
                continue
            if found := prospect_above(best - margin, odds, cell, defused.get(cell, 0), following):
                scored.append((found.score(ONE_MOVE), found))
                best = max(best, scored[-1][0])
        looks += 1
        if looks == length:
            break
    return [found for _, found in sorted(scored, key=lambda pair: -pair[0])]


def at_a_glance(odds: IndexedOdds, defused: dict[int, float]) -> list[tuple[float, int]]:
    """Rank the cells without looking ahead. Each comes with a score that it cannot beat."""
    crowding, loose = odds.crowding, odds.grid.count_around(odds.is_interior)
    risks, interior_risk = odds.frontier_risks, odds.interior_risk
    ranked = []
    for cell in (*risks, *_distinct_interior(odds, defused, loose)):
        if safety := 1 - risks.get(cell, interior_risk):
            hope = log(safety)
            if cell in defused:
                hope += ONE_MOVE.defused * defused[cell] / safety
            clutter = crowding[cell] + loose[cell]
            # As a whole number of billionths, so that mirror images tie.
            ranked.append((int(1e9 * (_COST_OF_CLUTTER * clutter - hope) + 1e12), cell, hope))
    return [(hope, cell) for _, cell, hope in sorted(ranked)]


def _distinct_interior(odds: IndexedOdds, defused: dict[int, float], loose: bytes) -> list[int]:
    """Return the interior cells that touch the frontier, and one of each kind that does not."""
    crowding = odds.crowding
    near = []
    remote: dict[object, int] = {}
    for cell in odds.interior:
        if loose[cell] < crowding[cell]:
            near.append(cell)
        elif cell in defused:
            remote.setdefault((crowding[cell], defused[cell]), cell)
        elif crowding[cell] not in remote:
            remote[crowding[cell]] = cell
    return [*near, *remote.values()]
