"""The memory of an agent that reasons by sentences."""

from collections.abc import Iterable, Iterator

from minesweeper.core.grid import FLAG, Cell, selector
from minesweeper.core.move import Move
from minesweeper.core.position import Position
from minesweeper.logic.inference import InferenceRule
from minesweeper.logic.knowledge_base import KnowledgeBase
from minesweeper.logic.sentence import Sentence

_IS_NOT_ZERO = selector(*range(1, 256))


class Notes:
    """A knowledge base that follows a game, and the proofs that have not been acted on yet.

    It reads only the cells that changed since the last position, so a turn costs little on a
    large board. After an undo, or in another game, it starts over.
    """

    def __init__(self, inference_rules: Iterable[InferenceRule]) -> None:
        self.inference_rules = tuple(inference_rules)
        self.knowledge = KnowledgeBase(self.inference_rules)
        self._last: Position | None = None
        self._to_open: set[Cell] = set()
        self._to_flag: set[Cell] = set()

    def read(self, position: Position) -> None:
        """Bring the notes up to this position, and infer all that follows."""
        last, self._last = self._last, None  # If a contradiction is raised, start over next time.
        changed = None if last is None else _changes(last, position)
        if changed is None:
            self.knowledge = KnowledgeBase.from_position(position, self.inference_rules)
            self._to_open, self._to_flag = set(), set()
        else:
            self._take_in(position, changed)
        for inference in self.knowledge.infer():
            self._to_open |= inference.conclusion.known_safes
            self._to_flag |= inference.conclusion.known_mines
        self._to_open = {cell for cell in self._to_open if position.number(cell) is None}
        self._to_flag = {cell for cell in self._to_flag if not _is_flagged(position, cell)}
        self._last = position

    def flags(self) -> list[Move]:
        """Return a flag for each proven mine that has none."""
        return [Move.flag(cell, reason=self._why(cell)) for cell in sorted(self._to_flag)]

    def safe_moves(self) -> list[Move]:
        """Return a reveal for each hidden cell that is proven safe."""
        return [Move.reveal(cell, reason=self._why(cell), risk=0) for cell in sorted(self._to_open)]

    def density(self) -> float:
        """Return the share of mines among the unknown cells."""
        unknown = len(self.knowledge.unknown)
        return (self.knowledge.mines_left or 0) / unknown if unknown else 1.0

    def rough_risks(self) -> dict[Cell, float]:
        """Return, for each cell in a sentence, the highest share of mines that one gives it.

        The highest, because one crowded sentence makes a cell dangerous whatever the others say.
        """
        risks: dict[Cell, float] = {}
        for sentence in self.knowledge.sentences:
            share = sentence.count / len(sentence.cells)
            for cell in sentence.cells:
                risks[cell] = max(share, risks.get(cell, 0))
        return risks

    def _take_in(self, position: Position, changed: list[Cell]) -> None:
        opened = [cell for cell in changed if position.number(cell) is not None]
        self.knowledge.mark_safe(*opened)
        for cell in opened:
            self.knowledge.add(Sentence.from_clue(position, cell))
        for cell in changed:  # Someone may have taken the flag off a proven mine.
            if (proof := self.knowledge.explain(cell)) and proof.conclusion.known_mines:
                self._to_flag.add(cell)

    def _why(self, cell: Cell) -> str:
        proof = self.knowledge.explain(cell)
        assert proof is not None
        clues = ", ".join(map(str, sorted(proof.clues)))
        return f"{proof.rule}, from {clues}" if clues else proof.rule


def corner_start(position: Position) -> list[Move]:
    """Return the first move of a game, in a corner, where a zero is likeliest. Later, none."""
    if position.started:
        return []
    rules, corner = position.rules, (0, 0)
    risk = 0 if rules.protected(corner) else rules.mines / (rules.rows * rules.cols)
    return [Move.reveal(corner, reason="start in a corner", risk=risk)]


def unflagging(position: Position, reveals: Iterable[Move]) -> list[Move]:
    """Return the reveals, after an unflag for each flag that is in their way."""
    reveals = list(reveals)
    blocked = [move for move in reveals if _is_flagged(position, move.cell)]
    return [Move.unflag(move.cell, reason="to open it") for move in blocked] + reveals


def _is_flagged(position: Position, cell: Cell) -> bool:
    # Unlike `cell in position.flags`, this does not scan the board.
    return position._view[position._grid.index(cell)] == FLAG


def _changes(before: Position, after: Position) -> list[Cell] | None:
    """Return the cells that look different, or None if playing on could not have done that."""
    if before.rules != after.rules:
        return None
    changed = [after._grid.cells[index] for index in _differences(before._view, after._view)]
    return changed if all(before.number(cell) is None for cell in changed) else None


def _differences(old: bytes, new: bytes) -> Iterator[int]:
    """Yield the indexes at which two views differ, with no Python loop over the rest."""
    unequal = int.from_bytes(old, "little") ^ int.from_bytes(new, "little")
    marks = unequal.to_bytes(len(new), "little").translate(_IS_NOT_ZERO)
    index = -1
    while (index := marks.find(1, index + 1)) >= 0:
        yield index
