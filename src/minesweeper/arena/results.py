"""The results file: JSON Lines, with the settings first and then one line a game."""

import codecs
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import isfinite
from stat import S_ISREG
from typing import Any, BinaryIO

import attrs

from minesweeper.arena.fingerprint import fingerprint, identity
from minesweeper.arena.record import Ending, Record, Round, Setup, game_seed
from minesweeper.core.text import printable
from minesweeper.errors import FormatError

FORMAT, VERSION = "minesweeper-benchmark", 1
MAX_LINE = 4_000_000  # In bytes. It keeps a file of another kind from being read whole.


class ResultsFile:
    """Reads the games that a file holds, and appends more. Open the stream with ``a+b``."""

    def __init__(self, stream: BinaryIO, setup: Setup) -> None:
        self._stream, self._setup = stream, setup
        self._name = printable(str(stream.name))
        self._settings = _settings(setup)
        if not S_ISREG(os.fstat(stream.fileno()).st_mode):
            raise FormatError(f"{self._name} is not an ordinary file, so it cannot hold results")

    def resume(self) -> Iterator[Round]:
        """Yield the stored games in order. Once all are read, the file is ready for more.

        Raises:
            FormatError: If it is damaged or is not this benchmark's. The file is left as it was.
        """
        stream, header = self._stream, _line(self._settings)
        stream.seek(0)
        start = stream.read(len(header))
        if len(start) < len(header) and header.startswith(start):  # Empty, or torn already.
            stream.truncate(0)
            self._write(header)
            return
        lines = self._lines()
        self._check_settings(next(lines, (1, 0, b""))[2])
        expected = 0
        for place, offset, line in lines:
            try:
                number, records = self._parse(line)
            except (ValueError, LookupError, TypeError, RecursionError):
                if line.endswith(b"\n") and next(lines, None):
                    raise self._damaged(place, "is not a game's record") from None
                stream.truncate(offset)  # The last line was torn, so its game is played again.
                break
            if number > expected:
                raise self._damaged(place, f"holds game {number}, but game {expected} is missing")
            if number == expected:  # A lower one is a repeat, from two runs at once.
                expected += 1
                yield records
        stream.seek(-1, 2)
        if stream.read(1) != b"\n":
            self._write(b"\n")

    def append(self, first: int, rounds: list[Round]) -> None:
        """Store games, numbered from ``first``, where a kill cannot lose them."""
        self._write(b"".join(self._format(*numbered) for numbered in enumerate(rounds, first)))

    def _write(self, data: bytes) -> None:
        self._stream.write(data)
        self._stream.flush()

    def _lines(self) -> Iterator[tuple[int, int, bytes]]:
        """Yield each line that is not blank, with its number and offset."""
        self._stream.seek(offset := 0)
        for place, line in enumerate(iter(partial(self._stream.readline, MAX_LINE), b""), 1):
            if len(line) == MAX_LINE:
                raise FormatError(f"{self._name} is not a results file: line {place} is too long")
            if line.removeprefix(codecs.BOM_UTF8).strip():
                yield place, offset, line
            offset += len(line)

    def _check_settings(self, line: bytes) -> None:
        if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise FormatError(f"{self._name} is in UTF-16, but a results file is in UTF-8")
        stored: Any = None
        with suppress(ValueError, RecursionError):
            stored = json.loads(line.decode("utf-8-sig"))
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise FormatError(
                f"{self._name} is not a results file, as its first line is not a benchmark's "
                "settings: choose another file"
            )
        for key, wanted in self._settings.items():
            if (found := stored.get(key)) != wanted:
                change = printable(_difference(key, found, wanted))
                raise FormatError(
                    f"{self._name} is from other settings ({change}): choose another file"
                )

    def _damaged(self, place: int, fault: str) -> FormatError:
        return FormatError(
            f"{self._name}: line {place} {fault}; delete the lines from there on to resume"
        )

    def _format(self, number: int, records: Round) -> bytes:
        results = {
            name: {
                "score": record.score,
                "ending": record.ending.value,
                "guesses": record.guesses,
                "seconds": record.seconds,
            }
            | ({"error": record.error} if record.error else {})
            for name, record in zip(self._setup.strategies, records, strict=True)
        }
        seed = game_seed(self._setup.seed, number)
        return _line({"game": number, "seed": seed, "results": results})

    def _parse(self, line: bytes) -> tuple[int, Round]:
        game = json.loads(line.decode("utf-8"))
        number = game["game"]
        if not isinstance(number, int) or game["seed"] != game_seed(self._setup.seed, number):
            raise ValueError("a game of another benchmark")
        return number, tuple(_record(game["results"][name]) for name in self._setup.strategies)


def _record(stored: dict[str, Any]) -> Record:
    score, guesses, seconds = stored["score"], stored["guesses"], stored["seconds"]
    if not (0 <= score <= 1 and min(guesses, seconds) >= 0 and isfinite(guesses + seconds)):
        raise ValueError("a figure out of range")
    return Record(score, Ending(stored["ending"]), guesses, seconds, str(stored.get("error") or ""))


def _line(data: dict[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode("ascii") + b"\n"


def _settings(setup: Setup) -> dict[str, Any]:
    """Return what must match for a run to resume. The number of games need not."""
    return {
        "format": FORMAT,
        "version": VERSION,
        **attrs.asdict(setup.rules),
        "first_click": setup.rules.first_click.value,
        "seed": setup.seed,
        "method": setup.method,
        "dealer": identity(setup.dealer),
        "strategies": {name: fingerprint(one) for name, one in setup.strategies.items()},
    }


def _difference(key: str, found: object, wanted: Any) -> str:
    if key != "strategies" or not isinstance(found, dict):
        return f"{key} {found!r}, not {wanted!r}"
    if found.keys() != wanted.keys():
        return f"strategies {list(found)}, not {list(wanted)}"
    changed = [name for name in wanted if found[name] != wanted[name]]
    return f"the code or settings of {', '.join(changed)} changed"
