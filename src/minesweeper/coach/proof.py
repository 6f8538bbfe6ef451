"""Finding the simplest proof that a cell is safe."""

from collections.abc import Set

import attrs

from minesweeper.core.grid import Cell
from minesweeper.core.position import Position
from minesweeper.logic import all_mines, all_safe, mine_count, overlap_bounds, subset_difference
from minesweeper.logic.knowledge_base import KnowledgeBase
from minesweeper.logic.sentence import Inference

# The order in which people look: one number, two, several, and then the mine count.
_EASIEST_FIRST = (all_safe, all_mines, overlap_bounds, subset_difference, mine_count)


@attrs.frozen
class Proof:
    """Why a cell is safe."""

    cell: Cell
    steps: tuple[Inference, ...]
    """In order. The last one concludes that the cell is safe."""
    pattern: tuple[Cell, ...]
    """The row of clues that makes a pattern with a name, if the proof uses one."""
    pattern_name: str

    @property
    def clues(self) -> frozenset[Cell]:
        """Every number that takes part."""
        return frozenset(self.pattern).union(*[step.clues for step in self.steps])


def simplest_proof(position: Position, targets: Set[Cell], granted: Set[Cell]) -> Proof | None:
    """Prove one of the targets safe, by the easiest rules and then the fewest steps.

    The ``granted`` mines need no proof. It returns None if the inference rules are not enough.
    """
    knowledge = KnowledgeBase.from_position(position, _EASIEST_FIRST)
    knowledge.mark_mine(*granted)
    history: list[Inference] = []
    for found in iter(knowledge.step, []):
        history += found
        if proven := {cell for step in found for cell in step.conclusion.known_safes & targets}:
            settled_by = _settled_by(history)
            chains = {cell: _chain(position, cell, history, settled_by) for cell in sorted(proven)}
            cell = min(chains, key=lambda cell: len(chains[cell]))
            return Proof(cell, chains[cell], *_pattern(chains[cell], history))
    return None


def _settled_by(history: list[Inference]) -> dict[Cell, int]:
    """Return, for each cell that became known, the place of the step that first showed it."""
    places: dict[Cell, int] = {}
    for place, step in enumerate(history):
        for cell in step.conclusion.known_mines | step.conclusion.known_safes:
            places.setdefault(cell, place)
    return places


def _chain(
    position: Position, cell: Cell, history: list[Inference], settled_by: dict[Cell, int]
) -> tuple[Inference, ...]:
    """Return the step that settled the cell, after the steps that it rests on."""
    needed, pending = set(), [settled_by[cell]]
    while pending:
        if (place := pending.pop()) not in needed:
            needed.add(place)
            earlier = (
                settled_by.get(known, place) for known in _taken_as_known(position, history[place])
            )
            pending += [
                other
                for other in earlier
                if other < place and _helps(history[other], history[place])
            ]
    return tuple(history[place] for place in sorted(needed))


def _taken_as_known(position: Position, step: Inference) -> set[Cell]:
    """Return the cells around the step's clues that its premises no longer speak of."""
    return {
        near
        for premise in step.premises
        for clue in premise.clues
        for near in position.rules.neighbors(clue)
        if near not in premise.cells
    }


def _helps(earlier: Inference, step: Inference) -> bool:
    # A number that needs all of its neighbours does so whether or not some are known to be mines.
    return not (step.rule == "all mines" and len(step.clues) == 1 and earlier.conclusion.count)


def _pattern(
    chain: tuple[Inference, ...], history: list[Inference]
) -> tuple[tuple[Cell, ...], str]:
    """Return the clues and the name of the last named pattern in a chain, or nothing."""
    pair = next(filter(None, map(_side_by_side, reversed(chain))), None)
    if pair is None:
        return (), ""
    one, other, count = pair
    if count == 1:
        return (one, other), "1-1"
    # A 1-2 is half of a longer pattern if another faces it along the same line.
    pairs = set(map(_side_by_side, history))
    third, fourth = _beyond(one, other), _beyond(other, _beyond(one, other))
    if (third, other, 2) in pairs:
        return (one, other, third), "1-2-1"
    if (fourth, third, 2) in pairs:
        return (one, other, third, fourth), "1-2-2-1"
    return (one, other), "1-2"


def _side_by_side(step: Inference) -> tuple[Cell, Cell, int] | None:
    """If the step compares a 1 with the 1 or 2 beside it, return both clues and that number."""
    if step.rule != "overlap bounds" or any(len(premise.clues) != 1 for premise in step.premises):
        return None
    low, high = step.premises
    one, other = min(low.clues), min(high.clues)
    beside = abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1
    return (one, other, high.count) if beside and low.count == 1 and high.count <= 2 else None


def _beyond(first: Cell, second: Cell) -> Cell:
    return 2 * second[0] - first[0], 2 * second[1] - first[1]
