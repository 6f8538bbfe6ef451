"""Where things go, in a window of any size."""

from pygame import Rect

from minesweeper import Cell, Rules

# Everything fits in this size. A smaller window shows it scaled down.
SMALLEST = (800, 500)
# Without a limit, a sliver of a window would need a vast canvas.
LEAST_ZOOM = 0.25
SIDEBAR, PAD, GAP, AXIS, LARGEST_CELL = 232, 14, 6, 20, 64


class Layout:
    """The place of each part, on a canvas that the window shows at a scale of ``zoom``."""

    def __init__(self, window: tuple[int, int], rules: Rules) -> None:
        self.zoom = max(min(1, window[0] / SMALLEST[0], window[1] / SMALLEST[1]), LEAST_ZOOM)
        width = max(round(window[0] / self.zoom), SMALLEST[0])
        height = max(round(window[1] / self.zoom), SMALLEST[1])
        self.size = width, height
        self.sidebar = Rect(0, 0, SIDEBAR, height)
        self.menu_step = min(height // 15, 44)

        main = Rect(SIDEBAR, 0, width - SIDEBAR, height).inflate(-2 * PAD, -2 * PAD)
        self.header = main.move_to(height=36)
        self.actions = Rect(0, 0, min(main.width, 910), 42).move_to(midbottom=main.midbottom)
        self.note = self.actions.move_to(height=68).move(0, -68 - GAP)
        self.legend = main.move_to(height=22).move_to(bottom=self.note.top)
        self.middle = main.move_to(top=self.header.bottom + GAP)
        self.middle.height = self.legend.top - GAP - self.middle.top

        room = Rect(self.middle.move(AXIS, AXIS).topleft, self.middle.inflate(-AXIS, -AXIS).size)
        self.side = min(room.width // rules.cols, room.height // rules.rows, LARGEST_CELL)
        self.board = Rect(0, 0, rules.cols * self.side, rules.rows * self.side)
        self.board.center = room.center

        # A note's yes and no are clear of the board and the other buttons, for a double click.
        self.answers = Rect(0, 0, 230, 42).move_to(midright=self.note.move(-12, 0).midright)

    def menu_row(self, top: int) -> Rect:
        """Return a row of the sidebar."""
        return Rect(PAD, top, SIDEBAR - 2 * PAD, self.menu_step - GAP)

    def cell(self, cell: Cell) -> Rect:
        """Return where a cell is."""
        (row, col), side = cell, self.side
        return Rect(self.board.left + col * side, self.board.top + row * side, side, side)

    def cell_at(self, point: tuple[int, int]) -> Cell | None:
        """Return the cell at a point of the canvas, if there is one."""
        if not self.board.collidepoint(point):
            return None
        return (point[1] - self.board.top) // self.side, (point[0] - self.board.left) // self.side

    def on_canvas(self, point: tuple[int, int]) -> tuple[int, int]:
        """Return the point of the canvas that is shown at a point of the window."""
        return int(point[0] / self.zoom), int(point[1] / self.zoom)


def split(row: Rect, parts: int) -> list[Rect]:
    """Cut a row into equal parts, with gaps between them."""
    step = (row.width + GAP) / parts
    return [Rect(row.left + i * step, row.top, step - GAP, row.height) for i in range(parts)]
