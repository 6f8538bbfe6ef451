"""What a picture shows and how each cell looks, decided once for text and for SVG."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from numbers import Integral
from typing import Literal, Protocol, TypeAlias

import attrs

from minesweeper.core import Board, Cell, Fragment, Game, Position, Rules
from minesweeper.core.board import check_board, rules_of, truth_of
from minesweeper.core.fragment import SIDES, cells_of
from minesweeper.core.grid import EXPLODED, HIDDEN, WALL, as_cell, grid_of
from minesweeper.core.position import position_of
from minesweeper.errors import RulesError
from minesweeper.wording import listed, percent

INK, PAPER, FLAG_COLOR, BEST_COLOR = "#1e293b", "#f6f8fb", "#c9182b", "#0b57d0"
INKS = (INK, "#1d5fd0", "#1a7f37", "#cf222e", "#5b2fb3", "#8f3a0d", "#0b7a85", INK, "#5b6778")
"""The colour of each number."""
_HIDDEN_FILL, _EXPLODED_FILL, _SAFE_FILL, _MINE_FILL = "#b2bfd3", "#ef4b55", "#4ed39a", "#e8737f"
# Most guesses are between 5% and 35%, so the scale changes fastest there.
_HEAT = (
    (0.0, (196, 238, 196)),
    (0.12, (236, 243, 176)),
    (0.25, (254, 223, 148)),
    (0.5, (251, 180, 116)),
    (1.0, (243, 137, 120)),
)


def heat(chance: float) -> str:
    """Return the colour for a chance of a mine. The two certainties stand apart from the scale."""
    if chance in (0, 1):
        return _MINE_FILL if chance else _SAFE_FILL
    (low, cool), (high, warm) = next(ends for ends in pairwise(_HEAT) if chance <= ends[1][0])
    share = (chance - low) / (high - low)
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(cool, warm, strict=True)).hex()


class HasProbabilities(Protocol):
    """An analysis, as far as a picture needs to know one."""

    @property
    def probabilities(self) -> Mapping[Cell, float]:
        """The chance of a mine under each hidden cell."""


Drawable: TypeAlias = Position | Fragment | Game | Board
Odds: TypeAlias = Mapping[Cell, float] | HasProbabilities


Face = Literal["open", "hidden", "flag", "wrong flag", "mine", "exploded"]


@attrs.frozen(kw_only=True)
class Tile:
    """One cell, ready to draw. ``str(tile)`` describes it, for a tooltip or a screen reader."""

    cell: Cell
    """Where it is."""
    face: Face
    """``open``, ``hidden``, ``flag``, ``wrong flag``, ``mine`` or ``exploded``."""
    number: int | None
    """The number on an open cell."""
    chance: float | None
    """The chance of a mine under a hidden or flagged cell, if odds were given."""

    @property
    def label(self) -> str:
        """Its digits, from a number other than zero or a hidden cell's chance in percent.

        Only a certainty reads 0 or 100.
        """
        if self.chance is None or self.face != "hidden":
            return str(self.number or "")
        return str(whole_percent(self.chance))

    @property
    def fill(self) -> str:
        """Its colour, as ``#rrggbb``. Odds run from green through yellow to red."""
        if self.face == "exploded":
            return _EXPLODED_FILL
        if self.face in ("open", "mine"):
            return PAPER
        if self.chance is None or (self.face == "flag" and self.chance == 1):
            return _HIDDEN_FILL
        return heat(self.chance)

    @property
    def ink(self) -> str:
        """The colour of its label, as ``#rrggbb``."""
        return INKS[self.number or 0]

    def __str__(self) -> str:
        shows = self.face if self.number is None else self.number or "empty"
        odds = "" if self.chance is None else f", {percent(self.chance)} chance of a mine"
        return f"{self.cell}: {shows}{odds}"


def whole_percent(chance: float) -> int:
    """Round a chance so that only a certainty gives 0 or 100."""
    whole = round(100 * chance)
    return whole if chance in (0, 1) else min(max(whole, 1), 99)


def tiles(
    position: Drawable, *, board: Board | None = None, odds: Odds | None = None
) -> list[list[Tile]]:
    """Return the rows of a position, ready to draw.

    A flag is shown as wrong if the board has no mine under it, or if its chance is 0.

    >>> from minesweeper import Board
    >>> from minesweeper.render import tiles
    >>> [tile.face for tile in tiles(Board(rows=1, cols=3, mines=[(0, 2)]))[0]]
    ['open', 'open', 'mine']

    Args:
        position: What the player sees, or a fragment of it. A game stands for its position, without
            its hidden mines. A board is drawn with every number and mine.
        board: Where the mines are, to show them too.
        odds: An analysis, or the chance of a mine for any of the hidden cells.

    Raises:
        RulesError: If the board has another size, or a chance is not from 0 to 1.
    """
    return Scene(position, board, odds).tiles()


@attrs.frozen
class Window:
    """A rectangle of cells."""

    rows: range
    cols: range

    @classmethod
    def whole(cls, rules: Rules) -> "Window":
        """Return the window on all of a board."""
        return cls(range(rules.rows), range(rules.cols))

    @classmethod
    def holding(cls, cells: Iterable[Cell]) -> "Window":
        """Return the smallest window that holds one or more cells."""
        rows, cols = zip(*cells, strict=True)
        return cls(range(min(rows), max(rows) + 1), range(min(cols), max(cols) + 1))

    @property
    def corners(self) -> tuple[Cell, Cell]:
        """The first cell and the last, as ``crop`` takes them."""
        return (self.rows[0], self.cols[0]), (self.rows[-1], self.cols[-1])

    def __contains__(self, cell: Cell) -> bool:
        return cell[0] in self.rows and cell[1] in self.cols


