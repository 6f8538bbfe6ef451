"""Positions as text: ``.mine``, pasted grids, and links."""

import os
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import groupby
from string import ascii_letters, digits
from typing import Any, BinaryIO

from minesweeper.analysis import analyze
from minesweeper.core import FirstClick, Fragment, Game, Position, Rules
from minesweeper.core.position import check_position, position_from_rows
from minesweeper.errors import ContradictionError, FormatError, TooComplexError, located
from minesweeper.formats.boards import code_in, parse_layout_code, query_of
from minesweeper.formats.files import decode, read_bytes
from minesweeper.formats.symbols import Reading, only_reading, rules_of, table_of
from minesweeper.puzzles import Puzzle
from minesweeper.wording import quote

# A wrong reading nearly always fails at once. One that is too hard to count is taken as possible.
_BUDGET = 300_000
# Other programs ignore such a line, and would not understand a K among the cells.
_KNOWN_NOTE = "MSG: known mines at"

_BASE_62 = ascii_letters + digits
# In an analysis link, each symbol has digits of its own, in which the length of a run is written.
# I is a hidden cell that is known to be a mine, and O a flag that may be wrong.
_RUN_DIGITS = {
    "0": "abcdefghij",
    "1": "klmnopq",
    "2": "rstuv",
    "3": "wxyzA",
    "4": "BCDE",
    "5": "FGH",
    "6": "IJK",
    "7": "L",
    "8": "M",
    "I": "NOPQ",
    "H": "RSTUVWXYZ0",
    "F": "12345678",
    "O": "9",
}
_SYMBOL_OF = {digit: symbol for symbol, own in _RUN_DIGITS.items() for digit in own}


def parse_position(
    text: str,
    *,
    mines: int | None = None,
    dialect: str | None = None,
    symbols: Mapping[Any, str | int] | None = None,
) -> Position:
    r"""Read a position from text, as saved by a program or pasted by a person.

    If the text can be read in several ways, the one that gives a possible position is taken. If
    it can be read in only one, an impossible position is read as it stands, so that
    :func:`~minesweeper.analyze` can say what is wrong with it.

    >>> from minesweeper.formats import parse_position
    >>> print(parse_position("3x2x1\n01H\n01F"))
    01H
    01F
    >>> print(parse_position(".1@\n.1@", mines=1, symbols={".": "zero", "@": "hidden"}))
    01H
    01H

    Args:
        text: The grid, with or without a ``WIDTHxHEIGHTxMINES`` header; a Metasweeper file;
            an analysis link of JSMinesweeper; or a game id of Tatham's Mines, which gives its
            start, opened.
        mines: The mine total, flagged ones included. It is needed if the text does not give it.
        dialect: One of ``DIALECTS``, to say which program's symbols these are.
        symbols: The meaning of any symbols: ``"hidden"``, ``"zero"``, ``"flag"``, ``"known"`` (a
            known mine), ``"mine"`` (shown after the game, and read as hidden), ``"exploded"`` or a
            number. It overrides the dialect.

    Returns:
        The position. Its rules have no first-click protection.

    Raises:
        FormatError: If the text is broken or ambiguous. The message names the line and the cause.
        MissingTotalError: If neither the text nor ``mines`` gives the total.
    """
    table = table_of(text, "position", dialect, symbols)
    if code := code_in(table):
        position = _position_in(code)
        if mines not in (None, position.rules.mines):
            raise FormatError(f"the code gives a mine total of {position.rules.mines}, not {mines}")
        return position
    reading = only_reading(table, lambda each: _objection(_position_of(each, text)), mines)
    return _position_of(reading, text)


def read_position(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    mines: int | None = None,
    dialect: str | None = None,
    symbols: Mapping[Any, str | int] | None = None,
) -> Position:
    r"""Read a position from a file, as :func:`parse_position` does from text.

    >>> import io
    >>> from minesweeper.formats import read_position
    >>> read_position(io.BytesIO(b"3x2x1\r\n01H\r\n01F\r\n")).flags
    frozenset({(1, 2)})

    Args:
        source: A path or a binary stream.
        mines: The mine total, if the file does not give it.
        dialect: One of ``DIALECTS``.
        symbols: The meaning of any symbols.

    Raises:
        FormatError: If the file is broken, ambiguous or too large.
        OSError: If it cannot be read.
    """
    return parse_position(decode(read_bytes(source)), mines=mines, dialect=dialect, symbols=symbols)


def parse_fragment(
    text: str,
    *,
    edges: Iterable[str] = (),
    density: float | Fraction = 0.2,
    dialect: str | None = None,
    symbols: Mapping[Any, str | int] | None = None,
) -> Fragment:
    r"""Read a piece of a board, or a whole one with no mine total, from text.

    >>> from minesweeper.formats import parse_fragment
    >>> print(parse_fragment("1 1 ?\n? ? ?", edges=["top", "left"]))
    11H
    HHH

    Args:
        text: A grid or a link, as for :func:`parse_position`. Any mine total in it is not used.
        edges: The sides where the board really ends: ``"top"``, ``"left"``, ``"bottom"`` or
            ``"right"``.
        density: The chance of a mine in a cell of which nothing is known.
        dialect: One of ``DIALECTS``, to say which program's symbols these are.
        symbols: The meaning of any symbols, as for :func:`parse_position`.

    Raises:
        FormatError: If the text is broken or ambiguous. The message names the line and the cause.
    """
    sides = [edges] if isinstance(edges, str) else list(edges)

    def fragment_of(shown: Position) -> Fragment:
        size, known = (shown.rules.rows, shown.rules.cols), shown.known_mines | shown.exploded
        return Fragment(
            *size,
            shown.numbers(),
            flags=shown.flags,
            known_mines=known,
            edges=sides,
            density=density,
        )

    table = table_of(text, "fragment", dialect, symbols)
    if code := code_in(table):
        return fragment_of(_position_in(code))
    reading = only_reading(table, lambda each: _objection(fragment_of(_position_of(each, text))))
    return fragment_of(_position_of(reading, text))


