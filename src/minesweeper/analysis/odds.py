"""The odds of a position: exact where its layouts can be counted, or else an estimate."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import compress
from math import fsum
from random import Random
from types import MappingProxyType
from typing import overload

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget, as_steps
from minesweeper.analysis.clues import MINE, SAFE, UNKNOWN, Clash, clues_by_cell, settle, split
from minesweeper.analysis.contradictions import clashing_clues
from minesweeper.analysis.indexed_odds import IndexedOdds, count_layouts
from minesweeper.analysis.sentences import FragmentAnalysis, no_such_layout
from minesweeper.analysis.totals import chance
from minesweeper.core import Cell, Fragment, Position
from minesweeper.core.grid import HIDDEN, find_all
from minesweeper.core.position import check_position, grid_under, position_of
from minesweeper.errors import IllegalMoveError


@overload
def analyze(position: Position, *, budget: float = ...) -> "Analysis": ...
@overload
def analyze(position: Fragment, *, budget: float = ...) -> FragmentAnalysis: ...
def analyze(
    position: Position | Fragment, *, budget: float = DEFAULT_BUDGET
) -> "Analysis | FragmentAnalysis":
    """Count every layout of mines that fits the numbers, the mines on show and the mine total.

    Flags are ignored, since they can be wrong. So is the protection of a first click that is still
    to come. A :class:`Fragment` has no total, so its odds assume its density.

    >>> from minesweeper import analyze
    >>> from minesweeper.formats import parse_position
    >>> odds = analyze(parse_position("H1H1HHH", mines=2))
    >>> odds.layouts, odds.fraction((0, 2))
    (3, Fraction(2, 3))

    Args:
        position: What the player sees, of a whole board or of a fragment.
        budget: The most steps of work to spend. The default is about ten seconds' worth, and
            needs under a gigabyte.

    Raises:
        ContradictionError: If no layout fits. It names the clues or the mine total at fault.
        TooComplexError: If the budget is too small.
    """
    steps = as_steps(budget)
    if isinstance(position, Fragment):
        return FragmentAnalysis(position, steps)
    check_position(position)
    return Analysis(position, count_layouts(position, steps), steps)


class Analysis:
    """The exact odds of a position, with every fitting layout taken as equally likely.

    Get one from :func:`analyze`.
    """

    def __init__(self, position: Position, odds: IndexedOdds, steps: int) -> None:
        self._position, self._odds, self._steps = position, odds, steps

    @property
    def position(self) -> Position:
        """The position that was analysed."""
        return self._position

    @cached_property
    def layouts(self) -> int:
        """How many layouts fit. On a large board this can have too many digits to print."""
        return self._odds.layouts.count()

    @cached_property
    def safes(self) -> frozenset[Cell]:
        """The hidden cells that are safe in every layout."""
        return self._cells(self._odds.certain(SAFE))

    @cached_property
    def mines(self) -> frozenset[Cell]:
        """The cells that hold a mine in every layout."""
        return self._cells(self._odds.certain(MINE))

    @property
    def probabilities(self) -> Mapping[Cell, float]:
        """The chance of a mine in every hidden cell, flagged or not, row by row."""
        return MappingProxyType(self._probabilities)

    @cached_property
    def frontier(self) -> frozenset[Cell]:
        """The undecided cells that touch a number. Undecided is a risk above 0 and below 1."""
        return self._cells(self._undecided)

    @cached_property
    def interior(self) -> frozenset[Cell]:
        """The undecided cells that touch no number. They all have the same risk."""
        return self._cells(self._odds.interior if 0 < self._odds.interior_risk < 1 else ())

    @cached_property
    def components(self) -> tuple[frozenset[Cell], ...]:
        """The :attr:`frontier` in parts that share no number, ordered by their first cells.

        Only the mine total ties one part to another.
        """
        clues = [
            (cells, need)
            for component in self._odds.layouts.components
            for touched, need in component.clues
            if (cells := touched & self._undecided)
        ]
        parts = [self._cells(clues_by_cell(part)) for part in split(clues)]
        return tuple(sorted(parts, key=min))

    def probability(self, cell: Cell) -> float:
        """Return the chance that the cell holds a mine: 0.0 or 1.0 only when it is certain."""
        return self._odds.risk(self._odds.grid.index(cell))

    def fraction(self, cell: Cell) -> Fraction:
        """Return the chance that the cell holds a mine, exactly."""
        return self._odds.exact_risk(self._odds.grid.index(cell))

    def sample(
        self, rng: Random, *, safe: Iterable[Cell] = (), mines: Iterable[Cell] = ()
    ) -> frozenset[Cell]:
        """Return the mines of one layout, each layout being equally likely.

        Args:
            rng: The source of chance.
            safe: Cells that must hold no mine.
            mines: Cells that must hold one.

        Raises:
            ContradictionError: If no layout has those safe cells and mines.
            TooComplexError: If this takes more than the budget given to :func:`analyze`.
        """
        odds, index = self._odds, self._odds.grid.index
        if known := [(index(cell), 0) for cell in safe] + [(index(cell), 1) for cell in mines]:
            if (narrowed := odds.given(sorted(known), Budget(self._steps))) is None:
                raise no_such_layout([(odds.grid.cells[at], held) for at, held in known])
            odds = narrowed
        return self._cells([*find_all(odds.marks, MINE), *odds.layouts.sample(odds.interior, rng)])

    def outcomes(self, cell: Cell) -> Mapping[int, "Analysis"]:
        """Return the analysis that would follow each number that a hidden cell could show.

        The chance of a number is its ``layouts`` over this analysis's, and a certain mine has no
        outcomes. Only what the cell touches is recounted. A zero does not cascade: its neighbours
        become :attr:`safes`.

        Raises:
            IllegalMoveError: If the cell is open or off the board.
            TooComplexError: If this takes more than the budget given to :func:`analyze`.
        """
        index, rules = self._odds.grid.index(cell), self._position.rules
        if self._odds.view[index] < HIDDEN:
            raise IllegalMoveError(f"{cell} is already open, so it has no outcomes")
        return {
            number: Analysis(position_of(rules, after.view), after, self._steps)
            for number, after in self._odds.outcomes(index, Budget(self._steps))
        }

    def _repr_svg_(self) -> str:
        from minesweeper.render.svg import picture

        return picture(self._position, self)

    def __repr__(self) -> str:
        return f"<Analysis: {len(self.safes)} safe cells, {len(self.mines)} certain mines>"

    def _cells(self, indexes: Iterable[int]) -> frozenset[Cell]:
        return frozenset(map(self._odds.grid.cells.__getitem__, indexes))

    @cached_property
    def _undecided(self) -> frozenset[int]:
        return frozenset([i for i, risk in self._odds.frontier_risks.items() if 0 < risk < 1])

    @cached_property
    def _probabilities(self) -> dict[Cell, float]:
        odds, cells = self._odds, self._odds.grid.cells
        risks = dict.fromkeys(compress(cells, odds.marks), odds.interior_risk)
        for risk, mark in ((0.0, SAFE), (1.0, MINE)):
            for index in find_all(odds.marks, mark):
                risks[cells[index]] = risk
        for risk, group in odds.group_risks:
            for index in group:
                risks[cells[index]] = risk
        return risks


def odds_of(analysis: Analysis) -> IndexedOdds:
    """Return the fast layer under an analysis, for ``analysis/`` and the built-in guessers."""
    if not isinstance(analysis, Analysis):
        raise TypeError(
            f"a guesser takes an Analysis, not {type(analysis).__name__}: to play with one, use "
            "ExactStrategy(guesser)"
        )
    return analysis._odds  # noqa: SLF001 (the one way in, which keeps indexes out of the API)


def as_float(risk: Fraction) -> float:
    """Round a risk, but never to a certainty."""
    return chance(risk.numerator, risk.denominator)


def safest_risk(analysis: Analysis) -> Fraction:
    """Return the lowest risk of any hidden cell, or 1 if there is none."""
    odds = odds_of(analysis)
    if odds.certain(SAFE):
        return Fraction(0)
    lowest = min([risk for risk, _ in odds.group_risks], default=1.0)
    risks = [odds.exact_risk(group[0]) for risk, group in odds.group_risks if risk == lowest]
    interior = [Fraction(*odds.layouts.interior_share())] if odds.layouts.interior else []
    return min(risks + interior, default=Fraction(1))


def joint_risk(analysis: Analysis, cells: Iterable[Cell], budget: Budget) -> Fraction:
    """Return the chance that any of some hidden cells holds a mine."""
    odds = odds_of(analysis)
    all_safe = odds.given([(odds.grid.index(cell), 0) for cell in cells], budget)
    return 1 - Fraction(all_safe.layouts.count() if all_safe else 0, analysis.layouts)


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
    risks = dict.fromkeys(unknown, _clamped(density))
    for _ in range(_ROUNDS):
        for cells, need in settled.clues:
            expected = fsum(risks[cell] for cell in cells)
            factor = need / expected * (len(cells) - expected) / (len(cells) - need)
            for cell in cells:
                scaled = risks[cell] * factor
                risks[cell] = _clamped(scaled / (scaled + 1 - risks[cell]))
    names = grid_under(position).cells
    return {names[i]: risks.get(i, float(mark == MINE)) for i, mark in enumerate(marks) if mark}


def _clamped(risk: float) -> float:
    return min(max(risk, _MARGIN), 1 - _MARGIN)
