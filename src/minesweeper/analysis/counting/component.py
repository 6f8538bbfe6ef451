"""A set of clues that shares no cell with the others, and its counted layouts."""

from collections.abc import Callable, Iterator, Sequence, Set
from itertools import combinations
from math import comb
from random import Random
from typing import Any, TypeVar

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget
from minesweeper.analysis.counting.clues import Clue
from minesweeper.analysis.counting.layout_graph import Graph, free_graph, graph_of
from minesweeper.analysis.counting.path_counts import PathCounts

T = TypeVar("T")


class Component:
    """The layouts of some clues' cells, counted by how many mines they use.

    ``ways[k]`` layouts use ``fewest + k`` mines, and ``shares[g][k]`` of those have a mine on any
    one cell of ``groups[g]``.
    """

    def __init__(
        self,
        clues: list[Clue],
        stride: int,
        groups: list[tuple[int, ...]],
        fewest: int,
        rows: list[tuple[int, ...]],
        graph: Graph | None = None,
    ) -> None:
        self.clues, self.stride, self.groups, self.fewest = clues, stride, groups, fewest
        self.ways, self.shares = rows[0], rows[1:]
        self._graph, self._graph_steps = graph, 0
        self._completions: tuple[int, list[list[int]]] | None = None

    def graph(self, budget: Budget) -> Graph:
        """Return the graph of the layouts. A foreseen component builds it on first use."""
        if self._graph is None:
            left = budget.left
            self._graph = graph_of([clue for clue in self.clues if clue[0]], self.stride, budget)
            self._graph_steps = left - budget.left
        else:  # Charged every time, so that a budget goes as far whatever ran before.
            budget.spend(self._graph_steps)
        return self._graph

    def ways_given(self, mines: Set[int], safes: Set[int], budget: Budget) -> list[int]:
        """Return ``ways`` for just the layouts that have these mines and these safe cells."""
        graph = self.graph(budget)
        budget.spend(graph.size)
        width, named = graph.layouts.bit_length(), mines | safes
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
        partial = {0: {0: [0]}}  # By state, then by extra mines so far.
        for layer, after in zip(graph.layers, counts.completions()[1:], strict=True):
            bits = [bit_of[cell] for cell in layer.cells]
            reached: dict[int, dict[int, list[int]]] = {}
            for mines, edges in layer.edges:
                placings = list(map(sum, combinations(bits, mines)))
                for source, target, cost in edges:
                    for extra, starts in partial.get(source, {}).items():
                        if after[target] << (extra + cost) * width & aim:
                            found = reached.setdefault(target, {}).setdefault(extra + cost, [])
                            found += [start + placing for start in starts for placing in placings]
            partial = reached
        return [partial[0].get(extra, []) for extra in range(len(self.ways))]


def draw(options: Sequence[tuple[int, T]], rng: Random) -> T:
    """Choose in proportion to whole-number weights, which may be too large for floats."""
    ticket = rng.randrange(sum(weight for weight, _ in options))
    for weight, option in options:
        ticket -= weight
        if ticket < 0:
            return option
    raise AssertionError("the ticket is below the sum of the weights")


def count(clues: list[Clue], stride: int, budget: Budget) -> Component:
    """Count the layouts of one component's clues."""

    def work() -> Component:
        graph = graph_of(clues, stride, budget)
        counts = PathCounts([graph], budget)
        groups, table = counts.count()
        rows = [table[at : at + counts.terms] for at in range(0, len(table), counts.terms)]
        return Component(clues, stride, groups, graph.fewest, rows, graph)

    return _memory.recall((stride, *clues), work, budget)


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
        clues = [
            (cells - {cell}, need) if cell in cells else (cells, need)
            for component in touched
            for cells, need in component.clues
        ]
        terms, period = counts.terms, counts.period
        outcomes = {}
        for mines in range(period):
            if used := [at for at in range(mines, terms, period) if table[at]]:
                span = used[-1] + 1 - used[0]
                rows = [table[at : at + span : period] for at in range(used[0], len(table), terms)]
                fewest = counts.fewest + used[0] // period
                outcomes[mines] = Component(
                    [*clues, (watched, mines)], stride, groups, fewest, rows
                )
        return outcomes

    return _memory.recall((stride, cell, watched, *touched), work, budget)


class _Memory:
    """Recent results, since a move changes only a component or two.

    It is bounded by the work that they took, which their size follows. A remembered result is
    charged like a new one, so whether a budget suffices never depends on what ran before.
    """

    _CAPACITY = 300_000
    _OVERHEAD = 30

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._results: dict[object, tuple[Any, int]] = {}
        self._held = 0

    def recall(self, key: object, work: Callable[[], T], budget: Budget) -> T:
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


_memory = _Memory()
