"""The no-guess dealer: deal, move mines wherever logic gets stuck, and prove the result.

Repairing a board where its solver stops is the idea of Simon Tatham's Mines.
"""

from collections.abc import Iterator
from itertools import count
from random import Random

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell, grid_of
from minesweeper.core.rules import Rules
from minesweeper.errors import TooComplexError
from minesweeper.puzzles.solver import Trial

# The work allowed, in cells played: so many for each cell of the board, between these limits.
_WORK_PER_CELL = 6_000
_MOST_WORK = 3_000_000
# A repair costs about as much as playing this many cells.
_REPAIR_WORK = 25
# Trials of one deal before it is dropped. More rescues dense boards; fewer leaves dead ends sooner.
_TRIALS_PER_DEAL = 20
# The cells drawn in search of a good place for a mine. A full scan would be slow on a large board.
_DRAWS = 60


def no_guess(rules: Rules, first: Cell, rng: Random) -> Board:
    """Deal a board that logic alone can clear from the first click. Pass it as a game's dealer.

    Single numbers, pairs of numbers and the mine count are always enough. The first click is
    safe under every rule, and is a zero unless the board is too small or crowded for that.
    These boards are not uniform, so the odds of :func:`analyze` do not describe them.

    >>> from minesweeper import EXPERT, Game, load_strategy, play
    >>> play(Game(EXPERT, seed=1, dealer=no_guess), load_strategy("safest")).won
    True

    Raises:
        TooComplexError: If no such board turns up within a fixed amount of work.
    """
    cells = rules.rows * rules.cols
    work = min(_WORK_PER_CELL * cells, _MOST_WORK)
    for trial, repairs in _trials(rules, first, rng):
        if not repairs:
            mines = [trial.grid.cells[index] for index in trial.mines]
            return Board(rows=rules.rows, cols=rules.cols, mines=mines)
        work -= cells + _REPAIR_WORK * repairs
        if work < 0:
            break
    raise TooComplexError(
        f"found no board of {rules} that needs no guess from {first}: use fewer mines"
    )


def _trials(rules: Rules, first: Cell, rng: Random) -> Iterator[tuple[Trial, int]]:
    """Yield trial after trial, each with its number of repairs. One with none proves its layout.

    A repair changes numbers that earlier deductions used, so the layout is then tried afresh.
    """
    grid = grid_of(rules.rows, rules.cols)
    start = grid.index(first)
    zones = [{first, *rules.neighbors(first)}, {first, *rules.protected(first)}]
    sites = [[grid.index(cell) for cell in rules.cells() if cell not in zone] for zone in zones]
    sites = [free for free in sites if len(free) >= rules.mines]
    for deal in count() if sites else ():
        # An opening helps almost always. Without one, some tiny boards can still be cleared.
        free = sites[-1] if deal % 8 == 7 else sites[0]
        mines = set(rng.sample(free, rules.mines))
        for _ in range(_TRIALS_PER_DEAL):
            trial = Trial(grid, mines, start)
            repairs = 0
            while not trial.solve() and repairs <= len(free) // 4:
                _repair(trial, free, rng)
                repairs += 1
            yield trial, repairs


def _repair(trial: Trial, free: list[int], rng: Random) -> None:
    """Make one stuck clue all mines or all safe, whichever moves fewer mines."""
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
