"""The agents, and how to find one by name."""

from minesweeper.strategies.basic import Basic
from minesweeper.strategies.efficient import Efficient
from minesweeper.strategies.exact import ExactStrategy
from minesweeper.strategies.knowledge import Knowledge
from minesweeper.strategies.loading import load_strategy, strategy_names
from minesweeper.strategies.lookahead import Lookahead
from minesweeper.strategies.protocol import FirstOf, Strategy
from minesweeper.strategies.random_cell import RandomCell
from minesweeper.strategies.safest import Safest

__all__ = [
    "Basic",
    "Efficient",
    "ExactStrategy",
    "FirstOf",
    "Knowledge",
    "Lookahead",
    "RandomCell",
    "Safest",
    "Strategy",
    "load_strategy",
    "strategy_names",
]
