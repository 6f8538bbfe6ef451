"""Stage 6: choosing among the ways in which its text can be read."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs

from minesweeper.analysis.odds import analyze
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position
from minesweeper.core.rules import FirstClick, Rules
from minesweeper.errors import ContradictionError, FormatError, TooComplexError
from minesweeper.formats.files import located, quote
from minesweeper.formats.pasted.cells import check_shape
from minesweeper.formats.pasted.parts import BLANK, Header, Table
from minesweeper.formats.pasted.symbols import (
    EXPLODED,
    FLAG,
    HIDDEN,
    MINE,
    OWN_DIALECT,
    ZERO,
    Key,
    Legend,
    how_to_say,
    keys_for,
)
from minesweeper.helpers.wording import listed

# A wrong reading nearly always fails at once. One that is too hard to count is taken as possible.
_BUDGET = 300_000


@attrs.frozen(slots=False)
class Reading:
    """One way to read a text: its cells, what their symbols mean, and the rules that result."""

    table: Table
    key: Key
    rules: Rules

    @cached_property
    def _symbols(self) -> dict[Cell, str]:
        rows = enumerate(self.table.rows)
        return {(row, col): symbol for row, (_, cells) in rows for col, symbol in enumerate(cells)}

    def _cells(self, meaning: str) -> list[Cell]:
        meanings = self.key.meanings
        return [cell for cell, symbol in self._symbols.items() if meanings[symbol] == meaning]

    @cached_property
    def position(self) -> Position:
        """The position that it gives."""
        values = {s: int(meaning) for s, meaning in self.key.meanings.items() if meaning.isdigit()}
        numbers = {cell: values[s] for cell, s in self._symbols.items() if s in values}
        return Position(
            self.rules, numbers, flags=self._cells(FLAG), exploded=self._cells(EXPLODED)
        )

    def breaks_an_opening(self, symbol: str) -> bool:
        """Return whether a symbol's meaning puts a covered cell beside a zero, which opens it."""
        opposite = {ZERO: HIDDEN, HIDDEN: ZERO, FLAG: ZERO}.get(self.key.meanings.get(symbol, ""))
        others = set(self._cells(opposite)) if opposite else set()
        return bool(others) and any(
            shown == symbol and not others.isdisjoint(self.rules.neighbors(cell))
            for cell, shown in self._symbols.items()
        )

    @cached_property
    def objection(self) -> str | None:
        """Why this is not a possible position, or None if it is one."""
        if self.breaks_an_opening(BLANK):
            return "a zero would touch a hidden cell"
        if self.key.meanings.get("*") == MINE and not self._shows_every_mine():
            return "the mines that it shows do not add up to the total"
        try:
            safes = analyze(self.position, budget=_BUDGET).safes
        except ContradictionError as error:
            return str(error)
        except TooComplexError:
            safes = frozenset()
        return "no move could have set off those mines" if self._is_a_false_loss(safes) else None

    @property
    def is_plausible(self) -> bool:
        """Whether it is possible, or might be if some blanks within its frame are padding."""
        return not (self.breaks_an_opening(BLANK) if self.table.block.bordered else self.objection)

    def _shows_every_mine(self) -> bool:
        return sum(symbol in "*FX" for symbol in self._symbols.values()) == self.rules.mines

    def _is_a_false_loss(self, safes: frozenset[Cell]) -> bool:
        """A game is lost on mines, within the reach of one chord, while a safe cell is hidden."""
        exploded = self.position.exploded
        return bool(exploded) and not (
            safes.isdisjoint(exploded)
            and all(max(axis) - min(axis) <= 2 for axis in zip(*exploded, strict=True))
            and len(exploded) <= self.rules.mines < len(self.position.hidden)
        )

    @property
    def rank(self) -> tuple[bool, bool]:
        """Of two readings that both hold, one with a lower rank wins."""
        table = self.table
        as_printed = table.own and self.key.dialect == OWN_DIALECT
        # Where dots alone are hidden, a blank is a zero: minesolve has no other way to write one.
        keeps_blanks = table.symbols - set("12345678") == {".", BLANK} and not table.gaps
        return table.block.last_resort, not (as_printed or keeps_blanks)


