"""Writing the results file: JSON Lines, with the settings first and then one line a game."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from minesweeper.benchmarking.experiment import Round, Setup, game_seed
from minesweeper.benchmarking.storage.identity import fingerprint, identity
from minesweeper.benchmarking.storage.reader import FORMAT, VERSION, ResultsReader
from minesweeper.core.rules import rules_json
from minesweeper.errors import FormatError
from minesweeper.helpers.wording import printable


class ResultsFile:
    """Reads the games that a file holds, and appends more. Open the stream with ``a+b``."""

    def __init__(self, stream: BinaryIO, setup: Setup) -> None:
        self._stream, self._setup = stream, setup

    def resume(self) -> Iterator[Round]:
        """Yield the stored games in order. Once all are read, the file is ready for more.

        Raises:
            FormatError: If it is damaged or is not this benchmark's. The file is left as it was.
        """
        stream, reader, settings = self._stream, ResultsReader(self._stream), _settings(self._setup)
        header = _line(settings)
        stream.seek(0)
        start = stream.read(len(header))
        if len(start) < len(header) and header.startswith(start):  # Empty, or torn already.
            stream.truncate(0)
            self._write(header)
            return
        stored = reader.settings()
        for key, wanted in settings.items():
            if (found := stored.get(key)) != wanted:
                change = printable(_difference(key, found, wanted))
                raise FormatError(
                    f"{reader.name} is from other settings ({change}): choose another file"
                )
        yield from reader.games(self._setup)
        if reader.torn_at is not None:  # That game is played again.
            stream.truncate(reader.torn_at)
        stream.seek(-1, 2)
        if stream.read(1) != b"\n":
            self._write(b"\n")

    def append(self, first: int, rounds: list[Round]) -> None:
        """Store games, numbered from ``first``, where a kill cannot lose them."""
        self._write(b"".join(self._format(*numbered) for numbered in enumerate(rounds, first)))

    def _write(self, data: bytes) -> None:
        self._stream.write(data)
        self._stream.flush()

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


def _line(data: dict[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode("ascii") + b"\n"


def _settings(setup: Setup) -> dict[str, Any]:
    """Return what must match for a run to resume. The number of games need not."""
    return {
        "format": FORMAT,
        "version": VERSION,
        **rules_json(setup.rules),
        "seed": setup.seed,
        "method": setup.method,
        "start": setup.start and str(setup.start).splitlines(),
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
