"""The next move, with the shortest true reason."""

from collections.abc import Iterable
from contextlib import suppress
from math import isclose
from random import Random

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET
from minesweeper.analysis.odds import analyze
from minesweeper.coach.explanation import HintKind, HintStep, Telling, pattern_of
from minesweeper.coach.proof import Goal, clues_around, shortest_proof
from minesweeper.core.grid import Cell
from minesweeper.core.move import Move
from minesweeper.core.position import Position, check_playing
from minesweeper.errors import TooComplexError
from minesweeper.guessers.ranking import best_move
from minesweeper.guessers.safest import Candidate, Kind, safest_cell
from minesweeper.logic.knowledge_base import KnowledgeBase
from minesweeper.render.svg import affordable_crop, to_svg
from minesweeper.wording import percent

# A person is waiting: a longer count is begun only if the inference rules find no safe cell.
_QUICK_BUDGET = DEFAULT_BUDGET // 20
_EASIEST_FIRST = [HintKind.ONE_NUMBER, HintKind.COMPARISON, HintKind.MINE_COUNT]


@attrs.frozen
class Hint:
    """Advice on one move. It prints as its text, and a notebook shows it as a picture.

    Only the first four fields are needed to build one, and only they count for ``==``.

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
    kind: HintKind | None = attrs.field(default=None, eq=False, kw_only=True)
    """What it rests on, which for a proof is its hardest step. :func:`hint` always gives one."""
    pattern: str | None = attrs.field(default=None, eq=False, kw_only=True)
    """``1-1``, ``1-2``, ``1-2-1`` or ``1-2-2-1`` if that pattern is the whole reason."""
    mines: frozenset[Cell] = attrs.field(default=frozenset(), eq=False, kw_only=True)
    """The certain mines that it relies on, flagged or not."""
    steps: tuple[HintStep, ...] = attrs.field(default=(), eq=False, kw_only=True, repr=False)
    """The whole proof, ending with the move's cell. A guess or a first click has no steps."""
    position: Position | None = attrs.field(default=None, eq=False, kw_only=True, repr=False)
    """The position that it is about."""

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str | None:
        if self.position is None:
            return None
        cell = self.move.cell
        crop = affordable_crop(self.position, [cell])
        return to_svg(
            self.position,
            highlight=self.clues,
            best=cell,
            mines=self.mines,
            caption=self.text,
            crop=crop,
        )


def hint(position: Position) -> Hint:
    r"""Return the next move, with the shortest true reason for it.

    A flag that is provably wrong comes first. Then comes the safe cell that single numbers and
    pairs prove in the fewest steps, or failing that one that takes more numbers at once, the mine
    count or full analysis. If no cell is safe, it is the first guess of :func:`rank_moves`. A flag
    shortens the reason only if it is provably right.

    >>> from minesweeper import hint
    >>> from minesweeper.formats import parse_position
    >>> print(hint(parse_position("1HH\nHHH", mines=1)))
    The mine count leaves 1 mine to find, and the cells around the 1 at (0, 0) must hold it,
    so (0, 2) is safe.

    Raises:
        IllegalMoveError: If the game is over.
        ContradictionError: If no layout fits the position.
    """
    # This comes first, so that an impossible position is never called a won one.
    safes, mines = _certainties(position)
    check_playing(position)
    if not position.started:
        return _first_click(position)
    if not safes:
        return _guess(position)
    wrong, right = (frozenset(filter(position.is_flagged, cells)) for cells in (safes, mines))
    goal = Goal(position, targets=wrong or safes, safes=safes, mines=mines, granted=right)
    return _by_proof(goal) or _by_full_analysis(goal)


def _certainties(position: Position) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """Return the safe cells and the mines: all of them, unless the position is very complex."""
    with suppress(TooComplexError):
        analysis = analyze(position, budget=_QUICK_BUDGET)
        return analysis.safes, analysis.mines
    knowledge = _all_inferred(position)
    if not knowledge.safes:
        with suppress(TooComplexError):
            analysis = analyze(position)
            return analysis.safes, analysis.mines
    return knowledge.safes, knowledge.mines


def _all_inferred(position: Position) -> KnowledgeBase:
    knowledge = KnowledgeBase.from_position(position)
    knowledge.infer()
    return knowledge


