"""Train the deep Q-learning agent. From a clone's root, run python -m examples.dqn.train."""

import argparse
import pickle
import sys
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from time import process_time
from typing import Any

import attrs

try:
    import safetensors.torch
    import torch
    from tqdm import tqdm

    from examples.dqn.curve import Point, as_csv, as_png, win_rate
    from examples.dqn.learner import Learner, Settings
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[dqn]"') from None

ROUND_STEPS = 8_000  # The network is measured and saved this often.
CHECKPOINT, VERSION = "checkpoint.pt", 1


def train(learner: Learner, curve: list[Point], folder: Path) -> None:
    """Learn in rounds. After each, add a point to the curve and save the run."""
    total = learner.settings.steps
    start = process_time() - curve[-1].cpu_seconds
    with tqdm(total=total, initial=min(learner.steps, total), unit=" steps") as progress:
        while learner.steps < total:
            learner.train_until(
                min(learner.steps + ROUND_STEPS, total),
                lambda steps: progress.update(min(steps, total) - progress.n),
            )
            rate = win_rate(learner.network)
            curve.append(Point(learner.steps, process_time() - start, rate))
            save(learner, curve, folder)
            progress.set_postfix_str(f"wins {rate:.1%} of Beginner")


def begin(folder: Path, options: dict[str, Any]) -> tuple[Learner, list[Point]]:
    """Return a new run, saved already so that a bad folder shows at once."""
    if (folder / CHECKPOINT).exists():
        raise ValueError(f"{folder} holds a run already: add --resume, or choose another --out")
    learner = Learner(Settings(**options))
    folder.mkdir(parents=True, exist_ok=True)
    curve = [Point(0, 0.0, win_rate(learner.network))]
    save(learner, curve, folder)
    return learner, curve


def resume(folder: Path, options: dict[str, Any]) -> tuple[Learner, list[Point]]:
    """Return the run saved in the folder. Only its number of steps may change."""
    path = folder / CHECKPOINT
    if not path.is_file():
        raise ValueError(f"there is no run to resume: {path} is missing")
    try:
        return restore(path, options)
    except (pickle.UnpicklingError, RuntimeError, EOFError, OSError, LookupError) as error:
        raise ValueError(f"{path} is damaged, or is not a checkpoint") from error


def restore(path: Path, options: dict[str, Any]) -> tuple[Learner, list[Point]]:
    """Read what :func:`save` wrote. No code in the file is run."""
    saved = torch.load(path, weights_only=True)
    if not isinstance(saved, dict) or saved.get("version") != VERSION:
        raise ValueError(f"{path} is not a checkpoint of version {VERSION}")
    for name, value in options.items():
        if name != "steps" and value != saved["settings"][name]:
            raise ValueError(f"the run has {name} {saved['settings'][name]}, which cannot change")
    learner = Learner(Settings(**saved["settings"] | options))
    learner.load_state_dict(saved["learner"])
    return learner, [Point(*point) for point in saved["curve"]]


def save(learner: Learner, curve: list[Point], folder: Path) -> None:
    """Write the weights, the curve and the checkpoint. An interruption damages none of them."""
    settings = attrs.asdict(learner.settings)
    state = {"settings": settings, "learner": learner.state_dict(), "curve": [*map(list, curve)]}
    checkpoint = BytesIO()
    torch.save({"version": VERSION} | state, checkpoint)
    origin = {"trained": f"{learner.steps} steps of {learner.settings}"}
    files = {
        "weights.safetensors": safetensors.torch.save(learner.network.state_dict(), origin),
        "curve.csv": as_csv(curve),
        "curve.png": as_png(curve),
        CHECKPOINT: checkpoint.getvalue(),  # Last, so that the rest are never behind it.
    }
    for name, content in files.items():
        partial = folder / f"{name}.partial"
        partial.write_bytes(content)
        partial.replace(folder / name)


def build_parser() -> argparse.ArgumentParser:
    """Return the command's parser. Settings that are not given stay out of its result."""
    parser = argparse.ArgumentParser(
        "python -m examples.dqn.train", description=__doc__, argument_default=argparse.SUPPRESS
    )
    add, defaults = parser.add_argument, attrs.asdict(Settings())
    add("--out", type=Path, default=Path("runs/dqn"), help="the run's folder (default: runs/dqn)")
    add("--resume", action="store_true", default=False, help="go on from the folder's checkpoint")
    add("--threads", type=int, default=1, help="CPU threads (default: 1)")
    for name, meaning in {
        "steps": "moves to learn from",
        "seed": "fixes the whole run",
        "rows": "of the training board",
        "cols": "of the training board",
        "mines": "on the training board",
        "discount": "the weight of later rewards, from 0 to below 1",
    }.items():
        add(f"--{name}", type=type(defaults[name]), help=f"{meaning} (default: {defaults[name]})")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    options = vars(build_parser().parse_args(argv))
    folder, threads, resuming = options.pop("out"), options.pop("threads"), options.pop("resume")
    try:
        if threads < 1:
            raise ValueError(f"--threads is at least 1, not {threads}")
        torch.set_num_threads(threads)
        learner, curve = (resume if resuming else begin)(folder, options)
        train(learner, curve, folder)
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"stopped: go on with --resume --out {folder}", file=sys.stderr)
        return 130
    steps, seconds, rate = curve[-1]
    print(
        f"{steps:,} steps in {seconds:.0f} CPU seconds; wins {rate:.1%} of Beginner; see {folder}"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
