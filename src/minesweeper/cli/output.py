"""What commands write beside their answer: files, progress, notes, and commands to copy.

A command writes over, or appends to, only a file of the kind that it writes, judged by content. Any
other file needs ``--force``, and nothing lets a command write to one of its own inputs. A command
declares each file with :func:`add_output`, and calls :func:`check_outputs` first.
"""

import argparse
import json
import os
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple

from minesweeper.benchmarking.results import is_results
from minesweeper.errors import TooComplexError, UsageError
from minesweeper.formats.boards import is_written_board
from minesweeper.formats.files import MAX_BYTES
from minesweeper.formats.saved_games import FORMAT
from minesweeper.puzzles import Puzzle
from minesweeper.wording import plural, printable

# Work that is done sooner than this shows no progress.
QUIET_SECONDS = 1.0
# How often progress is redrawn on a terminal, and how often it is written to a log.
REDRAW_SECONDS, LOG_SECONDS = 0.1, 10.0

_STDOUT, _STDERR = 1, 2
_BARE = re.compile(r"[\w./:=+-]+")
# What keeps a meaning between double quotes in sh, cmd or PowerShell.
_SPECIAL_IN_QUOTES = re.compile(r'["$`!%]|\\\\|\\$')


class FileKind(NamedTuple):
    """A kind of file that a command writes, and how to tell one by its bytes."""

    name: str
    matches: Callable[[bytes], object]

    def may_replace(self, path: Path) -> bool:
        """Return whether a path holds a file of this kind, or nothing that could be lost."""
        if not path.exists() or _is_stream(path):
            return True
        with path.open("rb") as file:
            data = file.read(MAX_BYTES)
        return not data or bool(self.matches(data))


def _is_stream(path: Path) -> bool:
    """Return whether a path is a pipe or a terminal, which holds nothing to lose."""
    return path.is_fifo() or path.is_char_device()


def _is_saved_game(data: bytes) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(record := json.loads(data), dict) and record.get("format") == FORMAT
    return False


def _starts(pattern: bytes) -> Callable[[bytes], object]:
    return re.compile(pattern, re.DOTALL).match


SAVED_GAME = FileKind("a saved game", _is_saved_game)
BOARD = FileKind("a board that minesweeper wrote", is_written_board)
LOG = FileKind("a log of games", _starts(rb"Game \d+[a-z, ]*: [\d,]+ rows? x [\d,]+ column"))
RESULTS = FileKind("a benchmark's results", is_results)
# Users have pictures and pages of their own, so only the library's mark makes one replaceable.
# In the files of version 1, the title is the only mark.
PNG = FileKind(
    "a picture that minesweeper drew", _starts(rb"\x89PNG.{0,999}Software\0minesweeper-kit")
)
SVG = FileKind(
    PNG.name, _starts(rb'<svg [^>]*(generator="minesweeper-kit"|>\s*<title>Minesweeper: )')
)
PAGE = FileKind(
    "a review page",
    _starts(rb'<!doctype html>.{0,999}(content="minesweeper-kit"|<title>Minesweeper review: )'),
)


def add_output(parser: argparse.ArgumentParser, *flags: str, kind: FileKind, help: str) -> None:
    """Add an option that names a file to write, and with the first of them ``--force``."""
    option = parser.add_argument(*flags, type=_writable, metavar="FILE", help=help)
    outputs = parser.get_default("outputs") or {}
    if not outputs:
        parser.add_argument("--force", action="store_true", help="write to a file of another kind")
    parser.set_defaults(outputs=outputs | {option.dest: kind})


def check_outputs(
    args: argparse.Namespace, inputs: Iterable[str | None] = (), strategies: Iterable[str] = ()
) -> None:
    """Refuse the command if one of its outputs would destroy a file.

    Args:
        args: The command's arguments, with the options of :func:`add_output`.
        inputs: The FILE arguments that it reads, as typed: ``-`` is standard input.
        strategies: The names of the strategies that it loads.
    """
    read = [*filter(None, inputs), *(file for name in strategies for file in _sources_of(name))]
    uses = dict.fromkeys(map(_file_id, read), "an input of this command")
    for option, kind in args.outputs.items():
        path = getattr(args, option)
        if path is None or _is_stream(path):
            continue
        identity = _file_id(str(path.absolute()))
        if identity in uses:
            raise UsageError(f"{path} is also {uses[identity]}: choose another name for --{option}")
        if not (args.force or kind.may_replace(path)):
            raise UsageError(
                f"{path} exists and is not {kind.name}: choose another name, or pass --force"
            )
        uses[identity] = f"the file of --{option}"


def _writable(name: str) -> Path:
    """Read the name of a file to write, and refuse it now if it clearly cannot be written."""
    path = Path(name)
    if name == "-":
        raise argparse.ArgumentTypeError("- is standard input: name a file to write")
    if path.is_dir():
        raise argparse.ArgumentTypeError(f"{path} is a folder: name a file to write")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise argparse.ArgumentTypeError(f"cannot write {path}: it is read-only")
    return path


def _sources_of(strategy: str) -> Iterator[str]:
    """Yield each file that ``file.py:name`` or ``module:name`` may stand for or import."""
    place = strategy.rpartition(":")[0]
    if place.endswith(".py"):
        yield from map(str, Path(place).expanduser().resolve().parent.glob("*.py"))
    elif place:
        for folder in (os.curdir, *sys.path):
            module = Path(folder, *place.split("."))
            yield from (f"{module}.py", str(module / "__init__.py"))


def _file_id(name: str) -> object:
    """Return what all the names of one file share, through links of either sort."""
    with suppress(OSError, ValueError):  # It may not exist yet, or be a code and no file at all.
        status = os.fstat(0) if name == "-" else Path(name).stat()
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(name))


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


def note_puzzles(layouts: Mapping[str, object]) -> None:
    """Describe on standard error the layouts that are puzzles. Like ones share a line."""
    alike = defaultdict(list)
    for name, layout in layouts.items():
        if isinstance(layout, Puzzle):
            alike[describe_puzzle(layout)].append("standard input" if name == "-" else name)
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
    if not _SPECIAL_IN_QUOTES.search(word):
        return f'"{word}"'  # Single quotes mean nothing to cmd.
    return _for_cmd(word) if sys.platform == "win32" else shlex.quote(word)


def _for_cmd(word: str) -> str:
    """Quote for cmd: backslashes double before a quote, and a % is escaped outside the quotes."""
    pieces = (re.sub(r'(\\+)(?="|$)', r"\1\1", piece) for piece in word.split("%"))
    return "^%".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
