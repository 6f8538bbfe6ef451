"""Rough odds, for positions too complex to count."""

from math import fsum

from minesweeper.analysis.contradictions import clashing_clues
from minesweeper.analysis.counting.clues import MINE, UNKNOWN, Clash, settle
from minesweeper.core.grid import Cell, find_all
from minesweeper.core.position import Position, grid_under

_ROUNDS = 8
_MARGIN = 0.01  # An estimate never passes for a certainty.


def estimate(position: Position) -> dict[Cell, float]:
    """Return a rough chance of a mine for each hidden cell: 0 or 1 only where it is certain.

    Every unknown cell starts at the mean density. Each clue in turn then scales the odds of its
    cells towards its own count.
    """
    try:
        settled = settle(position)
    except Clash as clash:
        raise clashing_clues(position, clash.index) from None
    marks = settled.marks
    unknown = find_all(marks, UNKNOWN)
    density = (position.rules.mines - marks.count(MINE)) / max(len(unknown), 1)
    risks = dict.fromkeys(unknown, _doubtful(density))
    for _ in range(_ROUNDS):
        for cells, need in settled.clues:
            expected = fsum(risks[cell] for cell in cells)
            factor = need / expected * (len(cells) - expected) / (len(cells) - need)
            for cell in cells:
                scaled = risks[cell] * factor
                risks[cell] = _doubtful(scaled / (scaled + 1 - risks[cell]))
    names = grid_under(position).cells
    return {names[i]: risks.get(i, float(mark == MINE)) for i, mark in enumerate(marks) if mark}


def _doubtful(risk: float) -> float:
    return min(max(risk, _MARGIN), 1 - _MARGIN)
