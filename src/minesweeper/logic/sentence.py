"""Statements about cells, and the steps from some statements to another.

A cell's label is any hashable value, such as a letter or a hexagon's coordinates.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Set
from numbers import Integral
from operator import index, lt
from typing import Any, Generic

import attrs
from typing_extensions import TypeVar

from minesweeper.core.grid import IS_HIDDEN, Cell
from minesweeper.core.position import Position, grid_under, view_of
from minesweeper.core.rules import whole_number
from minesweeper.errors import ContradictionError, IllegalMoveError
from minesweeper.wording import printable

Label = TypeVar("Label", bound=Hashable, default=Cell)
"""What stands for a cell. Unless an annotation says otherwise, it is ``(row, col)``."""


def as_label(label: Any) -> Any:
    """Return the label itself, or a plain tuple for coordinates in a list or from NumPy."""
    if type(label) is tuple and len(label) == 2 and type(label[0]) is type(label[1]) is int:
        return label
    try:
        if type(label) is tuple:
            label = tuple(map(_without_numpy, label))
        elif isinstance(label := _without_numpy(label), list | Iterator):
            label = tuple(map(index, label))
        hash(label)
    except TypeError:
        raise IllegalMoveError(
            f"a cell is (row, col) or another hashable label, not {label!r}"
        ) from None
    return label


def as_labels(labels: Iterable[Any]) -> frozenset[Any]:
    """Return the labels as a set, refusing one bare cell, which would pass for several labels."""
    if isinstance(labels, str) and len(labels) > 1 and not labels.isalpha():
        text = printable(labels)
        raise IllegalMoveError(
            f'"{text}" would be read as one label a character: for one cell, write {{"{text}"}}'
        )
    if type(labels) is tuple and len(labels) == 2 and all(isinstance(n, Integral) for n in labels):
        row, col = labels
        raise IllegalMoveError(
            f"({row}, {col}) could be one cell or two labels: "
            f"write {{({row}, {col})}} or {{{row}, {col}}}"
        )
    return frozenset(map(as_label, labels))


def natural_order(labels: Set[Label]) -> list[Label] | None:
    """Return the labels sorted, or None if ``<`` does not put them in one order."""
    try:
        ordered: list[Any] = sorted(labels)
        # Sets as labels sort without an error, but in an order that depends on their hashes.
        return ordered if all(map(lt, ordered, ordered[1:])) else None
    except TypeError:
        return None


def in_order(labels: Set[Label]) -> list[Label]:
    """Return any labels in an order for printing, which does not depend on their hashes."""
    if ordered := natural_order(labels):
        return ordered
    by_type: defaultdict[str, set[Label]] = defaultdict(set)
    for label in labels:
        by_type[type(label).__name__].add(label)
    return [
        label
        for _, alike in sorted(by_type.items())
        for label in natural_order(alike) or sorted(alike, key=as_code)
    ]


def as_code(label: object) -> str:
    """Return a label's ``repr``, with the members of any set in order."""
    if type(label) is frozenset and label:
        return f"frozenset({{{', '.join(map(as_code, in_order(label)))}}})"
    if type(label) is tuple:
        return f"({', '.join(map(as_code, label))}{',' * (len(label) == 1)})"
    return repr(label)


def as_text(label: object) -> str:
    """Return a label as people write it: ``A``, or ``(0, 1)``."""
    return printable(as_code(label) if isinstance(label, tuple | frozenset) else str(label))


