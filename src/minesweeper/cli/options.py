"""The options that commands share, and what they mean."""

import argparse
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO, TypeAlias

from minesweeper import BEGINNER, EXPERT, INTERMEDIATE, FirstClick, MinesweeperError, Rules

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

LEVELS = {"beginner": BEGINNER, "intermediate": INTERMEDIATE, "expert": EXPERT}
_SIZE_OPTIONS = ("rows", "cols", "mines")


class UsageError(MinesweeperError, ValueError):
    """Options that are wrong, or do not go together."""


def add_board_options(parser: argparse.ArgumentParser) -> None:
    """Add the level, size, first click and seed. Read them with :func:`rules_from`."""
    board = parser.add_argument_group("board options")
    board.add_argument("--level", type=str.lower, choices=LEVELS, help="default: expert")
    board.add_argument("--rows", type=int, metavar="R", help="the height of a custom board")
    board.add_argument("--cols", type=int, metavar="C", help="its width")
    board.add_argument("--mines", type=int, metavar="M", help="its mine count")
    board.add_argument(
        "--first-click",
        type=str.lower,
        choices=[rule.value for rule in FirstClick],
        help="what the first reveal is protected from (default: opening)",
    )
    board.add_argument("--seed", type=seed, metavar="N", help="repeats a run (default: drawn)")


def rules_from(args: argparse.Namespace) -> Rules:
    """Return the rules that the board options ask for."""
    first_click = FirstClick(args.first_click or "opening")
    missing = [f"--{name}" for name in _SIZE_OPTIONS if getattr(args, name) is None]
    if len(missing) == len(_SIZE_OPTIONS):
        return LEVELS[args.level or "expert"].with_first_click(first_click)
    if args.level:
        raise UsageError("give --level, or --rows, --cols and --mines, but not both")
    if missing:
        raise UsageError(f"a custom board also needs {' and '.join(missing)}")
    return Rules(rows=args.rows, cols=args.cols, mines=args.mines, first_click=first_click)


def seed(text: str) -> int:
    """Read a seed."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"a seed is a whole number from 0, not {text!r}")
    return int(text)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    """Add ``--json``. Answer it with :func:`print_json`."""
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def print_json(fields: Mapping[str, object]) -> None:
    """Print one object on one line, in ASCII."""
    print(json.dumps(fields, allow_nan=False))


def source(name: str) -> Path | BinaryIO:
    """Return what a FILE argument names: a path, or standard input for ``-``."""
    return sys.stdin.buffer if name == "-" else Path(name)
