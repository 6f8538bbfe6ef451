"""What a benchmark found."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from minesweeper.benchmarking.experiment import (
    MAX_GAMES,
    Ending,
    conditions_of,
    figures_of,
    game_seed,
)
from minesweeper.benchmarking.reporting import tables
from minesweeper.benchmarking.reporting.archive import Archive
from minesweeper.benchmarking.reporting.standings import Comparison, Standing
from minesweeper.core.events import Observer
from minesweeper.core.game import Game
from minesweeper.core.rules import Rules, rules_json, whole_number
from minesweeper.errors import RulesError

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
        return tables.as_text(self._blocks())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return tables.as_html(self._blocks())

    def _blocks(self) -> list[tables.Block]:
        return [
            tables.heading(self._archive.setup, self.games),
            tables.standings(self.strategies),
            tables.comparisons(self.strategies, self.comparisons),
            tables.losses(self.strategies),
            tables.play_styles(self.strategies),
            *tables.failures(self.strategies),
        ]
