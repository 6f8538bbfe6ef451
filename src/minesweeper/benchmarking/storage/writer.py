"""Writing the results file. Lines are only ever added, so a kill can tear the last at most."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import BinaryIO

import attrs

from minesweeper.benchmarking.experiment import Setup
from minesweeper.benchmarking.storage.identity import dealer_identity, identity_of, note_wear
from minesweeper.benchmarking.storage.lines import Header, game_line, header_line
from minesweeper.benchmarking.storage.reader import StoredGames, check_ordinary
from minesweeper.benchmarking.storage.resuming import check_players, check_settings
from minesweeper.benchmarking.workers.dispatch import Workers
from minesweeper.benchmarking.workers.jobs import Batch


@contextmanager
def open_results(
    path: str | PathLike[str], setup: Setup, workers: Workers, redo_failed: bool
) -> Iterator["ResultsFile"]:
    """Yield the file, new or checked to be this benchmark's, and ready for more games.

    Raises:
        FormatError: If it is damaged or is not this benchmark's. The file is left as it was.
    """
    stored, wanted = StoredGames(path), _header_of(setup)
    with stored.path.open("a+b") as stream:
        check_ordinary(stored.path, stored.name)
        is_new = _start_if_empty(stream, header_line(wanted))
        with stored.opened():
            check_settings(stored, setup)
            try:
                if not is_new:
                    check_players(stored, wanted, workers, redo_failed)
                yield ResultsFile(stream, stored, wanted)
            finally:
                _note_wear(wanted)


class ResultsFile:
    """The games that a file held when it was opened, and a way to add more."""

    def __init__(self, stream: BinaryIO, stored: StoredGames, wanted: Header) -> None:
        self.stored = stored
        self.setup = attrs.evolve(wanted.setup, record=stored.first.setup.record)
        """The settings to play by. A recorded run stays one."""
        self._stream, self._size, self._ready = stream, stored.size or 0, False
        newcomers = {n: one for n, one in wanted.strategies.items() if n not in stored.headers}
        self._newcomers = Header(self.setup, wanted.dealer, newcomers)

    def append(self, batch: Batch) -> None:
        """Store games where a kill cannot lose them. One write, in case two runs are at it."""
        if not self._ready:
            self._make_ready()
        self._stream.write(b"".join(game_line(self.setup.seed, *game) for game in batch.items()))
        self._stream.flush()
        self._size = self._stream.tell()

    def snapshot(self) -> StoredGames:
        """Return the games as they stand now, whatever a later run adds."""
        return StoredGames(self.stored.path, self._size, self.stored.first_line)

    def _make_ready(self) -> None:
        """Cut off a torn line, and name the strategies that are new to the file."""
        stream, self._ready = self._stream, True
        if self.stored.torn:
            stream.truncate(self._size)
        stream.seek(-1, 2)
        if stream.read(1) != b"\n":
            stream.write(b"\n")
        if self._newcomers.strategies:
            stream.write(header_line(self._newcomers))


def _header_of(setup: Setup) -> Header:
    strategies = {name: identity_of(one) for name, one in setup.strategies.items()}
    return Header(setup, dealer_identity(setup), strategies)


def _start_if_empty(stream: BinaryIO, header: bytes) -> bool:
    """Write the first line, if the file has none or only the torn start of this one."""
    stream.seek(0)
    start = stream.read(len(header))
    if len(start) == len(header) or not header.startswith(start):
        return False
    stream.truncate(0)
    stream.write(header)
    stream.flush()
    return True


def _note_wear(before: Header) -> None:
    after = _header_of(before.setup)
    note_wear(before.dealer, after.dealer)
    for name, identity in before.strategies.items():
        note_wear(identity, after.strategies[name])
