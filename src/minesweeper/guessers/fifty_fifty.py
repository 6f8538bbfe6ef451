"""Taking a forced 50/50 at once."""

from collections.abc import Iterator
from random import Random

from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.core.move import Move
from minesweeper.guessers.candidate import Candidate, Kind, guess
from minesweeper.guessers.coin_flips import coin_flips

FORCED = "forced 50/50: no later clue can settle it"
_SAFE_OR_FORCED = "safe, or else a 50/50 that no later clue can settle"


def forced_fifty_fifty(analysis: Analysis, rng: Random, /) -> Move | None:
    """Guess a cell that is either safe or part of a 50/50 which no clue can settle, or pass.

    Waiting cannot improve its odds, and opening it now may help elsewhere, so no move is better.

    >>> from minesweeper import Position, analyze
    >>> position = Position.from_grid(["11", "??"], mines=1, hidden="?")
    >>> print(forced_fifty_fifty(analyze(position), Random(0)))
    reveal (1, 0): calculated, risk 50.0%: forced 50/50: no later clue can settle it
    """
    return next((found.move for found in forced_guesses(odds_of(analysis))), None)


def forced_guesses(odds: IndexedOdds) -> Iterator[Candidate]:
    """Yield every cell of every forced 50/50."""
    for heads, tails, _, chance in coin_flips(odds, most_witnesses=0):
        # The chance is exact only within one component.
        owners = {odds.owners.get(index) for index in heads + tails}
        if len(owners) > 1 or None in owners:
            continue
        if chance == 0.5:
            reason = FORCED
        # This holds for pairs alone. A box's cells see different things, so one may be better.
        elif len(heads) == 1 and odds.risk(heads[0]) == chance:
            reason = _SAFE_OR_FORCED
        else:
            continue
        yield from (guess(odds, index, Kind.FIFTY_FIFTY, reason) for index in heads + tails)
