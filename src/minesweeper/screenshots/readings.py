"""From the chances of each cell's symbol to the one reading that the rules of the game allow.

A reading costs the log of how much less likely it looks than the classifier's first choice.
"""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minesweeper.analysis import analyze
from minesweeper.core import Cell, Fragment
from minesweeper.errors import ContradictionError, ScreenshotError, TooComplexError
from minesweeper.screenshots.classifier import CELL_PIXELS, SYMBOLS, Floats
from minesweeper.wording import listed, plural

Kinds: TypeAlias = NDArray[np.intp]  # for each cell, a number shared by all that must read the same
Reading: TypeAlias = tuple[int, ...]  # for each kind, its place in _READ

NO_BOARD = "no board was found in the picture: it needs 3x3 upright cells of 12 pixels or more"
_READ = "H012345678"
_CREDIBLE = 5.0  # the most that a repair may cost
_LEAD = 2.0  # how much more every other possible reading must cost
_FLAG_LEAD = 0.7  # the same for a flag, where a mistake does no harm
_WRONG_FLAG = 1.5  # Players misplace flags, but less often than a digit beside one is misread.
_CELLS_CHECKED, _FEWEST_TRIED = 30_000, 10  # bound the readings that are tried
_CLEAR = 0.9  # the chance from which a cell counts as blank, or as a digit
_RIM_ODDS = 20  # how much likelier a zero is than a hidden cell to have a digit's rim
_DIGITS_COMPARED = 40
_STEPS = 200_000  # for each check by the rules
_ALIKE = 10  # the most levels by which any patch of two cells of one kind may differ
_UNEVEN = 55  # the levels by which most cells of a blank grid differ, if it is no board
_MOST_NAMED = 8


