"""Fit the efficient agent's weights: ``python -m tests.benchmarks.fit_efficient [PAIRS SEED]``.

With no arguments it prints the weights that are shipped. It needs a C++17 compiler, named ``c++``.

The method is simultaneous perturbation (SPSA). Each classic Expert board is cleared twice, with
every weight nudged one way and then the opposite way, and the weights take a step towards the game
with fewer clicks. The result is their mean over the second half of the run.
"""

import ctypes
import subprocess
import sys
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import attrs

from minesweeper import EXPERT
from minesweeper.strategies.efficient import Weights

PAIRS, SEED = 60_000, 1
NUDGE = 0.15  # Larger shows more through the noise, but favours weights that merely bear noise.
FIRST_STEP, LAST_STEP = 0.002, 0.0004  # How far a weight moves for each click that its nudge saved.
MOST_SAVED = 10  # Limits the step that one lucky game can cause.
NAMES = list(attrs.fields_dict(Weights))
# Each weight starts at 1, or at -1 if its feature is a drawback. Most sites are never chorded.
# From zeros, the fit can end with the signs of a site reversed.
DRAWBACKS = ("flag", "risk", "hidden", "unproven", "decided", "rival", "rivals")
START = {name: -1.0 if name.endswith(DRAWBACKS) else 1.0 for name in NAMES}
START |= {"shared_risk": 1.0, "chord_shared_flag": 1.0, "reveal_undecided": 0.0}
START |= {"site": -3.0, "chord": 0.0}
CELLS = EXPERT.rows * EXPERT.cols


@cache
def _library():
    with TemporaryDirectory() as folder:
        source, built = Path(__file__).with_suffix(".cpp"), str(Path(folder, "efficient.so"))
        flags = ["-O3", "-std=c++17", "-ffp-contract=off", "-shared", "-fPIC"]
        subprocess.run(["c++", *flags, source, "-o", built], check=True)
        return ctypes.CDLL(built)


def clicks(mines, weights, record=None):
    """Return the clicks that the compiled agent takes on a board, or 0 if it gives the board up."""
    return _library().clicks(mines, (ctypes.c_double * len(NAMES))(*weights), record)


def deal(rng):
    """Return a byte for each cell, 1 for a mine. The first cell is safe."""
    mines = set(sorted(range(1, CELLS), key=lambda _: rng.random())[: EXPERT.mines])
    return bytes(cell in mines for cell in range(CELLS))


def fit(pairs, seed):
    """Return the weights by name, rounded as they are shipped."""
    rng, weights, mean = Random(seed), list(START.values()), [0.0] * len(NAMES)
    for pair in range(pairs):
        mines, signs = deal(rng), [1 if rng.random() < 0.5 else -1 for _ in NAMES]
        up, down = (clicks(mines, moved(weights, signs, by)) for by in (NUDGE, -NUDGE))
        if up and down:
            step = FIRST_STEP + (LAST_STEP - FIRST_STEP) * min(1, 2 * pair / pairs)
            weights = moved(weights, signs, step * max(-MOST_SAVED, min(down - up, MOST_SAVED)))
        if pair >= pairs // 2:
            mean = moved(mean, weights, 1 / (pairs - pairs // 2))
    return {name: round(value, 2) for name, value in zip(NAMES, mean, strict=True)}


def moved(weights, direction, distance):
    return [weight + distance * part for weight, part in zip(weights, direction, strict=True)]


def main(pairs=PAIRS, seed=SEED):
    weights = fit(pairs, seed)
    for name, value in weights.items():
        print(f"{name}: float = {value}")
    print("These are", "the" if Weights(**weights) == Weights() else "not the", "shipped weights.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
