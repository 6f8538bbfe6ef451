"""What every replay format comes down to: a layout, and the presses and releases of buttons."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import attrs

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.core.position import Status
from minesweeper.core.rules import MAX_CELLS
from minesweeper.errors import FormatError

MAX_BUTTON_EVENTS = 2 * MAX_CELLS
"""A press and a release on each cell of the largest board."""

OFF_THE_BOARD = (-1, -1)
_RECURSIVE_MODES = range(11, 17)  # EVF and RMV number their game modes alike.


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


def check_mode(mode: int) -> None:
    """Refuse a game mode in which the same clicks would open other cells."""
    if mode in _RECURSIVE_MODES:
        raise FormatError("the game has recursive chords or flags, which are other rules")
