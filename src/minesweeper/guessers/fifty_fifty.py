"""50/50s: finding those that are forced or may come, and taking a forced one at once."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.clues import IS_UNKNOWN, as_lanes
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.core import Move
from minesweeper.core.grid import IS_OPEN, find_all
from minesweeper.errors import TooComplexError
from minesweeper.guessers.safest import Candidate, Kind, guess

# An Expert position needs some hundreds of steps.
FLIP_STEPS = 800_000
# A 50/50 that lacks more mines than this is too unlikely to matter.
_MOST_WITNESSES = 2
_TOO_MANY = _MOST_WITNESSES + 1

_Shape = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]
"""The heads, tails and witnesses of a coin flip."""


class CoinFlip(NamedTuple):
    """Two placings of mines that only the witnesses could tell apart.

    If every witness is a mine too, nothing ever will.
    """

    heads: tuple[int, ...]
    tails: tuple[int, ...]
    witnesses: tuple[int, ...]
    chance: float
    """The chance of heads with every witness a mine. That of tails is the same."""


def coin_flips(
    odds: IndexedOdds, most_witnesses: int = _MOST_WITNESSES, steps: int = FLIP_STEPS
) -> list[CoinFlip]:
    """Return the pairs, 2x2 boxes and chains that are, or could become, a 50/50.

    There are none if finding them would take more than the steps.
    """
    budget = Budget(steps)
    try:
        finder = _finder(odds)
        shapes = [shape for shape in finder.chains if len(shape[2]) <= most_witnesses]
        if shapes:  # A short chain is a pair or a box as well.
            every = [*shapes, *finder.pairs_and_boxes(most_witnesses)]
            shapes = list({frozenset(shape[0] + shape[1]): shape for shape in every}.values())
        return [
            CoinFlip(heads, tails, witnesses, chance)
            for heads, tails, witnesses in shapes or finder.pairs_and_boxes(most_witnesses)
            if (chance := odds.chance_of(heads + witnesses, tails, budget))
        ]
    except TooComplexError:
        return []


def defused(flips: list[CoinFlip]) -> dict[int, float]:
    """Return, for each cell, the share of layouts that 50/50s lose unless it is opened."""
    # In whole trillionths, so that mirror images come out equal in any order.
    shares: dict[int, int] = {}
    for heads, tails, witnesses, chance in flips:
        share = round(chance * 1e12)
        for index in heads + tails + witnesses:
            shares[index] = shares.get(index, 0) + share
    return {index: share / 1e12 for index, share in shares.items()}


class _Finder:
    """Finds the shapes among the cells of one position that are not proven mines."""

    def __init__(self, odds: IndexedOdds) -> None:
        self._odds = odds
        self._unknown = bytearray(odds.marks.translate(IS_UNKNOWN))
        for risk, group in odds.group_risks:
            if risk == 1:
                for index in group:
                    self._unknown[index] = 0
        self._witness_counts = list(self._count_witnesses())
        self.chains = list(self._chains(Budget(FLIP_STEPS)))

    def pairs_and_boxes(self, most_witnesses: int) -> Iterator[_Shape]:
        """Yield each pair and 2x2 box that has no more witnesses than this."""
        unknown = self._unknown
        for (heads, tails, witnesses), counts in self._witness_counts:
            for count in range(most_witnesses + 1):
                for at in find_all(counts, count):
                    seeing = [at + step for step in witnesses if unknown[at + step]]
                    if len(heads) == 1:
                        yield (at,), (at + tails[0],), tuple(seeing)
                    else:
                        yield (at, at + heads[1]), (at + tails[0], at + tails[1]), tuple(seeing)

    def _count_witnesses(self) -> Iterator[tuple[_Shape, bytes]]:
        """Try each shape, given as steps from its first cell, on the whole board at once.

        The result has a byte for each place where it could lie: its witnesses there, or too many.
        """
        grid, down = self._odds.grid, self._odds.grid.stride
        shapes: list[_Shape] = [
            ((0,), (1,), (-down - 1, -1, down - 1, -down + 2, 2, down + 2)),
            ((0,), (down,), (-down - 1, -down, -down + 1, 2 * down - 1, 2 * down, 2 * down + 1)),
            ((0, down + 1), (1, down), (-down - 1, -down + 2, 2 * down - 1, 2 * down + 2)),
        ]
        cells = as_lanes(self._unknown)
        # An open witness has already told the two placings apart.
        seeing = cells + _TOO_MANY * as_lanes(self._odds.view.translate(IS_OPEN))
        ahead = seeing << 8 * (down + 1)  # So that a step back is a shift to the right too.
        everywhere = as_lanes(b"\1" * (grid.size + down + 1))
        for heads, tails, witnesses in shapes:
            fits = cells
            for step in heads[1:] + tails:
                fits &= cells >> 8 * step
            counts = _TOO_MANY * (everywhere ^ fits)
            for step in witnesses:
                counts += ahead >> 8 * (step + down + 1)
            yield (heads, tails, witnesses), counts.to_bytes(grid.size + down + 1, "little")

    def _chains(self, budget: Budget) -> Iterator[_Shape]:
        """Yield the components of any shape that have just two layouts, with one mine count."""
        around, unknown = self._odds.grid.around, self._unknown
        for component in self._odds.layouts.components:
            if component.ways != (2,):
                continue
            bit_of = {cell: 1 << place for place, cell in enumerate(sum(component.groups, ()))}
            ((first, second),) = component.layouts(bit_of, [True], budget)
            heads = tuple([cell for cell, bit in bit_of.items() if bit & first & ~second])
            tails = tuple([cell for cell, bit in bit_of.items() if bit & second & ~first])
            change = Counter([cell + step for cell in heads for step in around])
            change.subtract([cell + step for cell in tails for step in around])
            witnesses = [c for c, by in change.items() if by and unknown[c] and c not in bit_of]
            yield heads, tails, tuple(witnesses)


_finder = lru_cache(maxsize=1)(_Finder)  # Two guessers ask in turn.


FORCED = "forced 50/50: no later clue can settle it"
_SAFE_OR_FORCED = "safe, or else a 50/50 that no later clue can settle"


def forced_fifty_fifty(analysis: Analysis, rng: Random, /) -> Move | None:
    """Guess a cell that is either safe or part of a 50/50 which no clue can settle, or pass.

    Waiting cannot improve its odds, and opening it now may help elsewhere, so no move is better.

    >>> from random import Random
    >>> from minesweeper import Position, analyze
    >>> from minesweeper.guessers import forced_fifty_fifty
    >>> position = Position.from_grid(["11", "??"], mines=1, hidden="?")
    >>> print(forced_fifty_fifty(analyze(position), Random(0)))
    reveal (1, 0): calculated, risk 50.0%: forced 50/50: no later clue can settle it
    """
    return next((found.move for found in forced_guesses(odds_of(analysis))), None)


def forced_guesses(odds: IndexedOdds, steps: int = FLIP_STEPS) -> Iterator[Candidate]:
    """Yield every cell of every forced 50/50."""
    for heads, tails, _, chance in coin_flips(odds, 0, steps):
        # The chance is exact only within one component.
        owners = {odds.owners.get(index) for index in heads + tails}
        if len(owners) > 1 or None in owners:
            continue
        if chance == 0.5:
            reason = FORCED
        # This holds for pairs alone. A box's cells see different things, so one may be better.
        elif len(heads) == 1 and odds.risk(heads[0]) == chance:
            reason = _SAFE_OR_FORCED
        else:
            continue
        yield from (guess(odds, index, Kind.FIFTY_FIFTY, reason) for index in heads + tails)
