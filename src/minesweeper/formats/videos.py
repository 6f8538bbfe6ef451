"""The binary replays AVF, RMV and EVF, read through the sweeping-view package."""

import io
import logging
from typing import Any

from minesweeper.core.position import Status
from minesweeper.errors import FormatError
from minesweeper.formats.boards import board_of
from minesweeper.formats.files import decode, quote
from minesweeper.formats.mouse import ButtonEvent, Recording
from minesweeper.helpers.extras import require

_CODES = {
    "lmb_down": "lc",
    "lmb_up": "lr",
    "rmb_down": "rc",
    "rmb_up": "rr",
    "mmb_down": "mc",
    "mmb_up": "mr",
    "shift_lmb_down": "sc",
    "preflag": "pf",
    "chord": "cc",
    "lmb": "l",
    "rmb": "r",
    "mmb": "m",
}
_RMV_ENDINGS = {"win": Status.WON, "blast": Status.LOST}
_EVF_VERSION = 3  # The only one that sweeping-view reads.
_EVF_VERSIONS = range(1, 5)  # The first byte. Version 0 would match too many other files.
_EVF_WON = 0x80  # A bit of the second byte.
_AVF_LEVELS = range(3, 7)
_AVF_HEAD = 2**18  # The game's details come within this, even after the most mines.
_AVF_NOTES = (b"RealTime:", b"Skin:")


class _WholeReads(io.BytesIO):
    """Fails at the end of the data, where the package would loop for ever or make up zeros."""

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        if size is not None and len(data) < size:
            raise EOFError
        return data


class _AvfReads(_WholeReads):
    """Takes the player's name from the footer, where the package fails on a colon or on CJK text.

    The footer is the one thing that it reads with no size. Its lines end with the name and the
    program, after notes such as ``Skin: 3.1``.
    """

    player = ""

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        if size != -1:
            return data
        lines = [line for line in data.split(b"\r") if not line.startswith(_AVF_NOTES)]
        if len(lines) < 2:
            raise EOFError
        self.player = decode(lines[-2])
        return b"name\rprogram"


def kind_of(data: bytes) -> str | None:
    """Tell the binary formats apart by their first bytes."""
    if data.startswith(b"*rmv"):
        return "RMV"
    if len(data) > 5 and data[5] in _AVF_LEVELS and b"|" in data[:_AVF_HEAD] and b"cs=" in data:
        return "AVF"
    return "EVF" if data[0] in _EVF_VERSIONS else None


def parse_video(data: bytes, kind: str) -> Recording:
    """Read the layout and the button events of an ``AVF``, ``RMV`` or ``EVF`` file."""
    stream = _AvfReads(data) if kind == "AVF" else _WholeReads(data)
    if kind == "EVF" and data[0] != _EVF_VERSION:
        raise FormatError(f"this looks like EVF version {data[0]}, and only version 3 can be read")
    video = _load(stream, kind)
    if "recursive" in video.properties.get("mode", ""):
        raise FormatError(f"the {kind} game has recursive chords or flags, which are other rules")
    if isinstance(stream, _AvfReads):
        return _recording(
            video,
            kind,
            mines=[(row - 1, col - 1) for row, col in video.mines],  # Only AVF counts from 1.
            question_marks=video.properties["questionmarks"],
            player=stream.player,
        )
    if kind == "RMV":
        return _recording(
            video,
            kind,
            mines=video.mines,
            square=video.square_size,
            question_marks=video.properties["questionmarks"],
            player=video.player_data.get("name", ""),
            status=_RMV_ENDINGS.get(video.events[-1]["how"]),
        )
    return _recording(
        video,
        kind,
        mines=video.mines,
        square=video.cell_size,
        question_marks=False,  # The specification and its own writer disagree on this bit.
        player=video.user_identifier,
        status=Status.WON if data[1] & _EVF_WON else None,
    )


def _load(stream: _WholeReads, kind: str) -> Any:
    module = require(f"sweeping_view.{kind.lower()}", extra="replays")
    # With no handler, a damaged file's thousands of warnings would go to standard error.
    if not (logger := logging.getLogger(module.__name__)).handlers:
        logger.addHandler(logging.NullHandler())
    try:
        return getattr(module, f"{kind}Replay")(stream, name=kind)
    except EOFError:
        raise FormatError(f"the {kind} file is cut off, or is not {kind}") from None
    except Exception as error:  # The package fails on a bad file with any kind of error.
        cause = str(error).rpartition("is invalid: ")[2].rpartition(") is using ")[2]
        raise FormatError(f"the {kind} file is damaged: {quote(cause, limit=100)}") from error


def _recording(
    video: Any,
    kind: str,
    *,
    mines: list[tuple[int, int]],
    question_marks: bool,
    player: str,
    square: int = 16,
    status: Status | None = None,
) -> Recording:
    if square == 0:
        raise FormatError(f"the {kind} file says that a cell is 0 pixels wide")
    events = [ButtonEvent(0.0, "pf", cell) for cell in getattr(video, "preflags", ())]
    events += [
        ButtonEvent(
            event["gametime"] / 1000,
            _CODES[event["subtype"]],
            (event["ypos"] // square, event["xpos"] // square),
        )
        for event in video.events
        if event["type"] == "mouse" and event["subtype"] in _CODES
    ]
    return Recording(
        board=board_of(video.rows, video.cols, mines, f"the {kind} board"),
        events=events,
        question_marks=question_marks,
        player=player,
        status=status,
    )
