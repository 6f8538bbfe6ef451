"""Finding the shortest proof that a cell is safe or a mine, from steps that a player can follow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from copy import copy
from itertools import count
from typing import NamedTuple

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.core import Cell, Fragment, Position
from minesweeper.errors import TooComplexError
from minesweeper.logic import all_mines, all_safe, mine_count, overlap_bounds, subset_difference
from minesweeper.logic.knowledge_base import KnowledgeBase
from minesweeper.logic.proof import History, Link, needed_steps
from minesweeper.logic.sentence import Inference, Sentence

Fact = Cell | Sentence
"""What a step can show: whether a cell is a mine, or else how many of several cells are."""

# The order in which people look: one number, two, several, and then the mine count.
_EASIEST_FIRST = (all_safe, all_mines, overlap_bounds, subset_difference, mine_count)
# Of the targets that the rules reach together. Tracing each costs as much as its proof is long.
_CHAINS_TRIED = 8
# The mine count can rest on every mine of a huge board, and nobody would read that proof through.
_MOST_MINES_TO_PROVE = 1_000
# A new sentence is compared with each one that it overlaps.
_STEPS_PER_SENTENCE = 100


def neighbors(position: Position | Fragment, cell: Cell) -> tuple[Cell, ...]:
    """Return the cells that touch a cell, with any past a fragment's open side."""
    return (position if isinstance(position, Fragment) else position.rules).neighbors(cell)


def clues_around(position: Position | Fragment, cell: Cell) -> list[Cell]:
    """Return the open cells that touch a cell."""
    return [near for near in neighbors(position, cell) if position.number(near) is not None]


def sentence_of(position: Position | Fragment, clue: Cell) -> Sentence:
    """Return what an open cell says about its hidden neighbours."""
    if isinstance(position, Position):
        return Sentence.from_clue(position, clue)
    hidden = [near for near in position.neighbors(clue) if position.number(near) is None]
    return Sentence(hidden, position.number(clue) or 0, clues=[clue])


@attrs.frozen
class Goal:
    """What is to be proved, and what is known to be true but still needs proving."""

    position: Position | Fragment
    targets: Set[Cell]
    """The cells to prove safe, or mines. Any one of them will do."""
    safes: Set[Cell]
    mines: Set[Cell]
    granted: Set[Cell]
    """The mines that need no proof, since they are flagged or on show."""


