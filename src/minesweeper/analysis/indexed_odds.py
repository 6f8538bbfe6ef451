"""Exact odds by grid index: the fast layer under :class:`Analysis`.

It is no public promise, so only ``analysis/`` and ``guessers/`` use it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget, over_budget
from minesweeper.analysis.clues import (
    IS_UNKNOWN,
    MINE,
    SAFE,
    UNKNOWN,
    Clash,
    Clue,
    as_lanes,
    deduce,
    first_step,
    settle,
    split,
)
from minesweeper.analysis.components import Component, cached_property, count, foresee
from minesweeper.analysis.contradictions import clashing_clues, impossible_total
from minesweeper.analysis.totals import MineTotal, chance, dot
from minesweeper.core.grid import FLAG, HIDDEN, Cell, Grid, differences, find_all, selector
from minesweeper.core.position import Position, grid_under, view_of
from minesweeper.errors import TooComplexError

_IS_UNMARKED = selector(HIDDEN)


class IndexedOdds:
    """The counted layouts of one position.

    Attributes:
        grid: Converts between cells and indexes.
        view: What the player sees at each index.
        marks: ``SAFE`` or ``MINE`` where one or two numbers settle a hidden cell, ``UNKNOWN`` at
            the other hidden cells, and 0 elsewhere. Counting can still prove an unknown cell.
        layouts: The layouts of the unknown cells.
        steps: What the count cost, if it was of a whole position.
    """

    def __init__(
        self, grid: Grid, view: bytes, marks: bytes, layouts: MineTotal, steps: int = 0
    ) -> None:
        self.grid, self.view, self.marks, self.layouts = grid, view, marks, layouts
        self.steps = steps

    def risk(self, index: int) -> float:
        """Return the chance of a mine: 0.0 or 1.0 only when it is certain."""
        if self.marks[index] == UNKNOWN:
            return self.frontier_risks.get(index, self.interior_risk)
        return float(self.marks[index] == MINE)

    def exact_risk(self, index: int) -> Fraction:
        """Return the chance of a mine as a fraction."""
        if self.marks[index] != UNKNOWN:
            return Fraction(self.marks[index] == MINE)
        if index not in self.owners:
            return Fraction(*self.layouts.interior_share())
        owner = self.owners[index]
        weights = self._weights[owner]
        shares = next(
            s for s, group in zip(owner.shares, owner.groups, strict=True) if index in group
        )
        return Fraction(dot(shares, weights), dot(owner.ways, weights))

    def certain(self, mark: int) -> list[int]:
        """Return the hidden cells that are ``SAFE``, or a ``MINE``, in every layout."""
        risk = float(mark == MINE)
        found = find_all(self.marks, mark)
        for other, group in self.group_risks:
            if other == risk:
                found += group
        return found + self.interior if self.interior_risk == risk else found

    def outcomes(self, index: int, budget: Budget) -> Iterator[tuple[int, "IndexedOdds"]]:
        """Yield each number that a hidden cell could show, with the odds that would follow."""
        if self.marks[index] == MINE:
            return
        known = sum([self.marks[index + step] == MINE for step in self.grid.around])
        marks = self.marks[:index] + b"\0" + self.marks[index + 1 :]
        view = bytearray(self.view)
        others, interior, outcomes = self._foresee(index, budget)
        for mines, component in outcomes.items():
            layouts = MineTotal([*others, component], interior, self.layouts.mines, budget)
            if layouts.total:
                view[index] = known + mines
                yield known + mines, IndexedOdds(self.grid, bytes(view), marks, layouts)

    def given(self, known: list[tuple[int, int]], budget: Budget) -> "IndexedOdds | None":
        """Return the odds once some indexes hold 0 or 1 mines, or None if no layout does."""
        marks = bytearray(self.marks)
        clues = [clue for component in self.layouts.components for clue in component.clues]
        for index, mines in known:
            if marks[index] == UNKNOWN:
                clues.append((frozenset([index]), mines))
            elif mines != (marks[index] == MINE):
                return None
        total = self.layouts.mines + marks.count(MINE)
        try:
            layouts = _layouts(deduce(clues, marks), marks, total, self.grid, budget)
        except Clash:
            return None
        return IndexedOdds(self.grid, self.view, bytes(marks), layouts) if layouts.total else None

    def after(self, view: bytes, budget: Budget) -> "IndexedOdds":
        """Return the odds of a later view of the same game. Only what changed is recounted."""
        marks, around = bytearray(self.marks), self.grid.around
        shown = [i for i in differences(self.view, view) if view[i] not in (HIDDEN, FLAG)]
        opened = [index for index in shown if view[index] < HIDDEN]
        clues = [(frozenset([i]), int(view[i] > HIDDEN)) for i in shown if marks[i] == UNKNOWN]
        for index in opened:
            if cells := frozenset(self.unknown_around(index)):
                clues.append((cells, view[index] - sum([marks[index + s] == MINE for s in around])))
        layouts = self.layouts
        if clues:
            owners = self.owners
            touched = dict.fromkeys([owners[i] for cells, _ in clues for i in cells if i in owners])
            kept = [component for component in layouts.components if component not in touched]
            clues += [clue for component in touched for clue in component.clues]
            total = layouts.mines + marks.count(MINE)
            layouts = _layouts(deduce(clues, marks), marks, total, self.grid, budget, kept)
        for index in opened:
            marks[index] = 0
        return IndexedOdds(self.grid, view, bytes(marks), layouts)

    def unknown_around(self, index: int) -> list[int]:
        """Return the neighbours that are marked ``UNKNOWN``."""
        marks = self.marks
        return [index + step for step in self.grid.around if marks[index + step] == UNKNOWN]

    def chance_of(self, mines: tuple[int, ...], safes: tuple[int, ...], budget: Budget) -> float:
        """Return the chance that some unknown cells are all mines, and others all safe.

        It is exact within one component. Between components it ignores the mine total's weak tie.
        """
        result = 1.0
        owners: dict[Component, None] = {}
        for index in mines + safes:
            if index in self.owners:
                owners[self.owners[index]] = None
            else:
                result *= self.interior_risk if index in mines else 1 - self.interior_risk
        for owner in owners:
            ways, weights = owner.ways_given(mines, safes, budget), self._weights[owner]
            result *= chance(dot(ways, weights), dot(owner.ways, weights))
        return result

    @cached_property
    def group_risks(self) -> list[tuple[float, tuple[int, ...]]]:
        """The risk of each group of like cells on the frontier, with the group."""
        found: list[tuple[float, tuple[int, ...]]] = []
        for component, weights in self._weights.items():
            parts, total = component.weighted_shares(weights)
            found += zip([chance(part, total) for part in parts], component.groups, strict=True)
        return found

    @cached_property
    def frontier_risks(self) -> dict[int, float]:
        """The risk of each unknown cell that a clue touches."""
        return {index: risk for risk, group in self.group_risks for index in group}

    @cached_property
    def interior_risk(self) -> float:
        """The risk that all the interior cells share, or 1.0 if there are none."""
        return chance(*self.layouts.interior_share()) if self.layouts.interior else 1.0

    @cached_property
    def interior(self) -> list[int]:
        """The unknown cells that no clue touches, in order."""
        return list(compress(range(self.grid.size), self.is_interior))

    @cached_property
    def is_interior(self) -> bytes:
        """1 at each interior cell, and 0 elsewhere."""
        found = bytearray(self.marks.translate(IS_UNKNOWN))
        for index in self.owners:
            found[index] = 0
        return bytes(found)

    @cached_property
    def owners(self) -> dict[int, Component]:
        """The component of each unknown cell that a clue touches."""
        components = self.layouts.components
        return {index: owner for owner in components for group in owner.groups for index in group}

    @cached_property
    def crowding(self) -> bytes:
        """For each index, the unknown cells in its 3x3 block."""
        return self.grid.count_around(self.marks.translate(IS_UNKNOWN))

    @cached_property
    def _weights(self) -> dict[Component, Sequence[int]]:
        return dict(self.layouts.weighted())

    def _foresee(
        self, index: int, budget: Budget
    ) -> tuple[list[Component], int, dict[int, Component]]:
        """Return what a reveal leaves alone (components, interior cells), and what it may make."""
        around, owners = self.unknown_around(index), self.owners
        touched = dict.fromkeys([owners[cell] for cell in (index, *around) if cell in owners])
        loose = tuple([cell for cell in around if cell not in owners])
        from_interior = self.marks[index] == UNKNOWN and index not in owners
        return (
            [component for component in self.layouts.components if component not in touched],
            self.layouts.interior - len(loose) - from_interior,
            foresee(list(touched), loose, index, frozenset(around), self.grid.stride, budget),
        )


def count_layouts(position: Position, steps: int = DEFAULT_BUDGET) -> IndexedOdds:
    """Count a position's layouts. It raises as :func:`analyze` does."""
    last = _last_count(position)
    if last.odds is None and steps > last.allowed:
        last.odds, last.allowed = _count_within(position, steps), steps
    if last.odds is None or last.odds.steps > steps:
        raise over_budget(steps)
    return last.odds


