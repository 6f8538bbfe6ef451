"""The games that the network learns from. It plays them itself, and is told the mines after."""

import numpy as np
import torch
from torch import Tensor

from examples.supervised.network import MINE, best_guesses, block_sums, unknown_cells
from minesweeper import Rules
from minesweeper.env import HIDDEN_CHANNEL, MinesweeperVectorEnv

NEARLY_SURE = 0.03  # Cells this near to certain are settled together, so positions differ more.
# The share of the other cells beside a number that are settled at random. Without it the same
# undecided cells come up turn after turn, and the network fits their luck instead of their odds.
STIRRING = 0.15
FORGETTING = 0.03  # How often a game loses its marks, to teach reading a position from scratch.


class Games:
    """Games that never end in a loss: a move on a mine marks it, so endgames come up as well."""

    def __init__(self, count: int, rules: Rules, rng: np.random.Generator) -> None:
        self.rules, self._rng = rules, rng
        self._envs = MinesweeperVectorEnv(
            count, rules, codes=True, labels=True, max_masked=2**31, autoreset_mode="SameStep"
        )
        codes, info = self._envs.reset(seed=int(rng.integers(2**63)))
        self.codes, self.mines = torch.from_numpy(codes), torch.from_numpy(info["labels"])
        self.marks = torch.zeros_like(self.mines)
        self._open(torch.zeros_like(self.mines))

    def labels(self) -> Tensor:
        """Return the right answers, in the shape of the network's output."""
        crowding = block_sums(unknown_cells(self.codes, self.marks))
        clear = (block_sums(self.mines & ~self.marks) == 0) & (crowding > 1)
        return torch.stack([self.mines, clear], dim=1).float()

    def advance(self, chances: Tensor) -> None:
        """Settle the cells that the network is nearly sure of, its guess if stuck, and some more.

        The mines have no say in which cells are chosen, or the positions would give them away.
        """
        unknown = unknown_cells(self.codes, self.marks)
        safe = unknown & (chances[:, MINE] < NEARLY_SURE)
        chosen = safe | unknown & (chances[:, MINE] > 1 - NEARLY_SURE)
        stuck = ~safe.flatten(1).any(1)
        chosen.flatten(1)[stuck, best_guesses(chances, unknown)[stuck]] = True
        frontier = unknown & (block_sums(self.codes != HIDDEN_CHANNEL) > 0)
        chosen |= frontier & torch.from_numpy(self._rng.random(frontier.shape) < STIRRING)
        self.marks |= chosen & self.mines
        self.marks[torch.from_numpy(self._rng.random(len(chances)) < FORGETTING)] = False
        self._open(chosen & ~self.mines)

    def _open(self, cells: Tensor) -> None:
        """Open these cells, one a step in each game, and make the first click of any new game."""
        wanted = cells.flatten(1).numpy()
        while True:
            hidden = self.codes.flatten(1).numpy() == HIDDEN_CHANNEL
            wanted &= hidden
            is_new = hidden.all(1)
            if not (wanted.any() or is_new.any()):
                return
            # A game with nothing to open waits, by choosing a cell that is open already.
            actions = np.where(wanted.any(1), wanted.argmax(1), hidden.argmin(1))
            actions[is_new] = self._rng.integers(hidden.shape[1], size=is_new.sum())
            codes, _, won, _, info = self._envs.step(actions)
            self.codes, self.mines = torch.from_numpy(codes), torch.from_numpy(info["labels"])
            wanted[won] = self.marks.numpy()[won] = False
