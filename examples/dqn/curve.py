"""The learning curve: how often the network wins Beginner as training goes on."""

from io import BytesIO
from typing import NamedTuple

import torch
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from examples.dqn.agent import QNetwork
from examples.dqn.learner import stack
from minesweeper import BEGINNER
from minesweeper.env import MinesweeperEnv

GAMES = 200  # Enough to show the trend. For a figure to quote, use ``minesweeper bench``.


class Point(NamedTuple):
    """A win rate, and the training that it took."""

    steps: int
    cpu_seconds: float
    win_rate: float


@torch.no_grad()
def win_rate(network: QNetwork) -> float:
    """Return the share of Beginner games won, on the same boards each time and with no epsilon."""
    envs = [MinesweeperEnv(BEGINNER) for _ in range(GAMES)]
    playing = {env: env.reset(seed=seed)[0] for seed, env in enumerate(envs)}
    wins = 0
    while playing:
        actions = network(stack(list(playing.values()))).argmax(1).tolist()
        for env, action in zip(list(playing), actions, strict=True):
            playing[env], _, terminated, truncated, info = env.step(action)
            if terminated or truncated:
                wins += info["is_success"]
                del playing[env]
    return wins / GAMES


def as_csv(curve: list[Point]) -> bytes:
    """Return the curve as a table."""
    rows = [f"{point.steps},{point.cpu_seconds:.1f},{point.win_rate}" for point in curve]
    return "\n".join([",".join(Point._fields), *rows, ""]).encode()


def as_png(curve: list[Point]) -> bytes:
    """Return the curve as a picture."""
    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([point.steps for point in curve], [point.win_rate for point in curve], marker=".")
    axes.set(xlabel="training steps", ylabel=f"wins in {GAMES} Beginner games", ylim=(0, 1))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()
