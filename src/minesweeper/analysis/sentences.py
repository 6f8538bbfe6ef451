"""Exact odds from sentences, and so on any grid, or on a fragment of a board."""

from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from functools import cached_property
from random import Random
from types import MappingProxyType
from typing import Any, Generic

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget, as_steps
from minesweeper.analysis.clues import MINE, Clash, Clue, clues_by_cell, deduce, split
from minesweeper.analysis.components import Component, count, draw
from minesweeper.analysis.contradictions import (
    check_number,
    clashing_numbers,
    fewest_that_clash,
    possible_totals,
)
from minesweeper.analysis.totals import MineTotal, chance
from minesweeper.core import Cell, Fragment
from minesweeper.core.fragment import cells_of
from minesweeper.core.rules import checked_density
from minesweeper.errors import ContradictionError, IllegalMoveError, RulesError
from minesweeper.logic import Sentence
from minesweeper.logic.sentence import (
    Label,
    as_label,
    as_labels,
    as_text,
    check_sentence,
    conflict,
    in_order,
)
from minesweeper.wording import listed, plural

_Share = tuple[int, int]
"""A chance as a numerator and a denominator, which are slow to reduce."""

# The binomials of a sentence cost about the cube of its size over this, in steps.
_CUBES_PER_STEP = 200_000


class SentenceAnalysis(Generic[Label]):
    """The exact odds of the cells of some sentences. Get one from :func:`analyze_sentences`."""

    def __init__(
        self,
        sentences: list[Sentence[Label]],
        total: Sentence[Label] | None,
        density: Fraction | None,
        steps: int,
    ) -> None:
        self._sentences, self._total, self._density, self._steps = sentences, total, density, steps
        index_of, stride = _numbered(frozenset().union(*[each.cells for each in sentences]))
        self._labels = {index: label for label, index in index_of.items()}
        budget = Budget(steps)
        self._marks, components = _count(sentences, index_of, stride, budget)
        self._layouts: MineTotal | None = None
        self._shares: dict[Label, _Share] = {}
        if total is None:
            prior = density or Fraction(1, 2)
            self._weighted = [(each, _density_weights(each, prior)) for each in components]
        else:
            mines = total.count - list(self._marks.values()).count(MINE)
            self._layouts = MineTotal(components, len(total.cells) - len(index_of), mines, budget)
            if not self._layouts.total:
                raise ContradictionError(
                    f"the total cannot be {plural(total.count, 'mine')}: "
                    f"the sentences allow {possible_totals(total.count, self._layouts)}"
                )
            self._weighted = self._layouts.weighted()
            self._shares = dict.fromkeys(total.cells, self._layouts.interior_share())
        for index, mark in self._marks.items():
            self._shares[self._labels[index]] = int(mark == MINE), 1
        for component, weights in self._weighted:
            parts, whole = component.weighted_shares(weights)
            for part, group in zip(parts, component.groups, strict=True):
                self._shares |= {self._labels[index]: (part, whole) for index in group}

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

    def sample(
        self, rng: Random, *, safe: Iterable[Label] = (), mines: Iterable[Label] = ()
    ) -> frozenset[Label]:
        """Return the mines of one layout. Each is equally likely, unless a density weighs them.

        Args:
            rng: The source of chance.
            safe: Cells that must hold no mine.
            mines: Cells that must hold one.

        Raises:
            ContradictionError: If no layout has those safe cells and mines.
            IllegalMoveError: If one of those cells has no odds.
        """
        known = [(cell, 0) for cell in in_order(as_labels(safe))]
        known += [(cell, 1) for cell in in_order(as_labels(mines))]
        if not known:
            return self._draw_layout(rng)
        for cell, _ in known:
            self._share(cell)
        sentences = self._sentences + [Sentence([cell], held) for cell, held in known]
        try:
            return SentenceAnalysis(sentences, self._total, self._density, self._steps).sample(rng)
        except ContradictionError:
            raise no_such_layout(known) from None

    def _draw_layout(self, rng: Random) -> frozenset[Label]:
        labels = dict(self._labels)
        mines = [index for index, mark in self._marks.items() if mark == MINE]
        if self._layouts and self._total:
            # Indexes are from 0, which leaves the negative ones for the cells of the total alone.
            interior = in_order(self._total.cells.difference(labels.values()))
            labels |= enumerate(interior, -len(interior))
            mines += self._layouts.sample(list(range(-len(interior), 0)), rng)
        else:
            for component, weights in self._weighted:
                chances = [ways * weights[extra] for extra, ways in enumerate(component.ways)]
                mines += component.sample(draw([(w, k) for k, w in enumerate(chances)], rng), rng)
        return frozenset([labels[index] for index in mines])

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


