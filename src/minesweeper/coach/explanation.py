"""A proof in a player's words, and as data that a front end can read."""

from collections.abc import Sequence, Set
from enum import Enum
from typing import NamedTuple

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.coach.proof import (
    Deduction,
    Goal,
    clues_around,
    neighbors,
    sentence_of,
    shortest_proof,
)
from minesweeper.core import Cell, Fragment, Position
from minesweeper.core.fragment import cells_of
from minesweeper.logic import Sentence
from minesweeper.wording import listed, plural


class HintKind(str, Enum):
    """What a hint, or one of its steps, rests on. It equals its value."""

    FIRST_CLICK = "first click"
    """No cell is open yet."""
    WRONG_FLAG = "wrong flag"
    """A flagged cell is safe. The hint's steps show why."""
    ONE_NUMBER = "one number"
    """Numbers that are read one at a time."""
    COMPARISON = "comparison"
    """Numbers that share cells and must be compared, as in a pattern."""
    MINE_COUNT = "mine count"
    """The number of mines on the whole board."""
    FULL_ANALYSIS = "full analysis"
    """No layout that fits has a mine there, but the inference rules cannot show it."""
    FIFTY_FIFTY = "forced 50/50"
    """A guess at even odds, which no later clue can settle."""
    GUESS = "guess"
    """Any other guess. In a fragment, its risk assumes the density."""
    ESTIMATE = "estimate"
    """A guess with a rough risk, as the position is too complex for exact odds."""

    def __str__(self) -> str:
        return str(self.value)


@attrs.frozen(kw_only=True)
class HintStep:
    """One step of a hint's proof: these numbers show that so many of these cells are mines.

    It may take for granted the steps before it, and the hint's :attr:`~Hint.mines` that are
    flagged or on show. It prints as its text.
    """

    kind: HintKind
    """``ONE_NUMBER``, ``COMPARISON``, ``MINE_COUNT`` or ``FULL_ANALYSIS``."""
    cells: frozenset[Cell]
    """The hidden cells that it draws a conclusion about."""
    count: int
    """How many of them are mines. It is none or all, except on the way to a longer comparison."""
    clues: frozenset[Cell]
    """The open cells whose numbers it uses."""
    text: str
    """The step as one sentence."""

    def __str__(self) -> str:
        return self.text


class Reasoning(NamedTuple):
    """Why one cell is safe, or a mine. The fields are those of a :class:`Hint`."""

    cell: Cell
    kind: HintKind
    text: str
    clues: frozenset[Cell]
    mines: frozenset[Cell]
    steps: tuple[HintStep, ...]
    pattern: str | None = None


_EASIEST_FIRST = [HintKind.ONE_NUMBER, HintKind.COMPARISON, HintKind.MINE_COUNT]


def explain(goal: Goal, budget: Budget) -> Reasoning:
    """Explain the target that has the simplest proof."""
    position, proof = goal.position, shortest_proof(goal, budget)
    if not proof:
        return _by_full_analysis(goal)
    writer = _StepWriter(position, proof, goal.granted)
    steps, (cell,) = writer.steps, writer.steps[-1].cells
    kind = max((step.kind for step in steps), key=_EASIEST_FIRST.index)
    clues = frozenset(clue for step in steps for clue in step.clues)
    lead, name = _if_wrongly_flagged(goal, cell), None
    if pattern := _pattern_of(position, proof, goal.granted):
        clues, name = clues.union(pattern.clues), pattern.name
        reduced = ", once flagged mines are subtracted" if pattern.is_reduced else ""
        lead += f"This is the {name} pattern{reduced}. "
    mines = frozenset(writer.relied_on)
    return Reasoning(cell, kind, writer.text(lead), clues, mines, tuple(steps), name)


def _by_full_analysis(goal: Goal) -> Reasoning:
    position, cell, kind = goal.position, min(goal.targets), HintKind.FULL_ANALYSIS
    # The numbers that matter are those that reach the cell through a chain of other cells.
    clues: set[Cell] = set()
    reached, edge = {cell}, {cell}
    while edge:
        clues |= (new := {clue for near in edge for clue in clues_around(position, near)} - clues)
        around = {near for clue in new for near in sentence_of(position, clue).cells}
        edge = around - reached - goal.mines
        reached |= around
    is_mine = cell in goal.mines
    verdict = "a mine: every" if is_mine else "safe: no"
    text = f"Full analysis shows that {cell} is {verdict} layout that fits has a mine there."
    cells = frozenset([cell])
    step = HintStep(kind=kind, cells=cells, count=int(is_mine), clues=frozenset(clues), text=text)
    text = _if_wrongly_flagged(goal, cell) + text
    return Reasoning(cell, kind, text, step.clues, frozenset(reached & goal.mines), (step,))


def shown_cells(position: Position | Fragment) -> Position:
    """Return the position itself, or a fragment's cells, to look up flags and known mines."""
    return cells_of(position) if isinstance(position, Fragment) else position


