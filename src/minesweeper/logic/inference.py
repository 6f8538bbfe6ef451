"""The inference rules. Each takes the sentences that are new to it, and yields what follows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from minesweeper.core.grid import Cell
from minesweeper.logic.sentence import Inference, Sentence, conflict

if TYPE_CHECKING:
    from minesweeper.logic.knowledge_base import KnowledgeBase

InferenceRule = Callable[[Sequence[Sentence], "KnowledgeBase"], Iterable[Inference]]
"""A function of the sentences that are new to it and the knowledge base, yielding what follows."""


def all_safe(news: Sequence[Sentence], knowledge: "KnowledgeBase") -> Iterator[Inference]:
    """Infer from ``{A, B} = 0`` that both are safe."""
    return (Inference("all safe", (new,), new) for new in news if new.known_safes)


def all_mines(news: Sequence[Sentence], knowledge: "KnowledgeBase") -> Iterator[Inference]:
    """Infer from ``{A, B} = 2`` that both are mines."""
    return (Inference("all mines", (new,), new) for new in news if new.known_mines)


def subset_difference(news: Sequence[Sentence], knowledge: "KnowledgeBase") -> Iterator[Inference]:
    """Infer from ``{A, B} = 1`` and ``{A, B, C, D} = 2`` that ``{C, D} = 1``."""
    for part, whole in _pairs(news, knowledge):
        if part.cells < whole.cells:
            cells, count = whole.cells - part.cells, whole.count - part.count
            if not 0 <= count <= len(cells):
                raise conflict(part, whole)
            yield Inference("subset difference", (part, whole), Sentence(cells, count))


def overlap_bounds(news: Sequence[Sentence], knowledge: "KnowledgeBase") -> Iterator[Inference]:
    """Infer from ``{A, B, C} = 1`` and ``{B, C, D} = 2`` that D is a mine and A is safe.

    The shared cells hold at most the smaller count, so the larger must find the difference in
    cells of its own. If that fills them, the shared cells take all of the smaller count. This
    gives the 1-2, 1-2-1 and 1-2-2-1 patterns.
    """
    for low, high in _pairs(news, knowledge):
        own, surplus = high.cells - low.cells, high.count - low.count
        if surplus > len(own):
            raise conflict(low, high)
        if surplus == len(own):
            for conclusion in (Sentence(own, surplus), Sentence(low.cells - high.cells, 0)):
                if conclusion.cells:
                    yield Inference("overlap bounds", (low, high), conclusion)


def mine_count(news: Sequence[Sentence], knowledge: "KnowledgeBase") -> Iterator[Inference]:
    """Settle the rest of the board, once some sentences account for every mine or safe cell.

    The sentences must share no cell. They are picked greedily, so a deduction can be missed.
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


INFERENCE_RULES: tuple[InferenceRule, ...] = (
    all_safe,
    all_mines,
    subset_difference,
    overlap_bounds,
    mine_count,
)
"""The rules that ship, simplest first."""


def _pairs(
    news: Sequence[Sentence], knowledge: "KnowledgeBase"
) -> Iterator[tuple[Sentence, Sentence]]:
    """Yield, once in each order, every two sentences that share a cell and are not both old."""
    done = set()
    for new in news:
        done.add(new.cells)
        for other in knowledge.about(*new.cells):
            if other.cells not in done:
                yield new, other
                yield other, new


def _mines_in(sentence: Sentence) -> int:
    return sentence.count


def _safes_in(sentence: Sentence) -> int:
    return len(sentence.cells) - sentence.count


def _packings(sentences: list[Sentence], amount: Callable[[Sentence], int]) -> list[list[Sentence]]:
    """Pick disjoint sentences in two ways: the largest amount first, and the densest first."""
    small_first = sorted(sentences, key=lambda s: (len(s.cells), sorted(s.cells)))
    return [
        _disjoint(sorted(small_first, key=lambda s: -amount(s))),
        _disjoint(sorted(small_first, key=lambda s: -amount(s) / len(s.cells))),
    ]


def _disjoint(sentences: list[Sentence]) -> list[Sentence]:
    """Take each sentence that shares no cell with one already taken."""
    picked: list[Sentence] = []
    covered: set[Cell] = set()
    for sentence in sentences:
        if covered.isdisjoint(sentence.cells):
            picked.append(sentence)
            covered |= sentence.cells
    return picked