def choose(chances: Floats, pixels: NDArray[np.uint8], edges: frozenset[str]) -> tuple[str, ...]:
    """Return the rows of the one credible reading that the rules allow.

    Raises:
        ScreenshotError: If there is none, or more than one.
    """
    patches = pixels[..., :3].reshape(len(chances), 8, CELL_PIXELS // 8, -1, 8, CELL_PIXELS // 8, 3)
    looks = patches.mean((2, 5), np.float32).swapaxes(1, 2)  # each cell as 8x8 colours
    if not has_digits(chances):  # Then it may be the grid of a chart or a table.
        patterns = looks - looks.mean((2, 3), keepdims=True)
        if np.median(np.abs(patterns - np.median(patterns, (0, 1))).max((2, 3, 4))) > _UNEVEN:
            raise ScreenshotError(NO_BOARD)
    chances = _with_likely_zeros(chances, looks)
    # Whether a hidden cell has a flag changes no odds, so it is settled apart from the search.
    closed, flag = (chances[..., [SYMBOLS.index(s) for s in some]].sum(2) for some in ("HF*", "F"))
    alike = _alike(looks)
    flag_odds = _pooled(np.dstack([flag, closed - flag]), alike)[alike] @ np.array([-1, 1])
    kinds = _with_blank_areas(alike, chances)
    costs = _pooled(np.dstack([closed, chances[..., SYMBOLS.index("0") :]]), kinds)

    def grid(reading: Reading) -> NDArray[np.str_]:
        symbols = np.array(list(_READ))[np.array(reading)[kinds]]
        return np.where((symbols == "H") & (flag_odds > 0), "F", symbols)

    best = grid(_search(costs, kinds, lambda reading: _check(grid(reading), edges)))
    if unclear := cells_in(np.isin(best, ["H", "F"]) & (np.abs(flag_odds) < _FLAG_LEAD)):
        raise doubtful("may or may not be flagged", unclear)
    return tuple(map("".join, best))


def has_digits(chances: Floats) -> bool:
    """Return whether any cell is likely to show 1 to 8."""
    return bool(chances[..., SYMBOLS.index("1") :].sum(2).max() > 0.5)


def _with_likely_zeros(chances: Floats, looks: Floats) -> Floats:
    """Favour a zero in the blank cells that have the rim of a digit's cell, if others have not."""
    hidden, zero = SYMBOLS.index("H"), SYMBOLS.index("0")
    rims = np.concatenate([looks[:, :, [0, -1]], looks[:, :, :, [0, -1]].swapaxes(2, 3)], 2)
    digits = rims[chances[..., zero + 1 :].max(2) > _CLEAR]
    is_blank = chances[..., hidden] + chances[..., zero] > _CLEAR
    if not (len(digits) and is_blank.any()):
        return chances
    some = digits[:: len(digits) // _DIGITS_COMPARED + 1]
    distance = np.min([np.abs(rims - digit).mean((2, 3, 4)) for digit in some], 0)
    matches = is_blank & (distance < min(_ALIKE / 2, distance[is_blank].max() / 3))
    chances = chances.copy()
    chances[matches, zero] *= _RIM_ODDS
    return np.asarray(chances / chances.sum(2, keepdims=True))


def _alike(looks: Floats) -> Kinds:
    """Number the cells so that those which look the same share a number."""
    flat = looks.reshape(looks.shape[0] * looks.shape[1], -1)
    kinds, left, kind = np.zeros(len(flat), np.intp), np.arange(len(flat)), 0
    while len(left):
        is_alike = np.abs(flat[left] - flat[left[0]]).max(1) <= _ALIKE
        kinds[left[is_alike]], left, kind = kind, left[~is_alike], kind + 1
    return kinds.reshape(looks.shape[:2])


def _with_blank_areas(kinds: Kinds, chances: Floats) -> Kinds:
    """Make one kind of blank cells that touch, since a zero never touches a hidden cell.

    Two that clearly differ stay apart, for the rules to refuse.
    """
    hidden, zero = (chances[..., SYMBOLS.index(symbol)] for symbol in "H0")
    is_blank, leaning = hidden + zero > _CLEAR, hidden - zero
    merged = np.arange(kinds.max() + 1)
    for cell in cells_in(is_blank):
        joins = _around(is_blank, cell) & (_around(leaning, cell) * leaning[cell] > -_CLEAR)
        touching = merged[_around(kinds, cell)[joins]]
        if np.ptp(touching):
            merged[np.isin(merged, touching)] = touching.min()
    return np.unique(merged, return_inverse=True)[1][kinds]


def _pooled(chances: Floats, kinds: Kinds) -> Floats:
    """Return what each symbol costs for each kind, by the votes of all its cells."""
    totals = np.zeros((kinds.max() + 1, chances.shape[2]), np.float32)
    np.add.at(totals, kinds, -np.log(chances + 1e-6))
    # Cells of one kind share their errors, so their votes are averaged and not added.
    means = totals / np.bincount(kinds.ravel())[:, None]
    return np.asarray(means - means.min(1, keepdims=True), np.float32)


def _search(
    costs: Floats, kinds: Kinds, check: Callable[[Reading], tuple[set[Cell], int]]
) -> Reading:
    """Try readings from the cheapest on, until no other can come near the best possible one."""
    first = tuple(map(int, costs.argmin(1)))
    queue, queued = [(0.0, first)], {first}
    possible: list[tuple[float, Reading]] = []
    limit, suspects = _CREDIBLE + _LEAD, set[Cell]()
    most_tried = max(_FEWEST_TRIED, _CELLS_CHECKED // kinds.size)
    while queue and queue[0][0] < limit:
        if len(queued) - len(queue) == most_tried:
            raise doubtful("cannot be read with confidence", suspects or _differing(queue, kinds))
        cost, reading = heappop(queue)
        clash, wrong_flags = check(reading)
        if clash:
            suspects = suspects or clash
            # Any possible reading differs from this one at a cell of the clash, or next to it.
            changeable = {int(kind) for cell in clash for kind in _around(kinds, cell).flat}
        else:
            possible.append((cost + _WRONG_FLAG * min(wrong_flags, 2), reading))
            limit = min(limit, possible[-1][0] + _LEAD)
            changeable = set(range(len(costs)))
        for kind, symbol in np.argwhere(costs < limit - cost).tolist():
            changed = (*reading[:kind], symbol, *reading[kind + 1 :])
            if kind in changeable and reading[kind] == first[kind] and changed not in queued:
                queued.add(changed)
                heappush(queue, (cost + float(costs[kind, symbol]), changed))
    if not possible or min(possible)[0] > _CREDIBLE:
        raise doubtful("as read would break the rules of the game", suspects)
    if rivals := _differing([each for each in possible if each[0] < limit], kinds):
        raise doubtful("can be read in more than one way", rivals)
    return min(possible)[1]


def _check(grid: NDArray[np.str_], edges: frozenset[str]) -> tuple[set[Cell], int]:
    """Return some numbers that cannot all be right, and how many flags are on safe cells."""
    if (grid == "0").all():
        return {(0, 0)}, 0
    for cell in cells_in(grid == "0"):
        # A game opens all round a zero. This one is a misread, or a cell that is being pressed.
        if "H" in _around(grid, cell):
            return {cell}, 0
    fragment = Fragment.from_grid(grid, hidden="H", flag="F", edges=edges)
    try:
        return set(), len(analyze(fragment, budget=_STEPS).safes & fragment.flags)
    except ContradictionError as error:
        return set(error.cells), 0
    except TooComplexError:
        # Nothing speaks against it, and the caller's own analysis has the last word.
        return set(), 0


def _around(array: NDArray[Any], cell: Cell) -> NDArray[Any]:
    row, col = cell
    return array[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2]


def _differing(readings: list[tuple[float, Reading]], kinds: Kinds) -> list[Cell]:
    return cells_in(np.ptp([reading for _, reading in readings], axis=0)[kinds] > 0)


def cells_in(mask: NDArray[np.bool_]) -> list[Cell]:
    """Return the cells where a mask is true."""
    return [(row, col) for row, col in np.argwhere(mask).tolist()]


def doubtful(problem: str, cells: Iterable[Cell]) -> ScreenshotError:
    """Return the refusal that names some cells."""
    cells = sorted(cells)
    more = [plural(len(cells) - _MOST_NAMED, "other")] if len(cells) > _MOST_NAMED else []
    return ScreenshotError(
        f"the cell{'s' * (len(cells) > 1)} at {listed([*cells[:_MOST_NAMED], *more])} {problem}: "
        "take a sharper picture with nothing over the board, or type the position",
        cells,
    )
