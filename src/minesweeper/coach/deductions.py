"""The steps that a proof for a player can be built from."""

from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

import attrs

from minesweeper.core.grid import Cell
from minesweeper.core.position import Position
from minesweeper.logic import all_mines, all_safe, mine_count, overlap_bounds, subset_difference
from minesweeper.logic.history import History, Link
from minesweeper.logic.knowledge_base import KnowledgeBase
from minesweeper.logic.sentence import Inference, Sentence

Fact = Cell | Sentence
"""What a step can show: whether a cell is a mine, or else how many of several cells are."""

# The order in which people look: one number, two, several, and then the mine count.
_EASIEST_FIRST = (all_safe, all_mines, overlap_bounds, subset_difference, mine_count)
# Of the targets that the rules reach together. Tracing each costs as much as its proof is long.
_CHAINS_TRIED = 8


@attrs.frozen
class Goal:
    """What is to be proved, and what is known to be true but still needs proving."""

    position: Position
    targets: Set[Cell]
    """The safe cells, of which any one will do."""
    safes: Set[Cell]
    mines: Set[Cell]
    granted: Set[Cell]
    """The mines that need no proof, since they are flagged."""


@attrs.frozen(eq=False)
class Deduction:
    """These sources give this conclusion, once these facts are shown."""

    sources: tuple[Sentence, ...]
    """Each is a number's sentence, the total (last, and with no clue) or an earlier conclusion."""
    conclusion: Sentence
    needs: frozenset[Fact]

    @property
    def gives(self) -> frozenset[Fact]:
        """The facts that it shows."""
        conclusion = self.conclusion
        return conclusion.known_mines or conclusion.known_safes or frozenset([conclusion])

    @property
    def clues(self) -> frozenset[Cell]:
        """The open cells whose numbers it uses."""
        return frozenset().union(*[source.clues for source in self.sources])


class _Number(NamedTuple):
    """A clue's sentence, with its cells sorted by what is true of them."""

    sentence: Sentence
    safes: frozenset[Cell]
    mines: frozenset[Cell]
    undecided: frozenset[Cell]


class NearbyDeductions:
    """Finds what one number or two show about a cell, looking only around that cell.

    Knowing the answers makes this direct. A number with no undecided cell shows its safe cells
    once its mines are shown, and its mines once its safe cells are. Two numbers with the same
    undecided cells do likewise for the cells that they do not share.
    """

    def __init__(self, goal: Goal) -> None:
        self._goal = goal
        self._numbers: dict[Cell, _Number] = {}
        self._around: dict[Cell, list[Cell]] = {}
        self._asked: set[tuple[Cell, bool]] = set()

    def showing(self, cells: Iterable[Cell]) -> Iterator[Deduction]:
        """Yield the deductions that might settle these cells, apart from any yielded before."""
        for cell in sorted(cells):
            is_mine = cell in self._goal.mines
            for clue in self._clues_around(cell):
                if (clue, is_mine) not in self._asked:
                    self._asked.add((clue, is_mine))
                    # A step that needs a target is no use: the proof would have ended there.
                    found = self._from(self._number(clue), is_mine)
                    yield from (one for one in found if self._goal.targets.isdisjoint(one.needs))

    def _from(self, number: _Number, of_mines: bool) -> Iterator[Deduction]:
        cells = number.sentence.cells
        shown, needed = (number.mines, number.safes) if of_mines else (number.safes, number.mines)
        needed -= self._goal.granted
        if not number.undecided:
            yield _deduction([number], shown, of_mines, needed)
            if not needed:
                return
        for clue in sorted({clue for cell in cells for clue in self._clues_around(cell)}):
            other = self._number(clue)
            theirs = other.sentence.cells
            if other.undecided != number.undecided or shown <= theirs:
                continue
            # If the shared cells are all alike, two steps of one number each say it more simply.
            if not (cells & theirs <= number.mines or cells & theirs <= number.safes):
                needed_there = other.mines - self._goal.granted if of_mines else other.safes
                needs = (needed - theirs) | (needed_there - cells)
                yield _deduction([other, number], shown - theirs, of_mines, needs)

    def _number(self, clue: Cell) -> _Number:
        if clue not in self._numbers:
            sentence = Sentence.from_clue(self._goal.position, clue)
            safes, mines = sentence.cells & self._goal.safes, sentence.cells & self._goal.mines
            self._numbers[clue] = _Number(sentence, safes, mines, sentence.cells - safes - mines)
        return self._numbers[clue]

    def _clues_around(self, cell: Cell) -> list[Cell]:
        if cell not in self._around:
            self._around[cell] = clues_around(self._goal.position, cell)
        return self._around[cell]


def inferred_deductions(goal: Goal) -> list[Deduction]:
    """Return the steps by which the inference rules first reach a target, if they ever do."""
    knowledge = KnowledgeBase.from_position(goal.position, _EASIEST_FIRST)
    total = Sentence(frozenset(knowledge.unknown), goal.position.rules.mines)
    flagged = Inference("given", (), Sentence(frozenset(goal.granted), len(goal.granted)))
    history = History([total, *knowledge.sentences, flagged])
    knowledge.mark_mine(*goal.granted)
    for found in iter(knowledge.step, []):
        history.entries += found
        reached = [step.conclusion.known_safes & goal.targets for step in found]
        if cells := sorted(min(safes) for safes in reached if safes):
            links = [link for cell in cells[:_CHAINS_TRIED] for link in history.chain(cell)]
            return [_from_link(link, goal.granted) for link in links if link.premises]
    return []


def clues_around(position: Position, cell: Cell) -> list[Cell]:
    """Return the open cells that touch a cell."""
    return [near for near in position.rules.neighbors(cell) if position.number(near) is not None]


def _deduction(
    numbers: list[_Number], shown: frozenset[Cell], of_mines: bool, needs: frozenset[Cell]
) -> Deduction:
    conclusion = Sentence(shown, len(shown) if of_mines else 0)
    return Deduction(tuple(number.sentence for number in numbers), conclusion, needs)


def _from_link(link: Link, granted: Set[Cell]) -> Deduction:
    sources = tuple(premise.source for premise in link.premises)
    known = {cell for premise in link.premises for cell in premise.taken_out if cell not in granted}
    inferred = [source for source in sources if len(source.clues) > 1]
    return Deduction(sources, link.conclusion, frozenset([*known, *inferred]))
