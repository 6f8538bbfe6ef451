"""The bot example's wins in no-guess Expert games of sgt-mines: give the seeds, such as 1 2 3."""

import sys
from time import monotonic

from examples.window_bot import StoppedError, play
from minesweeper import MinesweeperError
from tests.examples.sgt_mines import is_won, screen, window_of


def main(seeds):
    wins = 0
    with screen():
        for seed in seeds:
            with window_of(f"30x16n99#{seed}") as window:
                start = monotonic()
                try:
                    outcome = "won" if is_won(play(window), 99) else "lost"
                except (MinesweeperError, StoppedError) as error:
                    outcome = f"stopped ({error})"
            wins += outcome == "won"
            print(f"seed {seed}: {outcome} in {monotonic() - start:.0f} s", flush=True)
    print(f"{wins} of {len(seeds)} won")


if __name__ == "__main__":
    main(sys.argv[1:] or range(1, 11))
