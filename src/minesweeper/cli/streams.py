"""Keeping standard output for a command's answer."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress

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
