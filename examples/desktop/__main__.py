"""Open the window, and run it until it is closed."""

import argparse
from contextlib import closing, suppress

from minesweeper import MoveLogger

try:
    import pygame

    from examples.desktop.table import Table
    from examples.desktop.window import Window
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[examples]"') from None

FRAMES_A_SECOND = 30


def main() -> None:
    """Play until the window is closed."""
    parser = argparse.ArgumentParser(prog="python -m examples.desktop", description="Minesweeper.")
    parser.add_argument("--log", default="log.txt", help="where games are added (default: log.txt)")
    parser.add_argument("--seed", type=int, help="repeat the first board")
    args = parser.parse_args()
    try:
        log = MoveLogger(args.log)
        table = Table(log, seed=args.seed)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    with log, closing(table), closing(Window(table)) as window, suppress(KeyboardInterrupt):
        clock = pygame.time.Clock()
        while window.frame():
            clock.tick(FRAMES_A_SECOND)


if __name__ == "__main__":
    main()
