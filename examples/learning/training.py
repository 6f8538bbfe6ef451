"""A training run as a command: rounds of learning, a progress bar, a curve and checkpoints."""

import argparse
import pickle
import sys
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from time import process_time
from typing import Any

import attrs
import safetensors.torch
import torch
from tqdm import tqdm

from examples.learning.curve import Point, as_csv, as_png, win_rate
from examples.learning.learner import Learner

CHECKPOINT, VERSION = "checkpoint.pt", 1
MEANINGS = {
    "steps": "positions to learn from",
    "seed": "fixes the whole run",
    "rows": "of the training board",
    "cols": "of the training board",
    "mines": "on the training board",
    "discount": "the weight of later rewards, from 0 to below 1",
}
AnyLearner = Learner[Any]


def train(learner: AnyLearner, curve: list[Point], folder: Path) -> None:
    """Learn in rounds. After each, add a point to the curve and save the run."""
    total = learner.settings.steps
    start = process_time() - curve[-1].cpu_seconds
    with tqdm(total=total, initial=min(learner.steps, total), unit=" steps") as progress:
        while learner.steps < total:
            learner.train_until(
                min(learner.steps + learner.round_steps, total),
                lambda steps: progress.update(min(steps, total) - progress.n),
            )
            rate = win_rate(learner.agent(), learner.level)
            curve.append(Point(learner.steps, process_time() - start, rate))
            save(learner, curve, folder)
            progress.set_postfix_str(f"wins {rate:.1%} of {learner.level}")


def begin(
    kind: type[AnyLearner], folder: Path, options: dict[str, Any], device: str
) -> tuple[AnyLearner, list[Point]]:
    """Return a new run, saved already so that a bad folder shows at once."""
    if (folder / CHECKPOINT).exists():
        raise ValueError(f"{folder} holds a run already: add --resume, or choose another --out")
    learner = kind(kind.settings_type(**options), device)
    folder.mkdir(parents=True, exist_ok=True)
    curve = [Point(0, 0.0, win_rate(learner.agent(), learner.level))]
    save(learner, curve, folder)
    return learner, curve


def resume(
    kind: type[AnyLearner], folder: Path, options: dict[str, Any], device: str
) -> tuple[AnyLearner, list[Point]]:
    """Return the run saved in the folder. Only its number of steps may change."""
    path = folder / CHECKPOINT
    if not path.is_file():
        raise ValueError(f"there is no run to resume: {path} is missing")
    try:
        return restore(kind, path, options, device)
    except (pickle.UnpicklingError, RuntimeError, EOFError, OSError, LookupError) as error:
        raise ValueError(f"{path} is damaged, or is not a checkpoint") from error


def restore(
    kind: type[AnyLearner], path: Path, options: dict[str, Any], device: str
) -> tuple[AnyLearner, list[Point]]:
    """Read what :func:`save` wrote. No code in the file is run."""
    saved = torch.load(path, map_location="cpu", weights_only=True)
    if not isinstance(saved, dict) or saved.get("version") != VERSION:
        raise ValueError(f"{path} is not a checkpoint of version {VERSION}")
    if set(saved["settings"]) != set(attrs.fields_dict(kind.settings_type)):
        raise ValueError(f"{path} is a checkpoint of another example than {kind.name}")
    for name, value in options.items():
        if name != "steps" and value != saved["settings"][name]:
            raise ValueError(f"the run has {name} {saved['settings'][name]}, which cannot change")
    learner = kind(kind.settings_type(**saved["settings"] | options), device)
    learner.load_state_dict(saved["learner"])
    return learner, [Point(*point) for point in saved["curve"]]


def save(learner: AnyLearner, curve: list[Point], folder: Path) -> None:
    """Write the weights, the curve and the checkpoint. An interruption damages none of them."""
    settings = attrs.asdict(learner.settings)
    state = {"settings": settings, "learner": learner.state_dict(), "curve": [*map(list, curve)]}
    checkpoint = BytesIO()
    torch.save({"version": VERSION} | state, checkpoint)
    origin = {"trained": f"{learner.steps} steps of {learner.settings}"}
    files = {
        "weights.safetensors": safetensors.torch.save(learner.network.state_dict(), origin),
        "curve.csv": as_csv(curve),
        "curve.png": as_png(curve, learner.level),
        CHECKPOINT: checkpoint.getvalue(),  # Last, so that the rest are never behind it.
    }
    for name, content in files.items():
        partial = folder / f"{name}.partial"
        partial.write_bytes(content)
        partial.replace(folder / name)


def build_parser(kind: type[AnyLearner]) -> argparse.ArgumentParser:
    """Return the command's parser. Settings that are not given stay out of its result."""
    parser = argparse.ArgumentParser(
        f"python -m examples.{kind.name}.train",
        description=kind.__doc__,
        argument_default=argparse.SUPPRESS,
    )
    add, folder = parser.add_argument, Path("runs", kind.name)
    add("--out", type=Path, default=folder, help=f"the run's folder (default: {folder})")
    add("--resume", action="store_true", default=False, help="go on from the folder's checkpoint")
    add("--threads", type=int, default=1, help="CPU threads (default: 1)")
    add("--device", default=None, help="such as cpu or cuda:1 (default: a GPU if there is one)")
    for field in attrs.fields(kind.settings_type):
        meaning = f"{MEANINGS[field.name]} (default: {field.default})"
        add(f"--{field.name}", type=type(field.default), help=meaning)
    return parser


def choose_device(name: str | None) -> str:
    """Return the device of this name, or else a GPU if there is one, or else the CPU."""
    if name is None:
        gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        return next((gpu for gpu, is_there in gpus.items() if is_there), "cpu")
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ValueError(f"PyTorch cannot use a device named {name!r}: try --device cpu") from error
    return name


def run_command(kind: type[AnyLearner], argv: Sequence[str] | None) -> int:
    """Train this kind of learner as the arguments say, and return the exit status."""
    options = vars(build_parser(kind).parse_args(argv))
    folder, threads, resuming = options.pop("out"), options.pop("threads"), options.pop("resume")
    try:
        if threads < 1:
            raise ValueError(f"--threads is at least 1, not {threads}")
        torch.set_num_threads(threads)
        device = choose_device(options.pop("device"))
        learner, curve = (resume if resuming else begin)(kind, folder, options, device)
        train(learner, curve, folder)
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"stopped: go on with --resume --out {folder}", file=sys.stderr)
        return 130
    steps, seconds, rate = curve[-1]
    print(
        f"{steps:,} steps in {seconds:.0f} CPU seconds; wins {rate:.1%} of {kind.level}; "
        f"see {folder}"
    )
    return 0
