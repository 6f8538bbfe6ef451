"""``safest``, but taking forced 50/50s first: ``bench tests/benchmarks/forced.py:agent safest``."""

from minesweeper import ExactStrategy
from minesweeper.guessers import forced_fifty_fifty

agent = ExactStrategy(forced_fifty_fifty)
