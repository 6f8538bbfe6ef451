"""The best play over an explicit list of layouts.

A set of layouts is one integer, with a bit for each. What a reveal leaves possible is then one AND.
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from minesweeper.analysis.budget import Budget
from minesweeper.errors import TooComplexError


class Probe(NamedTuple):
    """A cell, as the sets of layouts that opening it tells apart."""

    safe: int
    """The layouts in which it is safe."""
    showings: list[int]
    """Those layouts, split by the number that it shows."""
    cell: int
    """Its grid index."""


_DEEPEST = 300  # Keeps the recursion well inside Python's limit.


def probes_of(cells: list[int], layouts: list[int], around: Sequence[int]) -> list[Probe]:
    """Turn layouts, which are sets of cells, into cells, which are sets of layouts."""
    width, every = len(cells), (1 << len(layouts)) - 1
    table = "".join([format(layout, f"0{width}b") for layout in reversed(layouts)])
    mined = {cell: int(table[width - 1 - place :: width], 2) for place, cell in enumerate(cells)}
    probes = []
    for cell in cells:
        showing = [every & ~mined[cell]]
        for near in filter(None, [mined.get(cell + step) for step in around]):
            pairs = zip([*showing, 0], [0, *showing], strict=True)
            showing = [same & ~near | one_less & near for same, one_less in pairs]
        probes.append(Probe(every & ~mined[cell], [part for part in showing if part], cell))
    return probes


class Search:
    """Finds how many layouts of a set can be won, remembering the sets that it has met.

    With a ``width``, it tries only so many of the safest guesses after the first move. That is
    far quicker. The wins that it finds can all be had, but there may be more.
    """

    def __init__(self, layouts: int, budget: Budget, width: int | None = None) -> None:
        self._budget, self._width = budget, width
        self._cost = 1 + layouts // 4_000
        self._exact: dict[int, int] = {}
        self._at_most: dict[int, int] = {}
        self.perfect = True
        """Whether the width has left out no guess that might have done better."""

    def best(self, layouts: int, probes: list[Probe]) -> tuple[int, int | None]:
        """Return the most wins and a cell that gets them, or None if no cell tells anything."""
        return self._choose(layouts, probes, 0, 0)

    def wins_after(self, probe: Probe, layouts: int, probes: list[Probe]) -> int:
        """Return the most wins among the layouts, if this cell is revealed first."""
        return self._sum(
            [layouts & part for part in probe.showings if layouts & part], probes, 0, 0
        )

    def _choose(
        self, layouts: int, probes: list[Probe], beat: int, depth: int
    ) -> tuple[int, int | None]:
        """Search for more than ``beat`` wins. Any lower result is only an upper bound."""
        self._budget.spend(len(probes) * self._cost)
        if depth > _DEEPEST:
            raise TooComplexError(f"the best play takes more than {_DEEPEST} moves to search")
        # A dead cell can show only one number. It tells nothing, now or later, so it can wait.
        live, guesses, free = [], [], []
        for probe in probes:
            if safe := probe.safe & layouts:
                for part in probe.showings:
                    if shown := part & safe:
                        break
                if shown == safe:
                    continue
                if safe == layouts:
                    free.append(probe)
                else:
                    live.append(probe)
                    guesses.append((safe.bit_count(), safe, probe))
        if free:
            parts = [layouts]
            for probe in free:
                parts = [
                    both for part in parts for shown in probe.showings if (both := part & shown)
                ]
            return self._sum(parts, live, beat, depth), free[0].cell

        guesses.sort(key=itemgetter(0), reverse=True)
        most, choice = 1, None
        tried: list[int] = []
        for survivors, safe, probe in guesses:
            if survivors <= most or survivors <= beat:
                return max(most, survivors), choice
            # A cell that is safe whenever this one is safe does at least as well.
            for other in tried:
                if other & safe == safe:
                    break
            else:
                if depth and len(tried) == self._width:
                    self.perfect = False
                    break
                tried.append(safe)
                parts = [both for shown in probe.showings if (both := safe & shown)]
                wins = self._sum(parts, live, max(most, beat), depth)
                if wins > most:
                    most, choice = wins, probe.cell
        return most, choice

    def _sum(self, parts: list[int], probes: list[Probe], beat: int, depth: int) -> int:
        """Add up the wins of disjoint sets, giving up once the sum cannot exceed ``beat``."""
        exact, at_most = self._exact, self._at_most
        bound, unsolved = 0, []
        for part in parts:
            size = part.bit_count()
            if size == 1:
                bound += 1
            elif part in exact:
                bound += exact[part]
            else:
                hope = at_most.get(part, size)
                bound += hope
                unsolved.append((hope, part))
        unsolved.sort(reverse=True)
        for hope, part in unsolved:
            if bound <= beat:
                break
            bound -= hope
            wins = self._choose(part, probes, beat - bound, depth + 1)[0]
            (exact if wins > beat - bound else at_most)[part] = wins
            bound += wins
        return bound
