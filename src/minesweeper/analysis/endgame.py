"""Perfect play, when few enough layouts are left to list them."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from itertools import combinations
from math import prod
from operator import itemgetter
from typing import NamedTuple

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget, as_steps
from minesweeper.analysis.clues import SAFE, UNKNOWN
from minesweeper.analysis.components import Component
from minesweeper.analysis.indexed_odds import IndexedOdds, count_layouts
from minesweeper.analysis.totals import MineTotal
from minesweeper.core import Cell, FirstClick, Position
from minesweeper.core.grid import find_all
from minesweeper.core.position import check_playing, check_position, grid_under
from minesweeper.errors import TooComplexError

# What listing layouts costs: so many additions make a step, an addition costs one more for every
# so many cells, and numbering the cells is like so many layouts.
_ADDITIONS, _CELLS_PER_WORD, _SETTING_UP = 20, 500, 20


@attrs.frozen
class Region:
    """Hidden cells that touch no others, and hold a known number of mines.

    Nothing done elsewhere says anything about them, so the chance of winning a game is the product
    of the chances of clearing its regions.
    """

    cells: list[int]
    interior: list[int]
    total: MineTotal

    def layouts(self, budget: Budget) -> list[int]:
        """List the layouts, each with bit ``i`` set for a mine on ``cells[i]``."""
        total = self.total
        # A layout takes an addition for each cell, and the integers grow with the region.
        size = len(self.cells)
        budget.spend(
            (total.count() + _SETTING_UP) * size * (1 + size // _CELLS_PER_WORD) // _ADDITIONS
        )
        bit_of = {cell: 1 << place for place, cell in enumerate(self.cells)}
        weights = dict(total.weighted())
        # Partial layouts by their extra mines, keeping only those that can be completed.
        found = {0: [0]}
        for component, rest in zip(total.components, total.remainders(), strict=True):
            own = component.layouts(bit_of, list(map(bool, weights[component])), budget)
            joined: dict[int, list[int]] = {}
            for used, starts in found.items():
                for extra, ends in enumerate(own, used):
                    if ends and rest[extra]:
                        joined.setdefault(extra, []).extend(a + b for a in starts for b in ends)
            found = joined
        bits = [bit_of[cell] for cell in self.interior]
        return [
            start + placing
            for used, starts in found.items()
            for placing in map(sum, combinations(bits, total.spare - used))
            for start in starts
        ]


def regions(odds: IndexedOdds, budget: Budget) -> list[Region]:
    """Split the unsettled cells into regions. The one that the mine total ties together is last."""
    left = {*odds.owners, *find_all(odds.marks, SAFE)}
    found = []
    tied: list[Component] = []
    for cells, components, enclosed in _patches(odds, set(left)):
        if enclosed and all(len(component.ways) == 1 for component in components):
            left.difference_update(cells)
            found.append(_region(cells, [], components, _fewest(components), budget))
        else:
            tied += components
    interior, mines = odds.interior, odds.layouts.spare + _fewest(tied)
    return [*found, _region([*left, *interior], interior, tied, mines, budget)]


def _patches(
    odds: IndexedOdds, unvisited: set[int]
) -> Iterator[tuple[list[int], list[Component], bool]]:
    """Yield each patch of touching cells, its components, and whether it touches no interior."""
    owners, marks, around = odds.owners, odds.marks, odds.grid.around
    for first in sorted(owners):
        if first not in unvisited:
            continue
        unvisited.remove(first)
        cells, enclosed = [first], True
        components: dict[Component, None] = {}
        for cell in cells:
            near = [cell + step for step in around]
            if cell in owners and owners[cell] not in components:
                components[owners[cell]] = None
                near += [other for group in owners[cell].groups for other in group]
            for other in near:
                if other in unvisited:
                    unvisited.remove(other)
                    cells.append(other)
                elif marks[other] == UNKNOWN and other not in owners:
                    enclosed = False
        yield cells, list(components), enclosed


def _fewest(components: Iterable[Component]) -> int:
    return sum(component.fewest for component in components)


def _region(
    cells: list[int], interior: list[int], components: list[Component], mines: int, budget: Budget
) -> Region:
    return Region(sorted(cells), interior, MineTotal(components, len(interior), mines, budget))


# The best play over an explicit list of layouts.
# A set of layouts is one integer, with a bit for each. What a reveal leaves possible is then one
# AND.


class Probe(NamedTuple):
    """A cell, as the sets of layouts that opening it tells apart."""

    safe: int
    """The layouts in which it is safe."""
    showings: list[int]
    """Those layouts, split by the number that it shows."""
    cell: int
    """Its grid index."""


_DEEPEST = 300  # Keeps the recursion well inside Python's limit.


def probes_of(cells: list[int], layouts: list[int], around: Sequence[int]) -> list[Probe]:
    """Turn layouts, which are sets of cells, into cells, which are sets of layouts."""
    width, every = len(cells), (1 << len(layouts)) - 1
    table = "".join([format(layout, f"0{width}b") for layout in reversed(layouts)])
    mined = {cell: int(table[width - 1 - place :: width], 2) for place, cell in enumerate(cells)}
    probes = []
    for cell in cells:
        showing = [every & ~mined[cell]]
        for near in filter(None, [mined.get(cell + step) for step in around]):
            pairs = zip([*showing, 0], [0, *showing], strict=True)
            showing = [same & ~near | one_less & near for same, one_less in pairs]
        probes.append(Probe(every & ~mined[cell], [part for part in showing if part], cell))
    return probes


# So many of the safest guesses are put in order of promise, unless very few layouts are left.
_REORDERED, _FEW_LAYOUTS = 6, 8


# Of n layouts, about n to this power can be won. A lower power trades safety for information.
_POWER = 0.88


def _promise(guess: tuple[int, int, Probe]) -> int:
    """Estimate a guess's wins, in whole sixteenths so that ties are the same on every machine."""
    _, safe, probe = guess
    return sum([round(16 * (safe & shown).bit_count() ** _POWER) for shown in probe.showings])


