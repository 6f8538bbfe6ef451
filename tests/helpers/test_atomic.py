import errno
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from minesweeper.helpers.atomic import write_atomically

SAVE_AS_A_USER = """
import os, sys
from minesweeper import BEGINNER, Game
from minesweeper.formats import save_game
game = Game(BEGINNER)
save_game(game, os.devnull)  # Loads all that saving needs, while that can still be read.
if hasattr(os, "geteuid") and os.geteuid() == 0:  # Root may write to anything.
    os.seteuid(65534)
try:
    save_game(game, sys.argv[1])
except PermissionError as error:
    print(error.filename)
"""


def test_a_read_only_file_is_named_and_left_alone():
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        path = Path(folder, "game.json")
        path.write_text("precious")
        path.chmod(0o444)
        told = subprocess.check_output([sys.executable, "-c", SAVE_AS_A_USER, path], text=True)
        assert (told.strip(), path.read_text()) == (str(path), "precious")


def test_a_full_disk_names_the_file_and_leaves_the_old_one(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "game.json"
    path.write_text("precious")
    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.setattr(Path, "write_bytes", full)
    for target in (path, Path(os.devnull)):
        with pytest.raises(OSError, match="No space") as caught:
            write_atomically(target, b"new")
        assert caught.value.filename == str(target)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "precious")]