def readings_of(table: Table, legend: Legend, mines: int | None) -> Iterator[Reading]:
    """Yield a table with each set of meanings that its symbols may have."""
    if table.symbols == {"*", "."} and legend == Legend() and not table.own:
        raise FormatError(
            "a grid of * and . is a layout of mines, not a position: read it as a board"
        )
    keys = keys_for(table, legend)
    check_shape(table)
    header = table.block.header
    with located(f"line {header.number}" if header else "the mine total"):
        rules = Rules(
            rows=len(table.rows),
            cols=len(table.rows[0].cells),
            mines=_mine_total(header, mines),
            first_click=FirstClick.UNPROTECTED,
        )
    readings = [Reading(table, key, rules) for key in keys]
    for symbol in _only_in_outer_lines(table, legend):
        if all(reading.breaks_an_opening(symbol) for reading in readings):
            raise FormatError(
                f"line {table.place_of(symbol)[0]}: {quote(symbol)} may be a frame or cells: "
                "remove it, or start with a header that gives the size"
            )
    yield from readings


def _mine_total(header: Header | None, given: int | None) -> int:
    """Return the total that the header or the caller gives. They must agree."""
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


def _only_in_outer_lines(table: Table, legend: Legend) -> Iterator[str]:
    """Yield each symbol that may be a frame: it fills some outer rows or columns, and no more."""
    if legend.dialect or table.block.width or table.block.row_labels:
        return
    for symbol in sorted(table.symbols & set("-_*#.") - legend.given.keys()):
        rows = [row.cells for row in table.rows]
        inner_rows = _inside(rows, symbol)
        inner_columns = _inside(list(zip(*inner_rows, strict=True)), symbol)
        if not any(symbol in column for column in inner_columns):
            yield symbol


def _inside(lines: Sequence[Sequence[str]], symbol: str) -> list[Sequence[str]]:
    """Return the lines without the first and the last, where those are nothing but a symbol."""
    ends = (0, len(lines) - 1)
    return [line for i, line in enumerate(lines) if i not in ends or set(line) != {symbol}]


def only_position(readings: list[Reading]) -> Position:
    """Return the one position that the text can be.

    If no reading is a possible position, one that needed no guess is taken as it stands.
    """
    first = readings[0]
    plain = all(r.position == first.position and not r.table.doubt for r in readings)
    if plain and any(reading.key.certain for reading in readings):
        return first.position  # Most texts need no analysis.
    held = [reading for reading in readings if reading.objection is None] or [
        reading for reading in readings if reading.key.certain and not reading.table.doubt
    ]
    if not held:
        raise _impossible(first)
    for reading in readings:
        if reading.table.doubt and reading.is_plausible:
            raise FormatError(reading.table.doubt)
    best = min(reading.rank for reading in held)
    held = [reading for reading in held if reading.rank == best]
    if rival := next((r for r in held if r.position != held[0].position), None):
        raise _ambiguous(held[0], rival, held)
    return held[0].position


def _impossible(reading: Reading) -> FormatError:
    table, meanings = reading.table, reading.key.meanings
    if table.doubt:
        return FormatError(table.doubt)
    guessed = (s for s in sorted(meanings) if not s.isdigit())
    symbol = max(guessed, key=lambda s: (meanings[s] == ZERO, meanings[s] == HIDDEN))
    line, cell = table.place_of(symbol)
    place = f"cell {cell} is empty" if symbol == BLANK else f"{quote(symbol)} may be zero or hidden"
    return FormatError(
        f"line {line}: {place}, and no reading is a possible position ({reading.objection}): "
        f"correct the grid or the total, or {how_to_say(symbol, meanings[symbol])}"
    )


def _ambiguous(one: Reading, other: Reading, all_held: list[Reading]) -> FormatError:
    meanings = one.key.meanings
    differing = [
        s for s in sorted(meanings) if other.key.meanings.get(s, meanings[s]) != meanings[s]
    ]
    if one.table.rows != other.table.rows or not differing:
        sizes = [f"{reading.rules.cols}x{reading.rules.rows}" for reading in (one, other)]
        return FormatError(
            f"line {min(one.table.rows[0].number, other.table.rows[0].number)}: the grid may be "
            f"{sizes[0]} or {sizes[1]}: start with a header that gives the size and the total, "
            f"such as {sizes[0]}x{one.rules.mines}"
        )
    symbol = min(differing, key=one.table.place_of)
    both = [r.key.meanings[symbol].replace(ZERO, "zero") for r in (one, other)]
    dialects = list(dict.fromkeys(r.key.dialect for r in all_held if r.key.dialect))
    return FormatError(
        f"line {one.table.place_of(symbol)[0]}: {quote(symbol)} can be read as {both[0]} or as "
        f"{both[1]}: {how_to_say(symbol, ZERO if 'zero' in both else HIDDEN)}"
        + (f", or name the dialect, {listed(dialects, 'or')}" if dialects else "")
    )