@attrs.define
class _Count:
    """The steps that a count was allowed, and its result unless they ran out."""

    allowed: int = -1
    odds: IndexedOdds | None = None


@lru_cache(maxsize=2)  # An agent, a hint and a referee often ask about one position in turn.
def _last_count(position: Position) -> _Count:
    return _Count()


def _count_within(position: Position, steps: int) -> IndexedOdds | None:
    budget, grid = Budget(steps), grid_under(position)
    try:
        settled = settle(position)
        layouts = _layouts(settled.clues, settled.marks, position.rules.mines, grid, budget)
    except Clash as clash:
        raise clashing_clues(position, clash.index) from None
    except TooComplexError:
        return None
    if not layouts.total:
        raise impossible_total(position, layouts)
    return IndexedOdds(grid, view_of(position), settled.marks, layouts, steps - budget.left)


def _layouts(
    clues: list[Clue],
    marks: bytes | bytearray,
    mines: int,
    grid: Grid,
    budget: Budget,
    counted: Sequence[Component] = (),
) -> MineTotal:
    """Count each component of the clues, and join them through the board's total of mines."""
    components = [*counted, *[count(part, grid.stride, budget) for part in split(clues)]]
    frontier = sum([len(group) for component in components for group in component.groups])
    return MineTotal(components, marks.count(UNKNOWN) - frontier, mines - marks.count(MINE), budget)


