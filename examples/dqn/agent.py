"""A Q-network, and the strategy that plays by it.

Measure it with ``minesweeper bench examples/dqn/agent.py:Agent --level beginner --games 1000``.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random

import attrs

from minesweeper import Move, Position, Status

# Loaded as a file, this can import only its own folder, and the shared code is in another.
sys.path.append(str(Path(__file__).resolve().parents[2]))

try:
    import torch
    from torch import Tensor
    from torch.nn.functional import one_hot

    from examples.learning.network import Network, playing
    from minesweeper.env import CHANNELS, HIDDEN_CHANNEL, encode
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[dqn]"') from None

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.safetensors")


class QNetwork(Network):
    """Rates every action by the rewards that it should bring.

    Values lie between 0 and 1, and the network gives their logits, which keep a safe cell well
    apart from a nearly safe one.
    """

    def __init__(self) -> None:
        super().__init__(inputs=CHANNELS, outputs=1, blocks=4)

    def forward(self, codes: Tensor) -> Tensor:
        """Return logits shaped (batch, actions), with minus infinity on open cells."""
        hidden = codes == HIDDEN_CHANNEL
        planes = one_hot(codes.long(), CHANNELS).permute(0, 3, 1, 2).float()
        return self.rate(planes, hidden)[:, 0].masked_fill(~hidden, -torch.inf).flatten(1)


def load_network(path: str | Path | None = None) -> QNetwork:
    """Read weights from the path, or else ``$DQN_WEIGHTS``, or else the shipped file."""
    network = QNetwork()
    network.load(path or os.environ.get("DQN_WEIGHTS") or SHIPPED_WEIGHTS)
    return network


@attrs.frozen
class Agent:
    """A strategy that reveals the hidden cell which the network values most."""

    network: QNetwork = attrs.field(factory=load_network, repr=False)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Return one reveal, after an unflag if the cell needs it."""
        if position.status is not Status.PLAYING:
            return []
        with playing():
            logits = self.network(self.network.tensor(encode(position, codes=True)[None]))[0]
        cell = divmod(int(logits.argmax()), position.rules.cols)
        # A value is not a calibrated chance, so the move claims no risk.
        reveal = Move.reveal(cell, reason=f"the highest Q-value, {logits.max().sigmoid():.3f}")
        return position.unflag_first([reveal])
