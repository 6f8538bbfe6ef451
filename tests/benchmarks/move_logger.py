"""A logged move's cost by board size: ``python -m tests.benchmarks.move_logger``."""

import io

from minesweeper import Game, Move, MoveLogger, Rules
from tests.benchmarks.yardstick import seconds

MOVES, ROUNDS = 3_000, 15


def microseconds(side, observers):
    """The least cost of a move, in reveals of single numbers and flags on mines."""
    dealt = Game(Rules(rows=side, cols=side, mines=side * side // 5), seed=1)
    dealt.reveal((0, 0))
    board = dealt.board
    cells = [cell for cell in dealt.rules.cells() if board.is_mine(cell) or board.number(cell)]
    moves = [Move.flag(c) if board.is_mine(c) else Move.reveal(c) for c in cells[: MOVES + 2]]

    def one_round():
        game = Game.from_board(board, observers=observers())
        game.apply(moves[0]), game.apply(moves[1])  # The heading is written once a game.
        return seconds(lambda: [game.apply(move) for move in moves[2:]])

    return 1e6 * min(one_round() for _ in range(ROUNDS)) / MOVES


WATCHERS = {
    "no observer": lambda: [],
    "an idle observer": lambda: [lambda event: None],  # Each event holds a copy of the position.
    "MoveLogger": lambda: [MoveLogger(io.StringIO())],
}

if __name__ == "__main__":
    for name, observers in WATCHERS.items():
        small, large = microseconds(100, observers), microseconds(500, observers)
        print(
            f"{name:17} 100x100: {small:5.1f} us a move   500x500: {large:5.1f} us   "
            f"ratio {large / small:.2f}"
        )
