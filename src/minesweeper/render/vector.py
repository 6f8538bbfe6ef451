"""A position as an SVG picture."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import count
from os import PathLike

import attrs

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell, as_cell
from minesweeper.errors import ContradictionError
from minesweeper.helpers.atomic import write_atomically
from minesweeper.helpers.wording import printable
from minesweeper.render import palette
from minesweeper.render.prose import wrapped
from minesweeper.render.scene import Drawable, Odds, Scene, cells_on, scene_of
from minesweeper.render.shapes import CELL, group_stroke, outline, ring, square
from minesweeper.render.tile import Tile, tiles_in
from minesweeper.render.window import Window

_MARGIN, _EDGE = 28, 10
_LINE, _CHAR, _SWATCH = 18, 7, 24  # The text under the board, and a group's sample beside it.
_FONT = "'Segoe UI', 'Helvetica Neue', Arial, sans-serif"
_INSETS = (1, 4, 7, 10)  # Of the outlines of groups that overlap.
_SMALL_SIDE, _ZOOM = 7, 1.5  # A lesson's board is drawn larger, since its cells carry the most.


class Svg(str):
    """The text of an SVG picture, in ASCII. A notebook shows it as the picture."""

    __slots__ = ()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture to a file, atomically."""
        write_atomically(path, f"{self}\n".encode())

    def _repr_svg_(self) -> str:
        return str(self)


def to_svg(
    position: Drawable,
    *,
    board: Board | None = None,
    odds: Odds | None = None,
    highlight: Iterable[Cell] = (),
    best: Cell | None = None,
    caption: str = "",
    groups: Mapping[str, Iterable[Cell]] | Iterable[Iterable[Cell]] = (),
    labels: Mapping[Cell, str] | None = None,
    safes: Iterable[Cell] = (),
    mines: Iterable[Cell] = (),
    crop: Iterable[Cell] = (),
) -> Svg:
    """Draw a position as a picture that needs no other file, with row and column numbers.

    Only a clue is drawn as a bare digit. A cell that is proven safe has a tick, a proven mine is
    hollow, and any other chance has its percent sign.

    >>> from minesweeper import Position
    >>> position = Position.from_grid([[None, None, None], [1, 2, 1]], mines=2)
    >>> a, b, c = (0, 0), (0, 1), (0, 2)
    >>> to_svg(
    ...     position,
    ...     labels={a: "A", b: "B", c: "C"},
    ...     groups={"{A, B} = 1": [a, b], "{A, B, C} = 2": [a, b, c]},
    ...     mines=[c],
    ...     caption="So C is a mine.",
    ... )
    '<svg ...{A, B} = 1...So C is a mine...</svg>'

    Args:
        position: What the player sees, or a game or a board, as for :func:`tiles`.
        board: Where the mines are, to show them and the wrong flags.
        odds: An analysis, or the chance of a mine for any of the hidden cells, for a heat map.
        highlight: Cells to outline in purple, such as the clues behind a hint.
        best: A cell to ring in blue.
        caption: Text to put under the board.
        groups: Sets of cells, each to outline in its own colour and line. They may overlap. The
            keys of a mapping are their names, for a legend.
        labels: A letter or two to write on each of some cells.
        safes: Cells to show as proven safe, whatever the odds say. Open ones stay as they are.
        mines: Cells to show as proven mines. Flagged ones keep their flags.
        crop: Cells, such as two corners, to draw only the rectangle that holds them.

    Raises:
        ContradictionError: If one of the mines is open, or is among the safes.
        IllegalMoveError: If a cell to mark is off the board.
        RulesError: If the board has another size, or a chance is not from 0 to 1.
    """
    scene = _with_proven(scene_of(position, board, odds, crop), safes, mines)
    rules, window = scene.position.rules, scene.window
    names, members = _groups_in(scene, groups)
    labelled = _labels_in(scene, labels)
    clues = scene.marked(highlight, "highlight")
    targets = scene.marked([] if best is None else [as_cell(best)], "best")
    right, bottom = _corner(window, (window.rows.stop, window.cols.stop))
    width = max(right + _EDGE, 240 if caption or any(names) else 0)
    notes = list(_notes(names, str(caption or ""), width, bottom + 4))
    height = bottom + _EDGE + len(notes) * _LINE + 4 * bool(notes)
    zoom = _ZOOM if max(rules.rows, rules.cols) <= _SMALL_SIDE else 1
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * zoom}" height="{height * zoom}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONT}" text-anchor="middle" '
        'stroke-linecap="round" role="img">',
        f"<title>Minesweeper: {rules.rows} rows, {rules.cols} columns, {rules.mines} mines"
        f"{' (cropped)' * scene.is_cropped}</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>',
        f'<rect x="{_MARGIN - 1}" y="{_MARGIN - 1}" width="{right - _MARGIN + 2}" '
        f'height="{bottom - _MARGIN + 2}" rx="4" fill="{palette.GAP}"/>',
        *_axes(window),
        *(_tile(window, t, labelled.get(t.cell, "")) for row in tiles_in(scene) for t in row),
        *(ring(*_corner(window, cell), palette.HIGHLIGHT, 2) for cell in clues),
        *_outlines(window, members),
        *(ring(*_corner(window, cell), palette.BEST, 3.5) for cell in targets),
        *notes,
        "</svg>",
    ]
    return Svg("\n".join(parts).encode("ascii", "xmlcharrefreplace").decode())


