"""Positions as text: ``.mine``, and the dialects of other programs."""

import os
from typing import BinaryIO

from minesweeper.core.position import Position
from minesweeper.core.rules import FirstClick, Rules
from minesweeper.errors import FormatError
from minesweeper.formats.dialects import BY_NAME, Dialect
from minesweeper.formats.files import decode, located, quote, read_bytes
from minesweeper.formats.pasted import Header, Line, Row, check_shape, find_grid, symbols_of
from minesweeper.helpers.wording import listed

_OWN_SYMBOLS = "write H for a hidden cell, F for a flag and 0 for a zero"


def parse_position(text: str, *, mines: int | None = None, dialect: str | None = None) -> Position:
    r"""Read a position from text, as saved by a program or pasted by a person.

    Its rules have no first-click protection. An impossible position is read as it stands, so that
    :func:`~minesweeper.analyze` can say what is wrong with it.

    >>> print(parse_position("3x2x1\n01H\n01F"))
    01H
    01F
    >>> print(parse_position(".1x\n.1x", mines=1, dialect="minesweepr"))
    01H
    01H

    Args:
        text: The grid, with or without a ``WIDTHxHEIGHTxMINES`` header.
        mines: The mine total, flagged ones included. It is needed if no header gives it.
        dialect: One of ``DIALECTS``. It is needed if the symbols can be read in two ways.

    Raises:
        FormatError: If the text is broken or ambiguous. The message names the line and the cause.
    """
    if dialect is not None and dialect not in BY_NAME:
        raise FormatError(f"there is no dialect {quote(dialect)}: use {listed(BY_NAME, 'or')}")
    header, lines = find_grid(text)
    if dialect is None:
        grid = _only_reading(lines, header)
    else:
        named = BY_NAME[dialect]
        grid = [named.translate(row.cells) for row in _rows(lines, header, named)]
    with located(f"line {header.number}" if header else "the mine total"):
        rules = Rules(
            rows=len(grid),
            cols=len(grid[0]),
            mines=_mine_total(header, mines),
            first_click=FirstClick.UNPROTECTED,
        )
    symbols = list(zip(rules.cells(), "".join(grid), strict=True))
    numbers = {cell: int(symbol) for cell, symbol in symbols if symbol.isdigit()}
    return Position(rules, numbers, flags=[cell for cell, symbol in symbols if symbol == "F"])


def read_position(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    mines: int | None = None,
    dialect: str | None = None,
) -> Position:
    """Read a position from a path or a binary stream, as :func:`parse_position` does from text.

    Raises:
        FormatError: If the file is broken, ambiguous or too large.
        OSError: If it cannot be read.
    """
    return parse_position(decode(read_bytes(source)), mines=mines, dialect=dialect)


def format_position(position: Position) -> str:
    """Return the text of a ``.mine`` file.

    The format has no first-click rule, and a mine that went off is written as a hidden cell.
    """
    rules = position.rules
    return f"{rules.cols}x{rules.rows}x{rules.mines}\n{str(position).replace('X', 'H')}\n"


def _mine_total(header: Header | None, given: int | None) -> int:
    if header is None or header.mines is None:
        if given is None:
            raise FormatError(
                "the mine total is missing: start with a header such as 30x16x99, "
                "or give it apart (--mines)"
            )
        return given
    if given not in (None, header.mines):
        raise FormatError(
            f"line {header.number}: the header gives a mine total of {header.mines}, not {given}"
        )
    return header.mines


def _rows(lines: list[Line], header: Header | None, dialect: Dialect) -> list[Row]:
    rows = dialect.split(lines, header)
    for number, cells in rows:
        if strangers := set(cells) - dialect.symbols:
            symbol = min(strangers, key=cells.index)
            raise FormatError(
                f"line {number}: {quote(symbol)} is not a cell in the {dialect.name} dialect: "
                + _way_out(symbol)
            )
    check_shape(rows, header)
    return rows


def _only_reading(lines: list[Line], header: Header | None) -> list[str]:
    """Try every dialect, and return the grid only if all that fit agree on it."""
    text = "".join(line.text for line in lines)
    used = set(symbols_of(text))
    if used == {"*", "."}:
        raise FormatError(
            "a grid of * and . is a layout of mines, not a position: read it as a board"
        )
    candidates = [dialect for dialect in BY_NAME.values() if _is_plausible(dialect, text)]
    # If none fits, the fault to report is that of the dialect which comes closest.
    candidates.sort(key=lambda dialect: -sum(map(text.count, dialect.symbols - {" "})))
    readings: dict[Dialect, list[Row]] = {}
    faults = []
    for dialect in candidates:
        try:
            readings[dialect] = _rows(lines, header, dialect)
        except FormatError as fault:
            faults.append(fault)
    if not readings:
        raise faults[0]
    grids = [[dialect.translate(row.cells) for row in rows] for dialect, rows in readings.items()]
    if any(grid != grids[0] for grid in grids):
        symbol = next((s for s in sorted(used) if len({d.translate(s) for d in readings}) > 1), " ")
        number = next((line.number for line in lines if symbol in line.text), lines[0].number)
        raise FormatError(
            f"line {number}: {quote(symbol)} can be read in more than one way: "
            f"name the dialect, {listed([dialect.name for dialect in readings], 'or')}"
        )
    if header is None:
        _refuse_blank_margin(next(iter(readings.values())))
    return grids[0]


def _is_plausible(dialect: Dialect, text: str) -> bool:
    """Rule out a dialect's own symbol for zero where its hidden cell never appears."""
    used = set(text.expandtabs())
    return dialect.zero not in used or not used.isdisjoint(dialect.hidden)


def _refuse_blank_margin(rows: list[Row]) -> None:
    if any(all(row.cells[edge] == " " for row in rows) for edge in (0, -1)):
        raise FormatError(
            f"line {rows[0].number}: ' ' at the edge of every row may be a margin or zeros: "
            "remove it, or name the dialect minesolve"
        )


def _way_out(symbol: str) -> str:
    names = [name for name, dialect in BY_NAME.items() if symbol in dialect.symbols]
    return _OWN_SYMBOLS + (f", or name the dialect, {listed(names, 'or')}" if names else "")
