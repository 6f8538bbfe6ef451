"""From the chances of each cell's symbol to the one reading that the rules of the game allow.

A reading costs the log of how much less likely it looks than the classifier's first choice.
"""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush

import numpy as np
from numpy.typing import NDArray

from minesweeper.analysis import analyze
from minesweeper.core import Cell, Fragment
from minesweeper.errors import ContradictionError, ScreenshotError, TooComplexError
from minesweeper.screenshots.classifier import SYMBOLS
from minesweeper.screenshots.lattice import Floats
from minesweeper.wording import listed, plural

READ = "HF012345678"
_CREDIBLE = 5.0  # the most that a repair may cost
_LEAD = 2.0  # how much more every other possible reading must cost
_WRONG_FLAG = 1.5  # Players misplace flags, but less often than a digit beside one is misread.
_MOST_TRIED = 150
_STEPS = 200_000  # for each check by the rules
_ALIKE = 10  # the most levels by which any patch of two cells of one kind may differ
_MOST_NAMED = 8


def kinds_of(pixels: NDArray[np.uint8], rows: int, cols: int) -> NDArray[np.intp]:
    """Number the cells so that those which look the same share a number."""
    patches = pixels[..., :3].reshape(rows, 8, -1, cols, 8, pixels.shape[1] // cols // 8, 3)
    looks = patches.mean((2, 5), np.float32).swapaxes(1, 2).reshape(rows * cols, -1)
    kinds, left, kind = np.zeros(rows * cols, np.intp), np.arange(rows * cols), 0
    while len(left):
        is_alike = np.abs(looks[left] - looks[left[0]]).max(1) <= _ALIKE
        kinds[left[is_alike]], left, kind = kind, left[~is_alike], kind + 1
    return kinds.reshape(rows, cols)


def choose(chances: Floats, kinds: NDArray[np.intp], edges: frozenset[str]) -> tuple[str, ...]:
    """Return the rows of the cheapest possible reading, with one symbol for each kind of cell.

    Raises:
        ScreenshotError: If no credible reading is possible, or a second is nearly as cheap.
    """
    costs = _costs(chances, kinds)
    first = tuple(map(int, costs.argmin(1)))
    queue, queued = [(0.0, first)], {first}
    possible: list[tuple[float, tuple[int, ...]]] = []
    limit, suspects = _CREDIBLE + _LEAD, set[Cell]()
    for _ in range(_MOST_TRIED):
        if not queue or queue[0][0] >= limit:
            break
        cost, reading = heappop(queue)
        clash, wrong_flags = _check(_rows(reading, kinds), edges)
        if clash:
            suspects = suspects or clash
            # Any possible reading differs from this one at a cell of the clash, or next to it.
            changeable = {int(kind) for cell in clash for kind in _around(kinds, cell).flat}
        else:
            possible.append((cost + _WRONG_FLAG * min(wrong_flags, 2), reading))
            limit = min(limit, possible[-1][0] + _LEAD)
            changeable = set(range(len(costs)))
        for extra, changed in _changes(reading, changeable, costs, limit - cost):
            if reading != changed not in queued:
                queued.add(changed)
                heappush(queue, (cost + extra, changed))
    else:
        raise doubtful("cannot be read with confidence", suspects or _differing(queue, kinds))
    if not possible or min(possible)[0] > _CREDIBLE:
        raise doubtful("as read would break the rules of the game", suspects)
    if rivals := _differing([each for each in possible if each[0] < limit], kinds):
        raise doubtful("can be read in more than one way", rivals)
    return _rows(min(possible)[1], kinds)


def doubtful(problem: str, cells: Iterable[Cell]) -> ScreenshotError:
    """Return the refusal that names some cells."""
    cells = sorted(cells)
    more = [plural(len(cells) - _MOST_NAMED, "other")] if len(cells) > _MOST_NAMED else []
    return ScreenshotError(
        f"the cell{'s' * (len(cells) > 1)} at {listed([*cells[:_MOST_NAMED], *more])} {problem}: "
        "take a sharper picture with nothing over the board, or type the position",
        cells,
    )


def fragment_of(rows: Iterable[str], edges: Iterable[str], density: float = 0.2) -> Fragment:
    """Return the fragment that prints as these rows."""
    return Fragment.from_grid(rows, hidden="H", flag="F", edges=edges, density=density)


def _costs(chances: Floats, kinds: NDArray[np.intp]) -> Floats:
    """Return what each symbol of ``READ`` costs for each kind, by the votes of all its cells."""
    votes = chances[..., [SYMBOLS.index(symbol) for symbol in READ]]
    votes[..., READ.index("H")] += chances[..., SYMBOLS.index("*")]
    totals = np.zeros((kinds.max() + 1, len(READ)), np.float32)
    np.add.at(totals, kinds, -np.log(votes + 1e-6))
    # Cells that look the same share their errors, so their votes are averaged and not added.
    means = totals / np.bincount(kinds.ravel())[:, None]
    return np.asarray(means - means.min(1, keepdims=True), np.float32)


def _changes(
    reading: tuple[int, ...], kinds: set[int], costs: Floats, most: float
) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Yield the extra cost and the reading for each change to a kind that has its first choice."""
    for kind, symbol in np.argwhere(costs < most).tolist():
        if kind in kinds and not costs[kind, reading[kind]]:
            yield float(costs[kind, symbol]), (*reading[:kind], symbol, *reading[kind + 1 :])


def _check(rows: tuple[str, ...], edges: frozenset[str]) -> tuple[set[Cell], int]:
    """Return some numbers that cannot all be right, and how many flags are on safe cells."""
    fragment = fragment_of(rows, edges)
    unflagged = fragment.hidden - fragment.flags
    for cell, number in fragment.numbers().items():
        # A game opens all round a zero. This one is a misread, or a cell that is being pressed.
        if not number and not unflagged.isdisjoint(fragment.neighbors(cell)):
            return {cell}, 0
    try:
        return set(), len(analyze(fragment, budget=_STEPS).safes & fragment.flags)
    except ContradictionError as error:
        return set(error.cells), 0
    except TooComplexError:
        return set(), 0  # Every clash between one or two numbers has been ruled out by now.


def _rows(reading: tuple[int, ...], kinds: NDArray[np.intp]) -> tuple[str, ...]:
    return tuple("".join(READ[reading[kind]] for kind in row) for row in kinds.tolist())


def _around(kinds: NDArray[np.intp], cell: Cell) -> NDArray[np.intp]:
    row, col = cell
    return kinds[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2]


def _differing(readings: list[tuple[float, tuple[int, ...]]], kinds: NDArray[np.intp]) -> set[Cell]:
    varies = np.ptp([reading for _, reading in readings], axis=0) > 0
    return {(row, col) for row, col in np.argwhere(varies[kinds]).tolist()}
