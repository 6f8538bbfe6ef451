"""What a benchmark found."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from minesweeper.benchmarking.deals import new_game
from minesweeper.benchmarking.experiment import MAX_GAMES, Ending, Setup, game_seed
from minesweeper.benchmarking.referee import Referee
from minesweeper.benchmarking.reporting import tables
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
    _setup: Setup = attrs.field(eq=False)

    def game_seed(self, number: int) -> int:
        """Return the seed that repeats a game, in :class:`Game` or in ``minesweeper solve``."""
        if not 0 <= whole_number(number) < MAX_GAMES:
            raise RulesError(f"games are numbered from 0 to {MAX_GAMES - 1:,}, not {number}")
        return game_seed(self.seed, number)

    def replay(
        self, name: str, number: int, *, observers: Iterable[Observer] = (), weighted: bool = False
    ) -> Game:
        """Play one game again, in this process, and return it. The strategy's errors are raised.

        Args:
            name: The strategy.
            number: The game.
            observers: Watch the game, as a :class:`MoveLogger` does.
            weighted: Play on past mines, as a weighted benchmark did.
        """
        if name not in self.strategies:
            raise KeyError(f"{name!r} did not play: use one of {list(self.strategies)}")
        if weighted and self.method != "weighted":
            raise RulesError("a plain benchmark has no weighted games to replay")
        seed, game = self.game_seed(number), new_game(self._setup, number)
        for observer in observers:
            game.subscribe(observer)
        Referee(game, seed, weighted=weighted).run(self._setup.strategies[name])
        return game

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
        }

    def __str__(self) -> str:
        return tables.as_text(self._blocks())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return tables.as_html(self._blocks())

    def _blocks(self) -> list[tables.Block]:
        return [
            tables.heading(self.rules, self.games, self.method, self.seed),
            tables.standings(self.strategies),
            "\n".join(map(str, self.comparisons)),
            tables.losses(self.strategies),
            *tables.failures(self.strategies),
        ]
