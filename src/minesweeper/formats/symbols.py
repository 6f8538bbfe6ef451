"""What the symbols of a pasted grid mean, and the choice of its one reading.

A meaning is the character that a :class:`Position` or a :class:`Board` prints for it, and a
*key* maps symbols to meanings. :func:`only_reading` is the place to start.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice, pairwise, product
from typing import Any

import attrs
from attrs import evolve

from minesweeper.core import Board, Cell, FirstClick, Rules
from minesweeper.errors import FormatError, MissingTotalError, located
from minesweeper.formats.files import Line, is_binary, tidy
from minesweeper.formats.grid_text import BLANK, STAGES, TOO_LONG, Header, Kind, Table
from minesweeper.wording import listed, plural, quote

Key = dict[str, str]
HIDDEN, ZERO, FLAG, KNOWN, EXPLODED, MINE, SAFE = "H0FKX*."
_MAX_CHARACTERS = 8_000_000  # Room for the largest board as indented JSON.
_DIGITS = {digit: digit for digit in "012345678"}
_NAMES = {"hidden": HIDDEN, "zero": ZERO, "flag": FLAG, "known": KNOWN, "exploded": EXPLODED}
_NAMES |= {"mine": MINE, "safe": SAFE}


def _key(**symbols: Iterable[str]) -> Key:
    return {symbol: _NAMES[name] for name, group in symbols.items() for symbol in group}


_OWN = "minesweeper-kit"
_ODDS = [f"{percent}%" for percent in range(1, 100)]
DIALECTS = {
    "mine": _key(hidden="Hh?Mm", flag="Ff"),
    "minesolve": _key(hidden=".xX?", zero=BLANK),
    "minesweepr": _key(hidden="x", zero=".", flag="*"),
    "codingame": _key(hidden="?", zero="."),
    "tatham": _key(hidden="?", zero="-", flag="*"),
    "ms-toollib": _key(hidden=["10", "12"], flag=["11"]),
    _OWN: _key(hidden=[*"H#SM", *_ODDS], zero=".", flag="F!", known="K", mine="*", exploded="X"),
}
_METASWEEPER = _key(hidden="U?⬜❓", flag="F#🚩❌", mine="*@💣", exploded="X💥")
_SQUARES = "■□▪▫◻◼◽◾▢▓▒░█⬛⬜🔲🔳🟥🟧🟨🟩🟦🟪🟫"
_ZERO_OR_HIDDEN = frozenset(BLANK + ".-_·•" + _SQUARES)
_COMMON = _key(
    hidden=[*"Hh?xX#UMm❓❔", "None", "null", "nan", "NaN", "-1"],
    flag="Ff*!🚩⚑⚐",
    known="K",
    mine="💣",
    exploded="💥",
)
_LAYOUT_ADVICE = "write * for a mine and . for a safe cell"
_SURE_MINES = [*"*💣", "True", "true"]
_IN_LAYOUTS = _key(
    mine=[*_SURE_MINES, *"MmXx#Bb@9", "-1"],
    safe=[*_ZERO_OR_HIDDEN, *"EeOo", "False", "false", "None", "null"],
)


@attrs.frozen(slots=False)
class Reading:
    """One way to read a text: a table, and a meaning for each of its symbols."""

    table: Table
    meanings: Key
    dialect: str | None = None
    guessed: bool = False  # Drop it unless it is a possible position.
    total: int | None = None

    @cached_property
    def rows(self) -> list[str]:
        """The rows as the library prints them. In a position, a mine on show is a hidden cell."""
        rows = ["".join(map(self.meanings.__getitem__, row)) for row in self.table.cells]
        return rows if self.table.kind == "board" else [row.replace(MINE, HIDDEN) for row in rows]

    @cached_property
    def board(self) -> Board:
        """The board that it gives, if a board is being read."""
        return Board(rows=len(self.rows), cols=len(self.rows[0]), mines=mines_in(self.rows))

    def count(self, *meanings: str) -> int:
        """Return how many cells have one of these meanings."""
        symbols = [symbol for symbol, meaning in self.meanings.items() if meaning in meanings]
        return sum(row.count(symbol) for row in self.table.cells for symbol in symbols)

    @cached_property
    def has_unopened_blank(self) -> bool:
        """Whether it takes blanks for zeros, though a zero then touches a hidden cell."""
        return self.meanings.get(BLANK) == ZERO and self.has_unopened_zero

    @property
    def has_unopened_zero(self) -> bool:
        """Whether a zero touches a hidden cell, which a game would have opened."""
        width = len(self.rows[0])
        gap = f"(?:.{{{width - 1},{width + 1}}})?"  # To the next cell, or to the three below.
        return bool(re.search(f"(?s)0{gap}H|H{gap}0", "\n".join(self.rows)))


def table_of(
    text: str, kind: Kind, dialect: str | None, symbols: Mapping[Any, Any] | None
) -> Table:
    """Check the caller's arguments, and return the text as a table that is not yet cut up."""
    if not isinstance(text, str):
        advice = ": for rows of numbers, use Position.from_grid" * isinstance(text, list)
        raise TypeError(f"a grid is parsed from text, not {type(text).__name__}{advice}")
    if dialect is not None and dialect not in DIALECTS:
        raise FormatError(f"there is no dialect {quote(dialect)}: use {listed(DIALECTS, 'or')}")
    if not isinstance(symbols, Mapping | None):
        raise TypeError("symbols maps each symbol to its meaning, as in {'.': 'zero'}")
    given = dict(DIALECTS.get(dialect or "", {}))
    for key, name in (symbols or {}).items():
        symbol = _plain(str(key)).strip() or BLANK
        if not set(symbol).isdisjoint(",;|/\"'`()[]"):
            raise FormatError(f"{quote(symbol)} sets cells apart, so it cannot stand for one")
        given[symbol] = _meaning_named(str(name), symbol, kind)
    text = _plain(text)
    if is_binary(text):
        raise FormatError("this is binary data, not a grid of text")
    if re.match(r'\s*\{\s*"[^"]*"\s*:', text):
        raise FormatError("this is JSON, such as a saved game, not a grid of text")
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
    return Table(kind=kind, given=given, dialect=dialect, lines=lines)


