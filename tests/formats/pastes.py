"""Real positions, fragments and boards, written out as people and programs write them.

Nothing here knows how the reader works. Each paste comes with what was written, to compare.
"""

import io
import json
from random import Random
from string import ascii_uppercase
from textwrap import dedent
from typing import NamedTuple

from minesweeper import FormatError, Game, Rules, Status
from minesweeper.formats import read_board, read_fragment, read_position

# The symbols for a hidden cell, a zero and a flag. With no flag, flags are written as hidden.
POSITIONS = [
    *[tuple(symbols) for symbols in ["H0F", "h0f", "H.F", "?0*", "?-*", "? F", ".0F", "x.*"]],
    *[tuple(symbols) for symbols in ["x0!", "x0F", "#.*", "#.F", "# F", "#0F", "-0F", "_0F"]],
    *[tuple(symbols) for symbols in ["U0F", "- F", "🟦⬜🚩", "■·⚑", "■ ⚑"]],
    *[(hidden, zero, None) for hidden, zero in ["?.", ". ", "X0", ("None", "0"), ("-1", "0")]],
    ("10", "0", "11"),
]
# The symbols for a mine and a safe cell. With none for a safe cell, it shows its number.
BOARDS = [
    *map(tuple, ["*.", "*.", "* ", "*0", "*-", "10", "ME", "X.", "xo", "#.", "💣⬜"]),
    ("True", "False"),
    *[(mine, None) for mine in ["*", "X", "9", "-1"]],
]
TITLES = [
    "Is there a safe cell?",
    "Stuck in game 3, any ideas?",
    "Level 2",
    "Problème :",
    "My board",
]
NOTES = ["Thanks for any help!", "What now?", "I have 2 flags left", "请问怎么办"]
ENCODINGS = ["utf-8"] * 5 + ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "gb18030"]


class Paste(NamedTuple):
    kind: str
    text: str
    encoding: str
    rows: list  # What was written, as the library prints it.
    mines: int | None  # To be given apart.
    symbols: dict
    has_blanks: bool  # Whether a blank stands for a cell.


