"""The sentences of a knowledge base, indexed by cell."""

from collections.abc import Iterable, Iterator, Sequence, Set
from copy import copy
from typing import Generic

from minesweeper.logic.labels import Label, natural_order
from minesweeper.logic.sentence import Sentence, conflict


class SentenceStore(Generic[Label]):
    """Holds at most one sentence for each set of cells, in a repeatable order."""

    def __init__(self) -> None:
        self._all: dict[frozenset[Label], Sentence[Label]] = {}
        # For each cell, the keys of its sentences, each with a serial number.
        self._by_cell: dict[Label, dict[frozenset[Label], int]] = {}
        self._serial = 0

    def __iter__(self) -> Iterator[Sentence[Label]]:
        return iter(self._all.values())

    def __contains__(self, sentence: Sentence[Label]) -> bool:
        return sentence.cells in self._all

    def copy(self) -> "SentenceStore[Label]":
        """Return a store with the same sentences, which changes by itself."""
        twin = copy(self)
        by_cell = {cell: keys.copy() for cell, keys in self._by_cell.items()}
        vars(twin).update(_all=self._all.copy(), _by_cell=by_cell)
        return twin

    def about(self, cells: Set[Label]) -> list[Sentence[Label]]:
        """Return the sentences that speak of any of the cells.

        They come cell by cell or, if the labels have no order, oldest first.
        """
        ordered = natural_order(cells)
        found: dict[frozenset[Label], int] = {}
        for cell in ordered or cells:
            found.update(self._by_cell.get(cell, ()))
        keys = found if ordered else sorted(found, key=found.__getitem__)
        return [self._all[key] for key in keys]

    def crowding(self, cells: Iterable[Label]) -> int:
        """Return the most sentences that any one of the cells is in."""
        return max((len(self._by_cell.get(cell, ())) for cell in cells), default=0)

    def replace(
        self, old: Sequence[Sentence[Label]], new: Iterable[Sentence[Label]]
    ) -> list[Sentence[Label]]:
        """Swap some sentences for others, and return those that say something new.

        Raises:
            ContradictionError: If the same cells would have two counts. Nothing changes.
        """
        news: dict[frozenset[Label], Sentence[Label]] = {}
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
        for cells in news:
            self._serial += 1
            for cell in cells:
                self._by_cell.setdefault(cell, {})[cells] = self._serial
        return list(news.values())
