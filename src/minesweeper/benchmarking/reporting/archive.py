"""Getting back the single games behind a report."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

import attrs

from minesweeper.benchmarking.experiment import Record, Round, Setup
from minesweeper.benchmarking.referee import Referee, record_game
from minesweeper.benchmarking.reporting.checksums import Checksums
from minesweeper.benchmarking.traces import rebuild, same_play
from minesweeper.core.events import Observer
from minesweeper.core.game import Game
from minesweeper.errors import RulesError, StrategyError


class Kept(Protocol):
    """The records of a run, in memory or in a file."""

    def rounds(self, numbers: Iterable[int]) -> Iterator[Round]:
        """Yield the records of these games."""


class InMemory(list[Round]):
    """The records of a recorded run that has no results file."""

    def rounds(self, numbers: Iterable[int]) -> Iterator[Round]:
        """Yield the records of these games."""
        return (self[number] for number in numbers)


@attrs.frozen
class Archive:
    """All that a report knows of its games, beyond their totals."""

    setup: Setup
    _games: int
    _checksums: Mapping[str, Checksums]
    _kept: Kept | None

    def rounds(self, numbers: Iterable[int] | None = None) -> Iterator[Round]:
        """Yield the records of some games, or of all."""
        if self._kept is None:
            raise RulesError("this run kept only its totals: run it with record=True or out=FILE")
        return self._kept.rounds(range(self._games) if numbers is None else numbers)

    def replay(
        self, name: str, number: int, observers: Iterable[Observer], *, weighted: bool
    ) -> Game:
        """Return the game that was played. One past the run's end is played anew."""
        setup, played = self.setup, number < self._games
        if not played and (setup.record or setup.boards_digest):
            raise RulesError(f"there is no game {number}: the report has {self._games:,}, from 0")
        if setup.record:
            record = self._record(name, number)
            if trace := (weighted and record.weighted_trace) or record.trace:
                return rebuild(setup, number, trace, observers)
            raise StrategyError(f"game {number} of {name!r} has no recording: {record.error}")
        referee = Referee(
            setup if weighted else attrs.evolve(setup, method="plain"), setup.task(number)
        )
        for observer in observers:
            referee.game.subscribe(observer)
        again = referee.run(setup.strategies[name])
        if played and not self._is_faithful(name, number, again, weighted):
            raise StrategyError(
                f"{name!r} does not play game {number} as it did in the benchmark, so it has "
                "changed, keeps state or draws its own chance: run with record=True to keep games"
            )
        return referee.game

    def _record(self, name: str, number: int) -> Record:
        (records,) = self.rounds([number])
        return records[name]

    def _is_faithful(self, name: str, number: int, again: Record, weighted: bool) -> bool:
        setup, checksums = self.setup, self._checksums[name]
        if self._kept is not None and not checksums.complete:
            return same_play(self._record(name, number), again)
        if setup.method == "weighted" and not weighted:  # The checksum is of the whole game.
            plain, again = again, record_game(setup, name, setup.task(number))
            if not same_play(plain, again):
                return False
        block = (
            again if other == number else record_game(setup, name, setup.task(other))
            for other in checksums.block_of(number)
        )
        return checksums.match(number, block)
