"""What commands write beside their answer: progress, and commands for the user to copy."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from datetime import timedelta
from time import monotonic
from typing import Any

from minesweeper.wording import printable

_STDOUT, _STDERR = 1, 2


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


SECONDS_PER_LINE = 5.0


@contextmanager
def show_progress(total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the games done. The first call gives those resumed."""
    try:
        from tqdm import tqdm
    except ImportError:
        has_bar = False
    else:
        has_bar = sys.stderr.isatty()
    if not has_bar:
        yield _Lines(total)
        return
    bar: Any = None

    def update(done: int) -> None:
        nonlocal bar
        if bar is None:
            tqdm.monitor_interval = 0  # No thread, as worker processes may be forked next.
            bar = tqdm(total=total, initial=done, unit=" games", smoothing=0, leave=False)
        bar.update(done - bar.n)

    try:
        yield update
    finally:
        if bar is not None:
            bar.close()


class _Lines:
    def __init__(self, total: int) -> None:
        self._total = total
        self._resumed: int | None = None
        self._started = self._last_line = monotonic()

    def __call__(self, done: int) -> None:
        now, count = monotonic(), f"{done:,} of {self._total:,} games"
        if self._resumed is None:
            self._resumed, self._started = done, now
            if done:
                print(f"{count} are already stored", file=sys.stderr)
        elif done == self._total:
            print(count, file=sys.stderr)
        elif now - self._last_line >= SECONDS_PER_LINE:
            self._last_line = now
            left = (now - self._started) / (done - self._resumed) * (self._total - done)
            print(f"{count}, about {timedelta(seconds=round(left))} left", file=sys.stderr)


_BARE = re.compile(r"[\w./:=+-]+")
# What keeps a meaning between double quotes in sh, cmd or PowerShell.
_LIVE_IN_QUOTES = re.compile(r'["$`!%]|\\\\|\\$')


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
