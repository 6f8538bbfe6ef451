"""A second move of lookahead, for close calls."""

from minesweeper.analysis.budget import Budget
from minesweeper.guessers.outlook.prospect import ONE_MOVE, Prospect, prospect
from minesweeper.guessers.outlook.shortlist import shortlist

# Each of these trades a little strength for time.
CLOSE_CALL = 0.03
_RARE_OUTCOME = 0.02
_REPLIES = 2
_FEW_SAFES = 2

_WORST_SCORE = -0.7  # That of a 50/50.


def close_calls(prospects: list[Prospect], most: int, margin: float = CLOSE_CALL) -> list[Prospect]:
    """Return the first of some ranked prospects, and those that score almost as well."""
    by_score: dict[float, Prospect] = {}  # Equal scores come from mirror images.
    for found in prospects:
        by_score.setdefault(found.score(ONE_MOVE), found)
    best = max(by_score)
    return [found for score, found in by_score.items() if score > best - margin][:most]


def second_look(found: Prospect, budget: Budget) -> Prospect:
    """Return the prospect with the signs that need one more move."""
    next_guess = next_reveal = 0.0
    for chance, then in found.outcomes:
        if chance < _RARE_OUTCOME:
            continue
        if not then.safes:
            if replies := shortlist(then.odds, {}, _REPLIES, budget):
                next_guess += chance * (
                    max(replies[0].score(ONE_MOVE), _WORST_SCORE) + then.risks[0]
                )
        elif len(then.safes) <= _FEW_SAFES:
            lead = (then.leads or then.safes)[0]
            next_reveal += chance * prospect(then.odds, lead, 0.0, budget).score(ONE_MOVE)
    return found._replace(
        signs=found.signs._replace(next_guess=next_guess, next_reveal=next_reveal)
    )
