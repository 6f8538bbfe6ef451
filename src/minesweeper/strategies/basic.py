"""The ``basic`` agent."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from minesweeper.core.move import Move
from minesweeper.core.position import Position, Status
from minesweeper.logic.inference import all_mines, all_safe
from minesweeper.strategies.notes import Notes, corner_start, unflagging


class Basic:
    """Plays as a beginner is taught: it starts in a corner and reads one number at a time.

    When stuck, it guesses a cell that touches the fewest numbers. It flags the mines it proves.
    """

    def __init__(self) -> None:
        self._notes = Notes([all_safe, all_mines])

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Open what a single number shows to be safe, or else guess far from the numbers."""
        if position.status is not Status.PLAYING:
            return []
        notes = self._notes
        notes.read(position)
        reveals = corner_start(position) or notes.safe_moves() or _guess(notes, position, rng)
        return notes.flags() + unflagging(position, reveals)

    def fresh(self) -> "Basic":
        """Return an agent with no memory of earlier games."""
        return type(self)()

    def __repr__(self) -> str:
        return "Basic()"


def _guess(notes: Notes, position: Position, rng: Random) -> list[Move]:
    rules = position.rules
    numbers = Counter(near for clue, _ in position.clues() for near in rules.neighbors(clue))
    unknown = notes.knowledge.unknown
    fewest = min(numbers[cell] for cell in unknown)
    cell = rng.choice(sorted(cell for cell in unknown if numbers[cell] == fewest))
    risk = notes.rough_risks().get(cell, notes.density())
    return [Move.reveal(cell, reason="touches the fewest numbers", risk=risk, at_random=True)]
