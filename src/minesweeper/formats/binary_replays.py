"""The binary replays: AVF, RMV and EVF."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from minesweeper.core import Board, Cell, Status
from minesweeper.errors import FormatError
from minesweeper.formats.boards import board_of
from minesweeper.formats.files import decode
from minesweeper.formats.rawvf import OFF_THE_BOARD, ButtonEvent, Recording, collect

# EVF and RMV number their game modes alike. "Density" is a classic game on a custom board.
_CLASSIC_MODES, _RECURSIVE_MODES = (0, 3), range(11, 17)
_MODES = {
    1: "UPK",
    2: "cheat",
    4: "Win7",
    5: "competitive solvable (no-guess)",
    6: "strong solvable (no-guess)",
    7: "weak solvable (forgiving)",
    8: "to be solvable (forgiving)",
    9: "strong guessable (no-guess, forgiving)",
    10: "weak guessable (forgiving)",
}


class _Cursor:
    """A place in a file's bytes. Numbers are big-endian, and no read passes the end."""

    def __init__(self, data: bytes, kind: str) -> None:
        self.data, self.kind = data, kind
        self.offset = 0

    def take(self, size: int) -> bytes:
        """Return the next bytes."""
        start, self.offset = self.offset, self.offset + size
        if self.offset > len(self.data):
            raise self.cut_off()
        return self.data[start : self.offset]

    def number(self, size: int = 1) -> int:
        """Return the next unsigned integer."""
        return int.from_bytes(self.take(size), "big")

    def unpack(self, layout: str) -> tuple[Any, ...]:
        """Return the next fields, laid out as for :mod:`struct`."""
        layout = ">" + layout
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def pairs(self, count: int) -> list[tuple[int, int]]:
        """Return the next pairs of bytes."""
        return list(struct.iter_unpack("BB", self.take(2 * count)))

    def until(self, end: bytes) -> bytes:
        """Return the bytes before the next ``end``, and step over that too."""
        found = self.data.find(end, self.offset)
        if found < 0:
            raise self.cut_off()
        return self.take(found - self.offset + len(end))[: -len(end)]

    def cut_off(self) -> FormatError:
        """Return the error for a file that ends too soon."""
        return FormatError(f"the {self.kind} file is cut off, or is not {self.kind}")

    def damaged(self, cause: str) -> FormatError:
        """Return the error for a field that cannot be right."""
        return FormatError(f"the {self.kind} file is damaged near byte {self.offset:,}: {cause}")


def _name(data: bytes, *, is_utf8: bool = False) -> str:
    """Return a player's name. Unless declared UTF-8, it may be in the code page of any machine."""
    data = data.partition(b"\0")[0]
    return data.decode(errors="replace") if is_utf8 else decode(data)


def _mode(number: int) -> str:
    """Name a game mode, and refuse one in which the same clicks would open other cells."""
    if number in _RECURSIVE_MODES:
        raise FormatError("the game has recursive chords or flags, which are other rules")
    return "" if number in _CLASSIC_MODES else _MODES.get(number, f"number {number}")


# AVF, from Minesweeper Arbiter. It has no specification; minesweeper-rawvf documents it.
# The parts are the level, the mines, the game's details in square brackets, the mouse events and a
# footer of text. Runs of check bytes, of no fixed length, lie between them.

_AVF_LEVELS = {3: (8, 8, 10), 4: (16, 16, 40), 5: (16, 30, 99)}
_AVF_CUSTOM = 6
_AVF_SQUARE = 16

# The question-mark setting, a length and the start of the details. A check byte can be "[" too.
_DETAILS = re.compile(rb"([\x11\x7f]).\[[0-3]\|", re.DOTALL)
_MARKS_ON = b"\x11"
_DETAILS_WITHIN = 2**18  # Even after the most mines.

_EVENT_SIZE = 8
_AVF_MOVE = 1
_AVF_BUTTONS = {3: "lc", 5: "lr", 21: "lr", 11: "sc"} | {9: "rc", 17: "rr", 145: "rr"}
_AVF_BUTTONS |= {33: "mc", 65: "mr", 193: "mr"}
_AVF_CODES = bytes([_AVF_MOVE, *_AVF_BUTTONS])
_MAX_CHECK_BYTES = 32
_NOTES = (b"RealTime:", b"Skin:")


