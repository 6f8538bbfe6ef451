"""RMV 1 and 2, from Viennasweeper, as specified in ralokt/rmv_spec."""

import re
from collections.abc import Iterator

from minesweeper.core.grid import Cell
from minesweeper.core.position import Status
from minesweeper.errors import FormatError
from minesweeper.formats.boards import board_of
from minesweeper.formats.replays.cursor import Cursor, decode_name
from minesweeper.formats.replays.recording import ButtonEvent, Recording, check_mode, collect

_SIGNATURE = b"*rmv"
_BUTTONS = {2: "lc", 3: "lr", 4: "rc", 5: "rr", 6: "mc", 7: "mr"}
_ENDINGS = {15: Status.LOST, 16: Status.WON, 17: None}
# A run of the other events: a change of clock, a mouse move, a short one, a change to a cell.
# Its length is capped because the matcher takes memory for each repeat.
_OTHER_EVENTS = re.compile(
    rb"(?:\x00.{4}|\x01.{8}|[\x1c\x09-\x0e\x12-\x1b].{2}){1,1000}", re.DOTALL
)


def is_rmv(data: bytes) -> bool:
    """Return whether the bytes begin as RMV does."""
    return data.startswith(_SIGNATURE)


def parse_rmv(data: bytes) -> Recording:
    """Read the layout, the button events and the result."""
    file = Cursor(data, "RMV")
    signature, version = file.unpack("4sH")
    if signature != _SIGNATURE:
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
    board = board_of(rows, cols, _cells(file), "the RMV board")
    preflags = _cells(file) if preflags_size else []
    properties = file.take(property_count)
    marks, _, mode, _, _, _, square = properties[:7].ljust(7, b"\0")
    check_mode(mode)
    if version == 1:
        square, corner = 16, (12, 56)  # It measures from the corner of the window.
    else:
        corner = (0, 0)
        for _ in range(2 * file.number(2)):  # The name and the value of each extension.
            file.take(file.number())
    if square == 0:
        raise file.damaged("a cell is 0 pixels wide")
    events = [ButtonEvent(0.0, "pf", cell) for cell in preflags]
    events += collect(_events(file, square, *corner))
    return Recording(
        board=board,
        events=events,
        player=decode_name(names[0]) if names else "",
        question_marks=bool(marks),
        status=_ENDINGS[file.number()],
    )


def _cells(file: Cursor) -> list[Cell]:
    return [(row, col) for col, row in file.pairs(file.number(2))]


def _events(file: Cursor, square: int, left: int, top: int) -> Iterator[ButtonEvent]:
    """Yield the buttons, and stop at the event that ends the game."""
    while True:
        while others := _OTHER_EVENTS.match(file.data, file.offset):
            file.offset = others.end()
        code, high, low = file.unpack("BBH")
        if code in _ENDINGS:
            file.offset -= 4
            return
        time, (x, y) = (65536 * high + low) / 1000, file.unpack("xhh")
        if code not in _BUTTONS:
            raise file.damaged(f"there is no event {code}")
        yield ButtonEvent(time, _BUTTONS[code], ((y - top) // square, (x - left) // square))
