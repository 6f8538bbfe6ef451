"""The few cells that are worth looking ahead from."""

from collections.abc import Iterator
from itertools import islice
from math import log

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.clues import IS_UNKNOWN
from minesweeper.analysis.lanes import find_all, read
from minesweeper.analysis.odds import Analysis
from minesweeper.strategies.guessing.prospect import ONE_MOVE, Prospect, prospect

# What a glance trades against the logarithm of a cell's safety. Fewer unknown neighbours, and
# above all fewer that no clue touches, make its number likelier to settle something.
_COST_OF_CLUTTER = 0.01


def shortlist(
    analysis: Analysis, defused: dict[int, float], length: int, budget: Budget
) -> list[Prospect]:
    """Look ahead from the cells that seem the most promising, and return them, the best first.

    A dead cell can show only one number. It tells nothing, now or later, so it is left out.
    """
    scored: list[tuple[float, Prospect]] = []
    best, looks = float("-inf"), 0
    for hope, cell in _at_a_glance(analysis, defused, length):
        if hope > best:
            found = prospect(analysis, cell, defused.get(cell, 0.0), budget)
            if len(found.outcomes) == 1:
                continue
            scored.append((found.score(ONE_MOVE), found))
            best = max(best, scored[-1][0])
        looks += 1
        if looks == length:
            break
    return [found for _, found in sorted(scored, key=lambda pair: -pair[0])]


def _at_a_glance(
    analysis: Analysis, defused: dict[int, float], length: int
) -> list[tuple[float, int]]:
    """Rank the frontier and a few interior cells. Each comes with a score that it cannot beat."""
    grid = analysis._grid
    unknown = analysis._marks.translate(IS_UNKNOWN)
    interior = bytearray(unknown)
    for cell in analysis._frontier_risks:
        interior[cell] = 0
    lanes = grid.block_sums(read(unknown) + read(interior))
    clutter = lanes.to_bytes(grid.size, "little")
    interior_clutter = (lanes & 255 * read(interior)).to_bytes(grid.size, "little")

    ranked, alike = [], set()
    cells = {*analysis._frontier_risks, *defused, *islice(_rising(interior_clutter), length + 3)}
    for cell in sorted(cells):
        if safety := 1 - analysis._risk(cell):
            hope = log(safety) + ONE_MOVE.defused * defused.get(cell, 0.0) / safety
            rank = _COST_OF_CLUTTER * clutter[cell] - hope
            # Far from every clue, one corner or edge cell stands for all that look the same.
            if interior[cell] and clutter[cell] == 2 * analysis._crowding[cell]:
                if rank in alike:
                    continue
                alike.add(rank)
            ranked.append((rank, cell, hope))
    return [(hope, cell) for _, cell, hope in sorted(ranked)]


def _rising(values: bytes) -> Iterator[int]:
    """Yield the indexes of the values above zero, the lowest value first."""
    for value in sorted(set(values) - {0}):
        yield from find_all(values, value)
