"""Any ``ask(prompt) -> str``, such as a language model, as a strategy whose moves are graded."""

from collections import Counter
from collections.abc import Callable
from random import Random

from minesweeper import Move, Position, Report, Verdict, review
from minesweeper.formats import parse_move
from minesweeper.render import to_text

PROMPT = """This is Minesweeper, with {mines} mines. # is hidden, . is empty and F is a flag.
A digit counts the mines around it. Rows and columns are numbered from 0.

{board}

Choose a hidden cell that is safe. End with one line of the form "Move: reveal (row, column)"."""


class TextAgent:
    """A strategy that describes the position in words, and reads one move from the reply."""

    def __init__(self, ask: Callable[[str], str], name: str) -> None:
        self.ask = ask
        # A remote model cannot be inspected, so say who plays. Stored games belong to this text.
        self.identity = f"{name}: {PROMPT}"

    def __call__(self, position: Position, rng: Random, /) -> list[Move]:
        """Ask for a move. A reply that holds none raises, which a benchmark may retry."""
        reply = self.ask(PROMPT.format(mines=position.rules.mines, board=to_text(position)))
        move = parse_move(reply)
        return [Move(move.action, move.cell, reason=reply)]


def verdicts(report: Report, name: str) -> Counter[Verdict]:
    """Grade every move of a recorded benchmark by the exact odds, without asking again."""
    reviews = (review(report.replay(name, number)) for number in range(report.games))
    return Counter(move.verdict for result in reviews for move in result.moves)
