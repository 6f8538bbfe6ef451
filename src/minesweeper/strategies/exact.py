"""A strategy from parts: everything but the choice of a guess is done here."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import lru_cache
from random import Random
from reprlib import repr as brief

import attrs

from minesweeper.analysis import Analysis, analyze
from minesweeper.analysis.indexed_odds import FULL, SATISFIED, first_certainties
from minesweeper.core import Action, Cell, Move, Position, Status
from minesweeper.core.grid import FLAG, Grid, as_cell
from minesweeper.core.position import check_position, grid_under, view_of
from minesweeper.errors import IllegalMoveError, TooComplexError
from minesweeper.guessers import Guesser, safest_cell
from minesweeper.guessers.safest import MINE_REASON, SAFE_REASON, estimated_guesses, first_click
from minesweeper.strategies.protocol import fresh
from minesweeper.wording import plural


@attrs.frozen(init=False, repr=False)
class ExactStrategy:
    """A strategy that makes every certain move, and asks its guessers only when none is left.

    It makes the first click, flags proven mines, and takes off a flag that is in its way. If every
    guesser passes, it opens the safest cell. If a position is too complex for exact odds, it asks
    none of them, and guesses by an estimate.

    >>> from minesweeper import BEGINNER, ExactStrategy, Game, Move, play
    >>> def lowest_risk(analysis, rng):
    ...     odds = analysis.probabilities
    ...     return Move.reveal(min(odds, key=odds.get))
    >>> print(play(Game(BEGINNER, seed=1), ExactStrategy(lowest_risk)))
    won

    Args:
        *guessers: Asked in turn, until one returns a move. One that returns None or raises
            :class:`TooComplexError` passes. A reveal that states no risk is given its exact one.
            A guesser with per-game state offers ``fresh()``, as a :class:`Strategy` does.
        first_click: The cell to start on. By default it is a corner, or a cell a little way in
            if the rules promise an opening.
    """

    guessers: tuple[Guesser, ...]
    """The guessers, in the order they are asked."""
    first_click: Cell | None
    """The cell to start on, or None for the default."""

    def __init__(self, *guessers: Guesser, first_click: Cell | None = None) -> None:
        for guesser in guessers:
            if isinstance(guesser, type):
                raise TypeError(f"{guesser.__name__} is a class: pass {guesser.__name__}()")
            if not callable(guesser):
                raise TypeError(f"a guesser is a function of (analysis, rng), not {brief(guesser)}")
        object.__setattr__(self, "guessers", guessers)
        start = None if first_click is None else as_cell(first_click)
        object.__setattr__(self, "first_click", start)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Flag the certain mines and open what is certainly safe, or else make one guess.

        Raises:
            ContradictionError: If it finds that no layout fits.
            IllegalMoveError: If a guesser returns an open cell, or something other than a move.
        """
        check_position(position)
        if not position.started:
            return position.unflag_first([first_click(position.rules, self.first_click).move])
        flags, safe_moves = certain_moves(position)
        if position.status is not Status.PLAYING:
            return []
        return flags + (safe_moves or position.unflag_first([self._guess(position, rng)]))

    def fresh(self) -> "ExactStrategy":
        """Return the same strategy, with every guesser ready for a new game."""
        if not any(hasattr(guesser, "fresh") for guesser in self.guessers):
            return self
        renewed = copy(self)  # Not the constructor, which a subclass may have changed.
        object.__setattr__(renewed, "guessers", tuple(map(fresh, self.guessers)))
        return renewed

    def _guess(self, position: Position, rng: Random) -> Move:
        try:
            analysis = analyze(position)
        except TooComplexError:
            return estimated_guesses(position)[0].move
        for guesser in (*self.guessers, safest_cell):
            with suppress(TooComplexError):
                if (move := guesser(analysis, rng)) is not None:
                    return _completed(move, guesser, analysis)
        raise AssertionError("a game that goes on has a safest cell")

    def __repr__(self) -> str:
        parts = list(map(_name, self.guessers))
        start = [] if self.first_click is None else [f"first_click={self.first_click}"]
        return f"ExactStrategy({', '.join(parts + start)})"


def _completed(move: Move, guesser: Guesser, analysis: Analysis) -> Move:
    """Check a guesser's move, and fill in the risk and the reason if it left them out."""
    if not isinstance(move, Move):
        raise IllegalMoveError(
            f"{_name(guesser)} returned {brief(move)}, but a guesser returns one Move, such as "
            "Move.reveal(cell), or None"
        )
    if move.action is not Action.REVEAL:
        return move
    if analysis.position.number(move.cell) is not None:
        raise IllegalMoveError(f"{_name(guesser)} chose {move.cell}, which is already open")
    if move.reason and move.risk is not None:
        return move
    return Move.reveal(
        move.cell,
        reason=move.reason or f"chosen by {getattr(guesser, '__name__', 'a guesser')}",
        risk=analysis.probability(move.cell) if move.risk is None else move.risk,
        at_random=move.at_random,
    )


def _name(guesser: Guesser) -> str:
    return str(getattr(guesser, "__name__", None) or repr(guesser))


# What a number shows, by its value.
_HAS_ITS_MINES = ["touches no mine", *(f"already touches {plural(n, 'mine')}" for n in range(1, 9))]
_HAS_NO_ROOM = [f"touches only {plural(n, 'hidden cell')}" for n in range(9)]


def certain_moves(position: Position) -> tuple[list[Move], list[Move]]:
    """Return flags for some proven mines, and the moves that open some safe cells.

    There are none of the second only if a guess is due, or the position is too complex.
    """
    safes, mines, clues = first_certainties(position)
    view, grid = view_of(position), grid_under(position)
    flags = _moves(_flag, mines, FULL, clues, view, grid)
    reveals = _moves(_reveal, safes, SATISFIED, clues, view, grid)
    is_blocked = FLAG in map(view.__getitem__, safes)
    return flags, position.unflag_first(reveals) if is_blocked else reveals


def _moves(
    move: Callable[[Grid, int, int, int], Move],
    indexes: list[int],
    kind: int,
    clues: bytes,
    view: bytes,
    grid: Grid,
) -> list[Move]:
    """Make a move on each index, naming the first neighbour that is this kind of clue, if any."""
    moves, around = [], grid.around
    for index in indexes:
        for step in around:
            if clues[index + step] & kind:
                moves.append(move(grid, index, step, view[index + step]))
                break
        else:
            moves.append(move(grid, index, 0, 0))
    return moves


# Most of a game is these moves, and looking one up is quicker than building it.
@lru_cache(maxsize=16_384)
def _reveal(grid: Grid, index: int, step: int, number: int) -> Move:
    cell, clue = grid.cells[index], grid.cells[index + step]
    if clue == cell:
        return Move.reveal(cell, reason=SAFE_REASON, risk=0.0)
    return Move.reveal(cell, reason=f"the {number} at {clue} {_HAS_ITS_MINES[number]}", risk=0.0)


@lru_cache(maxsize=16_384)
def _flag(grid: Grid, index: int, step: int, number: int) -> Move:
    cell, clue = grid.cells[index], grid.cells[index + step]
    if clue == cell:
        return Move.flag(cell, reason=MINE_REASON)
    return Move.flag(cell, reason=f"the {number} at {clue} {_HAS_NO_ROOM[number]}")
