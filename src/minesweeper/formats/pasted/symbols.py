"""Stage 5: what each symbol may mean."""

import re
from collections.abc import Iterable, Mapping, Set
from itertools import product
from typing import NamedTuple

import attrs

from minesweeper.errors import FormatError
from minesweeper.formats.files import quote
from minesweeper.formats.pasted.lines import plain
from minesweeper.formats.pasted.parts import BLANK, Table
from minesweeper.helpers.wording import listed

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
