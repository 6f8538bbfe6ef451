"""What commands write beside their answer: progress, notes, and commands to copy."""

import os
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress

from minesweeper.errors import TooComplexError
from minesweeper.puzzles import Puzzle
from minesweeper.wording import plural, printable

# Work that is done sooner than this shows no progress.
QUIET_SECONDS = 1.0
# How often progress is redrawn on a terminal, and how often it is written to a log.
REDRAW_SECONDS, LOG_SECONDS = 0.1, 10.0

_STDOUT, _STDERR = 1, 2
_BARE = re.compile(r"[\w./:=+-]+")
# What keeps a meaning between double quotes in sh, cmd or PowerShell.
_LIVE_IN_QUOTES = re.compile(r'["$`!%]|\\\\|\\$')


@contextmanager
def show_progress(total: int, unit: str = "games") -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the number done. The first call gives the number to start at.

    The bar goes to standard error, appears only if the work is long, and is cleared at the end.
    """
    from tqdm import tqdm

    interval = REDRAW_SECONDS if sys.stderr.isatty() else LOG_SECONDS
    with ExitStack() as stack:
        bar = None

        def update(done: int) -> None:
            nonlocal bar
            if bar is None:
                bar = tqdm(
                    total=total,
                    initial=done,
                    unit=f" {unit}",
                    delay=max(QUIET_SECONDS, interval),
                    mininterval=interval,
                    miniters=1,
                    smoothing=0,
                    leave=False,
                )
                stack.enter_context(bar)
            bar.update(done - bar.n)

        yield update


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Send to standard error all that a user's code prints, from C and child processes too."""
    with ExitStack() as stack:
        _flush()
        with suppress(OSError):  # One of the two is closed.
            saved = os.dup(_STDOUT)
            stack.callback(os.close, saved)
            os.dup2(_STDERR, _STDOUT)
            stack.callback(os.dup2, saved, _STDOUT)
            stack.callback(_flush)
        stack.enter_context(redirect_stdout(sys.stderr))
        yield


def _flush() -> None:
    """Empty the buffers of Python and of C, which write wherever the descriptor then points."""
    if sys.__stdout__ is not None:
        sys.__stdout__.flush()
    with suppress(ImportError, OSError, AttributeError):
        import ctypes

        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)


def describe_puzzle(puzzle: Puzzle) -> str:
    """Give the facts by which a player can tell a mistyped code, since it has no check digit."""
    try:
        grade = puzzle.difficulty
        verdict = f"needs no guess ({grade.value})" if grade else "needs a guess"
    except TooComplexError:
        verdict = "is too complex to tell whether it needs a guess"
    board = puzzle.board
    size = f"{plural(board.rows, 'row')} x {plural(board.cols, 'column')}"
    return f"The puzzle has {size} and {plural(len(board.mines), 'mine')}, and {verdict}."


def note_puzzles(puzzles: Mapping[str, Puzzle]) -> None:
    """Describe puzzles by name on standard error. Those that are alike share a line."""
    alike = defaultdict(list)
    for name, puzzle in puzzles.items():
        alike[describe_puzzle(puzzle)].append("standard input" if name == "-" else name)
    for description, (first, *others) in alike.items():
        more = f" and {len(others):,} more" * bool(others)
        print(f"{printable(first)}{more}: {description}", file=sys.stderr)


def command_line(*words: object) -> str:
    """Return ``minesweeper`` with these arguments, quoted alike for every shell where that can be.

    >>> from minesweeper.cli.output import command_line
    >>> print(command_line("solve", "--board", "my board.txt", "--seed", 7))
    minesweeper solve --board "my board.txt" --seed 7
    """
    return printable(" ".join(["minesweeper", *(_quoted(str(word)) for word in words)]))


def _quoted(word: str) -> str:
    if _BARE.fullmatch(word):
        return word
    if not _LIVE_IN_QUOTES.search(word):
        return f'"{word}"'  # Single quotes mean nothing to cmd.
    return _for_cmd(word) if sys.platform == "win32" else shlex.quote(word)


def _for_cmd(word: str) -> str:
    """Quote for cmd: backslashes double before a quote, and a % is escaped outside the quotes."""
    pieces = (re.sub(r'(\\+)(?="|$)', r"\1\1", piece) for piece in word.split("%"))
    return "^%".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
