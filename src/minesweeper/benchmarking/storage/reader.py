"""Reading the results file of a benchmark."""

import codecs
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import isfinite
from pathlib import Path
from stat import S_ISREG
from typing import Any, BinaryIO, NoReturn

from minesweeper.benchmarking.experiment import Ending, Record, Round, Setup, game_seed
from minesweeper.benchmarking.reporting.report import Report
from minesweeper.benchmarking.reporting.totals import Totals
from minesweeper.core.rules import Rules, whole_number
from minesweeper.errors import FormatError, StrategyError
from minesweeper.helpers.wording import printable

FORMAT, VERSION = "minesweeper-benchmark", 1
MAX_LINE = 4_000_000  # In bytes. It keeps a file of another kind from being read whole.
_RULES_KEYS = ("rows", "cols", "mines", "first_click")
_MOST_STRATEGIES = 1_000  # A report compares every pair.


def load_report(path: str | os.PathLike[str]) -> Report:
    """Return the report of the games in a benchmark's results file, which is left as it is.

    It needs none of the strategies, and so the report cannot replay a game.

    Raises:
        FormatError: If the file is damaged, of another kind, or from a newer release.
    """
    with Path(path).open("rb") as stream:
        reader = ResultsReader(stream)
        setup = reader.setup()
        totals = Totals(setup)
        for records in reader.games(setup):
            totals.add(records)
    return totals.report()


class ResultsReader:
    """Reads a results file once through: first its settings, then its games."""

    def __init__(self, stream: BinaryIO) -> None:
        self.name = printable(str(stream.name))
        self.torn_at: int | None = None
        """Where the last line starts, if it turned out to be unreadable."""
        if not S_ISREG(os.fstat(stream.fileno()).st_mode):
            raise FormatError(f"{self.name} is not an ordinary file, so it cannot hold results")
        self._lines = self._lines_of(stream)

    def settings(self) -> dict[str, Any]:
        """Return the first line."""
        line = next(self._lines, (1, 0, b""))[2]
        if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise FormatError(f"{self.name} is in UTF-16, but a results file is in UTF-8")
        stored: Any = None
        with suppress(ValueError, RecursionError):
            stored = json.loads(line.decode("utf-8-sig"))
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise FormatError(
                f"{self.name} is not a results file, as its first line is not a benchmark's "
                "settings: choose another file"
            )
        if (version := stored.get("version")) != VERSION:
            raise FormatError(
                f"{self.name} has format version {printable(repr(version))}, not {VERSION}: "
                "upgrade minesweeper-kit"
            )
        return stored

    def setup(self) -> Setup:
        """Return the first line as a setup, with stand-ins for the code that it names."""
        stored = self.settings()
        try:
            names = stored["strategies"].keys()
            if stored["method"] not in ("plain", "weighted"):
                raise ValueError("the method is unknown")
            if not 0 < len(names) <= _MOST_STRATEGIES:
                raise ValueError(f"it must name 1 to {_MOST_STRATEGIES:,} strategies")
            return Setup(
                strategies=dict.fromkeys(names, _absent),
                rules=Rules(**{key: stored[key] for key in _RULES_KEYS}),
                seed=whole_number(stored["seed"]),
                method=stored["method"],
                dealer=_absent,
            )
        except (AttributeError, KeyError, ValueError) as error:
            raise FormatError(
                f"{self.name}: the settings in its first line are damaged ({printable(str(error))})"
            ) from None

    def games(self, setup: Setup) -> Iterator[Round]:
        """Yield the games in order."""
        expected = 0
        for place, offset, line in self._lines:
            try:
                number, records = _parse(line, setup)
            except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
                if line.endswith(b"\n") and next(self._lines, None):
                    raise self._damaged(place, "is not a game's record") from None
                self.torn_at = offset
                return
            if number > expected:
                raise self._damaged(place, f"holds game {number}, but game {expected} is missing")
            if number == expected:  # A lower one is a repeat, from two runs at once.
                expected += 1
                yield records

    def _lines_of(self, stream: BinaryIO) -> Iterator[tuple[int, int, bytes]]:
        """Yield each line that is not blank, with its number and offset."""
        stream.seek(offset := 0)
        for place, line in enumerate(iter(partial(stream.readline, MAX_LINE), b""), 1):
            if len(line) == MAX_LINE:
                raise FormatError(f"{self.name} is not a results file: line {place} is too long")
            if line.removeprefix(codecs.BOM_UTF8).strip():
                yield place, offset, line
            offset += len(line)

    def _damaged(self, place: int, fault: str) -> FormatError:
        return FormatError(
            f"{self.name}: line {place} {fault}; delete the lines from there on to resume"
        )


def _absent(*_: object) -> NoReturn:
    raise StrategyError("a report from a file has no strategies: play its game_seed yourself")


def _parse(line: bytes, setup: Setup) -> tuple[int, Round]:
    game = json.loads(line.decode("utf-8"))
    number = game["game"]
    if not isinstance(number, int) or game["seed"] != game_seed(setup.seed, number):
        raise ValueError("a game of another benchmark")
    return number, tuple(_record(game["results"][name]) for name in setup.strategies)


def _record(stored: dict[str, Any]) -> Record:
    score, guesses, seconds = stored["score"], stored["guesses"], stored["seconds"]
    if not (0 <= score <= 1 and min(guesses, seconds) >= 0 and isfinite(guesses + seconds)):
        raise ValueError("a figure out of range")
    return Record(score, Ending(stored["ending"]), guesses, seconds, str(stored.get("error") or ""))
