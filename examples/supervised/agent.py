"""The strategy that plays by a network's odds, with no solver.

Measure it with ``minesweeper bench examples/supervised/agent.py:Agent --level expert``.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random

import attrs

from minesweeper import FirstClick, Move, Position, Rules, Status

# Loaded as a file, this can import only its own folder, and the shared code is in another.
sys.path.append(str(Path(__file__).resolve().parents[2]))

try:
    from examples.learning.network import playing
    from examples.supervised.network import MineNetwork
    from examples.supervised.reading import Reading
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[dqn]"') from None

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.safetensors")
LEAST_RISK = 1e-9  # A risk of 0 would claim a proof, and a network has none.


def load_network(path: str | Path | None = None) -> MineNetwork:
    """Read weights from the path, or else ``$SUPERVISED_WEIGHTS``, or else the shipped file."""
    network = MineNetwork()
    network.load(path or os.environ.get("SUPERVISED_WEIGHTS") or SHIPPED_WEIGHTS)
    return network


@attrs.define
class Agent:
    """Opens every cell that the network is sure of, or else its best guess.

    It remembers which cells it has marked as mines. The player's flags may be wrong, so it
    ignores them.
    """

    network: MineNetwork = attrs.field(factory=load_network, repr=False)
    _reading: Reading | None = attrs.field(default=None, init=False, repr=False)

    def fresh(self) -> "Agent":
        """Return the same agent with no marks, for a new game."""
        return Agent(self.network)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Return reveals, after an unflag for any cell that needs it."""
        if position.status is not Status.PLAYING:
            return []
        if not position.started:
            return position.unflag_first([first_move(position.rules)])
        with playing():
            reading = self._reading = Reading(self.network, position, earlier=self._reading)
            reading.think()
            cells, risks = reading.safe_cells() or [reading.best_guess()], reading.risks()
        return position.unflag_first(
            Move.reveal((row, col), reason="by the network", risk=max(LEAST_RISK, risks[row][col]))
            for row, col in cells
        )


def first_move(rules: Rules) -> Move:
    """Open a corner or, if a zero is promised, a cell a little way in. This is not learnt."""
    inset = 3 if rules.first_click is FirstClick.OPENING else 0
    cell = min(inset, (rules.rows - 1) // 2), min(inset, (rules.cols - 1) // 2)
    return Move.reveal(cell, reason="the first click")