def _plain(text: str) -> str:
    """Return a text with no colours, and with emoji digits and wide characters as ordinary ones."""
    text = re.sub("\x1b\\[[0-9;]*m|[\ufe0e\ufe0f\u20e3]", "", tidy(text))
    if len(text) > _MAX_CHARACTERS or text.count("\n") > _MAX_CHARACTERS // 20:
        raise FormatError(TOO_LONG)
    return unicodedata.normalize("NFKC", text)


def _meaning_named(name: str, symbol: str, kind: Kind) -> str:
    meaning = (_NAMES | _DIGITS | {"h": HIDDEN, "f": FLAG}).get(name.lower())
    if meaning is None or meaning == (FLAG if kind == "board" else SAFE):
        names = "hidden, zero, flag, mine, known, exploded or a number from 0 to 8"
        names = "mine or safe" if kind == "board" else names
        raise FormatError(f"{quote(symbol)} cannot mean {quote(name)}: use {names}")
    if kind == "board":
        return MINE if meaning in (MINE, KNOWN, EXPLODED) else SAFE
    return meaning


def only_reading(
    table: Table, objection: Callable[[Reading], str | None], mines: int | None = None
) -> Reading:
    """Return the one way to read a table's text.

    Of several, the only one that is a possible position is taken: ``objection`` says why no mines
    fit a reading. If none is possible, one that needed no guess is returned as it stands, so that
    an analysis can name the clues that clash. ``mines`` is the total that the caller gives.
    """
    readings = _readings(table, mines)
    _raise_first(each.table.refusal for each in readings)
    sure = [x for x in readings if not (x.guessed or x.table.doubt or x.has_unopened_blank)]
    if sure and not _rival_in(readings) and not any(each.table.doubt for each in readings):
        return sure[0]  # Most texts need no analysis.
    objections = [_unplayable(each) or objection(each) for each in readings]
    kept = [each for each, why in zip(readings, objections, strict=True) if why is None] or sure
    if not kept:
        doubt = None if readings[0].table.blank else readings[0].table.doubt
        raise FormatError(doubt or _impossible(readings[0], objections[0]))
    # A text that is laid out as the library prints one has the library's symbols, if they fit.
    kept = [each for each in kept if each.table.own and each.dialect == _OWN] or kept
    _raise_first(each.table.doubt for each in kept)
    if rival := _rival_in(kept):
        raise FormatError(_ambiguous(kept[0], rival, kept))
    return kept[0]


