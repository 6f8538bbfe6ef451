"""Guessing the cell with the best outlook: its safety, and the state that it would leave."""

from contextlib import suppress
from functools import lru_cache
from math import exp, fsum, inf, log
from operator import mul
from random import Random
from typing import NamedTuple

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.indexed_odds import IndexedOdds, count_layouts
from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.analysis.totals import chance
from minesweeper.core import Move, Position
from minesweeper.core.grid import IS_OPEN
from minesweeper.core.rules import checked_count
from minesweeper.errors import TooComplexError
from minesweeper.guessers.fifty_fifty import FLIP_STEPS, coin_flips, defused
from minesweeper.guessers.safest import Candidate, Kind, guess, is_dense
from minesweeper.wording import percent

# A cell that is likelier than not to be a mine is never the next guess.
_WORST_RISK = 0.5
# More safe cells than this are as good as a way through.
_MOST_LEADS = 6


class Aftermath:
    """A foreseen position, summed up.

    Attributes:
        odds: Its odds.
        safes: Its safe cells.
        leads: The safe cells that touch a doubtful one, and so could tell more.
        risks: The three lowest risks above zero, counting like cells once.
    """

    def __init__(self, odds: IndexedOdds) -> None:
        self.odds = odds
        self.safes: list[int] = []
        mines: list[int] = []
        risks: list[float] = []
        # Most of looking ahead is spent here, so only the three lowest shares become risks.
        for component, weights in odds.layouts.weighted():
            parts, total = component.weighted_shares(weights)
            if 0 in parts or total in parts:
                for part, group in zip(parts, component.groups, strict=True):
                    if not part:
                        self.safes += group
                    elif part == total:
                        mines += group
                parts = [part for part in parts if 0 < part < total]
            parts.sort()
            for part in parts[:3]:
                risks.append(chance(part, total))
        interior_risk = odds.interior_risk
        if 0 < interior_risk < 1:
            risks += [interior_risk] * 2
        elif odds.layouts.interior:
            (mines if interior_risk else self.safes).extend(odds.interior)
        # With nothing left in doubt, the game is won.
        self.risks = sorted([*risks, *[_WORST_RISK] * 3])[:3] if risks else [0.0] * 3
        self.leads: list[int] = []
        if self.safes:
            decided = {*self.safes, *mines}
            first_safes = self.safes[:_MOST_LEADS]
            self.leads = [c for c in first_safes if not decided.issuperset(odds.unknown_around(c))]


class Signs(NamedTuple):
    """What hints at the chance of winning, once a guess has proved safe."""

    defused: float
    """The share of layouts that the guess saves from 50/50s."""
    crowding: float
    """Its unknown neighbours, out of eight."""
    next_risk: float
    """The lowest risk that it leaves, halved for each safe cell that could still tell more."""
    fallback_risk: float
    """The mean of the second and third lowest risks, halved likewise."""
    next_guess: float = 0.0
    """What the next guess gains or loses besides its risk, if there is no safe cell."""
    next_reveal: float = 0.0
    """What opening a safe cell leads to, if there are only one or two."""


# Each sign's effect on the logarithm of the chance of winning, as fitted to self-play by
# tests/benchmarks/fit_weights.py. The last two signs are known only after a second look.
ONE_MOVE = Signs(0.652, -0.011, -0.660, -0.639)
TWO_MOVES = Signs(0.640, -0.003, -0.749, -0.087, 0.812, 0.331)

# The weights were fitted on Expert. On a denser board many 50/50s overlap, and their sum counts the
# same layouts again and again, which would make a likely mine look like a good guess.
_MOST_DEFUSED = 0.25


def defusing(odds: IndexedOdds, steps: int = FLIP_STEPS) -> dict[int, float]:
    """Return the share of layouts that opening each cell saves from 50/50s."""
    shares = defused(coin_flips(odds, steps=steps))
    if not is_dense(odds):
        return shares
    return {i: min(share, _MOST_DEFUSED * (1 - odds.risk(i))) for i, share in shares.items()}


_WORTH_SAYING = 0.02
_ROUNDING = 1e-8  # More than the rounding of a score can hide.


class Prospect(NamedTuple):
    """A cell that might be guessed, and what would follow."""

    cell: int
    safety: float
    outcomes: list[tuple[float, Aftermath]]
    """For each number that it could show: its chance if the cell is safe, and what it leaves."""
    signs: Signs

    def score(self, weights: Signs) -> float:
        """Return the logarithm of the chance of winning, give or take the same for every cell."""
        # Rounded, so that mirror images tie exactly, on every machine.
        return round(log(self.safety) + fsum(map(mul, weights, self.signs)), 9)

    def progress(self) -> float:
        """Return the chance that it is safe, and leaves another safe cell or nothing in doubt."""
        ways_on = [chance for chance, then in self.outcomes if then.safes or not then.risks[0]]
        return self.safety * min(fsum(ways_on), 1.0)

    def reason(self) -> str:
        """Say what speaks for this guess."""
        progress = fsum([chance for chance, then in self.outcomes if then.safes])
        if len(self.outcomes) == 1 and not progress:
            gain = "its number tells nothing new"
        elif all(then.safes for _, then in self.outcomes):
            gain = "it is sure to prove another cell safe"
        elif progress:
            gain = f"it proves another cell safe {percent(progress)} of the time"
        else:
            next_risk = fsum([chance * then.risks[0] for chance, then in self.outcomes])
            gain = f"the next guess risks about {percent(next_risk)}"
        defuses = ", and it heads off a 50/50" if self.signs.defused > _WORTH_SAYING else ""
        return f"if it is safe, {gain}{defuses}"


