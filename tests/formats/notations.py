"""Real positions, written out in the ways that people and programs write them."""

import json
from string import ascii_uppercase
from typing import NamedTuple

from minesweeper import FirstClick, Game, Position, Rules, Status


class Notation(NamedTuple):
    hidden: str
    zero: str
    flag: str | None  # None if flags are written as hidden cells.


NOTATIONS = [
    Notation("H", "0", "F"),
    Notation("h", "0", "f"),
    Notation("H", ".", "F"),
    Notation("?", "0", "*"),
    Notation("?", "-", "*"),
    Notation("?", ".", None),
    Notation("?", " ", "F"),
    Notation(".", " ", None),
    Notation(".", "0", "F"),
    Notation("x", ".", "*"),
    Notation("x", "0", "!"),
    Notation("x", "0", "F"),
    Notation("X", "0", None),
    Notation("#", ".", "*"),
    Notation("#", " ", "F"),
    Notation("#", "0", "F"),
    Notation("-", "0", "F"),
    Notation("_", "0", "F"),
    Notation("U", "0", "F"),
    Notation("🟦", "⬜", "🚩"),
    Notation("■", "·", "⚑"),
    Notation("None", "0", None),
    Notation("-1", "0", None),
    Notation("10", "0", "11"),
]
TITLES = ["Is there a safe cell?", "Stuck in game 3, any ideas?", "Level 2", "My board:"]


def played(rng, largest=9):
    """A position from a game in progress, with a few flags, most of them right."""
    rows, cols = rng.randint(2, largest), rng.randint(2, largest + 3)
    mines = rng.randint(1, max(1, rows * cols // 5))
    game = Game(
        Rules(rows=rows, cols=cols, mines=mines, first_click="safe"), seed=rng.getrandbits(32)
    )
    game.reveal(rng.choice(game.rules.cells()))
    for _ in range(rng.randint(0, 6)):
        if game.status is Status.PLAYING:
            game.reveal(rng.choice(sorted(game.position.hidden - game.board.mines)))
    seen = game.position
    flags = [
        c for c in sorted(seen.hidden) if rng.random() < (0.3 if c in game.board.mines else 0.01)
    ]
    return Position(
        seen.rules.with_first_click(FirstClick.UNPROTECTED), seen.numbers(), flags=flags
    )


def cells_of(position, notation):
    symbols = {"H": notation.hidden, "0": notation.zero, "F": notation.flag or notation.hidden}
    if notation.zero == "⬜":
        symbols |= {digit: f"{digit}\ufe0f\u20e3" for digit in "12345678"}
    return [[symbols.get(cell, cell) for cell in row] for row in str(position).split()]


def labelled(grid, rng):
    """Add row and column labels, as further cells."""
    first = rng.randint(0, 1)
    numbers = [str(first + index) for index in range(40)]
    columns, rows = rng.choice(
        [(numbers, numbers), (ascii_uppercase, numbers), (numbers, ascii_uppercase)]
    )
    return [["", *columns[: len(grid[0])]], *([rows[i], *row] for i, row in enumerate(grid))]


def joined(grid, separator):
    width = max(len(cell.rstrip("\ufe0f\u20e3")) for row in grid for cell in row)
    if separator == " ":
        return [" ".join(cell.rjust(width) for cell in row) for row in grid]
    return [
        separator.join(row) if separator.strip(" ") == "" else separator.join(map(str.strip, row))
        for row in grid
    ]


def boxed(grid, rng):
    bar, stroke, cross = rng.choice(["|-+", "│─┼", "║═╬"])
    pad = " " * rng.randint(0, 1)
    rows = [bar + bar.join(pad + (cell or " ") + pad for cell in row) + bar for row in grid]
    rule = cross + cross.join([stroke * (1 + 2 * len(pad))] * len(grid[0])) + cross
    return (
        [rule, *(line for row in rows for line in (row, rule))]
        if rng.random() < 0.5
        else [rule, *rows, rule]
    )


def markdown(grid):
    first, *rest = ("| " + " | ".join(row) + " |" for row in grid)
    return [first, "|" + "---|" * len(grid[0]), *rest]


def framed(lines, rng):
    bar, stroke, corner = rng.choice(["|-+", "│─┼", "|--"])
    pad = " " * rng.randint(0, 1)
    rule = corner + stroke * (len(lines[0]) + 2 * len(pad)) + corner
    return [rule, *(bar + pad + line + pad + bar for line in lines), rule]


def as_list(grid, rng):
    def value(cell):
        return None if cell == "None" else int(cell) if cell.lstrip("-").isdecimal() else cell

    rows = [list(map(value, row)) for row in grid]
    return rng.choice(
        [
            repr(rows),
            "board = " + repr(rows).replace("], ", "],\n         "),
            "\n".join(map(repr, rows)),
            json.dumps(rows, ensure_ascii=False, indent=rng.choice([None, 2])),
        ]
    ).split("\n")


def laid_out(grid, notation, rng):
    """Return the lines of a grid in one of the layouts, with or without labels and a frame."""
    layout = rng.choice(
        ["compact", "compact", "spaced", "spaced", "delimited", "box", "markdown", "list"]
    )
    if layout == "list":
        return as_list(grid, rng)
    labels, frame = rng.random() < 0.35, rng.random() < 0.25
    if layout == "compact" and len(notation.hidden) == 1:
        lines = joined(grid, "")
        if labels:
            heading = "   " + " " * frame + ascii_uppercase[: len(grid[0])]
            return [
                heading,
                *(f"{i:>2} " + (f"|{line}|" if frame else line) for i, line in enumerate(lines, 1)),
            ]
        return framed(lines, rng) if frame else lines
    grid = labelled(grid, rng) if labels else grid
    if layout == "box":
        return boxed(grid, rng)
    if layout == "markdown":
        return markdown(grid)
    if layout == "delimited":
        return joined(grid, rng.choice([",", ", ", ";", "\t"]))
    return framed(joined(grid, " "), rng) if frame else joined(grid, " ")


def pasted(position, notation, rng):
    """Return a text of the position, and the ``mines`` to give with it."""
    rules = position.rules
    lines = laid_out(cells_of(position, notation), notation, rng)
    size = f"{rules.cols}x{rules.rows}"
    header = rng.choice(
        [
            None,
            None,
            None,
            size,
            f"{size}x{rules.mines}",
            f"{rules.cols}*{rules.rows}*{rules.mines}",
        ]
    )
    lines = [header, *lines] if header else lines
    if rng.random() < 0.2:
        lines = ["```", *lines, "```"]
    if rng.random() < 0.3:
        lines = [rng.choice(TITLES), *lines]
    if rng.random() < 0.2:
        lines = [*lines, "", "Thanks for any help!"]
    return "\n".join(lines), rules.mines if header in (None, size) else None


def as_written(position, notation):
    """Return the position without the flags that a notation cannot show."""
    return position if notation.flag else Position(position.rules, position.numbers())