def _raise_first(messages: Iterable[str | None]) -> None:
    if message := next(filter(None, messages), None):
        raise FormatError(message)


def _rival_in(readings: list[Reading]) -> Reading | None:
    """Return a reading that comes out differently from the first."""
    first = readings[0]
    return next((x for x in readings if (x.rows, x.total) != (first.rows, first.total)), None)


def _readings(table: Table, mines: int | None) -> list[Reading]:
    """Run the stages. If no table passes them all, raise the fault of the one that got furthest."""
    section = _section_of(table)
    stages: list[Any] = [*STAGES[-1:]] if section else [*STAGES]  # A section is cut up already.
    stages.append(_board_readings if table.kind == "board" else _position_readings)
    stages.append(partial(_with_total, mines=mines))
    found: list[Any] = [section or table]
    faults = [(False, -1, FormatError("the columns do not line up: lay out every line alike"))]
    for depth, stage in enumerate(stages):
        inputs, found = found, []
        for each in inputs:
            try:
                found.extend(stage(each))
            except FormatError as fault:
                # The fault of a guessed table may lie in the guess, and not in the text.
                is_in_text = isinstance(fault, MissingTotalError) or not each.guessed
                faults.append((is_in_text, depth, fault))
    if not found:
        raise max(faults, key=lambda fault: fault[:2])[2]
    return found


def _section_of(table: Table) -> Table | None:
    """Return the section that holds the position or the board, if the text is Metasweeper's."""
    lines = [Line(n, t.strip()) for n, t in table.lines if t.strip(" \t`") and t[:2] != "# "]
    starts = [index for index, line in enumerate(lines) if line.text in ("[real]", "[view]")]
    if not starts:
        return None
    name = "[real]" if table.kind == "board" else "[view]"
    sections = pairwise([*starts, len(lines)])
    wanted = [lines[a + 1 : b] for a, b in sections if lines[a].text == name and b > a + 1]
    if len(wanted) != 1:
        raise FormatError(f"a Metasweeper file needs one {name} section to hold a {table.kind}")
    fields = dict(re.findall(r"(?m)^(\w+) *: *(\d{1,9})$", "\n".join(x.text for x in lines)))
    if missing := [key for key in ("columns", "rows", "mines") if key not in fields]:
        raise FormatError(f"the Metasweeper file has no line such as '{missing[0]}: 9'")
    [rows], counts = wanted, [int(fields[key]) for key in ("columns", "rows", "mines")]
    given = table.given if table.kind == "board" else _METASWEEPER | dict(table.given)
    header, cells = Header(rows[0].number - 1, *counts), [list(line.text) for line in rows]
    return evolve(table, lines=rows, cells=cells, header=header, given=given)


