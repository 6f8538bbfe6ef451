"""The next move, with the simplest true reason."""

from collections.abc import Set
from contextlib import suppress
from copy import copy
from heapq import nsmallest
from math import isclose

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET, Budget, as_steps
from minesweeper.analysis.odds import analyze, estimate, odds_of
from minesweeper.analysis.sentences import with_margin
from minesweeper.coach.explanation import HintKind, HintStep, Reasoning, explain, shown_cells
from minesweeper.coach.proof import Goal, clues_around, knowledge_of, neighbors, rounds
from minesweeper.core import Cell, Fragment, Move, Position
from minesweeper.core.fragment import SIDES
from minesweeper.core.position import check_playing
from minesweeper.errors import IllegalMoveError, TooComplexError
from minesweeper.guessers.ranking import HINT_EFFORT, best_move, rank_moves
from minesweeper.guessers.safest import Candidate, Kind, safest_of
from minesweeper.render.svg import affordable_crop, to_svg
from minesweeper.wording import percent

# A person is waiting: a longer count is begun only if the inference rules find no safe cell.
_QUICK_BUDGET = DEFAULT_BUDGET // 20
# For the inference rules. Past it, a cell that counting proves is put down to full analysis.
_INFERENCE_BUDGET = DEFAULT_BUDGET // 50


@attrs.frozen
class Hint:
    """Advice on one move. It prints as its text, and a notebook shows it as a picture.

    >>> from minesweeper import Position, hint
    >>> advice = hint(Position.from_grid(["1?1???"], mines=2, hidden="?"))
    >>> advice.move.cell, advice.kind.value, advice.mines
    ((0, 3), 'one number', frozenset({(0, 1)}))
    >>> print(advice.steps[-1])
    The 1 at (0, 2) already has its mine, so (0, 3) is safe.
    """

    move: Move
    """A reveal, or an unflag if a flag is wrong or stands on the cell to open."""
    risk: float
    """The chance that the move's cell holds a mine. It is 0.0 unless a guess is due."""
    text: str
    """The reason, in plain words. A long proof is summed up, to keep it within 400 characters."""
    clues: frozenset[Cell]
    """The open cells to highlight."""
    kind: HintKind
    """What it rests on, which for a proof is its hardest step."""
    pattern: str | None
    """``1-1``, ``1-2``, ``1-2-1`` or ``1-2-2-1`` if that pattern is the whole reason."""
    mines: frozenset[Cell]
    """The certain mines that it relies on, flagged or not."""
    steps: tuple[HintStep, ...] = attrs.field(repr=False)
    """The whole proof, ending with the move's cell. A guess or a first click has no steps."""
    position: Position | Fragment = attrs.field(repr=False)
    """The position that it is about."""

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        cell = self.move.cell
        return to_svg(
            self.position,
            highlight=self.clues,
            best=cell,
            mines=self.mines,
            caption=self.text,
            crop=affordable_crop(shown_cells(self.position), [cell]),
        )


def hint(position: Position | Fragment, *, effort: float = HINT_EFFORT) -> Hint:
    r"""Return the next move, with the simplest true reason for it.

    A flag that is provably wrong comes first, and then the safe cell with the simplest proof. If no
    cell is safe, it is the guess that wins most often, as far as the effort can tell.

    >>> from minesweeper import hint
    >>> from minesweeper.formats import parse_position
    >>> print(hint(parse_position("1HH\nHHH", mines=1)))
    The mine count leaves 1 mine to find, and the cells around the 1 at (0, 0) must hold it,
    so (0, 2) is safe.

    Args:
        position: What the player sees. Of a :class:`Fragment`, a certain move holds on any board,
            and a guess is the safest cell at the fragment's density.
        effort: The most steps of work to spend on a guess, as in :func:`rank_moves`. The default
            takes a second or two in an endgame. With 0, the guess is that of ``lookahead``.

    Raises:
        IllegalMoveError: If the game is over, or no cell of a fragment can be safe.
        ContradictionError: If no layout fits the position.
        TooComplexError: If a fragment is too complex to count, and no rule finds a safe cell.
    """
    steps = as_steps(effort)
    # This comes first, so that an impossible position is never called a won one.
    safes, mines = certainties(position, max(steps, DEFAULT_BUDGET))
    if isinstance(position, Fragment):
        if not (targets := safes & position.hidden):
            return _guess_in_fragment(position)
    else:
        check_playing(position)
        if not (position.started and (targets := safes)):
            return _guess(position, steps)
    wrong = frozenset(filter(shown_cells(position).is_flagged, targets))
    return _advise(position, prove(position, wrong or targets, safes, mines))


def top_moves(position: Position, count: int, *, effort: float = HINT_EFFORT) -> list[Candidate]:
    """Return the best few moves, led by the hint's, and filled up with the safest other cells."""
    first = hint(position, effort=effort).move.cell
    cells = [first]
    if count > 1:
        cells += [one.cell for one in rank_moves(position, effort=effort) if one.cell != first]
    if count > len(cells):
        try:
            risks = analyze(position, budget=max(effort, DEFAULT_BUDGET)).probabilities
        except TooComplexError:
            risks = estimate(position)
        others = sorted({cell for cell in risks if risks[cell] < 1}.difference(cells))
        cells += nsmallest(count - len(cells), others, key=risks.__getitem__)
    rated = rank_moves(position, cells=cells[:count], effort=effort)
    return sorted(rated, key=lambda one: one.cell != first)


