"""Reading the results file of a benchmark."""

import codecs
import json
import logging
import os
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import Any, BinaryIO

import attrs

from minesweeper.benchmarking.experiment import Round
from minesweeper.benchmarking.reporting.report import Report
from minesweeper.benchmarking.reporting.totals import Totals
from minesweeper.benchmarking.storage.identity import Identity
from minesweeper.benchmarking.storage.lines import (
    FORMAT,
    MISREAD,
    MOST_STRATEGIES,
    VERSION,
    Header,
    parse_game,
    parse_header,
    settings_of,
)
from minesweeper.errors import FormatError
from minesweeper.helpers.wording import printable

MAX_LINE = 4_000_000  # In bytes. It keeps a file of another kind from being read whole.
MAX_GAME_LINE = 1_000_000_000  # Recordings on the largest boards take some megabytes each.


def load_report(path: str | os.PathLike[str]) -> Report:
    """Return the report of the games in a benchmark's results file, which is left as it is.

    It needs none of the strategies, and so it can replay only a recorded run. If some strategy has
    played fewer games than the others, the report covers those that all have played, and the
    ``minesweeper`` logger says so.

    >>> from minesweeper import BEGINNER, benchmark, load_strategy
    >>> _ = benchmark({"safest": load_strategy("safest")}, BEGINNER, games=5, out="five.jsonl")
    >>> load_report("five.jsonl").games
    5

    Raises:
        FormatError: If the file is damaged, of another kind, or from a newer release.
        OSError: If it cannot be read.
    """
    stored = StoredGames(path)
    with stored.opened():
        names = list(stored.headers)
        absent = next(iter(stored.first.setup.strategies.values()))
        totals = Totals(attrs.evolve(stored.first.setup, strategies=dict.fromkeys(names, absent)))
        behind = min(names, key=stored.count)
        for number in range(stored.count(behind)):
            totals.add(stored.round(number))
    warn = logging.getLogger("minesweeper").warning
    if stored.torn:
        warn(f"{stored.name}: its last line is torn or unreadable, and is left out")
    if totals.games < stored.longest:
        warn(
            f"{stored.name} holds {stored.longest:,} games, but the report covers only the "
            f"{totals.games:,} that {behind!r} has played too"
        )
    return totals.report(stored)


@attrs.define
class _Places:
    """Where in the file each game of one strategy is, and whether it failed."""

    offsets: "array[int]" = attrs.Factory(lambda: array("q"))
    failed: bytearray = attrs.Factory(bytearray)


