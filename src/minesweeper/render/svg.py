"""A position as an SVG picture."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import count
from os import PathLike

from minesweeper.core import Board, Cell, Position
from minesweeper.core.grid import as_cell
from minesweeper.errors import ContradictionError
from minesweeper.formats.files import write_atomically
from minesweeper.render.scene import (
    BEST_COLOR,
    FLAG_COLOR,
    INK,
    Drawable,
    Odds,
    Scene,
    Tile,
    Window,
    surroundings,
)
from minesweeper.wording import printable, wrapped

CELL = 28
_MARGIN, _EDGE = 28, 10  # Above and left of the board; below and right of it.
_LINE, _CHAR, _SWATCH = 18, 7, 24  # A caption's line and letter, and a sample in the legend.
_FONT = "'Segoe UI', 'Helvetica Neue', Arial, sans-serif"
_INSETS = (1, 4, 7, 10)  # Of the outlines of groups that overlap.
_SMALL_SIDE, _ZOOM = 7, 1.5  # A small board is drawn larger, so that labels are easy to read.
# Each cell is several SVG elements, and a notebook slows to a halt on a hundred thousand.
_NOTEBOOK_CELLS, _NOTEBOOK_WINDOW = 2_500, (24, 36)
_AXIS_COLOR, _GAP_COLOR, _HIGHLIGHT_COLOR = "#64748b", "#dfe5ee", "#9333ea"
_GROUP_COLORS = ("#d9480f", "#087f5b", "#c2188b", INK, "#a16207")

# Icons are shapes, since an emoji depends on the reader's fonts.
_FLAG = (
    f'<path d="M11 6.5l10 4.5-10 4.5z" fill="{FLAG_COLOR}"/>'
    f'<path d="M11 6.5v15M8 21.5h8" stroke="{INK}" stroke-width="1.8"/>'
)
_MINE = (
    f'<path d="M14 5v18M5 14h18M8 8l12 12M20 8L8 20" stroke="{INK}" stroke-width="1.8"/>'
    f'<circle cx="14" cy="14" r="6.3" fill="{INK}"/>'
    '<circle cx="12" cy="12" r="1.6" fill="#fff"/>'
)
_CROSS = f'<path d="M6 6l16 16M22 6L6 22" stroke="{INK}" stroke-width="2"/>'
ICONS = {"flag": _FLAG, "wrong flag": _FLAG + _CROSS, "mine": _MINE, "exploded": _MINE}

# A proven cell has no digit, which could pass for a clue. Its mine is hollow, since none was seen.
PROVEN_SAFE = f'<path d="M9 14.5l3.5 3.5 6.5-8" fill="none" stroke="{INK}" stroke-width="2"/>'
PROVEN_MINE = (
    f'<g stroke="{INK}" stroke-width="1.5">'
    '<path d="M14 7v14M7 14h14M9.2 9.2l9.6 9.6M18.8 9.2l-9.6 9.6"/>'
    '<circle cx="14" cy="14" r="4.2" fill="#fff"/></g>'
)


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
    >>> from minesweeper.render import to_svg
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
    scene = Scene(position, board, odds, crop)
    rules, window = scene.position.rules, scene.window
    _add_proven(scene, scene.cells(safes, "safes"), scene.cells(mines, "mines"))
    if not isinstance(groups, Iterable):
        raise TypeError(f"groups takes sets of cells, such as [[(0, 1), (0, 2)]], not {groups!r}")
    names = list(map(str, groups)) if isinstance(groups, Mapping) else []
    sets = groups.values() if isinstance(groups, Mapping) else groups
    members = [scene.cells(cells, "each of the groups") for cells in sets]
    labels = {} if labels is None else labels
    if not isinstance(labels, Mapping) or any(isinstance(key, str) for key in labels):
        raise TypeError('labels takes a mapping from cells to text, such as {(0, 1): "A"}')
    labelled = {cell: printable(str(labels[cell])) for cell in scene.marked(labels, "labels")}
    clues = scene.marked(highlight, "highlight")
    targets = scene.marked([] if best is None else [as_cell(best)], "best")
    right, bottom = _corner(window, (window.rows.stop, window.cols.stop))
    caption = f"{caption or ''} {scene.caveat}".strip()
    total = "no mine total" if scene.fragment else f"{rules.mines} mines"
    width = max(right + _EDGE, 240 if caption or any(names) else 0)
    notes = list(_notes(names, caption, width, bottom + 4))
    height = bottom + _EDGE + len(notes) * _LINE + 4 * bool(notes)
    zoom = _ZOOM if max(rules.rows, rules.cols) <= _SMALL_SIDE else 1
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * zoom}" height="{height * zoom}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONT}" text-anchor="middle" '
        'stroke-linecap="round" role="img" data-generator="minesweeper-kit">',
        f"<title>Minesweeper: {rules.rows} rows, {rules.cols} columns, {total}"
        f"{' (cropped)' * scene.is_cropped}</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>',
        f'<rect x="{_MARGIN - 1}" y="{_MARGIN - 1}" width="{right - _MARGIN + 2}" '
        f'height="{bottom - _MARGIN + 2}" rx="4" fill="{_GAP_COLOR}"/>',
        *_axes(window),
        *(_tile(window, t, labelled.get(t.cell, "")) for row in scene.tiles() for t in row),
        *(_ring(window, cell, _HIGHLIGHT_COLOR, 2) for cell in clues),
        *_outlines(window, members),
        *(_ring(window, cell, BEST_COLOR, 3.5) for cell in targets),
        *notes,
        "</svg>",
    ]
    return Svg("\n".join(parts).encode("ascii", "xmlcharrefreplace").decode())


def picture(subject: Drawable, odds: Odds | None = None) -> str:
    """Draw something for a notebook, or only a part if it is huge."""
    position = Scene(subject).position
    crop = affordable_crop(position)
    caption = (
        f"Part of a board of {position.rules.rows} rows x {position.rules.cols} columns. "
        "render.to_svg draws all of it, or another part."
    )
    return to_svg(subject, odds=odds, crop=crop, caption=caption if crop else "")


def affordable_crop(position: Position, cells: Sequence[Cell] = ()) -> Sequence[Cell]:
    """Return no crop, or for a huge board one around these cells, or else around its first clue."""
    rules = position.rules
    if rules.rows * rules.cols <= _NOTEBOOK_CELLS:
        return ()
    first_clue, _ = next(position.clues(), ((0, 0), 0))
    most = _NOTEBOOK_WINDOW
    return surroundings(rules, cells or [first_clue], margin=max(most), most=most).corners


def _add_proven(scene: Scene, safes: frozenset[Cell], mines: frozenset[Cell]) -> None:
    if clashes := [c for c in mines if c in safes or scene.position.number(c) is not None]:
        raise ContradictionError(f"{min(clashes)} is open or safe, so it cannot be shown as a mine")
    proven = dict.fromkeys(safes, 0.0) | dict.fromkeys(mines, 1.0)
    scene.odds = ChainMap(proven, scene.odds)  # type: ignore[arg-type]


def _corner(window: Window, cell: Cell) -> tuple[int, int]:
    """Return the x and y of a cell's top left corner."""
    row, col = cell
    return _MARGIN + (col - window.cols.start) * CELL, _MARGIN + (row - window.rows.start) * CELL


