"""The default agent and, at a higher effort, the champion."""

from collections.abc import Sequence
from functools import lru_cache, partial
from random import Random

import attrs

from minesweeper.core.move import Move
from minesweeper.core.position import Position
from minesweeper.core.rules import checked_count
from minesweeper.guessers import best_outlook, endgame_search, forced_fifty_fifty
from minesweeper.guessers.endgame import CHAMPION_LAYOUTS, DEFAULT_LAYOUTS
from minesweeper.guessers.outlook import DEFAULT_CANDIDATES
from minesweeper.strategies.exact import ExactStrategy


@attrs.frozen(kw_only=True)
class Lookahead:
    """Guess the cell that is the likeliest to win the game, which is not always the safest.

    It is ``ExactStrategy(forced_fifty_fifty, endgame_search, best_outlook)``, and is deterministic.
    The fields set the effort of those guessers, and the defaults are the ``lookahead`` agent.

    >>> from minesweeper import BEGINNER, Game, Lookahead, play
    >>> print(play(Game(BEGINNER, seed=1), Lookahead(candidates=4)))
    won
    """

    candidates: int = DEFAULT_CANDIDATES
    """How many cells to look one move ahead from."""
    second_looks: int = 0
    """How many of those to follow for a second move, when the call between them is close."""
    endgame_layouts: int = DEFAULT_LAYOUTS
    """The most layouts with which to search to the end of the game."""

    def __attrs_post_init__(self) -> None:
        for name, least in (("candidates", 1), ("second_looks", 0), ("endgame_layouts", 0)):
            object.__setattr__(self, name, checked_count(name, getattr(self, name), least))

    @classmethod
    def champion(cls) -> "Lookahead":
        """Return the ``champion`` agent."""
        return cls(candidates=16, second_looks=4, endgame_layouts=CHAMPION_LAYOUTS)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Make the certain moves, or else the best guess."""
        return _player(self.candidates, self.second_looks, self.endgame_layouts)(position, rng)


@lru_cache(maxsize=16)
def _player(candidates: int, second_looks: int, endgame_layouts: int) -> ExactStrategy:
    return ExactStrategy(
        forced_fifty_fifty,
        partial(endgame_search, layouts=endgame_layouts),
        partial(best_outlook, candidates=candidates, second_looks=second_looks),
    )