class FragmentAnalysis:
    """The odds of a :class:`Fragment`'s hidden cells. Get one from :func:`analyze`.

    Its certainties hold on any board. Its other odds assume the :attr:`density`.
    """

    def __init__(self, fragment: Fragment, steps: int) -> None:
        self.fragment = fragment
        """The fragment that was analysed."""
        self.density = fragment.density
        """The chance of a mine that is assumed for a cell of which nothing is known."""
        numbers, known = fragment.numbers(), fragment.known_mines
        sentences = [Sentence([cell], 1) for cell in sorted(known)]
        for cell, number in numbers.items():
            hidden = {near for near in fragment.neighbors(cell) if near not in numbers}
            unknown, found = hidden - known, len(hidden & known)
            check_number(cell, number, len(unknown), found)
            sentences.append(Sentence(unknown, number - found, clues=[cell]))
        # A cell that no number touches is on its own, with a mine or without.
        self._untouched = sorted(fragment.hidden.difference(*[each.cells for each in sentences]))
        try:
            self._odds = SentenceAnalysis(sentences, None, checked_density(self.density), steps)
        except ContradictionError as error:
            raise clashing_numbers(sorted(error.cells), numbers) from None
        self.safes = self._odds.safes & fragment.hidden
        """The hidden cells that are safe on every board that the fragment could be cut from."""
        self.mines = self._odds.mines & fragment.hidden
        """The cells that hold a mine on every such board."""

    @cached_property
    def probabilities(self) -> Mapping[Cell, float]:
        """The chance of a mine in every hidden cell, flagged or not, row by row."""
        return {cell: self._odds.probability(cell) for cell in sorted(self.fragment.hidden)}

    def probability(self, cell: Cell) -> float:
        """Return the chance that the cell holds a mine: 0.0 or 1.0 only when it is certain."""
        return chance(*self.fraction(cell).as_integer_ratio())

    def fraction(self, cell: Cell) -> Fraction:
        """Return the same chance as :meth:`probability`, exactly."""
        is_open = cells_of(self.fragment).number(cell) is not None
        return Fraction(0) if is_open else self._odds.fraction(cell)

    def sample(
        self, rng: Random, *, safe: Iterable[Cell] = (), mines: Iterable[Cell] = ()
    ) -> frozenset[Cell]:
        """Return the fragment's own mines in one layout, drawn by its chance under the density.

        Args:
            rng: The source of chance.
            safe: Cells that must hold no mine.
            mines: Cells that must hold one.

        Raises:
            ContradictionError: If no layout has those safe cells and mines.
        """
        safe, mines, hidden = as_labels(safe), as_labels(mines), self.fragment.hidden
        if impossible := [cell for cell in sorted(mines) if not self.fraction(cell)]:
            raise no_such_layout([(impossible[0], 1)])
        free = {cell for cell in self._untouched if rng.random() < self.density} - safe
        return (self._odds.sample(rng, safe=safe, mines=mines) | free) & hidden

    def _repr_svg_(self) -> str:
        from minesweeper.render.svg import picture

        return picture(self.fragment, self)

    def __repr__(self) -> str:
        return (
            f"<FragmentAnalysis: {len(self.safes)} safe cells, {len(self.mines)} certain mines; "
            f"other odds assume a density of {self.density}>"
        )


def with_margin(analysis: FragmentAnalysis) -> SentenceAnalysis[Cell]:
    """Return the odds of a fragment's cells and of those just past its open sides."""
    return analysis._odds  # noqa: SLF001 (a proof may pass through those cells)


def no_such_layout(known: Sequence[tuple[object, int]]) -> ContradictionError:
    """Return the error for a sample that cannot give some cells their 0 or 1 mines."""
    wanted = [f"{'a' if held else 'no'} mine on {as_text(cell)}" for cell, held in known]
    return ContradictionError(f"no layout that fits has {listed(wanted)}")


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
    prior = None if density is None else checked_density(density)
    if total is not None and not all(sentence.cells <= total.cells for sentence in given):
        given, total = [*given, total], None  # Then it is one more sentence.
    return SentenceAnalysis(given, total, prior, as_steps(budget))


def _numbered(cells: Set[Any]) -> tuple[dict[Any, int], int]:
    """Give each label an index from 0, and return the stride of a row.

    The counter sweeps wide boards best if it knows their shape, so ``(row, col)`` keeps its place.
    """
    if cells and all(
        type(c) is tuple and len(c) == 2 and type(c[0]) is type(c[1]) is int for c in cells
    ):
        cols = [col for _, col in cells]
        top, left, stride = min(cells)[0], min(cols), max(cols) - min(cols) + 1
        return {cell: (cell[0] - top) * stride + cell[1] - left for cell in cells}, stride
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
        culprits = fewest_that_clash(nearest, clues, stride)
        cells = [cell for sentence in culprits for cell in sentence.clues]
        raise ContradictionError(str(conflict(*culprits)), cells) from None


def _outwards_from(index: int, clues: dict[Sentence[Any], Clue]) -> list[Sentence[Any]]:
    """Return the sentences that are linked to a cell, the most directly linked first."""
    sentences, clues_at = list(clues), clues_by_cell(clues.values())
    found, seen = clues_at[index][:], set(clues_at[index])
    for place in found:  # The list grows as we walk it.
        for cell in sorted(clues[sentences[place]][0]):
            found += [other for other in clues_at[cell] if other not in seen]
            seen.update(clues_at[cell])
    return [sentences[place] for place in found]


def _density_weights(component: Component, density: Fraction) -> Sequence[int]:
    """Return whole numbers in the ratio of the chances of one layout with each mine count."""
    mined, clear = density.numerator, density.denominator - density.numerator
    most = len(component.ways) - 1
    return [mined**extra * clear ** (most - extra) for extra in range(most + 1)]
