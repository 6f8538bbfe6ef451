"""What the stages hand on to each other."""

import re
from functools import cached_property
from typing import NamedTuple

import attrs

from minesweeper.formats.files import Line

BLANK = " "
"""The symbol of a cell in which nothing is written."""
BETWEEN_CELLS = r'[ \t,;|"]'


def characters_of(text: str) -> str:
    """Return a line without anything that may stand between its cells."""
    return re.sub(BETWEEN_CELLS, "", text)


@attrs.frozen
class Header:
    """A line that gives the size, the mine total or both."""

    number: int
    cols: int | None
    rows: int | None
    mines: int | None


@attrs.frozen(kw_only=True)
class Block:
    """The lines that hold a grid, blank ones included, and what the text around them tells."""

    lines: list[Line]
    header: Header | None = None
    column_labels: int | None = None
    """How many columns are labelled, if any are."""
    row_labels: int | None = None
    """How many rows are labelled, if any are."""
    first_column: int | None = None
    """Where in a line the first column's label stands, if that is clear of the row labels."""
    bordered: bool = False
    """Whether each row stood between two bars, so that its ends are known."""
    own: bool = False
    """Whether the library seems to have printed it."""
    last_resort: bool = False
    """Whether this way to read the text counts only if no other works."""

    @property
    def filled(self) -> list[Line]:
        """The lines that are not blank."""
        return [line for line in self.lines if line.text.strip()]

    @property
    def written(self) -> list[Line]:
        """The lines that have more on them than delimiters."""
        return [line for line in self.lines if characters_of(line.text)]

    @property
    def width(self) -> int | None:
        """The number of columns, if a header or labels give it."""
        return self.column_labels or (self.header.cols if self.header else None)


class Row(NamedTuple):
    """The symbols of one row, with the number of the line that holds them."""

    number: int
    cells: list[str]


@attrs.frozen(slots=False)
class Table:
    """A block's rows of symbols, which have no meaning yet."""

    block: Block
    rows: list[Row]
    doubt: str | None = None
    """Why to refuse the text if this table is a possible position too."""
    gaps: bool = False
    """Whether its blank cells may be cells that went missing."""
    spaces_as_zeros: bool = False
    """Whether it was cut out of the text on the view that a space is a zero."""

    @cached_property
    def symbols(self) -> frozenset[str]:
        """Every symbol that it uses."""
        return frozenset().union(*(row.cells for row in self.rows))

    @property
    def own(self) -> bool:
        """Whether the library seems to have printed it. Under labels, it never writes a 0."""
        return self.block.own and not (self.block.column_labels and "0" in self.symbols)

    def place_of(self, symbol: str) -> tuple[int, int]:
        """Return the line on which a symbol first appears, and its cell's number from 1."""
        row = next(row for row in self.rows if symbol in row.cells)
        return row.number, row.cells.index(symbol) + 1
