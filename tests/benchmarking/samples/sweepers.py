"""The strategies that played the games in the sample files."""

from minesweeper import Move, analyze


def down(position, rng):
    return [Move.reveal(min(sorted(position.hidden), key=analyze(position).probability))]


def up(position, rng):
    row, col = max(position.hidden)
    return [Move.reveal((row + (rng.random() < 0.2), col))]
