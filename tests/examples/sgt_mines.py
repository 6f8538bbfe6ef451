"""Debian's sgt-mines, on an X server of its own."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from unittest import mock

PROGRAM = shutil.which("sgt-mines") or shutil.which("/usr/games/sgt-mines")
IS_INSTALLED = bool(PROGRAM and shutil.which("Xvfb") and shutil.which("xdotool"))


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def screen():
    """Point DISPLAY at a new, empty screen."""
    command = "Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset"
    with running(*command, stdout=subprocess.PIPE, text=True) as server:
        settings = {"GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1", "GSETTINGS_BACKEND": "memory"}
        with mock.patch.dict(os.environ, settings, DISPLAY=f":{int(server.stdout.readline())}"):
            yield


@contextmanager
def window_of(game_id):
    """Start a game such as ``9x9n10#seed``, and yield its window."""
    with running(PROGRAM, game_id, stderr=subprocess.DEVNULL) as game:
        search = ["xdotool", "search", "--sync", "--onlyvisible", "--pid", str(game.pid)]
        yield int(subprocess.check_output(search, timeout=60).split()[0])


def is_won(shot, mines):
    """The program flags every mine when it declares a win, and the bot never plants a flag."""
    return (str(shot).count("F"), str(shot).count("H")) == (mines, 0)
