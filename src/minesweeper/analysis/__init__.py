"""How likely each cell is to hold a mine, exactly.

``clues`` settles what one or two numbers decide, and splits the rest into ``components``.
``counting`` counts the layouts of each, ``totals`` joins them, and ``odds`` holds the public API.
"""

from minesweeper.analysis.endgame import Endgame, solve_endgame
from minesweeper.analysis.odds import Analysis, analyze
from minesweeper.analysis.sentences import FragmentAnalysis, SentenceAnalysis, analyze_sentences

__all__ = [
    "Analysis",
    "Endgame",
    "FragmentAnalysis",
    "SentenceAnalysis",
    "analyze",
    "analyze_sentences",
    "solve_endgame",
]
