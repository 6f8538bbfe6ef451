"""What each program's symbols mean, and how it lays them out."""

from collections.abc import Callable
from itertools import groupby

import attrs

from minesweeper.errors import FormatError
from minesweeper.formats.pasted import Header, Line, Row, is_separated, split_rows
from minesweeper.helpers.wording import plural

_MINESOLVE_HIDDEN = ".xX?"


def _plain_rows(lines: list[Line], header: Header | None) -> list[Row]:
    return split_rows(lines)


def _rows_between_spaces(lines: list[Line], header: Header | None) -> list[Row]:
    """Split as minesweepr does, where any white space ends a row."""
    return [Row(row.number, word) for row in split_rows(lines) for word in row.cells.split(" ")]


def _rows_with_blank_zeros(lines: list[Line], header: Header | None) -> list[Row]:
    """Split as minesolve does, where a space is a zero.

    Editors also add and trim spaces. A zero opens all its neighbours, so blank space that touches
    a hidden cell is only a margin.
    """
    if is_separated(lines):
        return split_rows(lines)
    lines = [Line(number, text.rstrip("\t").replace("\t", "    ")) for number, text in lines]
    left, right = _columns(lines, header)
    rows = [Row(number, text[left:right]) for number, text in lines]
    rows = _without_blank_lines(rows, right - left)
    return [_padded(rows, i, right - left) for i in range(len(rows))]


def _any_hidden(cells: str) -> bool:
    return any(symbol in cells for symbol in _MINESOLVE_HIDDEN)


def _columns(lines: list[Line], header: Header | None) -> tuple[int, int]:
    """Return where the grid starts and ends within its lines."""
    texts = [line.text for line in lines if line.text.strip()]
    left = min(len(text) - len(text.lstrip()) for text in texts)
    right = max(len(text.rstrip()) for text in texts)
    if header and header.cols == right - left:
        return left, right
    if not any(_any_hidden(text[left : left + 1]) for text in texts):
        left = 0
    if not any(_any_hidden(text[right - 1 : right]) for text in texts):
        right = max(right, left + header.cols if header else min(map(len, texts)))
    return left, right


def _without_blank_lines(rows: list[Row], width: int) -> list[Row]:
    """Drop the blank lines, but keep the rows of zeros."""
    runs = [list(run) for _, run in groupby(rows, key=lambda row: not row.cells.strip())]
    kept: list[Row] = []
    for index, run in enumerate(runs):
        above = runs[index - 1][-1].cells if index else ""
        below = runs[index + 1][0].cells if index + 1 < len(runs) else ""
        if run[0].cells.strip():
            kept += run
        elif not _any_hidden(above + below):
            if above and below and (short := [row for row in run if len(row.cells) < width]):
                raise FormatError(
                    f"line {short[0].number} may be blank or a row of zeros: drop it, or write 0s"
                )
            kept += [row for row in run if len(row.cells) == width]
    return kept


def _padded(rows: list[Row], index: int, width: int) -> Row:
    """Give back the zeros that were trimmed from the end of a row."""
    number, cells = rows[index]
    near = rows[max(index - 1, 0) : index + 2]
    if len(cells) < width and any(_any_hidden(row.cells[max(len(cells) - 1, 0) :]) for row in near):
        raise FormatError(
            f"line {number} has {plural(len(cells), 'cell')}, but others have {width}"
        )
    return Row(number, cells.ljust(width))


@attrs.frozen(kw_only=True)
class Dialect:
    """One program's way to write a position. The digits 0 to 8 are open cells in all of them."""

    name: str
    hidden: str
    zero: str = ""
    flag: str = ""
    split: Callable[[list[Line], Header | None], list[Row]] = _plain_rows

    @property
    def symbols(self) -> frozenset[str]:
        """Every character that stands for a cell."""
        return frozenset("012345678" + self.hidden + self.zero + self.flag)

    def translate(self, cells: str) -> str:
        """Rewrite symbols as digits, ``H`` and ``F``."""
        meanings = "H" * len(self.hidden) + "0" * len(self.zero) + "F" * len(self.flag)
        return cells.translate(str.maketrans(self.hidden + self.zero + self.flag, meanings))


BY_NAME = {
    dialect.name: dialect
    for dialect in (
        Dialect(name="mine", hidden="Hh?Mm", flag="Ff"),
        Dialect(name="minesolve", hidden=_MINESOLVE_HIDDEN, zero=" ", split=_rows_with_blank_zeros),
        Dialect(name="minesweepr", hidden="x", zero=".", flag="*", split=_rows_between_spaces),
        Dialect(name="codingame", hidden="?", zero="."),
        Dialect(name="tatham", hidden="?", zero="-", flag="*"),
    )
}
