"""The shapes of 50/50s: those that are forced already, and those that could still form."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.counting.bit_boards import read
from minesweeper.analysis.counting.clues import IS_UNKNOWN
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.core.grid import IS_OPEN, find_all, selector
from minesweeper.errors import TooComplexError

# An Expert position needs some hundreds of steps.
_STEPS = 800_000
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


@lru_cache(maxsize=1)  # Two guessers ask in turn.
def coin_flips(odds: IndexedOdds) -> list[CoinFlip]:
    """Return the pairs, 2x2 boxes and chains that are, or could become, a 50/50.

    There are none if finding them would take too long.
    """
    try:
        return _find(odds, Budget(_STEPS))
    except TooComplexError:
        return []


def _find(odds: IndexedOdds, budget: Budget) -> list[CoinFlip]:
    unknown = bytearray(odds.marks.translate(IS_UNKNOWN))
    for risk, group in odds.group_risks:
        if risk == 1:
            for index in group:
                unknown[index] = 0
    shapes = {
        frozenset(heads + tails): (heads, tails, witnesses)
        for find in (_chains, _pairs_and_boxes)
        for heads, tails, witnesses in find(odds, unknown, budget)
    }
    return [
        CoinFlip(heads, tails, witnesses, chance)
        for heads, tails, witnesses in shapes.values()
        if (chance := odds.chance_of({*heads, *witnesses}, set(tails), budget))
    ]


def defused(flips: list[CoinFlip]) -> dict[int, float]:
    """Return, for each cell, the share of layouts that 50/50s lose unless it is opened."""
    shares: dict[int, float] = {}
    for flip in flips:
        for index in flip.heads + flip.tails + flip.witnesses:
            # Rounded, so that mirror images come out equal.
            shares[index] = round(shares.get(index, 0.0) + flip.chance, 12)
    return shares


_Shape = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]


def _pairs_and_boxes(odds: IndexedOdds, unknown: bytearray, budget: Budget) -> Iterator[_Shape]:
    """Try each shape on the whole board at once, with a byte for each place where it could lie."""
    grid = odds.grid
    down = grid.stride
    shapes: list[_Shape] = [
        ((0,), (1,), (-down - 1, -1, down - 1, -down + 2, 2, down + 2)),
        ((0,), (down,), (-down - 1, -down, -down + 1, 2 * down - 1, 2 * down, 2 * down + 1)),
        ((0, down + 1), (1, down), (-down - 1, -down + 2, 2 * down - 1, 2 * down + 2)),
    ]
    budget.spend(grid.size // 10)
    cells = read(unknown)
    # An open witness has already told the two placings apart, so it counts as too many.
    seeing = cells + (_MOST_WITNESSES + 1) * read(odds.view.translate(IS_OPEN))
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


def _chains(odds: IndexedOdds, unknown: bytearray, budget: Budget) -> Iterator[_Shape]:
    """Yield the components of any shape that have just two layouts, with the same mine count."""
    for component in odds.layouts.components:
        if component.ways != (2,):
            continue
        bit_of = {cell: 1 << place for place, cell in enumerate(sum(component.groups, ()))}
        ((first, second),) = component.layouts(bit_of, [True], budget)
        heads = tuple([cell for cell, bit in bit_of.items() if bit & first & ~second])
        tails = tuple([cell for cell, bit in bit_of.items() if bit & second & ~first])
        change = Counter(cell + step for cell in heads for step in odds.grid.around)
        change.subtract(cell + step for cell in tails for step in odds.grid.around)
        witnesses = [c for c, by in change.items() if by and unknown[c] and c not in bit_of]
        if len(witnesses) <= _MOST_WITNESSES:
            yield heads, tails, tuple(witnesses)