class Search:
    """Finds how many layouts of a set can be won, remembering the sets that it has met.

    With a ``width``, it tries only so many of the safest guesses after the first move. That is
    far quicker. The wins that it finds can all be had, but there may be more. With ``by_promise``,
    it prefers of the safest guesses those that tell the most, which costs more and misses less.
    """

    def __init__(
        self, layouts: int, budget: Budget, width: int | None = None, by_promise: bool = False
    ) -> None:
        self._budget, self._width, self._by_promise = budget, width, by_promise
        self._cost = 1 + layouts // 4_000
        self._exact: dict[int, int] = {}
        self._at_most: dict[int, int] = {}
        self.perfect = True
        """Whether the width has left out no guess that might have done better."""

    def best(self, layouts: int, probes: list[Probe]) -> tuple[int, int | None]:
        """Return the most wins and a cell that gets them, or None if no cell tells anything."""
        return self._choose(layouts, probes, 0, 0)

    def wins_after(self, probe: Probe, layouts: int, probes: list[Probe], beat: int = 0) -> int:
        """Return the most wins if this cell is revealed first. Up to ``beat``, it is a bound."""
        parts = [layouts & part for part in probe.showings if layouts & part]
        return self._sum(parts, probes, beat, 0)

    def resumed(self, budget: Budget) -> "Search":
        """Return a search that knows what this one does, and that stays perfect if this one is."""
        twin = copy(self)
        vars(twin).update(_budget=budget, _exact=dict(self._exact), _at_most=dict(self._at_most))
        vars(twin).update(_width=None if self.perfect else self._width)
        return twin

    def _choose(
        self, layouts: int, probes: list[Probe], beat: int, depth: int
    ) -> tuple[int, int | None]:
        """Search for more than ``beat`` wins. Any lower result is only an upper bound."""
        self._budget.spend(len(probes) * self._cost)
        if depth > _DEEPEST:
            raise TooComplexError(f"the best play takes more than {_DEEPEST} moves to search")
        # A dead cell can show only one number. It tells nothing, now or later, so it can wait.
        live, guesses, free = [], [], []
        for probe in probes:
            if safe := probe.safe & layouts:
                for part in probe.showings:
                    if shown := part & safe:
                        break
                if shown == safe:
                    continue
                if safe == layouts:
                    free.append(probe)
                else:
                    live.append(probe)
                    guesses.append((safe.bit_count(), safe, probe))
        if free:
            parts = [layouts]
            for probe in free:
                parts = [
                    both for part in parts for shown in probe.showings if (both := part & shown)
                ]
            return self._sum(parts, live, beat, depth), free[0].cell

        guesses.sort(key=itemgetter(0), reverse=True)
        if self._by_promise and len(guesses) > 1 and guesses[0][0] > max(beat, _FEW_LAYOUTS):
            self._budget.spend(len(guesses[:_REORDERED]) * self._cost)
            guesses[:_REORDERED] = sorted(guesses[:_REORDERED], key=_promise, reverse=True)
        most, choice = 1, None
        tried: list[int] = []
        for survivors, safe, probe in guesses:
            if survivors <= most or survivors <= beat:
                most = max(most, survivors)
                continue
            # A cell that is safe whenever this one is safe does at least as well.
            for other in tried:
                if other & safe == safe:
                    break
            else:
                if depth and len(tried) == self._width:
                    self.perfect = False
                    break
                tried.append(safe)
                parts = [both for shown in probe.showings if (both := safe & shown)]
                wins = self._sum(parts, live, max(most, beat), depth)
                if wins > most:
                    most, choice = wins, probe.cell
        return most, choice

    def _sum(self, parts: list[int], probes: list[Probe], beat: int, depth: int) -> int:
        """Add up the wins of disjoint sets, giving up once the sum cannot exceed ``beat``."""
        exact, at_most = self._exact, self._at_most
        bound, unsolved = 0, []
        for part in parts:
            size = part.bit_count()
            if size == 1:
                bound += 1
            elif part in exact:
                bound += exact[part]
            else:
                hope = at_most.get(part, size)
                bound += hope
                unsolved.append((hope, part))
        unsolved.sort(reverse=True)
        for hope, part in unsolved:
            if bound <= beat:
                break
            bound -= hope
            wins = self._choose(part, probes, beat - bound, depth + 1)[0]
            (exact if wins > beat - bound else at_most)[part] = wins
            bound += wins
        return bound


