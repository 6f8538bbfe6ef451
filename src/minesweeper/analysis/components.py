"""A component: a set of clues that shares no cell with the others, and its counted layouts."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from math import comb
from operator import mul
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget
from minesweeper.analysis.clues import Clue
from minesweeper.analysis.counting import Graph, PathCounts, free_graph, graph_of

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property as cached_property
else:

    class cached_property:
        """As in ``functools``, whose lock before Python 3.12 costs more than most uses here."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

        def __get__(self, instance: object, owner: type | None = None) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[self._name] = self._compute(instance)
            return value


T = TypeVar("T")


class Component:
    """The layouts of some clues' cells, counted by how many mines they use.

    ``ways[k]`` layouts use ``fewest + k`` mines, and ``shares[g][k]`` of those have a mine on any
    one cell of ``groups[g]``.
    """

    def __init__(
        self,
        clues: Callable[[], list[Clue]],
        stride: int,
        groups: list[tuple[int, ...]],
        fewest: int,
        rows: list[tuple[int, ...]],
        graph: Graph | None = None,
    ) -> None:
        self._clues, self.stride, self.groups, self.fewest = clues, stride, groups, fewest
        self._rows, self.ways, self.shares = rows, rows[0], rows[1:]
        self._graph, self._graph_steps = graph, 0
        self._given: dict[object, list[int]] = {}
        self._completions: tuple[int, list[list[int]]] | None = None

    @cached_property
    def clues(self) -> list[Clue]:
        """Its clues. They are listed on demand, since most results of :func:`foresee` need none."""
        return self._clues()

    def weighted_shares(self, weights: Sequence[int]) -> tuple[list[int], int]:
        """Return each group's share and the total, with a weight for each entry of ``ways``.

        The usual short rows are written out, which is three times as quick.
        """
        match weights:
            case (a,):
                parts = [a * x for (x,) in self._rows]
            case (a, b):
                parts = [a * x + b * y for x, y in self._rows]
            case (a, b, c):
                parts = [a * x + b * y + c * z for x, y, z in self._rows]
            case (a, b, c, d):
                parts = [a * w + b * x + c * y + d * z for w, x, y, z in self._rows]
            case _:
                parts = [sum(map(mul, row, weights)) for row in self._rows]
        return parts[1:], parts[0]

    def graph(self, budget: Budget) -> Graph:
        """Return the graph of the layouts. A result of :func:`foresee` builds it on first use."""
        if self._graph is None:
            left = budget.left
            self._graph = graph_of([clue for clue in self.clues if clue[0]], self.stride, budget)
            self._graph_steps = left - budget.left
        else:  # Charged every time, so that a budget goes as far whatever ran before.
            budget.spend(self._graph_steps)
        return self._graph

    def ways_given(
        self, mines: tuple[int, ...], safes: tuple[int, ...], budget: Budget
    ) -> list[int]:
        """Return ``ways`` for just the layouts that have these mines and these safe cells."""
        graph = self.graph(budget)
        budget.spend(graph.size)
        if (mines, safes) not in self._given:
            self._given[mines, safes] = self._count_given(graph, mines, {*mines, *safes})
        return self._given[mines, safes]

    def _count_given(self, graph: Graph, mines: tuple[int, ...], named: set[int]) -> list[int]:
        width = graph.layouts.bit_length()
        before = [1]
        for layer in graph.layers:
            free, placed = len(layer.cells), 0
            if not named.isdisjoint(layer.cells):
                free -= len([cell for cell in layer.cells if cell in named])
                placed = len([cell for cell in layer.cells if cell in mines])
            reached = [0] * layer.targets
            for held, edges in layer.edges:
                if held >= placed and (ways := comb(free, held - placed)):
                    for source, target, extra in edges:
                        reached[target] += before[source] * ways << extra * width
            before = reached
        return [before[0] >> extra * width & (1 << width) - 1 for extra in range(len(self.ways))]

    def sample(self, extra: int, rng: Random) -> Iterator[int]:
        """Yield the mines of a uniform layout among those with ``fewest + extra`` of them."""
        budget = Budget(DEFAULT_BUDGET * 1_000)  # Counting these layouts was already paid for.
        graph = self.graph(budget)
        if self._completions is None:
            counts = PathCounts([graph], budget)
            self._completions = counts.width, counts.completions()
        width, completions = self._completions
        state, term = 0, (1 << width) - 1
        for layer, after in zip(graph.layers, completions[1:], strict=True):
            options = [
                (
                    comb(len(layer.cells), mines) * (after[to] >> (extra - cost) * width & term),
                    (mines, to, cost),
                )
                for mines, edges in layer.edges
                for source, to, cost in edges
                if source == state and cost <= extra
            ]
            mines, state, cost = draw(options, rng)
            extra -= cost
            yield from rng.sample(layer.cells, mines)

    def layouts(
        self, bit_of: dict[int, int], wanted: Sequence[bool], budget: Budget
    ) -> list[list[int]]:
        """List the layouts for each wanted entry of ``ways``, as sums of their mines' bits."""
        graph = self.graph(budget)
        counts = PathCounts([graph], budget)
        width = counts.width
        aim = sum((1 << width) - 1 << extra * width for extra, yes in enumerate(wanted) if yes)
        begun = {0: {0: [0]}}  # By state, then by extra mines so far.
        for layer, after in zip(graph.layers, counts.completions()[1:], strict=True):
            bits = [bit_of[cell] for cell in layer.cells]
            reached: dict[int, dict[int, list[int]]] = {}
            for mines, edges in layer.edges:
                placings = list(map(sum, combinations(bits, mines)))
                for source, target, cost in edges:
                    for extra, starts in begun.get(source, {}).items():
                        if after[target] << (extra + cost) * width & aim:
                            found = reached.setdefault(target, {}).setdefault(extra + cost, [])
                            found += [start + placing for start in starts for placing in placings]
            begun = reached
        return [begun[0].get(extra, []) for extra in range(len(self.ways))]


