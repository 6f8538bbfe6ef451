"""What a benchmark found, and how it is laid out for people."""

import json
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import Any, Protocol

import attrs

from minesweeper.benchmarking.experiment import (
    MAX_GAMES,
    Ending,
    Record,
    Round,
    Setup,
    conditions_of,
    figures_of,
    game_seed,
    rebuild,
    same_play,
)
from minesweeper.benchmarking.referee import Referee, record_game
from minesweeper.core.events import Observer
from minesweeper.core.game import Game
from minesweeper.core.rules import Rules, rules_json, whole_number
from minesweeper.errors import RulesError, StrategyError
from minesweeper.wording import plural, printable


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


# A paragraph, or a table whose first row is its header.
Block = str | list[list[str]]

_GAMES_SHOWN = 5
_FAILURES_SHOWN = 3
_MOST_STRATEGIES_IN_PAIRS = 3
_CAUSES = {
    Ending.PROVABLE_MINE: "opened a provable mine",
    Ending.NEEDLESS_GUESS: "guessed while a safe cell existed",
    Ending.WORSE_ODDS: "took worse odds than it had to",
    Ending.BAD_LUCK: "bad luck",
    Ending.UNJUDGED: "too complex to judge",
    Ending.STALLED: "stalled",
    Ending.ILLEGAL_MOVE: "moved illegally",
    Ending.RAISED: "raised an error",
    Ending.ABSTAINED: "abstained",
    Ending.TIMED_OUT: "timed out",
}


def heading(setup: Setup, games: int) -> Block:
    """Say what was played."""
    where = " from a position" if setup.start else " on given boards" if setup.boards_digest else ""
    return f"{setup.rules}: {plural(games, f'{setup.method} game')}{where}, seed {setup.seed}"


def standings_table(strategies: Mapping[str, Standing]) -> Block:
    """Give each strategy's figures."""
    header = ["strategy", "win rate", "95% interval", "guesses/game", "CPU ms/game", "slowest ms"]
    return [header] + [
        [
            printable(name),
            f"{one.win_rate:.2%}",
            f"{one.low:.2%} to {one.high:.2%}",
            f"{one.guesses_per_game:.2f}",
            f"{1000 * one.seconds_per_game:,.2f}",
            f"{1000 * one.slowest_seconds:,.1f} (game {one.slowest_game})",
        ]
        for name, one in strategies.items()
    ]


def comparisons_table(strategies: Mapping[str, Standing], pairs: Sequence[Comparison]) -> Block:
    """Compare every pair of a few strategies, or else each with the best."""
    if len(strategies) <= _MOST_STRATEGIES_IN_PAIRS:
        return "\n".join(map(str, pairs))
    best = max(
        strategies, key=lambda name: (strategies[name].win_rate, strategies[name].cleared or 0)
    )
    against = [pair for pair in pairs if best in (pair.first, pair.second)]
    against.sort(key=lambda pair: abs(pair.difference))
    return "\n".join([f"Each against the best, {printable(best)}:", *map(str, against)])


def play_styles_table(strategies: Mapping[str, Standing]) -> Block:
    """Say how far each strategy got, and in how many clicks. An empty column is left out."""
    each = strategies.values()
    columns = {
        "board cleared (95% interval)": [_share(one.cleared, one.cleared_interval) for one in each],
        "3BV/click in wins": [_share(one.efficiency, one.efficiency_interval) for one in each],
        "wasted moves/game": [_rate(one.wasted_per_game) for one in each],
        "retries/game": [_rate(one.retries_per_game) for one in each],
    }
    filled = [[title, *cells] for title, cells in columns.items() if set(cells) != {"-"}]
    names = ["strategy", *map(printable, strategies)]
    return [list(row) for row in zip(names, *filled, strict=True)] if filled else ""


def _share(mean: float | None, interval: tuple[float, float] | None) -> str:
    if mean is None:
        return "-"
    return f"{mean:.1%}" + (f" ({interval[0]:.1%} to {interval[1]:.1%})" if interval else "")


def _rate(mean: float | None) -> str:
    return f"{mean:,.2f}" if mean else "-"


def losses_table(strategies: Mapping[str, Standing]) -> Block:
    """Say why games were lost."""
    rows = [
        [printable(name), cause, f"{count:,}", _first_of(one.examples[ending], count)]
        for name, one in strategies.items()
        for ending, cause in _CAUSES.items()
        if (count := one.endings[ending])
    ]
    return [["strategy", "why it lost", "games", "game numbers"], *rows] if rows else ""


def _first_of(numbers: tuple[int, ...], count: int) -> str:
    return ", ".join(map(str, numbers[:_GAMES_SHOWN])) + ", ..." * (count > _GAMES_SHOWN)


def failure_blocks(strategies: Mapping[str, Standing]) -> Iterator[Block]:
    """Show each strategy's first few distinct errors, with the games that repeat them."""
    for name, one in strategies.items():
        if one.redone:
            yield f"{printable(name)} played {plural(one.redone, 'failed game')} again."
        if not one.failed:
            continue
        yield f"{printable(name)} failed in {plural(one.failed, 'game')}, counted as lost."
        earliest = {failure.error: failure for failure in reversed(one.failures)}
        for failure in sorted(earliest.values(), key=lambda f: f.game)[:_FAILURES_SHOWN]:
            options = ", weighted=True" * failure.after_redraw
            replay = f"report.replay({name!r}, {failure.game}{options})"
            lines = [f"  {printable(line)}" for line in failure.error.split("\n")]
            yield "\n".join([f"Game {failure.game}, seed {failure.seed}, {replay}:", *lines])