def _if_wrongly_flagged(goal: Goal, cell: Cell) -> str:
    is_wrong = cell in goal.safes and shown_cells(goal.position).is_flagged(cell)
    return f"The flag on {cell} is wrong. " if is_wrong else ""


# In characters. A short text is three lines under a board. One with no short summary may run on.
_SHORT, _LONGEST = 240, 400
_STEPS_SPELLED_OUT = 3
_CLUES_NAMED = 3


class _StepWriter:
    """Writes a proof step by step, as for a player who marks each cell that is settled."""

    def __init__(
        self, position: Position | Fragment, proof: Sequence[Deduction], flagged: Set[Cell]
    ) -> None:
        self._position, self._proof = position, proof
        self._mines, self._safes = set(flagged), set[Cell]()
        self.relied_on: set[Cell] = set()
        """The mines that the steps show or speak of."""
        self.steps = [self._write(deduction) for deduction in proof]
        """The steps, in order."""

    def text(self, lead: str) -> str:
        """Return the lead and then the steps, the earlier ones summed up if all are too long."""
        steps = [step.text for step in self.steps]
        if len(whole := lead + " ".join(steps)) <= _SHORT:
            return whole
        for cut in range(max(1, len(steps) - _STEPS_SPELLED_OUT), len(steps)):
            findings = self._findings_before(cut)
            text = f"{lead}The numbers show that {findings}. {' '.join(steps[cut:])}"
            if findings and len(text) <= _SHORT:
                return text
        if len(whole) <= _LONGEST:
            return whole
        return f"{lead}The proof has {len(steps):,} steps, and this is the last. {steps[-1]}"

    def _findings_before(self, cut: int) -> str:
        """Return what the steps before the cut settle, of the cells that later steps look at."""
        seen = {c for step in self._proof[cut:] for source in step.sources for c in source.cells}
        found = [step.conclusion for step in self._proof[:cut]]
        mines = frozenset(cell for one in found for cell in one.known_mines & seen)
        safes = frozenset(cell for one in found for cell in one.known_safes & seen)
        findings = Sentence(mines, len(mines)), Sentence(safes, 0)
        return ", and ".join(_verdict(finding) for finding in findings if finding.cells)

    def _write(self, deduction: Deduction) -> HintStep:
        conclusion = deduction.conclusion
        if not deduction.sources:
            return self._sum_up(conclusion.cells)
        # The step is about the source that holds the conclusion's cells.
        *rest, source = sorted(deduction.sources, key=lambda one: conclusion.cells <= one.cells)
        subject, *others = [self._left_of(one, conclusion) for one in (source, *rest)]
        if not source.clues:
            kind, grounds = HintKind.MINE_COUNT, self._by_count(subject, others, conclusion)
        elif subject.known_mines or subject.known_safes:
            kind = HintKind.ONE_NUMBER if len(source.clues) == 1 else HintKind.COMPARISON
            grounds, rest = self._by_one(source, conclusion), []
        else:
            kind, grounds = HintKind.COMPARISON, self._by_two(subject, others[0], conclusion)
        # A number that needs every cell that it has does so whichever are known to be mines.
        if kind is not HintKind.ONE_NUMBER or not conclusion.count:
            self.relied_on.update(*[one.cells & self._mines for one in (source, *rest)])
        self.relied_on |= conclusion.known_mines
        self._mines |= conclusion.known_mines
        self._safes |= conclusion.known_safes
        return HintStep(
            kind=kind,
            cells=conclusion.cells,
            count=conclusion.count,
            clues=source.clues.union(*[one.clues for one in rest]),
            text=f"{grounds[0].upper()}{grounds[1:]}, so {_verdict(conclusion)}.",
        )

    def _sum_up(self, mines: frozenset[Cell]) -> HintStep:
        self.relied_on |= mines
        self._mines |= mines
        text = f"The numbers that touch nothing but mines show {plural(len(mines), 'mine')}."
        kind = HintKind.ONE_NUMBER
        return HintStep(kind=kind, cells=mines, count=len(mines), clues=frozenset(), text=text)

    def _left_of(self, source: Sentence, conclusion: Sentence) -> Sentence:
        """Return a source without the cells that are settled by now."""
        mines = (source.cells & self._mines) - conclusion.cells
        safes = (source.cells & self._safes) - conclusion.cells
        return Sentence(source.cells - mines - safes, source.count - len(mines), clues=source.clues)

    def _by_one(self, source: Sentence, conclusion: Sentence) -> str:
        name, mines = self._name(source), "mine" if source.count == 1 else f"{source.count} mines"
        if len(source.clues) > 1:
            verb = "have just enough room for" if conclusion.count else "already have"
            return f"{name} {verb} their {mines}"
        if conclusion.count:
            return f"{name} touches only {plural(source.count, 'cell')} that can hold a mine"
        return f"{name} already has its {mines}" if source.count else f"{name} touches no mine"

    def _by_two(self, subject: Sentence, other: Sentence, conclusion: Sentence) -> str:
        needs, name, notes = self._needs(subject), self._name(other), self._notes(other)
        if conclusion.known_mines:
            limit = f"at most {other.count}" if other.count else "none"
            return f"{needs} and can share {limit} with {name}{_aside(notes)}"
        room, verb = len(other.cells - subject.cells), "has" if len(other.clues) == 1 else "have"
        notes.append(f"{verb} {f'room for only {room}' if room else 'no room'} elsewhere")
        shared = other.count - room
        share = str(shared) if shared < subject.count else "it" if shared == 1 else "them"
        return f"{needs} and must share {share} with {name}{_aside(notes)}"

    def _by_count(self, total: Sentence, parts: list[Sentence], conclusion: Sentence) -> str:
        assert isinstance(self._position, Position), "a fragment has no total"
        if not total.count:
            return f"the mine count is {self._position.rules.mines:,}, and no mine is left to find"
        found = self._position.rules.mines - total.count
        left = f"the mine count leaves {plural(total.count, 'mine')} to find"
        left += f" besides the {found:,} found" if found else ""
        if not parts:
            return f"{left}, in as many cells"
        numbers = self._numbers({clue for part in parts for clue in part.clues})
        if conclusion.count:
            return f"{left}, and with {numbers} there is room for no more than that"
        them = "it" if total.count == 1 else "them all"
        return f"{left}, and the cells around {numbers} must hold {them}"

    def _needs(self, premise: Sentence) -> str:
        name = self._name(premise)
        if len(premise.clues) > 1:
            return f"{name} hold {plural(premise.count, 'mine')}"
        if found := self._found(premise):
            return f"{name} already has {plural(found, 'mine')}, needs {premise.count} more"
        return f"{name} needs {plural(premise.count, 'mine')}"

    def _notes(self, premise: Sentence) -> list[str]:
        """Return what a player must know of a premise, that its name does not say."""
        if len(premise.clues) > 1:
            return [f"hold {plural(premise.count, 'mine')}"]
        found = self._found(premise)
        return [f"already has {plural(found, 'mine')}"] if found else []

    def _found(self, premise: Sentence) -> int:
        """Return how many known mines the premise's one number touches."""
        (clue,) = premise.clues
        return (self._position.number(clue) or 0) - premise.count

    def _name(self, premise: Sentence) -> str:
        if len(premise.clues) > 1:
            return f"the cells {listed(sorted(premise.cells))}"
        return self._numbers(premise.clues)

    def _numbers(self, clues: Set[Cell]) -> str:
        if len(clues) > _CLUES_NAMED:
            return f"{len(clues):,} of the numbers"
        return listed(f"the {self._position.number(clue)} at {clue}" for clue in sorted(clues))


