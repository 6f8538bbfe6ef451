"""Plot win rate against mine density, for several strategies on the same boards.

It needs matplotlib, from ``pip install ".[examples]"``:

    python examples/compare_strategies.py
    python examples/compare_strategies.py mine.py:agent safest --games 2000 --out mine.svg
"""

import argparse
import os
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path

from minesweeper import MinesweeperError, Report, Rules, Strategy, benchmark, load_strategy

try:
    from matplotlib.backend_bases import FigureCanvasBase
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[examples]"') from None

DENSITIES = (0.05, 0.10, 0.15, 0.20, 0.25, 0.30, 0.35)
# Okabe and Ito's colours, which colour-blind readers can tell apart, each with its own marker.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = "os^Dv"


def measure(
    strategies: Mapping[str, Strategy], *, size: int, games: int, seed: int, workers: int | None
) -> list[Report]:
    """Run one benchmark for each density, and print its report."""
    reports = []
    for mines in sorted({round(density * size * size) for density in DENSITIES}):
        rules = Rules(rows=size, cols=size, mines=mines)
        reports.append(benchmark(strategies, rules, games=games, seed=seed, workers=workers))
        print(reports[-1], end="\n\n\n", flush=True)
    return reports


def plot(reports: Sequence[Report]) -> Figure:
    """Draw a line for each strategy, in a band that shows its 95% interval."""
    first = reports[0]
    densities = [report.rules.mines / len(report.rules.cells()) for report in reports]
    figure = Figure(figsize=(7, 4.2), dpi=120, layout="constrained")
    axes = figure.subplots()
    for name, colour, marker in zip(first.strategies, cycle(COLOURS), cycle(MARKERS)):
        standings = [report.strategies[name] for report in reports]
        axes.plot(densities, [s.win_rate for s in standings], color=colour, marker=marker)
        low, high = [s.low for s in standings], [s.high for s in standings]
        axes.fill_between(densities, low, high, color=colour, alpha=0.15, linewidth=0)
    # Names go in afterwards, and as plain text: matplotlib may drop one that starts with an
    # underscore, and takes one with dollar signs for a formula.
    legend = axes.legend(axes.lines, ["?"] * len(axes.lines), frameon=False)
    for label, name in zip(legend.get_texts(), first.strategies, strict=True):
        label.set(text=name, parse_math=False)
    axes.set_title(
        f"{first.rules.rows}x{first.rules.cols}, {first.rules.first_click.value} first click, "
        f"{first.games:,} games a point, seed {first.seed}"
    )
    axes.set(xlabel="Mine density", ylabel="Win rate, with 95% interval", ylim=(-0.02, 1.02))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def main(argv: Sequence[str] | None = None) -> None:
    """Measure the strategies named on the command line, and save the plot."""
    parser = argparse.ArgumentParser(description="Plot win rate against mine density.")
    parser.add_argument("strategies", nargs="*", default=["random", "basic", "knowledge", "safest"])
    parser.add_argument("--size", type=int, default=9, help="the side of the square board")
    parser.add_argument("--games", type=int, default=500, help="for each point")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--out", type=Path, default=Path("win_rates.png"))
    args = parser.parse_args(argv)
    # Checked now, so that a slip does not show only after all the games.
    if args.out.suffix.lower()[1:] not in FigureCanvasBase.get_supported_filetypes():
        parser.error("--out must end in a picture format, such as .png, .svg or .pdf")
    if not args.out.parent.is_dir():
        parser.error(f"there is no folder {args.out.parent}")
    try:
        strategies = {name: load_strategy(name) for name in args.strategies}
        reports = measure(
            strategies, size=args.size, games=args.games, seed=args.seed, workers=args.workers
        )
    except MinesweeperError as error:
        parser.error(str(error))
    plot(reports).savefig(args.out)
    print(f"Saved {args.out}")


if __name__ == "__main__":  # Worker processes import this file, and must not run it.
    main()