def prove(
    position: Position | Fragment, targets: Set[Cell], safes: Set[Cell], mines: Set[Cell]
) -> Reasoning:
    """Explain one of the targets, given all the cells that are certain."""
    shown = copy(shown_cells(position))  # Caches no sets of cells on a position that is kept.
    granted = (shown.flags & mines | shown.known_mines) - targets
    found = explain(Goal(position, targets, safes, mines, granted), Budget(_INFERENCE_BUDGET))
    # A fragment's proof can pass through cells beyond its sides, which cannot be drawn.
    is_cut = isinstance(position, Fragment)
    return found._replace(mines=found.mines & shown.hidden) if is_cut else found


def certainties(
    position: Position | Fragment, budget: int
) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """Return the safe cells and the mines: all of them, unless the position is very complex."""

    def counted(steps: int) -> tuple[frozenset[Cell], frozenset[Cell]]:
        if isinstance(position, Fragment):
            margin = with_margin(analyze(position, budget=steps))
            return margin.safes, margin.mines
        odds = analyze(position, budget=steps)
        return odds.safes, odds.mines

    with suppress(TooComplexError):
        return counted(_QUICK_BUDGET)
    safes, mines = _inferred(position)
    if safes.isdisjoint(copy(position).hidden):
        with suppress(TooComplexError):
            return counted(budget)
    return safes, mines


def _inferred(position: Position | Fragment) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """Return what single numbers and pairs settle, or if no cell is safe, what the rules add."""
    mines = position.known_mines
    if isinstance(position, Position):
        risks = estimate(position)
        safes, mines = (frozenset(c for c in risks if risks[c] == risk) for risk in (0, 1))
        if safes:
            return safes, mines
    knowledge = knowledge_of(position, mines)[0]
    for _ in rounds(knowledge, Budget(_INFERENCE_BUDGET)):
        pass
    return knowledge.safes, knowledge.mines


def _guess(position: Position, effort: int) -> Hint:
    best = best_move(position, effort)
    cell, risk = best.cell, percent(best.risk)
    if best.kind is Kind.FIRST_CLICK:
        chance = f"has a risk of {risk}" if best.risk else "is safe"
        text = f"Start at {cell}. The first click {chance}."
        return _advise_guess(position, cell, HintKind.FIRST_CLICK, text, best.risk)
    if best.kind is Kind.ESTIMATE:
        text = "This is too complex for exact odds, and no safe cell was found. "
        text += f"Guess {cell}: its risk is an estimate, {risk}."
        return _advise_guess(position, cell, HintKind.ESTIMATE, text, best.risk)
    kind = HintKind.GUESS
    text = f"No cell is certainly safe. Try {cell}, with a risk of {risk} ({best.reason})."
    if best.kind is Kind.FIFTY_FIFTY and best.risk == 0.5:
        kind = HintKind.FIFTY_FIFTY
        text = "This is a forced 50/50: no later clue can settle it, so guess now. "
        text += f"Try {cell}, with a risk of {risk}."
    safest = safest_of(odds_of(analyze(position, budget=max(effort, DEFAULT_BUDGET))))
    if not isclose(safest.risk, best.risk):
        text += f" The safest cell is {safest.cell}, at {percent(safest.risk)}."
    return _advise_guess(position, cell, kind, text, best.risk)


def _guess_in_fragment(fragment: Fragment) -> Hint:
    """Advise the safest cell, and of those the one with the fewest hidden neighbours."""
    risks = analyze(fragment).probabilities
    if min(risks.values(), default=1) == 1:
        raise IllegalMoveError("no hidden cell of the fragment can be safe: there is no move")

    def rank(cell: Cell) -> tuple[float, int]:
        return risks[cell], len(neighbors(fragment, cell)) - len(clues_around(fragment, cell))

    cell = min(risks, key=rank)
    elsewhere = "The mine total" if len(fragment.edges) == len(SIDES) else "The rest of the board"
    text = (
        f"No cell is certainly safe. Try {cell}, with a risk of {percent(risks[cell])}. "
        f"{fragment.assumption} {elsewhere} may show a safe cell."
    )
    return _advise_guess(fragment, cell, HintKind.GUESS, text, risks[cell])


def _advise_guess(
    position: Position | Fragment, cell: Cell, kind: HintKind, text: str, risk: float
) -> Hint:
    clues = frozenset(clues_around(position, cell))
    return _advise(position, Reasoning(cell, kind, text, clues, frozenset(), ()), risk)


def _advise(position: Position | Fragment, found: Reasoning, risk: float = 0.0) -> Hint:
    """Return the hint to open a cell, or to clear the way if it is flagged."""
    cell, kind, text, clues, mines, steps, pattern = found
    if not shown_cells(position).is_flagged(cell):
        move = Move.reveal(cell, reason=text, risk=risk)
    elif steps:
        move, kind = Move.unflag(cell, reason=text), HintKind.WRONG_FLAG
    else:
        move = Move.unflag(cell, reason=f"{text} Take its flag off first.")
    return Hint(move, risk, move.reason, clues, kind, pattern, mines, steps, position)
