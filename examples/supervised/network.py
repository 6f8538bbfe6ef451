"""The network that says where the mines are, and what it is shown."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from examples.learning.network import Network
from minesweeper.env import HIDDEN_CHANNEL

MINE, CLEAR = 0, 1  # The outputs: a cell holds a mine; it and its unknown neighbours hold none.
LEVELS = 5  # A count from 0 to 3 has a plane of its own, and higher ones share the last.
CLEAR_BONUS = 0.1  # The risk that a guess may add for the certainty of opening more cells.


class MineNetwork(Network):
    """Rates the unknown cells: those that are hidden, and not yet marked as mines.

    Marks are the network's own earlier findings. They are taken off the numbers and the mine
    count, as a player does with flags, so a long chain of reasoning goes on where it stopped.
    """

    def __init__(self) -> None:
        super().__init__(inputs=2 * LEVELS + 6, outputs=2, blocks=5, overview=True)

    def forward(self, codes: Tensor, marks: Tensor, mines: int) -> Tensor:
        """Return logits shaped (batch, 2, rows, cols), for boards shaped (batch, rows, cols)."""
        unknown = unknown_cells(codes, marks)
        return self.rate(planes(codes, marks, mines), unknown)


def unknown_cells(codes: Tensor, marks: Tensor) -> Tensor:
    """Return which cells are hidden and unmarked."""
    return (codes == HIDDEN_CHANNEL) & ~marks


def block_sums(cells: Tensor) -> Tensor:
    """Return how many of these cells lie in each cell's 3x3 block."""
    walled = pad(cells.float(), (1, 1, 1, 1))
    across = walled[:, :, :-2] + walled[:, :, 1:-1] + walled[:, :, 2:]
    return across[:, :-2] + across[:, 1:-1] + across[:, 2:]


def planes(codes: Tensor, marks: Tensor, mines: int) -> Tensor:
    """Return the network's input, shaped (batch, planes, rows, cols).

    What is settled is all zeros, like the outside of the board. So the end of an Expert game
    looks just like the end of a small one, and small ones are cheaper to learn from.
    """
    unknown = unknown_cells(codes, marks)
    crowding = block_sums(unknown)
    is_clue = (codes != HIDDEN_CHANNEL) & (crowding > 0)
    mines_near = codes - block_sums(marks)
    safes_near = crowding - mines_near
    of_a_clue = [
        *(mines_near.clamp(0, LEVELS - 1) == level for level in range(LEVELS)),
        *(safes_near.clamp(0, LEVELS - 1) == level for level in range(LEVELS)),
        2 * mines_near / crowding.clamp(min=1),
    ]
    cells_left = unknown.sum((1, 2), keepdim=True).clamp(min=1)
    mines_left = (mines - marks.sum((1, 2), keepdim=True)).clamp(min=0)
    of_an_unknown = [
        unknown,
        crowding / 4 - 1,
        5 * mines_left / cells_left - 1,  # About 0 at Expert's density.
        3 / cells_left.sqrt(),
        3 / (1 + mines_left),
    ]
    layers = [(plane * is_clue).float() for plane in of_a_clue]
    layers += [(plane * unknown).float() for plane in of_an_unknown]
    return torch.stack(layers, dim=1)


def best_guesses(chances: Tensor, unknown: Tensor) -> Tensor:
    """Return each board's best action: safe, and likely to open more cells."""
    worth = CLEAR_BONUS * chances[:, CLEAR] - chances[:, MINE]
    return worth.masked_fill(~unknown, -torch.inf).flatten(1).argmax(1)