def is_avf(data: bytes) -> bool:
    """Return whether the bytes begin as AVF does."""
    has_level = len(data) > 5 and data[5] in (*_AVF_LEVELS, _AVF_CUSTOM)
    return has_level and _DETAILS.search(data, 0, _DETAILS_WITHIN) is not None


def parse_avf(data: bytes) -> Recording:
    """Read the layout and the button events. AVF does not record the result."""
    file = _Cursor(data, "AVF")
    (level,) = file.unpack("5xB")
    if level == _AVF_CUSTOM:
        last_col, last_row, count = file.unpack("BBH")
        rows, cols = last_row + 1, last_col + 1
    elif level in _AVF_LEVELS:
        rows, cols, count = _AVF_LEVELS[level]
    else:
        raise file.damaged(f"there is no level {level}")
    mines = [(row - 1, col - 1) for row, col in file.pairs(count)]
    details = _DETAILS.search(data, file.offset)
    if details is None:
        raise file.cut_off()
    file.offset = details.end()
    file.until(b"]")
    file.offset = _first_avf_event(file)
    return Recording(
        board=board_of(rows, cols, mines, "the AVF board"),
        events=collect(_avf_events(file)),
        player=_avf_player(file),
        question_marks=details[1] == _MARKS_ON,
    )


def _first_avf_event(file: _Cursor) -> int:
    """Find where the events begin, which is with one in the game's first second.

    If that is at x = 256 or more, the check byte before it looks like an event too. Only from the
    true start does every eighth byte go on being an event's code.
    """
    data = file.data

    def is_in_first_second(start: int) -> bool:
        return data[start + 2 : start + _EVENT_SIZE : 4] == b"\1\0"

    def run_of_codes(start: int) -> int:
        codes = data[start::_EVENT_SIZE]
        return len(codes) - len(codes.lstrip(_AVF_CODES))

    starts = list(filter(is_in_first_second, range(file.offset, file.offset + _MAX_CHECK_BYTES)))
    if not starts:
        raise file.cut_off()
    return max(reversed(starts), key=run_of_codes)


