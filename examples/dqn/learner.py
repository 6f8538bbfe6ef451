"""Deep Q-learning. The learner sees observations and rewards, and nothing else."""

import copy
from collections.abc import Iterator

import attrs
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from examples.dqn.agent import Agent, QNetwork
from examples.dqn.replay import ReplayBuffer, Transitions
from examples.learning.learner import Learner, RunSettings
from minesweeper.env import HIDDEN_CHANNEL, MinesweeperVectorEnv, Rewards

GAMES_AT_ONCE = 32  # Each makes one step between updates of the network.
BATCH_SIZE = 64
REPLAY_CAPACITY = 100_000
TARGET_STEPS = 3_200  # The target network is refreshed this often.
EXPLORING_STEPS = 3_200  # Epsilon falls from 1 to its floor over these.
LEAST_EPSILON = 0.03  # A random move often ends the game, so more would starve the endgame.
LEARNING_RATE = 0.0025  # The peak.


@attrs.frozen(kw_only=True)
class Settings(RunSettings):
    """The default board is more crowded than Intermediate, since hard moves teach the most."""

    steps: int = 640_000
    seed: int = 0
    rows: int = 10
    cols: int = 10
    mines: int = 19
    discount: float = 0.1

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not 0 <= self.discount < 1:
            raise ValueError(f"--discount is from 0 to below 1, not {self.discount}")

    @property
    def rewards(self) -> Rewards:
        """Rewards under which a mine is worth 0, and play that never meets one is worth 1."""
        return Rewards(win=1, loss=0, safe=1 - self.discount)


def explore(logits: Tensor, epsilon: float, rng: np.random.Generator) -> Tensor:
    """Return each board's best action or, with chance epsilon, any of its hidden cells."""
    lots = torch.from_numpy(rng.random(logits.shape)).masked_fill(logits.isneginf(), -1)
    at_random = torch.from_numpy(rng.random(len(logits)) < epsilon)
    return torch.where(at_random, lots.argmax(1), logits.argmax(1))


class QLearner(Learner[Settings]):
    """Train a network to rate moves, by deep Q-learning from rewards alone."""

    name, level, round_steps = "dqn", "Beginner", 32_000
    saved_parts = ("network", "target", "optimizer", "replay")
    settings_type = Settings
    network: QNetwork

    def __init__(self, settings: Settings, device: str = "cpu") -> None:
        super().__init__(settings, device)
        self.replay = ReplayBuffer(REPLAY_CAPACITY, settings.rows, settings.cols)
        torch.manual_seed(settings.seed)
        self.network = QNetwork().to(device)
        self.target = copy.deepcopy(self.network)
        self.optimizer = torch.optim.AdamW(self.network.parameters(), fused=True)

    def agent(self) -> Agent:
        """Return a strategy that plays by the network as it is now."""
        return Agent(self.network)

    def lessons(self, rng: np.random.Generator) -> Iterator[None]:
        """Make a step in each game, and then learn from a batch of remembered steps."""
        envs = MinesweeperVectorEnv(
            GAMES_AT_ONCE,
            self.settings.rules,
            rewards=self.settings.rewards,
            codes=True,
            autoreset_mode="SameStep",
        )
        boards = torch.from_numpy(envs.reset(seed=int(rng.integers(2**63)))[0])
        while True:
            boards = self._play(envs, boards, rng)
            self.steps += GAMES_AT_ONCE
            if self.replay:
                self._learn(rng)
            if self.steps % TARGET_STEPS < GAMES_AT_ONCE:
                self.target.load_state_dict(self.network.state_dict())
            yield

    @torch.no_grad()
    def _play(self, envs: MinesweeperVectorEnv, before: Tensor, rng: np.random.Generator) -> Tensor:
        """Make and remember one step in each game, and return what to act on next."""
        logits = self.network(before.to(self.device)).cpu()
        actions = explore(logits, max(LEAST_EPSILON, 1 - self.steps / EXPLORING_STEPS), rng)
        # Play obeys the mask, so no episode is ever truncated. After a game's end comes a new
        # board, which no target reads.
        after, rewards, ended = map(torch.from_numpy, envs.step(actions.numpy())[:3])
        batch = Transitions(before, actions, rewards.float(), after, ended)
        # Until a step is replayed, its error is judged by whether it paid: this saves a pass.
        values = logits.gather(1, actions[:, None])[:, 0].sigmoid()
        errors = (batch.rewards > 0).float() - values
        # The first click is protected. Remembering it would teach that a cell with no number in
        # sight is safe, and on a board larger than the network's view that is fatal.
        later = (before != HIDDEN_CHANNEL).flatten(1).any(1)
        self.replay.add(Transitions(*(field[later] for field in batch)), errors[later])
        return after

    def _learn(self, rng: np.random.Generator) -> None:
        """Move the values of a replayed batch towards their targets."""
        drawn, slots, weights = self.replay.sample(BATCH_SIZE, rng)
        batch = Transitions(*(field.to(self.device) for field in drawn))
        targets = self.targets(batch)
        logits = self.network(batch.before).gather(1, batch.actions[:, None])[:, 0]
        self.replay.prioritize(slots, errors=(targets - logits.detach().sigmoid()).cpu())
        self.optimizer.zero_grad()
        loss = binary_cross_entropy_with_logits(logits, targets, weights.to(self.device))
        torch.autograd.backward(loss)
        self.optimizer.param_groups[0]["lr"] = LEARNING_RATE * self.pace()
        self.optimizer.step()

    @torch.no_grad()
    def targets(self, batch: Transitions) -> Tensor:
        """Return each step's reward, plus the discounted value of the best move after it."""
        best_next: Tensor = self.target(batch.after).amax(1).sigmoid()
        return batch.rewards + self.settings.discount * best_next * ~batch.terminated
