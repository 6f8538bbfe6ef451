"""Stage 4, for a grid in which a zero is a space, as minesolve and many console games print it.

Editors add and trim spaces too. A zero opens all its neighbours, so blank space that touches a
covered cell is only a margin.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from math import gcd

import attrs

from minesweeper.errors import FormatError
from minesweeper.formats.files import Line
from minesweeper.formats.pasted.parts import BLANK, Block, Row, Table
from minesweeper.formats.pasted.symbols import ZERO, Legend
from minesweeper.helpers.wording import plural


def with_blank_zeros(block: Block, separated: bool, legend: Legend) -> Iterator[Table]:
    """Yield the grid with its spaces as cells, if it may have any such."""
    lines = [Line(number, text.rstrip("\t").replace("\t", "    ")) for number, text in block.lines]
    start, pitch = _spacing(lines) if separated else (0, 1)
    lines = [Line(number, text[start::pitch]) for number, text in lines]
    left, right = _columns(lines, block, pitch)
    lines = [Line(number, text[left:right]) for number, text in lines]
    if not (block.bordered or block.row_labels):
        lines = _without_blank_lines(lines, right - left)
    rows = [_padded(lines, index, right - left) for index in range(len(lines))]
    table = Table(block, rows, gaps=separated, spaces_as_zeros=True)
    margin = not block.width and any(all(row.cells[e] == BLANK for row in rows) for e in (0, -1))
    if legend.has_blank_zeros and not (separated or block.bordered):
        yield table
    elif ZERO in table.symbols:  # A grid that writes its zeros seldom leaves some blank.
        if not margin:
            yield attrs.evolve(table, block=attrs.evolve(block, last_resort=True))
    elif margin and (block.bordered or not legend.has_blank_zeros):
        doubt = (
            f"line {rows[0].number}: ' ' at the edge of every row may be a margin or zeros: "
            "remove it, write 0s, or start with a header that gives the size"
        )
        yield attrs.evolve(table, doubt=doubt)
    else:
        yield table


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _any_covered(cells: str) -> bool:
    """Return whether there is anything but numbers, blanks and flags, which can stop an opening."""
    return re.search(r"[^0-8 F*!]", cells) is not None


def _spacing(lines: list[Line]) -> tuple[int, int]:
    """Return the first place at which a cell may stand, and the step from one to the next."""
    places = {found.start() for line in lines for found in re.finditer(r"\S", line.text)}
    first = min(places)
    pitch = gcd(*(place - first for place in places))
    if pitch < 2:
        raise FormatError(f"line {lines[0].number}: the columns do not line up")
    return first % pitch, pitch


def _columns(lines: list[Line], block: Block, pitch: int) -> tuple[int, int]:
    """Return where the grid starts and ends within its lines."""
    texts = [line.text for line in lines if line.text.strip()]
    left, right = min(map(_indent, texts)), max(len(text.rstrip()) for text in texts)
    if (width := block.width) and width <= right - left:
        return left, right
    walled_left = any(_any_covered(text[left : left + 1]) for text in texts)
    walled_right = any(_any_covered(text[right - 1 : right]) for text in texts)
    if not walled_left:
        if width and walled_right:
            return max(right - width, 0), right
        if width and block.first_column and right - width <= block.first_column // pitch <= left:
            return block.first_column // pitch, block.first_column // pitch + width
        if block.row_labels or (width and block.bordered and len(texts[0]) != width):
            raise FormatError(f"line {lines[0].number}: the rows may start with zeros: write 0s")
        left = 0
    if not walled_right:
        right = max(right, left + width if width else min(map(len, texts)))
    return left, right


def _without_blank_lines(lines: list[Line], width: int) -> list[Line]:
    """Drop the blank lines, but keep the rows of zeros."""
    runs = [list(run) for _, run in groupby(lines, key=lambda line: not line.text.strip())]
    kept: list[Line] = []
    for index, run in enumerate(runs):
        above = runs[index - 1][-1].text if index else ""
        below = runs[index + 1][0].text if index + 1 < len(runs) else ""
        if run[0].text.strip():
            kept += run
        elif not _any_covered(above + below):
            if above and below and (short := [line for line in run if len(line.text) < width]):
                raise FormatError(
                    f"line {short[0].number} may be blank or a row of zeros: drop it, or write 0s"
                )
            kept += [line for line in run if len(line.text) == width]
    return kept


def _padded(lines: list[Line], index: int, width: int) -> Row:
    """Give back the zeros that were trimmed from the end of a row."""
    number, text = lines[index]
    near = lines[max(index - 1, 0) : index + 2]
    if len(text) < width and any(_any_covered(line.text[max(len(text) - 1, 0) :]) for line in near):
        raise FormatError(f"line {number} has {plural(len(text), 'cell')}, but others have {width}")
    return Row(number, list(text.ljust(width)))
