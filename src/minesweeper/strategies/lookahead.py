"""The default agent and, at a higher effort, the champion."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

import attrs

from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.core import Move, Position
from minesweeper.core.rules import checked_count
from minesweeper.guessers.endgame import DEFAULT_LAYOUTS
from minesweeper.guessers.outlook import DEFAULT_CANDIDATES
from minesweeper.guessers.ranking import CHAMPION, agents_guess
from minesweeper.strategies.exact import ExactStrategy


@attrs.frozen(kw_only=True)
class Lookahead:
    """Guess the cell that is the likeliest to win the game, which is not always the safest.

    It plays as ``ExactStrategy(forced_fifty_fifty, endgame_search, best_outlook)`` does, with no
    use of chance. The fields set the effort of those guessers. The defaults give ``lookahead``.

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
        return cls(**CHAMPION)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Make the certain moves, or else the best guess."""
        return _player(self.candidates, self.second_looks, self.endgame_layouts)(position, rng)


@lru_cache(maxsize=16)
def _player(*settings: int) -> ExactStrategy:
    def best_guess(analysis: Analysis, rng: Random, /) -> Move:
        return agents_guess(analysis.position, odds_of(analysis), *settings).move

    return ExactStrategy(best_guess)
