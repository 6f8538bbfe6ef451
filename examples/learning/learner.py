"""What a way of learning must offer, so that one command can run, save and resume it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Generic, TypeVar

import attrs
import numpy as np

from examples.learning.network import Network
from minesweeper import Rules, Strategy

MOST_CELLS = 2_500  # A replay buffer takes two bytes a cell for each step: 500 MB at this size.
WARMUP_STEPS = 1_000


@attrs.frozen(kw_only=True)
class RunSettings:
    """All that decides a run. Each example gives these their defaults, and may add to them."""

    steps: int
    seed: int
    rows: int
    cols: int
    mines: int

    def __attrs_post_init__(self) -> None:
        if self.steps < 1:
            raise ValueError(f"--steps is at least 1, not {self.steps}")
        if not 0 <= self.seed < 2**64:
            raise ValueError(f"--seed is from 0 to below 2**64, not {self.seed}")
        if self.rules.rows * self.rules.cols > MOST_CELLS:
            raise ValueError(
                f"train on at most {MOST_CELLS:,} cells: the network then plays any size"
            )

    @property
    def rules(self) -> Rules:
        """The rules of the training games."""
        return Rules(rows=self.rows, cols=self.cols, mines=self.mines)


SettingsType = TypeVar("SettingsType", bound=RunSettings)


class Learner(ABC, Generic[SettingsType]):
    """A network in training."""

    name: ClassVar[str]
    """The example's folder."""
    level: ClassVar[str]
    """The level that the curve is measured on."""
    round_steps: ClassVar[int]
    """The network is measured and saved this often."""
    saved_parts: ClassVar[tuple[str, ...]]
    """The attributes whose state a checkpoint holds."""
    settings_type: type[SettingsType]
    network: Network

    def __init__(self, settings: SettingsType, device: str = "cpu") -> None:
        self.settings, self.device = settings, device
        self.steps = 0

    @abstractmethod
    def agent(self) -> Strategy:
        """Return a strategy that plays by the network as it is now."""

    @abstractmethod
    def lessons(self, rng: np.random.Generator) -> Iterator[None]:
        """Start new games and learn from them for ever, yielding whenever ``steps`` has grown."""

    def train_until(self, steps: int, progress: Callable[[int], object] = lambda _: None) -> None:
        """Play and learn until this many steps are made in all, telling ``progress`` the count.

        A call starts new games, and draws all its chance from the seed and the steps so far. So a
        run that resumes between two calls goes on exactly as if it had never stopped.
        """
        lessons = self.lessons(np.random.default_rng([self.settings.seed, self.steps]))
        while self.steps < steps:
            next(lessons)
            progress(self.steps)

    def pace(self) -> float:
        """Return the learning rate as a share of its peak. It falls over the run's second half."""
        left = 1 - self.steps / self.settings.steps
        return max(0, min(1, self.steps / WARMUP_STEPS, 2 * left))

    def state_dict(self) -> dict[str, Any]:
        """Return all that a checkpoint needs, besides the settings."""
        parts = {name: getattr(self, name).state_dict() for name in self.saved_parts}
        return parts | {"steps": self.steps}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Go on from a checkpoint."""
        self.steps = state["steps"]
        for name in self.saved_parts:
            getattr(self, name).load_state_dict(state[name])