def _position_readings(table: Table) -> Iterator[Reading]:
    """Yield a position's table with each key that fits its symbols."""
    symbols = table.symbols
    if symbols - {BLANK} == {"*", "."} and not (table.given or table.own):
        raise FormatError(
            "a grid of * and . is a layout of mines, not a position: read it as a board"
        )
    known = _DIGITS | {BLANK: ZERO} if table.blank == ZERO else _DIGITS
    settled = {s: meaning for s, meaning in (known | dict(table.given)).items() if s in symbols}
    unsettled = sorted(symbols - settled.keys())
    if not unsettled:
        yield Reading(table, settled, guessed=table.guessed)
        return
    if table.dialect:
        raise _symbol_error(table, unsettled, f"is not a cell in the {table.dialect} dialect")
    dialects, common = _fitting_dialects(symbols, settled), _common_keys(unsettled, settled)
    own = dialects.pop(_OWN, None)
    if not (common or dialects or own):  # The caller's symbols may share a meaning with the others.
        undeclared = {s: meaning for s, meaning in settled.items() if s not in table.given}
        common = _common_keys(unsettled, undeclared)
    keys = [*dialects.items(), *((None, settled | key) for key in common)]
    # The library's X and * mean other things elsewhere, so they need a sign that it wrote them.
    if own and (table.own or not keys or not symbols.isdisjoint("F!K")):
        keys.append((_OWN, own))
    if not keys:
        raise _no_key_error(table, unsettled, settled)
    for dialect, key in keys:
        is_guess = len(common) > 1 or any(key[symbol] == ZERO for symbol in unsettled)
        is_printed = table.own and dialect == _OWN
        yield Reading(table, key, dialect, guessed=table.guessed or (is_guess and not is_printed))


def _fitting_dialects(symbols: Iterable[str], settled: Key) -> dict[str, Key]:
    """Return the key of each dialect that has all the symbols, and only one for zero among them."""
    fitting = {}
    for name, dialect in DIALECTS.items():
        key = {symbol: (_DIGITS | dialect).get(symbol, "") for symbol in symbols}
        if all(key.values()) and settled.items() <= key.items() and [*key.values()].count(ZERO) < 2:
            fitting[name] = key
    return fitting


def _common_keys(symbols: list[str], settled: Key) -> list[Key]:
    """Return each way to give symbols their common meanings, with no meaning used twice."""
    # Only hidden and zero are there to choose from, so over four choices must repeat a meaning.
    choices = islice(product(*map(_common_meanings, symbols)), 4)
    keys = [dict(zip(symbols, meanings, strict=True)) for meanings in choices]
    return [key for key in keys if not _synonyms(settled | key, key)]


def _common_meanings(symbol: str) -> list[str]:
    if symbol in _ZERO_OR_HIDDEN:
        return [HIDDEN, ZERO]
    return [_COMMON[symbol]] if symbol in _COMMON else []


def _synonyms(key: Key, among: Iterable[str]) -> list[str]:
    """Return the symbols that share their meaning with another."""
    return [a for a in among if any(key[a] == key[b] and a.lower() != b.lower() for b in key)]


def _board_readings(table: Table) -> Iterator[Reading]:
    """Yield a board's table with its meanings. Any numbers beside the mines must count them."""
    known = _IN_LAYOUTS | dict(table.given)
    key = {symbol: known.get(symbol, symbol) for symbol in table.symbols}
    if unknown := [s for s in key if key[s] not in (MINE, SAFE) and s not in _DIGITS]:
        raise _symbol_error(table, unknown, "is not a cell of a layout")
    if MINE not in {*key.values(), *table.given.values()} and {*key.values()} <= {SAFE, *"01"}:
        key = {symbol: MINE if meaning == "1" else meaning for symbol, meaning in key.items()}
    safe = {symbol: SAFE if meaning == ZERO else meaning for symbol, meaning in key.items()}
    free = {symbol: safe[symbol] for symbol in key if symbol not in table.given}
    if synonyms := sorted(_synonyms(free, free)):
        odd = [symbol for symbol in synonyms if symbol not in "*.0"] or synonyms
        raise _symbol_error(
            table, odd, f"is unclear, with {listed(map(quote, synonyms))} in one layout"
        )
    shown = set().union(*table.cells)
    if all(free.get(symbol) == MINE for symbol in shown) and shown.isdisjoint(_SURE_MINES):
        raise _symbol_error(table, shown, "may be a mine or a safe cell")
    reading = Reading(table, {symbol: MINE if key[symbol] == MINE else SAFE for symbol in key})
    if not {*safe.values()} <= {MINE, SAFE}:
        _check_numbers(table, key, reading.board)
    yield reading


