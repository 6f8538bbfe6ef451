"""Open the window, and run it until it is closed."""

import argparse
from contextlib import ExitStack, closing, suppress

from minesweeper import MoveLogger
from minesweeper.frontend import MODES

try:
    import pygame

    from examples.desktop.controller import LEVELS, Controller
    from examples.desktop.window import Window
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[examples]"') from None

FRAMES_PER_SECOND = 30


def main() -> None:
    """Play until the window is closed."""
    parser = argparse.ArgumentParser(prog="python -m examples.desktop", description="Minesweeper.")
    parser.add_argument("--level", type=str.lower, choices=LEVELS, default="intermediate")
    dealing, grades = parser.add_mutually_exclusive_group(), ["easy", "medium", "hard"]
    dealing.add_argument("--mode", choices=MODES, default="classic", help="how games are dealt")
    dealing.add_argument("--no-guess", dest="mode", nargs="?", choices=grades, const="medium")
    parser.add_argument("--seed", type=int, help="the games played get SEED, SEED + 1 and so on")
    parser.add_argument("--log", default="log.txt", help="where games are added (default: log.txt)")
    args = parser.parse_args()
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        try:
            log = stack.enter_context(MoveLogger(args.log))
            app = Controller(log, args.level, args.mode, args.seed)
        except (OSError, ValueError) as error:
            parser.error(str(error))
        window, clock = stack.enter_context(closing(Window(app))), pygame.time.Clock()
        while window.frame():
            clock.tick(FRAMES_PER_SECOND)


if __name__ == "__main__":
    main()
