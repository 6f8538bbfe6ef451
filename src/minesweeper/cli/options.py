"""The options that commands share, and what they mean."""

import argparse
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from minesweeper.cli.output import note_puzzles
from minesweeper.core import LEVELS, Board, Dealer, FirstClick, Position, Rules, uniform
from minesweeper.errors import FormatError, RulesError, UsageError
from minesweeper.formats import DIALECTS, read_position
from minesweeper.formats.boards import is_address, is_code, read_board_or_puzzle
from minesweeper.formats.files import read_bytes
from minesweeper.puzzles import Difficulty, NoGuess, Puzzle, no_guess

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

SYMBOL_OPTIONS = ("dialect", "hidden", "zero", "flag")
_SIZE_OPTIONS = ("rows", "cols", "mines")
_MEANINGS = {"hidden": "a hidden cell", "zero": "an open cell with no number", "flag": "a flag"}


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
    board.add_argument("--seed", type=natural, metavar="N", help="repeats a run (default: drawn)")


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


def add_position_options(parser: argparse.ArgumentParser) -> None:
    """Add the mine total and the meanings of symbols. Read them with :func:`position_from`."""
    add = parser.add_argument_group("position options").add_argument
    add("--mines", type=natural, metavar="M", help="the mine total, if no header gives it")
    add("--dialect", type=str.lower, choices=DIALECTS, help="default: told from the symbols")
    for meaning, thing in _MEANINGS.items():
        add(f"--{meaning}", action="append", metavar="SYMBOL", help=f"this stands for {thing}")


def symbols_from(args: argparse.Namespace) -> dict[str, str]:
    """Return the meaning that the position options give to each symbol."""
    symbols: dict[str, str] = {}
    for meaning in _MEANINGS:
        for symbol in getattr(args, meaning) or ():
            if (first := symbols.setdefault(symbol, meaning)) != meaning:
                raise UsageError(f"{symbol!r} is given to both --{first} and --{meaning}: drop one")
    return symbols


def position_from(name: str, args: argparse.Namespace) -> Position:
    """Return the position in a file, code or link, read as the position options say."""
    symbols, data = symbols_from(args), read_bytes(source(name))
    position = read_position(
        io.BytesIO(data), mines=args.mines, dialect=args.dialect, symbols=symbols
    )
    note_if_puzzle(name, data)
    return position


def note_if_puzzle(name: str, data: bytes) -> None:
    """If what was read as a position is a puzzle's code, describe the puzzle on standard error."""
    with suppress(FormatError, RulesError):
        note_puzzles({name: read_board_or_puzzle(io.BytesIO(data))})


def boards_from(names: Sequence[str]) -> list[Board | Puzzle]:
    """Return the layout in each file, code or link, and describe the puzzles on standard error."""
    boards: list[Board | Puzzle] = []
    for name in names:
        try:
            boards.append(read_board_or_puzzle(source(name)))
        except (FormatError, RulesError) as error:
            raise FormatError(f"{name}: {error}") from None
    note_puzzles(dict(zip(names, boards, strict=True)))
    return boards


def refuse_given(args: argparse.Namespace, names: Iterable[str], why: str) -> None:
    """Refuse the first of these options that was given, since it would have no effect."""
    for name in names:
        if getattr(args, name) is not None and getattr(args, name) is not False:
            raise UsageError(f"{why}: drop --{name.replace('_', '-')}")


def natural(text: str) -> int:
    """Read a whole number from 0."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"use a whole number from 0, not {text!r}")
    return int(text)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    """Add ``--json``. Answer it with :func:`print_json`."""
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def print_json(fields: Mapping[str, object]) -> None:
    """Print one object on one line, in ASCII."""
    print(json.dumps(fields, allow_nan=False))


def source(name: str) -> Path | BinaryIO:
    """Return what a FILE argument stands for: a path, standard input for ``-``, or a code or link.

    A file that exists comes first, whatever its name.
    """
    if name == "-":
        if sys.stdin is None:
            raise UsageError("standard input is closed: name a file")
        return sys.stdin.buffer
    if os.path.lexists(name):
        return Path(name)
    if is_code(name):
        return io.BytesIO(name.encode(errors="replace"))
    if is_address(name):
        raise UsageError(
            "this link holds no board, and nothing is downloaded: save the file and name that, "
            "or put the link in quotes if the shell cut it at an &"
        )
    return Path(name)


def add_deal_options(parser: argparse.ArgumentParser) -> None:
    """Add the choice of a dealer, which :func:`dealer_from` reads, and ``--start``."""
    parser.add_argument("--no-guess", action="store_true", help="deal a board that logic can clear")
    parser.add_argument(
        "--difficulty",
        type=str.lower,
        choices=[grade.value for grade in Difficulty],
        help="deal a no-guess board of exactly this grade",
    )
    parser.add_argument(
        "--start",
        nargs=2,
        type=int,
        metavar=("ROW", "COL"),
        help="the first cell to open, counting from 0 (default: the agent's choice)",
    )


def dealer_from(args: argparse.Namespace) -> Dealer:
    """Return the dealer that the deal options ask for."""
    if args.difficulty:
        return NoGuess(args.difficulty)
    return no_guess if args.no_guess else uniform


def kind_of_board(args: argparse.Namespace) -> str:
    """Describe the boards of the chosen dealer. A uniform one needs no word."""
    if args.difficulty:
        return f"{args.difficulty} no-guess"
    return "no-guess" if args.no_guess else ""


def cores() -> int:
    """Return how many cores this process may use, which can be fewer than the machine has."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