def _check_numbers(table: Table, key: Key, board: Board) -> None:
    for row, col in product(range(board.rows), range(board.cols)):
        symbol, count = table.cells[row][col], board.number((row, col))
        if key[symbol].replace(SAFE, ZERO) not in (MINE, str(count)):
            raise FormatError(
                f"line {table.lines[row].number}: cell {col + 1} is {quote(symbol)}, but touches "
                f"{plural(count, 'mine')}: {_LAYOUT_ADVICE}"
            )


def mines_in(rows: Sequence[Sequence[str]]) -> list[Cell]:
    """Return the cells of a grid of text that hold a ``*``."""
    return [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == MINE]


def _with_total(reading: Reading, mines: int | None) -> Iterator[Reading]:
    """Yield a reading with its mine total, on which the header and the caller must agree."""
    table = reading.table
    number, _, _, stated = table.header
    total = {"position": mines, "fragment": None, "board": reading.count(MINE)}[table.kind]
    if None not in (stated, total) and stated != total:
        raise FormatError(f"line {number}: the header gives a mine total of {stated}, not {total}")
    if table.kind == "position":
        if (total := stated if total is None else total) is None:
            raise MissingTotalError(
                "the mine total is missing: start with a header such as 30x16x99, "
                "or give it apart (--mines)"
            )
        with located(f"line {number}" if number else "the mine total"):
            rules_of(reading.rows, total)
    yield evolve(reading, table=_doubting_a_frame(reading), total=total)


def _doubting_a_frame(reading: Reading) -> Table:
    """Return a reading's table, with a doubt if one symbol rings it in a way that no game would."""
    table, cells = reading.table, reading.table.cells
    ring = {*cells[0], *cells[-1], *(row[end] for row in cells for end in (0, -1))}
    if table.kind == "board" or table.width or len(ring) > 1 or ring == table.symbols:
        return table
    if reading.rows[0][0] != FLAG and not (ring <= set("#.-_") and reading.has_unopened_zero):
        return table
    doubt = (
        f"line {table.lines[0].number}: {quote(min(ring))} may be a frame or cells: remove it, or "
        f"start with a header that gives the size, such as {table.size}"
    )
    return evolve(table, doubt=doubt)


def rules_of(rows: Sequence[str], mines: int) -> Rules:
    """Return the rules of a position that is read from text, which has no first-click rule."""
    return Rules(rows=len(rows), cols=len(rows[0]), mines=mines, first_click=FirstClick.UNPROTECTED)


def _unplayable(reading: Reading) -> str | None:
    """Say why no game could come to look like this, whatever the numbers allow."""
    if reading.has_unopened_blank:
        return "a zero would touch a hidden cell"
    if reading.dialect == _OWN and "*" in reading.meanings and reading.total is not None:
        flags = sum(row.count("F") for row in reading.table.cells)  # A wrong one is written as !.
        if reading.count(MINE, KNOWN, EXPLODED) + flags != reading.total:
            return "the mines that it shows do not add up to the total"
    rows = reading.rows
    hit = [(r, found.start()) for r, row in enumerate(rows) for found in re.finditer(EXPLODED, row)]
    if any(max(axis) - min(axis) > 2 for axis in zip(*hit, strict=True)):
        return "no chord could have set off those mines"
    if hit and reading.count(HIDDEN, FLAG, MINE, KNOWN, EXPLODED) == reading.total:
        return "the game was won before a mine could go off"
    return None


