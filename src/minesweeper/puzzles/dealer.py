"""The no-guess dealers, and the solver by which they prove and grade a board.

They deal at random, move mines wherever logic gets stuck, and prove the result. Where the mines are
too dense for that, they grow a board from the first click.
"""

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import total_ordering
from itertools import count
from math import isqrt
from random import Random

import attrs

from minesweeper.analysis import analyze
from minesweeper.core import Board, Cell, Position, Rules
from minesweeper.core.grid import HIDDEN, WALL, grid_of
from minesweeper.core.position import position_of
from minesweeper.errors import RulesError, TooComplexError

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


@total_ordering
class Difficulty(Enum):
    """The hardest step that a board forces on a player who always takes the easiest.

    A mine that has been proved stays known, and is taken off the numbers around it.

    >>> from minesweeper.puzzles import Difficulty
    >>> Difficulty("hard") > Difficulty.EASY
    True
    """

    EASY = "easy"
    """One number at a time is always enough."""
    MEDIUM = "medium"
    """At some point two numbers must be compared, as in the 1-1 and 1-2 patterns."""
    HARD = "hard"
    """At some point it takes three or more numbers, or the mine count."""

    def __lt__(self, other: "Difficulty") -> bool:
        if not isinstance(other, Difficulty):
            return NotImplemented
        grades = list(Difficulty)
        return grades.index(self) < grades.index(other)

    def __repr__(self) -> str:
        return f"Difficulty.{self.name}"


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
        return trial.board()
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
                return trial.board()
            way_out = "an easier grade, or a board with more mines and more safe cells"
        raise TooComplexError(
            f"found no {self.difficulty.value} board of {rules} that needs no guess from {first}: "
            f"use {way_out}"
        )

    def __repr__(self) -> str:
        return f"NoGuess({self.difficulty!r})"


