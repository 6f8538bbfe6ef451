"""The ``minesweeper`` command.

Each command is a module with ``register(subparsers)``, which adds its parser and sets ``run`` as a
default, and ``run(args)``, which returns the exit status. A command reports bad input by raising.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from minesweeper.errors import MinesweeperError, UsageError
from minesweeper.render import printable
from minesweeper.version import __version__

COMMANDS = ("solve", "bench", "analyze", "review", "generate")
BAD_INPUT = 2
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED, BROKEN_PIPE = 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # The console may not encode every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = _parser().parse_args(argv)
        status: int = args.run(args)
        sys.stdout.flush()  # A closed pipe must show here, not while Python shuts down.
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except BrokenPipeError:
        # The reader has left, as `head` does. Python's last flush needs somewhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except OSError as error:
        named = error.filename is not None and error.strerror
        return _fail(f"{error.filename}: {error.strerror}" if named else str(error), BAD_INPUT)
    except (MinesweeperError, ModuleNotFoundError) as error:
        return _fail(str(error), BAD_INPUT)
    return status


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="minesweeper", description="Play, measure and analyse Minesweeper.")
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        import_module(f"{__name__}.{command}").register(subparsers)
    return parser


def _fail(message: str, status: int) -> int:
    print(f"minesweeper: {printable(message)}", file=sys.stderr)
    return status
