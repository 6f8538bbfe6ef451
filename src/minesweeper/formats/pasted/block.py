"""Stage 2: which lines are the grid, and which is its header.

Titles and notes are left out. A line that might be a mistyped row never is.
"""

import re
from collections.abc import Iterator

import attrs

from minesweeper.core.rules import check_size
from minesweeper.errors import FormatError
from minesweeper.formats.files import Line, located, quote
from minesweeper.formats.pasted.labels import is_heading, only_a_part
from minesweeper.formats.pasted.parts import Block, Header, characters_of
from minesweeper.formats.pasted.prose import (
    is_prose,
    is_row_with_a_remark,
    is_row_with_a_word,
    match_header,
)
from minesweeper.formats.pasted.symbols import Legend

_COUNT = r"(\d{1,3}(?:,\d{3})?)"
_PRINTED_RULES = re.compile(rf"\b{_COUNT} rows? x {_COUNT} columns?, {_COUNT} mines?, \w+ first")
_TOTAL = re.compile(r'"?([1-9]\d{0,5})"?[\s,;]*')


class NoGridError(FormatError):
    """A text that holds nothing but prose."""


@attrs.frozen
class Sheet:
    """A text's lines, sorted into prose and the rest."""

    lines: list[Line]
    """All but the prose."""
    rows: list[Line]
    """Those of the lines that have something on them."""
    prose: list[Line]
    header: Line | None = None
    """The one of the rows that is taken for a ``WIDTHxHEIGHT`` line."""


def sheets_of(lines: list[Line], legend: Legend) -> list[Sheet]:
    """Sort the lines: in two ways if one may be either a header or a row, the likelier first."""
    for number, text in lines:
        if re.search(r"\d +\(cropped\)\s*$", text):
            raise only_a_part(number)
    prose = [line for line in lines if is_prose(line.text, legend)]
    numbers = {line.number for line in prose}
    lines = [line for line in lines if line.number not in numbers]
    rows = [line for line in lines if characters_of(line.text)]
    if not rows:
        raise NoGridError("there is no grid: expected rows of cells, such as 01HH")
    headless = Sheet(lines, rows, prose)
    sized = next((line for line in rows if match_header(line.text)), None)
    if sized is None:
        return [headless]
    headed = Sheet(lines, rows, prose, header=sized)
    if not _may_be_a_row(sized, rows):
        return [headed]
    as_wide = len({len(row.text.strip()) for row in rows}) == 1
    return [headed, headless] if sized == rows[0] and not as_wide else [headless, headed]


def find_blocks(sheet: Sheet) -> Iterator[Block]:
    """Yield the grid's lines, and then those below its first, if that may be the mine total."""
    if sheet.header:
        yield _under_header(sheet.header, sheet)
        return
    _refuse_prose_between(sheet.rows, sheet.prose)
    first, *rest = sheet.rows
    above = [line for line in sheet.prose if line.number < first.number]
    if (header := _printed_rules(above)) is None:
        for line in above[-1:] + sheet.prose[len(above) :][:1]:
            _refuse_lookalike(line, sheet.rows)
    yield _unfolded(Block(lines=sheet.lines, header=header, own=header is not None))
    total = _TOTAL.fullmatch(first.text.strip())
    if total and rest and len(rest[0].text.strip()) != len(total[1]):  # Or else it is a row.
        lines = sheet.lines[sheet.lines.index(first) + 1 :]
        header = Header(first.number, None, None, int(total[1]))
        yield _unfolded(Block(lines=lines, header=header, last_resort=True))


def _under_header(line: Line, sheet: Sheet) -> Block:
    header, place = _header_on(line), sheet.rows.index(line)
    grid = sheet.rows[place + 1 :]
    if not grid:
        raise FormatError(f"line {line.number} is a header, but no rows follow it")
    second = next((row for row in grid if match_header(row.text)), None)
    if second and not _may_be_a_row(second, grid):
        raise FormatError(f"line {second.number} starts a second grid: give one at a time")
    symbols = set("012345678HhFf").union(*(row.text for row in grid))
    among_rows = _may_be_a_row(line, sheet.rows)
    for number, text in sheet.rows[:place]:
        cells = characters_of(text)
        like_the_grid = set(cells) <= symbols and not re.fullmatch(r"-+|\d+", cells)
        if len(cells) == header.cols and (like_the_grid or (among_rows and not is_heading(text))):
            raise FormatError(f"line {number} is a row, but the header is on line {line.number}")
    _refuse_prose_between(grid, sheet.prose)
    return _unfolded(Block(lines=sheet.lines[sheet.lines.index(line) + 1 :], header=header))


def _header_on(line: Line) -> Header:
    match = match_header(line.text)
    assert match is not None
    if any(len(digits or "") > 9 for digits in match.groups()):
        raise FormatError(f"line {line.number}: {quote(line.text)} is far too large a board")
    cols, rows = int(match[1]), int(match[2])
    with located(f"line {line.number}"):
        check_size(rows, cols)
    return Header(line.number, cols, rows, int(match[3]) if match[3] else None)


def _may_be_a_row(line: Line, rows: list[Line]) -> bool:
    """Return whether a line such as ``3*2`` or ``1x2x1`` may be cells, and not only a header."""
    cells = characters_of(line.text)
    if line != rows[0] and re.match(r" *\d+ +[X*] ", line.text):
        return True  # It may start with its label.
    if not re.fullmatch(r"[0-8xX*/]+", cells):
        return False
    if len(rows) == 1:
        return not re.search("[3-8]", cells)  # In a single row, a cell has two neighbours.
    if line == rows[0] and max(cells[0], cells[-1]) > "3":
        return False  # A corner has three.
    others = "".join(row.text for row in rows if row != line)
    return "x" not in cells or "x" in others.lower() or not re.search("[Hh?#]", others)


def _printed_rules(lines: list[Line]) -> Header | None:
    """Return the rules that a command or the move log printed, if all mention of them agrees."""
    found = {
        tuple(int(count.replace(",", "")) for count in match.groups()): number
        for number, text in lines
        if (match := _PRINTED_RULES.search(text))
    }
    if len(found) != 1:
        return None
    (rows, cols, mines), number = found.popitem()
    return Header(number, cols, rows, mines)


def _refuse_prose_between(rows: list[Line], prose: list[Line]) -> None:
    for number, text in prose:
        if rows[0].number < number < rows[-1].number:
            raise FormatError(
                f"line {number} is not a row of cells, but stands between rows: {quote(text)}: "
                "give one grid, with any words above or below it"
            )


def _refuse_lookalike(line: Line, rows: list[Line]) -> None:
    """Keep a first or last row that has words in it from passing for a title or a note."""
    texts = [row.text for row in rows]
    if is_row_with_a_remark(line.text, texts):
        raise FormatError(
            f"line {line.number} may be a row with a remark on it: keep only one of the two"
        )
    if is_row_with_a_word(line.text, texts[0 if line.number < rows[0].number else -1], texts):
        raise FormatError(
            f"line {line.number} may be a row with a word in it, {quote(line.text.strip())}: "
            "write one symbol for each cell, or remove the line"
        )


def _unfolded(block: Block) -> Block:
    """Give a line to each row of a grid that is written on one, with ``/`` between its rows."""
    number, text = block.filled[0]
    slash = " / " if text.count(" / ") == text.count("/") else "/"
    if len(block.filled) > 1 or not re.search(rf"[^/\s]{slash}", text):
        return block
    return attrs.evolve(block, lines=[Line(number, part) for part in text.split(slash)])
