"""A Gymnasium environment. Importing this registers it as ``Minesweeper-v0``."""

from minesweeper.helpers.extras import require

require("gymnasium", extra="rl")  # First, so that a missing extra is reported by its name.

import gymnasium  # noqa: E402

from minesweeper.env.environment import MinesweeperEnv, Rewards  # noqa: E402
from minesweeper.env.observation import CHANNELS, HIDDEN_CHANNEL, encode  # noqa: E402

__all__ = ["CHANNELS", "HIDDEN_CHANNEL", "MinesweeperEnv", "Rewards", "encode"]

gymnasium.register("Minesweeper-v0", entry_point="minesweeper.env:MinesweeperEnv")
