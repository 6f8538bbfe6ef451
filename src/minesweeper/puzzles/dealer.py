"""The no-guess dealers.

They deal at random, move mines wherever logic gets stuck, and prove the result. Where the mines are
too dense for that, they grow a board from the first click.
"""

from collections.abc import Iterator
from itertools import count
from math import isqrt
from random import Random

import attrs

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell, grid_of
from minesweeper.core.rules import Rules
from minesweeper.errors import RulesError, TooComplexError
from minesweeper.puzzles.solver import Difficulty, Trial

# The work allowed, in cells played: so many for each cell of the board, up to this limit.
_WORK_PER_CELL = 6_000
_MOST_WORK = 3_000_000
# A repair costs about as much as playing this many cells, and an analysis this share of them.
_REPAIR_WORK = 25
_ANALYSIS_SHARE = 0.3
# Trials of one deal before it is dropped. More rescues dense boards; fewer leaves dead ends sooner.
_TRIALS_PER_DEAL = 20
# An analysis reads the whole board, so one trial may analyse only this many cells in all. More
# keeps more of a large board's hard steps; fewer repairs them away, which is quicker.
_ANALYZED_CELLS = 20_000
# The budget of one analysis, for each cell. A position that needs more is repaired instead.
_STEPS_PER_CELL = 20


def no_guess(rules: Rules, first: Cell, rng: Random) -> Board:
    """Deal a board that logic alone can clear from the first click. Pass it as a game's dealer.

    Single numbers, pairs of numbers and the mine count are always enough. The first click is
    safe under every rule, and is a zero unless the board is too small or crowded for that.
    These boards are not uniform, so the odds of :func:`analyze` do not describe them. To choose
    the grade, use :class:`~minesweeper.puzzles.NoGuess`.

    >>> from minesweeper import EXPERT, Game, load_strategy, no_guess, play
    >>> play(Game(EXPERT, seed=1, dealer=no_guess), load_strategy("safest")).won
    True

    Raises:
        TooComplexError: If no such board turns up within a fixed amount of work.
    """
    for trial in _Search(rules, first, rng, limit=Difficulty.HARD, analyses=0).cleared():
        return _board_of(trial)
    raise TooComplexError(
        f"found no board of {rules} that needs no guess from {first}: use fewer mines"
    )


def _as_difficulty(value: Difficulty | str) -> Difficulty:
    try:
        return Difficulty(value)
    except ValueError:
        raise RulesError(f"a difficulty is easy, medium or hard, not {value!r}") from None


