"""The default agent's choice, among its rivals."""

from collections.abc import Iterable, Sequence

import attrs

from minesweeper.analysis.certain import first_certainties
from minesweeper.analysis.counting.clues import SAFE
from minesweeper.analysis.indexed_odds import IndexedOdds, count_layouts
from minesweeper.core.grid import Cell, as_cell
from minesweeper.core.position import Position, check_playing, check_position, grid_under
from minesweeper.errors import IllegalMoveError, TooComplexError
from minesweeper.guessers.candidate import Candidate, Kind
from minesweeper.guessers.coin_flips import coin_flips, defused
from minesweeper.guessers.endgame import searched_guess
from minesweeper.guessers.estimated import estimated_guesses
from minesweeper.guessers.fifty_fifty import forced_guesses
from minesweeper.guessers.first_click import first_click
from minesweeper.guessers.mirrors import Mirrors
from minesweeper.guessers.outlook.best import DEFAULT_CANDIDATES, foreseen_guess
from minesweeper.guessers.outlook.shortlist import at_a_glance
from minesweeper.guessers.rating import MINE_REASON, SAFE_REASON, rate
from minesweeper.guessers.safest import safest_guess


def rank_moves(position: Position, *, cells: Iterable[Cell] | None = None) -> Sequence[Candidate]:
    """Rate the cells that are worth opening, the best first.

    The first is the move of the default agent, ``lookahead``. If a cell is safe, the list holds
    the safe cells. If a guess is due, it holds about eight. Mirror images are rated alike.

    >>> position = Position.from_grid(["?1?1???"], mines=2, hidden="?")
    >>> for candidate in rank_moves(position, cells=[(0, 2), (0, 0)]):
    ...     print(candidate.cell, f"{candidate.risk:.0%} {candidate.win_probability:.0%}")
    (0, 0) 33% 67%
    (0, 2) 67% 33%

    Args:
        position: A game that is not over. Flags are ignored.
        cells: The hidden cells to rate, in place of the usual list.

    Raises:
        ContradictionError: If no layout fits.
        IllegalMoveError: If the game is over, or one of the cells is open or off the board.
    """
    check_position(position)
    odds = _odds_if_countable(position)  # First, so that an impossible game is not called won.
    check_playing(position)
    wanted = None if cells is None else _hidden_cells(position, cells)
    best = best_move(position)
    if not position.started:
        rated = [
            first_click(position.rules, c) for c in ([best.cell] if wanted is None else wanted)
        ]
    elif odds is None:
        most = DEFAULT_CANDIDATES if wanted is None else len(wanted)
        rated = list(map(_unless_proven, estimated_guesses(position, most, wanted)))
        if wanted is None and best.cell not in [candidate.cell for candidate in rated]:
            rated.append(best)
    else:
        rated = _rated(odds, _rivals(odds, best) if wanted is None else wanted, best)
    rated = [_as_best(one, best) if one.cell == best.cell else one for one in rated]
    leader = best.cell if wanted is None else None
    return sorted(rated, key=lambda one: (one.cell != leader, *_merit(one), one.cell != best.cell))


def best_move(position: Position) -> Candidate:
    """Return the first of :func:`rank_moves` in a game that goes on, with only its risk rated."""
    if not position.started:
        return first_click(position.rules)
    if safes := first_certainties(position).safes:
        cell = grid_under(position).cells[safes[0]]
        return Candidate(cell=cell, risk=0.0, kind=Kind.SAFE, reason=SAFE_REASON)
    if (odds := _odds_if_countable(position)) is None:
        return estimated_guesses(position)[0]
    found = (
        next(forced_guesses(odds), None)
        or searched_guess(odds)
        or foreseen_guess(position, odds)
        or safest_guess(odds)
    )
    assert found is not None, "a game that goes on has a cell that may be safe"
    return found


def _odds_if_countable(position: Position) -> IndexedOdds | None:
    try:
        return count_layouts(position)
    except TooComplexError:
        return None


def _hidden_cells(position: Position, cells: Iterable[Cell]) -> list[Cell]:
    given = list(cells)
    if not all(isinstance(cell, Iterable) for cell in given):
        raise IllegalMoveError(f"give a list of cells, such as [(0, 1)], not {given!r}")
    found = list(dict.fromkeys(map(as_cell, given)))
    for cell in found:
        if position.number(cell) is not None:
            raise IllegalMoveError(f"{cell} is already open, so it cannot be rated")
    return found


def _rivals(odds: IndexedOdds, best: Candidate) -> list[Cell]:
    """Return the safe cells, or else the best guess, the safest, and the most promising."""
    cells = odds.grid.cells
    if safes := odds.certain(SAFE):
        return [cells[index] for index in sorted(safes)]
    promising = at_a_glance(odds, defused(coin_flips(odds)))[:DEFAULT_CANDIDATES]
    named = [best, safest_guess(odds) or best, *list(forced_guesses(odds))[:2]]
    return list(dict.fromkeys([one.cell for one in named] + [cells[i] for _, i in promising]))


def _rated(odds: IndexedOdds, cells: list[Cell], best: Candidate) -> list[Candidate]:
    """Rate one cell for all its mirror images, so that no tie-break can tell them apart."""
    mirrors, index = Mirrors(odds), odds.grid.index
    stand_ins = [
        best.cell if best.cell in images else min(images) for images in map(mirrors.images, cells)
    ]
    distinct = list(dict.fromkeys(stand_ins))
    rated = {one.cell: one for one in rate(odds, list(map(index, distinct)), index(best.cell))}
    if best.cell in rated:
        rated[best.cell] = _as_best(rated[best.cell], best)
    pairs = zip(cells, stand_ins, strict=True)
    return [attrs.evolve(rated[stand_in], cell=cell) for cell, stand_in in pairs]


def _as_best(rated: Candidate, best: Candidate) -> Candidate:
    return attrs.evolve(rated, kind=best.kind, reason=best.reason, score=1.0)


def _unless_proven(estimated: Candidate) -> Candidate:
    """Name what one or two numbers prove, even where the rest is only estimated."""
    if estimated.risk == 0:
        return attrs.evolve(estimated, kind=Kind.SAFE, reason=SAFE_REASON, score=1.0)
    if estimated.risk == 1:
        return attrs.evolve(estimated, kind=Kind.MINE, reason=MINE_REASON, score=0.0)
    return estimated


def _merit(candidate: Candidate) -> tuple[bool, bool, float, float]:
    """Order by score, then the cells with none by risk, and the mines last."""
    score, risk = candidate.score, candidate.risk
    return risk == 1, score is None, -(score or 0), risk
