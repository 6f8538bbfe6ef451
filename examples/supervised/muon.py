"""The optimiser of the network's inner layers."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
WEIGHT_DECAY = 0.02


class Muon(torch.optim.Optimizer):
    """Momentum, with each layer's update made equally strong in all its directions.

    This is Keller Jordan's Muon. PyTorch's own takes no convolutions.
    """

    def __init__(self, weights: Iterable[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Update the weights, which must all have one shape."""
        (group,) = self.param_groups
        weights, rate = group["params"], group["lr"]
        gradients = torch.stack([weight.grad.flatten(1) for weight in weights])
        momentum = self.state[weights[0]].setdefault("momentum", torch.zeros_like(gradients))
        momentum.lerp_(gradients, 1 - MOMENTUM)
        updates = orthogonalized(gradients.lerp(momentum, MOMENTUM))
        for weight, update in zip(weights, updates, strict=True):
            weight.mul_(1 - rate * WEIGHT_DECAY).sub_(update.view_as(weight), alpha=rate)


def orthogonalized(matrices: Tensor) -> Tensor:
    """Return each wide matrix with its singular values brought near to 1.

    Each turn of the loop applies one odd polynomial to them, which lifts small ones quickly.
    """
    matrices = matrices / (matrices.square().sum((1, 2), keepdim=True).sqrt() + 1e-9)
    for _ in range(5):
        square = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (2.0315 * square @ square - 4.775 * square) @ matrices
    return matrices
