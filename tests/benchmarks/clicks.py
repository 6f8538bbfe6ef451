"""How few clicks, at what cost: ``python -m tests.benchmarks.clicks [BOARDS SEED]``.

It runs ``fewest_clicks`` beside ms-toollib's counts on the corpus's boards (if MINESWEEPER_CORPUS
is set) and on fresh ones, and then gives the cost a cell of it and of ``efficient`` as boards grow.
"""

import os
import sys
from pathlib import Path
from random import Random
from statistics import mean
from time import process_time

import ms_toollib

from minesweeper import Game, Rules, Status, load_strategy, uniform
from minesweeper.efficiency import fewest_clicks, zini
from tests.benchmarks.yardstick import CLASSIC, seconds, unit
from tests.efficiency.boards import as_numbers, published_boards

SIZES = [(16, 30), (50, 50), (100, 100), (200, 200)]


def compare(title, boards):
    """Print the mean of each count, and return the fewest clicks for each board."""
    start = process_time()
    fewest = [len(fewest_clicks(board)) for board in boards]
    cost = (process_time() - start) / len(boards) / unit()
    grids = [as_numbers(board) for board in boards]
    counts = {
        "3BV": [board.three_bv for board in boards],
        "zini": [zini(board) for board in boards],
        "ms-toollib's human ZiNi": [ms_toollib.cal_hzini(grid) for grid in grids],
        "ms-toollib's best of 100 random ZiNi": [ms_toollib.cal_rzini(grid, 100) for grid in grids],
    }
    print(f"{title}: fewest_clicks {mean(fewest):.2f}, at {cost:,.0f} units a board")
    for name, clicks in counts.items():
        better = sum(theirs < ours for theirs, ours in zip(clicks, fewest, strict=True))
        print(f"  {name}: {mean(clicks):.2f}, and fewer on {better} boards")
    return fewest


def clear(board):
    """Let the agent open every safe cell. In place of a fatal guess, it is given a safe cell."""
    game, agent, rng = Game.from_board(board), load_strategy("efficient"), Random(0)
    while game.status is Status.PLAYING:
        for move in agent(game.position, rng):
            if move.risk and board.is_mine(move.cell):
                game.reveal(min(game.position.hidden - board.mines))
            elif game.status is Status.PLAYING:
                game.apply(move)
    return board.three_bv / len(game.history)


def growth(rows, cols, rng):
    cells = rows * cols
    board = uniform(Rules(rows=rows, cols=cols, mines=cells * 15 // 100), (0, 0), rng)
    search = seconds(lambda: fewest_clicks(board, effort=4))
    start = process_time()
    efficiency = clear(board)
    play = process_time() - start
    print(
        f"{rows}x{cols}, 15% mines, units a cell: fewest_clicks at effort 4 "
        f"{search / cells / unit():.2f}, efficient {play / cells / unit():.2f} "
        f"({efficiency:.0%} efficient)"
    )


def main(count=20, seed=2027):
    print(f"one unit: {1000 * unit():.2f} ms")
    if corpus := os.environ.get("MINESWEEPER_CORPUS"):
        boards, known = zip(*published_boards(Path(corpus)), strict=True)
        fewest = compare("published boards", boards)
        hits = sum(ours == one["fewest_clicks"] for ours, one in zip(fewest, known, strict=True))
        print(f"  the proven optimum on {hits} of {len(boards)}")
    rng = Random(seed)
    compare(f"{count} Expert boards", [uniform(CLASSIC, (0, 0), rng) for _ in range(count)])
    for rows, cols in SIZES:
        growth(rows, cols, rng)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
