"""What a benchmark found: its report, the games behind it, and its layout for people."""

import json
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import zip_longest
from typing import Any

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
    played_alike,
    rebuild,
    same_play,
)
from minesweeper.benchmarking.referee import Prover, Referee
from minesweeper.benchmarking.statistics import Comparison, Standing, Totals
from minesweeper.core import Action, Cell, Game, Move, Observer, Position, Rules
from minesweeper.core.game import engine_of, rewound
from minesweeper.core.rules import rules_json, whole_number
from minesweeper.errors import RulesError, StrategyError
from minesweeper.wording import plural, printable, table

JSON_VERSION = 1


@attrs.frozen
class Disagreement:
    """The first position of a game in which two strategies chose different guesses."""

    game: int
    """The game's number, for :meth:`Report.replay`."""
    position: Position
    """What a player saw, ready for :func:`play_out`. Its flags are those of one of the two."""
    first: Move
    """The first strategy's move."""
    second: Move
    """The second strategy's move."""
    difference: float
    """The first strategy's score in this game, less the second's."""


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
    _archive: "Archive" = attrs.field(eq=False)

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
        setup = self._archive.setup
        self._check_played(name)
        if weighted and self.method != "weighted":
            raise RulesError("a plain benchmark has no weighted games to replay")
        self.game_seed(number)  # It refuses a number that no game has.
        number, is_counted = int(number), number < self.games
        if not is_counted and (setup.record or setup.boards_digest):
            raise RulesError(f"there is no game {number}: the report has {self.games:,}, from 0")
        if setup.record:
            (records,) = self._archive.rounds([number])
            if trace := records[name].whole_trace if weighted else records[name].trace:
                return rebuild(setup, number, trace, observers)
            raise StrategyError(
                f"game {number} of {name!r} has no recording: {records[name].error}"
            )
        method: Any = "weighted" if weighted else "plain"
        referee = Referee(attrs.evolve(setup, method=method, record=True), setup.task(number))
        for observer in observers:
            referee.game.subscribe(observer)
        again = referee.run(setup.strategies[name])
        if is_counted and not self._archive.matches(name, number, again, bool(weighted)):
            raise StrategyError(
                f"{name!r} does not play game {number} as it did in the benchmark, so it has "
                "changed, keeps state or draws its own chance: run with record=True to keep games"
            )
        # A weighted game is rebuilt, so that the referee does not stay on as its redealer.
        trace = again.whole_trace if weighted else None
        return rebuild(setup, number, trace) if trace else referee.game

    def disagreements(self, first: str, second: str) -> list[Disagreement]:
        """Return the first position of each game in which two strategies chose different guesses.

        Flags and the order of safe moves are no disagreement, but two different first clicks are.
        If one strategy guesses while a cell is provably safe, the other's move may be a safe one.

        >>> from minesweeper import BEGINNER, benchmark, load_strategy
        >>> agents = {name: load_strategy(name) for name in ("safest", "random")}
        >>> report = benchmark(agents, BEGINNER, games=3, record=True)
        >>> [one.game for one in report.disagreements("safest", "random")]
        [0, 1, 2]

        Args:
            first: The name of one strategy.
            second: The name of another.

        Raises:
            RulesError: If the run did not have ``record=True``.
        """
        self._check_played(first, second)
        setup, found = self._archive.setup, []
        if not setup.record:
            raise RulesError("disagreements are found in recorded games: run with record=True")
        for number, records in enumerate(self._archive.rounds(range(self.games))):
            one, other = records[first], records[second]
            if one.whole_trace and other.whole_trace and not played_alike(one, other):
                games = [rebuild(setup, number, t) for t in (one.whole_trace, other.whole_trace)]
                if at := _first_disagreement(*games):
                    found.append(Disagreement(number, *at, one.score - other.score))
        return found

    def _check_played(self, *names: str) -> None:
        for name in names:
            if name not in self.strategies:
                raise KeyError(f"{name!r} did not play: use one of {list(self.strategies)}")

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
            for number, records in enumerate(self._archive.rounds(range(self.games)))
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
            "strategies": {name: self._standing_json(one) for name, one in self.strategies.items()},
            "comparisons": [
                attrs.asdict(pair) | {"settled": pair.settled, "text": str(pair)}
                for pair in self.comparisons
            ],
            **conditions_of(self._archive.setup),
        }

    def to_json(self) -> str:
        """Return :meth:`to_dict` as JSON."""
        return json.dumps(self.to_dict())

    def _standing_json(self, standing: Standing) -> dict[str, Any]:
        def example(number: int) -> dict[str, int]:
            return {"game": number, "seed": self.game_seed(number)}

        return attrs.asdict(standing, filter=lambda field, _: field.name != "examples") | {
            "endings": {
                ending.value: {
                    "count": standing.endings[ending],
                    "examples": [example(number) for number in standing.examples[ending]],
                }
                for ending in Ending
            },
            "failures": [attrs.asdict(failure) for failure in standing.failures],
            "cleared_interval": standing.cleared_interval and list(standing.cleared_interval),
            "efficiency_interval": standing.efficiency_interval
            and list(standing.efficiency_interval),
        }

    def __str__(self) -> str:
        return "\n\n".join(b if isinstance(b, str) else table(b) for b in self._blocks() if b)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return "\n".join(_html(block) for block in self._blocks() if block)

    def _blocks(self) -> "list[Block]":
        setup, games = self._archive.setup, plural(self.games, f"{self.method} game")
        where = (
            " from a position" if setup.start else " on given boards" * bool(setup.boards_digest)
        )
        return [
            f"{self.rules}: {games}{where}, seed {self.seed}",
            _standings_table(self.strategies),
            _comparison_lines(self.strategies, self.comparisons),
            _losses_table(self.strategies),
            _play_styles_table(self.strategies),
            *_failure_blocks(self.strategies),
        ]