class Trial:
    """Plays a layout from the first click, always by the easiest step that makes progress.

    Knowing more never spoils a deduction, so the order of steps does not matter: when the easier
    ones run out here, they run out for every player. That makes :attr:`hardest` exact.

    It repeats the inference rules on grid indexes, since mines may be moved while it is under way,
    and a :class:`KnowledgeBase` takes about 8 times as long. A deduction reads the layout only
    through :meth:`mines_needed`, :attr:`mines_left` and :meth:`position`, which a player sees.
    """

    def __init__(self, rules: Rules, mines: set[int], first: int) -> None:
        self.rules, self.mines = rules, mines
        self.grid = grid = grid_of(rules.rows, rules.cols)
        self.hardest = Difficulty.EASY
        self.unknown = {index for index, code in enumerate(grid.blank) if code != WALL}
        self.mines_left = len(mines)
        # Each open cell that has unknown neighbours, with those neighbours.
        self.clues: dict[int, set[int]] = {}
        # The clues that changed since they were last read alone, and last compared with others.
        self._to_read: set[int] = set()
        self._to_compare: set[int] = set()
        self._found: list[int] = []
        self._overlapping = sorted({a + b for a in grid.around for b in grid.around} - {0})
        self._settle([first], are_mines=False)

    def mines_needed(self, clue: int) -> int:
        """Return the clue's number, less the mines already found around it."""
        return len(self.clues[clue] & self.mines)

    def position(self) -> Position:
        """Return what a player would see now."""
        marks = bytearray(self.grid.size)
        for mine in self.mines:
            marks[mine] = 1
        numbers = zip(self.grid.blank, self.grid.count_around(marks), strict=True)
        view = bytearray([WALL if code == WALL else number for code, number in numbers])
        for cell in self.unknown | self.mines:
            view[cell] = HIDDEN
        return position_of(self.rules, bytes(view))

    def board(self) -> Board:
        """Return the layout as it is now."""
        mines = [self.grid.cells[index] for index in self.mines]
        return Board(rows=self.rules.rows, cols=self.rules.cols, mines=mines)

    def solve(self, limit: Difficulty) -> bool:
        """Take quick steps up to this grade until stuck, and return whether the board is clear.

        The quick steps are all the easy and medium ones, and the plainest uses of the mine count.
        """
        may_compare, may_count = limit is not Difficulty.EASY, limit is Difficulty.HARD
        while len(self.unknown) > self.mines_left:
            if self._to_read:
                self._read(self._to_read.pop())
            elif may_compare and self._to_compare:
                if self.hardest is Difficulty.EASY:  # Single numbers have run out.
                    self.hardest = Difficulty.MEDIUM
                self._compare(self._to_compare.pop())
            elif may_count and self._use_mine_count():
                self.hardest = Difficulty.HARD
            else:
                return False
        return True

    def analyze(self, budget: int) -> bool:
        """Open each cell that is safe in every layout, and return whether there was one.

        This slow step misses nothing. It is for when :meth:`solve` is stuck on a hard board.

        Raises:
            TooComplexError: If counting the layouts takes more than the budget.
        """
        analysis = analyze(self.position(), budget=budget)
        safes, mines = (
            self.unknown.intersection(map(self.grid.plain_index, cells))
            for cells in (analysis.safes, analysis.mines)
        )
        if safes:
            self.hardest = Difficulty.HARD
            self._settle(sorted(mines), are_mines=True)
            self._settle(sorted(safes), are_mines=False)
        return bool(safes)

    def flip(self, cell: int) -> None:
        """Put a mine on a cell, or take it off. A cell that was known stays known."""
        self.mines ^= {cell}
        if cell in self.unknown:
            self.mines_left += 1 if cell in self.mines else -1
            self._to_read.update(cell + step for step in self.grid.around)
        elif cell in self.mines:
            self.clues.pop(cell, None)
            self._found.append(cell)
        else:
            self._open(cell)

    def blocking_mine(self) -> int:
        """Return a known mine that touches an unknown cell. If no clue is left, there is one."""
        while True:
            mine = self._found[-1]
            if mine in self.mines and self._unknown_around(mine):
                return mine
            self._found.pop()

    def _read(self, clue: int) -> None:
        if clue in self.clues:
            cells, need = self.clues[clue], self.mines_needed(clue)
            if need in (0, len(cells)):
                self._settle(list(cells), are_mines=need > 0)
            else:
                self._to_compare.add(clue)

    def _compare(self, clue: int) -> None:
        """Apply the overlap bounds to the clue and each one that may share cells with it."""
        clues = self.clues
        if clue not in clues:
            return
        for other in [clue + step for step in self._overlapping if clue + step in clues]:
            surplus = self.mines_needed(other) - self.mines_needed(clue)
            for low, high, more in ((clue, other, surplus), (other, clue, -surplus)):
                own = clues[high] - clues[low]
                if more == len(own) and clues[low] != clues[high]:
                    self._settle(clues[low] - clues[high], are_mines=False)
                    self._settle(own, are_mines=True)
                    self._to_read.add(clue)  # It has not met all the others yet.
                    return

    def _use_mine_count(self) -> bool:
        """Settle the rest of the board, if no clue or one holds all the mines or safe cells."""
        safes_left = len(self.unknown) - self.mines_left
        if not self.mines_left:
            self._settle(list(self.unknown), are_mines=False)
            return True
        if min(self.mines_left, safes_left) < len(self.grid.around):
            for clue, cells in self.clues.items():
                need, rest = self.mines_needed(clue), len(self.unknown) - len(cells)
                if rest and self.mines_left - need in (0, rest):
                    self._settle(self.unknown - cells, are_mines=self.mines_left > need)
                    return True
        return False

    def _settle(self, cells: Iterable[int], *, are_mines: bool) -> None:
        clues = self.clues
        for cell in cells:
            assert (cell in self.mines) == are_mines, "the deductions are sound"
            self.unknown.remove(cell)
            for step in self.grid.around:
                if (near := cell + step) in clues:
                    clues[near].remove(cell)
                    if clues[near]:
                        self._to_read.add(near)
                    else:
                        del clues[near]
            if are_mines:
                self.mines_left -= 1
                self._found.append(cell)
            else:
                self._open(cell)

    def _open(self, cell: int) -> None:
        if around := self._unknown_around(cell):
            self.clues[cell] = around
            self._to_read.add(cell)

    def _unknown_around(self, cell: int) -> set[int]:
        return self.unknown.intersection([cell + step for step in self.grid.around])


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
        for free in self._free_cells():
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
        free, changed = next(self._free_cells()), mines
        for _ in tries:
            trial = Trial(rules, changed, start)
            if trial.solve(self._limit):
                mines = changed
                yield trial
            safe = [index for index in free if index not in mines]
            if not (safe and mines):
                return
            changed = mines ^ {rng.choice(safe), rng.choice(sorted(mines))}

    def _free_cells(self) -> Iterator[list[int]]:
        """Yield the cells that may hold a mine, for deal after deal."""
        rules, first, index = self._rules, self._first, self._grid.plain_index
        zones = [{first, *rules.neighbors(first)}, {first, *rules.protected(first)}]
        choices = [[index(cell) for cell in rules.cells() if cell not in zone] for zone in zones]
        choices = [free for free in choices if len(free) >= rules.mines]
        for deal in count() if choices else ():
            # An opening helps almost always. Without one, some tiny boards can still be cleared.
            yield choices[-1] if deal % 8 == 7 else choices[0]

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
    else:  # Known mines enclose what is left, so one of them must move.
        cells, to_flip = set(), [trial.blocking_mine()]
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
