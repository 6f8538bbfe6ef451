"""Finding a grid in text as people save and paste it, before any symbol has a meaning."""

import re
from typing import NamedTuple

import attrs

from minesweeper.core.rules import MAX_SIDE, check_size
from minesweeper.errors import FormatError
from minesweeper.formats.files import Line, check_length, is_binary, located, quote, tidy
from minesweeper.helpers.wording import plural

# Room for the largest board, with its cells quoted and its rows spaced out.
_MAX_LINES = _MAX_LINE_LENGTH = 10 * MAX_SIDE
_MAX_CHARACTERS = 2_000_000

_BY = r" *[xX*\N{MULTIPLICATION SIGN}] *"
_HEADER = re.compile(rf"(\d+){_BY}(\d+)(?:(?:{_BY}| */ *)(\d+))?", re.ASCII)
_DECORATION = re.compile(r"(```|~~~|MSG:|sep=).*|=+|\|( *:?-{3,}:? *\|)+|[\s\"]*[,;][\s,;\"]*")
_DELIMITER = re.compile(r"[,;|\t]")
_BETWEEN_CELLS = re.compile(r'[ \t,;|"]')
_PADDING = " \t,;\"'`"
_CELL_LETTERS, _LIKE_DIGITS = frozenset("hfmx"), frozenset("olizsb")


class Row(NamedTuple):
    """The symbols of one row, with the number of the line that holds them."""

    number: int
    cells: str


@attrs.frozen
class Header:
    """The ``WIDTHxHEIGHTxMINES`` line."""

    number: int
    cols: int
    rows: int
    mines: int | None


def find_grid(text: str) -> tuple[Header | None, list[Line]]:
    """Return the header, if any, and the grid's lines, with the blank ones among and around them.

    Titles, notes and code fences are left out. A line that might be a mistyped row never is.
    """
    lines = _lines_of(text)
    filled = [line for line in lines if line.text.strip()]
    rows = [line for line in filled if not _is_prose(line.text)]
    header = _find_header(rows)
    after = header.number if header else 0
    rows = [line for line in rows if line.number > after]
    if not rows:
        raise FormatError(
            f"line {after} is a header, but no rows follow it"
            if header
            else "there is no grid: expected rows of cells, such as 01HH"
        )
    for line in filled:
        if rows[0].number < line.number < rows[-1].number and _is_prose(line.text):
            raise FormatError(f"line {line.number} is not a row of cells: {quote(line.text)}")
    if header is None:
        _refuse_annotated_rows(filled, rows)
    if len(rows) == 1 and re.search(r"[^/\s]/", rows[0].text):
        return header, [Line(rows[0].number, part) for part in rows[0].text.split("/")]
    return header, [line for line in lines if line.number > after and not _is_prose(line.text)]


def _lines_of(text: str) -> list[Line]:
    if not isinstance(text, str):
        raise TypeError(f"a grid is parsed from text, not {type(text).__name__}")
    check_length(len(text))
    text = tidy(text)
    if is_binary(text):
        raise FormatError("this is binary data, not a grid of text")
    if re.match(r'\s*\{\s*"', text):
        raise FormatError("this is JSON, such as a saved game, not a grid of text")
    if len(text) > _MAX_CHARACTERS or text.count("\n") > _MAX_LINES:
        raise FormatError(f"the text is too long to be a board of up to {MAX_SIDE:,} cells a side")
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
    for line in lines:
        if len(line.text) > _MAX_LINE_LENGTH:
            raise FormatError(f"line {line.number} is too long for a row of {MAX_SIDE:,} cells")
    if all(line.text.startswith(">") for line in lines if line.text.strip()):
        lines = [Line(number, line[1:].removeprefix(" ")) for number, line in lines]  # A quotation.
    return [line for line in lines if not _DECORATION.fullmatch(line.text.strip())]


def _is_prose(text: str) -> bool:
    """Tell words from cells. A slip or two, such as the letter O for zero, is still a row."""
    foreign = {char for char in set(text.lower()) if char.isalpha()} - _CELL_LETTERS
    enough = 3 if "".join(foreign).isascii() else 2
    return len(foreign) >= enough and not foreign <= _LIKE_DIGITS


def symbols_of(text: str) -> str:
    """Return a line without anything that may stand between its cells."""
    return _BETWEEN_CELLS.sub("", text)


def _refuse_annotated_rows(filled: list[Line], rows: list[Line]) -> None:
    """Keep a first or last row with a remark on it from passing for a title or a note."""
    grid = [symbols_of(row.text) for row in rows]
    cell = "[0-8" + re.escape("".join(set().union(*grid))) + "]"
    more = max(*map(len, grid), 1) - 1
    row = re.compile(rf"{cell}(?:{_BETWEEN_CELLS.pattern}*{cell}){{{more},}}(?!\w)")
    above, below = filled[: filled.index(rows[0])], filled[filled.index(rows[-1]) + 1 :]
    for number, text in above[-1:] + below[:1]:
        if row.match(text.strip()) or row.match(text.strip()[::-1]):
            raise FormatError(
                f"line {number} may be a row with a remark on it: keep only one of the two"
            )


