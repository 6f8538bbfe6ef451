"""Train the screenshot reader. From a clone's root, run python -m examples.screenshots.train."""

import argparse
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

try:
    import numpy as np
    import torch
    from torch.nn import functional
    from torch.utils.data import DataLoader

    from examples.screenshots.network import Network
    from examples.screenshots.samples import UNGRADED, Sample, sample
    from examples.supervised.muon import Muon
    from minesweeper.screenshots.classifier import SYMBOLS
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[dqn,screenshots]"') from None

STEPS = 18_000
BATCH = 8
PAINTED_PER_STEP = 2  # so each painting is learned from about four times
RECENT = 2_000  # the latest paintings, from which the rest of a batch is drawn
HEAD_START = 200  # paintings that are made before the first step
MUON_RATE, ADAM_RATE = 0.015, 0.003
CHECKPOINT_STEPS = 500
# Half precision nearly doubles the speed of a processor that has it, and cripples any other.
HAS_BFLOAT16 = hasattr(torch.cpu, "get_capabilities") and bool(
    torch.cpu.get_capabilities().get("avx512_bf16")
)


def painting(seed: int, number: int) -> Sample:
    """Return one sample. It depends on nothing else, so a resumed run sees the same ones."""
    return sample(Random(f"{seed} painting {number}"))


def batches(seed: int, steps: range) -> Iterator[list[Sample]]:
    """Yield for each step some new samples and some recent ones, two with their colours swapped."""
    ends = [HEAD_START + step * PAINTED_PER_STEP for step in steps]
    numbers: Any = range(max(ends[0] - RECENT, 0), ends[-1]) if ends else ()
    # A second process paints while this one learns.
    loader = DataLoader(
        numbers, None, num_workers=1, collate_fn=partial(painting, seed), prefetch_factor=64
    )
    painted, recent = zip(numbers, loader, strict=True), dict[int, Sample]()
    for step, end in zip(steps, ends, strict=True):
        while end - 1 not in recent:
            number, new = next(painted)
            recent[number] = new
            recent.pop(number - RECENT, None)
        rng, chosen = Random(f"{seed} step {step}"), [*range(end - PAINTED_PER_STEP, end)]
        chosen += rng.sample(range(max(end - RECENT, 0), end), BATCH - PAINTED_PER_STEP)
        batch = [recent[number] for number in chosen]
        for at in range(BATCH - 2, BATCH):
            channels = [*rng.sample(range(3), 3), 3]
            batch[at] = batch[at]._replace(pixels=batch[at].pixels[..., channels])
        yield batch


def loss_of(network: Network, batch: Sequence[Sample]) -> torch.Tensor:
    """Return how wrong the network is about the cells' symbols and places."""
    pixels, labels, offsets = (
        torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True)
    )
    with torch.autocast("cpu", enabled=HAS_BFLOAT16):
        output = network(pixels.contiguous())
    scores, guessed = output.float().split(len(SYMBOLS), 1)
    is_cell = (labels >= SYMBOLS.index("H"))[:, None]
    misplaced = functional.smooth_l1_loss(guessed * is_cell, offsets * is_cell, beta=0.03)
    return functional.cross_entropy(scores, labels, ignore_index=UNGRADED) + 2 * misplaced


def train(steps: int, seed: int, checkpoint: Path) -> Network:
    """Return a network trained for so many steps, going on from the checkpoint if there is one."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    network = Network()
    kernels = network.kernels()
    others = [weight for weight in network.parameters() if all(weight is not k for k in kernels)]
    rates: dict[torch.optim.Optimizer, float] = {Muon([kernel]): MUON_RATE for kernel in kernels}
    rates[torch.optim.AdamW(others)] = ADAM_RATE
    parts: list[Network | torch.optim.Optimizer] = [network, *rates]
    done, losses = 0, []
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step, batch in enumerate(batches(seed, range(done + 1, steps + 1)), done + 1):
        loss = loss_of(network, batch)
        network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimizer, rate in rates.items():
            optimizer.param_groups[0]["lr"] = rate * min(step / 50, 1 - (step - 1) / steps)
            with torch.autocast("cpu", enabled=HAS_BFLOAT16):
                optimizer.step()
        losses.append(loss.item())
        if step % CHECKPOINT_STEPS == 0:
            print(f"step {step:,}: loss {np.mean(losses[-CHECKPOINT_STEPS:]):.4f}", flush=True)
            draft = checkpoint.with_suffix(".draft")
            torch.save((step, [part.state_dict() for part in parts]), draft)
            draft.replace(checkpoint)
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
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the painter ends too.
    checkpoint = args.out.with_suffix(f".seed{args.seed}-steps{args.steps}.checkpoint")
    train(args.steps, args.seed, checkpoint).save(args.out)
    checkpoint.unlink(missing_ok=True)
    print(f"This run took {sum(os.times()[:4]) / 60:.1f} CPU-minutes, in both its processes.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
