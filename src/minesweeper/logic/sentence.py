"""Statements about cells, and the steps from some statements to another."""

from collections.abc import Iterable

import attrs

from minesweeper.core.grid import Cell, as_cell
from minesweeper.core.position import Position
from minesweeper.core.rules import whole_number
from minesweeper.errors import ContradictionError, IllegalMoveError

# The sentence that states the mine total can hold a whole board.
_CELLS_PRINTED = 16


def _as_cells(cells: Iterable[Cell]) -> frozenset[Cell]:
    # Inference makes thousands of sentences, from frozensets that were checked once already.
    return cells if isinstance(cells, frozenset) else frozenset(map(as_cell, cells))


@attrs.frozen(repr=False)
class Sentence:
    """The statement that exactly ``count`` of these cells are mines.

    >>> sentence = Sentence({(1, 2), (0, 1)}, 1)
    >>> print(sentence)
    {(0, 1), (1, 2)} = 1
    >>> Sentence({(0, 1)}, 1).known_mines
    frozenset({(0, 1)})

    Raises:
        ContradictionError: If the count is negative, or more than the cells can hold.
    """

    cells: frozenset[Cell] = attrs.field(converter=_as_cells)
    """The cells that it speaks of."""
    count: int = attrs.field(converter=whole_number)
    """How many of them are mines."""
    clues: frozenset[Cell] = attrs.field(
        default=frozenset(), converter=_as_cells, eq=False, kw_only=True
    )
    """The open cells whose numbers it comes from, if any. They are left out of ``==``."""

    def __attrs_post_init__(self) -> None:
        if not 0 <= self.count <= len(self.cells):
            raise ContradictionError(f"{cite(self)} cannot be true")

    @classmethod
    def from_clue(cls, position: Position, cell: Cell) -> "Sentence":
        """Return what an open cell says about its hidden neighbours, flagged or not.

        Raises:
            IllegalMoveError: If the cell is hidden or off the board.
        """
        number = position.number(cell)
        if number is None:
            raise IllegalMoveError(f"{cell} is hidden, so it is no clue")
        hidden = [near for near in position.rules.neighbors(cell) if position.number(near) is None]
        return cls(frozenset(hidden), number, clues=[cell])

    @property
    def known_mines(self) -> frozenset[Cell]:
        """All of the cells if every one must be a mine, or else none."""
        return self.cells if self.count == len(self.cells) else frozenset()

    @property
    def known_safes(self) -> frozenset[Cell]:
        """All of the cells if the count is 0, or else none."""
        return frozenset() if self.count else self.cells

    def __str__(self) -> str:
        cells = [str(cell) for cell in sorted(self.cells)]
        if len(cells) > _CELLS_PRINTED:
            cells[3:] = [f"and {len(cells) - 3:,} more"]
        return f"{{{', '.join(cells)}}} = {self.count}"

    def __repr__(self) -> str:
        return f"Sentence({sorted(self.cells)}, {self.count})"


@attrs.frozen
class Inference:
    """One step of reasoning: by this rule, these sentences give that one."""

    rule: str
    """The name of the rule, or ``given`` for a cell that was marked from outside."""
    premises: tuple[Sentence, ...] = attrs.field(converter=tuple[Sentence, ...])
    """The sentences used, as they stood then, without the cells that were known already."""
    conclusion: Sentence = attrs.field(validator=attrs.validators.instance_of(Sentence))
    """What follows. If it has no mines or only mines, its cells become known."""

    @property
    def clues(self) -> frozenset[Cell]:
        """The open cells whose numbers the premises come from."""
        return frozenset().union(*[premise.clues for premise in self.premises])

    def __str__(self) -> str:
        premises = " and ".join(map(cite, self.premises))
        return f"{self.rule}: {premises}{', so ' if premises else ''}{self.conclusion}"


def cite(sentence: Sentence) -> str:
    """Write a sentence together with the clues that it comes from."""
    clues = ", ".join(map(str, sorted(sentence.clues)))
    return f"{sentence} from {clues}" if clues else str(sentence)


def conflict(*sentences: Sentence) -> ContradictionError:
    """Return the error for sentences that rule each other out."""
    quantifier = "both" if len(sentences) == 2 else "all"
    return ContradictionError(f"{' and '.join(map(cite, sentences))} cannot {quantifier} be true")
