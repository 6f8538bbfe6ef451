"""RAWVF, the text form of a replay: a header, a board and the events of the mouse buttons.

The binary formats hold the same, so their readers return a :class:`Recording` too.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import attrs

from minesweeper.core import Board, Cell, Status
from minesweeper.core.rules import MAX_CELLS, check_size
from minesweeper.errors import FormatError, located
from minesweeper.formats.files import Line
from minesweeper.formats.symbols import mines_in
from minesweeper.wording import plural, quote

MAX_BUTTON_EVENTS = 2 * MAX_CELLS
"""A press and a release on each cell of the largest board."""

OFF_THE_BOARD = (-1, -1)

_MAX_HEADER_LINES = 1_000
_MAX_LINES = 2_000_000  # More than a file of real events has within the size limit.
_MAX_LINE_LENGTH = 10_000
_KEY = re.compile(r"([^:]+):(.*)")
# With any of these on, the same clicks open or flag other cells.
_OTHER_RULES = ("Autoflag", "Lawnmower", "ElmarTechnique", "NonoMouse", "SuperFlag")
_KEYS_READ = {"width", "height", "mines", "squaresize", "marks", "superclick", "lives"}
_KEYS_READ |= {"program", "player", "mode", "status", *map(str.lower, _OTHER_RULES)}
_CLASSIC_MODES = ("classic", "density", "normal", "standard")
_USUAL_SQUARE, _SQUARES = 16, range(5, 256)
_CLICKS_COMPARED = 200
_ON, _OFF = ("on", "1", "true", "yes"), ("off", "0", "false", "no", "")
_ROW = re.compile(r"[0*]+")

_TIME = r"-?\d{1,9}(?:[.,]\d{1,9})?"
_NUMBER = r"(-?\d{1,9})"
_CODE = r"lc|lr|rc|rr|mc|mr|sc|mt"
_HELD = r"\([lrm ,]*\)"  # The buttons that are down, which the presses have told already.
_PLACE = rf"(?: {_NUMBER} {_NUMBER})?(?: ?\( ?{_NUMBER} {_NUMBER} ?\))?"
_BUTTON = re.compile(rf"({_TIME}) ({_CODE}){_PLACE}(?: ?{_HELD})?", re.ASCII)
_MOVE = re.compile(rf"{_TIME} mv[^a-z]*(?:{_HELD})?", re.ASCII)
# Any other line is a note, unless it has the look of a button event that went wrong.
_MEANT_AS_BUTTON = re.compile(rf"\b(?:{_CODE})\b|^{_TIME} (?!mv).*\(-?\d+ -?\d+\)")
_STATUSES = dict.fromkeys(["won", "win"], Status.WON)
_STATUSES |= dict.fromkeys(["lost", "loss", "boom"], Status.LOST)
_ENDING = re.compile(rf"(?:{_TIME} )?({'|'.join(_STATUSES)})")


class ButtonEvent(NamedTuple):
    """A press or a release, by its RAWVF or EVF code. The cell may be off the board."""

    time: float
    code: str
    cell: Cell


@attrs.frozen(kw_only=True)
class Recording:
    """A replay as its file has it, before it is played."""

    board: Board
    events: list[ButtonEvent]
    player: str
    question_marks: bool
    marks_in_doubt: bool = False
    """Whether the format's writers disagree on how to say that question marks are on."""
    left_chords: bool = False
    """Whether a left click on a number chords."""
    openings_clear_flags: bool = False
    """Whether a cascade opens the flagged cells in its way."""
    mode: str = ""
    status: Status | None = None
    """How the file says that the game ended, if it does."""


def collect(events: Iterable[ButtonEvent]) -> list[ButtonEvent]:
    """Return the events as a list, and stop as soon as they prove too many."""
    found = list(islice(events, MAX_BUTTON_EVENTS + 1))
    check_event_count(len(found))
    return found


def check_event_count(count: int) -> None:
    """Refuse a replay past the limit."""
    if count > MAX_BUTTON_EVENTS:
        raise FormatError(
            f"the replay has too many moves: the limit is {MAX_BUTTON_EVENTS:,} presses and "
            "releases of the buttons"
        )


