"""A Monte Carlo guesser: it tries each good guess on imagined boards. Watch it with:

minesweeper solve --level intermediate --strategy examples/rollout.py:agent
"""

from random import Random

from minesweeper import Analysis, Cell, ExactStrategy, Game, Move, Safest, play, rank_moves
from minesweeper.guessers import endgame_search, forced_fifty_fifty


def rollout(odds: Analysis, rng: Random, *, rivals: int = 3, boards: int = 20) -> Move:
    """Of the best few guesses, take the one that wins most often when it is played out."""
    cells = [candidate.cell for candidate in rank_moves(odds.position)[:rivals]]
    # The same layouts for every cell, so that luck favours none of them.
    layouts = [odds.sample(rng) for _ in range(boards)]
    wins = {cell: sum(is_won(odds, cell, mines) for mines in layouts) for cell in cells}
    best = max(cells, key=wins.__getitem__)
    return Move.reveal(best, reason=f"it won {wins[best]} of {boards} imagined games")


def is_won(odds: Analysis, cell: Cell, mines: frozenset[Cell]) -> bool:
    """Return whether a quick agent wins on this layout, after opening the cell."""
    game = Game.from_position(odds.position, mines)
    game.unflag(cell)
    game.reveal(cell)
    return play(game, Safest()).won


agent = ExactStrategy(forced_fifty_fifty, endgame_search, rollout)
