"""Rating any cell against the best, by a search where that is possible and else by its outlook."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from math import exp, prod

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.counting.clues import SAFE
from minesweeper.analysis.endgame.regions import Region, regions
from minesweeper.analysis.endgame.search import Search, probes_of
from minesweeper.analysis.endgame.solve import Plan
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.errors import TooComplexError
from minesweeper.guessers.candidate import Candidate, Kind, guess
from minesweeper.guessers.coin_flips import coin_flips, defused
from minesweeper.guessers.endgame import DEFAULT_LAYOUTS, planned_guess, replies
from minesweeper.guessers.fifty_fifty import forced_guesses
from minesweeper.guessers.outlook.best import DEFAULT_CANDIDATES, STEPS_A_CANDIDATE
from minesweeper.guessers.outlook.prospect import ONE_MOVE, Prospect, prospect
from minesweeper.guessers.outlook.shortlist import shortlist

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
        budget = Budget(STEPS_A_CANDIDATE * DEFAULT_CANDIDATES)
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
        budget = Budget(STEPS_A_CANDIDATE * DEFAULT_CANDIDATES)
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
