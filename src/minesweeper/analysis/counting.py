"""Counting the layouts of one component, as the paths through a layered graph.

1. Order the groups of interchangeable cells.
2. Build the graph. A layer decides how many mines one group holds, and a state is how many mines
   each unfinished clue has so far. Equal states merge, so a small graph holds very many layouts.
3. Count its paths by how many mines they use. The counts form a polynomial, packed into one integer
   with ``width`` bits a term. A shift then adds mines, and a product joins two independent parts.
"""

import struct
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from math import comb

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.clues import Clash, Clue, clues_by_cell

Group = tuple[tuple[int, ...], tuple[int, ...]]
"""Where some clues stand in their list, and the cells that touch just those clues."""

# Below these sizes, looking for a better order costs more than it saves.
_FEW_CLUES = 16
_FEW_STATES_PER_GROUP = 20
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
        if fewest <= _FEW_STATES_PER_GROUP * len(best):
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


Edge = tuple[int, int, int]
"""A state, the state in the next layer, and the mines that this costs beyond the fewest needed."""


@attrs.define
class Layer:
    """One group of cells: for each number of mines that it can hold, the edges that say so."""

    cells: tuple[int, ...]
    edges: list[tuple[int, list[Edge]]]
    sources: int
    targets: int


@attrs.define
class Graph:
    """Layers that start and end in state 0, so that graphs can be laid end to end."""

    layers: list[Layer]
    layouts: int
    fewest: int
    """The fewest mines in a layout."""
    spread: int
    """The most mines in a layout, less the fewest."""
    size: int
    """The number of edges."""


def free_graph(cells: tuple[int, ...]) -> Graph:
    """Return the graph of cells that no clue touches."""
    edges = [(mines, [(0, 0, mines)]) for mines in range(len(cells) + 1)]
    return Graph([Layer(cells, edges, 1, 1)], 2 ** len(cells), 0, len(cells), len(edges))


def graph_of(clues: list[Clue], stride: int, budget: Budget) -> Graph:
    """Return the graph of the layouts that fit the clues, or raise :class:`Clash`."""
    groups = ordered_groups(clues, stride, budget)
    steps = list(_explore(groups, clues, budget))
    # Walk back from the end, and keep only what gets there.
    layers, size = [], 0
    layouts, fewest, most = [1], [0], [0]
    while steps:
        cells, sources, choices = steps.pop()
        layouts_here, fewest_here, most_here = [0] * sources, [1 << 29] * sources, [0] * sources
        for mines, moves in choices:
            ways = comb(len(cells), mines)
            for source, target in moves.items():
                if layouts[target]:
                    layouts_here[source] += ways * layouts[target]
                    if mines + fewest[target] < fewest_here[source]:
                        fewest_here[source] = mines + fewest[target]
                    if mines + most[target] > most_here[source]:
                        most_here[source] = mines + most[target]
        edges = []
        for mines, moves in choices:
            if live := [
                (source, target, mines + fewest[target] - fewest_here[source])
                for source, target in moves.items()
                if layouts[target]
            ]:
                edges.append((mines, live))
                size += len(live)
        layers.append(Layer(cells, edges, sources, len(layouts)))
        layouts, fewest, most = layouts_here, fewest_here, most_here
    return Graph(layers[::-1], layouts[0], fewest[0], most[0] - fewest[0], size)


def _explore(
    groups: list[Group], clues: list[Clue], budget: Budget
) -> Iterator[tuple[tuple[int, ...], int, list[tuple[int, dict[int, int]]]]]:
    """Yield each group's cells, its number of states, and the moves for each count of mines.

    A state is one integer with a field for each unfinished clue. Each field has a spare top bit,
    its guard. A bias makes a count carry into the guard just when it reaches a bound, so one
    addition checks every clue. With a guard of 16, a clue that needs 2 mines and has one cell left
    gets a bias of 13, so that 3 mines set the guard: too many. It also gets one of 15, so that 1
    mine sets the guard: enough, since the last cell can hold the other.
    """
    left = [len(cells) for cells, _ in clues]
    width = max(left, default=0).bit_length() + 1
    guard = 1 << (width - 1)
    field_of: dict[int, int] = {}
    spare: list[int] = []
    states = {0: 0}
    for touching, cells in groups:
        one = too_many = enough = finished = 0
        most = len(cells)
        freed: list[int] = []
        for clue in touching:
            if clue not in field_of:
                field_of[clue] = spare.pop() if spare else width * (len(field_of) + len(freed))
            field, need = field_of[clue], clues[clue][1]
            left[clue] -= len(cells)
            one += 1 << field
            too_many += (guard - 1 - need) << field
            enough += (guard - need + left[clue]) << field
            if need < most:
                most = need
            if not left[clue]:
                finished += need << field
                freed.append(field_of.pop(clue))
        spare += freed
        guards = one * guard
        budget.spend(len(states) * (most + 1))
        reached: dict[int, int] = {}
        choices = []
        for mines in range(most + 1):
            added = mines * one
            over, under, change = added + too_many, added + enough, added - finished
            moves = {
                source: reached.setdefault(state + change, len(reached))
                for state, source in states.items()
                if not (state + over) & guards and (state + under) & guards == guards
            }
            if moves:
                choices.append((mines, moves))
        if not reached:
            raise Clash(cells[0])
        yield cells, len(states), choices
        states = reached


