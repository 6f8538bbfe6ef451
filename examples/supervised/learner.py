"""Supervised learning. After each look at a position, the network is told where the mines are."""

from collections.abc import Iterator

import attrs
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from examples.learning.learner import Learner, RunSettings
from examples.supervised.agent import Agent
from examples.supervised.games import Games
from examples.supervised.muon import Muon
from examples.supervised.network import CLEAR, MINE, MineNetwork, unknown_cells
from minesweeper import EXPERT

BATCHES = 8  # Of games in play, so that two positions of one game are learnt some way apart.
BATCH_SIZE, EXPERT_BATCH_SIZE = 64, 16  # These cost about the same.
# The share of the run with no Expert games. Small boards teach faster, but they lack long
# straight fronts, which a network that has never met them misreads.
SMALL_ONLY = 0.7
MUON_RATE, ADAM_RATE = 0.006, 0.002  # The peaks of the learning rates.
CLEAR_WEIGHT = 0.3  # Of the second output in the loss. It only settles close guesses.
TYPICAL_UNKNOWNS = 50  # A fixed divisor for the loss, so that every cell counts the same.


@attrs.frozen(kw_only=True)
class Settings(RunSettings):
    """The default board is as crowded as Expert, and under a third of its size."""

    steps: int = 1_120_000
    seed: int = 0
    rows: int = 12
    cols: int = 12
    mines: int = 30

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not self.mines:
            raise ValueError("--mines is at least 1, or the first click wins every game")


class SupervisedLearner(Learner[Settings]):
    """Train a network to say where the mines are, on its own games."""

    name, level, round_steps = "supervised", "Intermediate", 112_000
    saved_parts = ("network", "muon", "adam")
    settings_type = Settings
    network: MineNetwork

    def __init__(self, settings: Settings, device: str = "cpu") -> None:
        super().__init__(settings, device)
        torch.manual_seed(settings.seed)
        self.network = MineNetwork().to(device)
        inner = [weight for weight in self.network.blocks.parameters() if weight.ndim > 1]
        others = [weight for weight in self.network.parameters() if weight not in set(inner)]
        self.muon = Muon(inner)
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.99), fused=True)

    def agent(self) -> Agent:
        """Return a strategy that plays by the network as it is now."""
        return Agent(self.network)

    def lessons(self, rng: np.random.Generator) -> Iterator[None]:
        """Learn from small games, and towards the end of the run from Expert ones in turn."""
        small = Games(BATCHES * BATCH_SIZE, self.settings.rules, rng)
        while self.steps < SMALL_ONLY * self.settings.steps:
            yield from self._take_a_turn(small)
        expert = Games(BATCHES * EXPERT_BATCH_SIZE, EXPERT, rng)
        while True:
            yield from self._take_a_turn(small)
            yield from self._take_a_turn(expert)

    def _take_a_turn(self, games: Games) -> Iterator[None]:
        """Learn from each game's position once, and play on by the same look at it."""
        chances = []
        columns = [column.to(self.device) for column in (games.codes, games.marks, games.labels())]
        for codes, marks, labels in zip(*(part.chunk(BATCHES) for part in columns), strict=True):
            self.steps += len(codes)
            chances.append(self._learn(codes, marks, games.rules.mines, labels))
            yield
        games.advance(torch.cat(chances).cpu())

    def _learn(self, codes: Tensor, marks: Tensor, mines: int, labels: Tensor) -> Tensor:
        """Move the network towards the labels, and return the chances that it gave before."""
        logits: Tensor = self.network(codes, marks, mines)
        errors = binary_cross_entropy_with_logits(logits, labels, reduction="none")
        errors = (errors[:, MINE] + CLEAR_WEIGHT * errors[:, CLEAR]) * unknown_cells(codes, marks)
        self.network.zero_grad()
        torch.autograd.backward(errors.sum() / (BATCH_SIZE * TYPICAL_UNKNOWNS))
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1)
        for optimizer, peak in ((self.muon, MUON_RATE), (self.adam, ADAM_RATE)):
            optimizer.param_groups[0]["lr"] = peak * self.pace()
            optimizer.step()
        return logits.detach().sigmoid()
