"""Exact odds from sentences, and so on any grid."""

from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import Any, Generic

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget, as_steps
from minesweeper.analysis.clues import MINE, Clash, Clue, clues_by_cell, deduce, split
from minesweeper.analysis.components import Component, count
from minesweeper.analysis.contradictions import fewest_that_clash, possible_totals
from minesweeper.analysis.totals import MineTotal, chance
from minesweeper.errors import ContradictionError, IllegalMoveError, RulesError
from minesweeper.logic.sentence import (
    Label,
    Sentence,
    as_label,
    as_text,
    check_sentence,
    conflict,
    in_order,
)
from minesweeper.wording import plural

_Share = tuple[int, int]
"""A chance as a numerator and a denominator, which are slow to reduce."""

# The binomials of a sentence cost about the cube of its size over this, in steps.
_CUBES_PER_STEP = 200_000


class SentenceAnalysis(Generic[Label]):
    """The exact odds of the cells of some sentences. Get one from :func:`analyze_sentences`."""

    def __init__(self, shares: dict[Label, _Share], density: Fraction | None) -> None:
        self._shares, self._density = shares, density

    @cached_property
    def safes(self) -> frozenset[Label]:
        """The cells that are safe in every layout."""
        return frozenset([cell for cell, (part, _) in self._shares.items() if not part])

    @cached_property
    def mines(self) -> frozenset[Label]:
        """The cells that hold a mine in every layout."""
        return frozenset([cell for cell, (part, whole) in self._shares.items() if part == whole])

    @property
    def probabilities(self) -> Mapping[Label, float]:
        """The chance of a mine in every cell of the sentences and the total, in order."""
        return MappingProxyType(self._probabilities)

    def probability(self, label: Label) -> float:
        """Return the chance that a cell holds a mine: 0.0 or 1.0 only when it is certain.

        Raises:
            IllegalMoveError: If no sentence names the cell, and there is no density to give it.
        """
        return chance(*self._share(label))

    def fraction(self, label: Label) -> Fraction:
        """Return the same chance as :meth:`probability`, exactly."""
        return Fraction(*self._share(label))

    def _share(self, label: Label) -> _Share:
        if share := self._shares.get(as_label(label)):
            return share
        if self._density is None:
            raise IllegalMoveError(f"{as_text(label)} is in no sentence, so it has no odds")
        return self._density.as_integer_ratio()

    @cached_property
    def _probabilities(self) -> dict[Label, float]:
        return {cell: chance(*self._shares[cell]) for cell in in_order(self._shares.keys())}

    def __repr__(self) -> str:
        return f"<SentenceAnalysis: {len(self.safes)} safe cells, {len(self.mines)} certain mines>"


def analyze_sentences(
    sentences: Iterable[Sentence[Label]],
    *,
    total: Sentence[Label] | None = None,
    density: float | Fraction | None = None,
    budget: float = DEFAULT_BUDGET,
) -> SentenceAnalysis[Label]:
    """Count every layout of mines that makes all the sentences true.

    The cells may be any labels, so this gives exact odds on hexagons, a torus or any other grid.
    With neither a total nor a density, every layout is equally likely, whatever its mine count.

    >>> from minesweeper import Sentence, analyze_sentences
    >>> sentences = [Sentence("AB", 1), Sentence("BC", 1)]
    >>> analyze_sentences(sentences, total=Sentence("ABCDE", 2)).fraction("B")
    Fraction(2, 3)
    >>> analyze_sentences(sentences, density=0.2).probability("B")
    0.8

    Args:
        sentences: What is known.
        total: The sentence that holds every hidden cell, and the board's mine count.
        density: In place of a total, for a part of a larger board: the chance of a mine in a cell
            before anything is known. It is above 0 and below 1.
        budget: The most steps of work to spend, as in :func:`analyze`.

    Raises:
        ContradictionError: If no layout fits. It names the sentences at fault.
        RulesError: If the density is out of range, or is given with a total.
        TooComplexError: If the budget is too small.
    """
    if not isinstance(sentences, Iterable):
        raise TypeError(
            f"give a list of sentences, such as knowledge.sentences, not {type(sentences).__name__}"
        )
    given = list(sentences)
    for sentence in given:
        check_sentence(sentence)
    if total is not None and not isinstance(total, Sentence):
        raise TypeError(f"a total is a Sentence(hidden_cells, mines), not {total!r}")
    if total is not None and density is not None:
        raise RulesError("give a total or a density, but not both")
    prior = None if density is None else _as_density(density)
    cells = frozenset().union(*[sentence.cells for sentence in given])
    if total is not None and not cells <= total.cells:  # Then it is one more sentence.
        given, cells, total = [*given, total], cells | total.cells, None
    index_of, stride = _numbered(cells)
    work = Budget(as_steps(budget))
    marks, components = _count(given, index_of, stride, work)
    shares: dict[Label, _Share] = {}
    if total is None:
        weighted = [(each, _weights(each, prior or Fraction(1, 2))) for each in components]
    else:
        mines = total.count - list(marks.values()).count(MINE)
        layouts = MineTotal(components, len(total.cells) - len(cells), mines, work)
        if not layouts.total:
            raise ContradictionError(
                f"the total cannot be {plural(total.count, 'mine')}: "
                f"the sentences allow {possible_totals(total.count, layouts)}"
            )
        weighted, shares = layouts.weighted(), dict.fromkeys(total.cells, layouts.interior_share())
    by_index = {index: (int(mark == MINE), 1) for index, mark in marks.items()}
    for component, weights in weighted:
        parts, whole = component.weighed(weights)
        for part, group in zip(parts, component.groups, strict=True):
            by_index.update(dict.fromkeys(group, (part, whole)))
    return SentenceAnalysis(shares | {cell: by_index[i] for cell, i in index_of.items()}, prior)


