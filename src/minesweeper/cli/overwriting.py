"""The one rule that keeps every command from losing a file.

A command writes over, or appends to, only a file of the kind that it writes, judged by content. Any
other file needs ``--force``, and nothing lets a command write to one of its own inputs.

A command declares each output with :func:`add_output`, and calls :func:`check_outputs` first.
"""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from minesweeper.benchmarking.results import is_results
from minesweeper.errors import UsageError
from minesweeper.formats.boards import is_written_board
from minesweeper.formats.files import MAX_BYTES
from minesweeper.formats.saved_games import FORMAT


class Kind(NamedTuple):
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
    try:
        record = json.loads(data)
    except (ValueError, RecursionError):
        return False
    return isinstance(record, dict) and record.get("format") == FORMAT


def _starts(pattern: bytes) -> Callable[[bytes], object]:
    return re.compile(pattern, re.DOTALL).match


SAVED_GAME = Kind("a saved game", _is_saved_game)
BOARD = Kind("a board that minesweeper wrote", is_written_board)
LOG = Kind("a log of games", _starts(rb"Game \d+[a-z, ]*: [\d,]+ rows? x [\d,]+ column"))
RESULTS = Kind("a benchmark's results", is_results)
# Users have pictures and pages of their own, so only the library's mark makes one replaceable.
# In the files of version 1, the title is the only mark.
PNG = Kind("a picture that minesweeper drew", _starts(rb"\x89PNG.{0,999}Software\0minesweeper-kit"))
SVG = Kind(PNG.name, _starts(rb'<svg [^>]*(generator="minesweeper-kit"|>\s*<title>Minesweeper: )'))
PAGE = Kind(
    "a review page",
    _starts(rb'<!doctype html>.{0,999}(content="minesweeper-kit"|<title>Minesweeper review: )'),
)


def add_output(parser: argparse.ArgumentParser, *flags: str, kind: Kind, help: str) -> None:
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
    uses = dict.fromkeys(map(_identity, read), "an input of this command")
    for option, kind in args.outputs.items():
        path = getattr(args, option)
        if path is None or _is_stream(path):
            continue
        identity = _identity(str(path.absolute()))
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


def _identity(name: str) -> object:
    """Return what all the names of one file share, through links of either sort."""
    with suppress(OSError, ValueError):  # It may not exist yet, or be a code and no file at all.
        status = os.fstat(0) if name == "-" else Path(name).stat()
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(name))
