"""Making sure that stored games belong to a benchmark, and adding to its results file."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from os import PathLike
from typing import BinaryIO

import attrs

from minesweeper.benchmarking.experiment import Ending, Record, Setup, dealer_name, same_play
from minesweeper.benchmarking.identity import (
    UNIFORM,
    Identity,
    Likeness,
    compare,
    dealer_identity,
    identity_of,
    note_wear,
)
from minesweeper.benchmarking.results import (
    Header,
    StoredGames,
    check_ordinary,
    game_line,
    header_line,
    settings_of,
)
from minesweeper.benchmarking.workers import Batch, Workers
from minesweeper.errors import FormatError
from minesweeper.wording import printable

# A change that shows in one game in twenty escapes a sample of this size once in 170 times.
SAMPLE_SIZE = 100
# These can come from a network or a busy machine, and then say nothing of the strategy.
_ACCIDENTS = (Ending.RAISED, Ending.TIMED_OUT)


def check_settings(stored: StoredGames, setup: Setup) -> None:
    """Refuse a file from other settings."""
    found = settings_of(stored.first.setup)
    for key, wanted in settings_of(setup).items():
        if found[key] != wanted:
            brief = key not in ("start", "boards")
            raise _other_settings(
                stored, f"{key} {found[key]!r}, not {wanted!r}" if brief else f"a change of {key}"
            )
    if setup.record and not stored.first.setup.record:
        raise _other_settings(stored, "its moves were not recorded")


def check_players(stored: StoredGames, wanted: Header, workers: Workers, redo_failed: bool) -> None:
    """Refuse a file unless its dealer, and each strategy that it names too, is the same one."""
    setup, was = wanted.setup, stored.first.dealer
    dealer = compare(was, wanted.dealer)
    if dealer is Likeness.CHANGED or (was.text == UNIFORM) != (wanted.dealer.text == UNIFORM):
        old, new = dealer_name(stored.first.setup.dealer), dealer_name(setup.dealer)
        if old != new:
            raise _other_settings(stored, f"dealer {old!r}, not {new!r}")
        raise _refusal(stored, "the code or settings of the dealer changed", "dealer", was)
    known = [name for name in setup.strategies if name in stored.headers]
    likeness = {name: compare(stored.identity(name), wanted.strategies[name]) for name in known}
    for name in known:
        if likeness[name] is Likeness.CHANGED:
            cause = f"the code or settings of {name} changed"
            raise _refusal(stored, cause, "strategy", stored.identity(name))
    if dealer is Likeness.UNSURE and not known:
        cause = "none of its strategies is here to show that the dealer is the same"
        raise _refusal(stored, cause, "dealer", was)
    for name in known:
        if Likeness.UNSURE not in (dealer, likeness[name]):
            continue
        if difference := _first_difference(stored, setup, name, workers, redo_failed):
            if likeness[name] is Likeness.SAME:
                raise _refusal(stored, difference, "dealer", was)
            raise _refusal(stored, difference, "strategy", stored.identity(name))


def _first_difference(
    stored: StoredGames, setup: Setup, name: str, workers: Workers, redo_failed: bool
) -> str | None:
    """Play a sample of a strategy's stored games, and say which goes differently, if any."""
    sample = _sample(stored, name, redo_failed)
    tasks = [setup.task(number, (name,)) for number in sample]
    with closing(workers.play(setup, tasks, len(tasks))) as batches:
        for batch in batches:
            for number, played in batch.items():
                if not same_play(sample[number], again := played[name]):
                    error = again.error.rpartition("\n")[2]
                    return f"{name} plays game {number} differently now{error and f': {error}'}"
    return None


def _sample(stored: StoredGames, name: str, redo_failed: bool) -> dict[int, Record]:
    """Return games from all through the file, of those that will be kept."""
    kept = range(stored.count(name))
    numbers = [n for n in kept if not stored.failed(name, n)] if redo_failed else kept
    size = min(len(numbers), SAMPLE_SIZE)
    picked = [numbers[place * len(numbers) // size] for place in range(size)]
    sample = {number: stored.round(number)[name] for number in picked}
    return {n: record for n, record in sample.items() if record.ending not in _ACCIDENTS} or sample


def _other_settings(stored: StoredGames, change: str) -> FormatError:
    return FormatError(
        f"{stored.name} is from other settings ({printable(change)}): choose another file"
    )


def _refusal(stored: StoredGames, cause: str, role: str, was: Identity) -> FormatError:
    return FormatError(
        f"{stored.name} cannot be resumed: {printable(cause)}. Choose another "
        f"{'file or name' if role == 'strategy' else 'file'}. Or, if it is the same {role} but is "
        f"remote, random or keeps a counter, say so with the attribute identity = {was.text!r}"
    )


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