class StoredGames:
    """The games in the first ``size`` bytes of a results file. The file only ever grows.

    Opening it for the first time checks every line, and notes where each record is.
    """

    first: Header
    """The first line."""

    def __init__(
        self, path: str | os.PathLike[str], size: int | None = None, first_line: bytes | None = None
    ) -> None:
        self.name, self.path = printable(os.fsdecode(path)), Path(path).absolute()
        self.size, self.first_line = size, first_line
        self.headers: dict[str, Header] = {}
        """For each strategy, the line that brought it in."""
        self.torn = False
        """Whether an unreadable last line follows those bytes."""
        self._places: dict[str, _Places] = {}
        self._scanned = False
        self._stream: BinaryIO | None = None

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Keep the file open for :meth:`round`. From here on, ``size`` leaves out a torn end."""
        check_ordinary(self.path, self.name)
        with self.path.open("rb") as stream:
            first_line = _first_line(stream, self.name)
            length = os.fstat(stream.fileno()).st_size
            if self.first_line not in (None, first_line) or length < (self.size or 0):
                raise FormatError(f"{self.name} has been replaced since this report was made")
            self.first_line = first_line
            if not self._scanned:
                self._scan(stream, first_line, self.size or length)
            self._stream = stream
            try:
                yield
            finally:
                self._stream = None

    def count(self, name: str) -> int:
        """Return how many games a strategy has played. They are numbered from 0."""
        return len(self._places[name].offsets) if name in self._places else 0

    @property
    def longest(self) -> int:
        """The most games that any strategy has played."""
        return max(map(self.count, self._places))

    def failed(self, name: str, number: int) -> bool:
        """Return whether a stored game failed."""
        return bool(self._places[name].failed[number])

    def identity(self, name: str) -> Identity:
        """Return who played under a name."""
        return self.headers[name].strategies[name]

    def round(self, number: int) -> Round:
        """Return whatever records a game has."""
        assert self._stream is not None
        lines: dict[int, Round] = {}
        found = {}
        for name, places in self._places.items():
            if number < len(places.offsets):
                if (offset := places.offsets[number]) not in lines:
                    lines[offset] = self._game_at(self._stream, offset, number)
                found[name] = lines[offset][name]
        return found

    def rounds(self, numbers: Iterable[int]) -> Iterator[Round]:
        """Open the file, and yield the records of these games."""
        with self.opened():
            yield from map(self.round, numbers)

    def _game_at(self, stream: BinaryIO, offset: int, number: int) -> Round:
        stream.seek(offset)
        with suppress(*MISREAD):
            found, records = parse_game(json.loads(stream.readline()), self.first.setup.seed)
            if found == number:
                return records
        raise FormatError(f"{self.name} has been rewritten since it was read: load it again")

    def _scan(self, stream: BinaryIO, first_line: bytes, end: int) -> None:
        self.first = _first_header(first_line, self.name)
        self.headers, self._places = {}, {}
        self._take_header(self.first, 1)
        lines = _lines(stream, end)
        next(lines)
        for place, offset, line in lines:
            entry = self._parse(line)
            if isinstance(entry, Header):
                self._take_header(entry, place)
            elif entry is not None:
                self._take_game(*entry, place, offset)
            elif next(lines, None):
                raise self._damaged(place, "is not a game's record")
            else:
                end, self.torn = offset, True  # Its game will be played again.
        self.size, self._scanned = end, True

    def _parse(self, line: bytes) -> Header | tuple[int, Round] | None:
        """Return the settings or the game that a line holds, if either."""
        try:
            stored = json.loads(line)
            if stored.get("format") != FORMAT:
                return parse_game(stored, self.first.setup.seed)
        except MISREAD:
            return None
        return _header(stored, self.name)

    def _take_header(self, header: Header, place: int) -> None:
        if settings_of(header.setup) != settings_of(self.first.setup):
            raise self._damaged(place, "starts a run with other settings")
        for name, identity in header.strategies.items():
            if self.headers.setdefault(name, header).strategies[name].text != identity.text:
                raise self._damaged(place, f"brings in a second strategy named {name!r}")
            self._places.setdefault(name, _Places())
        if len(self.headers) > MOST_STRATEGIES:
            raise self._damaged(place, f"goes past {MOST_STRATEGIES:,} strategies")

    def _take_game(self, number: int, records: Round, place: int, offset: int) -> None:
        for name, record in records.items():
            if (places := self._places.get(name)) is None:
                raise self._damaged(place, f"holds a game of {name!r}, which no settings name")
            if number > (due := len(places.offsets)):
                raise self._damaged(place, f"holds game {number}, but game {due} is missing")
            if number == due:
                places.offsets.append(offset)
                places.failed.append(bool(record.error))
            elif record.redone and places.failed[number]:
                places.offsets[number], places.failed[number] = offset, bool(record.error)
            # Any other repeat comes from two runs at once.

    def _damaged(self, place: int, fault: str) -> FormatError:
        return FormatError(
            f"{self.name}: line {place} {fault}; delete the lines from there on to resume"
        )


def check_ordinary(path: Path, name: str) -> None:
    """Refuse a pipe or a device, which could not be read back."""
    if not S_ISREG(path.stat().st_mode):
        raise FormatError(f"{name} is not an ordinary file, so it cannot hold results")


def _lines(stream: BinaryIO, end: int) -> Iterator[tuple[int, int, bytes]]:
    """Yield each line that is not blank, with its number and offset."""
    stream.seek(offset := 0)
    place = 0
    while line := stream.readline(min(end - offset, MAX_GAME_LINE)):
        place += 1
        if line.removeprefix(codecs.BOM_UTF8).strip():
            yield place, offset, line
        offset += len(line)


def _first_line(stream: BinaryIO, name: str) -> bytes:
    _, offset, line = next(_lines(stream, MAX_LINE), (1, 0, b""))
    if offset + len(line) == MAX_LINE:
        raise FormatError(f"{name} is not a results file: line 1 is too long")
    return line.rstrip()


def _first_header(line: bytes, name: str) -> Header:
    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in line[:4]:
        raise FormatError(f"{name} is in UTF-16 or is not text, but a results file is in UTF-8")
    stored: Any = None
    with suppress(*MISREAD):
        stored = json.loads(line)
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise FormatError(
            f"{name} is not a results file, as its first line is not a benchmark's settings: "
            "choose another file"
        )
    return _header(stored, name)


def _header(stored: dict[str, Any], name: str) -> Header:
    if (version := stored.get("version")) not in range(1, VERSION + 1):
        raise FormatError(
            f"{name} has format version {printable(repr(version))}, and this release reads up to "
            f"{VERSION}: upgrade minesweeper-kit"
        )
    try:
        return parse_header(stored)
    except MISREAD as error:
        raise FormatError(f"{name}: its settings are damaged ({printable(str(error))})") from None
