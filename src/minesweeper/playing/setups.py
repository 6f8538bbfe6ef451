"""The games on which :func:`check_strategy` tries a strategy."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random

import attrs

from minesweeper.analysis.odds import analyze
from minesweeper.core.game import Game
from minesweeper.core.grid import Cell
from minesweeper.core.position import Status
from minesweeper.core.rules import BEGINNER, FirstClick, Rules

# Square, wide and tall, to catch swapped rows and columns; then a strip, and the two extremes.
SMALL_BOARDS = (
    BEGINNER,
    Rules(rows=4, cols=9, mines=6, first_click=FirstClick.SAFE),
    Rules(rows=8, cols=3, mines=4, first_click=FirstClick.UNPROTECTED),
    Rules(rows=1, cols=7, mines=2, first_click=FirstClick.SAFE),
    Rules(rows=3, cols=3, mines=8, first_click=FirstClick.SAFE),
    Rules(rows=2, cols=2, mines=0),
)
# Past Beginner, then wider and taller than Expert, to catch a size that is written into a strategy.
OTHER_BOARDS = (
    Rules(rows=12, cols=12, mines=20),
    Rules(rows=4, cols=33, mines=14),
    Rules(rows=33, cols=4, mines=14, first_click=FirstClick.SAFE),
    Rules(rows=7, cols=1, mines=2, first_click=FirstClick.UNPROTECTED),
    Rules(rows=1, cols=1, mines=0),
)
FLAGGED_BOARDS = (
    Rules(rows=6, cols=7, mines=7),
    Rules(rows=5, cols=4, mines=4, first_click=FirstClick.SAFE),
)


@attrs.frozen
class Setup:
    """A game as it is handed to the strategy: new, or after a person's reveals and then flags."""

    rules: Rules
    seed: int
    reveals: Sequence[Cell] = ()
    flags: Sequence[Cell] = ()

    def game(self) -> Game:
        """Return the game, afresh."""
        game = Game(self.rules, seed=self.seed)
        for cell in self.reveals:
            game.reveal(cell)
        for cell in self.flags:
            game.flag(cell)
        return game

    def code(self) -> str:
        """Return Python that has ``strategy`` play the game."""
        new = f"Game({self.rules!r}, seed={self.seed})"
        steps = [
            f"for cell in {list(cells)}: game.{action}(cell)"
            for action, cells in (("reveal", self.reveals), ("flag", self.flags))
            if cells
        ]
        if not steps:
            return f"play({new}, strategy)"
        return "\n".join(["", f"game = {new}", *steps, "play(game, strategy)"])


def new_games(boards: Sequence[Rules], count: int) -> list[Setup]:
    """Return games that take turns on these boards."""
    return [Setup(rules, seed) for seed, rules in enumerate(islice(cycle(boards), count))]


def rightly_flagged(setup: Setup) -> Iterator[Setup]:
    """Yield a new game once it is under way, with flags on half of the mines and on all."""
    if begun := _begun(setup):
        setup, mines, _ = begun
        for flags in (mines[::2], mines):
            yield attrs.evolve(setup, flags=flags)


def wrongly_flagged(setup: Setup) -> Iterator[Setup]:
    """Yield a new game with each kind of wrong flag.

    One hidden cell is always left bare, so that a search for such a cell ends.
    """
    if begun := _begun(setup):
        under_way, mines, safes = begun
        proven = analyze(under_way.game().position).safes
        for flags in (
            [cell for cell in safes if cell in proven][:1],  # A slip, which the numbers give away.
            [cell for cell in safes if cell not in proven][::2],  # Hunches, which they do not.
            safes + mines[1:] if mines else [],  # More flags than mines.
        ):
            if flags:
                yield attrs.evolve(under_way, flags=flags)
    yield attrs.evolve(setup, flags=setup.rules.cells()[:-1])  # Before the first click.


def _begun(setup: Setup) -> tuple[Setup, list[Cell], list[Cell]] | None:
    """Make a few lucky reveals, and add the mines and hidden safe cells. None if the game ends."""
    game, rng = setup.game(), Random(setup.seed)
    safes = setup.rules.cells()
    for _ in range(1 + setup.seed % 3):
        if game.reveal(rng.choice(safes)).status is not Status.PLAYING:
            return None
        assert game.board is not None
        mines = game.board.mines
        safes = sorted(game.position.hidden - mines)
    return attrs.evolve(setup, reveals=[move.cell for move in game.history]), sorted(mines), safes
