"""What a player can do."""

from enum import Enum

import attrs

from minesweeper.core.grid import FLAG, HIDDEN, KNOWN, Cell, as_cell
from minesweeper.errors import IllegalMoveError
from minesweeper.wording import percent, printable


class Action(Enum):
    """The four things that can be done to a cell."""

    REVEAL = "reveal"
    """Open a hidden cell."""
    FLAG = "flag"
    """Mark a hidden cell as a mine."""
    UNFLAG = "unflag"
    """Take a flag away."""
    CHORD = "chord"
    """Open the unflagged neighbours of a number that has as many flags around it."""


def _as_action(action: Action | str) -> Action:
    try:
        return action if isinstance(action, Action) else Action(action)
    except ValueError:
        raise IllegalMoveError(
            f"an action is reveal, flag, unflag or chord, not {action!r}"
        ) from None


def _as_risk(risk: float | None) -> float | None:
    if risk is None:
        return None
    if not (hasattr(risk, "__float__") and 0 <= risk <= 1):
        raise IllegalMoveError(f"a risk is a chance from 0 to 1, not {risk!r}")
    return float(risk)


@attrs.frozen(repr=False)
class Move:
    """An action on a cell, with the player's account of it, which ``==`` leaves out.

    >>> from minesweeper import Move
    >>> move = Move.reveal((0, 3), reason="the safest cell", risk=0.125)
    >>> print(move)
    reveal (0, 3): calculated, risk 12.5%: the safest cell
    >>> move == Move.reveal((0, 3))
    True
    """

    action: Action = attrs.field(converter=_as_action)
    """What is done. It may be given by name, as ``"reveal"``."""
    cell: Cell = attrs.field(converter=as_cell)
    """Where it is done."""
    reason: str = attrs.field(default="", eq=False, kw_only=True, converter=str)
    """Why, in the player's words."""
    risk: float | None = attrs.field(default=None, eq=False, kw_only=True, converter=_as_risk)
    """The chance of losing by this move as the player judged it, or None if they did not."""
    at_random: bool = attrs.field(default=False, eq=False, kw_only=True)
    """Whether the cell was drawn by lot."""

    @classmethod
    def reveal(
        cls, cell: Cell, *, reason: str = "", risk: float | None = None, at_random: bool = False
    ) -> "Move":
        """Return a move that opens the cell.

        Args:
            cell: The cell to open.
            reason: Why, for logs and reviews.
            risk: Its chance of a mine as the player sees it. Give 0 only if it is proven safe.
            at_random: Whether the cell was drawn by lot.
        """
        return cls(Action.REVEAL, cell, reason=reason, risk=risk, at_random=at_random)

    @classmethod
    def flag(cls, cell: Cell, *, reason: str = "", risk: float | None = None) -> "Move":
        """Return a move that flags the cell, with the player's :attr:`reason` and :attr:`risk`."""
        return cls(Action.FLAG, cell, reason=reason, risk=risk)

    @classmethod
    def unflag(cls, cell: Cell, *, reason: str = "", risk: float | None = None) -> "Move":
        """Return a move that takes the cell's flag away, with a :attr:`reason` and :attr:`risk`."""
        return cls(Action.UNFLAG, cell, reason=reason, risk=risk)

    @classmethod
    def chord(cls, cell: Cell, *, reason: str = "", risk: float | None = None) -> "Move":
        """Return a move that opens a number's unflagged neighbours, if it has all its flags.

        The :attr:`risk` is that of all those cells together, and :attr:`reason` is as for a reveal.
        """
        return cls(Action.CHORD, cell, reason=reason, risk=risk)

    @property
    def kind(self) -> str:
        """``safe``, ``calculated``, ``random``, ``flag``, ``unflag``, or else ``unrated``.

        It is the player's own claim: a move with no risk stated, such as a click, is unrated.
        """
        if self.action in (Action.FLAG, Action.UNFLAG):
            return str(self.action.value)
        if self.at_random:
            return "random"
        if self.risk is None:
            return "unrated"
        return "calculated" if self.risk else "safe"

    def __str__(self) -> str:
        parts = [f"{self.action.value} {self.cell}"]
        if self.kind in ("safe", "calculated", "random"):
            parts.append(self.kind + ("" if self.risk is None else f", risk {percent(self.risk)}"))
        if self.reason:
            parts.append(printable(self.reason))
        return ": ".join(parts)

    def __repr__(self) -> str:
        account = f", reason={self.reason!r}" if self.reason else ""
        account += "" if self.risk is None else f", risk={self.risk!r}"
        account += ", at_random=True" if self.at_random else ""
        return f"Move.{self.action.value}({self.cell}{account})"


def not_a_move(thing: object) -> IllegalMoveError:
    """Return the error for something that was given in place of a move."""
    return IllegalMoveError(f"{thing!r} is not a Move: use Move.reveal(cell), for example")


def targets(
    action: Action, index: int, view: bytes | bytearray, around: tuple[int, ...]
) -> list[int]:
    """Return the indexes of a view that an action would open or mark, before any cascade.

    There are none if the move is harmless, such as a chord on a number that lacks a flag.
    """
    if action is not Action.CHORD:
        return [index] if view[index] == (FLAG if action is Action.UNFLAG else HIDDEN) else []
    neighbors = [index + step for step in around]
    codes = [view[near] for near in neighbors]
    if view[index] != codes.count(FLAG) + codes.count(KNOWN):
        return []
    return [near for near in neighbors if view[near] == HIDDEN]
