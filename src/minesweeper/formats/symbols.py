"""What each symbol of a pasted grid may mean."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from itertools import product
from typing import NamedTuple

import attrs

from minesweeper.core.rules import MAX_SIDE
from minesweeper.errors import FormatError
from minesweeper.formats.files import Line, check_length, is_binary, tidy
from minesweeper.wording import listed, quote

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


# Room for the largest board, with its cells quoted and its rows spaced out.
_MAX_LINES = _MAX_LINE_LENGTH = 10 * MAX_SIDE
_MAX_CHARACTERS = 3_000_000

_COLOR = re.compile(r"\x1b\[[0-9;]*m")
_EMOJI_STYLE = re.compile("[\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}\u20e3]")
_FENCE_OR_NOTE = re.compile(r"(```|~~~\w|MSG:|sep=).*|~~~")

_ROW_OF_LIST = re.compile(r"""\[([^\[\]]*)\]|["']([^"'\n]*)["']""")
_LIST_OF_ROWS = re.compile(
    r"""(?mx)
    ^\ {0,80}(?:[a-zA-Z_][\w. ]{0,40}[=:]\ ?)?(?:[\w.]{1,20}\()?        # board = np.array(
    \[\s*(?P<rows>
        (?:\[[^\[\]]*\][\s,]*)+                                         # [0, 1], [0, 1]
        | (?:["'](?!None|null)[^"'\n]{2,}["'][\s,]*)+                   # "01", "01"
    )\]
    (?:,\s*dtype=[^)\n]*)?\)?;?\ *$
    """
)
_ONE_LIST = re.compile(r"\[([^\[\]]*)\],?")


def plain(text: str) -> str:
    """Return a text with emoji digits and full-width characters as their ordinary twins."""
    return unicodedata.normalize("NFKC", _EMOJI_STYLE.sub("", text))


def lines_of(text: str) -> list[Line]:
    """Return the lines of a checked text."""
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
    if all(line.text.startswith(">") for line in lines if line.text.strip()):
        lines = [Line(number, line[1:].removeprefix(" ")) for number, line in lines]  # A quotation.
    for line in (lines := _unpacked(lines)):
        if len(line.text) > _MAX_LINE_LENGTH:
            raise FormatError(f"line {line.number} is too long for a row of {MAX_SIDE:,} cells")
    return [line for line in lines if not _FENCE_OR_NOTE.fullmatch(line.text.strip())]


def checked(text: str) -> str:
    """Return a text in plain characters, and refuse one that is too large or is something else."""
    if not isinstance(text, str):
        raise TypeError(
            f"a grid is parsed from text, not {type(text).__name__}"
            + ": for rows of numbers, use Position.from_grid" * isinstance(text, list)
        )
    check_length(len(text))
    text = _COLOR.sub("", tidy(text))
    if is_binary(text):
        raise FormatError("this is binary data, not a grid of text")
    if re.match(r'\s*\{\s*"', text):
        raise FormatError("this is JSON, such as a saved game, not a grid of text")
    if len(text) > _MAX_CHARACTERS or text.count("\n") > _MAX_LINES:
        raise FormatError(f"the text is too long to be a board of up to {MAX_SIDE:,} cells a side")
    return plain(text)


def _unpacked(lines: list[Line]) -> list[Line]:
    """Give each row of a list, as Python, NumPy or JSON writes it, a line of its own."""
    text = "\n".join(line.text for line in lines)
    found = _LIST_OF_ROWS.search(text)
    if found is None:
        lists = [(line, _ONE_LIST.fullmatch(line.text.strip())) for line in lines]
        return [Line(line.number, _items(row[1])) if row else line for line, row in lists]
    first, last = (text.count("\n", 0, end) for end in found.span())
    rows, number, seen = [], 1, 0
    for row in _ROW_OF_LIST.finditer(text, *found.span("rows")):
        number, seen = number + text.count("\n", seen, row.start()), row.start()
        rows.append(Line(number, _items(row[1]) if row[2] is None else row[2]))
    return lines[:first] + rows + lines[last + 1 :]


def _items(row: str) -> str:
    """Return the items of a list between bars, with whole floats such as ``1.0`` as integers."""
    items = row.strip().removesuffix(",").split(",") if "," in row else _words(row)
    bare = (re.sub(r"(?<=\d)\.0*$", "", item.strip().strip("'\"")) for item in items)
    return f"|{'|'.join(bare)}|"


def _words(row: str) -> list[str]:
    return re.findall(r"""'[^']*'|"[^"]*"|\S+""", row)


