"""Moving mines where a trial is stuck, which is the idea of Simon Tatham's Mines."""

from random import Random

from minesweeper.puzzles.solver import Trial

# The cells drawn in search of a good place for a mine. A full scan would be slow on a large board.
_DRAWS = 60


def repair(trial: Trial, free: list[int], rng: Random) -> None:
    """Make one stuck clue all mines or all safe, whichever moves fewer mines.

    Mines move only among the ``free`` cells, and their number stays the same.
    """
    if trial.clues:
        cells = next(iter(trial.clues.values()))  # The oldest, so that no pocket is left behind.
        mined, clear = sorted(cells & trial.mines), sorted(cells - trial.mines)
        to_flip = min(rng.sample([mined, clear], 2), key=len)
    else:  # Mines wall in what is left: breach the wall.
        cells, to_flip = set(), [trial.wall()]
    for cell in to_flip:
        if (partner := _partner(trial, cell, cells, free, rng)) is not None:
            trial.flip(cell)
            trial.flip(partner)


def _partner(trial: Trial, cell: int, avoid: set[int], free: list[int], rng: Random) -> int | None:
    """Return a cell to swap contents with, where that will undo as few deductions as may be."""

    def harm(other: int) -> int:
        if other not in trial.unknown:
            return 2
        return any(other + step in trial.clues for step in trial.grid.around)

    is_mine = cell in trial.mines
    drawn = rng.choices(free, k=_DRAWS)
    fitting = [other for other in drawn if (other in trial.mines) != is_mine and other not in avoid]
    return min(fitting, key=harm, default=None)
