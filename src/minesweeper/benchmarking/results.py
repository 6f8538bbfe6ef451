"""The results file of a benchmark: a line of settings, and then a line for each game."""

import codecs
import json
import logging
import os
import sys
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import Any, BinaryIO

import attrs

from minesweeper.benchmarking.experiment import (
    Ending,
    Record,
    Round,
    Setup,
    StandIn,
    Trace,
    conditions_of,
    dealer_name,
    figures_of,
    game_seed,
)
from minesweeper.benchmarking.report import Archive, Report, report_of
from minesweeper.benchmarking.statistics import Totals
from minesweeper.core.rules import rules_json
from minesweeper.errors import FormatError
from minesweeper.formats.files import optional, parse_json, required
from minesweeper.formats.saved_games import rules_from, start_from
from minesweeper.playing import PATIENCE
from minesweeper.wording import printable

FORMAT, VERSION = "minesweeper-benchmark", 3
UNIFORM = "uniform"
MAX_STRATEGIES = 1_000  # A report compares every pair.
MAX_LINE = 4_000_000  # In bytes. It keeps a file of another kind from being read whole.
MAX_GAME_LINE = 1_000_000_000  # Recordings on the largest boards take some megabytes each.

_REQUIRED_FIGURES = {"score": float, "guesses": int, "seconds": float}
# Version 1 has none of these.
_LATER_FIGURES = dict.fromkeys(["moves", "wasted", "retries", "three_bv", "redone"], int) | {
    "cleared": float,
    "efficiency": float,
}


@attrs.frozen
class Header:
    """A line of settings. A file starts with one, and gets another when strategies are added."""

    setup: Setup
    dealer: str
    """The dealer's identity: what it declares, or else its digest."""
    strategies: dict[str, str]
    """Each strategy's identity."""
    python: str | None = sys.implementation.cache_tag
    """The Python whose bytecode was digested. None for an older file, whose digests differ."""


def settings_of(setup: Setup) -> dict[str, Any]:
    """Return what must match for a run to resume. The games and the time limit need not."""
    rules, conditions = rules_json(setup.rules), conditions_of(setup)
    return rules | {"seed": setup.seed, "method": setup.method} | conditions


def header_line(header: Header) -> bytes:
    """Write a line of settings."""
    return _line(
        {
            "format": FORMAT,
            "version": VERSION,
            **settings_of(header.setup),
            "record": header.setup.record,
            "dealer": dealer_name(header.setup.dealer),
            "dealer_identity": header.dealer,
            "strategies": header.strategies,
            "python": header.python,
        }
    )


def _parse_header(stored: dict[str, Any]) -> Header:
    """Read a line of settings, with stand-ins for the code that it names."""
    method: Any = required(stored, "method", str)
    if method not in ("plain", "weighted"):
        raise FormatError("the method is unknown")
    strategies = required(stored, "strategies", dict)
    if not 0 < len(strategies) <= MAX_STRATEGIES:
        raise FormatError(f"it must name 1 to {MAX_STRATEGIES:,} strategies")
    rules = rules_from(stored)
    start = start_from(stored, rules)
    setup = Setup(
        strategies=dict.fromkeys(strategies, StandIn("strategy")),
        rules=rules,
        seed=required(stored, "seed", int),
        method=method,
        dealer=StandIn(dealer := required(stored, "dealer", str)),
        start=start,
        boards_digest=optional(stored, "boards", str),
        patience=optional(stored, "patience", int) or PATIENCE,
        retries=optional(stored, "retries", int) or 0,
        record=optional(stored, "record", bool) or False,
    )
    if start is None or not start.started:  # Or else its layouts are drawn with no dealer.
        dealer = optional(stored, "dealer_identity", str) or dealer
    identities = {name: required(strategies, name, str, "the strategies") for name in strategies}
    python = optional(stored, "python", str) if stored["version"] == VERSION else None
    return Header(setup, dealer, identities, python)


def game_line(seed: int, number: int, records: Round) -> bytes:
    """Write a game."""
    results = {name: _record_json(record) for name, record in records.items()}
    return _line({"game": number, "seed": game_seed(seed, number), "results": results})


def _parse_game(stored: dict[str, Any], seed: int) -> tuple[int, Round] | None:
    """Return the number and records on a line, unless it is no game of this benchmark."""
    with suppress(ValueError):
        number, results = required(stored, "game", int), required(stored, "results", dict)
        if number >= 0 and required(stored, "seed", int) == game_seed(seed, number):
            return number, {name: _parse_record(required(results, name, dict)) for name in results}
    return None


def _record_json(record: Record) -> dict[str, Any]:
    """Return a record as it is stored, without the figures that have their usual value."""
    counts = {"retries": record.retries or None, "redone": record.redone or None}
    weighted = record.weighted_trace and _without_none(record.weighted_trace._asdict())
    trace = record.trace._asdict() if record.trace else {}
    return _without_none(figures_of(record) | counts | trace | {"weighted": weighted})


def _without_none(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value is not None}


def _parse_record(stored: dict[str, Any]) -> Record:
    figures: dict[str, Any] = {
        key: required(stored, key, kind) for key, kind in _REQUIRED_FIGURES.items()
    }
    for key, kind in _LATER_FIGURES.items():
        if (value := optional(stored, key, kind)) is not None:
            figures[key] = value
    shares = figures["score"], figures.get("cleared", 0)
    if max(shares) > 1 or not all(0 <= figure < 2**63 for figure in figures.values()):
        raise FormatError("a figure is out of range")
    return Record(
        ending=Ending(required(stored, "ending", str)),
        error=optional(stored, "error", str) or "",
        trace=_parse_trace(stored),
        weighted_trace=_parse_trace(optional(stored, "weighted", dict) or {}),
        **figures,
    )


