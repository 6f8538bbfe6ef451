"""Moving the hidden mines, so that a weighted game can go on past one."""

from random import Random

from minesweeper.analysis.odds import Analysis
from minesweeper.core.grid import Cell


def redraw(odds: Analysis, old: frozenset[Cell], spared: Cell, rng: Random) -> frozenset[Cell]:
    """Return a uniform layout that looks the same and has no mine on the spared cell.

    The cells that touch no number keep their old mines, give or take a few to make up the total.
    So does any other component whose new mines would be as many. Nothing has been learnt of those
    mines, so they are as uniform as new ones. And two strategies that part ways still face much
    the same board, which keeps their comparison sharp.
    """
    new = odds.sample(rng)
    while spared in new:
        new = odds.sample(rng)
    for cells in odds.components:
        if spared not in cells and len(cells & old) == len(cells & new):
            new = new - cells | old & cells
    unseen = odds.interior - {spared}
    kept, wanted = sorted(unseen & old), len(unseen & new)
    if len(kept) > wanted:
        kept = rng.sample(kept, wanted)
    else:
        kept += rng.sample(sorted(unseen - old), wanted - len(kept))
    return (new - unseen).union(kept)
