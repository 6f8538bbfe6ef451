"""EVF 0 to 4, from Metasweeper, as specified in eee555/ms-toollib.

Where the specification and the files that its author's programs write disagree, the files win.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress

from minesweeper.core.board import Board
from minesweeper.core.position import Status
from minesweeper.errors import FormatError
from minesweeper.formats.boards import board_of
from minesweeper.formats.replays.cursor import Cursor, decode_name
from minesweeper.formats.replays.recording import (
    OFF_THE_BOARD,
    ButtonEvent,
    Recording,
    check_mode,
    collect,
)

_NEWEST = 4
_WON, _CONVERTED, _UNUSED = 0x80, 0x08, 0x07  # Bits of the summary.
_MARKS = 0x80  # A bit of the settings. Files set it for "on", and the specification for "off".
_SMALLEST_SQUARE = 5

_END, _MOVE, _END_UNSIGNED = 0, 1, 255
_BUTTONS = dict(enumerate(["lc", "lr", "rc", "rr", "mc", "mr", "pf", "cc", "l", "r", "m"], 2))
_CHECKSUM_SIZE = 32

# Version 4 only. Each event but a pause has a byte of time, and then this many more.
_PAUSE, _TEXT_METRIC = 255, 201
_SIZES = dict.fromkeys(range(81, 100), 0) | dict.fromkeys(range(100, 200), 4) | {200: 10, 201: 2}
_OUTSIDE = -32768
_MAX_STEPS = 2_000_000  # Hours of motion. Unlike in the other formats, none can be skipped.


def is_evf(data: bytes) -> bool:
    """Return whether the bytes begin as EVF does. It has no signature, so the fields must fit."""
    if len(data) < 8 or data[0] > _NEWEST or data[1] & _UNUSED:
        return False
    rows, cols, mines, square = struct.unpack_from(">BBHB", data, 2 if data[0] < 3 else 3)
    return bool(mines < rows * cols and square >= _SMALLEST_SQUARE)


def parse_evf(data: bytes) -> Recording:
    """Read the layout, the button events and whether the game was won."""
    if data[0] > _NEWEST:
        raise FormatError(f"this looks like EVF version {data[0]}, and only 0 to 4 can be read")
    try:
        return _parse(data, data[0])
    except FormatError:
        if data[0] == 0:  # ms-toollib gives this number to its files of version 2 as well.
            with suppress(FormatError):
                return _parse(data, 2)
        raise


def _parse(data: bytes, version: int) -> Recording:
    file = Cursor(data, "EVF")
    (summary,) = file.unpack("xB")
    settings = file.number() if version >= 3 else 0
    rows, cols, mine_count, square, mode = file.unpack("BBHBH2x")
    check_mode(mode)
    if square == 0:
        raise file.damaged("a cell is 0 pixels wide")
    player = _player(file, version, converted=bool(summary & _CONVERTED))
    board = _board(file, rows, cols, mine_count)
    events = collect(_events_by_steps(file, square) if version == 4 else _events(file, square))
    checksum_size = file.number(2) if version == 4 else _CHECKSUM_SIZE
    if len(data) > file.offset + checksum_size:
        raise file.damaged("the events end here, but the file goes on")
    return Recording(
        board=board,
        events=events,
        player=player,
        question_marks=bool(settings & _MARKS),
        marks_in_doubt=True,
        status=Status.WON if summary & _WON else None,
    )


def _player(file: Cursor, version: int, *, converted: bool) -> str:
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
    return decode_name(player)


def _board(file: Cursor, rows: int, cols: int, mine_count: int) -> Board:
    bits = "".join(f"{byte:08b}" for byte in file.take((rows * cols + 7) // 8))
    mines = [divmod(index, cols) for index in range(rows * cols) if bits[index] == "1"]
    if len(mines) != mine_count:
        raise file.damaged(f"the mine count is {mine_count}, but the board has {len(mines)}")
    return board_of(rows, cols, mines, "the EVF board")


def _events(file: Cursor, square: int) -> Iterator[ButtonEvent]:
    """Yield the buttons of versions 0 to 3, in which each event has its own time and place."""
    while (code := file.take(1)[0]) not in (_END, _END_UNSIGNED):
        if code == _MOVE:
            file.offset += 7
        elif code in _BUTTONS:
            high, low, x, y = file.unpack("BHHH")
            time = (65536 * high + low) / 1000
            yield ButtonEvent(time, _BUTTONS[code], (y // square, x // square))
        else:
            raise file.damaged(f"there is no event {code}")


def _events_by_steps(file: Cursor, square: int) -> Iterator[ButtonEvent]:
    """Yield the buttons of version 4, in which each event is a step from the one before."""
    for _ in range(file.number(2)):
        file.until(b"\0")  # The name of a metric.
    milliseconds = x = y = 0
    for _ in range(_MAX_STEPS):
        code = file.take(1)[0]
        if code == _END:
            return
        if code == _MOVE or code in _BUTTONS:
            wait, across, down = file.unpack("Bhh")
            milliseconds += wait
            if inside := _OUTSIDE not in (across, down):
                x, y = x + across, y + down
            if code != _MOVE:
                cell = (y // square, x // square) if inside else OFF_THE_BOARD
                yield ButtonEvent(milliseconds / 1000, _BUTTONS[code], cell)
        elif code == _PAUSE:
            milliseconds += file.number(2)
        elif code in _SIZES:  # A change to the game's state, to a cell or to a metric.
            milliseconds += file.take(1 + _SIZES[code])[0]
            if code == _TEXT_METRIC:
                file.until(b"\0")
        else:
            raise file.damaged(f"there is no event {code}")
    raise FormatError(f"the replay has {_MAX_STEPS:,} events or more, which is too long")