def _no_key_error(table: Table, unsettled: list[str], settled: Key) -> FormatError:
    if unknown := [symbol for symbol in unsettled if not _common_meanings(symbol)]:
        return _symbol_error(table, unknown, "is not a cell")
    likeliest = settled | {symbol: _common_meanings(symbol)[0] for symbol in unsettled}
    synonyms = _synonyms(likeliest, unsettled) or unsettled
    rarest = min(synonyms, key=lambda symbol: sum(row.count(symbol) for row in table.cells))
    synonym = next((s for s in likeliest if likeliest[s] == likeliest[rarest] and s != rarest), "0")
    return _symbol_error(table, [rarest], f"is not a cell that goes with {quote(synonym)}")


def _symbol_error(table: Table, symbols: Iterable[str], fault: str) -> FormatError:
    """Return the error for the first of some symbols that have no meaning."""
    symbol = min(symbols, key=table.place_of)
    line, cell = table.place_of(symbol)
    subject = quote(symbol) if len(symbol) == 1 else f"cell {cell} is {quote(symbol)}, which"
    fault = f"cell {cell} is empty" if symbol == BLANK else f"{subject} {fault}"
    if not re.fullmatch(r".|-?\d\d?|[^\W\d]+", symbol):
        advice = "write one symbol for each cell, and lay out every line alike"
    elif table.kind == "board":
        advice = f"{_LAYOUT_ADVICE}, or give symbols={{{quote(symbol)}: 'mine'}} or 'safe'"
    else:
        advice = "write H for a hidden cell, F for a flag and 0 for a zero, or "
        advice += _how_to_say(symbol, _COMMON.get(symbol))
    return FormatError(f"line {line}: {fault}: {advice}")


def _how_to_say(symbol: str, meaning: str | None) -> str:
    name, shown = {ZERO: "zero", FLAG: "flag"}.get(meaning or "", "hidden"), quote(symbol)
    return f"say what it means, as in symbols={{{shown}: '{name}'}} or --{name}=\"{shown[1:-1]}\""


def _impossible(reading: Reading, objection: str | None) -> str:
    table, key = reading.table, reading.meanings
    advice = f"start with a header that gives the size, such as {table.size}"
    place = f"line {table.lines[0].number}: an outer line may be labels, a header or clues"
    for symbol in sorted(table.symbols & _ZERO_OR_HIDDEN, key=lambda s: key[s] == ZERO)[-1:]:
        line, cell = table.place_of(symbol)
        place = f"line {line}: cell {cell} is {'empty' if symbol == BLANK else quote(symbol)}"
        advice = _how_to_say(symbol, key[symbol])
    return (
        f"{place}, and no reading is a possible position ({objection}): "
        f"correct the grid or the total, or {advice}"
    )


def _ambiguous(one: Reading, other: Reading, readings: list[Reading]) -> str:
    differing = [s for s in one.table.symbols if other.meanings.get(s) != one.meanings[s]]
    if one.table.cells != other.table.cells or not differing:
        line = min(one.table.lines[0].number, other.table.lines[0].number)
        if one.table.size == other.table.size:
            return f"line {line}: blank cells may be missing on either side: write them as symbols"
        return (
            f"line {line}: the grid may be {one.table.size} or {other.table.size}: write a symbol "
            "in every cell, or start with a header that gives the size"
        )
    symbol = min(differing, key=one.table.place_of)
    names = {meaning: name for name, meaning in _NAMES.items()}
    both = [each.meanings[symbol] for each in (one, other)]
    dialects = list(dict.fromkeys(each.dialect for each in readings if each.dialect))
    return (
        f"line {one.table.place_of(symbol)[0]}: {quote(symbol)} can be read as {names[both[0]]} or "
        f"as {names[both[1]]}: {_how_to_say(symbol, ZERO if ZERO in both else both[0])}"
        + (f", or name the dialect, {listed(dialects, 'or')}" if dialects else "")
    )
