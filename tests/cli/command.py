"""Running the command in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from unittest import mock

from minesweeper.cli import main


def run(*words, stdin=""):
    """Return the exit status, the output and the errors."""
    out, err = io.StringIO(), io.StringIO()
    typed = io.TextIOWrapper(io.BytesIO(stdin.encode()))
    with redirect_stdout(out), redirect_stderr(err), mock.patch("sys.stdin", typed):
        status = main([str(word) for word in words])
    return status, out.getvalue(), err.getvalue()


def output(*words, stdin=""):
    """Return the output of a command that must succeed."""
    status, out, err = run(*words, stdin=stdin)
    assert status == 0, err
    return out


def answer(*words, stdin=""):
    """Return what a command prints with --json."""
    return json.loads(output(*words, "--json", stdin=stdin))


def refusal(*words, stdin=""):
    """Return the one line with which a command refuses bad input."""
    status, out, err = run(*words, stdin=stdin)
    assert (status, out, err.count("\n")) == (2, "", 1), err
    return err
