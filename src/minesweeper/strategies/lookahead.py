"""The default agent and, at a higher effort, the champion."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from random import Random

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.odds import Analysis, analyze
from minesweeper.core.grid import IS_OPEN
from minesweeper.core.move import Move
from minesweeper.core.position import Position
from minesweeper.errors import TooComplexError
from minesweeper.guessers.endgame import endgame_guess
from minesweeper.guessers.fifty_fifty import CoinFlip, coin_flips, defused, forced_guess
from minesweeper.guessers.outlook.prospect import TWO_MOVES
from minesweeper.guessers.outlook.second_look import close_calls, second_look
from minesweeper.guessers.outlook.shortlist import shortlist
from minesweeper.strategies.exact import guess, next_moves
from minesweeper.strategies.safest import safest_guess

# What looking ahead from one cell may cost. An Expert position needs some hundreds of steps.
_STEPS_A_CANDIDATE = 100_000

# The same few openings come up again and again, so guesses are remembered while no more than this
# many cells are open. The size of the board is limited too, to bound the memory.
_BOOK_DEPTH, _BOOK_SIZE = 10, 1_000

_WHOLE = attrs.validators.instance_of(int)


@attrs.frozen(kw_only=True)
class Lookahead:
    """Guess the cell that is the likeliest to win the game, which is not always the safest.

    It is deterministic. The fields set its effort, and the defaults are the ``lookahead`` agent.
    """

    candidates: int = attrs.field(default=8, validator=[_WHOLE, attrs.validators.ge(1)])
    """How many cells to look one move ahead from."""
    second_looks: int = attrs.field(default=0, validator=[_WHOLE, attrs.validators.ge(0)])
    """How many of those to follow for a second move, when the call between them is close."""
    endgame_layouts: int = attrs.field(default=3_000, validator=[_WHOLE, attrs.validators.ge(0)])
    """The most layouts with which to search to the end of the game."""

    @classmethod
    def champion(cls) -> "Lookahead":
        """Return the ``champion`` agent."""
        return cls(candidates=16, second_looks=4, endgame_layouts=20_000)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Make the certain moves, or else the best guess."""
        return next_moves(position, self._guess)

    def _guess(self, analysis: Analysis) -> Move:
        view = analysis.position._view
        if len(view) <= _BOOK_SIZE and view.translate(IS_OPEN).count(1) <= _BOOK_DEPTH:
            return _from_the_book(self, analysis.position)
        return self._think(analysis)

    def _think(self, analysis: Analysis) -> Move:
        """Take a forced 50/50, or else search the endgame, or else look ahead."""
        budget = Budget(_STEPS_A_CANDIDATE * self.candidates)
        with suppress(TooComplexError):
            flips = coin_flips(analysis, budget)
            return (
                forced_guess(analysis, flips)
                or endgame_guess(analysis, self.endgame_layouts)
                or self._best_prospect(analysis, flips, budget)
                or safest_guess(analysis)
            )
        return safest_guess(analysis)

    def _best_prospect(
        self, analysis: Analysis, flips: list[CoinFlip], budget: Budget
    ) -> Move | None:
        prospects = shortlist(analysis, defused(flips), self.candidates, budget)
        if not prospects:
            return None
        best = prospects[0]
        if len(rivals := close_calls(prospects, self.second_looks)) > 1:
            rivals = [second_look(rival, budget) for rival in rivals]
            best = max(rivals, key=lambda rival: rival.score(TWO_MOVES))
        return guess(analysis, best.cell, best.reason())


@lru_cache(maxsize=4_096)
def _from_the_book(agent: Lookahead, position: Position) -> Move:
    return agent._think(analyze(position))
