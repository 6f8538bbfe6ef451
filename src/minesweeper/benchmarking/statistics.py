"""The figures of a benchmark: running sums, and the 95% intervals that follow from them."""

from collections.abc import Mapping
from itertools import combinations
from math import ceil, sqrt
from statistics import NormalDist

import attrs

from minesweeper.benchmarking.experiment import (
    FAULTS,
    Ending,
    Record,
    Round,
    Setup,
    game_seed,
    played_alike,
)
from minesweeper.errors import RulesError
from minesweeper.wording import printable

EXAMPLES_KEPT = 20

Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations.

# The spread of two imagined scores, a 0 and a 1. It keeps a few equal scores from looking certain.
_IMAGINED_SPREAD = 0.5

# Student's t in place of Z, for 1 to 4 degrees of freedom. A series gives the rest.
_FIRST_T = (12.706, 4.303, 3.182, 2.776)


@attrs.frozen(kw_only=True)
class Failure:
    """A game in which the strategy broke off, for any cause but a mine. It counts as lost."""

    game: int
    """The game's number, for :meth:`Report.replay`."""
    seed: int
    """The game's seed."""
    error: str = attrs.field(eq=False)
    """The traceback, or else what went wrong."""
    after_redraw: bool
    """Whether it came after a weighted game was spared a mine. Then only a weighted replay
    repeats it."""


@attrs.frozen(kw_only=True)
class Standing:
    """How one strategy did.

    In a weighted benchmark, the weights give the win rate, its interval and the variance. All the
    rest describes each game up to its first mine, and so matches a plain benchmark.

    A figure is None if it is not known, as for games that version 1.0.0 stored.
    """

    win_rate: float
    """The share of games won, from 0 to 1."""
    low: float
    """The lower end of the win rate's 95% interval."""
    high: float
    """The upper end of that interval."""
    variance: float
    """The variance of one game's score."""
    guesses_per_game: float
    """Moves that opened a cell which was not provably safe, whatever risk they stated."""
    seconds_per_game: float = attrs.field(eq=False)
    """The mean CPU time of the thread that played, less the benchmark's own analysis."""
    slowest_game: int = attrs.field(eq=False)
    """The number of the game that took the most CPU time."""
    slowest_seconds: float = attrs.field(eq=False)
    """The CPU time of that game."""
    endings: Mapping[Ending, int]
    """How many games ended in each way."""
    examples: Mapping[Ending, tuple[int, ...]]
    """The numbers of the first 20 games that ended in each way."""
    failed: int
    """In how many games the strategy raised, abstained, stalled, moved illegally or timed out."""
    failures: tuple[Failure, ...]
    """The first 20 of those games."""
    cleared: float | None
    """The mean share of the safe cells that were open at the end, from 0 to 1."""
    cleared_interval: tuple[float, float] | None
    """Its 95% interval."""
    efficiency: float | None
    """The mean 3BV per click of the won games, wasted clicks included. From a position, only the
    3BV that was left counts. It is None if no game was won."""
    efficiency_interval: tuple[float, float] | None
    """Its 95% interval, which takes two won games."""
    wasted_per_game: float | None
    """Moves that changed nothing, leaving out those that an earlier move overtook."""
    retries_per_game: float
    """How often the strategy was asked again after an error or an illegal move."""
    redone: int
    """How many games had failed, and were played again by ``redo_failed``."""


@attrs.frozen(kw_only=True)
class Comparison:
    """Two strategies on the same boards. It prints as a sentence."""

    first: str
    """The name of one strategy."""
    second: str
    """The name of the other."""
    difference: float
    """The first's win rate less the second's, from -1 to 1."""
    low: float
    """The lower end of the difference's paired 95% interval."""
    high: float
    """The upper end of that interval."""
    variance: float
    """The variance of the difference in one game, as that interval takes it."""
    alike: bool
    """Whether the two made the same moves in every game."""

    @property
    def settled(self) -> bool:
        """Whether the interval leaves out 0, so that chance is an unlikely explanation."""
        return self.low > 0 or self.high < 0

    def games_needed(self, difference: float, *, power: float = 0.8) -> int:
        """Return how many games a new benchmark of this pair needs, to settle a true difference.

        The count is for this benchmark's rules and method.

        >>> from minesweeper import BEGINNER, benchmark, load_strategy
        >>> agents = {name: load_strategy(name) for name in ("safest", "basic")}
        >>> (pair,) = benchmark(agents, BEGINNER, games=20).comparisons
        >>> pair.games_needed(0.01) > 20 * pair.games_needed(0.05)
        True

        Args:
            difference: A difference of win rates, where 0.01 is one point. Its sign is ignored.
            power: The chance that so many games settle it. At 0.5 the count is that for which the
                interval reaches just so far to each side.

        Raises:
            RulesError: If the difference is not between 0 and 1, or the power between 0.5 and 1.
        """
        if not 0 < (size := abs(difference)) < 1:
            raise RulesError(f"a difference is between 0 and 1, as 0.01 is, not {difference!r}")
        if not 0.5 <= power < 1:
            raise RulesError(f"a power is at least 0.5 and below 1, not {power!r}")
        # Wins and losses that differ by so much cannot vary less, however alike they were so far.
        variance = max(self.variance, size * (1 - size))
        return ceil(variance * ((Z + NormalDist().inv_cdf(power)) / size) ** 2)

    def __str__(self) -> str:
        ahead, behind = printable(self.first), printable(self.second)
        if self.alike:
            return f"No difference between {ahead} and {behind}: they played every game alike."
        low, high = self.low, self.high
        if self.difference < 0:
            ahead, behind, low, high = behind, ahead, -high, -low
        gap = f"{100 * abs(self.difference):.2f} points"
        interval = f"(95% interval {100 * low:+.2f} to {100 * high:+.2f})"
        if self.settled:
            return f"Settled: {ahead} beats {behind} by {gap} {interval}."
        lead = f"leads {behind} by {gap}" if self.difference else f"is level with {behind}"
        return f"Not settled: {ahead} {lead} {interval}; either may be better."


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


