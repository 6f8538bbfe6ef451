"""Remembering in bounded memory how every game went, well enough to know a false replay."""

from array import array
from collections.abc import Iterable

from minesweeper.benchmarking.experiment import Record

# Past this many games, neighbours share a checksum, and checking one game replays its neighbours.
MOST_CHECKSUMS = 32_768


class Checksums:
    """One strategy's checksums. Each covers a block of games, which doubles as the run grows."""

    def __init__(self) -> None:
        self.complete = True
        """False once a game had no checksum, as in a file from 1.0.0."""
        self._sums = array("I")
        self._games, self._block = 0, 1

    def add(self, record: Record) -> None:
        """Take in the next game."""
        self.complete &= record.trace is not None
        if self._games == MOST_CHECKSUMS * self._block:
            self._sums = array("I", map(int.__xor__, self._sums[::2], self._sums[1::2]))
            self._block *= 2
        if self._games % self._block == 0:
            self._sums.append(0)
        self._sums[-1] ^= _checksum(record)
        self._games += 1

    def block_of(self, number: int) -> range:
        """Return the games that share a checksum with this one."""
        first = number - number % self._block
        return range(first, min(first + self._block, self._games))

    def match(self, number: int, block: Iterable[Record]) -> bool:
        """Return whether these plays of a game's block are the ones that were counted."""
        total = self._sums[number // self._block]
        for record in block:
            total ^= _checksum(record)
        return total == 0


def _checksum(record: Record) -> int:
    """Return the checksum of a game, which for a weighted one covers the play past its mines."""
    trace = record.weighted_trace or record.trace
    return trace.checksum if trace else 0
