"""The strategies of results-v1.jsonl, which holds a digest of this file: do not edit it."""

from minesweeper import Move, analyze


def down(position, rng):
    return [Move.reveal(min(sorted(position.hidden), key=analyze(position).probability))]


def up(position, rng):
    row, col = max(position.hidden)
    return [Move.reveal((row + (rng.random() < 0.2), col))]
