"""Ranking the moves of a position. Hints, grades, reviews and ``analyze`` all ask this module."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import product
from math import exp, prod

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget, as_steps
from minesweeper.analysis.clues import SAFE
from minesweeper.analysis.endgame import regions, solve_endgame
from minesweeper.analysis.indexed_odds import IndexedOdds, count_layouts, first_certainties
from minesweeper.core.grid import Cell, as_cell
from minesweeper.core.position import Position, check_playing, check_position
from minesweeper.errors import IllegalMoveError, TooComplexError
from minesweeper.guessers.endgame import (
    DEFAULT_LAYOUTS,
    RegionSearch,
    planned_guess,
    searched_guess,
)
from minesweeper.guessers.fifty_fifty import forced_guesses
from minesweeper.guessers.outlook import (
    CLOSE_CALL,
    DEFAULT_CANDIDATES,
    ONE_MOVE,
    Prospect,
    at_a_glance,
    best_prospect,
    defusing,
    foreseen_guess,
    prospect,
    shortlist,
)
from minesweeper.guessers.safest import (
    Candidate,
    Kind,
    estimated_guesses,
    first_click,
    guess,
    proven,
    safest_of,
)

HINT_EFFORT = DEFAULT_BUDGET
"""The ``effort`` at which :func:`~minesweeper.hint` and :func:`~minesweeper.grade` rank moves."""

CHAMPION = {"candidates": 16, "second_looks": 4, "endgame_layouts": 20_000}

# Counting the layouts comes out of the effort first. Each later task gets a fixed share of the
# rest, so that no answer depends on what was asked before it.
_SEARCH_SHARE, _OUTLOOK_SHARE, _SMALL_SHARE = 0.18, 0.04, 0.01
# With fewer steps than this for each layout, a search could value too few moves.
_STEPS_PER_LAYOUT = 40
# Looking ahead from one cell of a tangled position takes as long as counting it so many times.
_COUNTS_PER_CANDIDATE = 10


def agents_guess(
    position: Position,
    odds: IndexedOdds,
    candidates: int = DEFAULT_CANDIDATES,
    second_looks: int = 0,
    endgame_layouts: int = DEFAULT_LAYOUTS,
) -> Candidate:
    """Return the guess of :class:`Lookahead` with these settings, in a game that goes on."""
    return (
        next(forced_guesses(odds), None)
        or searched_guess(odds, endgame_layouts)
        or foreseen_guess(position, odds, candidates, second_looks)
        or safest_of(odds)
    )


def rank_moves(
    position: Position, *, cells: Iterable[Cell] | None = None, effort: float = 0
) -> Sequence[Candidate]:
    """Rate the cells that are worth opening, the best first.

    If a cell is safe, the list holds the safe cells. If a guess is due, it holds about eight.
    Mirror images are rated alike.

    >>> from minesweeper import Position, rank_moves
    >>> position = Position.from_grid(["?1?1???"], mines=2, hidden="?")
    >>> for candidate in rank_moves(position, cells=[(0, 2), (0, 0)]):
    ...     print(candidate.cell, f"{candidate.risk:.0%} {candidate.win_probability:.0%}")
    (0, 0) 33% 67%
    (0, 2) 67% 33%

    Args:
        position: A game that is not over. Flags are ignored.
        cells: The hidden cells to rate, in place of the usual list.
        effort: The most steps of work to spend on finding the best guess and rating one other.
            The default, 0, is quick: the first cell is then the move of ``lookahead``. With
            :data:`~minesweeper.guessers.HINT_EFFORT`, the first guess is that of :func:`hint`.

    Raises:
        ContradictionError: If no layout fits.
        IllegalMoveError: If the game is over, or one of the cells is open or off the board.
    """
    check_position(position)
    steps = as_steps(effort)
    ranking = ranking_of(position, steps)  # First, so that an impossible game is not called won.
    check_playing(position)
    wanted = None if cells is None else _hidden_cells(position, cells)
    best = best_move(position, steps)
    if not position.started:
        starts = [best.cell] if wanted is None else wanted
        rated = [best if c == best.cell else first_click(position.rules, c) for c in starts]
    elif ranking is None:
        most = DEFAULT_CANDIDATES if wanted is None else len(wanted)
        rated = estimated_guesses(position, most, wanted)
    else:
        rated = list(map(ranking.rate, ranking.contenders() if wanted is None else wanted))
    rated = [attrs.evolve(one, score=1.0) if one.cell == best.cell else one for one in rated]
    leader = best.cell if wanted is None else None
    return sorted(rated, key=lambda one: (one.cell != leader, *_merit(one), one.cell != best.cell))


def best_move(position: Position, effort: int) -> Candidate:
    """Return the first of :func:`rank_moves` in a game that goes on, without its ratings."""
    if not position.started:
        return _best_start(position, int(effort * _SEARCH_SHARE))
    ranking = ranking_of(position, effort)
    return ranking.best if ranking else estimated_guesses(position)[0]


@lru_cache(maxsize=1)
def _best_start(position: Position, steps: int) -> Candidate:
    """Return the usual first click, unless the board is small enough to solve outright."""
    with suppress(TooComplexError):
        if count_layouts(position).layouts.has_at_most(steps // _STEPS_PER_LAYOUT):
            solved = solve_endgame(position, budget=steps)
            return attrs.evolve(
                first_click(position.rules, solved.cell),
                reason="a search of every layout finds no move that wins more often",
                exact=True,
                win_probability=float(solved.win_probability),
            )
    return first_click(position.rules)


@lru_cache(maxsize=1)  # A hint, a grade and a list of moves often ask about one position in turn.
def ranking_of(position: Position, effort: int) -> "Ranking | None":
    """Return a position's ranking, or None if its layouts cannot be counted."""
    try:
        return Ranking(position, count_layouts(position, max(effort, DEFAULT_BUDGET)), effort)
    except TooComplexError:
        return None