def _axes(window: Window) -> Iterator[str]:
    yield f'<g font-size="10" fill="{_AXIS_COLOR}">'
    for place, col in enumerate(window.cols):
        yield f'<text x="{_MARGIN + place * CELL + CELL // 2}" y="{_MARGIN - 8}">{col}</text>'
    for place, row in enumerate(window.rows):
        yield f'<text x="{_MARGIN // 2}" y="{_MARGIN + place * CELL + 18}">{row}</text>'
    yield "</g>"


def _tile(window: Window, tile: Tile, label: str) -> str:
    x, y = _corner(window, tile.cell)
    content = _content(tile)
    return (
        f'<g transform="translate({x} {y})"><title>{escape(f"{label} {tile}".lstrip())}</title>'
        f'<rect x=".75" y=".75" width="26.5" height="26.5" rx="3" fill="{tile.fill}"/>'
        f"{content}{label and _label(label, in_corner=bool(content))}</g>"
    )


def _content(tile: Tile) -> str:
    if tile.face in ICONS:
        return ICONS[tile.face]
    if tile.chance in (0, 1):
        return PROVEN_MINE if tile.chance else PROVEN_SAFE
    if not tile.label:
        return ""
    if tile.face == "open":
        style = f'y="20" font-size="17" font-weight="700" fill="{tile.ink}"'
        return f'<text x="14" {style}>{tile.label}</text>'
    style = f'y="18" font-size="11" fill="{tile.ink}"'
    return f'<text x="14" {style}>{tile.label}<tspan font-size="7.5">%</tspan></text>'