_STRUCT_CODES = {8: "B", 16: "H", 32: "I", 64: "Q"}
# A product of two polynomials of this many bits in all takes about one step.
_BITS_PER_STEP = 2_500


class PathCounts:
    """The layouts of some graphs laid end to end, counted by their mines.

    To foresee a reveal, name the cell as ``safe`` and its neighbours as ``watched``. Layouts are
    then also counted by the mines among the watched cells, so one sweep serves every number that
    the cell could show.
    """

    def __init__(
        self, graphs: Sequence[Graph], budget: Budget, safe: int = -1, watched: Collection[int] = ()
    ) -> None:
        self.layers: list[Layer] = []
        self.fewest, layouts, spread, size = 0, 1, 0, 0
        for graph in graphs:
            self.layers += graph.layers
            self.fewest += graph.fewest
            layouts *= graph.layouts
            spread += graph.spread
            size += graph.size
        self.width = _width(layouts)
        self.period = len(watched) + 1
        """Term ``extra * period + n`` counts layouts with ``fewest + extra`` mines, n watched."""
        self.terms = (spread + 1) * self.period
        bits = self.terms * self.width
        budget.spend(size * (1 + bits // _BITS_PER_STEP + (bits // (4 * _BITS_PER_STEP)) ** 2))
        special = {safe, *watched}
        self._parts = [
            (cells, ()) if special.isdisjoint(cells) else _divide(cells, safe, watched)
            for cells in [layer.cells for layer in self.layers]
        ]

    def completions(self) -> list[list[int]]:
        """Return, before each layer and after the last, each state's ways to reach the end."""
        width, step = self.width, self.width * self.period
        after = [1]
        found = [after]
        for layer, (plain, watched) in zip(self.layers[::-1], self._parts[::-1], strict=True):
            ways = _ways(len(plain), len(watched), width)
            here = [0] * layer.sources
            for mines, edges in layer.edges:
                weight = ways[mines]
                for source, target, extra in edges:
                    here[source] += after[target] * weight << extra * step
            found.append(after := here)
        return found[::-1]

    def count(self) -> tuple[list[tuple[int, ...]], tuple[int, ...]]:
        """Return the groups of like cells, and a table of ``terms`` numbers a row.

        The first row counts all layouts. Then comes a row for each group, which counts those with
        a mine on any one cell of it.
        """
        width, step = self.width, self.width * self.period
        completions = self.completions()[::-1]
        groups, rows = [], completions.pop()
        before = [1]
        for layer, (plain, watched) in zip(self.layers, self._parts, strict=True):
            ways = _ways(len(plain), len(watched), width)
            after, reached = completions.pop(), [0] * layer.targets
            through = []
            for mines, edges in layer.edges:
                weight, paths = ways[mines], 0
                for source, target, extra in edges:
                    arriving = before[source] << extra * step
                    reached[target] += arriving * weight
                    if mines:
                        paths += arriving * after[target]
                if mines:
                    through.append((mines - 1, paths))
            # With a mine on one cell, the group's other cells hold the rest.
            if plain:
                ways, row = _ways(len(plain) - 1, len(watched), width), 0
                for rest, paths in through:
                    row += paths * ways[rest]
                groups.append(plain)
                rows.append(row)
            if watched:
                ways, row = _ways(len(plain), len(watched) - 1, width), 0
                for rest, paths in through:
                    row += paths * ways[rest]
                groups.append(watched)
                rows.append(row << width)
            before = reached
        return groups, _unpack(rows, self.terms, width)


def _divide(
    cells: tuple[int, ...], safe: int, watched: Collection[int]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Return a group's plain cells and its watched ones. The safe cell is neither."""
    if len(cells) == 1:
        return (), () if cells[0] == safe else cells
    plain = tuple([cell for cell in cells if cell not in watched and cell != safe])
    return plain, tuple([cell for cell in cells if cell in watched])


@lru_cache(maxsize=1024)
def _ways(plain: int, watched: int, width: int) -> tuple[int, ...]:
    """Return the ways to put any count of mines in a group, as polynomials in the watched mines.

    The last is 0: it is the count that would also fill the cell that is taken to be safe.
    """
    return tuple(
        sum(
            (comb(watched, n) * comb(plain, mines - n)) << (n * width)
            for n in range(min(mines, watched) + 1)
        )
        for mines in range(plain + watched + 2)
    )


def _width(largest: int) -> int:
    """Return enough bits for any count: a machine word if one will do, or else whole bytes."""
    bits = largest.bit_length()
    return max(8, 1 << (bits - 1).bit_length()) if bits <= 64 else -(-bits // 8) * 8


def _unpack(polynomials: list[int], terms: int, width: int) -> tuple[int, ...]:
    size = width // 8
    data = b"".join([packed.to_bytes(terms * size, "little") for packed in polynomials])
    if width in _STRUCT_CODES:
        return struct.unpack(f"<{len(data) // size}{_STRUCT_CODES[width]}", data)
    return tuple(int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size))