def prospect(odds: IndexedOdds, cell: int, defused: float, budget: Budget) -> Prospect:
    """Look one move ahead from a cell that might be safe."""
    found = prospect_above(-inf, odds, cell, defused, futures(odds, cell, budget))
    assert found is not None
    return found


def futures(odds: IndexedOdds, cell: int, budget: Budget) -> list[IndexedOdds]:
    """Return the odds that would follow each number that a cell could show."""
    return [future for _, future in odds.outcomes(cell, budget)]


def prospect_above(
    floor: float, odds: IndexedOdds, cell: int, defused: float, futures: list[IndexedOdds]
) -> Prospect | None:
    """Sum up a cell's futures, the likeliest first, but give up once it must score below a floor.

    A future can only lower the score, so most cells are dropped before their rare numbers.
    """
    safety = 1 - odds.risk(cell)
    first_signs = defused / safety, len(odds.unknown_around(cell)) / 8
    lead = log(safety) + fsum(map(mul, ONE_MOVE, first_signs)) - floor
    if lead < -_ROUNDING:
        return None
    chances = _chances(futures)
    outcomes, next_risks, fallback_risks = {}, [], []
    for at in sorted(range(len(futures)), key=chances.__getitem__, reverse=True):
        then = Aftermath(futures[at])
        outcomes[at] = chances[at], then
        stuck = chances[at] / 2 ** len(then.leads)
        next_risks.append(stuck * then.risks[0])
        fallback_risks.append(stuck * (then.risks[1] + then.risks[2]) / 2)
        lead += ONE_MOVE.next_risk * next_risks[-1] + ONE_MOVE.fallback_risk * fallback_risks[-1]
        if lead < -_ROUNDING:
            return None
    signs = Signs(*first_signs, fsum(next_risks), fsum(fallback_risks))
    return Prospect(cell, safety, [outcomes[at] for at in sorted(outcomes)], signs)


def _chances(futures: list[IndexedOdds]) -> list[float]:
    logs = [future.layouts.log_count() for future in futures]
    top = max(logs)
    shares = [exp(each - top) for each in logs]
    total = fsum(shares)
    return [share / total for share in shares]


# What a glance trades against the logarithm of a cell's safety. Fewer unknown neighbours, and
# above all fewer that no clue touches, make its number likelier to settle something.
_COST_OF_CLUTTER = 0.01


def shortlist(
    odds: IndexedOdds, defused: dict[int, float], length: int, budget: Budget, margin: float = 0.0
) -> list[Prospect]:
    """Look ahead from the most promising cells, and return the best, first, with its close rivals.

    A dead cell can show only one number. It tells nothing, now or later, so it is left out.
    A rival that scores more than ``margin`` below the best may be too.
    """
    scored: list[tuple[float, Prospect]] = []
    best, looks = -inf, 0
    for hope, cell in at_a_glance(odds, defused):
        if hope > best:
            following = futures(odds, cell, budget)
            if len(following) == 1:
                continue
            if found := prospect_above(best - margin, odds, cell, defused.get(cell, 0), following):
                scored.append((found.score(ONE_MOVE), found))
                best = max(best, scored[-1][0])
        looks += 1
        if looks == length:
            break
    return [found for _, found in sorted(scored, key=lambda pair: -pair[0])]


def at_a_glance(odds: IndexedOdds, defused: dict[int, float]) -> list[tuple[float, int]]:
    """Rank the cells without looking ahead. Each comes with a score that it cannot beat."""
    crowding, loose = odds.crowding, odds.grid.count_around(odds.is_interior)
    risks, interior_risk = odds.frontier_risks, odds.interior_risk
    ranked = []
    for cell in (*risks, *_distinct_interior(odds, defused, loose)):
        if safety := 1 - risks.get(cell, interior_risk):
            hope = log(safety)
            if cell in defused:
                hope += ONE_MOVE.defused * defused[cell] / safety
            clutter = crowding[cell] + loose[cell]
            # As a whole number of billionths, so that mirror images tie.
            ranked.append((int(1e9 * (_COST_OF_CLUTTER * clutter - hope) + 1e12), cell, hope))
    return [(hope, cell) for _, cell, hope in sorted(ranked)]


