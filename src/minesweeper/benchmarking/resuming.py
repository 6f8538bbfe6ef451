"""Making sure that stored games belong to a benchmark, and adding to its results file.

A sample of the stored games is played again. That shows a change in anything that play depends on,
such as a data file or a package. A digest adds what a sample can miss: an edit that seldom matters.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from os import PathLike
from typing import BinaryIO

import attrs

from minesweeper.benchmarking.digest import Digest, declared_identity
from minesweeper.benchmarking.experiment import Batch, Ending, Record, Setup, dealer_name, same_play
from minesweeper.benchmarking.results import (
    UNIFORM,
    Header,
    StoredGames,
    check_ordinary,
    game_line,
    header_line,
    settings_of,
)
from minesweeper.benchmarking.workers import Workers
from minesweeper.core import uniform
from minesweeper.errors import FormatError
from minesweeper.strategies.loading import FileStrategy
from minesweeper.strategies.protocol import fresh
from minesweeper.wording import printable

# A change that shows in one game in twenty escapes a sample of this size once in 170 times.
SAMPLE_SIZE = 100

# A strategy's digest changes when play fills its cache. This maps each digest that play in this
# process ended with to the digests that it began with, which count as the same strategy.
_earlier_digests: dict[str, set[str]] = defaultdict(set)


@contextmanager
def open_results(path: str | PathLike[str], setup: Setup) -> Iterator["ResultsFile"]:
    """Yield the file, new or checked to have these settings. One that is refused stays as it is."""
    stored, wanted = StoredGames(path), _header_of(setup)
    with stored.path.open("a+b") as stream:
        check_ordinary(stored.path, stored.name)
        stream.seek(0)
        start = stream.read(len(header := header_line(wanted)))
        if len(start) < len(header) and header.startswith(start):  # It is empty, or was torn.
            stream.truncate(0)
            stream.write(header)
            stream.flush()
        with stored.opened():
            try:
                yield ResultsFile(stream, stored, wanted)
            finally:
                now = _header_of(setup)
                changes = [(was, now.strategies[name]) for name, was in wanted.strategies.items()]
                for before, after in [*changes, (wanted.dealer, now.dealer)]:
                    _earlier_digests[after] |= _earlier_digests[before] | {before}


class ResultsFile:
    """The games that a file held when it was opened, and a way to add more."""

    def __init__(self, stream: BinaryIO, stored: StoredGames, wanted: Header) -> None:
        self.stored = stored
        self.setup = attrs.evolve(wanted.setup, record=stored.first.setup.record)
        """The settings to play by. A recorded run stays one."""
        self._stream, self._size, self._ready = stream, stored.size or 0, False
        self._wanted = wanted
        found = settings_of(stored.first.setup)
        for key, value in settings_of(wanted.setup).items():
            if found[key] != value:
                is_long = key in ("start", "boards")
                change = f"a change of {key}" if is_long else f"{key} {found[key]!r}, not {value!r}"
                raise self._other_settings(change)
        if wanted.setup.record and not self.setup.record:
            raise self._other_settings("its moves were not recorded")

    def check_players(self, workers: Workers, redo_failed: bool) -> None:
        """Refuse the file unless its dealer, and each strategy that it names too, is the same."""
        stored, wanted, strategies = self.stored, self._wanted, self.setup.strategies
        dealer_is_checked = self._check_dealer()
        known = [name for name in strategies if name in stored.headers]
        to_play = []
        for name in known:
            header, strategy = stored.headers[name], strategies[name]
            comparable = _declared(strategy) is not None or header.python == wanted.python
            if comparable and not _is_same(header.strategies[name], wanted.strategies[name]):
                raise self._refusal(f"the code or settings of {name} changed", name)
            if not (comparable and Digest(_unwrapped(strategy)).wraps_declared):
                to_play.append(name)
        if not dealer_is_checked and not (to_play := to_play or known[:1]):
            raise self._refusal("no stored strategy is here to check the dealer by")
        for name in to_play:
            self._check_by_playing(name, workers, redo_failed)

    def append(self, batch: Batch) -> None:
        """Store games where a kill cannot lose them. One write, in case two runs are at it."""
        if not self._ready:
            self._prepare_to_append()
        self._stream.write(b"".join(game_line(self.setup.seed, *game) for game in batch.items()))
        self._stream.flush()
        self._size = self._stream.tell()

    def snapshot(self) -> StoredGames:
        """Return the games as they stand now, whatever a later run adds."""
        return StoredGames(self.stored.path, self._size, self.stored.first_line)

    def _check_dealer(self) -> bool:
        """Refuse another dealer. Return False if only playing can show that it is the same."""
        first, wanted = self.stored.first, self._wanted
        is_declared = _declared(self.setup.dealer) is not None
        comparable = is_declared or first.dealer == UNIFORM or first.python == wanted.python
        if comparable and not _is_same(first.dealer, wanted.dealer):
            old, new = dealer_name(first.setup.dealer), dealer_name(self.setup.dealer)
            if old != new:
                raise self._other_settings(f"dealer {old!r}, not {new!r}")
            raise self._refusal("the code or settings of the dealer changed")
        return comparable

    def _check_by_playing(self, name: str, workers: Workers, redo_failed: bool) -> None:
        sample, compared = self._sample(name, redo_failed), 0
        tasks = [self.setup.task(number, (name,)) for number in sample]
        with closing(workers.play(tasks, len(tasks))) as batches:
            for number, played in (game for batch in batches for game in batch.items()):
                before, again = sample[number], played[name]
                if again.ending is Ending.TIMED_OUT:  # Where it was cut off is down to the clock.
                    compared += before.ending is Ending.TIMED_OUT
                elif same_play(before, again) and _broke_off(before) == _broke_off(again):
                    compared += 1
                else:
                    error = again.error.rpartition("\n")[2]
                    cause = f"{name} plays game {number} differently now{error and f': {error}'}"
                    raise self._refusal(cause, name)
        if sample and not compared:
            raise self._refusal(f"{name} now runs out of time in games that it had finished", name)

    def _sample(self, name: str, redo_failed: bool) -> dict[int, Record]:
        """Return games from all through the file, of those that will be kept.

        It skips games that raised or timed out, unless no other games are stored.
        """
        kept = range(self.stored.count(name))
        numbers = [n for n in kept if not self.stored.failed[name][n]] if redo_failed else kept
        size = min(len(numbers), SAMPLE_SIZE)
        picked = [numbers[place * len(numbers) // size] for place in range(size)]
        sample = {number: self.stored.round(number)[name] for number in picked}
        return {n: one for n, one in sample.items() if not _broke_off(one)} or sample

    def _prepare_to_append(self) -> None:
        """Cut off a torn line, and name the strategies that are new to the file."""
        stream, wanted, self._ready = self._stream, self._wanted, True
        if self.stored.torn:
            stream.truncate(self._size)
        stream.seek(-1, 2)
        if stream.read(1) != b"\n":
            stream.write(b"\n")
        if new := {n: one for n, one in wanted.strategies.items() if n not in self.stored.headers}:
            stream.write(header_line(Header(self.setup, wanted.dealer, new)))

    def _other_settings(self, change: str) -> FormatError:
        return FormatError(
            f"{self.stored.name} is from other settings ({printable(change)}): choose another file"
        )

    def _refusal(self, cause: str, name: str | None = None) -> FormatError:
        """Return the error for a strategy that is not the stored one, or else for the dealer."""
        stored = self.stored
        role, way_out = ("dealer", "file") if name is None else ("strategy", "file or name")
        identity = stored.first.dealer if name is None else stored.headers[name].strategies[name]
        return FormatError(
            f"{stored.name} cannot be resumed: {printable(cause)}. Choose another {way_out}. Or, "
            f"if it is the same {role} but is remote, random or keeps a counter, say so with the "
            f"attribute identity = {identity!r}"
        )


def identity_of(player: object) -> str:
    """Return what a strategy or a dealer declares, or else its digest as a game starts."""
    if (declared := _declared(player)) is not None:
        return declared
    ready = player = _unwrapped(player)
    with suppress(Exception, SystemExit):  # Then each game will fail, and show why.
        ready = fresh(player)
    return Digest(player, ready).text


def _broke_off(record: Record) -> bool:
    """Return whether a game ended in a way that a network or a busy machine can cause."""
    return record.ending in (Ending.RAISED, Ending.TIMED_OUT)


def _declared(player: object) -> str | None:
    return UNIFORM if player is uniform else declared_identity(_unwrapped(player))


def _unwrapped(player: object) -> object:
    return player.strategy if isinstance(player, FileStrategy) else player


def _is_same(stored: str, now: str) -> bool:
    return stored == now or stored in _earlier_digests.get(now, ())


def _header_of(setup: Setup) -> Header:
    strategies = {name: identity_of(one) for name, one in setup.strategies.items()}
    return Header(setup, identity_of(setup.dealer), strategies)
