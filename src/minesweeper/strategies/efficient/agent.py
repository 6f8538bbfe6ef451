"""What the efficient agent does with a turn."""

from collections.abc import Sequence
from itertools import product
from random import Random

import attrs

from minesweeper import (
    Action,
    Cell,
    Lookahead,
    Move,
    Position,
    Status,
    TooComplexError,
    analyze,
)

from .forecast import Forecast
from .plays import Play, plays
from .weights import Weights

# The odds are counted every turn, so a count that would take long is given up, as too complex.
_STEPS, _STEPS_A_CELL = 100_000, 4

# One play a turn is the most efficient, since each shows something. A turn costs the whole board,
# though, so it has one more play for every so many cells, or so many safe cells that wait.
_CELLS_A_PLAY, _SAFES_A_PLAY = 500, 40

# Plays that are further apart than this share no cell, and hardly change each other's worth.
_REACH = 4


@attrs.frozen
class Efficient:
    """Win in few clicks: chord where that pays for its flags, and flag nowhere else.

    It guesses only when no cell is safe, and then as ``lookahead`` does, so it wins the same games.
    """

    weights: Weights = attrs.field(factory=Weights)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Make the best of the safe plays, or else the move of ``lookahead``, without its flags."""
        return self._safe_moves(position) or [
            move for move in Lookahead()(position, rng) if move.action is not Action.FLAG
        ]

    def _safe_moves(self, position: Position) -> list[Move]:
        if not position.started or position.status is not Status.PLAYING:
            return []
        cells = position.rules.rows * position.rules.cols
        try:
            analysis = analyze(position, budget=_STEPS + _STEPS_A_CELL * cells)
        except TooComplexError:
            return []
        safes = sorted(analysis.safes)
        if not safes:
            return []
        count = 1 + max(cells // _CELLS_A_PLAY, len(safes) // _SAFES_A_PLAY)
        chosen = _best_apart(plays(Forecast(analysis, self.weights), safes), count)
        # Every safe cell is opened in the end, so taking its flag off now wastes no click.
        wrong = [cell for cell in safes if position.is_flagged(cell)]
        unflags = [Move.unflag(cell, reason="the flag is wrong") for cell in wrong]
        return unflags + [move for play in chosen for move in play.moves(position)]


def _best_apart(choices: list[Play], count: int) -> list[Play]:
    """Return the best few plays, leaving out each that is within reach of a better one."""
    chosen: list[Play] = []
    in_reach: set[Cell] = set()
    for play in sorted(choices, key=lambda play: -play.score):
        if play.cell not in in_reach:
            chosen.append(play)
            if len(chosen) == count:
                break
            rows, cols = (range(at - _REACH, at + _REACH + 1) for at in play.cell)
            in_reach.update(product(rows, cols))
    return chosen
