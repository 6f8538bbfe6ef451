"""Adding games up in constant memory, with 95% intervals from the running sums."""

from itertools import combinations
from math import sqrt

import attrs

from minesweeper.benchmarking.experiment import FAULTS, Ending, Record, Round, Setup, game_seed
from minesweeper.benchmarking.report import (
    Archive,
    Checksums,
    Comparison,
    Failure,
    Kept,
    Report,
    Standing,
)

Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations.

# The spread of two imagined scores, a 0 and a 1. It keeps a few equal scores from looking certain.
_IMAGINED_SPREAD = 0.5

# Student's t in place of Z, for 1 to 4 degrees of freedom. A series gives the rest.
_FIRST_T = (12.706, 4.303, 3.182, 2.776)


@attrs.define
class Sums:
    """The count, sum and sum of squares of some numbers."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        """Take in one more number."""
        self.count += 1
        self.total += value
        self.squares += value * value

    @property
    def mean(self) -> float:
        """The average, or 0 if there are no numbers."""
        return self.total / self.count if self.count else 0.0

    @property
    def spread(self) -> float:
        """The sum of squared distances from the mean."""
        return max(self.squares - self.total * self.mean, 0.0)


def rate_interval(scores: Sums) -> tuple[float, float]:
    """Return Wilson's interval for the mean of scores from 0 to 1.

    Scores between 0 and 1 vary less than wins and losses with the same mean, so they count as
    that many more games. For wins and losses the factor is 1, and the interval is Wilson's own.
    """
    if not scores.count:
        return 0.0, 1.0
    rate = scores.mean
    plain_spread = scores.count * rate * (1 - rate)
    games = scores.count * (plain_spread + _IMAGINED_SPREAD) / (scores.spread + _IMAGINED_SPREAD)
    middle = (games * rate + Z**2 / 2) / (games + Z**2)
    reach = Z * sqrt(games * rate * (1 - rate) + Z**2 / 4) / (games + Z**2)
    return max(min(middle - reach, rate), 0.0), min(max(middle + reach, rate), 1.0)


def difference_interval(differences: Sums) -> tuple[float, float]:
    """Return an interval for the mean of paired differences from -1 to 1.

    It is the normal interval after adding one imagined game that each side alone won (the
    Bonett-Price adjustment), so a handful of games settles nothing.
    """
    padded = Sums(differences.count + 2, differences.total, differences.squares + 2)
    reach = Z * sqrt(padded.spread) / padded.count
    return max(padded.mean - reach, -1.0), min(padded.mean + reach, 1.0)


def mean_interval(values: Sums) -> tuple[float, float] | None:
    """Return Student's interval for the mean of numbers from 0 up, or None with fewer than two."""
    freedom = values.count - 1
    if freedom < 1:
        return None
    if freedom <= len(_FIRST_T):
        t = _FIRST_T[freedom - 1]
    else:  # The Cornish-Fisher series, which is within 0.2% from here on.
        terms = (
            (Z**3 + Z) / 4,
            (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
            (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        )
        t = Z + sum(term / freedom**power for power, term in enumerate(terms, 1))
    reach = t * sqrt(values.spread / freedom / values.count)
    return max(values.mean - reach, 0.0), values.mean + reach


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