def _avf_events(file: _Cursor) -> Iterator[ButtonEvent]:
    """Yield the buttons. Seconds count from 1, and a 0 there ends the list."""
    while True:
        code, x_high, s_low, x_low, hundredths, y_high, s_high, y_low = file.take(_EVENT_SIZE)
        if s_high == s_low == 0:
            return
        if code in _AVF_BUTTONS:
            time = 256 * s_high + s_low - 1 + hundredths / 100
            x, y = 256 * x_high + x_low, 256 * y_high + y_low
            yield ButtonEvent(time, _AVF_BUTTONS[code], (y // _AVF_SQUARE, x // _AVF_SQUARE))
        elif code != _AVF_MOVE:
            raise file.damaged(f"there is no event {code}")


def _avf_player(file: _Cursor) -> str:
    """Read the footer: a checksum, then lines with any notes, the player and the program."""
    file.until(b"cs=")
    file.take(17)
    lines = file.data[file.offset :].rstrip().rsplit(b"\r", 2)
    if len(lines) < 2 or lines[-2].startswith(_NOTES):
        raise file.cut_off()
    return _name(lines[-2])


# RMV 1 and 2, from Viennasweeper.

_RMV_SIGNATURE = b"*rmv"
_RMV_BUTTONS = {2: "lc", 3: "lr", 4: "rc", 5: "rr", 6: "mc", 7: "mr"}
_ENDINGS = {15: Status.LOST, 16: Status.WON, 17: None}
# A run of the other events: a change of clock, a mouse move, a short one, a change to a cell.
# Its length is capped because the matcher takes memory for each repeat.
_OTHER_EVENTS = re.compile(
    rb"(?:\x00.{4}|\x01.{8}|[\x1c\x09-\x0e\x12-\x1b].{2}){1,1000}", re.DOTALL
)


def is_rmv(data: bytes) -> bool:
    """Return whether the bytes begin as RMV does."""
    return data.startswith(_RMV_SIGNATURE)


def parse_rmv(data: bytes) -> Recording:
    """Read the layout, the button events and the result."""
    file = _Cursor(data, "RMV")
    signature, version = file.unpack("4sH")
    if signature != _RMV_SIGNATURE:
        raise file.damaged("it does not begin with *rmv")
    if version == 1:
        result_size, program_size, preflags_size, property_count = file.unpack("4xHH4xHH6x")
        file.take(result_size + program_size)
    elif version == 2:
        program_size, preflags_size, property_count = file.unpack("6xH4xHH8x")
        file.take(program_size)
    else:
        raise FormatError(f"this is RMV version {version}, and only 1 and 2 can be read")
    names = [file.take(file.number()) for _ in range(file.number(2))]
    cols, rows = file.unpack("4xBB")
    board = board_of(rows, cols, _rmv_cells(file), "the RMV board")
    preflags = _rmv_cells(file) if preflags_size else []
    properties = file.take(property_count)
    marks, _, mode, _, utf8_in_version_1, _, square = properties[:7].ljust(7, b"\0")
    if version == 1:
        square, corner = 16, (12, 56)  # It measures from the corner of the window.
    else:
        corner = (0, 0)
        for _ in range(2 * file.number(2)):  # The name and the value of each extension.
            file.take(file.number())
    if square == 0:
        raise file.damaged("a cell is 0 pixels wide")
    events = [ButtonEvent(0.0, "pf", cell) for cell in preflags]
    events += collect(_rmv_events(file, square, *corner))
    return Recording(
        board=board,
        events=events,
        player=_name(names[0], is_utf8=version == 2 or bool(utf8_in_version_1)) if names else "",
        mode=_mode(mode),
        question_marks=bool(marks),
        status=_ENDINGS[file.number()],
    )


def _rmv_cells(file: _Cursor) -> list[Cell]:
    return [(row, col) for col, row in file.pairs(file.number(2))]


def _rmv_events(file: _Cursor, square: int, left: int, top: int) -> Iterator[ButtonEvent]:
    """Yield the buttons, and stop at the event that ends the game."""
    while True:
        while others := _OTHER_EVENTS.match(file.data, file.offset):
            file.offset = others.end()
        code, high, low = file.unpack("BBH")
        if code in _ENDINGS:
            file.offset -= 4
            return
        time, (x, y) = (65536 * high + low) / 1000, file.unpack("xhh")
        if code not in _RMV_BUTTONS:
            raise file.damaged(f"there is no event {code}")
        yield ButtonEvent(time, _RMV_BUTTONS[code], ((y - top) // square, (x - left) // square))


# EVF 0 to 4, from Metasweeper, as specified in eee555/ms-toollib.
# Where the specification and the files that its author's programs write disagree, the files win.

_NEWEST_EVF = 4
_WON, _CONVERTED, _UNUSED = 0x80, 0x08, 0x07  # Bits of the summary.
_MARKS = 0x80  # A bit of the settings. Files set it for "on", and the specification for "off".
_SMALLEST_SQUARE = 5

_END, _EVF_MOVE, _END_UNSIGNED = 0, 1, 255
_EVF_BUTTONS = dict(enumerate(["lc", "lr", "rc", "rr", "mc", "mr", "pf", "cc", "l", "r", "m"], 2))
_CHECKSUM_SIZE = 32

# Version 4 only. Each event but a pause has a byte of time, and then this many more.
_PAUSE, _TEXT_METRIC = 255, 201
_EVF4_SIZES = (
    dict.fromkeys(range(81, 100), 0) | dict.fromkeys(range(100, 200), 2) | {200: 10, 201: 2}
)
_OUTSIDE = -32768
_MAX_STEPS = 2_000_000  # Hours of motion. Unlike in the other formats, none can be skipped.


def is_evf(data: bytes) -> bool:
    """Return whether the bytes begin as EVF does. It has no signature, so the fields must fit."""
    if len(data) < 8 or data[0] > _NEWEST_EVF or data[1] & _UNUSED:
        return False
    rows, cols, mines, square = struct.unpack_from(">BBHB", data, 2 if data[0] < 3 else 3)
    return bool(mines < rows * cols and square >= _SMALLEST_SQUARE)


def parse_evf(data: bytes) -> Recording:
    """Read the layout, the button events and whether the game was won."""
    if data[0] > _NEWEST_EVF:
        raise FormatError(f"this looks like EVF version {data[0]}, and only 0 to 4 can be read")
    try:
        return _parse_evf(data, data[0])
    except FormatError:
        if data[0] == 0:  # ms-toollib gives this number to its files of version 2 as well.
            with suppress(FormatError):
                return _parse_evf(data, 2)
        raise


def _parse_evf(data: bytes, version: int) -> Recording:
    file = _Cursor(data, "EVF")
    (summary,) = file.unpack("xB")
    settings = file.number() if version >= 3 else 0
    rows, cols, mine_count, square, mode = file.unpack("BBHBH2x")
    if square == 0:
        raise file.damaged("a cell is 0 pixels wide")
    player = _evf_player(file, version, converted=bool(summary & _CONVERTED))
    board = _evf_board(file, rows, cols, mine_count)
    events = collect(_evf4_events(file, square) if version == 4 else _evf_events(file, square))
    checksum_size = file.number(2) if version == 4 else _CHECKSUM_SIZE
    if len(data) > file.offset + checksum_size:
        raise file.damaged("the events end here, but the file goes on")
    return Recording(
        board=board,
        events=events,
        player=player,
        mode=_mode(mode),
        question_marks=bool(settings & _MARKS),
        marks_in_doubt=True,
        status=Status.WON if summary & _WON else None,
    )


def _evf_player(file: _Cursor, version: int, *, converted: bool) -> str:
    """Read on to the board. Each text ends with a zero byte, and only the player's matters."""

    def texts(count: int) -> list[bytes]:
        return [file.until(b"\0") for _ in range(count)]

    if version < 4:
        file.take(3)  # The time.
        player = texts(7 if version < 2 else 8)[1]  # Version 2 added the id of the device.
    else:
        file.take(22)  # The time, the country and two dates.
        texts(3 if converted else 1)  # The program; the converter, and the names' old encoding.
        player = texts(3)[0]
        file.take(file.number(2))  # The id of the device.
    return _name(player, is_utf8=version == 4 and not converted)


def _evf_board(file: _Cursor, rows: int, cols: int, mine_count: int) -> Board:
    bits = "".join(f"{byte:08b}" for byte in file.take((rows * cols + 7) // 8))
    mines = [divmod(index, cols) for index in range(rows * cols) if bits[index] == "1"]
    if len(mines) != mine_count:
        raise file.damaged(f"the mine count is {mine_count}, but the board has {len(mines)}")
    return board_of(rows, cols, mines, "the EVF board")


def _evf_events(file: _Cursor, square: int) -> Iterator[ButtonEvent]:
    """Yield the buttons of versions 0 to 3, in which each event has its own time and place."""
    while (code := file.take(1)[0]) not in (_END, _END_UNSIGNED):
        if code == _EVF_MOVE:
            file.offset += 7
        elif code in _EVF_BUTTONS:
            high, low, x, y = file.unpack("BHHH")
            time = (65536 * high + low) / 1000
            yield ButtonEvent(time, _EVF_BUTTONS[code], (y // square, x // square))
        else:
            raise file.damaged(f"there is no event {code}")


def _evf4_events(file: _Cursor, square: int) -> Iterator[ButtonEvent]:
    """Yield the buttons of version 4, in which each event is a step from the one before."""
    for _ in range(file.number(2)):
        file.until(b"\0")  # The name of a metric.
    milliseconds = x = y = 0
    for _ in range(_MAX_STEPS):
        code = file.take(1)[0]
        if code == _END:
            return
        if code == _EVF_MOVE or code in _EVF_BUTTONS:
            wait, across, down = file.unpack("Bhh")
            milliseconds += wait
            if inside := _OUTSIDE not in (across, down):
                x, y = x + across, y + down
            if code != _EVF_MOVE:
                cell = (y // square, x // square) if inside else OFF_THE_BOARD
                yield ButtonEvent(milliseconds / 1000, _EVF_BUTTONS[code], cell)
        elif code == _PAUSE:
            milliseconds += file.number(2)
        elif code in _EVF4_SIZES:  # A change to the game's state, to a cell or to a metric.
            milliseconds += file.take(1 + _EVF4_SIZES[code])[0]
            if code == _TEXT_METRIC:
                file.until(b"\0")
        else:
            raise file.damaged(f"there is no event {code}")
    raise FormatError(f"the replay has {_MAX_STEPS:,} events or more, which is too long")
