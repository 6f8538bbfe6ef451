"""What the window tells the player: words, and the cells that they are about."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from minesweeper import Action, Cell, Hint, HintKind, Move
from minesweeper.render import percent

DONE = {
    Action.REVEAL: "opened",
    Action.FLAG: "flagged",
    Action.UNFLAG: "took the flag off",
    Action.CHORD: "chorded on",
}


class Ring(Enum):
    """Why a cell is marked. The value is its entry in the legend."""

    CLUE = "clue"
    MINE = "mine"
    SAFE = "safe"
    GUESS = "guess"
    WRONG_FLAG = "wrong flag"
    UNDECIDED = "undecided"
    PLAYED = "the agent's move"


class Offer(NamedTuple):
    """Something that the player may accept, and the labels for yes and no."""

    accept: Callable[[], None]
    yes: str
    no: str


@dataclass(frozen=True)
class Note:
    """One message. It stays until the next."""

    text: str = ""
    title: str = ""
    rings: Mapping[Ring, Collection[Cell]] = field(default_factory=dict)
    offer: Offer | None = None
    sheet: str = ""
    """A table of text, to show in place of the board."""
    hint: Hint | None = None
    """The hint that it tells."""
    step: int = 0
    """The step of the hint's proof that it shows, from 1, or 0 for the whole hint."""

    @property
    def has_steps(self) -> bool:
        """Whether it tells a hint that can be taken a step at a time."""
        return self.hint is not None and len(self.hint.steps) > 1


WELCOME = Note(
    "Left click opens, and right click flags. A left or middle click on a number chords."
)


def is_guess(move: Move) -> bool:
    """Whether an agent took a chance with this move."""
    return bool(move.risk) or (move.at_random and move.risk is None)


def about_move(agent: str, move: Move) -> Note:
    """Say what an agent did, and why."""
    text = f"The {agent} agent {DONE[move.action]} {move.cell}"
    if is_guess(move):
        text += " at random" if move.at_random else " as a guess"
    if move.risk:
        text += f", with a risk of {percent(move.risk)}"
    if move.reason:
        text += f": {move.reason.removesuffix('.')}"
    return Note(f"{text}.", rings={Ring.PLAYED: [move.cell]})


def about_hint(advice: Hint) -> Note:
    """Give a whole hint, with its clues, the mines that it relies on and its move."""
    if advice.kind is HintKind.WRONG_FLAG:
        target = Ring.WRONG_FLAG
    else:
        target = Ring.GUESS if advice.risk else Ring.SAFE
    rings = {Ring.CLUE: advice.clues, Ring.MINE: advice.mines, target: {advice.move.cell}}
    return Note(advice.text, f"Hint: {advice.kind}", rings, hint=advice)


def about_step(advice: Hint, number: int) -> Note:
    """Give one step of a hint's proof, counted from 1. After the last comes the whole again."""
    if number > len(advice.steps):
        return about_hint(advice)
    step = advice.steps[number - 1]
    finding = {0: Ring.SAFE, len(step.cells): Ring.MINE}.get(step.count, Ring.UNDECIDED)
    rings = {Ring.CLUE: step.clues, finding: step.cells}
    return Note(step.text, f"Step {number} of {len(advice.steps)}", rings, hint=advice, step=number)
