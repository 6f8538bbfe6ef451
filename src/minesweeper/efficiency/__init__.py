"""How few clicks a board needs, and the other counts that players judge a board by."""

from minesweeper.efficiency.counts import islands, openings, zini
from minesweeper.efficiency.fewest import fewest_clicks

__all__ = ["fewest_clicks", "islands", "openings", "zini"]