def _with_proven(scene: Scene, safes: Iterable[Cell], mines: Iterable[Cell]) -> Scene:
    position = scene.position
    safes, mines = cells_on(position, safes, "safes"), cells_on(position, mines, "mines")
    if clashes := [cell for cell in mines if cell in safes or position.number(cell) is not None]:
        raise ContradictionError(f"{min(clashes)} is open or safe, so it cannot be shown as a mine")
    proven = dict.fromkeys(safes, 0.0) | dict.fromkeys(mines, 1.0)
    return attrs.evolve(scene, odds=ChainMap(proven, scene.odds))  # type: ignore[arg-type]


def _groups_in(
    scene: Scene, groups: Mapping[str, Iterable[Cell]] | Iterable[Iterable[Cell]]
) -> tuple[list[str], list[frozenset[Cell]]]:
    """Return the names of the groups, if they have any, and their cells."""
    if not isinstance(groups, Iterable):
        raise TypeError(f"groups takes sets of cells, such as [[(0, 1), (0, 2)]], not {groups!r}")
    names = list(map(str, groups)) if isinstance(groups, Mapping) else []
    sets = groups.values() if isinstance(groups, Mapping) else groups
    return names, [cells_on(scene.position, cells, "each of the groups") for cells in sets]


def _labels_in(scene: Scene, labels: Mapping[Cell, str] | None) -> dict[Cell, str]:
    if labels is None:
        return {}
    if not isinstance(labels, Mapping) or any(isinstance(key, str) for key in labels):
        raise TypeError('labels takes a mapping from cells to text, such as {(0, 1): "A"}')
    return {cell: printable(str(labels[cell])) for cell in scene.marked(labels, "labels")}


def _corner(window: Window, cell: Cell) -> tuple[int, int]:
    """Return the x and y of a cell's top left corner."""
    row, col = cell
    return _MARGIN + (col - window.cols.start) * CELL, _MARGIN + (row - window.rows.start) * CELL


def _axes(window: Window) -> Iterator[str]:
    yield f'<g font-size="10" fill="{palette.MUTED}">'
    for place, col in enumerate(window.cols):
        yield f'<text x="{_MARGIN + place * CELL + CELL // 2}" y="{_MARGIN - 8}">{col}</text>'
    for place, row in enumerate(window.rows):
        yield f'<text x="{_MARGIN // 2}" y="{_MARGIN + place * CELL + 18}">{row}</text>'
    yield "</g>"


def _tile(window: Window, tile: Tile, label: str) -> str:
    x, y = _corner(window, tile.cell)
    title = escape(f"{label} {tile}".lstrip())
    return f'<g transform="translate({x} {y})"><title>{title}</title>{square(tile, label)}</g>'


def _outlines(window: Window, groups: Sequence[frozenset[Cell]]) -> Iterator[str]:
    """Outline each group, further in than the larger groups that it overlaps."""
    x, y = _corner(window, (0, 0))
    depths_at: dict[Cell, set[int]] = {}
    for index, cells in sorted(enumerate(groups), key=lambda group: -len(group[1])):
        taken = {depth for cell in cells for depth in depths_at.get(cell, ())}
        depth = next(depth for depth in count() if depth not in taken)
        for cell in cells:
            depths_at.setdefault(cell, set()).add(depth)
        path = outline(cells, _INSETS[depth % len(_INSETS)], window)
        yield f'<path transform="translate({x} {y})" d="{path}" {group_stroke(index)}/>'


def _notes(names: Sequence[str], caption: str, width: int, top: int) -> Iterator[str]:
    """Yield each line under the board: the groups' names beside their samples, then the caption."""
    y = top
    for index, text in enumerate([*names, caption]):
        is_name = index < len(names)
        x = _MARGIN + _SWATCH * is_name
        for number, line in enumerate(wrapped(printable(text), (width - x - _EDGE) // _CHAR)):
            y += _LINE
            sample = f'<path d="M{_MARGIN + 1} {y - 10}h14v11h-14z" {group_stroke(index)}/>'
            yield (
                f'{sample * (is_name and not number)}<text x="{x}" y="{y}" font-size="13" '
                f'text-anchor="start" fill="{palette.INK}">{escape(line)}</text>'
            )
