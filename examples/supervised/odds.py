"""Show the network's odds beside the exact ones. Run python -m examples.supervised.odds FILE."""

import argparse
import sys
from collections.abc import Sequence

from minesweeper import Cell, MinesweeperError, Position, RulesError, Status, analyze
from minesweeper.formats import read_position
from minesweeper.render import to_text

try:
    from examples.learning.network import playing
    from examples.supervised.agent import load_network
    from examples.supervised.network import MineNetwork
    from examples.supervised.reading import Reading
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[dqn]"') from None


def learned_odds(network: MineNetwork, position: Position) -> dict[Cell, float]:
    """Return the network's chance of a mine in each hidden cell."""
    if not position.started or position.status is not Status.PLAYING:
        raise RulesError("the network reads a game in progress: one cell open, and not yet over")
    with playing():
        reading = Reading(network, position)
        reading.study()
        risks = reading.risks()
    return {(row, col): risks[row][col] for row, col in position.hidden}


def comparison(network: MineNetwork, position: Position) -> str:
    """Return the position drawn with each kind of odds, and how far apart they are."""
    learned, exact = learned_odds(network, position), analyze(position).probabilities
    gaps = [abs(exact[cell] - learned[cell]) for cell in position.hidden]
    left, right = (
        [title, *to_text(position, odds=odds).splitlines()]
        for title, odds in (("network", learned), ("exact", exact))
    )
    width = max(map(len, left))
    lines = [f"{one:{width}}    {other}" for one, other in zip(left, right, strict=True)]
    mean, worst = 100 * sum(gaps) / len(gaps), 100 * max(gaps)
    return "\n".join([*lines, f"They differ by {mean:.1f} points on average, {worst:.1f} at most."])


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = argparse.ArgumentParser("python -m examples.supervised.odds", description=__doc__)
    parser.add_argument("file", help="a position, in any format that minesweeper analyze reads")
    parser.add_argument("--mines", type=int, help="the mine total, if the file does not give it")
    options = parser.parse_args(argv)
    try:
        print(comparison(load_network(), read_position(options.file, mines=options.mines)))
    except (MinesweeperError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
