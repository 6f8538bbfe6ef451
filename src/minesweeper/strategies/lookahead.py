"""The default agent."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.endgame import solve_region
from minesweeper.analysis.odds import Analysis
from minesweeper.analysis.regions import regions
from minesweeper.core.move import Move
from minesweeper.core.position import Position
from minesweeper.errors import TooComplexError
from minesweeper.strategies.exact import next_moves
from minesweeper.strategies.safest import _safest_guess


@attrs.frozen(kw_only=True)
class Lookahead:
    """Play small regions perfectly, and otherwise guess."""

    endgame_layouts: int = 300

    @classmethod
    def champion(cls) -> "Lookahead":
        """Return the agent at its highest effort."""
        return cls(endgame_layouts=1000)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Make the certain moves, or else the best guess."""
        return next_moves(position, self._guess)

    def _guess(self, analysis: Analysis) -> Move:
        budget = Budget(200_000)
        with suppress(TooComplexError):
            for region in regions(analysis, budget):
                if region.census.has_at_most(self.endgame_layouts):
                    _, index = solve_region(analysis, region, budget)
                    if index is not None:
                        cell, risk = analysis._grid.cells[index], analysis._risk(index)
                        forced = region.census.layouts() == 2
                        reason = "forced 50/50" if forced else "the best play"
                        return Move.reveal(cell, reason=reason, risk=risk)
        return _safest_guess(analysis)
