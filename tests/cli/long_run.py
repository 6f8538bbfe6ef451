"""Benchmarks in processes of their own, which hold still midway so that a test can step in."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from minesweeper import BEGINNER, benchmark, load_strategy

AGENT = f"{__name__}:pausing"
SAFEST = load_strategy("safest")
_games_started = count()


def pausing(position, rng):
    """Play as safest does, but after three games wait until the test says to go on."""
    if not position.started and next(_games_started) >= 3 and "PAUSE_FOLDER" in os.environ:
        folder = Path(os.environ["PAUSE_FOLDER"])
        (folder / f"paused-{os.getpid()}").touch()
        wait_until((folder / "go-on").exists)
    return SAFEST(position, rng)


def bench_words(folder):
    """Return the arguments of a run whose figures are :func:`expected_figures`."""
    options = ["--level", "beginner", "--method", "weighted", "--games", "30"]
    return ["bench", AGENT, *options, "--out", str(folder / "run.jsonl")]


def expected_figures(games=30):
    return figures(benchmark({AGENT: SAFEST}, BEGINNER, games=games, method="weighted").to_dict())


def figures(report):
    """Return a JSON report without its times."""
    for standing in report["strategies"].values():
        del standing["seconds_per_game"], standing["slowest_game"], standing["slowest_seconds"]
    return report


def stored_games(folder):
    return (folder / "run.jsonl").read_bytes().count(b"\n") - 1


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def wait_for_pause(folder, workers):
    wait_until(lambda: len(list(folder.glob("paused-*"))) == workers and stored_games(folder) > 0)


@contextmanager
def running(folder, module, *words, stderr=subprocess.PIPE):
    """Run ``python -m module`` in a process group of its own, and see that it ends."""
    with subprocess.Popen(
        [sys.executable, "-m", module, *words],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PAUSE_FOLDER": str(folder)},
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()
