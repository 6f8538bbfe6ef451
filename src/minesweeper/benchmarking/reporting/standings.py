"""The parts of a report: how one strategy did, and how two compare."""

from collections.abc import Mapping

import attrs

from minesweeper.benchmarking.experiment import Ending
from minesweeper.helpers.wording import printable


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
    """Moves that stated a risk above 0, or stated none and were not provably safe."""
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
    cleared: float | None = None
    """The mean share of the safe cells that were open at the end, from 0 to 1."""
    cleared_interval: tuple[float, float] | None = None
    """Its 95% interval."""
    efficiency: float | None = None
    """The mean 3BV per click of the won games, wasted clicks included. From a position, only the
    3BV that was left counts. It is None if no game was won."""
    efficiency_interval: tuple[float, float] | None = None
    """Its 95% interval, which takes two won games."""
    wasted_per_game: float | None = None
    """Moves that changed nothing, leaving out those that an earlier move overtook."""
    retries_per_game: float = 0.0
    """How often the strategy was asked again after an error or an illegal move."""
    redone: int = 0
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

    @property
    def settled(self) -> bool:
        """Whether the interval leaves out 0, so that chance is an unlikely explanation."""
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        ahead, behind = printable(self.first), printable(self.second)
        low, high = self.low, self.high
        if self.difference < 0:
            ahead, behind, low, high = behind, ahead, -high, -low
        gap = f"{100 * abs(self.difference):.2f} points"
        interval = f"(95% interval {100 * low:+.2f} to {100 * high:+.2f})"
        if self.settled:
            return f"Settled: {ahead} beats {behind} by {gap} {interval}."
        lead = f"leads {behind} by {gap}" if self.difference else f"is level with {behind}"
        return f"Not settled: {ahead} {lead} {interval}; either may be better."
