"""RAWVF, the text form of a replay: a header, a board and events."""

import re
from collections.abc import Iterator
from itertools import chain

from minesweeper.core.board import Board
from minesweeper.core.position import Status
from minesweeper.core.rules import check_size
from minesweeper.errors import FormatError, located
from minesweeper.formats.boards import mines_in
from minesweeper.formats.files import Line
from minesweeper.formats.replays.recording import (
    OFF_THE_BOARD,
    ButtonEvent,
    Recording,
    check_event_count,
)
from minesweeper.wording import plural, quote

_MAX_HEADER_LINES = 1_000
_MAX_LINES = 2_000_000  # More than a file of real events has within the size limit.
_MAX_LINE_LENGTH = 10_000
_KEY = re.compile(r"([^:]+):(.*)")
_KEYS_READ = ("width", "height", "mines", "squaresize", "marks", "player", "status")
_SYNONYMS = {"questionmarks": "marks"}
_SWITCHES = dict.fromkeys(["on", "1", "true", "yes"], True) | dict.fromkeys(
    ["off", "0", "false", "no", ""], False
)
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
_ENDING = re.compile(rf"(?:{_TIME} )?(won|win|lost|loss|boom)")
_STATUSES = dict.fromkeys(["won", "win"], Status.WON) | dict.fromkeys(
    ["lost", "loss", "boom"], Status.LOST
)


def parse_rawvf(text: str) -> Recording:
    """Read the layout and the button events. The ``Board:`` and ``Events:`` lines may be absent."""
    if text.count("\n") > _MAX_LINES:
        raise FormatError(f"the text has over {_MAX_LINES:,} lines, which is too long for a replay")
    check_event_count(sum(text.count(f" {code} ") for code in _CODE.split("|")))  # A quick look.
    header, lines = _read_header(_lines_of(text))
    board = _read_board(header, lines)
    square = _whole_number(header, "SquareSize") if "squaresize" in header else 16
    if square == 0:
        raise FormatError(f"line {header['squaresize'].number}: SquareSize cannot be 0")
    values = {key: line.text for key, line in header.items()}
    status = _STATUSES.get(values.get("status", "").lower())
    events = []
    for number, line in lines:
        words = " ".join(line.lower().split())
        if _MOVE.fullmatch(words):
            continue
        if match := _BUTTON.fullmatch(words):
            events.append(_button_event(match, square, number))
            check_event_count(len(events))
        elif match := _ENDING.fullmatch(words):
            status = _STATUSES[match[1]]
        elif _ROW.fullmatch(words) and not events:
            raise FormatError(f"line {number}: the board has more rows than Height, {board.rows}")
        elif words == "board:" or words.startswith("width:"):
            raise FormatError(f"line {number} starts a second replay: give one at a time")
        elif _MEANT_AS_BUTTON.search(words):
            raise FormatError(
                f"line {number}: {quote(line)} is not a mouse event, such as 0.64 lc 3 3 (43 35)"
            )
    return Recording(
        board=board,
        events=events,
        question_marks=_has_question_marks(header),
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
    return _SYNONYMS.get(key, key)


def _has_question_marks(header: dict[str, Line]) -> bool:
    number, value = header.get("marks", Line(0, "off"))
    if value.lower() not in _SWITCHES:
        raise FormatError(f"line {number}: question marks are on or off, not {quote(value)}")
    return _SWITCHES[value.lower()]


def _whole_number(header: dict[str, Line], key: str) -> int:
    if key.lower() not in header:
        raise FormatError(f"the header has no {key} line")
    number, value = header[key.lower()]
    if not re.fullmatch(r"[0-9]{1,9}", value):
        raise FormatError(f"line {number}: {key} is {quote(value)}, not a whole number in range")
    return int(value)


def _read_board(header: dict[str, Line], lines: Iterator[Line]) -> Board:
    cols, rows, count = (_whole_number(header, key) for key in ("Width", "Height", "Mines"))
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
    if len(mines := mines_in(grid)) != count:
        raise FormatError(
            f"line {header['mines'].number}: Mines is {count}, but the board has {len(mines)}"
        )
    return Board(rows=rows, cols=cols, mines=mines)


def _button_event(match: re.Match[str], square: int, number: int) -> ButtonEvent:
    time, code, col, row, x, y = match.groups()
    if x is not None and (col is None or min(int(x), int(y)) < 0):
        cell = int(y) // square, int(x) // square
    elif x is not None:
        cell = int(row) - 1, int(col) - 1  # These hold even where SquareSize was left out.
    elif code == "mt":
        cell = OFF_THE_BOARD
    else:
        raise FormatError(f"line {number}: the mouse event lacks its (X Y)")
    return ButtonEvent(float(time.replace(",", ".")), code, cell)
