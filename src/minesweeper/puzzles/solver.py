"""A trial run of a layout, by the logic that a good player uses, and the grade that it earns."""

from collections.abc import Iterable
from enum import Enum
from functools import total_ordering

from minesweeper.analysis.odds import analyze
from minesweeper.core.grid import HIDDEN, WALL, grid_of
from minesweeper.core.position import Position, position_of
from minesweeper.core.rules import Rules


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


class Trial:
    """Plays a layout from the first click, always by the easiest step that makes progress.

    Knowing more never spoils a deduction, so the order of steps does not matter: when the easier
    ones run out here, they run out for every player. That makes :attr:`hardest` exact.

    It repeats the inference rules on grid indexes, since mines may be moved while it is under way,
    and a :class:`KnowledgeBase` takes about 8 times as long. A deduction reads the layout only
    through :meth:`need`, :attr:`mines_left` and :meth:`position`, which a player sees.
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

    def need(self, clue: int) -> int:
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

    def wall(self) -> int:
        """Return a known mine that touches an unknown cell. If no clue is left, there is one."""
        while True:
            mine = self._found[-1]
            if mine in self.mines and self._unknown_around(mine):
                return mine
            self._found.pop()

    def _read(self, clue: int) -> None:
        if clue in self.clues:
            cells, need = self.clues[clue], self.need(clue)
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
            surplus = self.need(other) - self.need(clue)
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
                need, rest = self.need(clue), len(self.unknown) - len(cells)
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