FULL = 4
"""A number that touches just so many hidden cells, which are therefore mines."""
SATISFIED = 8
"""A number that touches just so many proven mines."""


class Certainties(NamedTuple):
    """Some of what is certain in a position, by grid index and in order."""

    safes: list[int]
    mines: list[int]
    """Only those that have no flag yet, and are not on show."""
    clues: bytes
    """Has the bits ``FULL`` and ``SATISFIED`` set at the numbers that they describe."""


def first_certainties(position: Position) -> Certainties:
    """Try one number, then two, then a full count, and stop at the first to find a safe cell.

    So there is none only if a guess is due, or the position is too complex.
    """
    view, boards = view_of(position), first_step(position)
    if boards.safes:
        unflagged = boards.mines & as_lanes(view.translate(_IS_UNMARKED))
        # Turning boards into bytes is slow, so all four go together, each with a bit of its own.
        clues = FULL * boards.full + SATISFIED * boards.satisfied
        marks = boards.as_bytes(boards.safes + 2 * unflagged + clues)
        return Certainties(find_all(marks, 1), find_all(marks, 2), marks)
    safes, mines = _harder_certainties(position)
    mined = bytearray(len(view))
    for index in mines:
        mined[index] = 1
    clues = FULL * boards.full + SATISFIED * boards.numbers_touching(as_lanes(mined))
    return Certainties(safes, [i for i in mines if view[i] == HIDDEN], boards.as_bytes(clues))


def _harder_certainties(position: Position) -> tuple[list[int], list[int]]:
    marks = b""
    with suppress(Clash):  # The full count raises the error that names the clues.
        marks = settle(position).marks
    if SAFE not in marks:
        with suppress(TooComplexError):
            odds = count_layouts(position)
            return sorted(odds.certain(SAFE)), sorted(odds.certain(MINE))
    return find_all(marks, SAFE), find_all(marks, MINE)


def certain(position: Position) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """Return what :func:`first_certainties` finds as cells, flagged mines included."""
    boards, view, cells = first_step(position), view_of(position), grid_under(position).cells
    if boards.safes:
        safes, mines = boards.indexes(boards.safes), boards.indexes(boards.mines)
    else:
        safes, mines = _harder_certainties(position)
    not_on_show = [cells[index] for index in mines if view[index] in (HIDDEN, FLAG)]
    return frozenset([cells[index] for index in safes]), frozenset(not_on_show)