def _without_numpy(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


# The sentence that states the mine total can hold a whole board.
_CELLS_PRINTED = 16
_set_field = object.__setattr__


@attrs.frozen(init=False, repr=False)
class Sentence(Generic[Label]):
    """The statement that exactly ``count`` of these cells are mines.

    A cell is ``(row, col)`` or any other hashable label. In annotations, ``Sentence`` is about
    ``(row, col)`` cells and ``Sentence[str]`` about strings.

    >>> from minesweeper import Sentence
    >>> print(Sentence({"A", "B", "C"}, 1))
    {A, B, C} = 1
    >>> Sentence({(0, 1)}, 1).known_mines
    frozenset({(0, 1)})

    Args:
        cells: The labels. Coordinates in a list or a NumPy array become a tuple. A string of
            letters alone gives its letters, so ``"AB"`` is ``{"A", "B"}``.
        count: How many of them are mines.
        clues: The open cells whose numbers it comes from.

    Raises:
        ContradictionError: If the count is negative, or more than the cells can hold.
        IllegalMoveError: If a label is not hashable, or ``cells`` is one bare cell, such as
            ``(0, 1)`` or ``"A1"``.
    """

    cells: frozenset[Label]
    """The cells that it speaks of."""
    count: int
    """How many of them are mines."""
    clues: frozenset[Label] = attrs.field(default=frozenset(), eq=False, kw_only=True)
    """The open cells whose numbers it comes from, if any. They are left out of ``==``."""

    def __init__(
        self, cells: Iterable[Label], count: int, *, clues: Iterable[Label] = frozenset()
    ) -> None:
        # Inference makes thousands of sentences, from frozensets that were checked once already.
        _set_field(self, "cells", cells if type(cells) is frozenset else as_labels(cells))
        _set_field(self, "count", count if type(count) is int else whole_number(count))
        _set_field(self, "clues", clues if type(clues) is frozenset else as_labels(clues))
        if not 0 <= self.count <= len(self.cells):
            raise ContradictionError(f"{cite(self)} cannot be true")

    @classmethod
    def from_clue(cls: type["Sentence[Any]"], position: Position, cell: Cell) -> "Sentence[Cell]":
        """Return what an open cell says about its hidden neighbours, flagged or not.

        Raises:
            IllegalMoveError: If the cell is hidden or off the board.
        """
        number = position.number(cell)
        if number is None:
            raise IllegalMoveError(f"{cell} is hidden, so it is no clue")
        grid, view = grid_under(position), view_of(position)
        index, cells = grid.index(cell), grid.cells
        hidden = [cells[index + step] for step in grid.around if IS_HIDDEN[view[index + step]]]
        return cls(frozenset(hidden), number, clues=frozenset([cells[index]]))

    @property
    def known_mines(self) -> frozenset[Label]:
        """All of the cells if every one must be a mine, or else none."""
        return self.cells if self.count == len(self.cells) else frozenset()

    @property
    def known_safes(self) -> frozenset[Label]:
        """All of the cells if the count is 0, or else none."""
        return frozenset() if self.count else self.cells

    def __str__(self) -> str:
        return f"{{{named(self.cells)}}} = {self.count}"

    def __repr__(self) -> str:
        return f"Sentence([{', '.join(map(as_code, in_order(self.cells)))}], {self.count})"


@attrs.frozen(init=False)
class Inference(Generic[Label]):
    """One step of reasoning: by this rule, these sentences give that one.

    >>> from minesweeper import Inference, Sentence
    >>> part, whole = Sentence("AB", 1), Sentence("ABC", 1)
    >>> print(Inference("subset difference", [part, whole], Sentence("C", 0)))
    subset difference: {A, B} = 1 and {A, B, C} = 1, so {C} = 0

    Raises:
        TypeError: If the conclusion is not a :class:`Sentence`.
    """

    rule: str
    """The name of the rule, or ``given`` for a cell that was marked from outside."""
    premises: tuple[Sentence[Label], ...]
    """The sentences used, as they stood then, without the cells that were known already."""
    conclusion: Sentence[Label]
    """What follows. If it has no mines or only mines, its cells become known."""

    def __init__(
        self, rule: str, premises: Iterable[Sentence[Label]], conclusion: Sentence[Label]
    ) -> None:
        check_sentence(conclusion)
        _set_field(self, "rule", rule)
        _set_field(self, "premises", tuple(premises))
        _set_field(self, "conclusion", conclusion)

    @property
    def clues(self) -> frozenset[Label]:
        """The open cells whose numbers the premises come from."""
        return frozenset().union(*[premise.clues for premise in self.premises])

    def __str__(self) -> str:
        premises = " and ".join(map(cite, self.premises))
        return f"{self.rule}: {premises}{', so ' if premises else ''}{outcome(self)}"


def check_sentence(sentence: object) -> None:
    """Refuse what is given in place of a sentence."""
    if not isinstance(sentence, Sentence):
        raise TypeError(f"{sentence!r} is not a Sentence: use Sentence(cells, count)")


def named(cells: Set[Label]) -> str:
    """Write cells in order, with commas. Of many, only the first few are named."""
    ordered = in_order(cells)
    if len(ordered) > _CELLS_PRINTED:
        return ", ".join([*map(as_text, ordered[:3]), f"and {len(ordered) - 3:,} more"])
    return ", ".join(map(as_text, ordered))


def cite(sentence: Sentence[Label]) -> str:
    """Write a sentence together with the clues that it comes from."""
    return f"{sentence} from {named(sentence.clues)}" if sentence.clues else str(sentence)


def outcome(step: Inference[Label]) -> str:
    """Write a step's conclusion: in words, if as a sentence it would only repeat a premise."""
    conclusion = step.conclusion
    if conclusion not in step.premises or not (conclusion.known_mines or conclusion.known_safes):
        return str(conclusion)
    one, many = ("is a mine", "are mines") if conclusion.count else ("is safe", "are safe")
    return f"{named(conclusion.cells)} {one if len(conclusion.cells) == 1 else many}"


def conflict(*sentences: Sentence[Label]) -> ContradictionError:
    """Return the error for sentences that rule each other out."""
    quantifier = "both" if len(sentences) == 2 else "all"
    return ContradictionError(f"{' and '.join(map(cite, sentences))} cannot {quantifier} be true")
