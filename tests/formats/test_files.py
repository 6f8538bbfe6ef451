import errno
import io
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import Board, FormatError, Game, Position
from minesweeper.formats import Replay, load_game, read_board, read_position, read_replay, save_game
from minesweeper.formats.files import decode, write_atomically, write_bytes
from tests.formats.videos import avf, evf, rmv

SAMPLES = Path(__file__).parent / "samples"
READERS = {read_position: Position, read_board: Board, load_game: Game, read_replay: Replay}
SOUND_FILES = [
    (read_position, b"3x2x1\n01H\n01F\n"),
    (read_board, bytes.fromhex("03 02 00 02 02 00 00 01")),
    (read_board, b"..*\n*..\n"),
    (load_game, (SAMPLES / "game-v1.json").read_bytes()),
    (read_replay, (SAMPLES / "game.rawvf").read_bytes()),
    *[(read_replay, write()) for write in (avf, rmv, evf)],
]


def check(reader, data):
    try:
        assert isinstance(reader(io.BytesIO(data)), READERS[reader])
    except FormatError as error:
        assert str(error).isprintable()


@given(st.binary(max_size=60))
def test_any_bytes_give_a_value_or_a_format_error(data):
    for reader in READERS:
        check(reader, data)


@settings(max_examples=150)
@given(st.integers(0, 10**4), st.integers(0, 2), st.binary(max_size=2))
def test_any_damage_gives_a_value_or_a_format_error(place, removed, added):
    for reader, data in SOUND_FILES:
        start = place % len(data)
        check(reader, data[:start] + added + data[start + removed :])


@pytest.mark.parametrize("reader", READERS)
def test_an_oversized_file_is_refused_unread(reader, tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(32 * 2**20 + 1)
    with pytest.raises(FormatError, match="over 32 MB"):
        reader(tmp_path / "big")


def test_an_endless_stream_is_refused():
    class Endless:
        def read(self, size):
            return b"H" * size

    with pytest.raises(FormatError, match="over 32 MB"):
        read_position(Endless())


def test_a_text_stream_is_refused_with_the_way_out():
    with pytest.raises(TypeError, match='"rb"'):
        read_position(io.StringIO("1x1x0\nH"))


def test_a_failed_save_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "game.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match=r"No space left.*game\.json"):
        save_game(load_game(SAMPLES / "game-v1.json"), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_save_keeps_a_link_and_the_permissions(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(0o600)
    link.symlink_to(real)
    save_game(load_game(SAMPLES / "game-v1.json"), link)
    assert link.is_symlink()
    assert (load_game(real).seed, real.stat().st_mode & 0o777) == (7, 0o600)


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("5\xd73\xd74\n001HH", "utf-8 gbk utf-16 utf-16-le utf-16-be utf-32 utf-32-be"),
        ("0\xb71\N{BLACK SQUARE}\n", "utf-8 utf-8-sig utf-16"),
        ("..*\n*..\n", "ascii utf-16-le utf-16-be"),
        ("José", "utf-8 cp1252"),
        ("François Müller", "utf-8 cp1252"),
        ("中文_English", "utf-8 gbk"),
        ("王嘉宁", "utf-8 gbk"),
    ],
)
def test_short_texts_and_names_are_decoded(text, encodings):
    assert {decode(text.encode(encoding)) for encoding in encodings.split()} == {text}


def test_one_accent_in_a_long_file_is_decoded():
    text = "Player: Jos\xe9\n" + "0.00 mv 1 1 (8 8)\n" * 20_000
    assert decode(text.encode("cp1252")) == text


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(FormatError, match="binary data"):
        decode(bytes(range(256)))


def test_the_decoder_is_not_imported_until_a_file_is_read():
    code = "import sys, minesweeper.formats; sys.exit('chardet' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_write_goes_to_a_path_or_to_either_kind_of_stream(tmp_path):
    path, binary, text = tmp_path / "file", io.BytesIO(), io.StringIO()
    for target in (path, binary, text):
        write_bytes(target, "é\n".encode())
    assert path.read_bytes().decode() == binary.getvalue().decode() == text.getvalue() == "é\n"
    with pytest.raises(TypeError, match="a path or a stream, not NoneType"):
        write_bytes(None, b"")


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
