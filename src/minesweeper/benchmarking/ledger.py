"""The books of a run: which games are still to play, and where the played ones go."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from os import PathLike

import attrs

from minesweeper.benchmarking.experiment import Round, Setup
from minesweeper.benchmarking.reporting.archive import InMemory
from minesweeper.benchmarking.reporting.report import Report
from minesweeper.benchmarking.reporting.totals import Totals
from minesweeper.benchmarking.storage.writer import ResultsFile, open_results
from minesweeper.benchmarking.workers.dispatch import Workers
from minesweeper.benchmarking.workers.jobs import Batch


class Ledger:
    """Merges stored games and new ones into the totals, in order."""

    def __init__(self, setup: Setup, games: int, redo_failed: bool) -> None:
        self.done = 0
        """How many games need no more play."""
        self._setup, self._games, self._redo_failed = setup, games, redo_failed
        self._totals = Totals(setup)
        self._everyone, self._stored_games = tuple(setup.strategies), 0
        self._file: ResultsFile | None = None
        self._in_memory = InMemory()

    @contextmanager
    def resumed_from(self, path: str | PathLike[str], workers: Workers) -> Iterator[None]:
        """Take in the games of a results file, and store new ones there until the block ends."""
        with open_results(path, self._setup, workers, self._redo_failed) as file:
            self._file, self._setup = file, file.setup
            self._totals = Totals(self._setup)
            self._stored_games = min(file.stored.longest, self._games)
            self.done = sum(not self._still_to_play(number) for number in range(self._stored_games))
            self._catch_up()
            yield

    def play_the_rest(self, workers: Workers) -> Generator[Batch, None, None]:
        """Yield the games that are not stored, for :meth:`add`."""
        tasks = (
            self._setup.task(number, names)
            for number in range(self._totals.games, self._games)
            if (names := self._still_to_play(number))
        )
        return workers.play(self._setup, tasks, self._games - self.done)

    def add(self, batch: Batch) -> None:
        """Store and count the next games that were played."""
        earlier = {number: self._stored(number) for number in batch}
        for number, played in batch.items():
            for name in played.keys() & earlier[number].keys():
                played[name] = attrs.evolve(played[name], redone=earlier[number][name].redone + 1)
        if self._file is not None:
            self._file.append(batch)
        elif self._setup.record:
            self._in_memory += batch.values()
        for number, played in batch.items():
            self._totals.add(earlier[number] | played)
            self._catch_up()
        self.done += len(batch)

    def report(self) -> Report:
        """Return the report of the games so far."""
        if self._file is not None:
            return self._totals.report(self._file.snapshot())
        return self._totals.report(self._in_memory if self._setup.record else None)

    def _still_to_play(self, number: int) -> tuple[str, ...]:
        if self._file is None or number >= self._stored_games:
            return self._everyone
        stored = self._file.stored
        return tuple(
            name
            for name in self._setup.strategies
            if number >= stored.count(name) or (self._redo_failed and stored.failed(name, number))
        )

    def _stored(self, number: int) -> Round:
        return {} if self._file is None else self._file.stored.round(number)

    def _catch_up(self) -> None:
        """Count the stored games up to the next one that has to be played."""
        while self._totals.games < self._games and not self._still_to_play(self._totals.games):
            self._totals.add(self._stored(self._totals.games))
