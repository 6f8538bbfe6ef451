"""Ranking the moves of a position: the default agent's choice, and its rivals."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from math import exp, prod

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.clues import SAFE
from minesweeper.analysis.endgame import Plan, Region, Search, probes_of, regions
from minesweeper.analysis.indexed_odds import IndexedOdds, count_layouts, first_certainties
from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.core.grid import FLAG, HIDDEN, Cell, as_cell
from minesweeper.core.position import Position, check_playing, check_position, grid_under
from minesweeper.errors import IllegalMoveError, TooComplexError
from minesweeper.guessers.endgame import (
    CHAMPION_LAYOUTS,
    DEFAULT_LAYOUTS,
    planned_guess,
    replies,
    searched_guess,
)
from minesweeper.guessers.fifty_fifty import coin_flips, defused, forced_guesses
from minesweeper.guessers.outlook import (
    CLOSE_CALL,
    DEFAULT_CANDIDATES,
    ONE_MOVE,
    STEPS_PER_CANDIDATE,
    Prospect,
    at_a_glance,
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
    safest_guess,
)


class Mirrors:
    """The reflections and turns that leave a position's numbers as they are."""

    def __init__(self, odds: IndexedOdds) -> None:
        grid, view = odds.grid, odds.view.replace(bytes([FLAG]), bytes([HIDDEN]))
        self._last_row, self._last_col = grid.rows - 1, grid.cols - 1
        starts = [grid.index((row, 0)) for row in range(grid.rows)]
        rows = [view[start : start + grid.cols] for start in starts]
        cols = [view[starts[0] + col :: grid.stride][: grid.rows] for col in range(grid.cols)]
        # Each is three choices: swap rows with columns, and a direction for each of the two.
        self._ways = [
            (swapped, down, across)
            for swapped in (False, True)
            for down in (1, -1)
            for across in (1, -1)
            if [line[::across] for line in (cols if swapped else rows)[::down]] == rows
        ]

    def images(self, cell: Cell) -> set[Cell]:
        """Return the cell and all its mirror images."""
        found = set()
        for swapped, down, across in self._ways:
            row, col = cell[::-1] if swapped else cell
            row = row if down == 1 else self._last_row - row
            found.add((row, col if across == 1 else self._last_col - col))
        return found


SAFE_REASON = "no layout that fits has a mine here"
MINE_REASON = "every layout that fits has a mine here"
# A second or so. Past it, a search is narrowed as the default agent's is.
_SEARCH_STEPS = 2_000_000


def rate(odds: IndexedOdds, indexes: list[int], choice: int) -> list[Candidate]:
    """Rate hidden cells, in the order given, against the default agent's choice."""
    looked_ahead = list(map(_Outlooks(odds).rate, indexes))
    for narrowed in (False, True):
        with suppress(TooComplexError):
            searches = _Searches(odds, choice, narrowed)
            return [searches.refine(candidate) for candidate in looked_ahead]
    return looked_ahead


class _Outlooks:
    """Rates cells by what is certain, and by looking one move ahead."""

    def __init__(self, odds: IndexedOdds) -> None:
        self._odds = odds
        self._guess_is_due = not odds.certain(SAFE)

    def rate(self, index: int) -> Candidate:
        odds, risk = self._odds, self._odds.risk(index)
        if risk == 0:
            return attrs.evolve(guess(odds, index, Kind.SAFE, SAFE_REASON), score=1.0)
        if risk == 1:
            mine = guess(odds, index, Kind.MINE, MINE_REASON)
            return attrs.evolve(mine, score=0.0, progress=0.0, win_probability=0.0)
        if not self._guess_is_due:
            return guess(odds, index, Kind.RISK, "a needless guess, as another cell is safe")
        forced = self._forced.get(index)
        rated = forced or guess(odds, index, Kind.RISK, "its outlook was not rated")
        with suppress(TooComplexError):
            found = self._prospect(index)
            if not forced and self._best_score is not None:
                rated = guess(odds, index, Kind.OUTLOOK, found.reason())
                rated = attrs.evolve(rated, score=exp(found.score(ONE_MOVE) - self._best_score))
            rated = attrs.evolve(rated, progress=found.progress())
        return rated

    def _prospect(self, index: int) -> Prospect:
        budget = Budget(STEPS_PER_CANDIDATE * DEFAULT_CANDIDATES)
        return prospect(self._odds, index, self._defused.get(index, 0.0), budget)

    @cached_property
    def _forced(self) -> dict[int, Candidate]:
        found = [attrs.evolve(one, score=1.0) for one in forced_guesses(self._odds)]
        return {self._odds.grid.index(one.cell): one for one in reversed(found)}

    @cached_property
    def _defused(self) -> dict[int, float]:
        return defused(coin_flips(self._odds))

    @cached_property
    def _best_score(self) -> float | None:
        budget = Budget(STEPS_PER_CANDIDATE * DEFAULT_CANDIDATES)
        with suppress(TooComplexError):
            for best in shortlist(self._odds, self._defused, DEFAULT_CANDIDATES, budget):
                return best.score(ONE_MOVE)
        return None


