"""50/50s: those that are forced already, and those that could still form."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.counting.bit_boards import read
from minesweeper.analysis.counting.clues import IS_UNKNOWN
from minesweeper.analysis.odds import Analysis
from minesweeper.core.grid import IS_OPEN, find_all, selector
from minesweeper.core.move import Move
from minesweeper.strategies.exact import guess

FORCED = "forced 50/50: no later clue can settle it"
_SAFE_OR_FORCED = "safe, or else a 50/50 that no later clue can settle"

# A 50/50 that lacks more mines than this is too unlikely to matter.
_MOST_WITNESSES = 2
_FEW = selector(*range(_MOST_WITNESSES + 1))


class CoinFlip(NamedTuple):
    """Two placings of mines that only the witnesses could tell apart.

    If every witness is a mine too, nothing ever will.
    """

    heads: tuple[int, ...]
    tails: tuple[int, ...]
    witnesses: tuple[int, ...]
    chance: float
    """The chance of heads with every witness a mine. That of tails is the same."""


def coin_flips(analysis: Analysis, budget: Budget) -> list[CoinFlip]:
    """Return the pairs, 2x2 boxes and chains that are, or could become, a 50/50."""
    unknown = bytearray(analysis._marks.translate(IS_UNKNOWN))
    for risk, group in analysis._group_risks:
        if risk == 1:
            for index in group:
                unknown[index] = 0
    shapes = {
        frozenset(heads + tails): (heads, tails, witnesses)
        for find in (_chains, _pairs_and_boxes)
        for heads, tails, witnesses in find(analysis, unknown, budget)
    }
    return [
        CoinFlip(heads, tails, witnesses, chance)
        for heads, tails, witnesses in shapes.values()
        if (chance := analysis._chance_of({*heads, *witnesses}, set(tails), budget))
    ]


def forced_guess(analysis: Analysis, flips: list[CoinFlip]) -> Move | None:
    """Return a guess that is either safe or part of a 50/50 which no clue can settle.

    Waiting cannot improve its odds, and opening it now may help elsewhere, so no move is better.
    """
    for heads, tails, witnesses, chance in flips:
        # The chance is exact only within one component.
        owners = {analysis._owners.get(index) for index in heads + tails}
        if witnesses or len(owners) > 1 or None in owners:
            continue
        if chance == 0.5:
            return guess(analysis, heads[0], FORCED)
        # This holds for pairs alone. A box's cells see different things, so one may be better.
        if len(heads) == 1 and analysis._risk(heads[0]) == chance:
            return guess(analysis, heads[0], _SAFE_OR_FORCED)
    return None


def defused(flips: list[CoinFlip]) -> dict[int, float]:
    """Return, for each cell, the share of layouts that 50/50s lose unless it is opened."""
    shares: dict[int, float] = {}
    for flip in flips:
        for index in flip.heads + flip.tails + flip.witnesses:
            # Rounded, so that mirror images come out equal.
            shares[index] = round(shares.get(index, 0.0) + flip.chance, 12)
    return shares


_Shape = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]


def _pairs_and_boxes(analysis: Analysis, unknown: bytearray, budget: Budget) -> Iterator[_Shape]:
    """Try each shape on the whole board at once, with a byte for each place where it could lie."""
    grid = analysis._grid
    down = grid.stride
    shapes: list[_Shape] = [
        ((0,), (1,), (-down - 1, -1, down - 1, -down + 2, 2, down + 2)),
        ((0,), (down,), (-down - 1, -down, -down + 1, 2 * down - 1, 2 * down, 2 * down + 1)),
        ((0, down + 1), (1, down), (-down - 1, -down + 2, 2 * down - 1, 2 * down + 2)),
    ]
    budget.spend(grid.size // 10)
    cells = read(unknown)
    # An open witness has already told the two placings apart, so it counts as too many.
    seeing = cells + (_MOST_WITNESSES + 1) * read(analysis.position._view.translate(IS_OPEN))
    for heads, tails, witnesses in shapes:
        counts = sum([(seeing << 8 * (down + 1)) >> 8 * (step + down + 1) for step in witnesses])
        fits = read(counts.to_bytes(grid.size + down + 1, "little").translate(_FEW))
        for step in heads + tails:
            fits &= cells >> 8 * step
        for at in find_all(fits.to_bytes(grid.size, "little"), 1):
            yield (
                tuple([at + step for step in heads]),
                tuple([at + step for step in tails]),
                tuple([at + step for step in witnesses if unknown[at + step]]),
            )


def _chains(analysis: Analysis, unknown: bytearray, budget: Budget) -> Iterator[_Shape]:
    """Yield the components of any shape that have just two layouts, with the same mine count."""
    for component in analysis._census.components:
        if component.ways != (2,):
            continue
        bit_of = {cell: 1 << place for place, cell in enumerate(sum(component.groups, ()))}
        ((first, second),) = component.layouts(bit_of, [True], budget)
        heads = tuple([cell for cell, bit in bit_of.items() if bit & first & ~second])
        tails = tuple([cell for cell, bit in bit_of.items() if bit & second & ~first])
        change = Counter(cell + step for cell in heads for step in analysis._grid.around)
        change.subtract(cell + step for cell in tails for step in analysis._grid.around)
        witnesses = [c for c, by in change.items() if by and unknown[c] and c not in bit_of]
        if len(witnesses) <= _MOST_WITNESSES:
            yield heads, tails, tuple(witnesses)
