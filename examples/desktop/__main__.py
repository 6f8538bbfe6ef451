"""Open the window, and run it until it is closed."""

import argparse
from contextlib import ExitStack, closing, suppress

from minesweeper import MoveLogger
from minesweeper.puzzles import Difficulty

try:
    import pygame

    from examples.desktop.table import LEVELS, Table
    from examples.desktop.window import Window
except ModuleNotFoundError as missing:
    raise SystemExit(f'{missing}: in the clone, run pip install ".[examples]"') from None

FRAMES_PER_SECOND = 30


def command_line() -> argparse.ArgumentParser:
    """Return the parser of the options."""
    parser = argparse.ArgumentParser(prog="python -m examples.desktop", description="Minesweeper.")
    parser.add_argument(
        "--level",
        type=str.lower,
        choices=LEVELS,
        default="intermediate",
        help="the board to start on (default: intermediate)",
    )
    parser.add_argument(
        "--no-guess",
        nargs="?",
        type=str.lower,
        choices=[grade.value for grade in Difficulty],
        const="medium",
        help="deal boards that logic can clear, of this grade (default: medium)",
    )
    parser.add_argument(
        "--seed", type=int, help="repeat the boards: the games played get SEED, SEED + 1 and so on"
    )
    parser.add_argument("--log", default="log.txt", help="where games are added (default: log.txt)")
    return parser


def main() -> None:
    """Play until the window is closed."""
    parser = command_line()
    args = parser.parse_args()
    difficulty = Difficulty(args.no_guess) if args.no_guess else None
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        try:
            log = stack.enter_context(MoveLogger(args.log))
            table = Table(log, level=args.level, difficulty=difficulty, seed=args.seed)
        except (OSError, ValueError) as error:
            parser.error(str(error))
        stack.enter_context(closing(table))
        window, clock = stack.enter_context(closing(Window(table))), pygame.time.Clock()
        while window.frame():
            clock.tick(FRAMES_PER_SECOND)


if __name__ == "__main__":
    main()