def surroundings(
    rules: Rules, cells: Iterable[Cell], *, margin: int, most: tuple[int, int]
) -> Window:
    """Return a window on some cells with a margin, of at most so many rows and columns.

    The cells come in order of importance: one that does not fit beside those before it is left out.
    """
    first, *rest = cells
    window = Window.holding([first])
    for cell in rest:
        wider = Window.holding([*window.corners, cell])
        if len(wider.rows) <= most[0] and len(wider.cols) <= most[1]:
            window = wider
    return Window(
        _widened(window.rows, margin, most[0], rules.rows),
        _widened(window.cols, margin, most[1], rules.cols),
    )


def _widened(span: range, margin: int, most: int, size: int) -> range:
    """Add to each end in turn, as far as the margin, the board and the longest length allow."""
    start, stop = span.start, span.stop
    for _ in range(margin):
        if start > 0 and stop - start < most:
            start -= 1
        if stop < size and stop - start < most:
            stop += 1
    return range(start, stop)


class Scene:
    """The checked arguments that all pictures share: what to draw, and which part of it."""

    def __init__(
        self,
        subject: Drawable,
        board: Board | None = None,
        odds: Odds | None = None,
        crop: Iterable[Cell] = (),
    ) -> None:
        self.position = _position_in(subject)
        self.fragment = subject if isinstance(subject, Fragment) else None
        self.board = subject if isinstance(subject, Board) else board
        if not isinstance(self.board, Board | None):
            raise TypeError(f"board takes a Board, such as game.board, not {type(board).__name__}")
        if self.board:
            check_board(self.board, self.position.rules)
        chances = {} if odds is None else getattr(odds, "probabilities", odds)
        if not isinstance(chances, Mapping):
            raise TypeError(
                "odds takes an Analysis, or a mapping from cells to chances such as "
                f"overlay(position).odds, not {type(odds).__name__}"
            )
        self.odds: Mapping[Cell, float] = chances
        kept, whole = self.cells(crop, "crop"), Window.whole(self.position.rules)
        self.window = Window.holding(kept) if kept else whole
        self.is_cropped = self.window != whole

    @property
    def caveat(self) -> str:
        """What a reader must be told of a fragment: its open sides, and what its odds assume."""
        if self.fragment is None:
            return ""
        sides = [side for side in SIDES if side not in self.fragment.edges]
        notes = [f"The board may go on past the {listed(sides)}."] if sides else []
        return " ".join([*notes, self.fragment.assumption] if self.odds else notes)

    def cells(self, given: Iterable[Cell], argument: str) -> frozenset[Cell]:
        """Return an argument's cells as a set, refusing any that is off the board."""
        cells = list(given) if isinstance(given, Iterable) else None
        if cells is None or any(isinstance(cell, Integral | str) for cell in cells):
            raise TypeError(
                f"{argument} takes a collection of cells, such as [(0, 1)], not {given!r}"
            )
        for cell in cells:
            self.position.number(cell)
        return frozenset(map(as_cell, cells))

    def marked(self, given: Iterable[Cell], argument: str) -> list[Cell]:
        """Return those of an argument's cells that are in the window, row by row."""
        return sorted(cell for cell in self.cells(given, argument) if cell in self.window)

    def tiles(self) -> list[list[Tile]]:
        """Return the rows of the window. The rest of the board costs nothing."""
        return [[self._tile((row, col)) for col in self.window.cols] for row in self.window.rows]

    def _tile(self, cell: Cell) -> Tile:
        if (number := self.position.number(cell)) is not None:
            return Tile(cell=cell, face="open", number=number, chance=None)
        if (chance := self.odds.get(cell)) is not None:
            if not (hasattr(chance, "__float__") and 0 <= chance <= 1):
                raise RulesError(f"a chance is from 0 to 1, but that of {cell} is {chance!r}")
            chance = float(chance)
        return Tile(cell=cell, face=self._face(cell, chance), number=None, chance=chance)

    def _face(self, cell: Cell, chance: float | None) -> Face:
        position, board = self.position, self.board
        if cell in position.exploded:
            return "exploded"
        if position.is_flagged(cell):
            wrong = cell not in board.mines if board else chance == 0
            return "wrong flag" if wrong else "flag"
        is_mine = position.is_known_mine(cell) or (board and cell in board.mines)
        return "mine" if is_mine else "hidden"


def _position_in(subject: Drawable) -> Position:
    if isinstance(subject, Position):
        return subject
    if isinstance(subject, Fragment):
        return cells_of(subject)
    if isinstance(subject, Game):
        return subject.position
    if isinstance(subject, Board):  # With every safe cell open.
        blank = grid_of(subject.rows, subject.cols).blank
        shown = truth_of(subject).replace(bytes([EXPLODED]), bytes([HIDDEN]))
        view = (WALL if under == WALL else code for under, code in zip(blank, shown, strict=True))
        return position_of(rules_of(subject), bytes(view))
    raise TypeError(
        f"a picture is of a Position, a Fragment, a Game or a Board, not {type(subject).__name__}: "
        "give odds as odds=, and read text with formats.parse_position"
    )