# Listing a layout costs about this many steps. It also keeps hopeless searches from starting.
_STEPS_PER_LAYOUT = 50


@attrs.frozen
class Endgame:
    """The best move in a position, and what it is worth."""

    cell: Cell
    """A cell that no other beats. It is a safe one if there is any."""
    win_probability: Fraction
    """The chance of winning, if every move from here is the best."""


def solve_endgame(position: Position, *, budget: float = DEFAULT_BUDGET) -> Endgame:
    """Find the move that wins the most layouts, by searching every way that the game can go.

    Before the first click, the search includes that click and its protection.

    >>> from minesweeper import FirstClick, Position, Rules, solve_endgame
    >>> solve_endgame(Position(Rules(rows=3, cols=3, mines=2, first_click=FirstClick.SAFE)))
    Endgame(cell=(0, 1), win_probability=Fraction(6, 7))

    Args:
        position: A game that is not over. Flags are ignored.
        budget: The most steps of work to spend. The default is usually enough for some thousands
            of layouts.

    Raises:
        ContradictionError: If no layout fits.
        IllegalMoveError: If the game is over.
        TooComplexError: If the budget is too small.
    """
    check_position(position)
    steps = as_steps(budget)
    odds = count_layouts(position, steps)
    check_playing(position)
    if position.rules.mines == len(position.hidden):  # With no safe cell, the first click loses.
        return Endgame(min(position.hidden), Fraction(0))
    work = Budget(steps)
    parts = regions(odds, work)
    if not position.started and position.rules.first_click is not FirstClick.UNPROTECTED:
        return _best_start(position, parts[-1], work)
    for region in parts:
        work.spend(_listing_cost(region, steps))
    solved = [solve_region(odds, region, work) for region in parts]
    guesses = [plan.cell for plan in solved if plan.cell is not None]
    cell = odds.grid.cells[guesses[0]] if guesses else min(position.hidden)
    chance = prod([plan.chance for plan in solved], start=Fraction(1))
    safes = odds.certain(SAFE)
    return Endgame(odds.grid.cells[min(safes)] if safes else cell, chance)


class Plan(NamedTuple):
    """How to play a region."""

    cell: int | None
    """Where to start, unless the region is all mines."""
    chance: Fraction
    """The chance of clearing it."""
    perfect: bool
    """Whether no other play can do better."""


def solve_region(
    odds: IndexedOdds, region: Region, budget: Budget, width: int | None = None
) -> Plan:
    """Search a region, trying every guess or only the ``width`` safest after the first."""
    if not region.cells:
        return Plan(None, Fraction(1), True)
    layouts = region.layouts(budget)
    probes = probes_of(region.cells, layouts, odds.grid.around)
    search = Search(len(layouts), budget, width)
    wins, index = search.best((1 << len(layouts)) - 1, probes)
    if index is None:  # Only one layout can be won, and any cell that might be safe will do.
        safe, _, safest = max(probes, key=lambda probe: probe.safe.bit_count())
        index = safest if safe else None
    return Plan(index, Fraction(wins, len(layouts)), search.perfect)


def _best_start(position: Position, board: Region, budget: Budget) -> Endgame:
    rules, grid = position.rules, grid_under(position)
    budget.spend(_listing_cost(board, budget.steps))
    layouts = board.layouts(budget)
    probes = {
        grid.cells[probe.cell]: probe for probe in probes_of(board.cells, layouts, grid.around)
    }
    search = Search(len(layouts), budget)
    starts = []
    for cell, probe in probes.items():
        if 2 * cell[0] < rules.rows and 2 * cell[1] < rules.cols:  # The rest are mirror images.
            dealt = probe.safe
            for protected in rules.protected(cell):
                dealt &= probes[protected].safe
            wins = search.wins_after(probe, dealt, list(probes.values()))
            starts.append(Endgame(cell, Fraction(wins, dealt.bit_count())))
    return max(starts, key=lambda start: start.win_probability)


def _listing_cost(region: Region, steps: int) -> int:
    each = _STEPS_PER_LAYOUT + len(region.cells)
    if not region.total.has_at_most(steps // each):
        raise TooComplexError(
            f"too many layouts are left to search them all in {steps:,} steps: "
            "open more cells first, or pass a larger budget"
        )
    return region.total.count() * each
