"""Boards to count clicks on, and the same boards as ms-toollib takes them."""

import json
from random import Random

from minesweeper import Board


def mixed_boards(count, seed, max_rows=12, max_cols=16):
    """Boards of many shapes, strips too, from empty to crowded."""
    rng = Random(seed)
    for _ in range(count):
        rows, cols = rng.randint(1, max_rows), rng.randint(1, max_cols)
        cells = [(row, col) for row in range(rows) for col in range(cols)]
        mines = rng.sample(cells, int(len(cells) * rng.uniform(0, 0.4)))
        yield Board(rows=rows, cols=cols, mines=mines)


def as_numbers(board):
    """Rows of numbers, with -1 for a mine."""
    rows = [[0] * board.cols for _ in range(board.rows)]
    for row, col in board.mines:
        for near in rows[max(row - 1, 0) : row + 2]:
            for other in range(max(col - 1, 0), min(col + 2, board.cols)):
                near[other] += 1
    for row, col in board.mines:
        rows[row][col] = -1
    return rows


def published_boards(corpus):
    """The Expert boards whose fewest clicks are proven, each with its published counts."""
    for known in json.loads((corpus / "fewest_clicks.json").read_text(encoding="utf-8")):
        bits = f"{int(known['code'].removeprefix('b=3&m='), 32):0480b}"
        mines = [divmod(index, 30) for index, bit in enumerate(bits) if bit == "1"]
        yield Board(rows=16, cols=30, mines=mines), known