def _label(label: str, *, in_corner: bool) -> str:
    """Write a label in the middle of a cell, or on a white patch in its corner."""
    size = min(8 if in_corner else 14, 34 / len(label))
    width = 4 + 0.65 * size * len(label)
    patch = f'<rect x="2" y="2" width="{width:.3g}" height="9" rx="2.5" fill="#fff"/>'
    x, y = (2 + width / 2, 9.3) if in_corner else (14, 14 + 0.35 * size)
    return (
        f'{patch * in_corner}<text x="{x:.3g}" y="{y:.3g}" font-size="{size:.3g}" '
        f'font-style="italic" fill="{INK}">{escape(label)}</text>'
    )


def _ring(window: Window, cell: Cell, color: str, thickness: float) -> str:
    x, y = _corner(window, cell)
    return (
        f'<rect x="{x + 1}" y="{y + 1}" width="26" height="26" rx="4" fill="none" '
        f'stroke="{color}" stroke-width="{thickness}"/>'
    )


def _group_stroke(index: int) -> str:
    """Return the attributes of a group's line. Dashes keep groups apart without colour."""
    color = _GROUP_COLORS[index % len(_GROUP_COLORS)]
    dashes = ("none", "4 4", "0.1 3.5")[index % 3]
    return f'fill="none" stroke="{color}" stroke-width="2.2" stroke-dasharray="{dashes}"'


def _outlines(window: Window, groups: Sequence[frozenset[Cell]]) -> Iterator[str]:
    """Outline each group, further in than the larger groups that it overlaps."""
    x, y = _corner(window, (0, 0))
    depths_at: dict[Cell, set[int]] = {}
    for index, cells in sorted(enumerate(groups), key=lambda group: -len(group[1])):
        taken = {depth for cell in cells for depth in depths_at.get(cell, ())}
        depth = next(depth for depth in count() if depth not in taken)
        for cell in cells:
            depths_at.setdefault(cell, set()).add(depth)
        inset = _INSETS[depth % len(_INSETS)]
        path = "".join(s for c in sorted(cells) if c in window for s in _sides(c, cells, inset))
        yield f'<path transform="translate({x} {y})" d="{path}" {_group_stroke(index)}/>'


def _sides(cell: Cell, cells: Collection[Cell], inset: float) -> Iterator[str]:
    """Yield a line along each side of a cell that faces out of the set, this far inside it."""
    row, col = cell
    for down, right in (-1, 0), (0, 1), (1, 0), (0, -1):
        if (row + down, col + right) in cells:
            continue
        ends = []
        for along_row, along_col in (right, down), (-right, -down):
            # A line stops short at an outer corner, and runs on at an inner one.
            if (row + along_row, col + along_col) not in cells:
                reach = CELL / 2 - inset
            elif (row + along_row + down, col + along_col + right) in cells:
                reach = CELL / 2 + inset
            else:
                reach = CELL / 2
            x = (col + 0.5) * CELL + right * (CELL / 2 - inset) + along_col * reach
            y = (row + 0.5) * CELL + down * (CELL / 2 - inset) + along_row * reach
            ends.append(f"{x:g} {y:g}")
        yield "M{}L{}".format(*ends)


def _notes(names: Sequence[str], caption: str, width: int, top: int) -> Iterator[str]:
    """Yield each line under the board: the groups' names beside their samples, then the caption."""
    y = top
    for index, text in enumerate([*names, caption]):
        is_name = index < len(names)
        x = _MARGIN + _SWATCH * is_name
        for number, line in enumerate(wrapped(printable(text), (width - x - _EDGE) // _CHAR)):
            y += _LINE
            sample = f'<path d="M{_MARGIN + 1} {y - 10}h14v11h-14z" {_group_stroke(index)}/>'
            yield (
                f'{sample * (is_name and not number)}<text x="{x}" y="{y}" font-size="13" '
                f'text-anchor="start" fill="{INK}">{escape(line)}</text>'
            )
