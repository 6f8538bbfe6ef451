"""AVF, from Minesweeper Arbiter. It has no specification; minesweeper-rawvf documents it.

The parts are the level, the mines, the game's details in square brackets, the mouse events and a
footer of text. Runs of check bytes, of no fixed length, lie between them.
"""

import re
from collections.abc import Iterator

from minesweeper.formats.boards import board_of
from minesweeper.formats.replays.cursor import Cursor, decode_name
from minesweeper.formats.replays.recording import ButtonEvent, Recording, collect

_LEVELS = {3: (8, 8, 10), 4: (16, 16, 40), 5: (16, 30, 99)}
_CUSTOM = 6
_SQUARE = 16

# The question-mark setting, a length and the start of the details. A check byte can be "[" too.
_DETAILS = re.compile(rb"([\x11\x7f]).\[[0-3]\|", re.DOTALL)
_MARKS_ON = b"\x11"
_DETAILS_WITHIN = 2**18  # Even after the most mines.

_EVENT_SIZE = 8
_MOVE = 1
_BUTTONS = {3: "lc", 5: "lr", 21: "lr", 11: "sc"} | {9: "rc", 17: "rr", 145: "rr"}
_BUTTONS |= {33: "mc", 65: "mr", 193: "mr"}
_CODES = bytes([_MOVE, *_BUTTONS])
_MOST_CHECK_BYTES = 32
_NOTES = (b"RealTime:", b"Skin:")


def is_avf(data: bytes) -> bool:
    """Return whether the bytes begin as AVF does."""
    has_level = len(data) > 5 and data[5] in (*_LEVELS, _CUSTOM)
    return has_level and _DETAILS.search(data, 0, _DETAILS_WITHIN) is not None


def parse_avf(data: bytes) -> Recording:
    """Read the layout and the button events. AVF does not record the result."""
    file = Cursor(data, "AVF")
    rows, cols, count = _size(file)
    mines = [(row - 1, col - 1) for row, col in file.pairs(count)]
    details = _DETAILS.search(data, file.offset)
    if details is None:
        raise file.cut_off()
    file.offset = details.end()
    file.until(b"]")
    file.offset = _first_event(file)
    return Recording(
        board=board_of(rows, cols, mines, "the AVF board"),
        events=collect(_events(file)),
        player=_player(file),
        question_marks=details[1] == _MARKS_ON,
    )


def _size(file: Cursor) -> tuple[int, int, int]:
    (level,) = file.unpack("5xB")
    if level == _CUSTOM:
        last_col, last_row, mines = file.unpack("BBH")
        return last_row + 1, last_col + 1, mines
    if level not in _LEVELS:
        raise file.damaged(f"there is no level {level}")
    return _LEVELS[level]


def _first_event(file: Cursor) -> int:
    """Find where the events begin, which is with one in the game's first second.

    If that is at x = 256 or more, the check byte before it looks like an event too. Only from the
    true start does every eighth byte go on being an event's code.
    """
    data = file.data

    def is_in_first_second(start: int) -> bool:
        return data[start + 2 : start + _EVENT_SIZE : 4] == b"\1\0"

    def run_of_codes(start: int) -> int:
        codes = data[start::_EVENT_SIZE]
        return len(codes) - len(codes.lstrip(_CODES))

    starts = list(filter(is_in_first_second, range(file.offset, file.offset + _MOST_CHECK_BYTES)))
    if not starts:
        raise file.cut_off()
    return max(reversed(starts), key=run_of_codes)


def _events(file: Cursor) -> Iterator[ButtonEvent]:
    """Yield the buttons. Seconds count from 1, and a 0 there ends the list."""
    while True:
        code, x_high, s_low, x_low, hundredths, y_high, s_high, y_low = file.take(_EVENT_SIZE)
        if s_high == s_low == 0:
            return
        if code in _BUTTONS:
            time = 256 * s_high + s_low - 1 + hundredths / 100
            x, y = 256 * x_high + x_low, 256 * y_high + y_low
            yield ButtonEvent(time, _BUTTONS[code], (y // _SQUARE, x // _SQUARE))
        elif code != _MOVE:
            raise file.damaged(f"there is no event {code}")


def _player(file: Cursor) -> str:
    """Read the footer: a checksum, then lines with any notes, the player and the program."""
    file.until(b"cs=")
    file.take(17)
    lines = file.rest().rstrip().rsplit(b"\r", 2)
    if len(lines) < 2 or lines[-2].startswith(_NOTES):
        raise file.cut_off()
    return decode_name(lines[-2])
