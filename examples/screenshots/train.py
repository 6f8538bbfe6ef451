"""Train the screenshot reader. From a clone's root, run python -m examples.screenshots.train."""

import argparse
import sys
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from random import Random

try:
    import numpy as np
    import torch
    from torch.nn import functional

    from examples.screenshots.lessons import UNGRADED, Sample, sample
    from examples.screenshots.network import Network
    from examples.supervised.muon import Muon
    from minesweeper.screenshots.classifier import SYMBOLS
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[dqn,screenshots]"') from None

STEPS = 16_000
BATCH = 8
PAINTED_PER_STEP = 2  # so each painting is learned from about four times
KEPT = 3_000  # the latest paintings, from which batches are drawn
MUON_RATE, ADAM_RATE = 0.02, 0.003
REPORT_STEPS = 250


def loss_of(network: Network, batch: Sequence[Sample]) -> torch.Tensor:
    """Return how wrong the network is about the cells' symbols and places."""
    pixels, labels, offsets = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
    with torch.autocast("cpu"):
        output = network(pixels)
    scores, guessed = output.float().split(len(SYMBOLS), 1)
    is_cell = (labels >= SYMBOLS.index("H"))[:, None]
    misplaced = functional.smooth_l1_loss(guessed * is_cell, offsets * is_cell, beta=0.03)
    return functional.cross_entropy(scores, labels, ignore_index=UNGRADED) + 3 * misplaced


def train(steps: int, seed: int) -> Network:
    """Return a network trained for so many steps."""
    rng = Random(seed)
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    network = Network()
    kernels = [layer.conv.weight for layer in network.children() if hasattr(layer, "conv")]
    others = [weight for weight in network.parameters() if all(weight is not k for k in kernels)]
    rates: dict[torch.optim.Optimizer, float] = {Muon([kernel]): MUON_RATE for kernel in kernels}
    rates[torch.optim.AdamW(others)] = ADAM_RATE
    kept = deque((sample(rng) for _ in range(min(steps, KEPT // 10))), KEPT)
    losses = []
    for step in range(1, steps + 1):
        fresh = [sample(rng) for _ in range(PAINTED_PER_STEP)]
        loss = loss_of(network, fresh + rng.choices(kept, k=BATCH - len(fresh)))
        kept += fresh
        network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimizer, rate in rates.items():
            optimizer.param_groups[0]["lr"] = rate * min(step / 50, 1 - (step - 1) / steps)
            with torch.autocast("cpu"):
                optimizer.step()
        losses.append(loss.item())
        if step % REPORT_STEPS == 0:
            mean, minutes = np.mean(losses[-REPORT_STEPS:]), time.process_time() / 60
            print(f"step {step:,}: loss {mean:.4f} after {minutes:.1f} CPU-minutes", flush=True)
    return network


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a new .npz file for the weights")
    parser.add_argument("--steps", type=int, default=STEPS, help=f"(default: {STEPS})")
    parser.add_argument("--seed", type=int, default=0, help="(default: 0)")
    args = parser.parse_args(argv)
    if args.out.exists() or args.out.suffix != ".npz" or not args.out.parent.is_dir():
        parser.error(f"{args.out} must be a new .npz file, in a folder that exists")
    train(args.steps, args.seed).save(args.out)
    return 0


if __name__ == "__main__":
    sys.exit(main())