def _by_proof(goal: Goal) -> Hint | None:
    position, proof = goal.position, shortest_proof(goal)
    if not proof:
        return None
    telling = Telling(position, proof, goal.granted)
    steps, (cell,) = telling.steps, telling.steps[-1].cells
    kind = max((step.kind for step in steps), key=_EASIEST_FIRST.index)
    clues = {clue for step in steps for clue in step.clues}
    lead = _if_flagged(position, cell)
    if pattern := pattern_of(position, proof, goal.granted):
        clues.update(pattern.clues)
        reduced = ", once flagged mines are subtracted" if pattern.is_reduced else ""
        lead += f"This is the {pattern.name} pattern{reduced}. "
    return attrs.evolve(
        _advise(position, cell, kind, telling.text(lead), clues, steps=steps),
        pattern=pattern.name if pattern else None,
        mines=frozenset(telling.relied_on),
    )


def _by_full_analysis(goal: Goal) -> Hint:
    position, cell, kind = goal.position, min(goal.targets), HintKind.FULL_ANALYSIS
    knowledge = _all_inferred(position)
    clues = _linked_clues(knowledge, cell)
    around = {near for clue in clues for near in position.rules.neighbors(clue)}
    text = f"Full analysis shows that {cell} is safe: no layout that fits has a mine there."
    step = HintStep(kind=kind, cells=frozenset([cell]), count=0, clues=clues, text=text)
    advice = _advise(position, cell, kind, _if_flagged(position, cell) + text, clues, steps=[step])
    return attrs.evolve(advice, mines=knowledge.mines & around)


def _linked_clues(knowledge: KnowledgeBase, cell: Cell) -> frozenset[Cell]:
    """Return the clues that reach the cell through a chain of undecided cells."""
    clues: set[Cell] = set()
    reached, edge = {cell}, {cell}
    while edge:
        sentences = knowledge.about(*edge)
        clues.update(*[sentence.clues for sentence in sentences])
        edge = {near for sentence in sentences for near in sentence.cells} - reached
        reached |= edge
    return frozenset(clues)


def _if_flagged(position: Position, safe: Cell) -> str:
    return f"The flag on {safe} is wrong. " if position.is_flagged(safe) else ""


def _first_click(position: Position) -> Hint:
    best = best_move(position)
    chance = f"has a risk of {percent(best.risk)}" if best.risk else "is safe"
    text = f"Start at {best.cell}. The first click {chance}."
    return _advise(position, best.cell, HintKind.FIRST_CLICK, text, risk=best.risk)


def _guess(position: Position) -> Hint:
    best = best_move(position)
    cell, risk = best.cell, percent(best.risk)
    if best.kind is Kind.ESTIMATE:
        kind = HintKind.ESTIMATE
        text = (
            "This is too complex for exact odds, and no safe cell was found. "
            f"Guess {cell}: its risk is an estimate, {risk}."
        )
    elif best.kind is Kind.FIFTY_FIFTY and best.risk == 0.5:
        kind = HintKind.FIFTY_FIFTY
        text = (
            "This is a forced 50/50: no later clue can settle it, so guess now. "
            f"Try {cell}, with a risk of {risk}.{_if_another_is_safer(position, best)}"
        )
    else:
        kind = HintKind.GUESS
        text = (
            f"No cell is certainly safe. Try {cell}, with a risk of {risk} ({best.reason})."
            f"{_if_another_is_safer(position, best)}"
        )
    return _advise(position, cell, kind, text, clues_around(position, cell), risk=best.risk)


def _if_another_is_safer(position: Position, best: Candidate) -> str:
    analysis = analyze(position)
    cell = (safest_cell(analysis, Random(0)) or best).cell
    risk = analysis.probability(cell)
    return "" if isclose(risk, best.risk) else f" The safest cell is {cell}, at {percent(risk)}."


def _advise(
    position: Position,
    cell: Cell,
    kind: HintKind,
    text: str,
    clues: Iterable[Cell] = (),
    *,
    risk: float = 0.0,
    steps: Iterable[HintStep] = (),
) -> Hint:
    """Return the hint to open a cell, or to clear the way if it is flagged."""
    steps = tuple(steps)
    if not position.is_flagged(cell):
        move = Move.reveal(cell, reason=text, risk=risk)
    elif steps:
        move, kind = Move.unflag(cell, reason=text), HintKind.WRONG_FLAG
    else:
        move = Move.unflag(cell, reason=f"{text} Take its flag off first.")
    return Hint(
        move, risk, move.reason, frozenset(clues), kind=kind, steps=steps, position=position
    )
