"""The learning curve: how often the network wins as training goes on."""

from io import BytesIO
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from minesweeper import BEGINNER, EXPERT, INTERMEDIATE, Game, Status, Strategy, play

LEVELS = {"Beginner": BEGINNER, "Intermediate": INTERMEDIATE, "Expert": EXPERT}
GAMES = 200  # Enough to show the trend. For a figure to quote, use ``minesweeper bench``.


class Point(NamedTuple):
    """A win rate, and the training that it took."""

    steps: int
    cpu_seconds: float
    win_rate: float


def win_rate(agent: Strategy, level: str) -> float:
    """Return the share of games that the agent wins, on the same boards each time."""
    games = [Game(LEVELS[level], seed=seed) for seed in range(GAMES)]
    for game in games:
        play(game, agent)
    return sum(game.status is Status.WON for game in games) / GAMES


def as_csv(curve: list[Point]) -> bytes:
    """Return the curve as a table."""
    rows = [f"{point.steps},{point.cpu_seconds:.1f},{point.win_rate}" for point in curve]
    return "\n".join([",".join(Point._fields), *rows, ""]).encode()


def as_png(curve: list[Point], level: str) -> bytes:
    """Return the curve as a picture."""
    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([point.steps for point in curve], [point.win_rate for point in curve], marker=".")
    axes.set(xlabel="training steps", ylabel=f"wins in {GAMES} {level} games", ylim=(0, 1))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()
