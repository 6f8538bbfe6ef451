"""The binary replays AVF, RMV and EVF, read through the sweeping-view package."""

import io
from typing import Any

from minesweeper.core.position import Status
from minesweeper.errors import FormatError
from minesweeper.extras import require
from minesweeper.formats.boards import board_of
from minesweeper.formats.files import quote
from minesweeper.formats.mouse import ButtonEvent, Recording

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
_EVF_WON = 0x80  # A bit of the second byte.
_AVF_LEVELS = range(3, 7)
_AVF_HEAD = 2**18  # The game's details come within this, even after the most mines.


class _WholeReads(io.BytesIO):
    """Fails at the end of the data, where the package would loop for ever or make up zeros."""

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        if size is not None and len(data) < size:
            raise EOFError
        return data


def kind_of(data: bytes) -> str | None:
    """Tell the binary formats apart by their first bytes."""
    if data.startswith(b"*rmv"):
        return "RMV"
    if len(data) > 5 and data[5] in _AVF_LEVELS and b"|" in data[:_AVF_HEAD] and b"cs=" in data:
        return "AVF"
    return "EVF" if data and 1 <= data[0] <= 8 else None


def parse_video(data: bytes, kind: str) -> Recording:
    """Read the layout and the button events of an ``AVF``, ``RMV`` or ``EVF`` file."""
    video = _load(data, kind)
    if "recursive" in video.properties.get("mode", ""):
        raise FormatError(f"the {kind} game has recursive chords or flags, which are other rules")
    if kind == "AVF":
        return _recording(
            video,
            kind,
            mines=[(row - 1, col - 1) for row, col in video.mines],  # Only AVF counts from 1.
            question_marks=video.properties["questionmarks"],
            player=video.name,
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


def _load(data: bytes, kind: str) -> Any:
    if kind == "EVF" and data and data[0] != _EVF_VERSION:
        raise FormatError(f"this looks like EVF version {data[0]}, and only version 3 can be read")
    module = require(f"sweeping_view.{kind.lower()}", extra="replays")
    try:
        return getattr(module, f"{kind}Replay")(_WholeReads(data), name=kind)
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