def _as_density(density: float | Fraction) -> Fraction:
    if not (hasattr(density, "__float__") and 0 < density < 1):
        raise RulesError(f"a density is a chance above 0 and below 1, not {density!r}")
    return Fraction(str(density))  # By its digits, so that 0.2 is one fifth.


def _numbered(cells: Set[Any]) -> tuple[dict[Any, int], int]:
    """Give each label an index, and return the stride of a row.

    The counter sweeps wide boards best if it knows their shape, so ``(row, col)`` keeps its place.
    """
    if cells and all(
        type(c) is tuple and len(c) == 2 and type(c[0]) is type(c[1]) is int for c in cells
    ):
        cols = [col for _, col in cells]
        left, stride = min(cols), max(cols) - min(cols) + 1
        return {cell: cell[0] * stride + cell[1] - left for cell in cells}, stride
    return {cell: index for index, cell in enumerate(in_order(cells))}, 1


def _count(
    sentences: list[Sentence[Any]], index_of: dict[Any, int], stride: int, budget: Budget
) -> tuple[dict[int, int], list[Component]]:
    """Return the marks of the cells that one or two sentences settle, and the rest, counted."""
    clues: dict[Sentence[Any], Clue] = {
        sentence: (frozenset(map(index_of.__getitem__, sentence.cells)), sentence.count)
        for sentence in sentences
        if sentence.cells
    }
    budget.spend(sum([len(cells) ** 3 for cells, _ in clues.values()]) // _CUBES_PER_STEP)
    marks: dict[int, int] = {}
    try:
        remaining = deduce(list(clues.values()), marks, budget)
        return marks, [count(part, stride, budget) for part in split(remaining)]
    except Clash as clash:
        nearest = _outwards_from(clash.index, clues)
        raise conflict(*fewest_that_clash(nearest, clues, stride)) from None


def _outwards_from(index: int, clues: dict[Sentence[Any], Clue]) -> list[Sentence[Any]]:
    """Return the sentences that are linked to a cell, the most directly linked first."""
    sentences, clues_at = list(clues), clues_by_cell(clues.values())
    found, seen = clues_at[index][:], set(clues_at[index])
    for place in found:  # The list grows as we walk it.
        for cell in sorted(clues[sentences[place]][0]):
            found += [other for other in clues_at[cell] if other not in seen]
            seen.update(clues_at[cell])
    return [sentences[place] for place in found]


def _weights(component: Component, density: Fraction) -> Sequence[int]:
    """Return whole numbers in the ratio of the chances of one layout with each mine count."""
    mined, clear = density.numerator, density.denominator - density.numerator
    most = len(component.ways) - 1
    return [mined**extra * clear ** (most - extra) for extra in range(most + 1)]