def as_text(blocks: list[Block]) -> str:
    """Join the blocks, with tables in aligned columns."""
    return "\n\n".join(b if isinstance(b, str) else _aligned(b) for b in blocks if b)


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def as_html(blocks: list[Block]) -> str:
    """Join the blocks as HTML, in which names and errors stay text."""
    return "\n".join(
        f"<pre>{escape(b)}</pre>" if isinstance(b, str) else _table(b) for b in blocks if b
    )


def _table(rows: list[list[str]]) -> str:
    def line(tag: str, row: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) + "</tr>"

    body = "".join(line("td", row) for row in rows[1:])
    return f"<table><thead>{line('th', rows[0])}</thead><tbody>{body}</tbody></table>"


JSON_VERSION = 1


@attrs.frozen(kw_only=True, repr=False)
class Report:
    """What :func:`benchmark` found. It prints as a table, and shows as one in a notebook.

    Two reports are equal if all but their times and the text of their errors agree.
    """

    rules: Rules
    """The rules of every game."""
    seed: int
    """The benchmark's seed."""
    method: str
    """``"plain"`` or ``"weighted"``."""
    games: int
    """How many games each strategy played. They are numbered from 0."""
    strategies: Mapping[str, Standing]
    """How each strategy did, by name."""
    comparisons: tuple[Comparison, ...]
    """Every pair of strategies, compared on the same boards."""
    _archive: Archive = attrs.field(eq=False)

    def game_seed(self, number: int) -> int:
        """Return the seed that repeats the game with this number, in :class:`Game` or ``solve``."""
        if not 0 <= whole_number(number) < MAX_GAMES:
            raise RulesError(f"games are numbered from 0 to {MAX_GAMES - 1:,}, not {number}")
        return game_seed(self.seed, number)

    def replay(
        self, name: str, number: int, *, observers: Iterable[Observer] = (), weighted: bool = False
    ) -> Game:
        """Return one game as it was played, ready for :func:`review`.

        A recorded game is rebuilt from its moves, as far as it went. Any other is played again in
        this process, where the strategy's errors are raised, and is checked against the first play.

        >>> from minesweeper import BEGINNER, benchmark, load_strategy
        >>> report = benchmark({"random": load_strategy("random")}, BEGINNER, games=3, record=True)
        >>> report.replay("random", 2).status
        <Status.LOST: 'lost'>

        Args:
            name: The strategy.
            number: The game.
            observers: Watch the game, as a :class:`MoveLogger` does.
            weighted: Play on past mines, as a weighted benchmark did.

        Raises:
            StrategyError: If the game was not recorded, and the strategy plays it differently now
                or, in a report from :func:`load_report`, is not at hand.
        """
        if name not in self.strategies:
            raise KeyError(f"{name!r} did not play: use one of {list(self.strategies)}")
        if weighted and self.method != "weighted":
            raise RulesError("a plain benchmark has no weighted games to replay")
        self.game_seed(number)  # It refuses a number that no game has.
        return self._archive.replay(name, int(number), observers, weighted=weighted)

    def records(self) -> list[dict[str, Any]]:
        """Return a flat row for each game and strategy, which ``pandas.DataFrame`` takes as it is.

        :doc:`/reference/results-format` explains the keys.

        >>> from minesweeper import BEGINNER, benchmark, load_strategy
        >>> report = benchmark({"random": load_strategy("random")}, BEGINNER, games=3, record=True)
        >>> [(row["game"], row["strategy"], row["score"]) for row in report.records()]
        [(0, 'random', 0.0), (1, 'random', 0.0), (2, 'random', 0.0)]

        Raises:
            RulesError: If the run had neither ``record=True`` nor a results file.
            FormatError: If its results file has been replaced since.
        """
        return [
            {"game": number, "seed": self.game_seed(number), "strategy": name}
            | figures_of(records[name])
            for number, records in enumerate(self._archive.rounds())
            for name in self.strategies
        ]

    def to_dict(self) -> dict[str, Any]:
        """Return the report as plain data, laid out as in :doc:`/reference/results-format`."""
        return {
            "version": JSON_VERSION,
            "rules": rules_json(self.rules),
            "seed": self.seed,
            "method": self.method,
            "games": self.games,
            "strategies": {name: self._plain(one) for name, one in self.strategies.items()},
            "comparisons": [
                attrs.asdict(pair) | {"settled": pair.settled, "text": str(pair)}
                for pair in self.comparisons
            ],
            **conditions_of(self._archive.setup),
        }

    def to_json(self) -> str:
        """Return :meth:`to_dict` as JSON."""
        return json.dumps(self.to_dict())

    def _plain(self, standing: Standing) -> dict[str, Any]:
        def located(number: int) -> dict[str, int]:
            return {"game": number, "seed": self.game_seed(number)}

        return attrs.asdict(standing, filter=lambda field, _: field.name != "examples") | {
            "endings": {
                ending.value: {
                    "count": standing.endings[ending],
                    "examples": [located(number) for number in standing.examples[ending]],
                }
                for ending in Ending
            },
            "failures": [attrs.asdict(failure) for failure in standing.failures],
            "cleared_interval": standing.cleared_interval and list(standing.cleared_interval),
            "efficiency_interval": standing.efficiency_interval
            and list(standing.efficiency_interval),
        }

    def __str__(self) -> str:
        return as_text(self._blocks())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def _blocks(self) -> list[Block]:
        return [
            heading(self._archive.setup, self.games),
            standings_table(self.strategies),
            comparisons_table(self.strategies, self.comparisons),
            losses_table(self.strategies),
            play_styles_table(self.strategies),
            *failure_blocks(self.strategies),
        ]
