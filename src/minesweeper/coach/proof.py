"""Finding the shortest proof that a cell is safe."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import count

import attrs

from minesweeper.coach.deductions import (
    Deduction,
    Fact,
    Goal,
    NearbyDeductions,
    inferred_deductions,
)
from minesweeper.core.grid import Cell
from minesweeper.logic.sentence import Sentence

# The mine count can rest on every mine of a huge board, and nobody would read that proof through.
_MOST_STEPS_TO_SHORTEN = 1_000


def shortest_proof(goal: Goal) -> list[Deduction]:
    """Return the steps to one of the targets, or none if the inference rules are not enough.

    Longer comparisons and the mine count are used only if single numbers and pairs fall short.
    """
    if proof := _search(goal, []):
        return proof
    inferred = inferred_deductions(goal)
    if 0 < len(inferred) <= _MOST_STEPS_TO_SHORTEN:
        return _search(goal, inferred)
    return _Proofs(inferred).shortest_to(goal.targets)


def _search(goal: Goal, deductions: list[Deduction]) -> list[Deduction]:
    """Gather deductions outwards from the targets, until no further one could shorten the proof."""
    nearby, deductions = NearbyDeductions(goal), list(deductions)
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
    first_to_show = {fact: step for step in reversed(steps) for fact in step.gives}
    lacking: set[Fact] = {cell}
    kept: list[Deduction] = []
    for step in reversed(steps):
        if any(first_to_show[fact] is step for fact in step.gives & lacking):
            lacking -= step.gives
            lacking |= step.needs
            kept.append(step)
    untold = _cells_needed(kept) | {cell}
    return [_narrowed(step, untold) for step in reversed(kept)]


def _narrowed(step: Deduction, untold: set[Cell]) -> Deduction:
    """Return the step with only the cells that are needed and not yet told, and tick those off."""
    conclusion = step.conclusion
    if not (cells := (conclusion.known_mines | conclusion.known_safes) & untold):
        return step
    untold -= cells
    return attrs.evolve(step, conclusion=Sentence(cells, len(cells) if conclusion.count else 0))
