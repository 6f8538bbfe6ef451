"""``lookahead`` with no cap on the sign for defused 50/50s, to measure the cap on dense boards.

    minesweeper bench lookahead tests/benchmarks/uncapped.py:agent --rows 8 --cols 8 --mines 30 \
        --first-click safe --method weighted --games 1500 --seed 11
"""

from minesweeper import ExactStrategy
from minesweeper.analysis.budget import Budget
from minesweeper.analysis.odds import odds_of
from minesweeper.guessers import endgame_search, forced_fifty_fifty, outlook
from minesweeper.guessers.fifty_fifty import coin_flips, defused


def uncapped_outlook(analysis, rng):
    odds, candidates = odds_of(analysis), outlook.DEFAULT_CANDIDATES
    budget = Budget(outlook.STEPS_PER_CANDIDATE * candidates)
    prospects = outlook.shortlist(odds, defused(coin_flips(odds)), candidates, budget)
    return outlook.best_prospect(odds, prospects, 0, budget).move if prospects else None


agent = ExactStrategy(forced_fifty_fifty, endgame_search, uncapped_outlook)
