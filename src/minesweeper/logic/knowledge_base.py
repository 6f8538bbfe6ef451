"""What is known about a board, and the loop that finds out more."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from typing import Any, Generic

from typing_extensions import Self

from minesweeper.core.grid import IS_HIDDEN, Cell
from minesweeper.core.position import Position, check_position, grid_under, view_of
from minesweeper.errors import ContradictionError, IllegalMoveError
from minesweeper.logic.inference import INFERENCE_RULES
from minesweeper.logic.proof import History, written_out
from minesweeper.logic.sentence import (
    Inference,
    Label,
    Sentence,
    as_label,
    check_sentence,
    cite,
    conflict,
    named,
    natural_order,
)

# An inferred sentence is dropped if one of its cells is in this many already. That keeps growth
# in step with the board, whatever the rules, and makes inference end.
MAX_SENTENCES_PER_CELL = 32


class KnowledgeBase(Generic[Label]):
    """Sentences about a board, and the safe cells and mines that they prove.

    Known cells are taken out of every sentence at once. Nothing else follows until :meth:`infer`.
    Cells are any hashable labels, as in a :class:`Sentence`, and they need have no order.

    >>> from minesweeper import KnowledgeBase, Sentence
    >>> knowledge = KnowledgeBase()
    >>> knowledge.add(Sentence({"A", "B"}, 1))
    >>> knowledge.add(Sentence({"A", "B", "C"}, 1))
    >>> _ = knowledge.infer()
    >>> print(knowledge)
    {A, B} = 1
    safe: C
    >>> print(knowledge.proof("C"))
    1. subset difference: {A, B} = 1 and {A, B, C} = 1, so {C} = 0

    Args:
        inference_rules: The rules to reason by, simplest first. By default, all that ship.
        total: The sentence that gives the whole board's mine count, if that is known.
    """

    def __init__(
        self,
        inference_rules: Iterable["InferenceRule[Label]"] = INFERENCE_RULES,
        *,
        total: Sentence[Label] | None = None,
    ) -> None:
        self._rules = tuple(inference_rules)
        for rule in self._rules:
            if not callable(rule):
                raise TypeError(f"an inference rule is a function, not {rule!r}")
        if total is not None:
            check_sentence(total)
        self._store: SentenceStore[Label] = SentenceStore()
        self._history: History[Label] = History([total] if total else [])
        self._mines: dict[Label, Inference[Label]] = {}
        self._safes: dict[Label, Inference[Label]] = {}
        # The total is kept apart: as a sentence, it would be rebuilt for every cell that is marked.
        self._unknown = dict.fromkeys(total.cells if total else ())
        self._mines_left = total.count if total else None
        # The rules that have not run since the last change, each with the sentences new to it.
        self._due: dict[int, list[Sentence[Label]]] = {}
        self._queue_for_rules([])

    @classmethod
    def from_position(
        cls: type["KnowledgeBase[Any]"],
        position: Position,
        inference_rules: Iterable["InferenceRule[Cell]"] = INFERENCE_RULES,
    ) -> "KnowledgeBase[Cell]":
        """Return the mine total and a sentence for each clue, ready for :meth:`infer`.

        Known mines are marked, and flags are ignored. Open cells are not among the :attr:`safes`.
        ``inference_rules`` is as for the class.
        """
        check_position(position)
        # Unlike `position.hidden`, this leaves no board-sized set on a position that is kept.
        hidden = grid_under(position).select(view_of(position), IS_HIDDEN)
        knowledge = cls(inference_rules, total=Sentence(hidden, position.rules.mines))
        clues = dict(position.clues())
        for cell, number in position.numbers().items():
            if number or cell in clues:
                knowledge.add(Sentence.from_clue(position, cell))
        knowledge.mark_mine(*position.exploded, *position.known_mines)
        return knowledge

    @property
    def sentences(self) -> tuple[Sentence[Label], ...]:
        """The sentences, given and inferred. None speaks of a known cell."""
        return tuple(self._store)

    @property
    def mines(self) -> frozenset[Label]:
        """The cells known to be mines."""
        return frozenset(self._mines)

    @property
    def safes(self) -> frozenset[Label]:
        """The cells known to be safe."""
        return frozenset(self._safes)

    @property
    def unknown(self) -> Set[Label]:
        """A live view of the total's cells that are not known yet. Empty if there is no total."""
        return self._unknown.keys()

    @property
    def mines_left(self) -> int | None:
        """How many of the :attr:`unknown` cells are mines, or None if there is no total."""
        return self._mines_left

    def about(self, *cells: Label) -> list[Sentence[Label]]:
        """Return the sentences that speak of any of these cells."""
        return self._store.about(frozenset(cells))

    def explain(self, cell: Label) -> Inference[Label] | None:
        """Return the last step of the cell's :meth:`proof`, or None if the cell is not known.

        Its premises are as the rule saw them, without the cells that were known by then.
        """
        cell = as_label(cell)
        return self._mines.get(cell) or self._safes.get(cell)

    def proof(self, cell: Label) -> Sequence[Inference[Label]]:
        """Return the steps from the given sentences to what is known about a cell, in order.

        Each premise is a sentence that was added, the total, or an earlier step's conclusion, and
        each conclusion but the last is used later. A ``known cells`` step takes mines and safe
        cells out of a sentence, and a ``given`` step stands for cells that were marked. There are
        no steps if the cell is not known, so call :meth:`infer` first.

        The result prints one step to a line, and shows as a table in a notebook.
        """
        return written_out(self._history.chain(as_label(cell)))

    def copy(self) -> Self:
        """Return an independent knowledge base that knows the same, to ask "what if?"."""
        twin = object.__new__(type(self))
        vars(twin).update(
            vars(self),
            _store=self._store.copy(),
            _history=History(self._history.entries),
            _mines=self._mines.copy(),
            _safes=self._safes.copy(),
            _unknown=self._unknown.copy(),
            _due={rank: news.copy() for rank, news in self._due.items()},
        )
        return twin

    def add(self, sentence: Sentence[Label]) -> None:
        """Take a sentence to be true.

        Raises:
            ContradictionError: If it is plainly at odds with what is known. Nothing changes.
        """
        check_sentence(sentence)
        if sentence.cells:
            self._keep(sentence, sentence)

    def mark_mine(self, *cells: Label) -> None:
        """Take one or more cells to be mines.

        Raises:
            ContradictionError: If that is plainly at odds with what is known. Nothing changes.
            IllegalMoveError: If an argument is a set of cells, or half of a ``(row, col)``.
        """
        mines = self._checked_labels(cells)
        self._settle(Inference("given", (), Sentence(mines, len(mines))))

    def mark_safe(self, *cells: Label) -> None:
        """Take one or more cells to be safe. It raises as :meth:`mark_mine` does."""
        self._settle(Inference("given", (), Sentence(self._checked_labels(cells), 0)))

    def step(self) -> list[Inference[Label]]:
        """Apply the simplest rule that finds something new, and return what it found.

        Raises:
            ContradictionError: If the rules show that the sentences cannot all be true.
        """
        while self._due:
            simplest = min(self._due)
            news = [sentence for sentence in self._due[simplest] if sentence in self._store]
            inferences = list(self._rules[simplest](news, self))
            due = self._due.pop(simplest)
            try:
                if learned := [inference for inference in inferences if self._learn(inference)]:
                    return learned
            except ContradictionError:
                self._due[simplest] = due  # So that asking again raises again.
                raise
        return []

    def infer(self) -> list[Inference[Label]]:
        """Repeat :meth:`step` until nothing more follows, and return every inference in order."""
        return [inference for found in iter(self.step, []) for inference in found]

    def _checked_labels(self, cells: tuple[Label, ...]) -> frozenset[Label]:
        """Return the cells to mark, refusing two mistakes that would pass for new labels."""
        labels = tuple(map(as_label, cells))
        match labels:
            case (int(), int()) if self._has(labels) and not any(map(self._has, labels)):
                raise IllegalMoveError(f"give the cell {labels} as one argument, in its brackets")
            case (frozenset() as only,) if not self._has(only) and all(map(self._has, only)):
                raise IllegalMoveError("give each cell of a set as an argument: write *cells")
        return frozenset(labels)

    def _has(self, label: Any) -> bool:
        known = label in self._unknown or label in self._mines or label in self._safes
        return known or bool(self.about(label))

    def _learn(self, inference: Inference[Label]) -> bool:
        """Act on an inference, and return whether it was news."""
        if not isinstance(inference, Inference):
            raise TypeError(f"an inference rule yields Inference objects, not {inference!r}")
        conclusion = inference.conclusion
        if conclusion.known_mines or conclusion.known_safes:
            return self._settle(inference)
        if self._store.most_per_cell(conclusion.cells) >= MAX_SENTENCES_PER_CELL:
            return False
        sentence = Sentence(conclusion.cells, conclusion.count, clues=inference.clues)
        return self._keep(sentence, inference)

    def _keep(self, sentence: Sentence[Label], origin: Sentence[Label] | Inference[Label]) -> bool:
        """Store a sentence, and return whether it was news."""
        if news := self._store.replace([], [self._reduced(sentence)]):
            self._history.entries.append(origin)
            self._queue_for_rules(news)
        return bool(news)

    def _settle(self, inference: Inference[Label]) -> bool:
        """Make the conclusion's cells known, and return whether any was not. All or nothing."""
        conclusion = inference.conclusion
        fact = self._reduced(Sentence(conclusion.cells, conclusion.count, clues=inference.clues))
        if not fact.cells:
            return False
        mines = fact.known_mines
        counted = self._unknown.keys() & fact.cells
        left = self._mines_left
        if left is not None:
            left -= len(counted & mines)
            if not 0 <= left <= len(self._unknown) - len(counted):
                raise conflict(fact, Sentence(self._unknown, left + len(counted & mines)))
        old = self._store.about(fact.cells)
        news = self._store.replace(old, [_without_fact(sentence, fact) for sentence in old])
        self._mines_left = left
        for cell in counted:
            del self._unknown[cell]
        (self._mines if mines else self._safes).update(dict.fromkeys(fact.cells, inference))
        self._history.entries.append(inference)
        self._queue_for_rules(news)
        return True

    def _reduced(self, sentence: Sentence[Label]) -> Sentence[Label]:
        """Return what the sentence says about the cells that are not known."""
        if mines := self._mines.keys() & sentence.cells:
            sentence = _without_fact(sentence, Sentence(frozenset(mines), len(mines)))
        if safes := self._safes.keys() & sentence.cells:
            sentence = _without_fact(sentence, Sentence(frozenset(safes), 0))
        return sentence

    def _queue_for_rules(self, news: list[Sentence[Label]]) -> None:
        for rank in range(len(self._rules)):
            self._due.setdefault(rank, []).extend(news)

    def __copy__(self) -> Self:
        return self.copy()

    def __str__(self) -> str:
        lines = [cite(sentence) for sentence in self._store]
        if self._mines_left is not None and self._unknown:
            lines.append(f"total: {Sentence(frozenset(self._unknown), self._mines_left)}")
        for title, cells in (("mines", self._mines), ("safe", self._safes)):
            if cells:
                lines.append(f"{title}: {named(cells.keys())}")
        return "\n".join(lines) or "no sentences"

    def __repr__(self) -> str:
        return (
            f"<KnowledgeBase: sentences={len(self.sentences)}, "
            f"mines={len(self._mines)}, safes={len(self._safes)}>"
        )


InferenceRule = Callable[
    [Sequence[Sentence[Label]], KnowledgeBase[Label]], Iterable[Inference[Label]]
]
"""A function of the sentences that are new to it and the knowledge base, yielding what follows."""


def _without_fact(sentence: Sentence[Label], fact: Sentence[Label]) -> Sentence[Label]:
    """Take out of a sentence the cells of a fact, which are all mines or all safe."""
    cells = sentence.cells - fact.cells
    count = sentence.count - (len(sentence.cells) - len(cells) if fact.count else 0)
    if not 0 <= count <= len(cells):
        raise conflict(sentence, fact)
    return Sentence(cells, count, clues=sentence.clues)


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
        twin: SentenceStore[Label] = SentenceStore()
        by_cell = {cell: keys.copy() for cell, keys in self._by_cell.items()}
        vars(twin).update(_all=self._all.copy(), _by_cell=by_cell, _serial=self._serial)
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

    def most_per_cell(self, cells: Iterable[Label]) -> int:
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
