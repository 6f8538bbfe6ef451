"""The network to train. ``minesweeper.screenshots.classifier`` runs the same one in NumPy."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from minesweeper.screenshots.classifier import POOLS, SYMBOLS


class _Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, size: int = 1, stride: int = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu_(self.norm(self.conv(x)))


class Network(nn.Module):
    """Gives each cell a score for each symbol, and how far it lies from the lattice's cell."""

    def __init__(self) -> None:
        super().__init__()
        self.look1, self.look2 = _Layer(4, 24, 5, 3), _Layer(24, 48, 3, 2)
        self.look3, self.look4 = _Layer(48, 96, 3, 2), _Layer(96, 128, 2, 2)
        self.narrow, self.near1, self.near2 = _Layer(128, 64), _Layer(64, 64, 3), _Layer(64, 64, 3)
        self.attend, self.value = nn.Conv2d(64, POOLS, 1), nn.Conv2d(192, 64, 1)
        self.compare = _Layer(192, 64)
        self.far1, self.far2 = _Layer(64, 64, 3), _Layer(64, 64, 3)
        self.merge, self.output = _Layer(192, 128), nn.Conv2d(128, len(SYMBOLS) + 2, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        """Take resampled lattices as bytes, by picture, row, column and channel."""
        x = (pixels.permute(0, 3, 1, 2).float() - 128) / 64
        own = self.look4(self.look3(self.look2(self.look1(x))))
        x = self.narrow(own)
        x = x + self.near1(x)
        x = x + self.near2(x)
        values = self.value(torch.cat([own, x], 1))
        weights = self.attend(x).flatten(2).softmax(2).repeat_interleave(64 // POOLS, 1)
        typical = (weights * values.flatten(2)).sum(2)[..., None, None].expand_as(values)
        x = x + self.compare(torch.cat([x, (values - typical).abs(), typical], 1))
        x = x + self.far1(x)
        x = x + self.far2(x)
        scores: Tensor = self.output(self.merge(torch.cat([own, x], 1)))
        return scores

    def kernels(self) -> list[Tensor]:
        """Return the kernel of each layer that has a norm."""
        return [layer.conv.weight for layer in self.children() if isinstance(layer, _Layer)]

    def save(self, path: Path) -> None:
        """Write each layer's kernel and bias at half precision, with its norm folded in."""
        arrays = {}
        for name, layer in self.eval().named_children():
            conv = fuse_conv_bn_eval(layer.conv, layer.norm) if isinstance(layer, _Layer) else layer
            kernel, bias = conv.parameters()
            arrays[name] = kernel.detach().permute(2, 3, 1, 0).half().numpy()
            arrays[f"{name}_bias"] = bias.detach().half().numpy()
        np.savez_compressed(path, allow_pickle=False, **arrays)
        self.train()
