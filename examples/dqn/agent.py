"""A Q-network, and the strategy that plays by it.

Measure it with ``minesweeper bench examples/dqn/agent.py:Agent --level beginner --games 1000``.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from random import Random

import attrs

from minesweeper import FormatError, Move, Position, Status

try:
    import torch
    from safetensors import SafetensorError
    from safetensors.torch import load
    from torch import Tensor, nn

    from minesweeper.env import CHANNELS, HIDDEN_CHANNEL, encode
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[dqn]"') from None

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.safetensors")
WIDTH = 32  # Features a cell. The cost of a step grows with its square.
BLOCKS = 4  # Each block lets the network see two cells further.


class QNetwork(nn.Module):
    """Rates every cell at once. It is all convolutions, so it reads a board of any size.

    Values lie between 0 and 1, and the network gives their logits, which keep a safe cell well
    apart from a nearly safe one.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(CHANNELS, WIDTH, 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.ReLU(),
                nn.Conv2d(WIDTH, WIDTH, 3, padding=1),
                nn.ReLU(),
                nn.Conv2d(WIDTH, WIDTH, 3, padding=1),
            )
            for _ in range(BLOCKS)
        )
        self.head = nn.Conv2d(WIDTH, 1, 1)

    def forward(self, observations: Tensor) -> Tensor:
        """Return logits shaped (batch, actions), with minus infinity on open cells."""
        features = self.stem(observations.contiguous(memory_format=torch.channels_last))
        for block in self.blocks:
            features = features + block(features)
        logits: Tensor = self.head(features.relu())
        is_open = observations[:, HIDDEN_CHANNEL] == 0
        return logits[:, 0].masked_fill(is_open, -torch.inf).flatten(1)


def load_network(path: str | Path | None = None) -> QNetwork:
    """Read weights from the path, or else ``$DQN_WEIGHTS``, or else the shipped file."""
    path = Path(path or os.environ.get("DQN_WEIGHTS") or SHIPPED_WEIGHTS)
    network = QNetwork()
    try:
        network.load_state_dict(load(path.read_bytes()))
    except (SafetensorError, RuntimeError) as error:
        raise FormatError(f"{path} does not hold this network's weights") from error
    return network


@attrs.frozen
class Agent:
    """A strategy that reveals the hidden cell which the network values most."""

    network: QNetwork = attrs.field(factory=load_network, repr=False)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Return one reveal, after an unflag if the cell needs it."""
        if position.status is not Status.PLAYING:
            return []
        logits = self._rate(position)
        cell = divmod(int(logits.argmax()), position.rules.cols)
        # A value is not a calibrated chance, so the move claims no risk.
        reveal = Move.reveal(cell, reason=f"the highest Q-value, {logits.max().sigmoid():.3f}")
        return [Move.unflag(cell), reveal] if cell in position.flags else [reveal]

    def _rate(self, position: Position) -> Tensor:
        # One board is too small to share among threads, and a benchmark's workers need the cores.
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            with torch.inference_mode():
                logits: Tensor = self.network(torch.from_numpy(encode(position))[None])
                return logits[0]
        finally:
            torch.set_num_threads(threads)