# A meaning is a digit, or one of these. A mine that is shown after the game is a hidden cell.
HIDDEN, FLAG, MINE, EXPLODED, ZERO = "hidden", "flag", "mine", "exploded", "0"
_DIGITS = {digit: digit for digit in "012345678"}
_BY_NAME = _DIGITS | {name: name for name in (HIDDEN, FLAG, MINE, EXPLODED)}
_BY_NAME |= {"zero": ZERO, "h": HIDDEN, "f": FLAG}


def _key(**symbols: Iterable[str]) -> dict[str, str]:
    return {symbol: _BY_NAME[name] for name, group in symbols.items() for symbol in group}


OWN_DIALECT = "minesweeper-kit"
_ODDS = [f"{percent}%" for percent in range(1, 100)]
DIALECTS = {
    "mine": _key(hidden="Hh?Mm", flag="Ff"),
    "minesolve": _key(hidden=".xX?", zero=BLANK),
    "minesweepr": _key(hidden="x", zero=".", flag="*"),
    "codingame": _key(hidden="?", zero="."),
    "tatham": _key(hidden="?", zero="-", flag="*"),
    "ms-toollib": _key(hidden=["10", "12"], flag=["11"]),
    OWN_DIALECT: _key(hidden=[*"H#SM", *_ODDS], zero=".", flag="F!", mine="*", exploded="X"),
}

_SQUARES = "■□▪▫◻◼◽◾▢▓▒░█⬛⬜🔲🔳🟥🟧🟨🟩🟦🟪🟫"
_ZERO_OR_HIDDEN = frozenset(BLANK + ".-_·•" + _SQUARES)
_COMMON = _key(
    hidden=[*"Hh?xX#UMm❓❔", "None", "null", "nan", "NaN", "-1"],
    flag="Ff*!🚩⚑⚐",
    mine="💣",
    exploded="💥",
)


def has_zero_and_hidden(symbols: Set[str]) -> bool:
    """Return whether both have a symbol, so that a dash or an empty cell can be neither."""
    return ZERO in symbols and not symbols.isdisjoint([*"Hh?x#.U" + _SQUARES, "None", "null"])


@attrs.frozen
class Legend:
    """What the caller has said of the symbols."""

    dialect: str | None = None
    given: Mapping[str, str] = attrs.field(factory=dict)

    @classmethod
    def of(cls, dialect: str | None, symbols: Mapping[object, object] | None) -> "Legend":
        """Check the caller's arguments."""
        if dialect is not None and dialect not in DIALECTS:
            raise FormatError(f"there is no dialect {quote(dialect)}: use {listed(DIALECTS, 'or')}")
        if not isinstance(symbols, Mapping | None):
            raise TypeError("symbols maps each symbol to its meaning, as in {'.': 'zero'}")
        given = {}
        for key, meaning in (symbols or {}).items():
            symbol = plain(str(key)).strip() or BLANK
            if not set(symbol).isdisjoint(",;|/\"'`()[]"):
                raise FormatError(f"{quote(symbol)} sets cells apart, so it cannot stand for one")
            if str(meaning).lower() not in _BY_NAME:
                raise FormatError(
                    f"{quote(symbol)} cannot mean {quote(meaning)}: use hidden, zero, flag, mine, "
                    "exploded or a number from 0 to 8"
                )
            given[symbol] = _BY_NAME[str(meaning).lower()]
        return cls(dialect, given)

    @property
    def has_blank_zeros(self) -> bool:
        """Whether a space is known to be a zero."""
        return (DIALECTS.get(self.dialect or "", {}) | dict(self.given)).get(BLANK) == ZERO

    def is_long_symbol(self, text: str) -> bool:
        """Return whether several characters stand for one cell, and cannot be a row of them."""
        return text in self.given or text in _ODDS or (text in _COMMON and text.isalpha())


class Key(NamedTuple):
    """A meaning for each symbol of a table."""

    meanings: dict[str, str]
    certain: bool
    """Whether it holds even if it gives an impossible position."""
    dialect: str | None = None


def keys_for(table: Table, legend: Legend) -> list[Key]:
    """Return each set of meanings that the table's symbols may have.

    Raises:
        FormatError: If there is none. The message names a symbol at fault.
    """
    known = _DIGITS | DIALECTS.get(legend.dialect or "", {}) | dict(legend.given)
    settled = {symbol: known[symbol] for symbol in table.symbols if symbol in known}
    unsettled = sorted(table.symbols - known.keys())
    if not unsettled:
        return [Key(settled, certain=True)]
    if legend.dialect:
        symbol = min(unsettled, key=table.place_of)
        raise _stranger(table, symbol, f"is not a cell in the {legend.dialect} dialect")
    dialects = _dialects_that_fit(table, settled)
    keys = [key for key in dialects if key.dialect != OWN_DIALECT] + _mixed(unsettled, settled)
    # The library's symbols for a lost game mean something else to other programs.
    if not keys or table.own or not table.symbols.isdisjoint("F!"):
        keys += [key for key in dialects if key.dialect == OWN_DIALECT]
    if not keys and legend.given:
        keys = _mixed(unsettled, settled, beside=legend.given)
    if table.spaces_as_zeros:
        keys = [key for key in keys if key.meanings.get(BLANK, ZERO) == ZERO]
    if not keys:
        raise _fault(table, unsettled, settled)
    return keys


