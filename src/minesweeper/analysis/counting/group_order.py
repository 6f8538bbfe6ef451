"""The order of a sweep, which decides how many states it needs."""

from collections.abc import Iterator

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.counting.clues import Clue, clues_by_cell

Group = tuple[tuple[int, ...], tuple[int, ...]]
"""Where some clues stand in their list, and the cells that touch just those clues."""

# Below these sizes, looking for a better order costs more than it saves.
_FEW_CLUES = 16
_FEW_STATES_A_GROUP = 20
_GREEDY_STARTS = 8


def ordered_groups(clues: list[Clue], stride: int, budget: Budget) -> list[Group]:
    """Return the groups of interchangeable cells, in the narrowest of a few orders."""
    cells_of: dict[tuple[int, ...], list[int]] = {}
    for cell, touching in clues_by_cell(clues).items():
        cells_of.setdefault(tuple(touching), []).append(cell)
    best = sorted([(touching, tuple(sorted(cells))) for touching, cells in cells_of.items()])
    if len(clues) <= _FEW_CLUES:
        return best
    fewest = _states(best, clues)
    for order in _orders(best, clues, stride, budget):
        if fewest <= _FEW_STATES_A_GROUP * len(best):
            break
        budget.spend(4 * len(best))
        if (states := _states(order, clues)) < fewest:
            best, fewest = order, states
    return best


def _orders(
    groups: list[Group], clues: list[Clue], stride: int, budget: Budget
) -> Iterator[list[Group]]:
    """Yield straight sweeps in each direction, which suit lattices, then greedy ones."""
    centres = [
        (sum(c // stride for c in cells) / len(cells), sum(c % stride for c in cells) / len(cells))
        for cells, _ in clues
    ]
    for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1)):
        # Lines two cells apart are one line, or the ragged centres would break it up.
        place = [((down * r + across * c + 0.99) // 2, across * r - down * c) for r, c in centres]
        yield sorted(groups, key=lambda group: sorted(place[clue] for clue in group[0]))
        yield sorted(
            groups,
            key=lambda group: (
                down * (group[1][0] // stride) + across * (group[1][0] % stride),
                group[1][0],
            ),
        )
    for start in range(0, len(clues), -(-len(clues) // _GREEDY_STARTS)):
        yield _greedy(groups, len(clues), start, budget)


def _greedy(groups: list[Group], count: int, start: int, budget: Budget) -> list[Group]:
    """Always finish the begun clue that begins the fewest others."""
    waiting: list[list[Group]] = [[] for _ in range(count)]
    for group in groups:
        for clue in group[0]:
            waiting[clue].append(group)
    begun = {start: None}

    def newly_begun(clue: int) -> int:
        return len({other for group in waiting[clue] for other in group[0] if other not in begun})

    order: list[Group] = []
    while len(order) < len(groups):
        budget.spend(len(begun))
        clue = min(begun or (c for c in range(count) if waiting[c]), key=newly_begun)
        for group in waiting[clue][:]:
            order.append(group)
            for other in group[0]:
                begun[other] = None
                waiting[other].remove(group)
                if not waiting[other]:
                    del begun[other]
    return order


def _states(order: list[Group], clues: list[Clue]) -> int:
    """Bound the states of a sweep: at each step, the product of each clue's possible counts."""
    left = [len(cells) for cells, _ in clues]
    counts = [1] * len(clues)
    total, product = 0, 1
    for touching, group in order:
        for clue in touching:
            cells, need = clues[clue]
            left[clue] -= len(group)
            possible = min(need, len(cells) - left[clue]) - max(0, need - left[clue]) + 1
            product = product // counts[clue] * possible
            counts[clue] = possible
        total += product
    return total
