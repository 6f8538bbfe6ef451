"""Counting the paths through a graph, by how many mines they use.

The counts form a polynomial, packed into one integer with ``width`` bits a term. A shift then adds
mines, and a product joins two independent parts.
"""

import struct
from collections.abc import Collection, Sequence
from functools import lru_cache
from math import comb

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.counting.layout_graph import Graph, Layer

_STRUCT_CODES = {8: "B", 16: "H", 32: "I", 64: "Q"}
# A product of two polynomials of this many bits in all takes about one step.
_BITS_A_STEP = 2_500


class PathCounts:
    """The layouts of some graphs laid end to end, counted by their mines.

    To foresee a reveal, name the cell as ``safe`` and its neighbours as ``watched``. Layouts are
    then also counted by the mines among the watched cells, so one sweep serves every number that
    the cell could show.
    """

    def __init__(
        self,
        graphs: Sequence[Graph],
        budget: Budget,
        safe: int = -1,
        watched: Collection[int] = (),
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
        budget.spend(size * (1 + bits // _BITS_A_STEP + (bits // (4 * _BITS_A_STEP)) ** 2))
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