def _aside(notes: list[str]) -> str:
    return f", which {listed(notes)}" if notes else ""


def _verdict(conclusion: Sentence) -> str:
    cells, is_one = listed(sorted(conclusion.cells)), len(conclusion.cells) == 1
    if conclusion.known_mines:
        return f"{cells} {'is a mine' if is_one else 'are mines'}"
    if conclusion.known_safes:
        return f"{cells} {'is' if is_one else 'are'} safe"
    return f"{cells} hold {plural(conclusion.count, 'mine')}"


# The numbers along the row, with the pattern's name and the steps that its proof takes.
_PATTERNS = {
    (1, 1): ("1-1", 1),
    (1, 2): ("1-2", 1),
    (2, 1): ("1-2", 1),
    (1, 2, 1): ("1-2-1", 2),
    (1, 2, 2, 1): ("1-2-2-1", 2),
}


class _Pattern(NamedTuple):
    """A pattern on the board."""

    name: str
    clues: list[Cell]
    is_reduced: bool
    """Whether its numbers show only once their flagged mines are subtracted."""


def _pattern_of(
    position: Position | Fragment, proof: Sequence[Deduction], flagged: Set[Cell]
) -> _Pattern | None:
    """Return the pattern that is the whole of a proof, if there is one."""
    is_plain = all(len(source.clues) == 1 for step in proof for source in step.sources)
    if not is_plain or len(proof[0].sources) != 2:
        return None
    row = _row_through({clue for step in proof for clue in step.clues})
    numbers = [number for cell in row if (number := position.number(cell)) is not None]
    if len(numbers) < len(row):
        return None
    found = [len(flagged & set(neighbors(position, cell))) for cell in row]
    left = tuple(number - mines for number, mines in zip(numbers, found, strict=True))
    name, steps = _PATTERNS.get(left, ("", 0))
    return _Pattern(name, row, any(found)) if steps == len(proof) else None


def _row_through(cells: Set[Cell]) -> list[Cell]:
    """Return the shortest stretch of a row or a column that holds the cells, or nothing."""
    (top, left), (bottom, right) = min(cells), max(cells)
    if len({row for row, _ in cells}) > 1 and len({col for _, col in cells}) > 1:
        return []
    return [(row, col) for row in range(top, bottom + 1) for col in range(left, right + 1)]
