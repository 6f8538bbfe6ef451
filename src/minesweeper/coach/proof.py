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
    """Such as ``1-2-1``, or empty."""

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
            chains = _Chains(position, history)
            cell = min(sorted(proven), key=lambda cell: len(chains.to(cell)))
            steps = chains.to(cell)
            return Proof(cell, steps, *_pattern(steps, history))
    return None


class _Chains:
    """Picks out of a run of inferences the few that one conclusion rests on."""

    def __init__(self, position: Position, history: list[Inference]) -> None:
        self._rules, self._history = position.rules, history
        self._mines = {cell for step in history for cell in step.conclusion.known_mines}
        # For each cell that became known, the place of the step that first showed it.
        self._places: dict[Cell, int] = {}
        for place, step in enumerate(history):
            for cell in step.conclusion.known_mines | step.conclusion.known_safes:
                self._places.setdefault(cell, place)

    def to(self, cell: Cell) -> tuple[Inference, ...]:
        """Return the step that settled the cell, after the steps that it rests on."""
        places, chain, wanted = self._places, [], {cell}
        while wanted:
            place = max(places[cell] for cell in wanted)
            step = self._history[place]
            chain.append(step)
            wanted = (wanted - step.conclusion.cells) | self._taken_as_known(step)
            wanted = {cell for cell in wanted if places.get(cell, place) < place}
        return tuple(reversed(chain))

    def _taken_as_known(self, step: Inference) -> set[Cell]:
        """Return the cells around the step's clues that its premises no longer speak of."""
        cells = {
            near
            for premise in step.premises
            for clue in premise.clues
            for near in self._rules.neighbors(clue)
            if near not in premise.cells
        }
        # A number that needs all of its neighbours does so whether or not some are known mines.
        return cells - self._mines if step.rule == "all mines" and len(step.clues) == 1 else cells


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