def _find_header(lines: list[Line]) -> Header | None:
    matches = [(line, _HEADER.fullmatch(line.text.strip(_PADDING))) for line in lines]
    headers = [(line, match) for line, match in matches if match]
    if not headers:
        return None
    line, match = headers[0]
    if _is_row(line, lines):
        return None
    if len(headers) > 1 and not _is_row(headers[1][0], lines):
        raise FormatError(f"line {headers[1][0].number} starts a second grid: give one at a time")
    if any(len(digits or "") > 9 for digits in match.groups()):
        raise FormatError(f"line {line.number}: {quote(line.text)} is far too large a board")
    header = Header(line.number, int(match[1]), int(match[2]), int(match[3]) if match[3] else None)
    with located(f"line {line.number}"):
        check_size(header.rows, header.cols)
    for number, text in lines[: lines.index(line)]:
        if re.fullmatch(rf"(?=.*[Hh])[0-8HhFf]{{{header.cols}}}", text.strip()):
            raise FormatError(f"line {number} is a row, but the header is on line {line.number}")
    return header


def _is_row(line: Line, lines: list[Line]) -> bool:
    """Tell a row such as ``1x2x1``, where x is a hidden cell, from a header."""
    text = symbols_of(line.text)
    if not re.fullmatch(r"[0-8xX*/]+", text):
        return False
    others = [symbols_of(other.text) for other in lines if other != line]
    if not others:
        return not re.search("[3-8]", text)  # In a single row, a cell has two neighbours.
    symbols = "".join(others).lower()
    if "h" in symbols or not ("x" in symbols or symbols.isdigit()):
        return False
    fits_as_header = re.split(r"\D", text)[:2] == [str(len(others[0])), str(len(others))]
    return line != lines[0] or (not fits_as_header and set(map(len, others)) == {len(text)})


def is_separated(lines: list[Line]) -> bool:
    """Return whether something stands between the cells.

    Where no two symbols touch, spaces cannot be zeros: no cell would be left to hold a mine.
    """
    words = [line.text.split() for line in lines]
    return any(_DELIMITER.search(line.text.strip()) for line in lines) or (
        any(len(row) > 1 for row in words) and all(len(word) == 1 for row in words for word in row)
    )


def split_rows(lines: list[Line]) -> list[Row]:
    """Return the symbols of each line that is not blank, without separators or margins."""
    lines = [line for line in lines if line.text.strip()]
    if not is_separated(lines):
        return [Row(number, text.strip().strip('"`')) for number, text in lines]
    delimiter = next((mark for mark in ",;|\t" if mark in lines[0].text.strip()), None)
    table = [[cell.strip(_PADDING) for cell in line.text.split(delimiter)] for line in lines]
    margin = min(next((i for i, cell in enumerate(row) if cell), len(row)) for row in table)
    pairs = zip(lines, table, strict=True)
    return [_join(line.number, row[margin:]) for line, row in pairs]


def _join(number: int, cells: list[str]) -> Row:
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) == 1:
        return Row(number, cells[0])  # A whole row in one cell of a spreadsheet.
    for place, cell in enumerate(cells, 1):
        if len(cell) != 1:
            fault = f"is {quote(cell)}" if cell else "is empty"
            raise FormatError(f"line {number}: cell {place} {fault}, but each cell is one symbol")
    return Row(number, "".join(cells))


def check_shape(rows: list[Row], header: Header | None) -> None:
    """Refuse a grid that is ragged, too large, or at odds with its header."""
    widths = [len(row.cells) for row in rows]
    if header and len(set(widths)) == 1 and (widths[0], len(rows)) != (header.cols, header.rows):
        swapped = (widths[0], len(rows)) == (header.rows, header.cols)
        raise FormatError(
            f"line {header.number}: the header says {header.cols}x{header.rows}, but the grid is "
            f"{widths[0]}x{len(rows)}" + (": the width comes first" if swapped else "")
        )
    usual = max(dict.fromkeys(widths), key=widths.count)
    width = header.cols if header else usual
    for row in rows:
        if len(row.cells) != width:
            witness = (
                "the header says" if header else f"line {rows[widths.index(usual)].number} has"
            )
            raise FormatError(
                f"line {row.number} has {plural(len(row.cells), 'cell')}, but {witness} {width}"
            )
    with located(f"line {rows[-1].number}"):
        check_size(len(rows), width)