def compare(first: str, second: str, differences: Sums, alike: bool = False) -> Comparison:
    """Return the comparison that follows from paired differences, each from -1 to 1.

    It has the normal interval after adding one imagined game that each side alone won (the
    Bonett-Price adjustment), so a handful of games settles nothing.
    """
    padded = Sums(differences.count + 2, differences.total, differences.squares + 2)
    reach = Z * sqrt(padded.spread) / padded.count
    return Comparison(
        first=first,
        second=second,
        difference=differences.mean,
        low=max(padded.mean - reach, -1.0),
        high=min(padded.mean + reach, 1.0),
        variance=padded.spread / padded.count,
        alike=alike,
    )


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


class Totals:
    """The running totals of a benchmark.

    Games must come in order. Then the sums round the same way however the work was shared out,
    and a run that is cut short is a fair sample, not a sample of the quick games.
    """

    def __init__(self, setup: Setup) -> None:
        self.games = 0
        self._each = {name: _StrategyTotals(setup.seed) for name in setup.strategies}
        self._pairs = {pair: Sums() for pair in combinations(setup.strategies, 2)}
        self._unlike: set[tuple[str, str]] = set()

    def add(self, records: Round) -> None:
        """Take in the next game."""
        for name, totals in self._each.items():
            totals.add(self.games, records[name])
        for pair, differences in self._pairs.items():
            first, second = records[pair[0]], records[pair[1]]
            differences.add(first.score - second.score)
            if pair not in self._unlike and not played_alike(first, second):
                self._unlike.add(pair)
        self.games += 1

    def standings(self) -> dict[str, Standing]:
        """Return each strategy's figures so far."""
        return {name: totals.standing() for name, totals in self._each.items()}

    def comparisons(self) -> tuple[Comparison, ...]:
        """Return each pair's figures so far."""
        return tuple(
            compare(*pair, differences, self.games > 0 and pair not in self._unlike)
            for pair, differences in self._pairs.items()
        )


_AVERAGED = ("score", "guesses", "seconds", "retries", "cleared", "wasted", "efficiency")


class _StrategyTotals:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.sums = {figure: Sums() for figure in _AVERAGED}
        self.redone = 0
        self.slowest_game, self.slowest_seconds = 0, 0.0
        self.endings = dict.fromkeys(Ending, 0)
        self.examples: dict[Ending, list[int]] = {ending: [] for ending in Ending}
        self.failed = 0
        self.failures: list[Failure] = []

    def add(self, number: int, record: Record) -> None:
        for figure, sums in self.sums.items():
            if (value := getattr(record, figure)) is not None:
                sums.add(value)
        self.redone += record.redone > 0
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
        scores, guesses, seconds, retries, cleared, wasted, efficiency = self.sums.values()
        low, high = rate_interval(scores)
        # A mean of only some of the games could be biased, so then there is none.
        has_cleared = 0 < scores.count == cleared.count
        has_efficiency = 0 < self.endings[Ending.WON] == efficiency.count
        return Standing(
            win_rate=scores.mean,
            low=low,
            high=high,
            variance=scores.spread / max(scores.count - 1, 1),
            guesses_per_game=guesses.mean,
            seconds_per_game=seconds.mean,
            slowest_game=self.slowest_game,
            slowest_seconds=self.slowest_seconds,
            endings=dict(self.endings),
            examples={ending: tuple(numbers) for ending, numbers in self.examples.items()},
            failed=self.failed,
            failures=tuple(self.failures),
            cleared=cleared.mean if has_cleared else None,
            cleared_interval=rate_interval(cleared) if has_cleared else None,
            efficiency=efficiency.mean if has_efficiency else None,
            efficiency_interval=mean_interval(efficiency) if has_efficiency else None,
            wasted_per_game=wasted.mean if wasted.count == scores.count else None,
            retries_per_game=retries.mean,
            redone=self.redone,
        )
