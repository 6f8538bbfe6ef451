"""What the network makes of one position, look by look."""

import torch
from torch import Tensor

from examples.supervised.network import MINE, MineNetwork, best_guesses, unknown_cells
from minesweeper import Cell, Position
from minesweeper.env import HIDDEN_CHANNEL, encode

# A chance this near to 0 or 1 is taken for certain. Nearer would cost more looks.
GLANCE_MARGIN, STUDY_MARGIN = 0.0002, 0.002
FLIPS = ((), (-1,), (-2,), (-1, -2))  # With a swap of rows and columns, the eight symmetries.


class Reading:
    """A position, the cells that the network has marked as mines, and its latest chances."""

    def __init__(
        self, network: MineNetwork, position: Position, earlier: "Reading | None" = None
    ) -> None:
        """Take a first look. The marks of an earlier position of the same game carry over."""
        self._network, self.rules = network, position.rules
        self.codes = network.tensor(encode(position, codes=True)[None])
        self.marks = torch.zeros_like(self.codes, dtype=torch.bool)
        if earlier and self._follows(earlier):
            self.marks = earlier.marks & (self.codes == HIDDEN_CHANNEL)
        self._glance()

    def think(self) -> None:
        """Look again for as long as that finds mines to mark. A safe cell ends the search.

        If none turns up, a guess is due, and that is worth the cost of studying the position.
        """
        while self._mark_mines() and not self.safe_cells():
            self._glance()
        if not self.safe_cells():
            self.study()

    def study(self) -> None:
        """Do as :meth:`think` does, but look from all eight sides, whose errors differ."""
        self._look_from_all_sides()
        while self._mark_mines() and not self.safe_cells():
            self._look_from_all_sides()

    def safe_cells(self) -> list[Cell]:
        """Return the cells that the network takes for safe."""
        safe = self._unknown() & (self._chances[:, MINE] < self._margin)
        return [(row, col) for _, row, col in safe.nonzero().tolist()]

    def best_guess(self) -> Cell:
        """Return the cell to try if none is safe."""
        return divmod(int(best_guesses(self._chances, self._unknown())), self.rules.cols)

    def risks(self) -> list[list[float]]:
        """Return the chance of a mine in each hidden cell, row by row."""
        return self._chances[0, MINE].masked_fill(self.marks[0], 1).tolist()

    def _follows(self, earlier: "Reading") -> bool:
        return self.rules == earlier.rules and bool(
            ((self.codes == earlier.codes) | (earlier.codes == HIDDEN_CHANNEL)).all()
        )

    def _unknown(self) -> Tensor:
        return unknown_cells(self.codes, self.marks)

    def _mark_mines(self) -> bool:
        """Mark the cells taken for mines, unless that makes too many. Return whether any is new."""
        marks = self.marks | self._unknown() & (self._chances[:, MINE] > 1 - self._margin)
        if not self.marks.sum() < marks.sum() <= self.rules.mines:
            return False
        self.marks = marks
        return True

    def _glance(self) -> None:
        self._chances: Tensor = self._network(self.codes, self.marks, self.rules.mines).sigmoid()
        self._margin = GLANCE_MARGIN

    def _look_from_all_sides(self) -> None:
        swapped = self._mean_over_flips(self.codes.mT, self.marks.mT).mT
        self._chances = (self._mean_over_flips(self.codes, self.marks) + swapped) / 2
        self._margin = STUDY_MARGIN

    def _mean_over_flips(self, codes: Tensor, marks: Tensor) -> Tensor:
        boards = [torch.cat([board.flip(axes) for axes in FLIPS]) for board in (codes, marks)]
        looks = self._network(*boards, self.rules.mines).sigmoid()
        restored = [look.flip(axes) for look, axes in zip(looks, FLIPS, strict=True)]
        return torch.stack(restored).mean(0, keepdim=True)
