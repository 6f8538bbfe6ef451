"""The inference rules.

Each takes ``news``, the sentences that it has not seen yet, and the knowledge base that holds them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from typing import Any, Protocol

from minesweeper.logic.sentence import Inference, Label, Sentence, conflict, natural_order


class KnowledgeView(Protocol[Label]):
    """What these rules read of a knowledge base, whose module imports this one."""

    @property
    def sentences(self) -> Sequence[Sentence[Label]]:
        """The sentences, none of which speaks of a known cell."""

    @property
    def unknown(self) -> Set[Label]:
        """The total's cells that are not known yet."""

    @property
    def mines_left(self) -> int | None:
        """How many of those are mines, if there is a total."""

    def about(self, *cells: Label) -> list[Sentence[Label]]:
        """Return the sentences that speak of any of these cells."""


def all_safe(
    news: Sequence[Sentence[Label]], knowledge: KnowledgeView[Label]
) -> Iterator[Inference[Label]]:
    """Infer from ``{A, B} = 0`` in ``news`` that both are safe.

    >>> from minesweeper import KnowledgeBase, Sentence
    >>> from minesweeper.logic import all_safe
    >>> knowledge = KnowledgeBase([all_safe])
    >>> knowledge.add(Sentence("AB", 0))
    >>> print(*knowledge.infer())
    all safe: {A, B} = 0, so A, B are safe
    """
    return (Inference("all safe", (new,), new) for new in news if new.known_safes)


def all_mines(
    news: Sequence[Sentence[Label]], knowledge: KnowledgeView[Label]
) -> Iterator[Inference[Label]]:
    """Infer from ``{A, B} = 2`` in ``news`` that both are mines.

    >>> from minesweeper import KnowledgeBase, Sentence
    >>> from minesweeper.logic import all_mines
    >>> knowledge = KnowledgeBase([all_mines])
    >>> knowledge.add(Sentence("AB", 2))
    >>> print(*knowledge.infer())
    all mines: {A, B} = 2, so A, B are mines
    """
    return (Inference("all mines", (new,), new) for new in news if new.known_mines)


def subset_difference(
    news: Sequence[Sentence[Label]], knowledge: KnowledgeView[Label]
) -> Iterator[Inference[Label]]:
    """Infer from ``{A, B} = 1`` and ``{A, B, C, D} = 2``, one in ``news``, that ``{C, D} = 1``.

    >>> from minesweeper import KnowledgeBase, Sentence
    >>> from minesweeper.logic import subset_difference
    >>> knowledge = KnowledgeBase([subset_difference])
    >>> knowledge.add(Sentence("AB", 1))
    >>> knowledge.add(Sentence("ABCD", 2))
    >>> print(*knowledge.infer())
    subset difference: {A, B} = 1 and {A, B, C, D} = 2, so {C, D} = 1
    """
    for part, whole in _pairs(news, knowledge):
        if part.cells < whole.cells:
            cells, count = whole.cells - part.cells, whole.count - part.count
            if not 0 <= count <= len(cells):
                raise conflict(part, whole)
            yield Inference("subset difference", (part, whole), Sentence(cells, count))


def overlap_bounds(
    news: Sequence[Sentence[Label]], knowledge: KnowledgeView[Label]
) -> Iterator[Inference[Label]]:
    """Infer from ``{A, B, C} = 1`` and ``{B, C, D} = 2`` that D is a mine and A is safe.

    The shared cells hold at most the smaller count, so the larger must find the difference in
    cells of its own. If that fills them, the shared cells take all of the smaller count. This
    gives the 1-2, 1-2-1 and 1-2-2-1 patterns. One of the two sentences is in ``news``.

    >>> from minesweeper import KnowledgeBase, Sentence
    >>> from minesweeper.logic import overlap_bounds
    >>> knowledge = KnowledgeBase([overlap_bounds])
    >>> knowledge.add(Sentence("ABC", 1))
    >>> knowledge.add(Sentence("BCD", 2))
    >>> print(*[step.conclusion for step in knowledge.infer()], sep=" and ")
    {D} = 1 and {A} = 0
    """
    for low, high in _pairs(news, knowledge):
        own, surplus = high.cells - low.cells, high.count - low.count
        if surplus > len(own):
            raise conflict(low, high)
        if surplus == len(own):
            for conclusion in (Sentence(own, surplus), Sentence(low.cells - high.cells, 0)):
                if conclusion.cells:
                    yield Inference("overlap bounds", (low, high), conclusion)