def _dialects_that_fit(table: Table, settled: dict[str, str]) -> list[Key]:
    keys = []
    for name, dialect in DIALECTS.items():
        meanings = {symbol: (_DIGITS | dialect).get(symbol, "") for symbol in table.symbols}
        fits = all(meanings.values()) and settled.items() <= meanings.items()
        if fits and not (table.gaps and BLANK in meanings):
            # With nothing hidden, its symbol for zero is more likely another's for hidden.
            guess = _has_stand_in_zero(meanings) and HIDDEN not in meanings.values()
            keys.append(Key(meanings, certain=name == OWN_DIALECT or not guess, dialect=name))
    return keys


def _mixed(unsettled: list[str], settled: dict[str, str], beside: Iterable[str] = ()) -> list[Key]:
    """Return the ways to give symbols their common meanings, with no two meaning the same."""
    choices = [_common_meanings(symbol) for symbol in unsettled]
    if sum(len(each) > 1 for each in choices) > 2:
        return []
    rivals = {symbol: meaning for symbol, meaning in settled.items() if symbol not in beside}
    options = [dict(zip(unsettled, meanings, strict=True)) for meanings in product(*choices)]
    options = [option for option in options if not _twins(rivals | option, option)]
    return [
        Key(settled | option, certain=len(options) == 1 and not _has_stand_in_zero(option))
        for option in options
    ]


def _common_meanings(symbol: str) -> list[str]:
    if symbol in _ZERO_OR_HIDDEN:
        return [HIDDEN, ZERO]
    return [_COMMON[symbol]] if symbol in _COMMON else []


def _twins(meanings: dict[str, str], among: Iterable[str]) -> list[str]:
    """Return the symbols that share their meaning with another."""
    return [
        symbol
        for symbol in among
        if any(m == meanings[symbol] and s.lower() != symbol.lower() for s, m in meanings.items())
    ]


def _has_stand_in_zero(meanings: dict[str, str]) -> bool:
    return any(meaning == ZERO != symbol for symbol, meaning in meanings.items())


def _fault(table: Table, unsettled: list[str], settled: dict[str, str]) -> FormatError:
    if unknown := [symbol for symbol in unsettled if not _common_meanings(symbol)]:
        return _stranger(table, min(unknown, key=table.place_of), "is not a cell")
    if BLANK in unsettled:
        return _stranger(table, BLANK, "")
    likeliest = {symbol: _common_meanings(symbol)[0] for symbol in unsettled}
    cells = [cell for row in table.rows for cell in row.cells]
    rarest = min(_twins(settled | likeliest, unsettled), key=cells.count)
    twin = next(
        s for s, m in (settled | likeliest).items() if m == likeliest[rarest] and s != rarest
    )
    return _stranger(table, rarest, f"is not a cell that goes with {quote(twin)}")


def _stranger(table: Table, symbol: str, fault: str) -> FormatError:
    line, cell = table.place_of(symbol)
    if symbol == BLANK:
        fault = f"cell {cell} is empty"
    elif len(symbol) > 1:
        fault = f"cell {cell} is {quote(symbol)}, which {fault}"
    else:
        fault = f"{quote(symbol)} {fault}"
    if re.fullmatch(r".|-?\d\d?|[^\W\d]+", symbol):
        advice = "write H for a hidden cell, F for a flag and 0 for a zero, or "
        return FormatError(
            f"line {line}: {fault}: {advice}{how_to_say(symbol, _COMMON.get(symbol))}"
        )
    return FormatError(
        f"line {line}: {fault}: write one symbol for each cell, and lay out every line alike"
    )


def how_to_say(symbol: str, meaning: str | None) -> str:
    """Return the advice to state a symbol's meaning, with this meaning as the example."""
    name, shown = {ZERO: "zero", FLAG: FLAG}.get(meaning or "", HIDDEN), quote(symbol)
    return f"say what it means, as in symbols={{{shown}: '{name}'}} or --{name}=\"{shown[1:-1]}\""
