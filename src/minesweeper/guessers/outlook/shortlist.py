"""The few cells that are worth looking ahead from."""

from math import log

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.counting.clues import IS_UNKNOWN
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.guessers.outlook.prospect import ONE_MOVE, Prospect, prospect

# What a glance trades against the logarithm of a cell's safety. Fewer unknown neighbours, and
# above all fewer that no clue touches, make its number likelier to settle something.
_COST_OF_CLUTTER = 0.01


def shortlist(
    odds: IndexedOdds, defused: dict[int, float], length: int, budget: Budget
) -> list[Prospect]:
    """Look ahead from the cells that seem the most promising, and return them, the best first.

    A dead cell can show only one number. It tells nothing, now or later, so it is left out.
    """
    scored: list[tuple[float, Prospect]] = []
    best, looks = float("-inf"), 0
    for hope, cell in at_a_glance(odds, defused):
        if hope > best:
            found = prospect(odds, cell, defused.get(cell, 0.0), budget)
            if len(found.outcomes) == 1:
                continue
            scored.append((found.score(ONE_MOVE), found))
            best = max(best, scored[-1][0])
        looks += 1
        if looks == length:
            break
    return [found for _, found in sorted(scored, key=lambda pair: -pair[0])]


def at_a_glance(odds: IndexedOdds, defused: dict[int, float]) -> list[tuple[float, int]]:
    """Rank the cells without looking ahead. Each comes with a score that it cannot beat."""
    cells = list(odds.frontier_risks)
    is_interior = bytearray(odds.marks.translate(IS_UNKNOWN))
    for cell in cells:
        is_interior[cell] = 0
    crowding, loose = odds.crowding, odds.grid.count_around(is_interior)

    # Among the cells that touch no frontier, one corner or edge cell stands for all of its kind.
    remote: dict[tuple[int, float | None], int] = {}
    for cell in odds.interior:
        if loose[cell] < crowding[cell]:
            cells.append(cell)
        else:
            remote.setdefault((crowding[cell], defused.get(cell)), cell)

    ranked = []
    for cell in (*cells, *remote.values()):
        if safety := 1 - odds.risk(cell):
            hope = log(safety) + ONE_MOVE.defused * defused.get(cell, 0.0) / safety
            clutter = crowding[cell] + loose[cell]
            ranked.append((round(_COST_OF_CLUTTER * clutter - hope, 9), cell, hope))
    return [(hope, cell) for _, cell, hope in sorted(ranked)]