def draw(options: Sequence[tuple[int, T]], rng: Random) -> T:
    """Choose in proportion to whole-number weights, which may be too large for floats."""
    left = rng.randrange(sum(weight for weight, _ in options))
    for weight, option in options:
        left -= weight
        if left < 0:
            return option
    raise AssertionError("a draw is below the sum of the weights")


def count(clues: list[Clue], stride: int, budget: Budget) -> Component:
    """Count the layouts of one component's clues."""

    def work() -> Component:
        graph = graph_of(clues, stride, budget)
        counts = PathCounts([graph], budget)
        groups, table = counts.count()
        rows = [table[at : at + counts.terms] for at in range(0, len(table), counts.terms)]
        return Component(clues.copy, stride, groups, graph.fewest, rows, graph)

    return _cache.get_or_count((stride, *clues), work, budget)


def foresee(
    touched: Sequence[Component],
    loose: tuple[int, ...],
    cell: int,
    watched: frozenset[int],
    stride: int,
    budget: Budget,
) -> dict[int, Component]:
    """Return what the touched components become for each count of mines around a safe cell.

    ``watched`` is the cell's unknown neighbours, and ``loose`` is those that no clue touches.
    """

    def work() -> dict[int, Component]:
        graphs = [component.graph(budget) for component in touched]
        counts = PathCounts(
            [*graphs, free_graph(loose)] if loose else graphs, budget, cell, watched
        )
        groups, table = counts.count()

        terms, period = counts.terms, counts.period
        outcomes = {}
        for mines in range(period):
            if used := [at for at in range(mines, terms, period) if table[at]]:
                span = used[-1] + 1 - used[0]
                rows = [table[at : at + span : period] for at in range(used[0], len(table), terms)]
                fewest = counts.fewest + used[0] // period
                outcomes[mines] = Component(
                    partial(_clues_after, touched, cell, (watched, mines)),
                    stride,
                    groups,
                    fewest,
                    rows,
                )
        return outcomes

    return _cache.get_or_count((stride, cell, watched, *touched), work, budget)


def _clues_after(touched: Sequence[Component], opened: int, new: Clue) -> list[Clue]:
    old = [clue for component in touched for clue in component.clues]
    return [*[(cells - {opened}, need) for cells, need in old], new]


class _Cache:
    """Recent results, since a move changes only a component or two.

    It is bounded by the work that they took, which their size follows. A remembered result is
    charged like a new one, so whether a budget suffices never depends on what ran before.
    """

    _CAPACITY = 60_000  # More would be reused more often, but slow the garbage collector more.
    _OVERHEAD = 30

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._results: dict[object, tuple[Any, int]] = {}
        self._held = 0

    def get_or_count(self, key: object, work: Callable[[], T], budget: Budget) -> T:
        result: T
        if known := self._results.get(key):
            result, steps = known
            budget.spend(steps)
            return result
        left = budget.left
        result = work()
        steps = left - budget.left
        if self._held + steps > self._CAPACITY:
            self.clear()
        if steps < self._CAPACITY:
            self._results[key] = result, steps
            self._held += steps + self._OVERHEAD
        return result


_cache = _Cache()