class _Click(NamedTuple):
    """A button's line. Its ``place`` is its row and column, counted from 0 or from 1."""

    time: float
    code: str
    place: Cell | None
    pixel: tuple[int, int]  # Down, then across.


def parse_rawvf(text: str) -> Recording:
    """Read the layout and the button events. The ``Board:`` and ``Events:`` lines may be absent."""
    if text.count("\n") > _MAX_LINES:
        raise FormatError(f"the text has over {_MAX_LINES:,} lines, which is too long for a replay")
    check_event_count(sum(text.count(f" {code} ") for code in _CODE.split("|")))  # Fails early.
    header, lines = _read_header(_lines_of(text))
    board = _read_board(header, lines)
    _check_rules(header)
    values = {key: line.text for key, line in header.items()}
    status = _STATUSES.get(values.get("status", "").lower())
    clicks = []
    for number, line in lines:
        words = " ".join(line.lower().split())
        if _MOVE.fullmatch(words):
            continue
        if match := _BUTTON.fullmatch(words):
            clicks.append(_click(match, number))
            check_event_count(len(clicks))
        elif match := _ENDING.fullmatch(words):
            status = _STATUSES[match[1]]
        elif _ROW.fullmatch(words) and not clicks:
            raise FormatError(f"line {number}: the board has more rows than Height, {board.rows}")
        elif words == "board:" or words.startswith("width:"):
            raise FormatError(f"line {number} starts a second replay: give one at a time")
        elif _MEANT_AS_BUTTON.search(words):
            raise FormatError(
                f"line {number}: {quote(line)} is not a mouse event, such as 0.64 lc 3 3 (43 35)"
            )
    mode = values.get("mode", "")
    return Recording(
        board=board,
        events=_events(clicks, header),
        question_marks=_is_on(header, "Marks"),
        left_chords=_is_on(header, "SuperClick"),
        openings_clear_flags=values.get("program", "").lower().startswith("llamasweeper"),
        mode="" if mode.lower() in _CLASSIC_MODES else mode,
        player=values.get("player", ""),
        status=status,
    )


def _lines_of(text: str) -> Iterator[Line]:
    """Yield the lines that are not blank, one at a time, so that a bad file fails early."""
    number, seen = 1, 0
    for match in re.finditer(r"\S.*", text):
        number += text.count("\n", seen, match.start())
        seen = match.start()
        if len(match[0]) > _MAX_LINE_LENGTH:
            raise FormatError(f"line {number} is too long for a replay")
        yield Line(number, match[0].rstrip())


def _read_header(lines: Iterator[Line]) -> tuple[dict[str, Line], Iterator[Line]]:
    """Return the values that matter, by lower-case key, and the lines from the board on."""
    header: dict[str, Line] = {}
    for _, line in zip(range(_MAX_HEADER_LINES), lines, strict=False):
        if line.text.lower() == "board:":
            return header, lines
        if _ROW.fullmatch(line.text) and "width" in header:
            return header, chain([line], lines)
        if (match := _KEY.fullmatch(line.text)) and (key := _key_of(match[1])) in _KEYS_READ:
            value = match[2].strip()
            if header.setdefault(key, Line(line.number, value)).text.lower() != value.lower():
                raise FormatError(f"line {line.number} gives {quote(match[1])} a second value")
    if "width" in header:
        raise FormatError("the replay has no board: expected rows of 0 and * after the header")
    raise FormatError("this is not a replay or a saved game: expected RAWVF, AVF, RMV, EVF or JSON")


def _key_of(name: str) -> str:
    key = re.sub(r"[\s_]", "", name.lower())
    return "marks" if key == "questionmarks" else key


def _is_on(header: dict[str, Line], key: str) -> bool:
    number, value = header.get(key.lower(), Line(0, "off"))
    if value.lower() not in _ON + _OFF:
        raise FormatError(f"line {number}: {key} is on or off, not {quote(value)}")
    return value.lower() in _ON


