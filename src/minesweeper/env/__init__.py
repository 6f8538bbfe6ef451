"""Gymnasium environments for one game and for many, registered as ``Minesweeper-v0``."""

from minesweeper.errors import require

require("gymnasium", extra="rl")  # First, so that a missing extra is reported by its name.

import gymnasium  # noqa: E402

from minesweeper.env.environment import (  # noqa: E402
    CHANNELS,
    HIDDEN_CHANNEL,
    MinesweeperEnv,
    Rewards,
    decode,
    encode,
)
from minesweeper.env.vector import MinesweeperVectorEnv  # noqa: E402

__all__ = [
    "CHANNELS",
    "HIDDEN_CHANNEL",
    "MinesweeperEnv",
    "MinesweeperVectorEnv",
    "Rewards",
    "decode",
    "encode",
]

gymnasium.register(
    "Minesweeper-v0",
    entry_point="minesweeper.env:MinesweeperEnv",
    vector_entry_point="minesweeper.env:MinesweeperVectorEnv",
)
