"""The network that both examples train, and how it is read from a file and run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load
from torch import Tensor, nn

from minesweeper import FormatError

WIDTH = 32  # Features a cell. The cost of a step grows with its square.
BLOCKS_AFTER_OVERVIEW = 2


class Network(nn.Module):
    """Rates every cell at once. It is a stack of convolutions, so it reads a board of any size.

    Each residual block lets it see two cells further. An overview lets it see the whole board
    too, if only as an average, which it needs to weigh the mine count.
    """

    def __init__(self, *, inputs: int, outputs: int, blocks: int, overview: bool = False) -> None:
        super().__init__()
        self.stem = nn.Conv2d(inputs, WIDTH, 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.ReLU(),
                nn.Conv2d(WIDTH, WIDTH, 3, padding=1),
                nn.ReLU(inplace=True),
                nn.Conv2d(WIDTH, WIDTH, 3, padding=1),
            )
            for _ in range(blocks)
        )
        self.head = nn.Conv2d(WIDTH, outputs, 1)
        self.overview = Overview() if overview else None

    def rate(self, planes: Tensor, unknown: Tensor) -> Tensor:
        """Return logits shaped (batch, outputs, rows, cols). An overview reads ``unknown``."""
        # With a cell's features side by side in memory, a CPU is about 1.4 times as fast.
        features: Tensor = self.stem(planes.contiguous(memory_format=torch.channels_last))
        for done, block in enumerate(self.blocks):
            if self.overview and len(self.blocks) - done == BLOCKS_AFTER_OVERVIEW:
                features = features + self.overview(features, unknown)
            features = features + block(features)
        logits: Tensor = self.head(features.relu())
        return logits

    def tensor(self, array: NDArray[Any]) -> Tensor:
        """Return an array as a tensor on the device that holds the weights."""
        return torch.from_numpy(array).to(self.stem.weight.device)

    def load(self, path: str | os.PathLike[str]) -> None:
        """Take the weights from a file."""
        try:
            self.load_state_dict(load(Path(path).read_bytes()))
        except (SafetensorError, RuntimeError) as error:
            raise FormatError(f"{path} does not hold this network's weights") from error


class Overview(nn.Module):
    """Sums up a board's unknown cells in one message to every cell."""

    def __init__(self) -> None:
        super().__init__()
        self.digest = nn.Sequential(
            nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, features: Tensor, unknown: Tensor) -> Tensor:
        """Return the message, shaped (batch, features, 1, 1)."""
        shares = unknown / unknown.sum((1, 2), keepdim=True).clamp(min=1)
        message: Tensor = self.digest((features.relu() * shares[:, None]).sum((2, 3)))
        return message[:, :, None, None]


@contextmanager
def playing() -> Iterator[None]:
    """Run a network without gradients, on one thread.

    One board is too small to share among threads, and a benchmark's workers need the cores.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.inference_mode():
            yield
    finally:
        torch.set_num_threads(threads)