def _check_rules(header: dict[str, Line]) -> None:
    used = [key for key in _OTHER_RULES if _is_on(header, key)]
    if "lives" in header and header["lives"].text not in ("", "0", "1"):
        used.append("Lives")
    if used:
        number = header[used[0].lower()].number
        raise FormatError(f"line {number}: a game with {used[0]} is played by other rules")


def _whole_number(header: dict[str, Line], key: str) -> int:
    if key.lower() not in header:
        raise FormatError(f"the header has no {key} line")
    number, value = header[key.lower()]
    if not re.fullmatch(r"[0-9]{1,9}", value):
        raise FormatError(f"line {number}: {key} is {quote(value)}, not a whole number in range")
    return int(value)


def _read_board(header: dict[str, Line], lines: Iterator[Line]) -> Board:
    cols, rows = _whole_number(header, "Width"), _whole_number(header, "Height")
    with located(f"line {header['width'].number}"):
        check_size(rows, cols)
    grid = []
    for row, (number, text) in zip(range(rows), lines, strict=False):
        if not _ROW.fullmatch(text):
            raise FormatError(
                f"line {number}: {quote(text)} is not row {row + 1} of {rows} of the board, "
                "which has 0 for a safe cell and * for a mine"
            )
        if len(text) != cols:
            raise FormatError(f"line {number} has {plural(len(text), 'cell')}, but Width is {cols}")
        grid.append(text)
    if len(grid) < rows:
        raise FormatError(f"the file ends after {plural(len(grid), 'row')}, but Height is {rows}")
    mines = mines_in(grid)
    if "mines" in header and (count := _whole_number(header, "Mines")) != len(mines):
        raise FormatError(
            f"line {header['mines'].number}: Mines is {count}, but the board has {len(mines)}"
        )
    return Board(rows=rows, cols=cols, mines=mines)


def _click(match: re.Match[str], number: int) -> _Click:
    time, code, col, row, x, y = match.groups()
    if x is None and code != "mt":
        raise FormatError(f"line {number}: the mouse event lacks its (X Y)")
    pixel = OFF_THE_BOARD if x is None else (int(y), int(x))
    place = None if col is None or min(pixel) < 0 else (int(row), int(col))
    return _Click(float(time.replace(",", ".")), code, place, pixel)


def _events(clicks: list[_Click], header: dict[str, Line]) -> list[ButtonEvent]:
    """Find each click's cell by its pixels, since programs count rows from 0 or from 1."""
    if "squaresize" not in header:
        square, first = _USUAL_SQUARE, _first_row_number(clicks)
    elif square := _whole_number(header, "SquareSize"):
        first = None
    else:
        raise FormatError(f"line {header['squaresize'].number}: SquareSize cannot be 0")

    def cell(click: _Click) -> Cell:
        if first is None or click.place is None:
            return click.pixel[0] // square, click.pixel[1] // square
        return click.place[0] - first, click.place[1] - first

    return [ButtonEvent(click.time, click.code, cell(click)) for click in clicks]


def _first_row_number(clicks: list[_Click]) -> int | None:
    """Return whether rows count from 0 or 1, if they show that cells are not of the usual size."""
    placed = list(islice(((c.place, c.pixel) for c in clicks if c.place), _CLICKS_COMPARED))

    def fitting(square: int, first: int) -> int:
        return sum(at == (y // square + first, x // square + first) for at, (y, x) in placed)

    usual = max(fitting(_USUAL_SQUARE, 0), fitting(_USUAL_SQUARE, 1))
    if usual == len(placed):
        return None
    from_0, from_1 = (max(fitting(square, first) for square in _SQUARES) for first in (0, 1))
    if max(from_0, from_1) <= max(usual, len(placed) / 2):
        return None
    if from_0 == from_1:
        raise FormatError(
            "the cells are not 16 pixels wide, and their rows and columns may count from 0 or "
            "from 1: add a SquareSize line"
        )
    return int(from_1 > from_0)
