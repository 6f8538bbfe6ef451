"""Exact odds for a position."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import mul
from random import Random

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget
from minesweeper.analysis.contradictions import clashing_clues, impossible_total
from minesweeper.analysis.counting.clues import (
    IS_UNKNOWN,
    MINE,
    SAFE,
    UNKNOWN,
    Clash,
    settle,
    split,
)
from minesweeper.analysis.counting.component import Component, count, foresee
from minesweeper.analysis.counting.mine_total import MineTotal, chance, dot
from minesweeper.core.grid import HIDDEN, Cell, find_all
from minesweeper.core.position import Position, position_of
from minesweeper.errors import IllegalMoveError


def analyze(position: Position, *, budget: int = DEFAULT_BUDGET) -> "Analysis":
    """Count every layout of mines that fits the numbers and the mine total.

    Flags are ignored, since they can be wrong. So are a mine that went off, and the protection of
    a first click that is still to come.

    >>> from minesweeper.formats import parse_position
    >>> odds = analyze(parse_position("H1H1HHH", mines=2))
    >>> odds.layouts, odds.fraction((0, 2))
    (3, Fraction(2, 3))

    Args:
        position: What the player sees.
        budget: The most steps of work to spend. The default is about ten seconds' worth, and
            needs under a gigabyte.

    Raises:
        ContradictionError: If no layout fits. It names the clues or the mine total at fault.
        TooComplexError: If the budget is too small.
    """
    if not isinstance(position, Position):
        raise TypeError(
            f"expected a Position, such as game.position, not {type(position).__name__}"
        )
    return _analyze(position, budget)


@lru_cache(maxsize=2)  # An agent, a hint and a referee often ask about one position in turn.
def _analyze(position: Position, steps: int) -> "Analysis":
    budget = Budget(steps)
    try:
        settled = settle(position)
        components = [count(clues, position._grid.stride, budget) for clues in split(settled.clues)]
    except Clash as clash:
        raise clashing_clues(position, clash.index) from None
    frontier = sum([len(group) for component in components for group in component.groups])
    interior = settled.marks.count(UNKNOWN) - frontier
    census = MineTotal(
        components, interior, position.rules.mines - settled.marks.count(MINE), budget
    )
    if not census.total:
        raise impossible_total(position, census)
    return Analysis(position, settled.marks, census, steps)


class Analysis:
    """The exact odds of a position, with every fitting layout taken as equally likely.

    Get one from :func:`analyze`.
    """

    def __init__(self, position: Position, marks: bytes, census: MineTotal, steps: int) -> None:
        self._position, self._marks, self._census, self._steps = position, marks, census, steps
        self._grid = position._grid

    @property
    def position(self) -> Position:
        """The position that was analysed."""
        return self._position

    @cached_property
    def layouts(self) -> int:
        """How many layouts fit. On a large board this can have too many digits to print."""
        return self._census.layouts()

    @cached_property
    def safes(self) -> frozenset[Cell]:
        """The hidden cells that are safe in every layout."""
        return frozenset([self._grid.cells[index] for index in self._certain(SAFE)])

    @cached_property
    def mines(self) -> frozenset[Cell]:
        """The cells that hold a mine in every layout."""
        return frozenset([self._grid.cells[index] for index in self._certain(MINE)])

    def probability(self, cell: Cell) -> float:
        """Return the chance that the cell holds a mine: 0.0 or 1.0 only when it is certain."""
        return self._risk(self._grid.index(cell))

    def fraction(self, cell: Cell) -> Fraction:
        """Return the chance that the cell holds a mine, exactly."""
        index = self._grid.index(cell)
        if self._marks[index] != UNKNOWN:
            return Fraction(self._marks[index] == MINE)
        if index not in self._owners:
            return Fraction(*self._census.interior_share())
        owner = self._owners[index]
        weights = self._weights[owner]
        shares = next(
            s for s, group in zip(owner.shares, owner.groups, strict=True) if index in group
        )
        return Fraction(dot(shares, weights), dot(owner.ways, weights))

    def sample(self, rng: Random) -> frozenset[Cell]:
        """Return the mines of one layout, each layout being equally likely."""
        mines = [*find_all(self._marks, MINE), *self._census.sample(self._interior, rng)]
        return frozenset([self._grid.cells[index] for index in mines])

    def outcomes(self, cell: Cell) -> Mapping[int, "Analysis"]:
        """Return the analysis that would follow each number that a hidden cell could show.

        The chance of a number is its ``layouts`` over this analysis's, and a certain mine has no
        outcomes. Only what the cell touches is recounted. A zero does not cascade: its neighbours
        become :attr:`safes`.

        Raises:
            IllegalMoveError: If the cell is open or off the board.
            TooComplexError: If this takes more than the budget given to :func:`analyze`.
        """
        index = self._grid.index(cell)
        if self._position._view[index] < HIDDEN:
            raise IllegalMoveError(f"{cell} is already open, so it has no outcomes")
        return dict(self._outcomes(index, Budget(self._steps)))

    def __repr__(self) -> str:
        return f"<Analysis: {len(self.safes)} safe cells, {len(self.mines)} certain mines>"

    def _outcomes(self, index: int, budget: Budget) -> Iterator[tuple[int, "Analysis"]]:
        if self._marks[index] == MINE:
            return
        known = sum([self._marks[index + step] == MINE for step in self._grid.around])
        marks = self._marks[:index] + b"\0" + self._marks[index + 1 :]
        view = bytearray(self._position._view)
        others, interior, outcomes = self._foresee(index, budget)
        for mines, component in outcomes.items():
            census = MineTotal([*others, component], interior, self._census.mines, budget)
            if census.total:
                view[index] = known + mines
                position = position_of(self._position.rules, bytes(view))
                yield known + mines, Analysis(position, marks, census, self._steps)

    def _foresee(
        self, index: int, budget: Budget
    ) -> tuple[list[Component], int, dict[int, Component]]:
        """Return what a reveal leaves alone (components, interior cells), and what it may make."""
        around, owners = self._unknown_around(index), self._owners
        touched = dict.fromkeys([owners[cell] for cell in (index, *around) if cell in owners])
        loose = tuple([cell for cell in around if cell not in owners])
        from_interior = self._marks[index] == UNKNOWN and index not in owners
        return (
            [component for component in self._census.components if component not in touched],
            self._census.interior - len(loose) - from_interior,
            foresee(list(touched), loose, index, frozenset(around), self._grid.stride, budget),
        )

    def _unknown_around(self, index: int) -> list[int]:
        marks = self._marks
        return [index + step for step in self._grid.around if marks[index + step] == UNKNOWN]

    def _risk(self, index: int) -> float:
        if self._marks[index] == UNKNOWN:
            return self._frontier_risks.get(index, self._interior_risk)
        return float(self._marks[index] == MINE)

    def _chance_of(self, mines: set[int], safes: set[int], budget: Budget) -> float:
        """Return the chance that some unknown cells are all mines, and others all safe.

        It is exact within one component. Between components it ignores the mine total's weak tie.
        """
        result = 1.0
        owners: dict[Component, None] = {}
        for index in sorted(mines | safes):
            if index in self._owners:
                owners[self._owners[index]] = None
            else:
                result *= self._interior_risk if index in mines else 1 - self._interior_risk
        for owner in owners:
            ways, weights = owner.ways_given(mines, safes, budget), self._weights[owner]
            result *= chance(dot(ways, weights), dot(owner.ways, weights))
        return result

    def _certain(self, mark: int) -> list[int]:
        risk = float(mark == MINE)
        found = find_all(self._marks, mark)
        found += [index for index, other in self._frontier_risks.items() if other == risk]
        return found + self._interior if self._interior_risk == risk else found

    @cached_property
    def _weights(self) -> dict[Component, Sequence[int]]:
        return dict(self._census.weighted())

    @cached_property
    def _group_risks(self) -> list[tuple[float, tuple[int, ...]]]:
        """The risk of each group of like cells on the frontier, with the group."""
        found = []
        for component, weights in self._weights.items():
            total = dot(component.ways, weights)
            for group, shares in zip(component.groups, component.shares, strict=True):
                found.append((chance(sum(map(mul, shares, weights)), total), group))
        return found

    @cached_property
    def _frontier_risks(self) -> dict[int, float]:
        return {index: risk for risk, group in self._group_risks for index in group}

    @cached_property
    def _interior_risk(self) -> float:
        return chance(*self._census.interior_share()) if self._census.interior else 1.0

    @cached_property
    def _interior(self) -> list[int]:
        return [index for index in find_all(self._marks, UNKNOWN) if index not in self._owners]

    @cached_property
    def _owners(self) -> dict[int, Component]:
        components = self._census.components
        return {index: owner for owner in components for group in owner.groups for index in group}

    @cached_property
    def _crowding(self) -> bytes:
        """For each index, the unknown cells in its 3x3 block."""
        return self._grid.count_around(self._marks.translate(IS_UNKNOWN))
