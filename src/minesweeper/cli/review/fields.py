"""Reviews as JSON keys, which the table and the CSV also read."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from minesweeper import Review
from minesweeper.coach.review.results import ratio
from minesweeper.core.rules import rules_json
from minesweeper.formats import format_position

Fields = dict[str, Any]

_STATISTICS = (
    *("three_bv", "solved_three_bv", "seconds", "three_bv_per_second"),
    *("clicks", "left_clicks", "right_clicks", "chords", "effective_clicks"),
    *("efficiency", "correctness", "throughput", "openings", "islands", "zini", "survival"),
)
_SUMMED = (
    *("three_bv", "solved_three_bv", "seconds", "guesses", "mistakes"),
    *("clicks", "left_clicks", "right_clicks", "chords", "effective_clicks"),
    *("openings", "islands", "zini"),
)
_RATIOS = {
    "three_bv_per_second": ("solved_three_bv", "seconds"),
    "efficiency": ("solved_three_bv", "clicks"),
    "correctness": ("effective_clicks", "clicks"),
    "throughput": ("solved_three_bv", "effective_clicks"),
}


def game_fields(review: Review) -> Fields:
    """Return what is said of a game as a whole."""
    return {
        "status": review.status.value,
        "player": review.player,
        "rules": rules_json(review.rules),
        **{name: getattr(review, name) for name in _STATISTICS},
        "guesses": len(review.guesses),
        "mistakes": len(review.mistakes),
    }


def move_fields(review: Review) -> list[Fields]:
    """Return what is said of each move."""
    return [
        {
            "number": move.number,
            "action": move.move.action.value,
            "cell": move.move.cell,
            "time": move.time,
            "verdict": move.verdict.value,
            "risk": move.risk,
            "best_risk": move.best_risk,
            "best": move.best,
            "exact": move.exact,
            "position": move.position and format_position(move.position),
            "fatal": move is review.fatal,
            "caused_by": move.caused_by,
        }
        for move in review.moves
    ]


def totals(games: Sequence[Fields]) -> Fields:
    """Add games up. A ratio is of two sums, over the games that have it."""
    results = Counter(game["status"] for game in games)
    fields: Fields = {"games": len(games), "won": results["won"], "lost": results["lost"]}
    fields |= {name: _sum(games, name) for name in _SUMMED}
    for name, (part, whole) in _RATIOS.items():
        rated = [game for game in games if game[name] is not None]
        fields[name] = ratio(_sum(rated, part), _sum(rated, whole))
    return fields


def _sum(games: Sequence[Fields], name: str) -> float | None:
    known = [game[name] for game in games if game[name] is not None]
    return round(sum(known), 6) if known else None  # Times are given in decimals.
