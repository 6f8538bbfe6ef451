"""The replay buffer: recent steps, drawn by how much they surprise the network."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

LEAST_PRIORITY = 0.02  # Added to every error, so that well-learnt steps still come up.
CORRECTION = 0.5  # How much of the bias of drawing by priority is undone, from 0 to 1.


class Transitions(NamedTuple):
    """A batch of steps, one in each row of every field. Boards are number codes."""

    before: Tensor
    actions: Tensor
    rewards: Tensor
    after: Tensor
    terminated: Tensor


def symmetries(rows: int, cols: int) -> Tensor:
    """Return the turns and flips that keep a board's shape, each as an order of its cells.

    A square has eight, and any other board has four.
    """
    cells = torch.arange(rows * cols).view(rows, cols)
    images = [side.rot90(turns) for side in (cells, cells.T) for turns in range(4)]
    return torch.stack([image.flatten() for image in images if image.shape == cells.shape])


class ReplayBuffer:
    """Prioritised replay (Schaul et al., 2016) that shows each step turned or flipped at random.

    Most moves are plainly safe and teach nothing, so drawing by error matters a great deal.
    """

    def __init__(self, capacity: int, rows: int, cols: int) -> None:
        self._capacity, self._shape = capacity, (rows, cols)
        self._symmetries = symmetries(rows, cols)
        self._added = 0
        self._priorities = torch.zeros(capacity, dtype=torch.float64)
        self._stored = Transitions(
            before=torch.zeros(capacity, rows * cols, dtype=torch.uint8),
            actions=torch.zeros(capacity, dtype=torch.int64),
            rewards=torch.zeros(capacity),
            after=torch.zeros(capacity, rows * cols, dtype=torch.uint8),
            terminated=torch.zeros(capacity, dtype=torch.bool),
        )

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def add(self, batch: Transitions, errors: Tensor) -> None:
        """Store steps in place of the oldest, each with the network's error on it."""
        slots = (self._added + torch.arange(len(errors))) % self._capacity
        flat = batch._replace(before=batch.before.flatten(1), after=batch.after.flatten(1))
        for column, values in zip(self._stored, flat, strict=True):
            column[slots] = values
        self.prioritize(slots, errors)
        self._added += len(errors)

    def prioritize(self, slots: Tensor, errors: Tensor) -> None:
        """Record the network's latest errors on these steps."""
        # Through NumPy, where the last write to a repeated slot always wins.
        self._priorities.numpy()[slots.numpy()] = errors.abs().numpy() + LEAST_PRIORITY

    def sample(self, size: int, rng: np.random.Generator) -> tuple[Transitions, Tensor, Tensor]:
        """Return a batch, its slots, and the weight that each step should have in the loss."""
        totals = self._priorities[: len(self)].cumsum(0)
        slots = torch.searchsorted(totals, torch.from_numpy(rng.random(size)) * totals[-1])
        weights = (totals[-1] / len(self) / self._priorities[slots]) ** CORRECTION
        orders = self._symmetries[torch.from_numpy(rng.integers(len(self._symmetries), size=size))]
        drawn = Transitions(*(column[slots] for column in self._stored))
        turned = drawn._replace(
            before=drawn.before.gather(1, orders).view(size, *self._shape),
            actions=(orders == drawn.actions[:, None]).nonzero()[:, 1],
            after=drawn.after.gather(1, orders).view(size, *self._shape),
        )
        return turned, slots, weights.float()

    def state_dict(self) -> dict[str, Any]:
        """Return the contents, for a checkpoint."""
        return {"added": self._added, "priorities": self._priorities, "stored": [*self._stored]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Take the contents from a checkpoint."""
        self._added, self._priorities = state["added"], state["priorities"]
        self._stored = Transitions(*state["stored"])