@attrs.frozen(repr=False)
class NoGuess:
    """A dealer of boards that need no guess, and have exactly this grade from the first click.

    As with :func:`~minesweeper.no_guess`, the first click is safe, and nearly always a zero.

    >>> from minesweeper import BEGINNER, Game
    >>> from minesweeper.puzzles import Difficulty, NoGuess, Puzzle
    >>> game = Game(BEGINNER, seed=1, dealer=NoGuess(Difficulty.HARD))
    >>> _ = game.reveal((8, 3))
    >>> Puzzle(game.board, (8, 3)).difficulty
    Difficulty.HARD

    Raises:
        RulesError: If the difficulty is none of the three.
    """

    difficulty: Difficulty = attrs.field(converter=_as_difficulty)
    """The grade to deal. It may be given by name, as ``"hard"``."""

    def __call__(self, rules: Rules, first: Cell, rng: Random, /) -> Board:
        """Return a board of these rules for this first click, drawing all chance from ``rng``.

        Raises:
            TooComplexError: If none turns up within a fixed amount of work, because there are too
                few safe cells, or too few mines, for the grade.
        """
        is_hard = self.difficulty is Difficulty.HARD
        analyses = max(_ANALYZED_CELLS // (rules.rows * rules.cols), 1) if is_hard else 0
        way_out = "fewer mines"
        for trial in _Search(rules, first, rng, self.difficulty, analyses).cleared():
            if trial.hardest is self.difficulty:
                return _board_of(trial)
            way_out = "an easier grade, or a board with more mines and more safe cells"
        raise TooComplexError(
            f"found no {self.difficulty.value} board of {rules} that needs no guess from {first}: "
            f"use {way_out}"
        )

    def __repr__(self) -> str:
        return f"NoGuess({self.difficulty!r})"


class _Search:
    """A search, of bounded work, for layouts that steps up to a grade can clear."""

    def __init__(
        self, rules: Rules, first: Cell, rng: Random, limit: Difficulty, analyses: int
    ) -> None:
        self._rules, self._first, self._rng = rules, first, rng
        self._limit, self._analyses = limit, analyses
        self._grid = grid_of(rules.rows, rules.cols)
        self._cells = rules.rows * rules.cols
        self._work = min(_WORK_PER_CELL * self._cells, _MOST_WORK)
        self._work_left: float = self._work

    def cleared(self) -> Iterator[Trial]:
        """Yield trials that cleared their boards. Growing comes last, as it is the least random."""
        yield from self._repaired()
        yield from self._grown()

    def _repaired(self) -> Iterator[Trial]:
        """Yield trials that needed no repair, each of a new deal.

        A repair changes numbers that earlier deductions used, so the layout is then tried afresh.
        """
        start = self._grid.index(self._first)
        for free in self._sites():
            mines = set(self._rng.sample(free, self._rules.mines))
            for _ in range(_TRIALS_PER_DEAL):
                if self._work_left < 0:
                    return
                trial = Trial(self._rules, mines, start)
                if not self._play(trial, free):
                    yield trial
                    break

    def _grown(self) -> Iterator[Trial]:
        """Yield the trial of a grown board, which is easy, and then of boards a few swaps away."""
        rules, rng, start = self._rules, self._rng, self._grid.index(self._first)
        tries = iter(range(self._work // self._cells // 2))
        # The least room gives the most intricate board, and more is walled in less often.
        room = 1 + isqrt(self._cells) // 4
        grown = (_grow(rules, self._first, room << (n % 5), rng) for n in tries)
        mines = next((mines for mines in grown if mines is not None), None)
        if mines is None:
            return
        free, changed = next(self._sites()), mines
        for _ in tries:
            trial = Trial(rules, changed, start)
            if trial.solve(self._limit):
                mines = changed
                yield trial
            safe = [index for index in free if index not in mines]
            if not (safe and mines):
                return
            changed = mines ^ {rng.choice(safe), rng.choice(sorted(mines))}

    def _sites(self) -> Iterator[list[int]]:
        """Yield the cells that may hold a mine, for deal after deal."""
        rules, first, index = self._rules, self._first, self._grid.plain_index
        zones = [{first, *rules.neighbors(first)}, {first, *rules.protected(first)}]
        sites = [[index(cell) for cell in rules.cells() if cell not in zone] for zone in zones]
        sites = [free for free in sites if len(free) >= rules.mines]
        for deal in count() if sites else ():
            # An opening helps almost always. Without one, some tiny boards can still be cleared.
            yield sites[-1] if deal % 8 == 7 else sites[0]

    def _play(self, trial: Trial, free: list[int]) -> int:
        """Play a trial out, repairing it wherever it is stuck, and return the number of repairs."""
        repairs = analyses = 0
        while not trial.solve(self._limit) and repairs <= len(free) // 4:
            if analyses < self._analyses:
                analyses += 1
                if self._analysis_helps(trial):
                    continue
            _repair(trial, free, self._rng)
            repairs += 1
        self._work_left -= self._cells * (1 + _ANALYSIS_SHARE * analyses) + _REPAIR_WORK * repairs
        return repairs

    def _analysis_helps(self, trial: Trial) -> bool:
        try:
            return trial.analyze(_STEPS_PER_CELL * self._cells)
        except TooComplexError:
            return False


def _grow(rules: Rules, first: Cell, room: int, rng: Random) -> set[int] | None:
    """Place the mines as play spreads from the first click, or return None if it is walled in.

    The cells that a number is the first to touch become all safe or all mines, so that number
    settles them. They are safe if fewer than ``room`` other cells would be left to spread to.
    What no number touches is mined.
    """
    grid = grid_of(rules.rows, rules.cols)
    start = grid.index(first)
    unplaced = set(map(grid.plain_index, rules.cells())) - {start}
    safes_left, waiting = len(unplaced) - rules.mines, [start]
    mines: set[int] = set()
    frontier: set[int] = set()  # The unplaced cells that a waiting number touches.
    while waiting and safes_left > 0:
        number = waiting.pop(rng.randrange(len(waiting)))
        cells = [number + step for step in grid.around if number + step in unplaced]
        frontier.difference_update(cells)
        is_safe = len(frontier) < room or rng.random() * len(unplaced) < safes_left
        unplaced.difference_update(cells)
        if is_safe and len(cells) <= safes_left:
            safes_left -= len(cells)
            waiting += cells
            frontier |= unplaced.intersection([c + step for c in cells for step in grid.around])
        else:
            mines.update(cells)
    return None if safes_left else mines | unplaced


def _board_of(trial: Trial) -> Board:
    mines = [trial.grid.cells[index] for index in trial.mines]
    return Board(rows=trial.rules.rows, cols=trial.rules.cols, mines=mines)


# The cells drawn in search of a good place for a mine. A full scan would be slow on a large board.
_DRAWS = 60


def _repair(trial: Trial, free: list[int], rng: Random) -> None:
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