def mine_count(
    news: Sequence[Sentence[Label]], knowledge: KnowledgeView[Label]
) -> Iterator[Inference[Label]]:
    """Settle the rest of the board, once some sentences account for every mine or safe cell.

    It picks sentences that share no cell, in ``news`` or not. It is greedy, and can miss some.

    >>> from minesweeper import KnowledgeBase, Sentence
    >>> from minesweeper.logic import mine_count
    >>> knowledge = KnowledgeBase([mine_count], total=Sentence("ABCD", 1))
    >>> knowledge.add(Sentence("AB", 1))
    >>> print(*knowledge.infer())
    mine count: {A, B} = 1 and {A, B, C, D} = 1, so {C, D} = 0
    """
    unknown, mines_left = knowledge.unknown, knowledge.mines_left
    if mines_left is None:
        return
    sentences = [sentence for sentence in knowledge.sentences if sentence.cells <= unknown]
    for amount, left in ((_mines_in, mines_left), (_safes_in, len(unknown) - mines_left)):
        if sum(map(amount, sentences)) < left:
            continue
        for parts in _packings(sentences, amount) if left else [[]]:
            accounted = sum(map(amount, parts))
            if accounted < left:
                continue
            total = Sentence(frozenset(unknown), mines_left)
            if accounted > left:
                raise conflict(*parts, total)
            if rest := total.cells.difference(*[part.cells for part in parts]):
                count = mines_left - sum(map(_mines_in, parts))
                yield Inference("mine count", (*parts, total), Sentence(rest, count))


INFERENCE_RULES: tuple[Callable[..., Iterable[Inference[Any]]], ...] = (
    all_safe,
    all_mines,
    subset_difference,
    overlap_bounds,
    mine_count,
)
"""The rules that ship, simplest first."""


def _pairs(
    news: Sequence[Sentence[Label]], knowledge: KnowledgeView[Label]
) -> Iterator[tuple[Sentence[Label], Sentence[Label]]]:
    """Yield, once in each order, every two sentences that share a cell and are not both old."""
    done = set()
    for new in news:
        done.add(new.cells)
        for other in knowledge.about(*new.cells):
            if other.cells not in done:
                yield new, other
                yield other, new


def _mines_in(sentence: Sentence[Label]) -> int:
    return sentence.count


def _safes_in(sentence: Sentence[Label]) -> int:
    return len(sentence.cells) - sentence.count


def _packings(
    sentences: list[Sentence[Label]], amount: Callable[[Sentence[Label]], int]
) -> list[list[Sentence[Label]]]:
    """Pick disjoint sentences in two ways: the largest amount first, and the densest first."""
    # Ties go by the cells or, if the labels have no order, to the oldest sentence.
    if cells := natural_order({cell for sentence in sentences for cell in sentence.cells}):
        place = {cell: place for place, cell in enumerate(cells)}
        sentences = sorted(sentences, key=lambda s: sorted(map(place.__getitem__, s.cells)))
    small_first = sorted(sentences, key=lambda s: len(s.cells))
    return [
        _disjoint(sorted(small_first, key=lambda s: -amount(s))),
        _disjoint(sorted(small_first, key=lambda s: -amount(s) / len(s.cells))),
    ]


def _disjoint(sentences: list[Sentence[Label]]) -> list[Sentence[Label]]:
    """Take each sentence that shares no cell with one already taken."""
    picked: list[Sentence[Label]] = []
    covered: set[Label] = set()
    for sentence in sentences:
        if covered.isdisjoint(sentence.cells):
            picked.append(sentence)
            covered |= sentence.cells
    return picked