@attrs.frozen(eq=False)
class Deduction:
    """These sources give this conclusion, once these facts are shown."""

    sources: tuple[Sentence, ...]
    """Each is a number's sentence, the total (last, and with no clue) or an earlier conclusion.
    There are none in the one step that sums up the finished parts of a huge board."""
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
    undecided cells do likewise for the cells that they do not share. The inference rules stop at
    the first proof of a cell, and read the whole board, so they give longer proofs, and take
    four times as long (tests/benchmarks/pairwise.py).
    """

    def __init__(self, goal: Goal, with_pairs: bool) -> None:
        self._goal, self._with_pairs = goal, with_pairs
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
        if not self._with_pairs or not (number.undecided or needed):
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
            sentence = sentence_of(self._goal.position, clue)
            safes, mines = sentence.cells & self._goal.safes, sentence.cells & self._goal.mines
            self._numbers[clue] = _Number(sentence, safes, mines, sentence.cells - safes - mines)
        return self._numbers[clue]

    def _clues_around(self, cell: Cell) -> list[Cell]:
        if cell not in self._around:
            self._around[cell] = clues_around(self._goal.position, cell)
        return self._around[cell]


def knowledge_of(position: Position | Fragment, mines: Set[Cell]) -> tuple[KnowledgeBase, History]:
    """Return a knowledge base that is given these mines, and a history of all that it was given."""
    if isinstance(position, Fragment):
        total, clues = None, [clue for clue, _ in position.clues()]
    else:
        hidden = copy(position).hidden  # Caches no board-sized set on a position that is kept.
        total = Sentence(hidden, position.rules.mines)
        clues = sorted({clue for cell in hidden - mines for clue in clues_around(position, cell)})
    knowledge = KnowledgeBase(_EASIEST_FIRST, total=total)
    sentences = [sentence_of(position, clue) for clue in clues]
    for sentence in sentences:
        knowledge.add(sentence)
    knowledge.mark_mine(*mines)
    given = Inference("given", (), Sentence(frozenset(mines), len(mines)))
    return knowledge, History([*filter(None, [total]), *sentences, given])


def rounds(knowledge: KnowledgeBase, budget: Budget) -> Iterator[list[Inference]]:
    """Yield what each round of inference finds, until nothing follows or the budget is spent."""
    with suppress(TooComplexError):
        for found in iter(knowledge.step, []):
            yield found
            budget.spend(_STEPS_PER_SENTENCE * len(found))


def inferred_deductions(goal: Goal, budget: Budget) -> list[Deduction]:
    """Return the steps by which the inference rules first reach a target, if they ever do."""
    finished = _finished_mines(goal)
    knowledge, history = knowledge_of(goal.position, goal.granted | finished)
    for found in rounds(knowledge, budget):
        history.entries += found
        settled = [step.conclusion.known_safes or step.conclusion.known_mines for step in found]
        if cells := sorted(min(hit) for each in settled if (hit := each & goal.targets)):
            links = [link for cell in cells[:_CHAINS_TRIED] for link in history.chain(cell)]
            summary = [_deduction([], finished, True, frozenset())] if finished else []
            return summary + [_from_link(link, goal.granted) for link in links if link.premises]
    return []


def _finished_mines(goal: Goal) -> frozenset[Cell]:
    """Return the mines whose numbers touch nothing but mines, if they are too many to prove."""
    position, unproved = goal.position, goal.mines - goal.granted - goal.targets
    if len(unproved) <= _MOST_MINES_TO_PROVE or isinstance(position, Fragment):
        return frozenset()
    others = copy(position).hidden - goal.mines
    unfinished = {clue for cell in others for clue in clues_around(position, cell)}
    near = {cell for clue in unfinished for cell in neighbors(position, clue)}
    return frozenset(
        mine
        for mine in unproved - near
        if any(position.number(cell) is not None for cell in neighbors(position, mine))
    )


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


def shortest_proof(goal: Goal, budget: Budget) -> list[Deduction]:
    """Return the steps to one of the targets, or none if the inference rules are not enough.

    It reads one number at a time if that is enough, and else pairs too. Only if those fall short
    does it use longer comparisons and the mine count, as far as the budget goes.
    """
    if proof := _search(goal, [], with_pairs=False) or _search(goal, []):
        return proof
    inferred = inferred_deductions(goal, budget)
    if inferred and len(_cells_needed(inferred)) <= _MOST_MINES_TO_PROVE:
        return _search(goal, inferred)
    return _Proofs(inferred).shortest_to(goal.targets)


def _search(goal: Goal, deductions: list[Deduction], with_pairs: bool = True) -> list[Deduction]:
    """Gather deductions outwards from the targets, until no further one could shorten the proof."""
    nearby, deductions = NearbyDeductions(goal, with_pairs), list(deductions)
    wanted = _cells_needed(deductions).union(goal.targets)
    for depth in count(1):
        layer = list(nearby.showing(wanted))
        deductions += layer
        wanted = _cells_needed(layer)
        # Trying only at depths of 1, 2, 4, 8 and so on keeps the cost in step with the deductions.
        if depth.bit_count() == 1 or not wanted:
            proof = _Proofs(deductions).shortest_to(goal.targets)
            if not wanted or 0 < len(proof) <= depth + 1:
                break
    return proof


def _cells_needed(deductions: Iterable[Deduction]) -> set[Cell]:
    return {fact for one in deductions for fact in one.needs if not isinstance(fact, Sentence)}


class _Proofs:
    """Proves facts in order of the length of their proofs, as Dijkstra's search finds paths.

    A proof is a set of places in ``_steps``, so a step that two facts rest on counts once. Which
    steps to share is chosen greedily, so a long proof is not always the shortest that there is.
    """

    def __init__(self, deductions: Sequence[Deduction]) -> None:
        self._steps: list[Deduction] = []
        self._shortest: dict[Fact, list[frozenset[int]]] = {}
        self._lacking = {one: len(one.needs) for one in deductions}
        self._waiting: defaultdict[Fact, list[Deduction]] = defaultdict(list)
        # Deductions whose needs are met, with the steps that meet them, by the number of those.
        self._ready: defaultdict[int, list[tuple[Deduction, set[int]]]] = defaultdict(list)
        for one in deductions:
            for fact in one.needs:
                self._waiting[fact].append(one)
            if not one.needs:
                self._ready[0].append((one, set()))

    def shortest_to(self, targets: Set[Cell]) -> list[Deduction]:
        """Return the proof of a target with the fewest steps, and of those the fewest numbers."""
        while self._ready:
            shown = self._take(self._ready.pop(min(self._ready)))
            if reached := sorted(targets & shown.keys()):
                options = [(cell, proof) for cell in reached for proof in shown[cell]]
                cell, proof = min(options, key=lambda option: self._reading(option[1]))
                return _trimmed([self._steps[place] for place in sorted(proof)], cell)
            self._shortest.update(shown)
            for fact in shown:
                for one in self._waiting.pop(fact, ()):
                    self._lacking[one] -= 1
                    if not self._lacking[one]:
                        groundwork = self._groundwork(one.needs)
                        self._ready[len(groundwork)].append((one, groundwork))
        return []

    def _take(self, ready: list[tuple[Deduction, set[int]]]) -> dict[Fact, list[frozenset[int]]]:
        """Take these deductions as steps, and return each new fact with all its proofs."""
        shown: dict[Fact, list[frozenset[int]]] = {}
        for one, groundwork in ready:
            if new := [fact for fact in one.gives if fact not in self._shortest]:
                proof = frozenset([*groundwork, len(self._steps)])
                self._steps.append(one)
                for fact in new:
                    shown.setdefault(fact, []).append(proof)
        return shown

    def _groundwork(self, needs: Set[Fact]) -> set[int]:
        """Return few steps that show all of these facts, beginning with the hardest."""
        chosen: set[int] = set()
        lacking = set(needs)

        def shown_by(proof: frozenset[int]) -> set[Fact]:
            return {fact for place in proof - chosen for fact in self._steps[place].gives} & lacking

        def cost(proof: frozenset[int]) -> tuple[int, int, int]:
            return len(proof - chosen), -len(shown_by(proof)), self._reading(proof)

        for fact in sorted(_in_order(needs), key=lambda fact: -len(self._shortest[fact][0])):
            if fact in lacking:
                best = min(self._shortest[fact], key=cost)
                lacking -= shown_by(best)
                chosen |= best
        return chosen

    def _reading(self, proof: Iterable[int]) -> int:
        """Return how many times a player must look at a number."""
        return sum(len(self._steps[place].sources) for place in proof)


def _in_order(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda f: sorted(f.cells) if isinstance(f, Sentence) else [f])


def _trimmed(steps: list[Deduction], cell: Cell) -> list[Deduction]:
    """Keep only the steps that the cell rests on, and of their conclusions only what is used."""
    goal: set[Fact] = {cell}
    kept = needed_steps(steps, goal, lambda step: step.gives, lambda step: step.needs)
    untold = _cells_needed(kept) | {cell}
    return [_narrowed(step, untold) for step in kept]


def _narrowed(step: Deduction, untold: set[Cell]) -> Deduction:
    """Return the step with only the cells that are needed and not yet told, and tick those off."""
    conclusion = step.conclusion
    if not (cells := (conclusion.known_mines | conclusion.known_safes) & untold):
        return step
    untold -= cells
    return attrs.evolve(step, conclusion=Sentence(cells, len(cells) if conclusion.count else 0))