def report_of(totals: Totals, archive: "Archive") -> Report:
    """Return the report of the games so far."""
    return Report(
        rules=archive.setup.rules,
        seed=archive.setup.seed,
        method=archive.setup.method,
        games=totals.games,
        strategies=totals.standings(),
        comparisons=totals.comparisons(),
        archive=archive,
    )


class Archive:
    """All that a report knows of its games beyond their totals: their records, or checksums."""

    def __init__(
        self, setup: Setup, read: Callable[[Iterable[int]], Iterator[Round]] | None = None
    ) -> None:
        self.setup = setup
        self.read = read
        """Yields the records of games from the results file, if there is one."""
        self._rounds: list[Round] = []
        self._checksums = {name: array("H") for name in setup.strategies}

    def add(self, records: Round) -> None:
        """Take in the next game of a run that has no results file."""
        if self.setup.record:
            self._rounds.append(records)
        else:
            for name, record in records.items():
                self._checksums[name].extend(_short_checksums(record))

    def rounds(self, numbers: Iterable[int]) -> Iterator[Round]:
        """Yield the records of some games."""
        if not (self.read or self.setup.record):
            raise RulesError("this run kept only its totals: run it with record=True or out=FILE")
        return self.read(numbers) if self.read else (self._rounds[number] for number in numbers)

    def matches(self, name: str, number: int, again: Record, weighted: bool) -> bool:
        """Return whether a new play of a game is the one that was counted."""
        if self.read is None:
            return self._checksums[name][2 * number + weighted] == _short_checksums(again)[weighted]
        (records,) = self.read([number])
        is_whole = weighted and records[name].trace is not None
        return (played_alike if is_whole else same_play)(records[name], again)


def _short_checksums(record: Record) -> list[int]:
    """Return 16 bits of a game's checksum up to its first mine, and 16 of the whole game's."""
    traces = record.trace, record.whole_trace
    return [trace.checksum & 0xFFFF if trace else 0 for trace in traces]


def _choices(played: Game) -> Iterator[tuple[Position, set[Cell]]]:
    """Yield the position of a game's first click and of each guess, with the cells at risk."""
    game = rewound(played)
    engine, prover = engine_of(game), Prover(game)
    for move in played.history:
        cells = prover.unproven(move) if engine.open_count else {move.cell}
        if cells and move.action in (Action.REVEAL, Action.CHORD):
            yield game.position, cells
        engine.make(move)


def _first_disagreement(first: Game, second: Game) -> tuple[Position, Move, Move] | None:
    """Return the first position in which two plays of a game guess differently, with both moves."""
    for one, other in zip_longest(_choices(first), _choices(second)):
        if one and other and one[1] == other[1]:
            continue
        # If one guessed while safe cells were left, the other's move there is to open one of those.
        position = max((c[0] for c in (one, other) if c), key=lambda p: len(p.hidden))
        mine, theirs = (_next_opening(game, position) for game in (first, second))
        return (position, mine, theirs) if mine and theirs else None
    return None


def _next_opening(game: Game, position: Position) -> Move | None:
    """Return a game's first move that opens a cell which the position still hides."""
    engine = engine_of(game)
    for move, changed in engine.steps:
        opens = move.action in (Action.REVEAL, Action.CHORD)
        if opens and any(engine.grid.cells[index] in position.hidden for index in changed):
            return move
    return None


# The layout of a report for people.

# A paragraph, or a table whose first row is its header.
Block = str | list[list[str]]

_GAMES_SHOWN = 5
_FAILURES_SHOWN = 3
_MOST_STRATEGIES_IN_PAIRS = 3
_LOSS_LABELS = {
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


def _standings_table(strategies: Mapping[str, Standing]) -> Block:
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


def _comparison_lines(strategies: Mapping[str, Standing], pairs: Sequence[Comparison]) -> Block:
    """Compare every pair of a few strategies, or else each with the best."""
    if len(strategies) <= _MOST_STRATEGIES_IN_PAIRS:
        return "\n".join(map(str, pairs))
    best = max(
        strategies, key=lambda name: (strategies[name].win_rate, strategies[name].cleared or 0)
    )
    against = [pair for pair in pairs if best in (pair.first, pair.second)]
    against.sort(key=lambda pair: abs(pair.difference))
    return "\n".join([f"Each against the best, {printable(best)}:", *map(str, against)])


def _play_styles_table(strategies: Mapping[str, Standing]) -> Block:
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


def _losses_table(strategies: Mapping[str, Standing]) -> Block:
    """Say why games were lost."""
    rows = [
        [printable(name), cause, f"{count:,}", _first_of(one.examples[ending], count)]
        for name, one in strategies.items()
        for ending, cause in _LOSS_LABELS.items()
        if (count := one.endings[ending])
    ]
    return [["strategy", "why it lost", "games", "game numbers"], *rows] if rows else ""


def _first_of(numbers: tuple[int, ...], count: int) -> str:
    return ", ".join(map(str, numbers[:_GAMES_SHOWN])) + ", ..." * (count > _GAMES_SHOWN)


def _failure_blocks(strategies: Mapping[str, Standing]) -> Iterator[Block]:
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


def _html(block: Block) -> str:
    """Write a block as HTML, in which names and errors stay text."""
    if isinstance(block, str):
        return f"<pre>{escape(block)}</pre>"

    def line(tag: str, row: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) + "</tr>"

    body = "".join(line("td", row) for row in block[1:])
    return f"<table><thead>{line('th', block[0])}</thead><tbody>{body}</tbody></table>"