class _RegionSearch:
    """The layouts that each first move wins in one region."""

    def __init__(self, odds: IndexedOdds, region: Region, budget: Budget, narrowed: bool) -> None:
        layouts = region.layouts(budget)
        self.layouts = len(layouts)
        self._probes = probes_of(region.cells, layouts, odds.grid.around)
        self._by_cell = dict(zip(region.cells, self._probes, strict=True))
        self._search = Search(self.layouts, budget, replies(self.layouts) if narrowed else None)
        self._every = (1 << self.layouts) - 1
        self.most = self._search.best(self._every, self._probes)[0]

    def wins(self, index: int) -> int:
        return self._search.wins_after(self._by_cell[index], self._every, self._probes)


class _Searches:
    """Rates the cells of regions that are small enough to search."""

    def __init__(self, odds: IndexedOdds, choice: int, narrowed: bool) -> None:
        self._odds, self._choice, self._narrowed = odds, choice, narrowed
        budget = Budget(_SEARCH_STEPS)
        parts = [region for region in regions(odds, budget) if region.cells]
        small = [region for region in parts if region.total.has_at_most(DEFAULT_LAYOUTS)]
        searches = [_RegionSearch(odds, region, budget, narrowed) for region in small]
        self._search_at = {
            index: search
            for region, search in zip(small, searches, strict=True)
            for index in region.cells
        }
        is_exact = len(small) == len(parts) and not narrowed
        self._chance = _chance_to_win(searches) if is_exact else None

    def refine(self, candidate: Candidate) -> Candidate:
        """Return the candidate with what the search knows of it."""
        index = self._odds.grid.index(candidate.cell)
        search = self._search_at.get(index)
        if search is None or candidate.kind is Kind.MINE:
            return candidate
        is_perfect = candidate.kind in (Kind.SAFE, Kind.FIFTY_FIFTY)
        wins = search.most if is_perfect else search.wins(index)
        if self._chance is not None:
            chance = float(self._chance * wins / search.most)
            candidate = attrs.evolve(candidate, win_probability=chance)
        if is_perfect:
            return candidate
        plan = Plan(index, Fraction(wins, search.layouts), not self._narrowed)
        planned = planned_guess(self._odds, plan, search.layouts)
        has_choice = self._search_at.get(self._choice) is search
        score = wins / (search.wins(self._choice) if has_choice else search.most)
        return attrs.evolve(candidate, kind=planned.kind, reason=planned.reason, score=score)


def _chance_to_win(searches: Iterable[_RegionSearch]) -> Fraction:
    return prod([Fraction(search.most, search.layouts) for search in searches], start=Fraction(1))


def rank_moves(position: Position, *, cells: Iterable[Cell] | None = None) -> Sequence[Candidate]:
    """Rate the cells that are worth opening, the best first.

    The first is the move of the default agent, ``lookahead``. If a cell is safe, the list holds
    the safe cells. If a guess is due, it holds about eight. Mirror images are rated alike.

    >>> from minesweeper import Position, rank_moves
    >>> position = Position.from_grid(["?1?1???"], mines=2, hidden="?")
    >>> for candidate in rank_moves(position, cells=[(0, 2), (0, 0)]):
    ...     print(candidate.cell, f"{candidate.risk:.0%} {candidate.win_probability:.0%}")
    (0, 0) 33% 67%
    (0, 2) 67% 33%

    Args:
        position: A game that is not over. Flags are ignored.
        cells: The hidden cells to rate, in place of the usual list.

    Raises:
        ContradictionError: If no layout fits.
        IllegalMoveError: If the game is over, or one of the cells is open or off the board.
    """
    check_position(position)
    odds = _odds_if_countable(position)  # First, so that an impossible game is not called won.
    check_playing(position)
    wanted = None if cells is None else _hidden_cells(position, cells)
    best = best_move(position)
    if not position.started:
        rated = [
            first_click(position.rules, c) for c in ([best.cell] if wanted is None else wanted)
        ]
    elif odds is None:
        most = DEFAULT_CANDIDATES if wanted is None else len(wanted)
        rated = list(map(_unless_proven, estimated_guesses(position, most, wanted)))
        if wanted is None and best.cell not in [candidate.cell for candidate in rated]:
            rated.append(best)
    else:
        rated = _rated(odds, _rivals(odds, best) if wanted is None else wanted, best)
    rated = [_as_best(one, best) if one.cell == best.cell else one for one in rated]
    leader = best.cell if wanted is None else None
    return sorted(rated, key=lambda one: (one.cell != leader, *_merit(one), one.cell != best.cell))