def _distinct_interior(odds: IndexedOdds, defused: dict[int, float], loose: bytes) -> list[int]:
    """Return the interior cells that touch the frontier, and one of each kind that does not."""
    crowding = odds.crowding
    near = []
    remote: dict[object, int] = {}
    for cell in odds.interior:
        if loose[cell] < crowding[cell]:
            near.append(cell)
        elif cell in defused:
            remote.setdefault((crowding[cell], defused[cell]), cell)
        elif crowding[cell] not in remote:
            remote[crowding[cell]] = cell
    return [*near, *remote.values()]


# Each of these trades a little strength for time.
CLOSE_CALL = 0.03
_RARE_OUTCOME = 0.02
_REPLIES = 2
_FEW_SAFES = 2

_WORST_SCORE = -0.7  # That of a 50/50.


def close_calls(prospects: list[Prospect], most: int, margin: float = CLOSE_CALL) -> list[Prospect]:
    """Return the first of some ranked prospects, and those that score almost as well."""
    by_score: dict[float, Prospect] = {}  # Equal scores come from mirror images.
    for found in prospects:
        by_score.setdefault(found.score(ONE_MOVE), found)
    best = max(by_score)
    return [found for score, found in by_score.items() if score > best - margin][:most]


def second_look(found: Prospect, budget: Budget) -> Prospect:
    """Return the prospect with the signs that need one more move."""
    next_guess = next_reveal = 0.0
    for likelihood, then in found.outcomes:
        if likelihood < _RARE_OUTCOME:
            continue
        if not then.safes:
            if replies := shortlist(then.odds, {}, _REPLIES, budget):
                next_guess += likelihood * (
                    max(replies[0].score(ONE_MOVE), _WORST_SCORE) + then.risks[0]
                )
        elif len(then.safes) <= _FEW_SAFES:
            lead = (then.leads or then.safes)[0]
            next_reveal += likelihood * prospect(then.odds, lead, 0.0, budget).score(ONE_MOVE)
    return found._replace(
        signs=found.signs._replace(next_guess=next_guess, next_reveal=next_reveal)
    )


DEFAULT_CANDIDATES = 8
# What looking ahead from one cell may cost. An Expert position needs some hundreds of steps.
STEPS_PER_CANDIDATE = 100_000

# The same few openings come up again and again, so guesses are remembered while no more than this
# many cells are open. The size of the board is limited too, to bound the memory.
_BOOK_DEPTH, _BOOK_SIZE = 10, 1_000


def best_outlook(
    analysis: Analysis,
    rng: Random,
    /,
    *,
    candidates: int = DEFAULT_CANDIDATES,
    second_looks: int = 0,
) -> Move | None:
    """Guess the cell whose risk and aftermath together promise the most wins.

    It passes if no cell can tell anything, or if looking ahead would take too long.

    >>> from random import Random
    >>> from minesweeper import EXPERT, Position, analyze
    >>> from minesweeper.guessers import best_outlook
    >>> print(best_outlook(analyze(Position(EXPERT, {(0, 0): 1})), Random(0)).reason)
    best outlook: if it is safe, it proves another cell safe ...% of the time...

    Args:
        analysis: The odds of a position with no safe cell.
        rng: Not used: the choice is always the same.
        candidates: How many cells to look one move ahead from.
        second_looks: How many of those to follow for a second move, when the call is close.
    """
    candidates = checked_count("candidates", candidates, 1)
    second_looks = checked_count("second_looks", second_looks)
    odds = odds_of(analysis)
    found = foreseen_guess(analysis.position, odds, candidates, second_looks)
    return found.move if found else None


def foreseen_guess(
    position: Position,
    odds: IndexedOdds,
    candidates: int = DEFAULT_CANDIDATES,
    second_looks: int = 0,
) -> Candidate | None:
    """Return the best of the most promising cells."""
    if len(odds.view) <= _BOOK_SIZE and odds.view.translate(IS_OPEN).count(1) <= _BOOK_DEPTH:
        return _from_the_book(position, candidates, second_looks)
    return _look_ahead(odds, candidates, second_looks)


def _look_ahead(odds: IndexedOdds, candidates: int, second_looks: int) -> Candidate | None:
    budget = Budget(STEPS_PER_CANDIDATE * candidates)
    margin = CLOSE_CALL if second_looks > 1 else 0.0
    try:
        prospects = shortlist(odds, defusing(odds), candidates, budget, margin)
        return best_prospect(odds, prospects, second_looks, budget) if prospects else None
    except TooComplexError:
        return None


def best_prospect(
    odds: IndexedOdds, prospects: list[Prospect], second_looks: int, budget: Budget
) -> Candidate:
    """Return the first of some ranked prospects, or a close rival that a second look prefers."""
    best = prospects[0]
    if len(rivals := close_calls(prospects, second_looks)) > 1:
        with suppress(TooComplexError):
            rivals = [second_look(rival, budget) for rival in rivals]
            best = max(rivals, key=lambda rival: rival.score(TWO_MOVES))
    return guess(odds, best.cell, Kind.OUTLOOK, f"best outlook: {best.reason()}")


@lru_cache(maxsize=4_096)
def _from_the_book(position: Position, candidates: int, second_looks: int) -> Candidate | None:
    return _look_ahead(count_layouts(position), candidates, second_looks)
