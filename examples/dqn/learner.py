"""Deep Q-learning. The learner sees observations and rewards, and nothing else."""

import copy
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np
import torch
from attrs.validators import ge, lt
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from examples.dqn.agent import QNetwork
from examples.dqn.replay import ReplayBuffer, Transitions
from minesweeper import Rules
from minesweeper.env import HIDDEN_CHANNEL, MinesweeperEnv, Rewards

GAMES_AT_ONCE = 32  # Each makes one step between updates of the network.
BATCH_SIZE = 64
REPLAY_CAPACITY = 100_000
MOST_CELLS = 2_500  # The replay buffer takes two bytes a cell for each step: 500 MB at this size.
TARGET_STEPS = 3_200  # The target network is refreshed this often.
EXPLORING_STEPS = 3_200  # Epsilon falls from 1 to its floor over these.
LEAST_EPSILON = 0.03  # A random move often ends the game, so more would starve the endgame.
WARMUP_STEPS = 1_000
LEARNING_RATE = 0.0025  # The peak. It falls to zero over the second half of the run.


@attrs.frozen(kw_only=True)
class Settings:
    """All that decides a run. The default board is crowded, since hard moves teach the most."""

    steps: int = attrs.field(default=80_000, validator=ge(1))
    seed: int = attrs.field(default=0, validator=[ge(0), lt(2**64)])
    rows: int = 9
    cols: int = 9
    mines: int = 14
    discount: float = attrs.field(default=0.1, validator=[ge(0), lt(1)])

    def __attrs_post_init__(self) -> None:
        if self.rules.rows * self.rules.cols > MOST_CELLS:
            raise ValueError(
                f"train on at most {MOST_CELLS:,} cells: the network then plays any size"
            )

    @property
    def rules(self) -> Rules:
        """The rules of the training games."""
        return Rules(rows=self.rows, cols=self.cols, mines=self.mines)

    @property
    def rewards(self) -> Rewards:
        """Rewards under which a mine is worth 0, and play that never meets one is worth 1."""
        return Rewards(win=1, loss=0, safe=1 - self.discount)


def explore(logits: Tensor, epsilon: float, rng: np.random.Generator) -> Tensor:
    """Return each board's best action or, with chance epsilon, any of its hidden cells."""
    lots = torch.from_numpy(rng.random(logits.shape)).masked_fill(logits.isneginf(), -1)
    at_random = torch.from_numpy(rng.random(len(logits)) < epsilon)
    return torch.where(at_random, lots.argmax(1), logits.argmax(1))


def stack(observations: list[NDArray[np.float32]]) -> Tensor:
    """Return observations as one batch."""
    return torch.from_numpy(np.stack(observations))


class Learner:
    """A network, its slower copy, and the steps that it remembers."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.steps = 0
        self.replay = ReplayBuffer(REPLAY_CAPACITY, settings.rows, settings.cols)
        torch.manual_seed(settings.seed)
        self.network = QNetwork()
        self.target = copy.deepcopy(self.network)
        self.optimizer = torch.optim.AdamW(self.network.parameters(), fused=True)

    def train_until(self, steps: int, progress: Callable[[int], object] = lambda _: None) -> None:
        """Play and learn until this many steps are made in all, telling ``progress`` the count.

        A call starts new games, and draws all its chance from the seed and the steps so far. So a
        run that resumes between two calls goes on exactly as if it had never stopped.
        """
        settings = self.settings
        rng = np.random.default_rng([settings.seed, self.steps])
        envs = [
            MinesweeperEnv(settings.rules, rewards=settings.rewards) for _ in range(GAMES_AT_ONCE)
        ]
        observations = stack([env.reset(seed=int(rng.integers(2**63)))[0] for env in envs])
        while self.steps < steps:
            observations = self._play(envs, observations, rng)
            self.steps += len(envs)
            if self.replay:
                self._learn(rng)
            if self.steps % TARGET_STEPS < len(envs):
                self.target.load_state_dict(self.network.state_dict())
            progress(self.steps)

    @torch.no_grad()
    def _play(self, envs: list[MinesweeperEnv], before: Tensor, rng: np.random.Generator) -> Tensor:
        """Make and remember one step in each game, and return what to act on next."""
        logits = self.network(before)
        actions = explore(logits, max(LEAST_EPSILON, 1 - self.steps / EXPLORING_STEPS), rng)
        results = [env.step(action) for env, action in zip(envs, actions.tolist(), strict=True)]
        # Play obeys the mask, so no episode is ever truncated.
        after, rewards, ended, _, _ = map(list, zip(*results, strict=True))
        batch = Transitions(
            before, actions, torch.tensor(rewards), stack(after), torch.tensor(ended)
        )
        # Until a step is replayed, its error is judged by whether it paid: this saves a pass.
        values = logits.gather(1, actions[:, None])[:, 0].sigmoid()
        errors = (batch.rewards > 0).float() - values
        # The first click is protected. Remembering it would teach that a cell with no number in
        # sight is safe, and on a board larger than the network's view that is fatal.
        later = (before[:, HIDDEN_CHANNEL] == 0).flatten(1).any(1)
        self.replay.add(Transitions(*(field[later] for field in batch)), errors[later])
        games = zip(envs, after, ended, strict=True)
        return stack([env.reset()[0] if over else seen for env, seen, over in games])

    def _learn(self, rng: np.random.Generator) -> None:
        """Move the values of a replayed batch towards their targets."""
        batch, slots, weights = self.replay.sample(BATCH_SIZE, rng)
        targets = self.targets(batch)
        logits = self.network(batch.before).gather(1, batch.actions[:, None])[:, 0]
        self.replay.prioritize(slots, errors=targets - logits.detach().sigmoid())
        self.optimizer.zero_grad()
        torch.autograd.backward(binary_cross_entropy_with_logits(logits, targets, weights))
        share = min(1, self.steps / WARMUP_STEPS, 2 * (1 - self.steps / self.settings.steps))
        self.optimizer.param_groups[0]["lr"] = LEARNING_RATE * max(0, share)
        self.optimizer.step()

    @torch.no_grad()
    def targets(self, batch: Transitions) -> Tensor:
        """Return each step's reward, plus the discounted value of the best move after it."""
        best_next: Tensor = self.target(batch.after).amax(1).sigmoid()
        return batch.rewards + self.settings.discount * best_next * ~batch.terminated

    def state_dict(self) -> dict[str, Any]:
        """Return all that a checkpoint needs, besides the settings."""
        parts = {name: part.state_dict() for name, part in self._parts().items()}
        return parts | {"steps": self.steps}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Go on from a checkpoint."""
        self.steps = state["steps"]
        for name, part in self._parts().items():
            part.load_state_dict(state[name])

    def _parts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("network", "target", "optimizer", "replay")}