def best_move(position: Position) -> Candidate:
    """Return the first of :func:`rank_moves` in a game that goes on, with only its risk rated."""
    if not position.started:
        return first_click(position.rules)
    if safes := first_certainties(position).safes:
        cell = grid_under(position).cells[safes[0]]
        return Candidate(cell=cell, risk=0.0, kind=Kind.SAFE, reason=SAFE_REASON)
    if (odds := _odds_if_countable(position)) is None:
        return estimated_guesses(position)[0]
    found = (
        next(forced_guesses(odds), None)
        or searched_guess(odds)
        or foreseen_guess(position, odds)
        or safest_guess(odds)
    )
    assert found is not None, "a game that goes on has a cell that may be safe"
    return found


def _odds_if_countable(position: Position) -> IndexedOdds | None:
    try:
        return count_layouts(position)
    except TooComplexError:
        return None


def _hidden_cells(position: Position, cells: Iterable[Cell]) -> list[Cell]:
    given = list(cells)
    if not all(isinstance(cell, Iterable) for cell in given):
        raise IllegalMoveError(f"give a list of cells, such as [(0, 1)], not {given!r}")
    found = list(dict.fromkeys(map(as_cell, given)))
    for cell in found:
        if position.number(cell) is not None:
            raise IllegalMoveError(f"{cell} is already open, so it cannot be rated")
    return found


def _rivals(odds: IndexedOdds, best: Candidate) -> list[Cell]:
    """Return the safe cells, or else the best guess, the safest, and the most promising."""
    cells = odds.grid.cells
    if safes := odds.certain(SAFE):
        return [cells[index] for index in sorted(safes)]
    promising = at_a_glance(odds, defused(coin_flips(odds)))[:DEFAULT_CANDIDATES]
    named = [best, safest_guess(odds) or best, *list(forced_guesses(odds))[:2]]
    return list(dict.fromkeys([one.cell for one in named] + [cells[i] for _, i in promising]))


def _rated(odds: IndexedOdds, cells: list[Cell], best: Candidate) -> list[Candidate]:
    """Rate one cell for all its mirror images, so that no tie-break can tell them apart."""
    mirrors, index = Mirrors(odds), odds.grid.index
    stand_ins = [
        best.cell if best.cell in images else min(images) for images in map(mirrors.images, cells)
    ]
    distinct = list(dict.fromkeys(stand_ins))
    rated = {one.cell: one for one in rate(odds, list(map(index, distinct)), index(best.cell))}
    if best.cell in rated:
        rated[best.cell] = _as_best(rated[best.cell], best)
    pairs = zip(cells, stand_ins, strict=True)
    return [attrs.evolve(rated[stand_in], cell=cell) for cell, stand_in in pairs]


def _as_best(rated: Candidate, best: Candidate) -> Candidate:
    return attrs.evolve(rated, kind=best.kind, reason=best.reason, score=1.0)


def _unless_proven(estimated: Candidate) -> Candidate:
    """Name what one or two numbers prove, even where the rest is only estimated."""
    if estimated.risk == 0:
        return attrs.evolve(estimated, kind=Kind.SAFE, reason=SAFE_REASON, score=1.0)
    if estimated.risk == 1:
        return attrs.evolve(estimated, kind=Kind.MINE, reason=MINE_REASON, score=0.0)
    return estimated


def _merit(candidate: Candidate) -> tuple[bool, bool, float, float]:
    """Order by score, then the cells with none by risk, and the mines last."""
    score, risk = candidate.score, candidate.risk
    return risk == 1, score is None, -(score or 0), risk


# Within a close call, a second look often reverses the order of two outlooks.
_CLOSE_SCORE = exp(-CLOSE_CALL)


def is_close_enough(analysis: Analysis, cell: Cell) -> bool:
    """Return whether the ranking, or a longer search, rates a guess as good as its first."""
    position = analysis.position
    if cell == best_move(position).cell:
        return True
    (rated,) = rank_moves(position, cells=[cell])
    if (rated.score or 0) >= (_CLOSE_SCORE if rated.kind is Kind.OUTLOOK else 1):
        return True
    # Even for a poor score: the search now and then takes a guess that looking ahead rates low.
    searched = searched_guess(odds_of(analysis), CHAMPION_LAYOUTS)
    if searched is None or searched.risk != rated.risk:
        return False
    return rank_moves(position, cells=[searched.cell])[0].score == rated.score
