"""For strict mypy, not pytest: annotations that name no label mean ``(row, col)`` cells."""

from collections.abc import Iterator, Sequence

from typing_extensions import assert_type

from minesweeper import Cell, Inference, InferenceRule, KnowledgeBase, Sentence
from minesweeper.logic import INFERENCE_RULES, all_mines, all_safe


def first_cell(news: Sequence[Sentence], knowledge: KnowledgeBase) -> Iterator[Inference]:
    yield from all_safe(news, knowledge)
    for new in news:
        row, col = min(new.cells)
        yield Inference("first cell", [new], Sentence([(row, col)], 0))


def uses() -> None:
    rules: list[InferenceRule] = [all_mines, first_cell, *INFERENCE_RULES]
    more = list(INFERENCE_RULES)
    more.append(first_cell)
    assert_type(KnowledgeBase().safes, frozenset[Cell])
    assert_type(KnowledgeBase(rules).mines, frozenset[Cell])

    letters: KnowledgeBase[str] = KnowledgeBase([all_safe], total=Sentence({"A", "B"}, 1))
    assert_type(letters.copy().proof("A")[0].conclusion.cells, frozenset[str])
    letters.add(Sentence({(0, 1)}, 1))  # type: ignore[arg-type]