def _parse_trace(stored: dict[str, Any]) -> Trace | None:
    checksum = optional(stored, "checksum", int)
    return None if checksum is None else Trace(checksum, optional(stored, "recording", dict))


def _object_in(line: bytes) -> dict[str, Any]:
    """Return the JSON object on a line. Anything else gives an empty one."""
    with suppress(ValueError):
        if isinstance(stored := parse_json(line.decode("utf-8-sig")), dict):
            return stored
    return {}


def is_results(data: bytes) -> bool:
    """Return whether these bytes begin as a results file does, even if the line was torn."""
    start = b'{"format":"%s"' % FORMAT.encode()
    line = data.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")[0]
    return line.startswith(start) or _object_in(line).get("format") == FORMAT


def _line(data: dict[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode("ascii") + b"\n"


def load_report(path: str | os.PathLike[str]) -> Report:
    """Return the report of the games in a benchmark's results file, which is left as it is.

    It needs none of the strategies, and so it can replay only a recorded run. If some strategy has
    played fewer games than the others, the report covers those that all have played, and the
    ``minesweeper`` logger says so.

    >>> from minesweeper import BEGINNER, benchmark, load_report, load_strategy
    >>> _ = benchmark({"safest": load_strategy("safest")}, BEGINNER, games=5, out="five.jsonl")
    >>> load_report("five.jsonl").games
    5

    Raises:
        FormatError: If the file is damaged, of another kind, or from a newer release.
        OSError: If it cannot be read.
    """
    stored = StoredGames(path)
    with stored.opened():
        absent = dict.fromkeys(stored.headers, StandIn("strategy"))
        totals = Totals(setup := attrs.evolve(stored.first.setup, strategies=absent))
        behind = min(absent, key=stored.count)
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
    return report_of(totals, Archive(setup, stored.rounds))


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
        self.failed: dict[str, bytearray] = {}
        """For each strategy, whether each of its games failed."""
        self._offsets: dict[str, array[int]] = {}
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
        return len(self._offsets.get(name, ()))

    @property
    def longest(self) -> int:
        """The most games that any strategy has played."""
        return max(map(len, self._offsets.values()))

    def round(self, number: int) -> Round:
        """Return whatever records a game has."""
        offsets = {name: each[number] for name, each in self._offsets.items() if number < len(each)}
        lines = {offset: self._game_at(offset, number) for offset in set(offsets.values())}
        return {name: lines[offset][name] for name, offset in offsets.items()}

    def rounds(self, numbers: Iterable[int]) -> Iterator[Round]:
        """Open the file, and yield the records of these games."""
        with self.opened():
            yield from map(self.round, numbers)

    def _game_at(self, offset: int, number: int) -> Round:
        assert self._stream is not None
        self._stream.seek(offset)
        game = _parse_game(_object_in(self._stream.readline()), self.first.setup.seed)
        if game is None or game[0] != number:
            raise FormatError(f"{self.name} has been rewritten since it was read: load it again")
        return game[1]

    def _scan(self, stream: BinaryIO, first_line: bytes, end: int) -> None:
        self.first = _checked_header(_object_in(first_line), self.name)
        lines = _lines(stream, end)
        for place, offset, line in lines:
            if (stored := _object_in(line)).get("format") == FORMAT:
                fault = self._take_header(_checked_header(stored, self.name))
            elif game := _parse_game(stored, self.first.setup.seed):
                fault = self._take_game(*game, offset)
            elif next(lines, None):
                fault = "is not a game's record"
            else:
                fault, end, self.torn = None, offset, True  # Its game will be played again.
            if fault:
                raise FormatError(
                    f"{self.name}: line {place} {fault}; delete the lines from there on to resume"
                )
        self.size, self._scanned = end, True

    def _take_header(self, header: Header) -> str | None:
        """Note a line's strategies, or return what is wrong with it."""
        if settings_of(header.setup) != settings_of(self.first.setup):
            return "starts a run with other settings"
        for name, identity in header.strategies.items():
            if name not in self.headers:
                self.headers[name] = header
                self._offsets[name], self.failed[name] = array("q"), bytearray()
            elif self.headers[name].strategies[name] != identity:
                return f"brings in a second strategy named {name!r}"
        return "names too many strategies" if len(self.headers) > MAX_STRATEGIES else None

    def _take_game(self, number: int, records: Round, offset: int) -> str | None:
        """Note where a line's records are, or return what is wrong with it."""
        for name, record in records.items():
            if name not in self.headers:
                return f"holds a game of {name!r}, which no settings name"
            offsets, failed = self._offsets[name], self.failed[name]
            if number > len(offsets):
                return f"holds game {number}, but game {len(offsets)} is missing"
            if number == len(offsets):
                offsets.append(offset)
                failed.append(bool(record.error))
            elif record.redone and failed[number]:  # Any other repeat is from two runs at once.
                offsets[number], failed[number] = offset, bool(record.error)
        return None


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
    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in line[:4]:
        raise FormatError(f"{name} is in UTF-16 or is not text, but a results file is in UTF-8")
    return line.rstrip()


def _checked_header(stored: dict[str, Any], name: str) -> Header:
    if stored.get("format") != FORMAT:
        raise FormatError(f"{name} is not a results file, by its first line: choose another file")
    if (version := stored.get("version")) not in range(1, VERSION + 1):
        raise FormatError(
            f"{name} has format version {printable(repr(version))}, and this release reads up to "
            f"{VERSION}: upgrade minesweeper-kit"
        )
    try:
        return _parse_header(stored)
    except ValueError as error:
        raise FormatError(f"{name}: its settings are damaged ({printable(str(error))})") from None