def played(rng, early_flags):
    """A game in progress. Some flags are set before the first click, and so may be wrong."""
    rows, cols = rng.choice([(3, 4), (6, 8), (9, 9), (9, 9), (12, 16)])
    rows, cols = rng.randint(max(2, rows // 2), rows), rng.randint(max(3, cols // 2), cols)
    mines = rng.randint(1, max(1, rows * cols // 5))
    rules = Rules(rows=rows, cols=cols, mines=mines, first_click="safe")
    game = Game(rules, seed=rng.getrandbits(32))
    first, flagged = rng.sample(rules.cells(), 2)
    if rng.random() < 0.05 and early_flags:
        game.flag(flagged)
    game.reveal(first)
    for _ in range(rng.randint(0, 8)):
        if game.status is Status.PLAYING:
            game.reveal(rng.choice(sorted(game.position.hidden - game.board.mines)))
    if game.status is not Status.PLAYING:
        return played(rng, early_flags)
    share = rng.choice([0, 0.3, 0.9])
    for cell in sorted(game.board.mines - game.position.flags):
        if rng.random() < share:
            game.flag(cell)
    return game


def is_all_zeros(rows, edge):
    """Whoever copies a piece of a board leaves out its blank margin."""
    return set([rows[0], rows[-1], [r[0] for r in rows], [r[-1] for r in rows]][edge]) == {"0"}


def content(kind, rng):
    """Return the rows that are meant, their symbols, the symbols' meanings, and the total."""
    hidden, zero, flag = rng.choice(POSITIONS)
    game = played(rng, early_flags=bool(flag))
    if kind == "board":
        (mine, safe), board = rng.choice(BOARDS), game.board
        rows = str(board).split()
        grid = [
            [
                mine if cell == "*" else safe or str(board.number((r, c)))
                for c, cell in enumerate(row)
            ]
            for r, row in enumerate(rows)
        ]
        return rows, grid, {mine: "mine"} | ({safe: "safe"} if safe else {}), len(board.mines)
    rows = str(game.position).replace("F", "F" if flag else "H").split()
    if kind == "fragment":  # A piece around a hidden cell.
        row, col = rng.choice(sorted(game.position.hidden))
        rows = [line[max(col - 3, 0) : col + 3] for line in rows[max(row - 2, 0) : row + 3]]
        while (
            zero == " "
            and (edge := next((e for e in range(4) if is_all_zeros(rows, e)), None)) is not None
        ):
            rows = [rows[1:], rows[:-1], [r[1:] for r in rows], [r[:-1] for r in rows]][edge]
    symbols = {"H": hidden, "0": zero, "F": flag}
    if zero == "⬜":
        symbols |= {digit: f"{digit}\ufe0f\u20e3" for digit in "12345678"}
    grid = [[symbols.get(cell, cell) for cell in row] for row in rows]
    return rows, grid, {hidden: "hidden", zero: "zero", flag or "F": "flag"}, game.rules.mines


def labels(grid, rng):
    """Return the labels of the columns and of the rows. Either may be missing."""
    # With # and labels from 0, a * is how the library itself draws a mine, and not a flag.
    first = rng.randint({"#", "*"} <= {cell for row in grid for cell in row}, 1)
    numbers = [str(first + index) for index in range(20)]
    letters = rng.choice([ascii_uppercase, ascii_uppercase.lower()])
    across, down = rng.choice([(numbers, numbers), (letters, numbers), (numbers, letters)])
    across, down = list(across[: len(grid[0])]), list(down[: len(grid)])
    return rng.choice([(None, None)] * 9 + [(across, down)] * 4 + [(across, None), (None, down)])


def with_labels(grid, across, down):
    grid = [[name, *row] for name, row in zip(down, grid, strict=True)] if down else grid
    return [[""] * bool(down) + across, *grid] if across else grid


def framed(lines, rng):
    bar, stroke, corner = rng.choice(["|-+", "│─┼", "|=+", "|--"])
    pad = " " * rng.randint(0, 1)
    rule = corner + stroke * (width_of(lines[0]) + 2 * len(pad)) + corner
    return [rule, *(bar + pad + line + pad + bar for line in lines), rule]


def width_of(text):
    return len(text.replace("\ufe0f\u20e3", ""))


def in_columns(grid, across, down, gap, rng):
    """Cells that touch or are spaced, with any frame inside the labels."""
    across = across and [name if gap else name[-1] for name in across]
    width = max(map(width_of, [*(across or []), *(cell for row in grid for cell in row)]))
    rows = [across or [], *grid]
    heading, *lines = [gap.join(" " * (width - width_of(c)) + c for c in row) for row in rows]
    names = [
        f"{name:>2}{mark}" for mark in [rng.choice([" ", " ", " | ", ": "])] for name in down or []
    ]
    if rng.random() < 0.3:
        lines = framed(lines, rng)
        heading = " " * ((width_of(lines[0]) - len(heading)) // 2) + heading
        names = down and ["   ", *(f"{name:>2} " for name in down), "   "]
    if names:
        lines = [name + line for name, line in zip(names, lines, strict=True)]
        heading = " " * len(names[0]) + heading
    return [heading, *lines] if across else lines


def boxed(grid, rng):
    bar, stroke, cross = rng.choice(["|-+", "│─┼", "║═╬"])
    pad = " " * rng.randint(0, 1)
    rows = [bar + bar.join(pad + (cell or " ") + pad for cell in row) + bar for row in grid]
    rule = cross + cross.join([stroke * (1 + 2 * len(pad))] * len(grid[0])) + cross
    between = [line for row in rows for line in (row, rule)]
    return [rule, *rng.choice([between, [*rows, rule]])]


def markdown(grid, has_heading, rng):
    grid = grid if has_heading or rng.random() < 0.7 else [[" "] * len(grid[0]), *grid]
    first, *rest = ("| " + " | ".join(row) + " |" for row in grid)
    return [first, "|" + rng.choice(["---|", ":-:|", " --- |"]) * len(grid[0]), *rest]


def as_list(grid, rng):
    words = {"None": None, "True": True, "False": False}
    rows = [[int(c) if c.lstrip("-").isdecimal() else words.get(c, c) for c in row] for row in grid]
    forms = [
        repr(rows),
        "board = " + repr(rows).replace("], ", "],\n         "),
        "\n".join(map(repr, rows)),
        json.dumps(rows, ensure_ascii=False, indent=rng.choice([None, 2])),
    ]
    if all(width_of(cell) == 1 for row in grid for cell in row):
        forms.append(repr(["".join(row) for row in grid]))
    return rng.choice(forms).split("\n")


def laid_out(grid, rng):
    layout = rng.choice(["touching", "touching", "spaced", "spaced", "csv", "box", "table", "list"])
    if layout == "list":
        return as_list(grid, rng)
    across, down = labels(grid, rng)
    if layout in ("touching", "spaced"):
        touching = layout == "touching" and all(width_of(c) == 1 for row in grid for c in row)
        return in_columns(grid, across, down, "" if touching else " ", rng)
    grid = with_labels(grid, across, down)
    if layout == "csv":
        delimiter = rng.choice([",", ", ", ";", "\t"])
        return [delimiter.join(map(str.strip, row)) for row in grid]
    return boxed(grid, rng) if layout == "box" else markdown(grid, bool(across), rng)


def paste(seed, *, headed=False):
    """Return one text. With ``headed``, it is the same text under a full header."""
    rng = Random(seed)
    kind = rng.choice(["position"] * 6 + ["board"] * 3 + ["fragment"])
    rows, grid, symbols, mines = content(kind, rng)
    lines = laid_out(grid, rng)
    size = f"{len(rows[0])}x{len(rows)}"
    header = rng.choice([None, None, None, None, size, f"{size}x{mines}"])
    header = f"{size}x{mines}" if headed else header
    habits = [
        (0.3, lambda lines: [line.rstrip() for line in lines]),
        (0.1, lambda lines: [line + " " * rng.randint(0, 3) for line in lines]),
        (0.05, lambda lines: [line.ljust(60) for line in lines]),
        (0.15, lambda lines: ["    " + line for line in lines]),
        (0.05, lambda lines: dedent("\n".join(lines)).split("\n")),
        (0.04, lambda lines: [part for line in lines for part in (line, "")]),
        (1 if header else 0, lambda lines: [header, *lines]),
        (0.2, lambda lines: [rng.choice(["```", "```text"]), *lines, "```"]),
        (0.25, lambda lines: [rng.choice(TITLES), *[""] * rng.randint(0, 1), *lines]),
        (0.2, lambda lines: [*lines, *[""] * rng.randint(0, 1), rng.choice(NOTES)]),
        (0.05, lambda lines: ["> " + line for line in lines]),
        (0.5, lambda lines: [*lines, ""]),
    ]
    for chance, habit in habits:
        lines = habit(lines) if rng.random() < chance else lines
    text = rng.choice(["\n", "\n", "\r\n", "\r"]).join(lines)
    if rng.random() < 0.15 and set(grid[0]) != {" "} != set(grid[-1]):  # No whole row is cut off.
        text = text.strip()
    encoding = rng.choice(ENCODINGS)
    encoding = encoding if text.encode(encoding, "replace").decode(encoding) == text else "utf-8"
    given = mines if kind == "position" and header in (None, size) else None
    return Paste(kind, text, encoding, rows, given, symbols, any(" " in row for row in grid))


def read(paste, **options):
    """Return the rows that the library reads from a paste's bytes, or its refusal."""
    reader = {"position": read_position, "fragment": read_fragment, "board": read_board}
    options |= {"mines": paste.mines} if paste.kind == "position" else {}
    try:
        return str(
            reader[paste.kind](io.BytesIO(paste.text.encode(paste.encoding)), **options)
        ).split()
    except FormatError as error:
        return error
