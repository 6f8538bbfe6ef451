"""Every layout of a component, as the paths through a layered graph.

A layer decides how many mines one group of cells holds. A state is how many mines each unfinished
clue has so far. Equal states merge, which is why a small graph can hold very many layouts.
"""

from collections.abc import Iterator
from math import comb

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.counting.clues import Clash, Clue
from minesweeper.analysis.counting.group_order import Group, ordered_groups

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