def read_fragment(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    edges: Iterable[str] = (),
    density: float | Fraction = 0.2,
    dialect: str | None = None,
    symbols: Mapping[Any, str | int] | None = None,
) -> Fragment:
    r"""Read a fragment from a file, as :func:`parse_fragment` does from text.

    >>> import io
    >>> from minesweeper.formats import read_fragment
    >>> read_fragment(io.BytesIO(b"11H\r\nHHF\r\n"), edges=["top"]).flags
    frozenset({(1, 2)})

    Args:
        source: A path or a binary stream.
        edges: The sides where the board really ends.
        density: The chance of a mine in a cell of which nothing is known.
        dialect: One of ``DIALECTS``.
        symbols: The meaning of any symbols.

    Raises:
        FormatError: If the file is broken, ambiguous or too large.
        OSError: If it cannot be read.
    """
    text = decode(read_bytes(source))
    return parse_fragment(text, edges=edges, density=density, dialect=dialect, symbols=symbols)


def format_position(position: Position) -> str:
    r"""Return the text of a ``.mine`` file.

    The format has no first-click rule, and a mine that went off is written as a hidden cell. Known
    mines are written as flags, and listed on a last line that other programs ignore.

    >>> from minesweeper.formats import format_position, parse_position
    >>> format_position(parse_position("0 1 ?\n0 1 ?", mines=1))
    '3x2x1\n01H\n01H\n'
    """
    check_position(position)
    rules, known = position.rules, sorted(position.known_mines)
    rows = str(position).translate(str.maketrans("XK", "HF"))
    note = f"{_KNOWN_NOTE} {', '.join(map(str, known))}\n" if known else ""
    return f"{rules.cols}x{rules.rows}x{rules.mines}\n{rows}\n{note}"


def _position_of(reading: Reading, text: str) -> Position:
    """Return a reading's position, in which the flags that a note names are known mines."""
    rows = [list(row) for row in reading.rows]
    note = re.search(f"{_KNOWN_NOTE}.*", text)
    for row, col in re.findall(r"\((\d{1,9}), (\d{1,9})\)", note[0] if note else ""):
        if int(row) >= len(rows) or rows[int(row)][int(col) :][:1] != ["F"]:
            raise FormatError(
                f"the MSG: line has a known mine at ({row}, {col}), but no F is there"
            )
        rows[int(row)][int(col)] = "K"
    return position_from_rows(rules_of(reading.rows, reading.total or 0), map("".join, rows))


def _objection(position: Position | Fragment) -> str | None:
    try:
        analyze(position, budget=_BUDGET)
    except ContradictionError as error:
        return str(error)
    except TooComplexError:
        pass
    return None


def _position_in(code: str) -> Position:
    if analysis := query_of(code).get("analysis"):
        return _parse_analysis_link(analysis)
    if not isinstance(puzzle := parse_layout_code(code), Puzzle):
        raise FormatError(
            "this code holds a layout with no start, not a position: read it as a board"
        )
    game = Game.from_board(puzzle.board)
    game.reveal(puzzle.start)
    return game.position


def _parse_analysis_link(code: str) -> Position:
    """Return the position that follows ``analysis=`` in a link of JSMinesweeper."""
    if stray := re.search("[^a-zA-Z0-9]", code):
        raise FormatError(f"{quote(stray[0])} has no place in an analysis link: copy it again")
    if len(code) <= 8:
        raise FormatError("the analysis link is cut short: copy it again")
    cols, rows, mines = (_number(part, _BASE_62) for part in (code[:2], code[2:4], code[4:8]))
    with located("the analysis link"):
        rules = Rules(rows=rows, cols=cols, mines=mines, first_click=FirstClick.UNPROTECTED)
    symbols = dict(zip(rules.cells(), _expanded(code[8:], rules), strict=True))
    numbers = {cell: int(symbol) for cell, symbol in symbols.items() if symbol.isdigit()}
    for mine in (cell for cell, symbol in symbols.items() if symbol in "FI"):
        for cell in numbers.keys() & rules.neighbors(mine):
            numbers[cell] += 1  # The link has each number less these mines, for longer runs.
    with located("the analysis link"):
        return Position(rules, numbers, flags=[cell for cell in symbols if symbols[cell] in "FO"])


def _number(text: str, alphabet: str) -> int:
    """Read a number whose digits are the alphabet's characters, the high one first."""
    return sum(alphabet.index(digit) * len(alphabet) ** i for i, digit in enumerate(reversed(text)))


def _expanded(code: str, rules: Rules) -> str:
    """Return a symbol for each cell, from the runs of an analysis link."""
    runs = []
    for symbol, group in groupby(code, key=_SYMBOL_OF.__getitem__):
        written, own = "".join(group), _RUN_DIGITS[symbol]
        # Twenty digits are more than any board in any base, so the rest need no arithmetic.
        runs.append((symbol, len(written) if len(own) == 1 else _number(written[:20], own)))
    if sum(length for _, length in runs) != rules.rows * rules.cols:
        raise FormatError(
            f"the analysis link's cells do not fill its {rules.cols}x{rules.rows} board: "
            "copy it again"
        )
    return "".join(symbol * length for symbol, length in runs)
