"""Boards to count clicks on, and the same boards as ms-toollib takes them."""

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