class Ranking:
    """Finds the best move of a counted position, and rates other cells against it, on demand."""

    def __init__(self, position: Position, odds: IndexedOdds, effort: int) -> None:
        self._position, self._odds, self._is_quick = position, odds, not effort
        self._steps = max(0, (effort or HINT_EFFORT) - odds.steps)
        self._rated: dict[Cell, Candidate] = {}

    @cached_property
    def best(self) -> Candidate:
        """A safe cell, or else the best guess, without its ratings."""
        odds = self._odds
        if self._safes:
            first = (first_certainties(self._position).safes or self._safes)[0]
            return proven(odds.grid.cells[first])
        if self._is_quick:
            return agents_guess(self._position, odds)
        for forced in self._forced.values():
            return forced
        for search in self._searches.values():
            return planned_guess(odds, search.plan, search.layouts)
        return self._foreseen

    def contenders(self) -> list[Cell]:
        """Return the safe cells, or else the best guess, the safest, and the most promising."""
        odds, cells = self._odds, self._odds.grid.cells
        if self._safes:
            return [cells[index] for index in self._safes]
        search = None if self._is_quick else self._searches.get(odds.grid.index(self.best.cell))
        promising = search.order[:] if search else []
        promising += [index for _, index in at_a_glance(odds, self._defused)]
        named = [self.best, safest_of(odds), *list(self._forced.values())[:2]]
        others = [cells[index] for index in dict.fromkeys(promising)][:DEFAULT_CANDIDATES]
        return list(dict.fromkeys([one.cell for one in named] + others))

    def rate(self, cell: Cell) -> Candidate:
        """Rate a hidden cell. One stands for all its mirror images, so that they cannot differ."""
        images, best = self._mirror_images(cell), self.best
        stand_in = best.cell if best.cell in images else min(images)
        if stand_in not in self._rated:
            rated = self._by_search(self._by_outlook(self._odds.grid.index(stand_in)))
            if stand_in == best.cell:
                rated = attrs.evolve(rated, kind=best.kind, reason=best.reason, score=1.0)
            elif rated.score and not self._is_quick:  # The best was chosen on more evidence.
                rated = attrs.evolve(rated, score=min(rated.score, 1.0))
            self._rated[stand_in] = rated
        return attrs.evolve(self._rated[stand_in], cell=cell)

    def rivals(self, cell: Cell) -> list[Candidate]:
        """Return the guesses whose scores can be compared with a cell's, with their ratings."""
        if search := self._searches.get(self._odds.grid.index(cell)):
            return [self.rate(self._odds.grid.cells[self._leader(search)])]
        return [self.rate(one.cell) for one in (self._foreseen, safest_of(self._odds))]

    def _by_outlook(self, index: int) -> Candidate:
        odds, risk = self._odds, self._odds.risk(index)
        if risk in (0, 1):
            return proven(odds.grid.cells[index], is_mine=risk == 1)
        if self._safes:
            return guess(odds, index, Kind.RISK, "a needless guess, as another cell is safe")
        forced = self._forced.get(index)
        rated = forced or guess(odds, index, Kind.RISK, "its outlook was not rated")
        if self._prospects:
            with suppress(TooComplexError):
                budget = self._budget(_OUTLOOK_SHARE)
                found = prospect(odds, index, self._defused.get(index, 0.0), budget)
                if not forced:
                    score = exp(found.score(ONE_MOVE) - self._prospects[0].score(ONE_MOVE))
                    rated = guess(odds, index, Kind.OUTLOOK, found.reason())
                    rated = attrs.evolve(rated, score=score)
                rated = attrs.evolve(rated, progress=found.progress())
        return rated

    def _by_search(self, rated: Candidate) -> Candidate:
        """Return a candidate with what a search of its region adds, if there is one."""
        index = self._odds.grid.index(rated.cell)
        if rated.kind is Kind.MINE or (search := self._searches.get(index)) is None:
            return rated
        if rated.exact:  # It is safe or forced, so it does as well as any.
            plan = search.plan
        else:
            try:
                plan, leader = search.compare(
                    index, self._leader(search), self._share(_SEARCH_SHARE)
                )
            except TooComplexError:
                return rated
            planned = planned_guess(self._odds, plan, search.layouts)
            score = float(plan.chance / leader.chance)
            rated = attrs.evolve(
                rated, kind=planned.kind, reason=planned.reason, score=score, exact=plan.perfect
            )
        if plan.perfect and self._searches.keys() >= self._playable:
            others = [each.plan for each in set(self._searches.values()) - {search}]
            if all(other.perfect for other in others):
                chance = prod([other.chance for other in others], start=plan.chance)
                return attrs.evolve(rated, win_probability=float(chance))
        return rated

    def _leader(self, search: RegionSearch) -> int:
        """Return the cell that scores 1 in a region."""
        best = self._odds.grid.index(self.best.cell)
        return best if self._searches.get(best) is search else search.order[0]

    def _mirror_images(self, cell: Cell) -> set[Cell]:
        rows, cols = range(self._odds.grid.rows), range(self._odds.grid.cols)
        return {
            (rows[::down][cell[swapped]], cols[::across][cell[not swapped]])
            for swapped, down, across in self._symmetries
        }

    def _share(self, share: float) -> int:
        return int(self._steps * share)

    def _budget(self, share: float) -> Budget:
        return Budget(self._share(share))

    @cached_property
    def _safes(self) -> list[int]:
        return sorted(self._odds.certain(SAFE))

    @cached_property
    def _symmetries(self) -> list[tuple[bool, int, int]]:
        """The ways to transpose, flip and mirror the board that leave its numbers as they are."""
        rows = str(self._position).replace("F", "H").split()
        cols = list(map("".join, zip(*rows, strict=True)))
        return [
            (swapped, down, across)
            for swapped, down, across in product((False, True), (1, -1), (1, -1))
            if [line[::across] for line in (cols if swapped else rows)[::down]] == rows
        ]

    @cached_property
    def _forced(self) -> dict[int, Candidate]:
        found: dict[int, Candidate] = {}
        for one in forced_guesses(self._odds, self._share(_SMALL_SHARE)):
            index = self._odds.grid.index(one.cell)
            found.setdefault(index, attrs.evolve(one, score=1.0, exact=True))
        return found

    @cached_property
    def _playable(self) -> set[int]:
        return {i for i, mark in enumerate(self._odds.marks) if mark and self._odds.risk(i) < 1}

    @cached_property
    def _searches(self) -> dict[int, RegionSearch]:
        """The search that covers each cell, if any. The smallest regions have the first turn."""
        odds, budget = self._odds, self._budget(_SEARCH_SHARE)
        most = DEFAULT_LAYOUTS if self._is_quick else budget.left // _STEPS_PER_LAYOUT
        found: dict[int, RegionSearch] = {}
        with suppress(TooComplexError):
            small = [each for each in regions(odds, budget) if each.total.has_at_most(most)]
            for region in sorted(small, key=lambda each: each.total.count()):
                if any(odds.risk(index) < 1 for index in region.cells):
                    is_large = region.total.count() > DEFAULT_LAYOUTS and not self._safes
                    favorite = odds.grid.index(self._foreseen.cell) if is_large else None
                    search = RegionSearch(odds, region, budget, favorite)
                    found |= dict.fromkeys(region.cells, search)
        return found

    @cached_property
    def _defused(self) -> dict[int, float]:
        return defusing(self._odds, self._share(_SMALL_SHARE))

    @cached_property
    def _prospects(self) -> list[Prospect]:
        """The best cell to look ahead from, and its close rivals, or none if over the budget."""
        odds, budget = self._odds, self._budget(_OUTLOOK_SHARE)
        wanted = DEFAULT_CANDIDATES if self._is_quick else CHAMPION["candidates"]
        margin = 0.0 if self._is_quick else CLOSE_CALL
        if candidates := min(wanted, budget.left // (_COUNTS_PER_CANDIDATE * odds.steps + 1)):
            with suppress(TooComplexError):
                safest = odds.grid.index(safest_of(odds).cell)
                return shortlist(odds, self._defused, candidates, budget, margin) or [
                    prospect(odds, safest, self._defused.get(safest, 0.0), budget)
                ]
        return []

    @cached_property
    def _foreseen(self) -> Candidate:
        """The best guess without a search."""
        if not self._prospects:
            return safest_of(self._odds)
        second_looks = 0 if self._is_quick else CHAMPION["second_looks"]
        return best_prospect(self._odds, self._prospects, second_looks, self._budget(_SMALL_SHARE))


def _hidden_cells(position: Position, cells: Iterable[Cell]) -> list[Cell]:
    given = list(cells)
    if not all(isinstance(cell, Iterable) for cell in given):
        raise IllegalMoveError(f"give a list of cells, such as [(0, 1)], not {given!r}")
    found = list(dict.fromkeys(map(as_cell, given)))
    for cell in found:
        if position.number(cell) is not None:
            raise IllegalMoveError(f"{cell} is already open, so it cannot be rated")
    return found


def _merit(candidate: Candidate) -> tuple[bool, bool, float, float]:
    """Order by score, then the cells with none by risk, and the mines last."""
    score, risk = candidate.score, candidate.risk
    return risk == 1, score is None, -(score or 0), risk
