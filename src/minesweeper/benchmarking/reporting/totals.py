"""Adding games up in constant memory."""

from itertools import combinations

from minesweeper.benchmarking.experiment import FAULTS, Ending, Record, Round, Setup, game_seed
from minesweeper.benchmarking.reporting.archive import Archive, Kept
from minesweeper.benchmarking.reporting.checksums import Checksums
from minesweeper.benchmarking.reporting.intervals import (
    Sums,
    difference_interval,
    mean_interval,
    rate_interval,
)
from minesweeper.benchmarking.reporting.report import Report
from minesweeper.benchmarking.reporting.standings import Comparison, Failure, Standing

EXAMPLES_KEPT = 20


class Totals:
    """The running totals of a benchmark.

    Games must come in order. Then the sums round the same way however the work was shared out,
    and a run that is cut short is a fair sample, not a sample of the quick games.
    """

    def __init__(self, setup: Setup) -> None:
        self.games = 0
        self._setup = setup
        self._each = {name: _StrategyTotals(setup.seed) for name in setup.strategies}
        self._pairs = {pair: Sums() for pair in combinations(setup.strategies, 2)}
        self._checksums = {name: Checksums() for name in setup.strategies}

    def add(self, records: Round) -> None:
        """Take in the next game."""
        for name, totals in self._each.items():
            totals.add(self.games, records[name])
            self._checksums[name].add(records[name])
        for (first, second), differences in self._pairs.items():
            differences.add(records[first].score - records[second].score)
        self.games += 1

    def report(self, kept: Kept | None) -> Report:
        """Return the report of the games so far, whose records may have been kept somewhere."""
        setup = self._setup
        return Report(
            rules=setup.rules,
            seed=setup.seed,
            method=setup.method,
            games=self.games,
            strategies={name: one.standing() for name, one in self._each.items()},
            comparisons=tuple(
                _compare(first, second, differences)
                for (first, second), differences in self._pairs.items()
            ),
            archive=Archive(setup, self.games, self._checksums, kept),
        )


def _compare(first: str, second: str, differences: Sums) -> Comparison:
    low, high = difference_interval(differences)
    return Comparison(first=first, second=second, difference=differences.mean, low=low, high=high)


class _StrategyTotals:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.scores, self.guesses, self.seconds = Sums(), Sums(), Sums()
        self.cleared, self.efficiency, self.wasted, self.retries = Sums(), Sums(), Sums(), Sums()
        self.redone = 0
        self.slowest_game, self.slowest_seconds = 0, 0.0
        self.endings = dict.fromkeys(Ending, 0)
        self.examples: dict[Ending, list[int]] = {ending: [] for ending in Ending}
        self.failed = 0
        self.failures: list[Failure] = []

    def add(self, number: int, record: Record) -> None:
        self.scores.add(record.score)
        self.guesses.add(record.guesses)
        self.seconds.add(record.seconds)
        self.retries.add(record.retries)
        self.redone += record.redone > 0
        if record.cleared is not None:
            self.cleared.add(record.cleared)
        if record.wasted is not None:
            self.wasted.add(record.wasted)
        if record.efficiency is not None:
            self.efficiency.add(record.efficiency)
        if record.seconds > self.slowest_seconds:
            self.slowest_game, self.slowest_seconds = number, record.seconds
        self.endings[record.ending] += 1
        if len(examples := self.examples[record.ending]) < EXAMPLES_KEPT:
            examples.append(number)
        if record.error:
            self.failed += 1
            if len(self.failures) < EXAMPLES_KEPT:
                seed, late = game_seed(self.seed, number), record.ending not in FAULTS
                failure = Failure(game=number, seed=seed, error=record.error, after_redraw=late)
                self.failures.append(failure)

    def standing(self) -> Standing:
        low, high = rate_interval(self.scores)
        # A mean of only some of the games could be biased, so then there is none.
        games, wins = self.scores.count, self.endings[Ending.WON]
        has_cleared, has_efficiency = (
            0 < games == self.cleared.count,
            0 < wins == self.efficiency.count,
        )
        return Standing(
            win_rate=self.scores.mean,
            low=low,
            high=high,
            variance=self.scores.spread / max(self.scores.count - 1, 1),
            guesses_per_game=self.guesses.mean,
            seconds_per_game=self.seconds.mean,
            slowest_game=self.slowest_game,
            slowest_seconds=self.slowest_seconds,
            endings=dict(self.endings),
            examples={ending: tuple(numbers) for ending, numbers in self.examples.items()},
            failed=self.failed,
            failures=tuple(self.failures),
            cleared=self.cleared.mean if has_cleared else None,
            cleared_interval=rate_interval(self.cleared) if has_cleared else None,
            efficiency=self.efficiency.mean if has_efficiency else None,
            efficiency_interval=mean_interval(self.efficiency) if has_efficiency else None,
            wasted_per_game=self.wasted.mean if self.wasted.count == games else None,
            retries_per_game=self.retries.mean,
            redone=self.redone,
        )
