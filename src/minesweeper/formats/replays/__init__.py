"""Games that people played in other programs: one module reads each format."""

import os
import re
from typing import BinaryIO

import attrs

from minesweeper.errors import FormatError
from minesweeper.formats.files import decode, is_binary, read_bytes, suffix_of
from minesweeper.formats.replays.binary import (
    is_avf,
    is_evf,
    is_rmv,
    parse_avf,
    parse_evf,
    parse_rmv,
)
from minesweeper.formats.replays.rawvf import parse_rawvf
from minesweeper.formats.replays.recording import Replay, played, replay_of
from minesweeper.formats.saved_games import parse_record

__all__ = ["Replay", "read_replay", "replay_of"]

_MVF_SIGNATURE = b"\x11M"
_NON_ASCII_NAME = re.compile(rb"(?im)^player:([^\r\n\x80-\xff]*[\x80-\xff][^\r\n]*)")
_BY_SUFFIX = {".avf": parse_avf, ".rmv": parse_rmv, ".evf": parse_evf}


def read_replay(source: str | os.PathLike[str] | BinaryIO) -> Replay:
    r"""Read RAWVF, AVF, RMV, EVF or a saved game. The content tells the format.

    >>> import io
    >>> from minesweeper.formats import read_replay
    >>> rawvf = b"Width: 3\nHeight: 1\n0*0\n0.00 lr (8 8)\n0.75 lr (40 8)"
    >>> replay = read_replay(io.BytesIO(rawvf))
    >>> replay.game.status.value, replay.left_clicks, replay.times
    ('won', 2, (0.0, 0.75))

    Args:
        source: A path or a binary stream.

    Raises:
        FormatError: If the file is broken or too large, or its clicks do not lead to the result
            that it records.
        OSError: If it cannot be read.
    """
    data, suffix = read_bytes(source), suffix_of(source)
    if is_rmv(data):
        return played(parse_rmv(data))
    if is_avf(data):
        return played(parse_avf(data))
    # Some MVF files have no signature, and can begin just as EVF does.
    if data.startswith(_MVF_SIGNATURE) or (suffix == ".mvf" and b"\0" in data):
        raise FormatError(
            "this is MVF, from Minesweeper Clone, which is not read: convert it to RAWVF or EVF"
        )
    if is_evf(data):
        return played(parse_evf(data))
    try:
        text = decode(data)
    except FormatError:
        text = ""  # Each reader below has a better message for a file that is not text.
    if suffix in _BY_SUFFIX and (not text or is_binary(text)):
        return played(_BY_SUFFIX[suffix](data))  # Its own reader can say what is wrong with it.
    if text.lstrip().startswith(("{", "[")):
        saved = parse_record(text)
        return replay_of(saved.game, times=saved.times, player=saved.player)
    recording = parse_rawvf(text)
    if name := _NON_ASCII_NAME.search(data):  # Among so much ASCII, its encoding would be missed.
        recording = attrs.evolve(recording, player=decode(name[1].strip()))
    return played(recording)
