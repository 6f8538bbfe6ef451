"""The ``knowledge`` agent."""

from collections.abc import Iterable, Sequence
from random import Random

from minesweeper.core.move import Move
from minesweeper.core.position import Position, Status
from minesweeper.logic.inference import INFERENCE_RULES, InferenceRule
from minesweeper.strategies.notes import Notes, corner_start, unflagging


class Knowledge:
    """Plays by a :class:`KnowledgeBase`, which it updates move by move.

    It starts in a corner and flags the mines that it proves. The risk that it gives for a guess is
    a rough one, read off the sentences: :func:`analyze` has the exact odds.

    Args:
        inference_rules: The rules to reason by, simplest first. By default, all that ship.
    """

    def __init__(self, inference_rules: Iterable[InferenceRule] = INFERENCE_RULES) -> None:
        self._notes = Notes(inference_rules)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Prefer a safe move, then a calculated one, then a random one."""
        if position.status is not Status.PLAYING:
            return []
        notes = self._notes
        notes.read(position)
        reveals = (
            corner_start(position)
            or notes.safe_moves()
            or _calculated_move(notes, position)
            or _random_move(notes, rng)
        )
        return notes.flags() + unflagging(position, reveals)

    def fresh(self) -> "Knowledge":
        """Return an agent with the same rules and no memory of earlier games."""
        return type(self)(self._notes.inference_rules)

    def __repr__(self) -> str:
        rules = self._notes.inference_rules
        names = ", ".join(getattr(rule, "__name__", repr(rule)) for rule in rules)
        return "Knowledge()" if rules == INFERENCE_RULES else f"Knowledge([{names}])"


def _calculated_move(notes: Notes, position: Position) -> list[Move]:
    """Return the least risky cell, or nothing if that could be any cell outside the sentences."""
    rules, unknown = position.rules, notes.knowledge.unknown
    in_sentences, density = notes.rough_risks(), notes.density()
    corners = {(row, col) for row in (0, rules.rows - 1) for col in (0, rules.cols - 1)}
    risks = dict.fromkeys(unknown & corners, density) | in_sentences
    if not risks:
        return []
    # Among equals, the fewer unknown neighbours, the likelier that its number settles them.
    cell = min(risks, key=lambda c: (risks[c], len(unknown & set(rules.neighbors(c))), c))
    if risks[cell] > density and len(unknown) > len(in_sentences):
        return []
    reason = "the lowest risk in the sentences" if cell in in_sentences else "a free corner"
    return [Move.reveal(cell, reason=reason, risk=risks[cell])]


def _random_move(notes: Notes, rng: Random) -> list[Move]:
    cell = rng.choice(sorted(notes.knowledge.unknown - notes.rough_risks().keys()))
    return [Move.reveal(cell, reason="in no sentence", risk=notes.density(), at_random=True)]
