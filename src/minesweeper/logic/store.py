"""The sentences of a knowledge base, indexed by cell."""

from collections.abc import Iterable, Iterator, Sequence

from minesweeper.core.grid import Cell
from minesweeper.logic.sentence import Sentence, conflict


class SentenceStore:
    """Holds at most one sentence for each set of cells, in a repeatable order."""

    def __init__(self) -> None:
        self._all: dict[frozenset[Cell], Sentence] = {}
        self._by_cell: dict[Cell, dict[frozenset[Cell], Sentence]] = {}

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self._all.values())

    def __contains__(self, sentence: Sentence) -> bool:
        return sentence.cells in self._all

    def about(self, cells: Iterable[Cell]) -> list[Sentence]:
        """Return the sentences that speak of any of the cells."""
        found: dict[frozenset[Cell], Sentence] = {}
        for cell in sorted(cells):
            found.update(self._by_cell.get(cell, ()))
        return list(found.values())

    def crowding(self, cells: Iterable[Cell]) -> int:
        """Return the most sentences that any one of the cells is in."""
        return max((len(self._by_cell.get(cell, ())) for cell in cells), default=0)

    def replace(self, old: Sequence[Sentence], new: Iterable[Sentence]) -> list[Sentence]:
        """Swap some sentences for others, and return those that say something new.

        Raises:
            ContradictionError: If the same cells would have two counts. Nothing changes.
        """
        news: dict[frozenset[Cell], Sentence] = {}
        for sentence in new:
            twin = self._all.get(sentence.cells) or news.get(sentence.cells)
            if twin is None and sentence.cells:
                news[sentence.cells] = sentence
            elif twin is not None and twin.count != sentence.count:
                raise conflict(twin, sentence)
        for sentence in old:
            del self._all[sentence.cells]
            for cell in sentence.cells:
                del self._by_cell[cell][sentence.cells]
                if not self._by_cell[cell]:
                    del self._by_cell[cell]
        self._all.update(news)
        for cells, sentence in news.items():
            for cell in cells:
                self._by_cell.setdefault(cell, {})[cells] = sentence
        return list(news.values())
